"""The indexes that one search covers."""

from __future__ import annotations

from silly_memory.store import lookup
from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import Fact, key
from silly_memory.store.log import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from silly_memory.recall.ranked import Ranked
    from silly_memory.store.home import Store
    from silly_memory.store.index.fact_index import FactIndex
    from silly_memory.store.index.search import Search
    from silly_memory.store.index.turn_index import Turn, TurnIndex
    from silly_memory.store.project import Project


class SearchScope:
    def __init__(self, project: Project, within: str, everywhere: bool) -> None:
        self.project = project
        self.banks: list[FactIndex] = []
        self.histories: list[TurnIndex] = []
        stores = project.home.stores() if everywhere else project.readable_stores()
        if within != "history":
            self.banks = [Bank(store).read() for store in stores if store.exists()]
            self.banks += lookup.team_indexes(project)
        if within != "facts":
            project_stores = project.home.project_stores() if everywhere else [project.store]
            self.histories = _histories(project_stores)
        self.roots = _roots(project, stores) if everywhere else {}

    def searches(self) -> list[Search]:
        return [index.search for index in self.banks] + [index.search for index in self.histories]

    def history(self, store_id: str) -> TurnIndex:
        return next(index for index in self.histories if index.store.id == store_id)

    def project_of(self, ranked: Ranked) -> str:
        """Empty for a global fact, and when only one project is searched."""
        return self.roots.get(ranked.store, "")

    def without_outdated(self, found: Iterable[Ranked]) -> Iterator[Ranked]:
        """Beside facts, a turn is left out if it states one that has been replaced."""
        replaced = self._replaced_keys() if self.histories else []
        for ranked in found:
            if not isinstance(ranked.source, Fact):
                if any(_states_any(text, replaced) for text in ranked.statements()):
                    continue
                if ranked.question and _states_any(ranked.question.text, replaced):
                    ranked.question = None
            yield ranked

    def current(self, turns: list[Turn]) -> list[Turn]:
        """The same for a session's turns."""
        replaced = self._replaced_keys()
        return [turn for turn in turns if not _states_any(turn.text, replaced)] if replaced else turns

    def _replaced_keys(self) -> list[str]:
        """Those of more than one word. Each is led by a space, so that it matches only from the start of a word."""
        keys = []
        for bank in self.banks:
            keys += [f" {text}" for text in bank.replaced_keys() if " " in text]
        return keys


def _histories(stores: Iterable[Store]) -> list[TurnIndex]:
    with_events = [store for store in stores if events.days(store)]
    if not with_events:
        return []
    from silly_memory.store.index.turn_index import TurnIndex

    return [TurnIndex(store).read() for store in with_events]


def _roots(project: Project, stores: Iterable[Store]) -> dict[str, str]:
    roots = {"team": project.root}
    for store in stores:
        if store.roots():
            roots[store.id] = store.roots()[0]
    return roots


def _states_any(text: str, keys: list[str]) -> bool:
    said = f" {key(text)}"
    return any(fact_key in said for fact_key in keys)
