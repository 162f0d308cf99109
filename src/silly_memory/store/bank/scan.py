"""Reading a store's files into facts, and noticing what was changed by hand."""

from __future__ import annotations

import os
import time
from collections import Counter
from functools import cached_property

from silly_memory.errors import SillyMemoryError
from silly_memory.store.bank import layout, ledger
from silly_memory.store.bank.document import Document
from silly_memory.store.bank.outline import Entry
from silly_memory.store.bank.tombstones import Tombstone
from silly_memory.store.fact import IN_BANK, TASK, Fact, derive_id, id_seed, identity, line_version, wording
from silly_memory.store.home import Store
from silly_memory.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.store.types import LedgerChange, LedgerRecord
    from silly_memory.system.jsonl import Record

HAND_SCORE = 0.8
PROFILE_SCORE = 0.5

Place = tuple[Document, Entry]


def dated(date: str, otherwise: float) -> float:
    """The start of that day, but no later than `otherwise`."""
    try:
        midnight = time.mktime(time.strptime(date, "%Y-%m-%d"))
    except (ValueError, OverflowError):
        return otherwise
    return max(0.0, min(otherwise, midnight))


def _require_bank(path: str) -> None:
    """A bank on a disk that is not mounted must not read as one whose every line was removed."""
    if os.path.islink(path) and not os.path.exists(path):
        raise SillyMemoryError(
            f"{path} is a link to {os.readlink(path)}, which is missing; restore it or remove the link"
        )


