"""Which facts are much like a text, by the words that they share. Likeness only shows facts: it never changes one."""

from __future__ import annotations

from silly_memory.store.fact import NOTE
from silly_memory.store.index import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from silly_memory.store.fact import Fact
    from silly_memory.store.index.fact_index import FactIndex

WORTH_SHOWING = 0.25
ALIKE = 0.6
MOST_SHOWN = 3
NEIGHBOURS = 30
MOST_RANKED = 500  # holders of its rarest terms; a look-alike shares so many that it is among them
MOST_TERMS = 400  # each takes two of the 999 parameters that an old SQLite allows


def likeness(some: set[str], others: set[str]) -> float:
    """Of two sets of terms, from 0 to 1."""
    shared = len(some & others)
    return float(shared / (len(some) * len(others)) ** 0.5) if shared else 0.0


def are_alike(text: str, other: str) -> bool:
    """So much so that one may well repeat or outdate the other."""
    return likeness(set(terms.of(text)), set(terms.of(other))) >= ALIKE


def nearest(
    indexes: Iterable[FactIndex], text: str, statuses: tuple[str, ...] = ("active",)
) -> list[tuple[Fact, float]]:
    """The facts that share words with `text`, the most alike first."""
    wanted = set(list(dict.fromkeys(terms.of(text)))[:MOST_TERMS])
    found = []
    for index in indexes if wanted else ():
        for fact, held in index.matching(sorted(wanted), NEIGHBOURS, None, statuses, MOST_RANKED):
            if fact.kind != NOTE:
                found.append((fact, likeness(wanted, set(held))))
    return sorted(found, key=lambda pair: -pair[1])


def look_alikes(indexes: Iterable[FactIndex], text: str, limit: int = MOST_SHOWN) -> list[Fact]:
    """The active facts to show someone who stores or forgets `text`."""
    return [fact for fact, share in nearest(indexes, text) if share >= WORTH_SHOWING and not fact.has_ended()][:limit]
