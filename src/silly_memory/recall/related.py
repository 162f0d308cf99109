"""What the model knows about single words, looked up without running it.

Each line of the sorted table is a term, its rarity, and its nearest terms with their cosines, in percent.
Rarity is the lesser of that in English and that in prompts to coding agents.
"""

from __future__ import annotations

from silly_memory import resources

STRETCH = 4000  # bytes
MOST_KEPT = 50_000
_found: dict[str, list[str]] = {}
_loaded: list[bytes] = []  # `functools.cache` would slow the prompt hook


def is_known(term: str) -> bool:
    return bool(_fields(term))


def rarity(term: str) -> float:
    """From about 0.1 for the commonest words to 1 for rare and unknown ones."""
    fields = _fields(term)
    if not fields:
        return 1.0
    percent = int(fields[0])
    return percent / 100


def related(term: str) -> dict[str, float]:
    """How much each nearby term is worth in place of this one: the square of their cosine."""
    fields = _fields(term)
    nearby_terms = fields[1::2]
    percents = fields[2::2]
    worths = {}
    for other, percent in zip(nearby_terms, percents):
        cosine = int(percent) / 100
        worths[other] = cosine**2
    return worths


def _table() -> bytes:
    if not _loaded:
        _loaded.append(resources.read("weights/related-words.txt"))
    return _loaded[0]


def _fields(term: str) -> list[str]:
    """What follows the term on its line."""
    fields = _found.get(term)
    if fields is None:
        if len(_found) >= MOST_KEPT:
            _found.clear()
        fields = _found[term] = _line(_table(), term.encode(errors="replace") + b" ").decode().split()[1:]
    return fields


def _line(table: bytes, opening: bytes) -> bytes:
    """Bisection narrows the table to a stretch that one search covers."""
    low, high = 0, len(table)
    while high - low > STRETCH:
        middle = table.index(b"\n", (low + high) // 2)
        if table[middle + 1 : middle + 1 + len(opening)] <= opening:
            low = middle
        else:
            high = middle
    start = table.find(b"\n" + opening, low, high + len(opening) + 1) + 1
    return table[start : table.index(b"\n", start)] if start or table.startswith(opening) else b""
