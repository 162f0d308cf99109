from pathlib import Path

from tests.support import git
from tests.tools.transcripts import samples
from tests.tools.transcripts.other_samples import save


def test_a_fact_is_stale_if_its_file_was_deleted_after_it_was_said(cli, project, tmp_path):
    root = Path(project.root)
    for name in ("scripts/seed.sh", "old/a.py", "kept.py"):
        save(root / name, "x")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Add")
    git(root, "rm", "-qr", "scripts", "old")
    git(root, "commit", "-qm", "Remove")
    stale = ["scripts/seed.sh fills the database", "old/ holds the parser"]
    fresh = ["kept.py starts it", "we log in and/or out", "../beside.py is elsewhere"]
    said = [("user", f"remember that {text}") for text in stale + fresh]
    cli("ingest", samples.plain(tmp_path / "t.jsonl", said))
    cli("add", "scripts/seed.sh was removed")
    cli("process")
    labelled = [line for line in cli("list").out.splitlines() if "stale" in line]
    assert len(labelled) == len(stale)
    assert all(any(text in line for line in labelled) for text in stale)
