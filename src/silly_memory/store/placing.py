"""Writing, moving and removing facts' lines, a batch at a time."""

from __future__ import annotations

from silly_memory.store import files, layout
from silly_memory.store.document import Document
from silly_memory.store.fact import LIVE, NOTE, Fact, identity, key
from silly_memory.store.home import Store


class Placing:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.was: dict[str, Fact | None] = {}
        self.now: dict[str, Fact | None] = {}

    def put(self, before: Fact | None, after: Fact | None) -> None:
        fact_id = (after or before or Fact()).id
        self.was.setdefault(fact_id, before)
        self.now[fact_id] = after

    def save(self) -> None:
        """Lines are added before any is changed or removed, so a crash loses no text."""
        arriving: dict[str, list[Fact]] = {}
        for fact in filter(None, self.now.values()):
            if fact.file != (self.was[fact.id] or Fact()).file:
                arriving.setdefault(fact.file, []).append(fact)
        for file, facts in arriving.items():
            document = Document(self.store, file)
            document.add(facts)
            document.save()
        changed = {fact.id: fact for fact in self.was.values() if fact}
        for page in (fact for fact in changed.values() if fact.kind == NOTE):  # a page can only go
            files.remove(self.store.file(page.file))
        if changed:
            self._change(changed)

    def _change(self, changed: dict[str, Fact]) -> None:
        """A second copy of a line has no id, and would bring the old fact back if it stayed."""
        deleted = {key(fact.text) for fact in changed.values() if not self.now[fact.id]}
        outdated = {identity(fact) for fact in changed.values() if fact.status in LIVE}
        outdated -= {identity(fact) for fact in self.now.values() if fact and fact.status in LIVE}
        for file in {fact.file for fact in changed.values()}.union(layout.bank_files(self.store)):
            document = Document(self.store, file)
            for entry in () if document.page() else document.entries(changed):
                line = entry.fact
                if line.id in changed and changed[line.id].file == file:
                    now = self.now[line.id]
                    document.replace(entry, now if now and now.file == file else None)
                elif not line.id and (key(line.text) in deleted or (_is_bare(line) and identity(line) in outdated)):
                    document.replace(entry, None)
            document.save()


def _is_bare(line: Fact) -> bool:
    return not line.detail and line.origin != "profile"
