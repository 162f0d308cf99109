"""A query's terms, weighted by their rarity in what is searched, and how well a text meets them."""

from __future__ import annotations

import math

from silly_memory.store import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from silly_memory.store.search import Search

MOST_TERMS = 48
SATURATION, LENGTH_EFFECT = 1.2, 0.75  # BM25's usual k1 and b


class Query:
    def __init__(self, text: str, searches: Sequence[Search]) -> None:
        self.text = text
        self.terms = list(dict.fromkeys(terms.of(text)))[:MOST_TERMS]
        self.size = sum(search.size() for search in searches)
        counted = [search.frequencies(self.terms) for search in searches]
        self.rows = {term: sum(counts[term] for counts in counted) for term in self.terms}
        self.weights = {term: math.log((self.size + 1) / (rows + 0.5)) for term, rows in self.rows.items()}
        self.total = sum(self.weights.values()) or 1.0

    def coverage(self, held: Sequence[str]) -> float:
        return sum(weight for term, weight in self.weights.items() if term in held) / self.total

    def bm25(self, held: Sequence[str], usual_length: float) -> float:
        """As a share of the score of a text of usual length that holds each term once."""
        damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * len(held) / usual_length)
        counts = ((weight, held.count(term)) for term, weight in self.weights.items())
        return sum(weight * count * (SATURATION + 1) / (count + damping) for weight, count in counts) / self.total
