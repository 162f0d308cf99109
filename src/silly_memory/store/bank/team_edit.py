"""Putting facts in the team's file, and keeping their lines there in step with them."""

from __future__ import annotations

import os
from collections.abc import Sequence

from silly_memory.errors import SillyMemoryError
from silly_memory.privacy.inert import inert, inert_lines
from silly_memory.store import failures, lookup
from silly_memory.store.bank import lines, team
from silly_memory.store.bank.outline import Entry
from silly_memory.store.fact import ASKED_FOR, Fact, day, line_version
from silly_memory.store.project import Project
from silly_memory.system import files, jsonl
from silly_memory.system.jsonl import Record

# For each line that was shared from here: the ids of the facts that it has stood for, and the last one's version.
# A line that we have removed has no version.
SHARED = "shared.json"
HEADING = ("# Team memory", "", "Facts that silly-memory shows to the coding agents of everyone who works here.", "")


def share(project: Project, facts: Sequence[Fact]) -> list[Record]:
    """Write these facts, each in place of any line that it has outdated. With none, renew every outdated line."""
    edit = _TeamEdit(project)
    named = {fact.id for fact in facts}
    for line, entry in edit.lines:
        successor = edit.successor(line)
        is_named = successor is not None and successor.id in named
        if is_named or (not facts and edit.is_outdated(line)):
            edit.rewrite(line, entry, successor)
    edit.add(facts)
    return edit.save()


def keep_current(project: Project) -> None:
    """The lines that were shared from here follow their facts. Nothing that goes wrong here stops other work."""
    if not os.path.exists(project.store.file(SHARED)) or project.is_off:
        return
    try:
        edit = _TeamEdit(project)
        for line, entry in edit.lines:
            if edit.is_ours(line) and edit.is_outdated(line) and edit.may_follow_unasked(line):
                edit.rewrite(line, entry, edit.successor(line))
        edit.add(edit.restored())
        edit.save()
    except (SillyMemoryError, OSError) as error:
        failures.failure(project.home, f"keeping {team.FILE} current", error)


def _as_line(fact: Fact) -> Fact:
    """With its lead-in in its text, and with a date, so that it takes none from the list that it follows."""
    line = team.as_shared(fact).copy_with(text=inert(fact.with_lead_in), detail=inert_lines(fact.detail))
    written = lines.normal(line.copy_with(date=fact.date or day(fact.created)))
    return team.as_shared(written)


def _rendered(line: Fact) -> list[str]:
    """Without an id, which readers derive from the words."""
    bullet, *detail = lines.render(line)
    return [bullet.removesuffix(f" ^{line.id}"), *detail]


class _TeamEdit:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.own = lookup.indexes(project)
        self.document = team.opened(project.root)
        self.lines = [(line, entry) for line, entry in team.entries(self.document) if line.status == "active"]
        self.present = {line.id for line, _ in self.lines}
        self.deleted = team.deleted_ids([line for line, _ in self.lines], self.own)
        self.shared = jsonl.read_state(project.store.file(SHARED))
        self.changes: list[Record] = []

    def _get(self, fact_id: str) -> Fact | None:
        return lookup.find(self.own, fact_id)

    def _copies(self, line: Fact) -> list[Fact]:
        """The user's facts that the line stands for, the latest first."""
        recorded = self.shared.get(line.id, {}).get("facts", ())
        found = [*map(self._get, reversed(recorded)), team.outdated_copy(line, self.own)]
        return [fact for fact in found if fact]

    def successor(self, line: Fact) -> Fact | None:
        return next(filter(None, (lookup.holding(self.own, copy.id) for copy in self._copies(line))), None)

    def is_ours(self, line: Fact) -> bool:
        return "version" in self.shared.get(line.id, {})

    def is_outdated(self, line: Fact) -> bool:
        """While a fact is as it was shared, any difference is a teammate's edit."""
        if successor := self.successor(line):
            return bool(line_version(successor) != self.shared.get(line.id, {}).get("version"))
        return line.id in self.deleted or bool(self._copies(line))

    def may_follow_unasked(self, line: Fact) -> bool:
        """A note replaces an asked-for fact only in the user's words. Any other note may have been planted."""
        successor = self.successor(line)
        if not successor:
            return True
        before, *_ = self._copies(line)
        return successor.author == "user" or (before.trust == ASKED_FOR and before.replaced_by == successor.id)

    def rewrite(self, line: Fact, entry: Entry, fact: Fact | None) -> None:
        new = _as_line(fact) if fact else None
        if new and _rendered(new) == _rendered(_as_line(line)):
            return
        self.present.discard(line.id)
        written = []
        if new and new.id not in self.present:
            self.present.add(new.id)
            written = [" " * entry.indent + text for text in _rendered(new)]
        text = "".join(text + self.document.newline for text in written + entry.hidden)
        self.document.overwrite(entry.start, entry.end, text)
        earlier = self.shared.pop(line.id, {}).get("facts", [])
        if fact:
            self._note(fact, "updated", earlier)
        else:
            if any(map(self._get, earlier)):
                self.shared[line.id] = {"facts": earlier}
            self.changes.append({"id": line.id, "text": line.text, "change": "removed"})

    def restored(self) -> list[Fact]:
        """The facts whose lines went when they were archived, and that hold again."""
        found = []
        for line_id, record in list(self.shared.items()):
            copies = [] if "version" in record else map(self._get, reversed(record["facts"]))
            if fact := next((copy for copy in copies if copy and copy.status == "active"), None):
                del self.shared[line_id]
                found.append(fact)
        return found

    def add(self, facts: Sequence[Fact]) -> None:
        updated = {change["id"] for change in self.changes}
        added = []
        for fact in facts:
            if fact.id not in updated:
                line = _as_line(fact)
                is_new = line.id not in self.present
                self.present.add(line.id)
                added += _rendered(line) if is_new else []
                self._note(fact, "added" if is_new else "unchanged", [])
        self.document.insert([*HEADING, *added] if added and self.document.is_blank() else added)

    def _note(self, fact: Fact, change: str, earlier_ids: list[str]) -> None:
        ids = [fact_id for fact_id in earlier_ids if fact_id != fact.id]
        self.shared[_as_line(fact).id] = {"facts": [*ids, fact.id], "version": line_version(fact)}
        self.changes.append({"id": fact.id, "text": fact.text, "change": change})

    def save(self) -> list[Record]:
        if not self.changes:
            return []
        has_too_many = len(self.present) > max(team.MOST_FACTS, len(self.lines))
        if has_too_many or len("".join([self.document.mark, *self.document.lines]).encode()) > team.LARGEST:
            limits = f"{team.MOST_FACTS} facts or {team.LARGEST_KB} KB"
            raise SillyMemoryError(f"{self.document.path} is full ({limits}); remove some lines first")
        self.document.save()
        files.write(self.project.store.file(SHARED), jsonl.pretty(self.shared))
        return self.changes
