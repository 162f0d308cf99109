"""Which facts are worded alike. It needs no model, so it can be asked of every fact."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping

MOST_HOLDERS = 30  # a commoner term proposes no pair, which keeps the cost linear


class Wording:
    def __init__(self, terms: Mapping[str, list[str]]) -> None:
        self.terms = {fact_id: frozenset(held) for fact_id, held in terms.items()}
        self.holders = defaultdict(list)
        for fact_id, found in self.terms.items():
            for term in found:
                self.holders[term].append(fact_id)
        self.weight = {}
        for term, holders in self.holders.items():
            rarity = math.log(2 + len(terms) / len(holders))
            self.weight[term] = rarity**2
        self.length = {fact_id: math.sqrt(self._total_weight(found)) for fact_id, found in self.terms.items()}

    def _total_weight(self, found: frozenset[str]) -> float:
        return math.fsum(map(self.weight.__getitem__, found))

    def near(self, fact_id: str, least: float) -> dict[str, float]:
        """Other facts that share two rare terms, with at least this cosine, weighted by rarity."""
        own = self.terms.get(fact_id, frozenset())
        once: set[str] = set()
        twice: set[str] = set()
        for holders in map(self.holders.__getitem__, own):
            if len(holders) <= MOST_HOLDERS:
                twice.update(once.intersection(holders))
                once.update(holders)
        cosines = {}
        for other in sorted(twice - {fact_id}):
            overlap = self._total_weight(own & self.terms[other])
            cosine = overlap / (self.length[fact_id] * self.length[other])
            if cosine >= least:
                cosines[other] = cosine
        return cosines
