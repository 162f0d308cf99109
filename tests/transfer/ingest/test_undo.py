"""`ingest --dry-run` and `ingest --undo`."""

import time
from pathlib import Path

import pytest

from silly_memory.store.log import events
from silly_memory.transfer.ingest import run
from tests.support import files_holding, git
from tests.tools.transcripts import samples
from tests.tools.transcripts.other_samples import save

RECENTLY = time.time() - 3600
SAID = [
    "forget that we install with npm",
    "remember that Priya owns billing",
    "remember that I prefer walrus emoji in all my projects",
    "now port the walrus parser to the new engine",
]


@pytest.fixture
def sources(tmp_path):
    save(tmp_path / "past" / "page.md", "---\ntitle: Walrus\n---\nIt has tusks.\n")
    save(tmp_path / "past" / "MEMORY.md", "- The walrus service needs Java\n")
    samples.plain(tmp_path / "past" / "chat.jsonl", [("user", text) for text in SAID], "new", RECENTLY)
    return tmp_path / "past"


@pytest.fixture
def earlier(cli, project, tmp_path):
    said = [
        ("user", "remember that we install with npm"),
        ("user", SAID[1]),
        ("user", "why is the pangolin slow?"),
    ]
    cli("ingest", samples.plain(tmp_path / "earlier.jsonl", said, "old"))


def memory(cli, project):
    facts = sorted(cli("list", "--status", "all", "--json").json, key=lambda fact: fact["id"])
    return facts, [event["id"] for event in events.stream(project.store, events.TURNS)]


def test_a_dry_run_lists_each_source_and_writes_nothing(cli, project, earlier, sources):
    def files():
        return {path: path.read_bytes() for path in Path(project.home.path).rglob("*") if path.is_file()}

    before = files()
    shown = cli("ingest", sources, "--dry-run").out
    assert files() == before
    for line in ("would read 4 turns, 1 fact, 1 page", "chat.jsonl: 4 turns", "MEMORY.md: 1 fact", "page.md: 1 page"):
        assert line in shown
    cli("ingest", sources)
    assert "would read nothing" in cli("ingest", sources, "--dry-run").out


def test_undo_restores_memory_and_the_same_sources_can_be_read_again(cli, project, earlier, sources):
    before = memory(cli, project)
    cli("ingest", sources)
    after = memory(cli, project)
    assert [fact["text"] for fact in cli("list", "--status", "archived", "--json").json] == ["we install with npm"]
    assert cli("recall", "walrus", "--json").json
    cli("ingest", sources)  # it finds nothing, so it is not the last run
    cli("ingest", "--undo")
    assert memory(cli, project) == before
    assert files_holding(project.home.path, "walrus") == []
    cli("ingest", sources)
    cli("reindex")
    assert memory(cli, project) == after


def test_what_came_after_the_run_stays(cli, project, sources):
    cli("ingest", sources)
    cli("add", "Refunds need two approvals")
    cli("pin", next(fact["id"] for fact in cli("list", "--json").json if "Priya" in fact["text"]))
    events.append(project.store, [events.new("prompt", "codex", "live", text="a live prompt")])
    assert "Kept 1" in cli("ingest", "--undo").out
    assert sorted(fact["text"] for fact in cli("list", "--json").json) == [
        "Priya owns billing",
        "Refunds need two approvals",
    ]
    assert [event["text"] for event in events.stream(project.store, events.TURNS)] == ["a live prompt"]


def test_only_one_run_can_be_undone(cli, project, earlier, sources):
    cli("ingest", sources)
    cli("ingest", "--undo")
    again = cli("ingest", "--undo", check=False)
    assert (again.code, "no ingest to undo" in again.err) == (1, True)


def test_a_run_over_all_projects_is_undone_in_each(cli, project, user_home):
    other = user_home / "other"
    other.mkdir()
    git(other, "init", "-q")
    samples.codex(user_home, other, [("user", "remember that the walrus is elsewhere")])
    cli("ingest", "--all")
    assert [result["project"] for result in cli("ingest", "--undo", "--json").json] == [str(other)]
    assert files_holding(project.home.path, "walrus") == []


def test_a_run_that_was_cut_short_can_be_undone(cli, project, earlier, sources, monkeypatch):
    def interrupt(*arguments):
        run.process(project)
        raise KeyboardInterrupt

    before = [fact["text"] for fact in memory(cli, project)[0] if fact["status"] == "active"]
    with monkeypatch.context() as patch:
        patch.setattr(run.IngestRun, "_add_markdown", interrupt)
        cli("ingest", sources, check=False)
    cli("ingest", "--undo")
    assert sorted(fact["text"] for fact in cli("list", "--json").json) == sorted(before)
