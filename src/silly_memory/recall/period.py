"""Spans of time as people write them: "yesterday", "last week", "3 days ago", "in March", "since 2026-03-04".

They are in local time, a week starts on Monday, and a month or weekday without more is the latest one.
"""

from __future__ import annotations

import re
import time

from silly_memory.errors import UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
COUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "ten": 10, "few": 3}
HOURS = {"hour": 1, "day": 24, "week": 7 * 24, "month": 30 * 24, "year": 365 * 24}
HOUR = 3600  # seconds
NOON = 12 * HOUR
EPOCH_YEAR = 1970
SHORT_UNITS = {"h": "hour", "d": "day", "w": "week", "mo": "month", "y": "year"}

COUNT = rf"(\d{{1,3}}|{'|'.join(COUNTS)})"
UNIT = "(day|week|month|year)"
WEEKDAY = f"({'|'.join(WEEKDAYS)})"
MONTH = f"({'|'.join(MONTHS)})"
DAY_OF_MONTH = r"(\d\d?)(?:st|nd|rd|th)?"
YEAR = r"(?:,? ((?:19|20)\d\d))?"
LEAD = r"(?<![\w./-])(?:(since|before|after|in|during|on|from|over) )?(?:the )?"
END = r"(?:['’]s)?(?![\w/-]|\.\w)"
# Compiling the patterns would add a fifth to a quick search, so a query without one of these never meets them.
SIGNS = ("day", "week", "month", "year", "hour", "night", "morning", "afternoon", "evening", "19", "20", *MONTHS)


class Period:
    """From `start` up to `end`. A date that is given without a year `recurs`: a search takes any year's."""

    def __init__(self, start: float, end: float, recurs: bool = False) -> None:
        self.start = start
        self.end = end
        self.recurs = recurs
        self.phrase = ""  # as it was written, in lower case

    def distance(self, moment: float) -> float:
        """How far outside a moment lies, in lengths of the period."""
        if self.recurs:
            then = time.localtime(moment)
            own_year = time.localtime(self.start).tm_year
            moment = _start_of(own_year, then.tm_mon, then.tm_mday) + NOON
        seconds_outside = max(0.0, self.start - moment, moment - self.end)
        length = max(1.0, self.end - self.start)
        return seconds_outside / length

    def names(self) -> list[str]:
        """The months, weekdays and dates in its phrase. They may be the subject too, as in "deploy on Friday"."""
        words = self.phrase.replace(",", " ").split()
        if not words or words[0] in ("since", "before", "after", "last"):
            return []
        return [word for word in words if _is_name(word)]

    def is_named_by(self, text: str) -> bool:
        """Whether a text has the same names in it. Its "yesterday" would be another day than ours."""
        names = self.names()
        if not names:
            return False
        return all(re.search(rf"\b{re.escape(name)}s?\b", text, re.IGNORECASE) for name in names)


def _is_name(word: str) -> bool:
    starts_with_year = word.startswith("20") and len(word) >= len("2026")
    return starts_with_year or word in MONTHS or word in WEEKDAYS


def named_in(text: str) -> Period | None:
    """The period that a query speaks of, if any."""
    lowered = " ".join(text.lower().split())
    if not any(sign in lowered for sign in SIGNS):
        return None
    for form in FORMS:
        for match in re.finditer(form.pattern, lowered):
            lead, *fields = match.groups("")
            if form.needs_a_lead and not lead:
                continue
            if period := form.read(*fields):
                period = _led_by(lead, period)
                period.phrase = match.group()
                return period
    return None


def parse(text: str) -> Period | None:
    """The period that is the whole of `text`. An age such as `7d` runs from then to now."""
    lowered = " ".join(text.lower().split())
    if age := _age(lowered):
        return age
    for phrase in (lowered, f"in {lowered}"):
        period = named_in(phrase)
        if period and period.phrase == phrase:
            return period
    return None


def bounds(since: str, until: str) -> tuple[float, float]:
    """As Unix times, or 0 for none. Both include the whole period that they name; an age is a moment."""
    start = required(since).start if since.strip() else 0.0
    if not until.strip():
        return start, 0.0
    if age := _age(until.strip().lower()):
        return start, age.start
    return start, required(until).end


def required(text: str) -> Period:
    period = parse(text)
    if not period:
        raise UsageError(f"{text!r} is not a date like 2026-03-04, an age like 7d, or words like 'last week'")
    return period


def _age(text: str) -> Period | None:
    age = re.fullmatch(r"([0-9]{1,9})(h|d|w|mo|y)", text)
    if not age:
        return None
    count, short_unit = age.groups()
    return _past(count, SHORT_UNITS[short_unit])


def _led_by(lead: str, period: Period) -> Period:
    if lead == "since":
        return Period(period.start, _midnight(days=1))
    if lead == "after":
        return Period(period.end, _midnight(days=1))
    if lead == "before":
        return Period(0.0, period.start)
    return period


