"""Deleting facts for good, and showing first what would go."""

from __future__ import annotations

from collections.abc import Sequence

from silly_memory.errors import NotFoundError
from silly_memory.learn import forget, retellings
from silly_memory.learn.retellings import Retelling
from silly_memory.pack import publish
from silly_memory.recall.hit_text import printable
from silly_memory.records import Forgotten
from silly_memory.store import leftovers, lookup, snapshots
from silly_memory.store.bank import team_edit
from silly_memory.store.bank.bank import Bank
from silly_memory.store.bank.tombstones import Tombstone
from silly_memory.store.fact import Fact
from silly_memory.store.home import Store
from silly_memory.store.index.turn_index import TurnIndex
from silly_memory.store.merge import worktrees
from silly_memory.store.project import Project
from silly_memory.worker import process

LONGEST_LISTED = 200  # characters of a look-alike


class Deletion:
    """What deleting would take. A name is a fact's, or a look-alike's that an earlier deletion listed.

    Every name is looked up first, so that a wrong one deletes nothing.
    """

    def __init__(self, project: Project, names: Sequence[str]) -> None:
        self.project = project
        worktrees.gather_for(project)
        if project.store.exists():
            process.learn_pending(project)  # or waiting events would bring the fact back
        self.asked_for = lookup.own_facts(project, [name for name in names if not retellings.ID.fullmatch(name)])
        self.facts: dict[str, list[Fact]] = {}  # by store, with their earlier wordings
        self.retold: dict[str, list[Retelling]] = {}
        self.alike: list[Retelling | Fact] = []
        self.erased: dict[str, list[Fact]] = {}  # those whose words go too
        for store_id in dict.fromkeys(fact.store for fact in self.asked_for):
            self._add_facts(project.home.store(store_id))
        for name in filter(retellings.ID.fullmatch, names):
            self._add_look_alike(name)

    def _add_facts(self, store: Store) -> None:
        asked_for = [fact for fact in self.asked_for if fact.store == store.id]
        index = Bank(store).read()
        gone = self.facts[store.id] = forget.wordings(index, asked_for)
        self.erased[store.id] = forget.to_erase(index, gone)
        self.alike += forget.in_other_folders(index, gone)
        retold = self.retold.setdefault(store.id, [])
        for reached in forget.exposed(self.project.home, store):
            if reached.scope == "global":
                continue  # it has no history
            history = TurnIndex(reached).read()
            for fact in self.erased[store.id]:
                retold += retellings.in_source(history, fact)
                self.alike += retellings.look_alikes(history, fact)

    def _add_look_alike(self, name: str) -> None:
        for store in (self.project.store, *self.project.home.project_stores()):
            if store.exists() and (found := retellings.with_id(TurnIndex(store).read(), name)):
                self.retold.setdefault(store.id, []).append(found)
                return
        raise NotFoundError(f"history has no sentence with the id {name!r}")

    def gone(self) -> list[Fact]:
        return [fact for facts in self.facts.values() for fact in facts]

    def summary(self) -> Forgotten:
        taken = {found.id: found.text for retold in self.retold.values() for found in retold}
        staying = {found.id: found.text for found in self.alike if found.id not in taken}
        return {
            "ids": [fact.id for fact in self.gone()],
            "retellings": list(dict.fromkeys(taken.values())),
            "look_alikes": [{"id": name, "text": text} for name, text in staying.items()],
            "unreached": [],
        }

    def carry_out(self) -> Forgotten:
        home = self.project.home
        unreached = snapshots.backups(home)
        try:
            for store_id, retold in self.retold.items():
                forget.delete(home, home.store(store_id), self.facts.get(store_id, []), retold)
                stones = [Tombstone.of(fact.text) for fact in self.erased.get(store_id, [])]
                unreached += leftovers.still_holding(home.store(store_id), stones)
        finally:
            team_edit.keep_current(self.project)
            readers = {reader.root: reader for name in self.retold for reader in forget.readers(home, name)}
            publish.publish_each(list(readers.values()))
        return {**self.summary(), "unreached": unreached}


def delete(project: Project, names: Sequence[str]) -> Forgotten:
    return Deletion(project, names).carry_out()


def receipt(result: Forgotten) -> str:
    lines = [f"deleted {', '.join(result['ids'])}"] if result["ids"] else []
    lines += [f"deleted from history: {sentence}" for sentence in result["retellings"]]
    lines += look_alike_lines(result)
    lines += [f"This may still hold it: {path}" for path in result["unreached"]]
    return printable("\n".join(lines))


def look_alike_lines(result: Forgotten) -> list[str]:
    lines = [f"  [{alike['id']}] {alike['text'][:LONGEST_LISTED]}" for alike in result["look_alikes"]]
    return ["Much like it, and kept. To erase one too, delete its id:", *lines] if lines else []
