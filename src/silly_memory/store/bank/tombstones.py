"""Recognising deleted text without keeping it."""

from __future__ import annotations

import re
import zlib
from functools import lru_cache
from itertools import compress, count

from silly_memory.privacy.redact import masked
from silly_memory.store.fact import digest

GONE = "[deleted]"
OPENINGS = 1024  # ten bits
WORD = re.compile(r"[\u2e80-\u9fff\uac00-\ud7af]|[^\W\u2e80-\u9fff\uac00-\ud7af]+")


class Tombstone:
    """A digest of the words, their number, and ten bits of the first to find where they may start."""

    def __init__(self, fingerprint: str, length: int, opening: int, at: float = 0.0) -> None:
        self.fingerprint = fingerprint
        self.length = length
        self.opening = opening
        self.at = at
        self.text = ""  # known only while the deletion is under way, and never stored

    @classmethod
    def of(cls, text: str) -> Tombstone:
        words = [word.casefold() for word in WORD.findall(text)] or [text]
        fingerprint = digest(" ".join(words))
        stone = cls(fingerprint, len(words), _opening(words[0]))
        stone.text = text
        return stone

    @property
    def name(self) -> str:
        """Words that are said again and deleted again have a new one."""
        return f"{self.fingerprint}@{self.at}"

    def ascii_words(self) -> list[str]:
        """In lower case. Any text that it stands for holds them all."""
        return [word.lower() for word in WORD.findall(self.text) if word.isascii()]


@lru_cache(maxsize=1 << 16)
def _opening(word: str) -> int:
    return zlib.crc32(word.encode(errors="replace")) % OPENINGS


def scrub(text: str, stones: list[Tombstone]) -> str:
    """`text` without any run of words that a tombstone stands for, however it is cased or punctuated."""
    sought: dict[int, dict[int, set[str]]] = {}  # fingerprints, by opening and length
    for stone in stones:
        if not stone.text or all(map(text.casefold().__contains__, stone.ascii_words())):
            sought.setdefault(stone.opening, {}).setdefault(stone.length, set()).add(stone.fingerprint)
    if not sought:
        return text
    words = list(map(str.casefold, WORD.findall(text)))
    runs = []
    for first in compress(count(), map(sought.__contains__, map(_opening, words))):
        for length, fingerprints in sought[_opening(words[first])].items():
            if 0 < length <= len(words) - first and digest(" ".join(words[first : first + length])) in fingerprints:
                runs.append((first, first + length - 1))
    if not runs:
        return text
    matches = list(WORD.finditer(text))
    return masked(text, [(matches[first].start(), matches[last].end(), GONE) for first, last in runs])
