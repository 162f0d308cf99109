"""Look-alikes for many facts in a row. Unless a store is huge, this is quicker than a search for each."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import chain

from silly_memory.store import likeness
from silly_memory.store.fact import NOTE, Fact
from silly_memory.store.index import terms
from silly_memory.store.index.fact_index import FactIndex

HUGE = 10_000  # facts
MOST_NEIGHBOURS = 10


class Neighbours:
    def __init__(self, indexes: list[FactIndex]) -> None:
        self.indexes = indexes
        self.is_huge = sum(index.search.size() for index in indexes) > HUGE
        self.names: list[tuple[FactIndex, str]] = []
        self.sizes: list[int] = []
        self.holding: dict[str, list[int]] = defaultdict(list)
        for index in () if self.is_huge else indexes:
            for number, (fact_id, held) in enumerate(index.terms_by_id().items(), len(self.names)):
                distinct = set(held.split())
                self.names.append((index, fact_id))
                self.sizes.append(len(distinct))
                for term in distinct:
                    self.holding[term].append(number)

    def nearest(self, text: str) -> list[tuple[Fact, float]]:
        """As `likeness.nearest`, but perhaps only those that are alike, and of them the ones stored last."""
        if self.is_huge:
            return likeness.nearest(self.indexes, text)
        wanted = set(terms.of(text))
        sharing = Counter(chain.from_iterable(self.holding[term] for term in wanted))
        fewest = likeness.ALIKE**2 * len(wanted)
        found: list[tuple[Fact, float]] = []
        for number in sorted((number for number, shared in sharing.items() if shared >= fewest), reverse=True):
            share = sharing[number] / (len(wanted) * self.sizes[number]) ** 0.5
            if share < likeness.ALIKE:
                continue
            index, fact_id = self.names[number]
            if (fact := index.get(fact_id)) and fact.status == "active" and fact.kind != NOTE:
                found.append((fact, share))
            if len(found) == MOST_NEIGHBOURS:
                break
        return sorted(found, key=lambda pair: -pair[1])
