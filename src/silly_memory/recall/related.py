"""What the model knows about single words, looked up without running it.

Each line of the sorted table is a term, its rarity, and its nearest terms with their cosines, in percent.
Rarity is the lesser of that in English and that in prompts to coding agents.
"""

from __future__ import annotations

from silly_memory import resources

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
    """What follows the term on its line, found by bisection."""
    table = _table()
    wanted = term.encode()
    low = 0
    high = len(table)
    while low < high:
        middle = (low + high) // 2
        start = table.rfind(b"\n", 0, middle) + 1
        end = table.index(b"\n", start)
        name, _, rest = table[start:end].partition(b" ")
        if name == wanted:
            return rest.decode().split()
        if name < wanted:
            low = end + 1
        else:
            high = start
    return []
