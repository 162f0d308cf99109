"""Turning "by Friday" into a date."""

from __future__ import annotations

import re
from datetime import date, timedelta


def _numbered(names: str, first: int) -> dict[str, int]:
    numbers = {}
    for number, spellings in enumerate(names.split(), first):
        for name in spellings.split("/"):
            numbers[name] = number
    return numbers


WEEKDAYS = _numbered(
    "monday/mon tuesday/tue/tues wednesday/wed/weds thursday/thu/thur/thurs friday/fri saturday/sat sunday/sun", 0
)
MONTHS = _numbered(
    "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sep/sept "
    "october/oct november/nov december/dec",
    1,
)
_COUNTS = _numbered("one/a/an two three four five six seven eight nine ten", 1)
_QUARTERS = _numbered("q1 q2 q3 q4", 1)
_ENDS = {"eod": "day", "cob": "day", "eow": "week", "eom": "month", "eoq": "quarter", "eoy": "year"}
_DAYS_AHEAD = {"today": 0, "tonight": 0, "tomorrow": 1, "tmrw": 1, "tmr": 1, "tomorow": 1, "tommorow": 1}
_DEADLINES = {"by", "before", "due", "until", "till", "til", "deadline"}
_PREPOSITIONS = _DEADLINES | {"on", "for", "in", "this", "next", "coming"}
_ALSO_WORDS = {"may", "march", "mar", "sat", "sun", "wed", "mon"}
_AFTER_A_DAY = _PREPOSITIONS | {"at", "and", "or", "so", "to", "if", "then", "please", "latest", "eod", "owner"}
_PAST = {"last", "since", "from", "past", "every", "each"}
_THIS_OR_NEXT_PERIODS = {"week", "month", "quarter", "weekend"}
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")

_LAST_WEEKDAY_OF = {"week": WEEKDAYS["friday"], "weekend": WEEKDAYS["sunday"]}
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_LONGEST_MONTH = 31  # days
_MID_MONTH = 15
_YEARS = range(2000, 2200)
_MOST_DIGITS = 4
# How many words on each side of a word can bear on the day that it names.
_WORDS_BEFORE = 3
_WORDS_AFTER = 4


def due_date(text: str, said_on: date) -> str | None:
    """The day that `text` sets, in ISO form. One marked as a deadline wins over one merely mentioned."""
    words = re.findall(r"[\w-]+", _without_slashes(text, said_on).lower().replace("'", "").replace("’", ""))
    mentioned = None
    for at, word in enumerate(words):
        before = words[max(at - _WORDS_BEFORE, 0) : at]
        after = words[at + 1 : at + 1 + _WORDS_AFTER]
        day = _day_named(word, before, after, said_on)
        if not day:
            continue
        if _DEADLINES.intersection(before):
            return day.isoformat()
        if not mentioned:
            mentioned = day.isoformat()
    return mentioned


def _without_slashes(text: str, today: date) -> str:
    """Rewrite 25/12 and 12/25 in ISO form. 01/02 could be either, so it stays and matches nothing."""
    if "/" not in text:
        return text
    words = text.split()
    for at in range(1, len(words)):
        previous = words[at - 1].lower().rstrip(":")
        if previous not in _PREPOSITIONS:
            continue
        parts = words[at].rstrip(".,;!)").split("/")
        numbers = [_number(part) for part in parts]
        if len(numbers) in (2, 3) and all(numbers):
            day = _from_slashed(numbers, today)
            words[at] = day.isoformat() if day else "undated"
    return " ".join(words)


def _from_slashed(numbers: list[int], today: date) -> date | None:
    first, second, *written_year = numbers
    month = min(first, second)
    day = max(first, second)
    if day != month and day <= _MONTHS_IN["year"]:
        return None
    year = None
    if written_year:
        year_of_century = written_year[0] % 100
        year = _YEARS.start + year_of_century
    return _on(month, day, year, today)


def _day_named(word: str, before: list[str], after: list[str], today: date) -> date | None:
    previous = before[-1] if before else ""
    if previous in _PAST:
        return None
    if word[0].isdigit():
        return _from_iso(word) or _from_number(word, previous, after, today)
    if word in _DAYS_AHEAD:
        days = _DAYS_AHEAD[word]
        if _ends_with(before, "day", "after"):
            days += 1
        return today + timedelta(days)
    if word in WEEKDAYS:
        is_everyday_word = word in _ALSO_WORDS and previous not in _PREPOSITIONS
        if is_everyday_word or _opens_with_a_date(after):
            return None
        return _weekday(WEEKDAYS[word], before, after, today)
    if word in MONTHS:
        return _from_month(word, previous, after, today)
    if word in _ENDS:
        return _end_of([_ENDS[word], *after], today)
    if word == "end":
        if _starts_with(after, "of"):
            return _end_of(after[1:], today)
        return _end_of([previous], today)  # "month end"
    if word in ("next", "this") and after and after[0] in _THIS_OR_NEXT_PERIODS:
        return _end_of([word, *after], today)
    if word in ("in", "within"):
        return _ahead(after, today)
    return None


def _starts_with(words: list[str], *opening: str) -> bool:
    return tuple(words[: len(opening)]) == opening


def _ends_with(words: list[str], *ending: str) -> bool:
    return tuple(words[-len(ending) :]) == ending


def _without_opening(words: list[str], opening: str) -> list[str]:
    if _starts_with(words, opening):
        return words[1:]
    return words


def _opens_with_a_date(words: list[str]) -> bool:
    """As after the weekday in "Friday the 13th" or "Friday, March 13", where the date decides."""
    if not any(_day_number(word) for word in words[:2]):
        return False
    return _starts_with(words, "the") or any(word in MONTHS for word in words)


