import random
from datetime import date, timedelta

import pytest

from silly_memory.learn.dates import due_date

WEDNESDAY = date(2026, 3, 4)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("by Friday", "2026-03-06"),
        ("by FRI.", "2026-03-06"),
        ("on monday", "2026-03-09"),
        ("by wednesday", "2026-03-11"),
        ("this wednesday", "2026-03-04"),
        ("next friday", "2026-03-13"),
        ("tuesday next week", "2026-03-10"),
        ("today", "2026-03-04"),
        ("by tmrw", "2026-03-05"),
        ("the day after tomorrow", "2026-03-06"),
        ("by EOD", "2026-03-04"),
        ("by end of day Monday", "2026-03-09"),
        ("by EOW", "2026-03-06"),
        ("next week", "2026-03-13"),
        ("by the end of the month", "2026-03-31"),
        ("end of next month", "2026-04-30"),
        ("by end of quarter", "2026-03-31"),
        ("by the end of Q3", "2026-09-30"),
        ("by year end", "2026-12-31"),
        ("in 3 days", "2026-03-07"),
        ("within two weeks", "2026-03-18"),
        ("in a month", "2026-04-04"),
        ("by March 20", "2026-03-20"),
        ("by 20th of March", "2026-03-20"),
        ("by Friday, March 20", "2026-03-20"),
        ("by jan 5", "2027-01-05"),
        ("due Feb 27", "2026-02-27"),
        ("by June 1, 2028", "2028-06-01"),
        ("by mid april", "2026-04-15"),
        ("by the 2nd", "2026-04-02"),
        ("due 2026-05-01", "2026-05-01"),
        ("by 25/12", "2026-12-25"),
        ("by 12/25", "2026-12-25"),
        ("prepare Thursday's slides by tomorrow", "2026-03-05"),
        ("for the meeting on Monday, due Friday", "2026-03-06"),
    ],
)
def test_a_deadline_becomes_a_date(text, expected):
    assert due_date(text, WEDNESDAY) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "send the report",
        "last friday",
        "every monday",
        "we may need it",
        "the sun was out",
        "the 3rd attempt",
        "by 01/02",
        "by February 30",
        "due 2026-13-01",
        "in 3 files",
        "by ²/³",
    ],
)
def test_no_date_is_guessed(text):
    assert due_date(text, WEDNESDAY) is None


def test_a_month_ahead_stops_at_the_last_day():
    assert due_date("in a month", date(2026, 1, 31)) == "2026-02-28"


@pytest.mark.parametrize("seed", range(3))
def test_a_weekday_is_the_next_such_day(seed):
    rng = random.Random(seed)
    for _ in range(200):
        said_on = WEDNESDAY + timedelta(rng.randrange(2000))
        meant = said_on + timedelta(rng.randint(1, 7))
        assert due_date(f"by {meant:%A}", said_on) == meant.isoformat()


@pytest.mark.parametrize("form", ["{0:%B} {0.day}", "{0.day} {0:%b}", "{0:%b} {0.day}, {0.year}", "{0:%Y-%m-%d}"])
def test_a_written_day_is_read_back(form):
    rng = random.Random(form)
    for _ in range(200):
        said_on = WEDNESDAY + timedelta(rng.randrange(2000))
        meant = said_on + timedelta(rng.randrange(300))
        assert due_date("due " + form.format(meant), said_on) == meant.isoformat()


def test_any_jumble_of_date_words_gives_a_real_day_or_nothing():
    rng = random.Random(0)
    words = "by the end of next this in mid may feb q4 friday 0 29 31st 9999 2199 week month months day 13/13 31/2 eod"
    for _ in range(5000):
        found = due_date(" ".join(rng.choices(words.split(), k=rng.randint(1, 6))), WEDNESDAY)
        assert found is None or date.fromisoformat(found) >= WEDNESDAY - timedelta(31)
