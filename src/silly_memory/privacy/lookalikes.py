"""Secrets that nothing names, but that look like one and stand on a line about keys or signing in."""

from __future__ import annotations

from silly_memory.privacy import values
from silly_memory.privacy.characters import ALPHANUMERIC, HEXADECIMAL, NAME, held, holds_any
from silly_memory.privacy.clues import ABOUT_KEYS, ABOUT_LOGINS
from silly_memory.privacy.prose import looks_like_a_password
from silly_memory.privacy.tokens import looks_mixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from silly_memory.privacy.characters import Span

NOT_SECRET = ("public", "ssh-", "sha256-", "sha256:", "sha512-", "sha384-", "fingerprint", "publishable", "base64,")
PARTING = str.maketrans(dict.fromkeys("\"'`“”()[]{}<>,;:=&?|\\", " "))

# In characters.
SHORTEST_GENERATED = 16
SHORTEST_MIXED = 32
SHORTEST_WORDS_AND_YEAR = 10
LONGEST_ABBREVIATION = 3
LONGEST_LINE = 1000
LABEL_REACH = 40

# Between letters and digits.
FEWEST_CHANGES = 6
CHARACTERS_PER_CHANGE = 5


def find(text: str, lower: str) -> Iterator[Span]:
    about_keys = held(lower, ABOUT_KEYS)
    about_logins = held(lower, ABOUT_LOGINS)
    start = 0
    for line in lower.split("\n"):
        end = start + len(line)
        if len(line) <= LONGEST_LINE and values.MASK.lower() not in line:
            if holds_any(line, about_keys):
                yield from _generated(text, lower, start, end)
            if "(" in line and holds_any(line, about_logins):
                yield from _typed_argument(text, start, end)
        start = end + 1


def _generated(text: str, lower: str, start: int, end: int) -> Iterator[Span]:
    at = start
    for word in text[start:end].translate(PARTING).split():
        if len(word) < SHORTEST_GENERATED:
            continue
        at = text.index(word, at)
        word = word.rstrip(".")
        is_generated = len(word) >= SHORTEST_GENERATED and _is_noise(word)
        if is_generated and not _is_labelled_otherwise(lower[start:at]):
            yield at, at + len(word)
        at += len(word)


def _is_noise(word: str) -> bool:
    """Letters and digits change places all the time, as in no name. Hexadecimal is left alone: it is mostly hashes."""
    if not values.has_digit(word) or word.strip(NAME + "+/.") or _is_path_or_address(word):
        return False
    if not word.lower().strip(HEXADECIMAL + "-x"):
        return False
    if len(word) >= SHORTEST_MIXED and looks_mixed(word):
        return True
    return _changes_often(word) and not _is_name_with_hash(word)


def _is_path_or_address(word: str) -> bool:
    if word.startswith(("/", ".")) or word.count("/") > 2:
        return True
    return "/" in word and holds_any(word, ".-")


def _changes_often(word: str) -> bool:
    letters_and_digits = [character for character in word if character in ALPHANUMERIC]
    changes = 0
    for before, after in zip(letters_and_digits, letters_and_digits[1:]):
        if before.isdigit() != after.isdigit():
            changes += 1
    return changes >= FEWEST_CHANGES and changes * CHARACTERS_PER_CHANGE >= len(letters_and_digits)


def _is_name_with_hash(word: str) -> bool:
    """As `v2-deps-0a1b2c3d` is."""
    for part in values.parts_of(word):
        is_word = part.isalpha() or len(part) <= LONGEST_ABBREVIATION
        is_hash = not part.strip(HEXADECIMAL)
        if not is_word and not is_hash:
            return False
    return True


def _is_labelled_otherwise(before: str) -> bool:
    label = before.rstrip(" :=\"'\\")
    if label.endswith(("id", "nonce", "state", "etag")):
        return True
    return holds_any(before[-LABEL_REACH:], NOT_SECRET)


def _typed_argument(text: str, start: int, end: int) -> Iterator[Span]:
    """The last argument of a call, if it is a quoted word that looks like a password: `connect("me", "X")`."""
    for quote in "\"'":
        closing = text.find(quote + ")", start, end)
        if closing < 0:
            continue
        before, _, value = text[start:closing].rpartition(quote)
        follows_a_name = before.rstrip().endswith(quote + ",")
        if not follows_a_name or " " in value:
            continue
        if looks_like_a_password(value) or _is_words_and_year(value):
            yield closing - len(value), closing


def _is_words_and_year(value: str) -> bool:
    """Five letters first and two digits last, as in `summerrain24`."""
    if len(value) < SHORTEST_WORDS_AND_YEAR or not value.isalnum():
        return False
    return value[:5].isalpha() and value[-2:].isdigit()
