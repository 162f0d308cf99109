"""Numbers, amounts, times and dates, in a form where "two weeks" equals "14 days"."""

from __future__ import annotations

import re

from silly_memory.learn.compare.word import CLOCK, DAY, NUMBER, Word

NUMERAL = re.compile(r"([$€£]?)v?(\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,6}){0,3})(?:\.x|\+)?([a-z%]{0,7})")
TIME = re.compile(r"(\d\d?)(?:[:.](\d\d))?(am|pm)?")
ISO_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)")
COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
WEEK = "monday tuesday wednesday thursday friday saturday sunday"
YEAR = "january february march april may june july august september october november december"
MINUTE, HOUR, ONE_DAY = 60, 3600, 86400

SPELT = {word: str(number) for number, word in enumerate(COUNTING.split())}
SPELT.update(fifteen="15", twenty="20", thirty="30", forty="40", fifty="50", sixty="60", ninety="90", hundred="100")
SPELT.update(noon="12pm", midday="12pm", midnight="12am", twice="2")
WEEKDAYS = {form: day for day in WEEK.split() for form in (day, day + "s", day[:3], day[:4], day[:5])}
MONTHS = {form: month for month in YEAR.split() for form in (month, month[:3], month[:4])}
HALVES = {"am": "am", "a.m": "am", "morning": "am", "pm": "pm", "p.m": "pm", "afternoon": "pm", "evening": "pm"}
PERIODS = {"hourly": HOUR, "daily": ONE_DAY, "nightly": ONE_DAY, "weekly": 7 * ONE_DAY, "biweekly": 14 * ONE_DAY}
PERIODS.update(fortnightly=14 * ONE_DAY, monthly=30 * ONE_DAY, quarterly=90 * ONE_DAY)
PERIODS.update(yearly=365 * ONE_DAY, annually=365 * ONE_DAY, annual=365 * ONE_DAY)
BEFORE_A_DURATION = ("", "for", "in", "is", "are", "to", "after", "within", "about", "takes", "lasts", "least", "most")
AFTER_AN_HOUR = ("", ".", ",", ";", "!", "on", "in", "every", "now")
SCALES = {"k": 1e3, "thousand": 1e3, "grand": 1e3, "million": 1e6, "m": 1e6, "billion": 1e9, "x": 1.0}
UNITS = {
    form: (unit, size)
    for unit, size, forms in (
        ("seconds", 0.001, "ms millisecond"), ("seconds", 1, "s sec second"), ("seconds", MINUTE, "min minute"),
        ("seconds", HOUR, "h hr hour"), ("seconds", ONE_DAY, "d day night"), ("seconds", 7 * ONE_DAY, "wk week"),
        ("seconds", 30 * ONE_DAY, "month"), ("seconds", 90 * ONE_DAY, "quarter"), ("seconds", 365 * ONE_DAY, "yr year"),
        ("bytes", 1, "byte"), ("bytes", 2**10, "kb kib kilobyte"), ("bytes", 2**20, "mb mib meg megabyte"),
        ("bytes", 2**30, "gb gib gi gig gigabyte"), ("bytes", 2**40, "tb terabyte"), ("percent", 1, "% percent"),
        ("$", 1, "dollar usd buck"), ("€", 1, "euro eur"), ("£", 1, "pound gbp"), ("pixels", 1, "px pixel"),
    )
    for name in forms.split()
    for form in (name, name + "s")
}  # fmt: skip


def read(tokens: list[str], index: int) -> tuple[list[Word], int] | None:
    """The quantity that starts at `index`, if one does, and how many tokens it takes."""
    token, following, third = [*tokens[index : index + 3], "", ""][:3]
    previous = tokens[index - 1] if index else ""
    if token == "one" and (previous in ("the", "no", "this", "that") or following in ("on", "of", "to")):
        return None
    token = SPELT.get(token, token)
    if token[0].isdigit() or token[0] in "$€£v":
        return (
            _date(token, previous, following) or _time(token, previous, following) or _amount(token, following, third)
        )
    return _period(token, previous, following, third) or _named_time(token, previous, following)


