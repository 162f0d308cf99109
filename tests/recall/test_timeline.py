import json
import time

import pytest

from silly_memory.errors import UsageError
from silly_memory.recall.reports import timeline
from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import DAY, Fact
from silly_memory.store.log import events
from silly_memory.system import files

NOON = time.mktime((2026, 3, 4, 12, 0, 0, 0, 0, -1))
STORY = [
    (-DAY, "prompt", {"text": "the day before"}),
    (0, "prompt", {"text": "speed up the export"}),
    (60, "edit", {"path": "src/export.py"}),
    (120, "command", {"command": "pytest src/export.py::test_a", "failed": True}),
    (180, "reply", {"text": "It is faster."}),
    (240, "edit", {"path": "src/reexport.py"}),
    (DAY, "prompt", {"text": "is export.py still slow?"}),
]


@pytest.fixture
def story(project):
    made = [events.new(kind, "codex", "s1", at=NOON + offset, **fields) for offset, kind, fields in STORY]
    events.append(project.store, made[::-1])  # the order of arrival must not matter
    return made


def texts(project, anchor, limit=30):
    return [entry["text"] for entry in timeline.around(project, anchor, limit)]


def test_without_an_anchor_the_latest_entries_come_oldest_first(cli, story):
    assert cli("timeline", "--limit", 4).out.splitlines() == [
        "  2026-03-04 12:02  failed    pytest src/export.py::test_a",
        f"  2026-03-04 12:03  assistant [{story[4]['id']}] It is faster.",
        "  2026-03-04 12:04  edit      src/reexport.py",
        f"  2026-03-05 12:00  user      [{story[6]['id']}] is export.py still slow?",
    ]


def test_a_day_is_listed_from_its_start_and_then_widened(project, story):
    assert texts(project, "2026-03-04", 2) == ["speed up the export", "src/export.py"]
    assert len(texts(project, "2026-03-04")) == len(STORY)
    assert texts(project, "2025-01-01", 1) == ["the day before"]


@pytest.mark.parametrize("anchor", ["2026-03-04T12:03", "2026-03-04 12:03:10"])
def test_a_time_gives_what_is_nearest(anchor, project, story):
    assert texts(project, anchor, 1) == ["It is faster."]


def test_today_and_yesterday(project, story):
    events.append(
        project.store, [events.new("prompt", text="now"), events.new("prompt", text="then", at=time.time() - DAY)]
    )
    assert (texts(project, "Today", 1), texts(project, "yesterday", 1)) == (["now"], ["then"])


def test_an_impossible_date_is_refused(project):
    with pytest.raises(UsageError, match="not a date"):
        timeline.around(project, "2026-13-45", 5)


def test_a_turn_stands_between_its_neighbours_even_when_they_share_its_time(project):
    made = [events.new("reply", text=str(n), at=NOON, speaker="Mel") for n in range(9)]
    events.append(project.store, made)
    found = timeline.around(project, made[4]["id"], 3)
    assert [(entry["text"], entry["anchor"]) for entry in found] == [("3", False), ("4", True), ("5", False)]
    assert texts(project, made[0]["id"], 3) == ["0", "1", "2"]


def test_a_fact_follows_the_prompt_that_taught_it_and_its_end_is_listed(project, story):
    fact = Bank(project.store).change(lambda edit: edit.add(Fact(text="exports stream", created=NOON)))
    Bank(project.store).change(lambda edit: edit.update(fact, "archive", status="archived"))
    assert texts(project, fact.id, 3) == ["speed up the export", "exports stream", "src/export.py"]
    assert [entry["what"] for entry in timeline.around(project, "", 30) if entry["type"] == "fact"] == [
        "stored",
        "archived",
    ]


@pytest.mark.parametrize("anchor", ["export.py", "src/export.py", "./src/export.py", "{root}/src/export.py"])
def test_a_file_gives_its_edits_with_their_prompts_and_its_mentions(anchor, project):
    events.append(
        project.store, [events.new(kind, "codex", "s1", at=NOON + at, **fields) for at, kind, fields in STORY]
    )
    expected = ["speed up the export", "src/export.py", "pytest src/export.py::test_a", "is export.py still slow?"]
    assert texts(project, anchor.format(root=project.root)) == expected


@pytest.mark.parametrize("anchor", ["nothing.py", "T", ".", "%", "\0"])
def test_an_unknown_anchor_says_so(anchor, cli, story):
    result = cli("timeline", anchor, "--json")
    assert (result.json, "Nothing is recorded" in result.err) == ([], True)


def test_lines_in_another_form_are_read_and_damaged_ones_passed_over(project):
    whole = events.new("edit", "codex", "a session é", at=NOON, path="src/größe.py")
    torn = events.new("prompt", "codex", "s1", at=NOON + 1, text="größe.py is cut short")
    lines = [json.dumps(whole, sort_keys=True), json.dumps(torn, separators=(",", ":"))[:-9], "[]"]
    project.create()
    files.append(events.live(project.store), "\n".join([*lines, ""]).encode())
    assert texts(project, "") == texts(project, "größe.py") == ["src/größe.py"]


def test_an_entry_is_one_short_harmless_line(project):
    events.append(project.store, [events.new("prompt", text="a\x1b[2J\nb" + "c" * 900)])
    line = timeline.line(timeline.around(project, "", 1)[0])
    assert line.isprintable()
    assert len(line) < 260