class Scan:
    """`facts` as the files have them, with the `records` and `documents` that would bring the rest in line.

    In a `copy` from elsewhere, hand edits are dated by its own ledger, so that every reading of it is the same.
    """

    def __init__(self, store: Store, copy: bool = False, keep_history: bool = True) -> None:
        _require_bank(store.file(layout.BANK))
        self.store = store
        self.is_copy = copy
        self._read_ledger(keep_history)
        self.facts: dict[str, Fact] = {}
        self.places: dict[str, Place] = {}  # of the facts that are lines
        self.private: list[str] = []  # the lines that hold private text
        self.records: list[LedgerRecord] = []
        self._attempts: dict[str, int] = {}
        self.documents = [Document(store, file) for file in layout.fact_files(store)]
        unnamed = []
        for place in self._originals_first(self._read()):
            if not self._claim(place):
                unnamed.append(place)
        self._name_all(unnamed)

    def _read_ledger(self, keep_history: bool) -> None:
        """Its records take more memory than anything else here, and only a merge needs them all."""
        history = ledger.read(self.store)
        self.history = history if keep_history else []
        if self.is_copy:
            self.now = max((record["at"] for record in history), default=0.0)
        else:
            self.now = time.time()
        self.deletions = [record for record in history if "tombstone" in record or "lifts" in record]
        self.stones = {stone.fingerprint for stone in ledger.tombstones(self.deletions)}
        self.states = ledger.states(history)
        self.hidden = set(ledger.hidden(history))

    def _read(self) -> list[Place]:
        """Take the pages, and find the lines."""
        found = {}
        for document in self.documents:
            if page := document.page():
                page.id = self._free_id(document.file)
                self._take(page, typed=True)
            else:
                outline = document.outline()
                self.private += outline.concealed.private
                found[document] = outline.entries()
        missing = self.missing()
        for entries in found.values():
            missing -= {entry.fact.id for entry in entries}
        places = []
        for document, entries in found.items():
            if missing and document.unbury(entries, missing):
                entries = document.entries()
            for entry in entries:
                if not entry.in_code or entry.fact.id in self.states:
                    places.append((document, entry))
        return places

    def _originals_first(self, places: list[Place]) -> list[Place]:
        """A line that was copied and then reworded must not take the id from the one that it was copied from."""
        original_texts = self._original_texts(places)
        originals = []
        reworded = []
        outside_bank = []
        for place in places:
            document, entry = place
            fact = entry.fact
            if not layout.in_bank(document.file):
                outside_bank.append(place)
            elif fact.id in original_texts and fact.text != original_texts[fact.id]:
                reworded.append(place)
            else:
                originals.append(place)
        return originals + reworded + outside_bank

    def _original_texts(self, places: list[Place]) -> dict[str, str]:
        """For each id that several lines of the bank have, the text of the line that the ledger knows."""
        lines_with_id = Counter(entry.fact.id for document, entry in places if layout.in_bank(document.file))
        texts = {}
        for _, entry in places:
            fact = entry.fact
            if lines_with_id[fact.id] > 1:
                state = self.states.get(fact.id, {})
                if state.get("version") == line_version(fact):
                    texts[fact.id] = fact.text
        return texts

    def _claim(self, place: Place) -> bool:
        """Take a line under the id that it carries, or remove it as outdated. False means that it needs an id."""
        document, entry = place
        fact = entry.fact
        if not fact.id:
            return False
        first = self.facts.get(fact.id)
        if first and layout.in_bank(fact.file):
            return False
        state = self.states.get(fact.id, {})
        if first or state.get("status") == ledger.DELETED:
            if self._has_new_words(fact, first):
                return False
            document.replace(entry, None)
        else:
            self.places[fact.id] = place
            self._take(fact, typed=False)
        return True

    def _has_new_words(self, line: Fact, first: Fact | None) -> bool:
        """Of a line whose id is deleted, or stands on the `first` line too."""
        if first and wording(first) == wording(line):
            return False
        if (line.id, line_version(line)) in self._versions:
            return False
        if line.detail:
            return True
        return Tombstone.of(line.text).fingerprint not in self.stones

    @cached_property
    def _versions(self) -> set[tuple[str, str]]:
        history = self.history or ledger.read(self.store)
        return {(record["id"], record["version"]) for record in history if "version" in record}

    def _name_all(self, unnamed: list[Place]) -> None:
        """A second copy of a line is left as it is, and counts once."""
        if not unnamed:
            return
        wanted = {identity(entry.fact) for _, entry in unnamed}
        named = (entry.fact for _, entry in self.places.values())
        live = wanted.intersection(identity(fact) for fact in named if fact.status in IN_BANK)
        for document, entry in unnamed:
            if entry.fact.status not in IN_BANK:
                self._name(document, entry)
            elif identity(entry.fact) not in live:
                live.add(identity(entry.fact))
                self._name(document, entry)

    def _name(self, document: Document, entry: Entry) -> None:
        fact_id = self._free_id(id_seed(entry.fact), entry.fact)
        if fact_id in self.facts and not layout.in_bank(document.file):
            return
        if entry.fact.origin != "profile":
            if fact_id in self.places:
                earlier_document, earlier_entry = self.places[fact_id]
                earlier_document.replace(earlier_entry, None)
            self.places[fact_id] = document, entry
            document.stamp(entry.start, fact_id)
        self._take(entry.fact.copy_with(id=fact_id), typed=True)

    def _free_id(self, text: str, line: Fact | None = None) -> str:
        """The first id for `text` that is unused, or that a copy of `line` has."""
        attempt = 0
        if line and line.kind == TASK and line.status in IN_BANK:
            attempt = self._attempts.get(text, 0)  # a thousand tasks may share one title
        while True:
            fact_id = derive_id(self.store.scope, text, attempt)
            holder = self.facts.get(fact_id)
            if not holder:
                break
            if line and identity(holder) == identity(line):
                break
            attempt += 1
        self._attempts[text] = attempt
        return fact_id

    def _take(self, line: Fact, typed: bool) -> None:
        if line.origin == "profile":
            self.facts[line.id] = line.copy_with(scope=self.store.scope, store=self.store.id, score=PROFILE_SCORE)
            return
        state = self.states.get(line.id, {})
        if state.get("status") in (None, ledger.DELETED):
            self._record_first_sight(line, typed)
        else:
            self._record_hand_edit(line, state)
        # In place, since a copy of every fact would double the memory that a large bank takes.
        vars(line).update(self.states[line.id], scope=self.store.scope, store=self.store.id)
        self.facts[line.id] = line

    def _record_first_sight(self, line: Fact, typed: bool) -> None:
        created = dated(line.date, self.now)
        change: LedgerChange = {"origin": "hand", "score": HAND_SCORE}
        if "explicit" in line.tags.split():
            change = {"origin": "explicit", "score": 1.0}
        change["created"] = created
        change["touched"] = created
        change["status"] = line.status
        change["version"] = line_version(line)
        if typed and self.stones and not self.is_copy:
            fingerprint = Tombstone.of(line.text).fingerprint
            if fingerprint in self.stones:
                change["lifts"] = fingerprint
        self.record(line.id, "add", change, at=self.now if typed else created)

    def _record_hand_edit(self, line: Fact, state: Record) -> None:
        status = line.status
        version = line_version(line)
        if status == "archived" and state["status"] == "replaced":
            status = "replaced"  # the archive holds both
        change: LedgerChange = {}
        if state.get("version") != version:
            change = {"version": version, "was": state.get("version", "")}
        is_unwrapped = line.id in self.hidden and not self.is_copy
        if state["status"] != status or is_unwrapped:
            change["status"] = status
        if "version" in change:
            self.record(line.id, "edit", change)
        elif "status" in change:
            self.record(line.id, "move", change)

    def record(self, fact_id: str, op: str, change: LedgerChange, at: float | None = None) -> None:
        state = self.states.setdefault(fact_id, {})
        if at is None:
            at = self.now
        at = ledger.time_after(state.get("changed", 0), at)
        record: LedgerRecord = {"id": fact_id, "op": op, **change, "at": at}
        self.records.append(record)
        ledger.replay(state, record)

    def missing(self) -> set[str]:
        """The ids that the ledger has in the bank, and that no line has."""
        in_bank = {fact_id for fact_id, state in self.states.items() if state.get("status") in IN_BANK}
        return in_bank - self.facts.keys()

    def save(self) -> list[layout.Write]:
        """Write the ids and records."""
        writes = [ledger.append(self.store, self.records)]
        for document in self.documents:
            before = document.signature
            try:
                document.save()
            except files.ChangedError:
                if not layout.in_bank(document.file):  # a bank file gets its ids next time
                    raise
            writes.append((document.file, before, document.signature_as_read()))
        return writes
