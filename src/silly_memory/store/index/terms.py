"""Text as search terms: stems, the parts of identifiers and paths, and pairs of unspaced characters."""

from __future__ import annotations

import re
from functools import lru_cache

from silly_memory.store.index.stems import pairs, stem

VERSION = 4  # raise it when the terms change, and every index is built again
JOINER = "·"  # FTS5's ascii tokenizer keeps anything outside ASCII in one token
LONGEST_TERM = 64
STOP_WORDS = frozenset(
    """a about am an and any are as at be been being but by can could d did do does doing for from had has have having
    he her him his how i if in into is it its ll m me my of on or our re s she should so t that the their them then
    there these they this those to us ve was we were what when where which who whom why will with would you
    your""".split()  # noqa: SIM905
)
# `\w` leaves out vowel signs, so the scripts that have them, from Devanagari to Khmer, are named. Not their full stops.
LETTER = "[\\w\u0900-\u0963\u0966-\u0e4e\u0e80-\u0eff\u0f71-\u1049\u1780-\u17d3]"
COMPOUND = re.compile(rf"{LETTER}+(?:[.\-/]\w+)*(?:\+\+|#(?!\w))?")
PART = r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+|[^\x00-\x7f]+"
UNSPACED = "\u0e00"  # Thai, and most of the scripts after it
SPACED_AGAIN = ("\u10a0", "\u1780")  # from Georgian up to Khmer
# The last three only shape a word: the soft hyphen, Arabic's stretching stroke and the zero-width joiner.
PLAIN_LETTERS = pairs("ß:ss æ:ae œ:oe ø:o ł:l đ:d ð:d þ:th ı:i \u00ad \u0640 \u200d")
BASE_FORMS = pairs(
    """ate:eat became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring built:build
    came:come caught:catch children:child chose:choose chosen:choose drawn:draw drew:draw driven:drive drove:drive
    felt:feel flew:fly forgot:forget forgotten:forget found:find froze:freeze frozen:freeze gave:give given:give goes:go
    gone:go got:get grew:grow grown:grow heard:hear held:hold hidden:hide indices:index kept:keep knew:know known:know
    lost:lose made:make meant:mean met:meet paid:pay ran:run rebuilt:rebuild rewritten:rewrite rewrote:rewrite said:say
    saw:see seen:see sent:send shown:show sold:sell spent:spend spoke:speak taken:take taught:teach thought:think
    threw:throw thrown:throw told:tell took:take undone:undo went:go written:write wrote:write"""
)


def of(text: str) -> list[str]:
    found = []
    for compound in COMPOUND.findall(folded(text)):
        found += _of_compound(compound)
    return found


def folded(text: str) -> str:
    """Without accents, and with plain letters for wide and joined ones."""
    if text.isascii():
        return text
    import unicodedata

    letters = []
    for char in unicodedata.normalize("NFKD", text):
        if not unicodedata.combining(char):
            letters.append(PLAIN_LETTERS.get(char.lower(), char))
    return unicodedata.normalize("NFC", "".join(letters))


@lru_cache(maxsize=20_000)
def _of_compound(compound: str) -> list[str]:
    """An identifier counts whole as well as by its parts, so that `minSdk`, `min_sdk` and `minsdk` meet."""
    parts = _parts(compound)
    words = []
    if len(parts) > 1 and compound.isascii():
        words.append(_joined(parts))
    for part in parts:
        for word in _words_in(part):
            if word not in STOP_WORDS:
                words.append(word)
    stems = []
    for word in words:
        base_form = BASE_FORMS.get(word, word)
        stems.append(stem(base_form[:LONGEST_TERM]))
    return stems


def _joined(parts: list[str]) -> str:
    whole = ""
    for part in parts:
        if part.isdigit():
            whole += JOINER
        whole += part
    return whole


def _parts(compound: str) -> list[str]:
    is_letters = compound.isascii() and compound.isalpha()
    after_initial = compound[1:]
    if is_letters and (not after_initial or after_initial.islower()):
        return [compound.lower()]  # most words, and a query of them never pays for compiling the pattern
    parts = [part.casefold() for part in re.findall(PART, compound)]
    if parts and compound.endswith("++"):
        parts[-1] += "plusplus"
    elif parts and compound.endswith("#"):
        parts[-1] += "sharp"
    return parts


def is_unspaced(word: str) -> bool:
    """Whether it is in a script that puts no spaces between words. Korean counts, as it joins particles to them."""
    first_spaced, after_spaced = SPACED_AGAIN
    return word >= UNSPACED and not first_spaced <= word < after_spaced


def _words_in(part: str) -> list[str]:
    """In a script that has no spaces, every pair of neighbouring characters counts as a word."""
    if len(part) == 1 or not is_unspaced(part):
        return [part]
    return [part[start : start + 2] for start in range(len(part) - 1)]