def _start_of(year: int, month: int, day: int) -> float:
    """A month or day out of range carries over, so that the day before the 1st is the last of the month before."""
    try:
        return time.mktime((year, month, day, 0, 0, 0, 0, 0, -1))
    except OverflowError:
        return 0.0  # Windows knows only the years from 1970 to 3000


def _midnight(days: int) -> float:
    now = time.localtime()
    return _start_of(now.tm_year, now.tm_mon, now.tm_mday + days)


def _calendar(unit: str, back: int) -> Period | None:
    """The whole day, week, month or year that lies `back` of them before this one."""
    now = time.localtime()
    if unit == "day":
        return Period(_midnight(-back), _midnight(1 - back))
    if unit == "week":
        monday = -now.tm_wday - 7 * back
        return Period(_midnight(monday), _midnight(monday + 7))
    if unit == "month":
        month = now.tm_mon - back
        start = _start_of(now.tm_year, month, 1)
        end = _start_of(now.tm_year, month + 1, 1)
        return Period(start, end)
    return _year(str(now.tm_year - back))


def _count(word: str) -> int:
    return int(word) if word.isdigit() else COUNTS.get(word, 1)


def _past(count: str, unit: str) -> Period:
    seconds = _count(count) * HOURS[unit] * HOUR
    return Period(time.time() - seconds, _midnight(days=1))


def _weekday(name: str) -> Period | None:
    back = (time.localtime().tm_wday - WEEKDAYS.index(name)) % 7
    return _calendar("day", back or 7)


def _year(year: str) -> Period | None:
    number = int(year)
    if number <= EPOCH_YEAR:
        return None
    return Period(_start_of(number, 1, 1), _start_of(number + 1, 1, 1))


def _date(year: str, month: str, day: str = "") -> Period | None:
    """A day, or a whole month. Without a year it is the latest that has begun."""
    now = time.localtime()
    month_number = int(month) if month.isdigit() else MONTHS.index(month) + 1
    day_number = int(day or 1)
    year_number = int(year or now.tm_year)
    is_later_in_year = (month_number, day_number) > (now.tm_mon, now.tm_mday)
    if not year and is_later_in_year:
        year_number -= 1
    if year_number <= EPOCH_YEAR:
        return None
    start = _start_of(year_number, month_number, day_number)
    actual = time.localtime(start)
    if (actual.tm_year, actual.tm_mon, actual.tm_mday) != (year_number, month_number, day_number):
        return None  # such as 30 February
    next_day = _start_of(year_number, month_number, day_number + 1)
    next_month = _start_of(year_number, month_number + 1, 1)
    end = next_day if day else next_month
    return Period(start, end, recurs=not year)


class PeriodForm:
    """`read` is given the pattern's groups. Some forms name a time only after a lead, a word such as "in"."""

    def __init__(self, pattern: str, read: Callable[..., Period | None], *, needs_a_lead: bool = False) -> None:
        self.pattern = LEAD + pattern + END
        self.read = read
        self.needs_a_lead = needs_a_lead


# The longest come first.
FORMS = [
    PeriodForm(r"(\d{4})-(\d\d?)-(\d\d?)", _date),
    PeriodForm(r"(20\d\d)-(\d\d)", _date, needs_a_lead=True),
    PeriodForm("day before yesterday", lambda: _calendar("day", 2)),
    PeriodForm("(?:yesterday(?: morning| afternoon| evening)?|last night)", lambda: _calendar("day", 1)),
    PeriodForm("(?:today|tonight|this (?:morning|afternoon|evening))", lambda: _calendar("day", 0)),
    PeriodForm(f"(?:last|past) {COUNT} (hour|day|week|month|year)s?", _past),
    PeriodForm("(?:past|(?<=the )last) (hour|day|week|month|year)(?! of)", lambda unit: _past("1", unit)),
    PeriodForm("this (week|month|year)", lambda unit: _calendar(unit, 0)),
    PeriodForm("(?:last|previous) (week|month|year)(?! of)", lambda unit: _calendar(unit, 1)),
    PeriodForm(f"(?:a )?{COUNT} {UNIT}s? ago", lambda count, unit: _calendar(unit, _count(count))),
    PeriodForm(f"last {WEEKDAY}", _weekday),
    PeriodForm(WEEKDAY, _weekday, needs_a_lead=True),
    PeriodForm(
        f"{DAY_OF_MONTH} (?:of )?{MONTH}{YEAR}", lambda day, month, year: _date(year, month, day), needs_a_lead=True
    ),
    PeriodForm(f"{MONTH} {DAY_OF_MONTH}{YEAR}", lambda month, day, year: _date(year, month, day), needs_a_lead=True),
    PeriodForm(rf"{MONTH},? ((?:19|20)\d\d)", lambda month, year: _date(year, month)),
    PeriodForm(f"(?:last|this) {MONTH}(?<!this may)", lambda month: _date("", month)),
    PeriodForm(MONTH, lambda month: _date("", month), needs_a_lead=True),
    PeriodForm(r"(20[0-3]\d)", _year, needs_a_lead=True),
]
