"""Scanning text without `re`, whose import alone would double the cost of a hook.

Every finder stays linear by one rule: a failed attempt looks a bounded distance ahead, or the search
resumes after all that the attempt has read.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    Span = tuple[int, int]

DIGITS = "0123456789"
UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
LOWER = UPPER.lower()
ALPHANUMERIC = DIGITS + UPPER + LOWER
NAME = ALPHANUMERIC + "_-"
BLANK = " \t"
SPACE = " \t\r\n"
HEXADECIMAL = DIGITS + "abcdef"
REACH = 80
COLOUR_START = "\x1b["
ASCII_MARKS = {"\u00a0": " ", "：": ":", "＝": "=", "’s ": "'s "}


def plain(text: str) -> str:
    """Colour codes as spaces and look-alike marks as ASCII, with every character in its place."""
    if not text.isascii():
        for lookalike, mark in ASCII_MARKS.items():
            text = text.replace(lookalike, mark)
    if COLOUR_START not in text:
        return text
    first, *pieces = text.split(COLOUR_START)
    return first + "".join(map(_uncoloured, pieces))


def _uncoloured(piece: str) -> str:
    """`piece` is what follows a `COLOUR_START`."""
    numbers_end = near(piece, 0, DIGITS + ";")
    if not piece.startswith(("m", "K"), numbers_end):
        return COLOUR_START + piece
    code_end = numbers_end + 1
    return " " * (len(COLOUR_START) + code_end) + piece[code_end:]


def folded(text: str) -> str:
    """Lower case with every character in its place, which `str.lower` does not promise beyond ASCII."""
    return text.encode("ascii", "replace").decode().lower()


def skip(text: str, start: int, characters: str) -> int:
    """Where the run of `characters` from `start` ends."""
    while True:
        piece = text[start : start + REACH]
        rest = piece.lstrip(characters)
        start += len(piece) - len(rest)
        if rest or not piece:
            return start


def near(text: str, start: int, characters: str) -> int:
    """Like `skip`, but never further than `REACH`."""
    piece = text[start : start + REACH]
    return start + len(piece) - len(piece.lstrip(characters))


def back(text: str, end: int, characters: str) -> int:
    """Where the run of `characters` up to `end` starts, never further than `REACH`."""
    piece = text[max(0, end - REACH) : end]
    return end - len(piece) + len(piece.rstrip(characters))


def until(text: str, start: int, characters: str) -> int:
    """Where the first of `characters` is, or the end of the text."""
    while piece := text[start : start + REACH]:
        found = [at for at in map(piece.find, characters) if at >= 0]
        if found:
            return start + min(found)
        start += len(piece)
    return start


def preceding(text: str, end: int, length: int = REACH) -> str:
    """The `length` characters before `end`, or as many as there are."""
    return text[max(0, end - length) : end]


def starts_word(text: str, at: int) -> bool:
    """An escaped line break or a percent code separates words too."""
    before = preceding(text, at, len("%20"))
    if not before or before[-1] not in ALPHANUMERIC:
        return True
    follows_escape = before[:-1].endswith("\\")
    return follows_escape or before.startswith("%")


def resume_at(place: int) -> Span:
    """What an attempt returns when it has found nothing, and need not be tried again before `place`."""
    return place, place


def each(text: str, needle: str, attempt: Callable[[int], Span | None]) -> Iterator[Span]:
    """The spans that `attempt` finds at each `needle`. An empty span, from `resume_at`, is no find."""
    at = text.find(needle)
    while at >= 0:
        start, end = attempt(at) or (at, at)
        if start < end:
            yield start, end
        at = text.find(needle, max(at + 1, end))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def holds_any(text: str, needles: Iterable[str]) -> bool:
    return any(map(text.__contains__, needles))


def held(text: str, needles: Iterable[str]) -> list[str]:
    return list(filter(text.__contains__, needles))
