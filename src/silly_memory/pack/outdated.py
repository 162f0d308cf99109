"""Keeping a fact that no longer holds from coming back in a quotation of an earlier session."""

from __future__ import annotations

from silly_memory.store import sentences
from silly_memory.store.index import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.store.index.fact_index import FactIndex

SHARE_OF_TERMS = 0.6  # a sentence with this much of a fact retells it
MOST_FACTS = 300
LEFT_OUT = "[outdated]"


class Outdated:
    """The facts that were replaced or archived since a moment, and those that were deleted."""

    def __init__(self, indexes: list[FactIndex], since: float) -> None:
        self.facts: list[tuple[set[str], set[str]]] = []  # all its terms, and those that its replacement lacks
        self.stones = []
        for index in indexes:
            self.stones += index.tombstones()
            for fact in index.retired_since(since, MOST_FACTS):
                successor = index.get(fact.replaced_by) if fact.replaced_by else None
                if successor and successor.branch:
                    continue  # it may still hold outside that branch
                own = set(terms.of(fact.text))
                still_said = terms.of(successor.text) if successor else []
                telling = own.difference(still_said) or own
                self.facts.append((own, telling))

    def removed_from(self, text: str) -> str:
        if self.stones:  # an event that the worker has not yet seen may repeat one
            from silly_memory.store.bank import tombstones

            text = tombstones.scrub(text, self.stones)
        if not self.facts:
            return text
        return "".join(LEFT_OUT if self._is_retold(piece) else piece for piece in sentences.pieces(text))

    def _is_retold(self, sentence: str) -> bool:
        said = set(terms.of(sentence))
        for own, telling in self.facts:
            if len(own & said) >= max(2, SHARE_OF_TERMS * len(own)) and telling & said:
                return True
        return False
