"""Writing, moving and removing facts' lines, a batch at a time."""

from __future__ import annotations

from silly_memory.store import files
from silly_memory.store.document import Document
from silly_memory.store.fact import Fact, derive_id
from silly_memory.store.home import Store


class Placing:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.was_in: dict[str, str] = {}  # id: the file that its line was in, or "" for a new fact
        self.now: dict[str, Fact | None] = {}

    def put(self, before: Fact | None, after: Fact | None) -> None:
        fact_id = (after or before or Fact()).id
        self.was_in.setdefault(fact_id, before.file if before else "")
        self.now[fact_id] = after

    def save(self) -> None:
        """Lines are added before any is changed or removed, so a crash loses no text."""
        arriving: dict[str, list[Fact]] = {}
        changed: dict[str, dict[str, Fact | None]] = {}
        for fact_id, fact in self.now.items():
            if fact and fact.file != self.was_in[fact_id]:
                arriving.setdefault(fact.file, []).append(fact)
            if self.was_in[fact_id]:
                changed.setdefault(self.was_in[fact_id], {})[fact_id] = fact
        for file, facts in arriving.items():
            document = Document(self.store, file)
            document.add(facts)
            document.save()
        for file, by_id in changed.items():
            self._change(Document(self.store, file), by_id)

    def _change(self, document: Document, changed: dict[str, Fact | None]) -> None:
        if derive_id(self.store.scope, document.file) in changed:  # a page, which can only go
            files.remove(document.path)
            return
        for entry in document.entries(changed):
            fact_id = entry.fact.id or derive_id(self.store.scope, entry.fact.text)
            fact = changed.get(fact_id)
            if fact_id in changed and (entry.fact.id or not fact):  # a copy with no id goes only with a deletion
                document.replace(entry, fact if fact and fact.file == document.file else None)
        document.save()