def _date(token: str, previous: str, following: str) -> tuple[list[Word], int] | None:
    if iso := ISO_DATE.fullmatch(token):
        month = YEAR.split()[int(iso[2]) - 1]
        return [_day(iso[1], "year"), _day(month, "month"), _day(f"{int(iso[3])}th", "date")], 1
    ordinal = token.endswith(("st", "nd", "rd", "th"))
    digits = token[:-2] if ordinal else token
    if not (digits.isascii() and digits.isdigit()) or not (ordinal or previous in MONTHS or following in MONTHS):
        return None
    return [_day(digits, "year") if len(digits) > 2 else _day(f"{int(digits)}th", "date")], 1


def _time(token: str, previous: str, following: str) -> tuple[list[Word], int] | None:
    """On the hour a time reads as its bare number, so that "at 10" equals "10:00" and "10am"."""
    match = TIME.fullmatch(token)
    if not match or int(match[1]) > 24:
        return None
    spaced = following in ("am", "pm", "a.m", "p.m")
    half = HALVES[following] if spaced else match[3] or ("pm" if int(match[1]) > 12 else "")
    if not (spaced or match[3] or ":" in token or (previous == "at" and following in AFTER_AN_HOUR)):
        return None
    term = str(int(match[1]) % 12 or 12) + (f":{match[2]}" if match[2] not in (None, "00") else "")
    return [Word(token, term, kind=CLOCK), *([_half(half)] if half else [])], 1 + spaced


def _amount(token: str, following: str, third: str) -> tuple[list[Word], int] | None:
    match = NUMERAL.fullmatch(token)
    if not match:
        return None
    unit, digits, suffix = match[1], match[2].replace(",", ""), match[3]
    if suffix and suffix not in UNITS and suffix not in SCALES:
        return None
    size, taken = 1.0, 1
    if not suffix and (following in UNITS or following in SCALES):
        suffix, following, taken = following, third, 2 + (third == "long")
    if suffix in SCALES:
        size, suffix = SCALES[suffix], following if following in UNITS else ""
        taken += bool(suffix)
    if suffix:
        unit, size = UNITS[suffix][0], size * UNITS[suffix][1]
    if digits.count(".") > 1 or (size == 1 and not unit):
        return [Word(token, digits, kind=NUMBER)], taken  # As a version, 3.10 is not 3.1.
    return [Word(token, f"{float(digits) * size:.12g} {unit}".strip(), kind=NUMBER, unit=unit)], taken


def _period(token: str, previous: str, following: str, third: str) -> tuple[list[Word], int] | None:
    seconds, taken = float(PERIODS.get(token, 0)), 1
    if token in ("every", "each", "per") or (token in ("a", "an") and previous not in BEFORE_A_DURATION):
        count = "2" if following == "other" else SPELT.get(following, following)
        counted = token == "every" and count.isascii() and count.isdigit() and len(count) < 6
        unit, size = UNITS.get(third if counted else following, ("", 0))
        seconds, taken = size * (int(count) if counted else 1) * (unit == "seconds"), 2 + counted
    elif token in ("a", "an") and UNITS.get(following, ("",))[0] == "seconds":
        return _amount("1", following, third)
    return ([Word(token, f"every {seconds:.12g}", kind=NUMBER, unit="period")], taken) if seconds else None


def _named_time(token: str, previous: str, following: str) -> tuple[list[Word], int] | None:
    if token == "next" and following in WEEKDAYS:
        return [], 1
    if token in WEEKDAYS:
        return [_day(WEEKDAYS[token], "weekday")], 1
    if token in MONTHS and (token != "may" or previous in ("in", "to", "of", "by") or following[:1].isdigit()):
        return [_day(MONTHS[token], "month")], 1
    if token in ("q1", "q2", "q3", "q4", "h1", "h2"):
        return [_day(token, "quarter")], 1
    half = HALVES.get(token.removesuffix("s"), "") if len(token) > 3 else ""
    return ([Word(token, half, ["minor"], CLOCK, "half")], 1) if half else None


def _day(term: str, unit: str) -> Word:
    return Word(term, term, kind=DAY, unit=unit)


def _half(half: str) -> Word:
    return Word(half, half, ["light"], CLOCK, "half")
