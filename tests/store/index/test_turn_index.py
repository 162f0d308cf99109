import random
from pathlib import Path

import pytest

from silly_memory.store.index.turn_index import TurnIndex
from silly_memory.store.log import events
from silly_memory.system import files, jsonl


def write(project, day, happened):
    files.write(project.store.file("events", f"2026-01-{day:02}.jsonl"), jsonl.dump(happened))


def rows(index):
    tables = ("SELECT id, text, terms FROM turns", "SELECT id, text, terms FROM commands", "SELECT * FROM files")
    return [sorted(index.database.rows(sql)) for sql in tables]


@pytest.mark.parametrize("engine", ["fts5", "python"])
def test_a_purge_changes_only_the_changed_rows_and_leaves_no_trace(project, monkeypatch, engine):
    monkeypatch.setenv("SILLY_MEMORY_KEYWORDS", engine)
    others = [events.new("prompt", "codex", "s", text=f"prompt number {number}") for number in range(300)]
    told = [
        events.new("prompt", "codex", "s", text="the zanzibar host"),
        events.new("command", "codex", "s", command="ssh zanzibar", output="zanzibar refused"),
        events.new("edit", "codex", "s", path="zanzibar.conf"),
    ]
    write(project, 1, [*told, *others])
    index = TurnIndex(project.store).read()
    number = index.get(others[0]["id"]).n
    write(project, 1, [*jsonl.parse(jsonl.dump(told).replace(b"zanzibar", b"_deleted").splitlines()), *others])
    index.purge()
    assert b"zanzibar" not in Path(index.database.path).read_bytes()
    assert (index.get(others[0]["id"]).n, index.get(told[0]["id"]).text) == (number, "the _deleted host")
    assert len(index.matching(["delet"], 5)) == 1


def test_after_any_changes_it_holds_what_a_new_index_would(project):
    rng = random.Random(3)
    days = {1: [], 2: [], 3: []}
    for step in range(60):
        day, other = rng.sample(sorted(days), 2)
        if days[day] and rng.random() < 0.5:
            event = days[day].pop(rng.randrange(len(days[day])))
            days[other] += rng.choice(([], [event], [{**event, "text": f"changed {step}"}]))
        else:
            kind = rng.choice(("prompt", "reply", "command", "edit"))
            days[day].append(events.new(kind, "codex", "s", text=f"text {step}", command=f"run {step}", path="a.py"))
        for changed in (day, other):
            write(project, changed, days[changed])
        index = TurnIndex(project.store).read()
    updated = rows(index)
    index.clear()
    assert updated == rows(index.read())
