import random
import time

import pytest

from silly_memory.errors import UsageError
from silly_memory.recall import period
from silly_memory.recall.reports import timeline
from silly_memory.store.fact import DAY, day
from silly_memory.store.index.search import Filter
from silly_memory.store.log import events
from tests.recall.support import converse, remember, texts

WEDNESDAY = time.mktime((2026, 1, 14, 15, 0, 0, 0, 0, -1))


@pytest.fixture
def on_a_wednesday(monkeypatch):
    localtime = time.localtime
    monkeypatch.setattr(time, "time", lambda: WEDNESDAY)
    monkeypatch.setattr(time, "localtime", lambda moment=None: localtime(WEDNESDAY if moment is None else moment))


@pytest.mark.parametrize(
    ("query", "first", "last"),
    [
        ("what broke Yesterday?", "2026-01-13", "2026-01-13"),
        ("yesterday's deploy", "2026-01-13", "2026-01-13"),
        ("the day before yesterday", "2026-01-12", "2026-01-12"),
        ("this morning", "2026-01-14", "2026-01-14"),
        ("the crash last  week", "2026-01-05", "2026-01-11"),
        ("in the last week", "2026-01-07", "2026-01-14"),
        ("this week", "2026-01-12", "2026-01-18"),
        ("last month", "2025-12-01", "2025-12-31"),
        ("last year", "2025-01-01", "2025-12-31"),
        ("the past 3 days", "2026-01-11", "2026-01-14"),
        ("two weeks ago", "2025-12-29", "2026-01-04"),
        ("on Monday", "2026-01-12", "2026-01-12"),
        ("last Wednesday", "2026-01-07", "2026-01-07"),
        ("in March", "2025-03-01", "2025-03-31"),
        ("in January", "2026-01-01", "2026-01-31"),
        ("February 2024", "2024-02-01", "2024-02-29"),
        ("on March 4th, 2024", "2024-03-04", "2024-03-04"),
        ("on 4 March", "2025-03-04", "2025-03-04"),
        ("since December", "2025-12-01", "2026-01-14"),
        ("the outage of 2025-06-30.", "2025-06-30", "2025-06-30"),
    ],
)
def test_times_as_people_write_them(on_a_wednesday, query, first, last):
    found = period.named_in(query)
    assert (day(found.start), day(found.end - 1)) == (first, last)


@pytest.mark.parametrize(
    "query",
    [
        "may I push",
        "this may fail",
        "the last day of a sprint",
        "today.py",
        "logs/2026-01-02",
        "port 2020",
        "2026-02-30",
    ],
)
def test_other_words_name_no_time(query):
    assert period.named_in(query) is None


def test_no_run_of_time_words_fails():
    words = "in on last since before 0 31 999 1900 2039 9999-99-99 0000-01-01 march may days years ago a the".split()  # noqa: SIM905
    rng = random.Random(5)
    for _ in range(1500):
        found = period.named_in(" ".join(rng.choices(words, k=4)))
        assert found is None or found.distance(WEDNESDAY) >= 0


def test_bounds_include_the_whole_of_what_they_name(on_a_wednesday):
    start, end = period.bounds("March", "yesterday")
    assert (day(start), day(end - 1), day(end)) == ("2025-03-01", "2026-01-13", "2026-01-14")
    assert period.bounds("2w", "12h") == (WEDNESDAY - 14 * DAY, WEDNESDAY - DAY / 2)
    assert period.bounds("", " ") == (0, 0)
    with pytest.raises(UsageError, match="not a date"):
        period.bounds("the crash yesterday", "")


@pytest.fixture
def three_deploys(project, on_a_wednesday):
    converse(project, "the deploy failed on a lock", session="a", at=WEDNESDAY - 7 * DAY)
    converse(project, "our deploy of billing failed for want of disk", session="b", at=WEDNESDAY - DAY)
    converse(project, "deploy failed yesterday", session="c", at=WEDNESDAY - 60 * DAY)
    return project


def test_the_named_time_leads_and_the_rest_follow(three_deploys):
    assert "disk" in texts(three_deploys, "why did the deploy fail yesterday?")[0]
    found = texts(three_deploys, "deploy failed last week")
    assert "lock" in found[0]
    assert len(found) == 3


def test_a_time_alone_lists_what_was_said_then(three_deploys):
    remember(three_deploys.store, "Locks time out", created=WEDNESDAY - 6 * DAY)
    assert texts(three_deploys, "what did we work on last week?") == ["the deploy failed on a lock", "Locks time out"]
    assert texts(three_deploys, "what did we decide last week?")[0] == "Locks time out"


def test_until_bounds_facts_and_turns(three_deploys):
    remember(three_deploys.store, "Deploy on green")
    assert texts(three_deploys, "deploy", only=Filter(until=WEDNESDAY - 30 * DAY)) == ["deploy failed yesterday"]


def test_a_fact_about_a_month_is_found_whenever_it_was_saved(project):
    remember(project.store, "The audit starts in March")
    converse(project, "start the audit script", at=time.mktime((2025, 3, 9, 12, 0, 0, 0, 0, -1)))
    assert texts(project, "audit in March")[0] == "The audit starts in March"


def test_the_timeline_of_a_busy_week_shows_each_session(project, on_a_wednesday):
    for days in (1, 3, 7, 20):
        at = WEDNESDAY - days * DAY
        asked = events.new("prompt", "codex", f"s{days}", text=f"task {days}", at=at)
        ran = [events.new("command", "codex", f"s{days}", command="make", at=at + n) for n in range(1, 9)]
        events.append(project.store, [asked, *ran])
    assert [entry["text"] for entry in timeline.around(project, "last week", 2)] == ["task 7", "task 3"]


def test_a_weekday_or_date_can_be_the_subject(project):
    remember(project.store, "Never deploy on Fridays", "The licence ends on 2025-06-30")
    remember(project.store, "Deploy with make")
    converse(project, "sort the imports", at=time.mktime((2025, 6, 30, 12, 0, 0, 0, 0, -1)))
    assert texts(project, "can we deploy on Friday?")[0] == "Never deploy on Fridays"
    assert texts(project, "2025-06-30") == ["The licence ends on 2025-06-30", "sort the imports"]
