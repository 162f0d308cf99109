"""Memory files that `ingest` finds or is given."""

from pathlib import Path

from tests.tools.transcripts import samples
from tests.tools.transcripts.other_samples import save


def listed(cli):
    return sorted(fact["text"] for fact in cli("list", "--json").json)


def test_this_projects_own_memories_are_previewed_read_and_not_doubled_by_naming_them(cli, project, user_home):
    folder = samples.claude_folder(user_home, project.root) / "memory"
    save(folder / "db.md", "---\nname: database\n---\nTests use no mocks.\n")
    save(samples.claude_folder(user_home, "/somewhere/else") / "memory" / "db.md", "Elsewhere they do.\n")
    assert "db.md: 1 fact" in cli("ingest", "--dry-run").out
    assert listed(cli) == []
    assert "1 new fact" in cli("ingest").out
    assert "nothing new" in cli("ingest", folder).out
    assert listed(cli) == ["Tests use no mocks."]


def test_each_file_of_a_memory_bank_is_one_fact_as_of_the_last_run(cli, project):
    progress = Path(project.root, "memory-bank", "progress.md")
    save(progress, "# Progress\n## Out of scope\n- Billing\n- [ ] Ask legal\n")
    cli("ingest")
    assert listed(cli) == ["Progress: Out of scope: Billing; To do: Ask legal"]
    save(progress, "Billing is in scope.\n")
    cli("ingest")
    assert listed(cli) == ["Billing is in scope."]
    cli("ingest", "--undo")
    assert listed(cli) == ["Progress: Out of scope: Billing; To do: Ask legal"]
    save(progress, "")
    cli("ingest")
    assert listed(cli) == []


def test_a_memory_bank_that_is_a_link_is_not_followed(cli, project, tmp_path):
    save(tmp_path / "outside" / "a.md", "- A private remark\n")
    Path(project.root, "memory-bank").symlink_to(tmp_path / "outside")
    cli("ingest")
    assert listed(cli) == []
