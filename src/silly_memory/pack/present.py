"""Facts as they stand today, in one checkout: what still holds, what took a fact's place, and what goes beside it."""

from __future__ import annotations

from silly_memory.pack.pack_text import fact_line
from silly_memory.store import likeness, lookup
from silly_memory.store.bank import layout
from silly_memory.store.fact import NOTE, TASK, identity
from silly_memory.system import files, git, jsonl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from silly_memory.store.fact import Fact
    from silly_memory.store.index.fact_index import FactIndex
    from silly_memory.store.project import Project

    Nearest = Callable[[str], list[tuple[Fact, float]]]

MOST_LOOK_ALIKES = 2
LEDGER_READ = 256 * 1024  # bytes at its end


class Present:
    def __init__(self, project: Project, indexes: list[FactIndex], nearest: Nearest | None = None) -> None:
        self.project = project
        self.indexes = indexes
        self.nearest = nearest or (lambda text: likeness.nearest(indexes, text))
        self._groups: dict[tuple[str, str], list[Fact]] = {}

    def line(self, fact: Fact) -> str:
        if fact.conflict and not any(other.status == "active" for other in self._named(fact.conflict)):
            fact = fact.copy_with(conflict="")
        if not self._is_on_another_branch(fact):
            return fact_line(fact)
        aside = f"Only on branch {fact.branch}, unless that was merged."
        if before := lookup.before_the_branch(self.indexes, fact):
            aside += f" It replaced: {' / '.join(old.text for old in before)}"
        return fact_line(fact, aside)

    def _is_on_another_branch(self, fact: Fact) -> bool:
        return bool(fact.branch) and fact.branch != git.branch(self.project.root)

    def with_look_alikes(self, fact: Fact) -> list[Fact]:
        """Newest first. Nobody has said which of them holds, so an older one must not be told alone."""
        if fact.kind in (TASK, NOTE) or fact.scope == "team":
            return [fact]
        name = (fact.store, fact.id)
        if name not in self._groups:
            alike = {}
            for other, share in self.nearest(fact.text):
                if share >= likeness.ALIKE and other.kind not in (TASK, NOTE) and other.folder == fact.folder:
                    alike[identity(other)] = other
            alike.pop(identity(fact), None)
            others = _newest_first(other for other in alike.values() if not other.has_ended())
            self._groups[name] = _newest_first([fact, *others[:MOST_LOOK_ALIKES]])
        return self._groups[name]

    def copies(self, fact: Fact) -> set[str]:
        """Its id, and those under which other stores hold the same."""
        same_words = (copy for index in self.indexes for copy in index.with_text(fact.text))
        return {fact.id, *(copy.id for copy in same_words if identity(copy) == identity(fact))}

    def gone(self, ids: Iterable[str]) -> set[str]:
        """Those that were replaced, archived or deleted, or have ended."""
        found = set(ids)
        stores = [store for store in self.project.readable_stores() if store.exists()]
        if len(self.indexes) < len(stores):  # an index is being built, so a missing id says nothing
            found = {fact_id for fact_id in found if self._named(fact_id)}
        for index in self.indexes:
            found -= {fact.id for fact in index.with_ids(list(found)) if _holds(fact)}
        if found:
            from silly_memory.store.bank import team

            found -= {fact.id for fact in team.standing(team.facts(self.project.root), self.indexes)}
        return found

    def reworded_since(self, moment: float) -> set[str]:
        """The ids of the facts whose line has changed."""
        found = set()
        for index in self.indexes:
            latest = files.read_bytes(index.store.file(layout.LEDGER))[-LEDGER_READ:]
            for record in jsonl.parse(line for line in latest.splitlines() if b'"was"' in line):
                if jsonl.is_time(record.get("at")) and record["at"] >= moment:
                    found.add(str(record.get("id")))
        return found

    def successor(self, fact_id: str) -> Fact | None:
        """The fact that now holds in its place."""
        fact = lookup.holding(self.indexes, fact_id)
        return fact if fact and not fact.has_ended() else None

    def untrue(self, gone: Iterable[str]) -> list[str]:
        """What another branch replaced may well still hold on this one."""
        successors = {fact_id: self.successor(fact_id) for fact_id in sorted(gone)}
        return [fact_id for fact_id, new in successors.items() if not (new and self._is_on_another_branch(new))]

    def _named(self, fact_id: str) -> list[Fact]:
        return [fact for index in self.indexes if (fact := index.get(fact_id))]


def _holds(fact: Fact) -> bool:
    return fact.status == "active" and not fact.has_ended()


def _newest_first(facts: Iterable[Fact]) -> list[Fact]:
    return sorted(facts, key=lambda fact: -fact.created)
