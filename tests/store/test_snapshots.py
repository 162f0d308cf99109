import os
import tarfile
import time
from pathlib import Path

from silly_memory.store import snapshots
from silly_memory.store.log import events
from tests.store.support import Replica


def test_an_empty_home_needs_none(home):
    assert snapshots.take_if_due(home) is None
    assert snapshots.take_before(home, "import", []) is None
    assert snapshots.backups(home) == []


def test_one_a_week_holds_the_banks_and_no_history(home, project):
    Replica(project.store.path).add("One")
    events.append(project.store, [events.new("prompt", text="hello")])
    with tarfile.open(snapshots.take_if_due(home)) as archive:
        names = {name.removeprefix(f"{project.store.id}/") for name in archive.getnames()}
    assert names == {".format", ".meta.json", "ledger.jsonl", "memory-bank/domainContext.md", "manifest.json"}
    assert snapshots.take_if_due(home) is None


def test_a_few_of_each_kind_are_kept_and_every_copy_is_named(home, project):
    Replica(project.store.path).add("One")
    imports = [snapshots.take_before(home, "import", home.stores()) for _ in range(5)]
    weekly = [home.file("snapshots", f"banks-2020-01-0{n}.tar.gz") for n in range(1, 6)]
    others = [home.file(".backup-2020-pre-import"), f"{home.path}.upgrade-backup-1-2020"]
    for path in (*weekly, *others, f"{home.path}-unrelated"):
        Path(path).touch()
        os.utime(path, (0, 0))
    newest = snapshots.take_if_due(home)
    assert snapshots.backups(home) == [*weekly[2:], newest, *imports[1:], *others]


def test_names_sort_by_age_when_a_second_ends_between_them(home, project, monkeypatch):
    Replica(project.store.path).add("One")
    taken = []
    for moment in (1_800_000_000_996_000_000, 1_800_000_001_000_600_000, 1_800_000_001_002_900_000):
        monkeypatch.setattr(time, "time_ns", lambda moment=moment: moment)
        taken.append(snapshots.take_before(home, "import", home.stores()))
    assert snapshots.backups(home) == taken
    assert os.path.basename(taken[0]) == "pre-import-20270115-080000-996000000.tar.gz"
