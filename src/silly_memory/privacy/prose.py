"""Secrets that stand a few words from their mention: "I changed the password on staging to X"."""

from __future__ import annotations

from silly_memory.privacy import values
from silly_memory.privacy.characters import (
    ALPHANUMERIC,
    HEXADECIMAL,
    NAME,
    each,
    held,
    holds_any,
    preceding,
    starts_word,
    word_set,
)
from silly_memory.privacy.clues import KEYS, LOGINS, MENTIONS, OTHER_LANGUAGES, PASSWORDS, VERBS
from silly_memory.privacy.tokens import looks_random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from silly_memory.privacy.characters import Span

REACH = 160  # characters after the mention
CHANGING_REACH = 40  # characters before it
MOST_WORDS = 12
WORDS_BEFORE = 5
STATING = ("is", "was", "still", "it's", "now", "are")
TYPING = ("type", "enter", "use", "try", "s")  # the last is the end of "it's"
CHANGING = ("changed ", "reset ", "rotated ", "updated ", "set ")
ENGLISH_ENDINGS = tuple(word_set("tion sion ment ness ive al ous ent ant ry ity ic s er ate"))
PARTING = str.maketrans(dict.fromkeys("\"'`“”()[]{},;", " "))
MASKED = values.MASK.strip("[]")
AROUND_A_WORD = "\"'`“”‘’()[]*,.;:?"
AFTER_A_MENTION = " =,:'\")].?!\n"
IN_A_PASSWORD = ALPHANUMERIC + "!@#$%^&*+_-./"

# In characters.
SHORTEST_PIN = 4
LONGEST_PIN = 8
SHORTEST_PASSWORD = 7
SHORTEST_AFTER_A_VERB = 9
SHORTEST_PLAIN_WORD = 10
SHORTEST_RUN_TOGETHER = 16
COMMIT_LENGTH = 40

FEWEST_HYPHENATED_WORDS = 4


def find(text: str, lower: str) -> Iterator[Span]:
    for mention in held(lower, MENTIONS):
        yield from _near_each(text, lower, mention)
    for mention in held(text.lower(), OTHER_LANGUAGES):
        for spelling in {mention, mention.capitalize()}:
            yield from _in_other_language(text, spelling)


def _near_each(text: str, lower: str, mention: str) -> Iterator[Span]:
    def attempt(at: int) -> Span | None:
        end = at + len(mention)
        ends_word = end == len(text) or text[end] in AFTER_A_MENTION
        if not ends_word or not starts_word(text, at):
            return None
        if text.startswith(('",', "',"), end):
            return None  # an item of a list
        if text.startswith("=", end) and mention not in LOGINS:
            return None  # an assignment, which `named` reads
        was_changed = holds_any(preceding(lower, at, CHANGING_REACH), CHANGING)
        return _secret_after(text, end, mention, was_changed) or _secret_before(text, at, mention)

    return each(lower, mention, attempt)


def _words(text: str, start: int, end: int) -> list[Span]:
    """Whole words only. Quotes and brackets part them too, so that code reads like prose."""
    parted = text[start:end].translate(PARTING)
    found = []
    at = 0
    for word in parted.split():
        at = parted.index(word, at)
        found.append((start + at, start + at + len(word)))
        at += len(word)
    last_is_cut_short = text[end : end + 1].isalnum()
    if found and last_is_cut_short:
        found.pop()
    return found


def _secret_after(text: str, start: int, mention: str, was_changed: bool) -> Span | None:
    sentence, _, _ = _rest_of_line(text, start, REACH).partition(". ")
    end = start + len(sentence)
    if mention in PASSWORDS and sentence.endswith(":") and text.startswith("\n", end):
        return _alone_on_its_line(text, end + 1)
    words = _words(text, start, end)
    names_password = mention in PASSWORDS and mention not in VERBS
    previous = ":" if text.startswith(":", start) else ""
    for number, (word_start, word_end) in enumerate(words[:MOST_WORDS], 1):
        written = text[word_start:word_end]
        if written == MASKED:
            return None
        if names_password and previous in TYPING and text[word_start - 1] in "\"'“":
            return _quoted_secret(text, word_start - 1)
        word = written.strip(AROUND_A_WORD)
        if mention in LOGINS:
            word = _password_of_login(previous, word)
        is_changed_to = was_changed and previous == "to"
        ends_statement = number == len(words) and (previous in STATING or previous.endswith(":"))
        is_label = written.endswith(":") or previous.endswith(("id", "id:"))
        is_candidate = not is_label and not values.is_placeholder(word)
        if is_candidate and _is_secret(word, mention, is_stated=is_changed_to or ends_statement):
            found = word_start + written.rindex(word)
            return found, found + len(word)
        if written != ":":
            previous = written.lower()
    return None


def _rest_of_line(text: str, start: int, longest: int) -> str:
    line, _, _ = text[start : start + longest].partition("\n")
    return line


def _alone_on_its_line(text: str, start: int) -> Span | None:
    words = _rest_of_line(text, start, REACH).split()
    if len(words) != 1:
        return None
    (word,) = words
    if word.endswith(":") or "/" in word:
        return None
    if not values.is_unwordlike(word) or values.is_placeholder(word):
        return None
    return _span_of(word, text, start)


