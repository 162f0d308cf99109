"""Where a fact's words came from: the turn that taught it, and who has reworded it since."""

from __future__ import annotations

from collections.abc import Iterable

from silly_memory.store.fact import Fact
from silly_memory.store.home import Home
from silly_memory.store.index.turn_index import Turn, TurnIndex
from silly_memory.store.types import LedgerRecord


class SourceFinder:
    """Opens each project's history once, however many facts are asked about."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._projects = home.project_stores()
        self._histories: dict[str, TurnIndex] = {}

    def exchange(self, fact: Fact) -> tuple[str | None, str | None]:
        """The prompt that taught the fact, and for a note its reply, while history holds them."""
        turn, history = self._find(fact, fact.event)
        if not turn or not history:
            return None, None
        if turn.speaker == "assistant":
            prompt = history.prompt_before(turn)
            return prompt.text if prompt else None, turn.text
        return turn.text, None

    def evidence(self, fact: Fact) -> list[Turn]:
        """Those of the prompts behind a habit that history still holds."""
        found = [self._find(fact, turn_id) for turn_id in fact.evidence.split()]
        return [turn for turn, _ in found if turn]

    def _find(self, fact: Fact, turn_id: str) -> tuple[Turn | None, TurnIndex | None]:
        if turn_id:
            for store in self._projects if fact.scope == "global" else [self._home.store(fact.store)]:
                if store.id not in self._histories:
                    self._histories[store.id] = TurnIndex(store).read()
                if turn := self._histories[store.id].get(turn_id):
                    return turn, self._histories[store.id]
        return None, None


def last_rewording(records: Iterable[LedgerRecord]) -> LedgerRecord | None:
    """Of one fact's records. After a rewording, its source accounts only for its first words."""
    found = None
    for record in records:
        if record["op"] == "edit" and "version" in record:
            found = record
        elif "event" in record:
            found = None  # it was said anew, in the words that it has
    return found
