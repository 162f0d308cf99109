"""Text as search terms: stems, the parts of identifiers and paths, and pairs of unspaced characters."""

from __future__ import annotations

import re

VERSION = 1  # raise it when the terms change, and every index is built again
JOINER = "·"  # FTS5's ascii tokenizer keeps anything outside ASCII in one token
STOP_WORDS = frozenset(
    """a about am an and any are as at be been but by can could did do does for from had has have how i if in into is
    it its me my of on or our s should so t that the their them then there these they this to us was we were what when
    where which who why will with would you your""".split()
)
COMPOUND = re.compile(r"\w+(?:[.\-/]\w+)*(?:\+\+|#)?")
PART = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+|[^\x00-\x7f]+")


def stem(word: str) -> str:
    for suffix in ("ies", "ing", "ed", "es", "s", "e", "y"):
        if word.endswith(suffix) and len(word) - len(suffix) >= 3 and not word.endswith("ss"):
            return word[: -len(suffix)]
    return word


def _folded(text: str) -> str:
    if text.isascii():
        return text
    import unicodedata

    return "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))


def of(text: str) -> list[str]:
    found = []
    for compound in COMPOUND.findall(_folded(text)):
        parts = [part.casefold() for part in PART.findall(compound)]
        if compound.endswith(("++", "#")):
            parts[-1:] = ["".join(parts[-1:]) + ("plusplus" if compound.endswith("+") else "sharp")]
        if len(parts) > 1:
            found.append(JOINER.join(parts))
        for part in parts:
            if part >= "\u0e00":
                found += [part[n : n + 2] for n in range(max(1, len(part) - 1))]
            elif part not in STOP_WORDS:
                found.append(stem(part))
    return found
