"""A query's terms, weighted by their rarity in what is searched, and how well a text meets them."""

from __future__ import annotations

import math

from silly_memory.recall.related import is_known, related
from silly_memory.store.index import forms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from silly_memory.store.index.search import Search

MOST_TERMS = 48
MOST_LOOKED_UP = 400
MOST_OF_LONG = 32
EMPHASIS = 1.5
USUAL_TERMS = 5
SATURATION = 1.2  # BM25's usual k1
LENGTH_EFFECT = 0.75  # and its usual b
OTHER_FORM = 0.8  # the worth of `Rechnungen` for `Rechnung`


class Query:
    """`emphasis` scales the weights of a long query's terms: a project's history seldom shows which are boilerplate."""

    def __init__(
        self,
        terms: Iterable[str],
        searches: Sequence[Search],
        with_forms: bool = True,
        emphasis: Mapping[str, float] | None = None,
    ) -> None:
        self.terms = list(dict.fromkeys(terms))[: MOST_LOOKED_UP if emphasis else MOST_TERMS]
        self.size = sum(search.size() for search in searches)
        counts = _counts(self.terms, searches)
        self.is_long = bool(emphasis)
        if self.is_long:  # words that nothing holds must not crowd out the rest
            self.terms = sorted(self.terms, key=lambda term: not counts[term])[:MOST_OF_LONG]
            counts = {term: counts[term] for term in self.terms}
        other_forms = _forms(counts, searches if with_forms else [])
        self.worths = [{**dict.fromkeys(others, OTHER_FORM), term: 1.0} for term, others in other_forms]
        counts.update(_counts(self.stand_ins(), searches))
        self.rows: list[int] = []  # for each term, how many texts hold it in any form
        rarities = []
        for term, worths in zip(self.terms, self.worths):
            holding = sum(counts[form] for form in worths)
            rows = min(self.size, holding)
            self.rows.append(rows)
            rarities.append(math.log((self.size + 1) / (rows + 0.5)) * (emphasis[term] ** EMPHASIS if emphasis else 1))
        total_rarity = sum(rarities)
        self.weights = [rarity / total_rarity for rarity in rarities]

    def widen(self) -> None:
        """Let related words stand in for the query's own. A long one says enough in its own words."""
        if not self.is_long:
            self.worths = [{**related(term), **worths} for term, worths in zip(self.terms, self.worths)]

    def stand_ins(self) -> list[str]:
        """The terms' other forms, and related words once the query is widened."""
        found: dict[str, float] = {}
        for worths in self.worths:
            found.update(worths)
        return [word for word in found if word not in self.terms]

    def nearest(self, held: Sequence[str]) -> list[tuple[str, float]]:
        """For each term, the nearest one in a text and its worth: 1 for the term itself, 0 if there is none."""
        present = set(held)
        found = []
        for worths in self.worths:
            shared = sorted(present.intersection(worths))
            word = max(shared, key=worths.__getitem__, default="")
            found.append((word, worths.get(word, 0.0)))
        return found

    def matches(self, held: Sequence[str]) -> list[float]:
        return [worth for _, worth in self.nearest(held)]

    def coverage(self, matches: Iterable[float]) -> float:
        return sum(weight * match for weight, match in zip(self.weights, matches))

    def length_bonus(self) -> float:
        """From 1 to 2. Texts hold a good share of a short query by chance, but not of a long one."""
        return min(2.0, max(1.0, len(self.terms) / USUAL_TERMS))

    def is_met_by(self, held: Sequence[str]) -> bool:
        return bool(self.terms) and all(term in held for term in self.terms)

    def bm25(self, held: Sequence[str], usual_length: float) -> float:
        """As a share of the score of a text of usual length that holds each term once."""
        relative_length = len(held) / usual_length
        matches = [saturated(held.count(term), relative_length) for term in self.terms]
        return self.coverage(matches)

    def words(self, held: Sequence[str]) -> list[str]:
        """The matches in a text, for a person: `deploy`, or `revert~undo` where one word stood in for another."""
        words = []
        for term, (found, _) in zip(self.terms, self.nearest(held)):
            if found == term:
                words.append(term)
            elif found:
                words.append(f"{term}~{found}")
        return words


def _counts(terms: Sequence[str], searches: Sequence[Search]) -> dict[str, int]:
    counted = [search.frequencies(terms) for search in searches]
    return {term: sum(counts[term] for counts in counted) for term in terms}


def _forms(counts: dict[str, int], searches: Sequence[Search]) -> list[tuple[str, list[str]]]:
    """Each term with its other forms. English has its stemmer, so two English words are never forms of each other."""
    found = forms.of([term for term, count in counts.items() if not (count and is_known(term))], searches)
    return [
        (term, [form for form in found.get(term, ()) if not (is_known(term) and is_known(form))]) for term in counts
    ]


def saturated(count: int, relative_length: float, length_effect: float = LENGTH_EFFECT) -> float:
    """BM25's worth of a term: 1 for one mention in a text of usual length."""
    resistance = SATURATION * (1 - length_effect + length_effect * relative_length)
    return count * (SATURATION + 1) / (count + resistance)


def usual_length(texts: Sequence[Sequence[str]]) -> float:
    total = sum(map(len, texts))
    if not total:
        return 1.0
    return total / len(texts)