def _secret_before(text: str, end: int, mention: str) -> Span | None:
    """As in "hardcode X as the api key" and "X is the admin password"."""
    if mention in VERBS:
        return None
    _, _, line = preceding(text, end, REACH).rpartition("\n")
    words = _words(text, end - len(line), end)[-WORDS_BEFORE:]
    for (word_start, word_end), (link_start, link_end) in zip(words, words[1:]):
        link = text[link_start:link_end]
        if link not in ("as", "is", "was", "for"):
            continue
        word = text[word_start:word_end].strip(AROUND_A_WORD)
        is_cut_short = preceding(text, word_start, 1).isalnum()
        if not word or is_cut_short:
            continue
        follows_use = preceding(text, word_start, len("use ")).lower() == "use "
        if _is_secret(word, mention, is_stated=follows_use and link == "as"):
            return _span_of(word, text, word_start)
    return None


def _span_of(word: str, text: str, start: int) -> Span:
    """Where `word` next stands."""
    found = text.index(word, start)
    return found, found + len(word)


def _quoted_secret(text: str, quote_at: int) -> Span | None:
    value = values.read(text, quote_at)
    if values.is_placeholder(value.text) or values.is_message(value.text):
        return None
    return value.span


def _password_of_login(previous: str, word: str) -> str:
    """Of `admin:X`, `admin/X` or `admin / X`. Empty for a word that may be the user's name, which can look odd too."""
    for mark in ":/":
        user, _, password = word.partition(mark)
        if password and "/" not in password and not user.strip(NAME + ".@"):
            return password
    if "=" in word:
        _, _, password = word.partition("=")
        return password
    follows_user = previous in ("/", "and", "with")
    has_symbol = bool(word.strip(NAME))
    if follows_user or has_symbol or looks_random(word):
        return word
    return ""


def _is_secret(word: str, mention: str, is_stated: bool) -> bool:
    if mention == "pin":
        return is_stated and _is_pin(word)
    may_be_words = mention != "pass" and mention not in LOGINS
    if may_be_words and _is_run_together(word, may_be_parted=mention not in KEYS):
        return True
    if mention in VERBS:
        return _is_plainly_a_password(word)
    if mention in KEYS:
        return _looks_generated(word) or (is_stated and looks_like_a_password(word))
    if mention in PASSWORDS and is_stated and word.isalpha() and word.islower():
        return _is_made_up(word)
    return looks_like_a_password(word) or _looks_generated(word)


def _is_pin(word: str) -> bool:
    return word.isdigit() and SHORTEST_PIN <= len(word) <= LONGEST_PIN


def _is_plainly_a_password(word: str) -> bool:
    if len(word) < SHORTEST_AFTER_A_VERB or not values.has_digit(word):
        return False
    is_name = word.isupper() or "-" in word or values.is_slug(word)
    return not is_name and looks_like_a_password(word)


def _is_made_up(word: str) -> bool:
    if len(word) < SHORTEST_PLAIN_WORD:
        return False
    return not values.is_ordinary(word) and not word.endswith(ENGLISH_ENDINGS)


def _is_run_together(word: str, may_be_parted: bool) -> bool:
    """Several words as one, as in `purplemonkeyteapot` or `velvet-tractor-soup-9`."""
    if len(word) < SHORTEST_RUN_TOGETHER or not word.islower():
        return False
    if word.isalpha():
        return not values.is_ordinary(word) and not word.endswith(("tion", "tions", "ity", "er"))
    parts = word.split("-")
    if not may_be_parted or len(parts) < FEWEST_HYPHENATED_WORDS:
        return False
    return all(part.isalnum() and not values.is_remark(part) for part in parts)


def _looks_generated(word: str) -> bool:
    is_commit = len(word) == COMMIT_LENGTH and not word.strip(HEXADECIMAL)
    if is_commit or word.strip(NAME + "+=."):
        return False
    return looks_random(word) and values.has_digit(word)


def looks_like_a_password(word: str) -> bool:
    """Stricter than `is_unwordlike`, since no name vouches for it: no path, address, assignment or identifier."""
    if len(word) < SHORTEST_PASSWORD or not word.isascii():
        return False
    if word.startswith(("-", "@", "#", "$")) or holds_any(word, "./=(<{[:|\\"):
        return False
    if not values.is_unwordlike(word) or _is_identifier(word):
        return False
    is_short_commit = not word.strip(HEXADECIMAL)
    is_list = word.replace("+", "").replace("-", "").isalpha()
    return not is_short_commit and not is_list


def _is_identifier(word: str) -> bool:
    if word.strip(NAME):
        return False
    if word.isupper():
        return True
    return word[0].islower() and values.is_slug(word) and not _is_camel_and_number(word)


def _is_camel_and_number(word: str) -> bool:
    """No style of naming mixes camel case with an underscore, but passwords do: `tealKettle_904`."""
    head, _, tail = word.partition("_")
    return tail.isdigit() and not head.islower()


def _in_other_language(text: str, mention: str) -> Iterator[Span]:
    """With no grammar to go by, the first thing nearby that looks like a password is taken for one."""

    def attempt(at: int) -> Span | None:
        start = at + len(mention)
        nearby = _rest_of_line(text, start, REACH // 2)
        parted = "".join(character if character in IN_A_PASSWORD else " " for character in nearby)
        for word in parted.split()[:MOST_WORDS]:
            word = word.strip(AROUND_A_WORD)
            if word == MASKED:
                return None
            if looks_like_a_password(word):
                return _span_of(word, text, start)
        return None

    return each(text, mention, attempt)