def _number(word: str) -> int:
    """0 for anything but a short number."""
    if word.isascii() and word.isdigit() and len(word) <= _MOST_DIGITS:
        return int(word)
    return 0


def _day_number(word: str) -> int:
    """0 for anything but a day of the month, such as "3" or "3rd"."""
    for ending in _ORDINAL_ENDINGS:
        if word.endswith(ending):
            word = word.removesuffix(ending)
            break
    number = _number(word)
    return number if number <= _LONGEST_MONTH else 0


def _opening_year(words: list[str]) -> int | None:
    if not words:
        return None
    number = _number(words[0])
    return number if number in _YEARS else None


def _from_iso(word: str) -> date | None:
    if "-" not in word:
        return None
    written = word[: len("YYYY-MM-DD")]
    try:
        day = date.fromisoformat(written)
    except ValueError:
        return None
    # From 3.11 on, Python reads other forms too, such as 2026-W01-1.
    return day if day.isoformat() == written else None


def _on(month: int, day: int, year: int | None, today: date) -> date | None:
    """Without a year, the next such day, unless it passed in the last month: then the item is overdue."""
    if year:
        return _existing_date(year, month, day)
    for nearby_year in (today.year - 1, today.year, today.year + 1):
        found = _existing_date(nearby_year, month, day)
        if found and (today - found).days <= _LONGEST_MONTH:
            return found
    return None


def _existing_date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _from_number(word: str, previous: str, after: list[str], today: date) -> date | None:
    day = _day_number(word)
    if not day:
        return None
    is_ordinal = not word.isdigit()
    rest = _without_opening(after, "of")
    if rest and rest[0] in MONTHS:
        month, *after_month = rest
        is_verb = month == "may" and not is_ordinal and previous not in _PREPOSITIONS  # "3 may fail"
        if not is_verb:
            return _on(MONTHS[month], day, _opening_year(after_month), today)
    if not is_ordinal or previous != "the":
        return None
    if rest == ["next", "month"]:
        next_month = _month_end(today, 0) + timedelta(days=1)
        return _next_day_numbered(day, next_month)
    if not after or after[0] in _AFTER_A_DAY or "month" in after:
        return _next_day_numbered(day, today)
    return None  # "the 3rd attempt" is no date


def _next_day_numbered(day: int, earliest: date) -> date:
    found = earliest
    while found.day != day:
        found += timedelta(days=1)
    return found


def _from_month(month: str, previous: str, after: list[str], today: date) -> date | None:
    rest = _without_opening(after, "the")
    day = _day_number(rest[0]) if rest else 0
    if day:
        return _on(MONTHS[month], day, _opening_year(rest[1:]), today)
    if previous == "mid":
        return _on(MONTHS[month], _MID_MONTH, _opening_year(after), today)
    if previous in ("by", "in"):
        return _end_of([month, *after], today)
    return None


def _weekday(weekday: int, before: list[str], after: list[str], today: date) -> date:
    this_week = _in_this_week(weekday, today)
    next_week = this_week + timedelta(weeks=1)
    if _ends_with(before, "next") or _ends_with(before, "next", "week"):
        return next_week
    if _starts_with(after, "next", "week"):
        return next_week
    if this_week == today and _ends_with(before, "this"):
        return today
    return this_week if this_week > today else next_week


def _in_this_week(weekday: int, today: date) -> date:
    return today + timedelta(days=weekday - today.weekday())


def _end_of(words: list[str], today: date) -> date | None:
    """The last day of a period. A week ends on Friday, since these are days of work."""
    is_next = _starts_with(words, "next")
    words = [word for word in words if word not in ("the", "this", "next")]
    if not words:
        return None
    period, *rest = words
    if rest and (rest[0] in WEEKDAYS or rest[0] in _DAYS_AHEAD):
        return None  # In "end of day Monday" the named day decides.
    if period == "day":
        return today
    if period in _LAST_WEEKDAY_OF:
        last_day = _in_this_week(_LAST_WEEKDAY_OF[period], today)
        if is_next:
            last_day += timedelta(weeks=1)
        return max(today, last_day)
    if period in MONTHS:
        return _end_of_named_month(MONTHS[period], _opening_year(rest), today)
    if period in _QUARTERS:
        last_month = _QUARTERS[period] * _MONTHS_IN["quarter"]
        return _end_of_named_month(last_month, _opening_year(rest), today)
    if period in _MONTHS_IN:
        length = _MONTHS_IN[period]
        months_ahead = (length - today.month) % length
        if is_next:
            months_ahead += length
        return _month_end(today, months_ahead)
    return None


def _end_of_named_month(month: int, year: int | None, today: date) -> date:
    if year:
        return _month_end(date(year, month, 1), 0)
    months_ahead = (month - today.month) % _MONTHS_IN["year"]
    return _month_end(today, months_ahead)


def _month_end(today: date, months_ahead: int) -> date:
    years, months = divmod(today.month + months_ahead, _MONTHS_IN["year"])
    first_of_following = date(today.year + years, months + 1, 1)
    return first_of_following - timedelta(days=1)


def _ahead(words: list[str], today: date) -> date | None:
    """`words` are those after the "in" of "in two weeks"."""
    if len(words) < 2:
        return None
    amount, units, *_ = words
    count = _COUNTS.get(amount) or _number(amount)
    if not count:
        return None
    unit = units.rstrip("s")
    if unit == "month":
        end = _month_end(today, count)
        return end.replace(day=min(today.day, end.day))
    if unit in _DAYS_IN:
        return today + timedelta(days=count * _DAYS_IN[unit])
    return None
