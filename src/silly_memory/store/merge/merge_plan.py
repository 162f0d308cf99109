"""What two copies of a store come to. The result is the same whichever of them is ours."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from silly_memory.privacy.redact import redact
from silly_memory.store.bank import daily, ledger, lines, pages
from silly_memory.store.bank.scan import Scan
from silly_memory.store.bank.tombstones import Tombstone
from silly_memory.store.bank.wrapped import redact_markdown
from silly_memory.store.fact import IN_BANK, NOTE, Fact, derive_id, identity, key, line_version, succession, wording
from silly_memory.store.log import texts
from silly_memory.store.types import LedgerChange, LedgerRecord
from silly_memory.system import files, jsonl
from silly_memory.system.text_file import LINE

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from silly_memory.system.jsonl import Record

IN_CONFLICT = "in conflict"
# A record's other texts are redacted, whatever field a later release may add.
NOT_TEXT = frozenset(
    ("id", "op", "version", "was", "lifts", "tombstone", "event", "evidence", "replaced_by", "conflict")
)

Tally = Counter[str]  # live facts that were added, changed or removed
IdAndVersion = tuple[str, str]


def own_facts(scan: Scan) -> dict[str, Fact]:
    """Lines copied from the profile have no history, and are not merged by id."""
    return {fact.id: fact for fact in scan.facts.values() if fact.origin != "profile"}


class MergePlan:
    """The `facts` and the ledger `records` after the merge. Records that it adds are dated by the ledgers alone."""

    def __init__(self, ours: Scan, theirs: Scan) -> None:
        self.ours = ours
        self.theirs = theirs
        self.before = own_facts(ours)
        self.offered = own_facts(theirs)
        self.new_records = _lacking(ours.history + ours.records, theirs.history + theirs.records)
        self.records = ours.history + ours.records + self.new_records
        if ours.records or self.new_records:
            self.records.sort(key=lambda record: (record["at"], jsonl.dump([record])))  # as `ledger.read` will
        self.states = ledger.states(self.records)
        self.hidden = ledger.hidden(self.records)
        self.written, self.rewritten = _version_times(self.records)
        self.facts: dict[str, Fact] = {}
        self.joined_pages: dict[str, str] = {}  # the text of each page that is neither side's
        self.rivals = _replaced_twice(self.records)
        for fact_id in self.before | self.offered:
            copies = [copy for copy in self.copies(fact_id) if not self._is_hidden(copy)]
            if copies and self.states[fact_id]["status"] != ledger.DELETED:
                self._choose(fact_id, copies)
        self._honour_tombstones()
        self._drop_earlier_wordings()
        self._fold_repeats()
        self._flag_rivals()

    def copies(self, fact_id: str) -> list[Fact]:
        """The fact as each side has it, ours first."""
        sides = (self.before, self.offered)
        return [side[fact_id] for side in sides if fact_id in side]

    def losses(self) -> list[Fact]:
        """Our live facts that would be deleted or archived."""
        lost = []
        for fact in self.before.values():
            if fact.status not in IN_BANK:
                continue
            merged = self.facts.get(fact.id)
            if not merged or merged.status == "archived":
                lost.append(fact)
        return lost

    def brings_deletions(self) -> bool:
        return _count_deletions(self.records) > _count_deletions(self.ours.history)

    def restore_archived(self) -> None:
        for fact in self.losses():
            archived = self.facts.get(fact.id)
            if not archived:
                continue
            restored = fact if fact.kind == NOTE else archived.copy_with(kind=fact.kind)
            self.facts[fact.id] = restored
            change = self._version_change(restored)
            self._record(fact.id, op="restore", status=fact.status, **change)

    def tally(self) -> Tally:
        was = _standing(self.before)
        now = _standing(self.facts)
        added = now.keys() - was.keys()
        removed = was.keys() - now.keys()
        kept = was.keys() & now.keys()
        changed = [fact_id for fact_id in kept if was[fact_id] != now[fact_id]]
        tally = Counter(added=len(added), changed=len(changed), removed=len(removed))
        was_flagged = {fact.id for fact in self.before.values() if fact.conflict}
        if flagged := [fact_id for fact_id in now if self.facts[fact_id].conflict and fact_id not in was_flagged]:
            tally[IN_CONFLICT] = len(flagged)
        return tally

    def _is_hidden(self, copy: Fact) -> bool:
        """Whoever wrapped a line in `<private>` keeps its only copy. A wording that they never had is not theirs."""
        if copy.id not in self.hidden:
            return False
        return copy.version == self.hidden[copy.id] or self._was_rewritten(copy)

    def _choose(self, fact_id: str, copies: list[Fact]) -> None:
        """The line that the ledgers name wins. Where neither side still has that line, any fixed choice will do."""
        state = self.states[fact_id]

        def precedence(copy: Fact) -> tuple[bool, bool, str]:
            has_recorded_version = copy.version == state["version"]
            has_recorded_status = copy.status == state["status"]
            return has_recorded_version, has_recorded_status, copy.version

        winner = max(copies, key=precedence)
        unseen = [copy for copy in copies if copy.version != winner.version and wording(copy) != wording(winner)]
        unseen = [copy for copy in unseen if copy.status != "candidate" and not self._was_rewritten(copy)]
        self.facts[fact_id] = winner.copy_with(**state)
        if change := self._version_change(winner):
            self._record(fact_id, op="edit", **change)
        if winner.kind == NOTE and state["status"] != "active":  # edited here, removed there
            self._record(fact_id, op="restore", status="active")
        if state["status"] == "replaced" and self._was_reworded_meanwhile(copies):
            self.rivals.append((fact_id, state.get("replaced_by", "")))
            self._record(fact_id, op="restore", status="active", replaced_by="")
        for copy in unseen:
            if winner.kind == copy.kind == NOTE and winner.file.startswith(daily.FOLDER):
                self._join_pages(winner, copy)
            else:
                self._keep_as_replaced(copy)

    def _was_reworded_meanwhile(self, copies: list[Fact]) -> bool:
        """Whether one side has replaced a wording that the other had already changed."""
        replaced = [copy for copy in copies if copy.status == "replaced"]
        active = [copy for copy in copies if copy.status == "active" and not self._was_rewritten(copy)]
        return bool(replaced and active) and key(replaced[0].text) != key(active[0].text)

    def page_text(self, page: Fact) -> str:
        side = self.ours if page is self.before.get(page.id) else self.theirs
        return redact_markdown(files.read_text(side.store.file(page.file)))

    def _join_pages(self, winner: Fact, loser: Fact) -> None:
        """A journal is only added to, so both sides' entries are kept."""
        text = redact_markdown(daily.joined(self.page_text(winner), self.page_text(loser)))
        page = pages.parse(LINE.findall(text), winner.file)
        if not page:
            self._keep_as_replaced(loser)
            return
        self.joined_pages[winner.id] = text
        self.facts[winner.id] = self.facts[winner.id].copy_with(detail=page.detail)
        version = line_version(page)
        for copy in (winner, loser):
            if copy.version != version:
                self._record(winner.id, op="edit", version=version, was=copy.version)

    def _version_change(self, line: Fact) -> Record:
        version = line_version(line)
        recorded = self.states[line.id]["version"]
        if version == recorded:
            return {}
        return {"version": version, "was": recorded}

    def _was_rewritten(self, line: Fact) -> bool:
        """Whether someone changed this very wording, rather than another one at the same time."""
        rewritten_at = self.rewritten.get((line.id, line.version))
        return rewritten_at is not None and rewritten_at >= self._written_at(line)

    def _written_at(self, line: Fact) -> float:
        return float(self.written.get((line.id, line.version), 0))

    def _keep_as_replaced(self, loser: Fact) -> None:
        fact_id = derive_id(loser.scope, f"{loser.id} {loser.version}")
        if fact_id in self.states:
            return
        line = lines.archived(loser.copy_with(id=fact_id, status="replaced"))
        self.facts[fact_id] = line
        at = self._written_at(loser)
        self._record(
            fact_id,
            op="add",
            at=at,
            status="replaced",
            version=line_version(line),
            origin="edit",
            replaced_by=loser.id,
            created=at,
            touched=at,
        )

    def _honour_tombstones(self) -> None:
        """Deleted text goes under any id, unless it was said again on purpose or kept by whoever deleted it."""
        stones = {stone.fingerprint: stone for stone in ledger.tombstones(self.records)}
        if not stones:
            return
        deleted_by_us = _deleted_fingerprints(self.ours)
        deleted_by_them = _deleted_fingerprints(self.theirs)
        for fact in list(self.facts.values()):
            fingerprint = Tombstone.of(fact.text).fingerprint
            if fingerprint not in stones:
                continue
            if fingerprint in deleted_by_us and _holds(self.ours, fact):
                continue
            if fingerprint in deleted_by_them and _holds(self.theirs, fact):
                continue
            if self._was_said_again(fact, stones[fingerprint]):
                self._record(fact.id, op="lift", lifts=fingerprint)
            else:
                self._record(fact.id, op="delete")

    def _was_said_again(self, fact: Fact, stone: Tombstone) -> bool:
        if fact.status not in IN_BANK or fact.is_automatic:
            return False
        return self._written_at(fact) > stone.at

    def _drop_earlier_wordings(self) -> None:
        """Whoever deleted a fact could not know every wording that it had elsewhere."""
        replaced = [fact for fact in self.facts.values() if fact.status == "replaced"]
        for fact in replaced:
            if fact.is_earlier_wording and ledger.is_deleted(self.states, fact.replaced_by):
                self._record(fact.id, op="delete")

    def _fold_repeats(self) -> None:
        """One text under two ids: the lower id stays, with the better score."""
        lowest_ids: dict[tuple[str, ...], str] = {}
        for fact_id in sorted(self.facts):
            fact = self.facts[fact_id]
            if fact.status != "active" or fact.kind == NOTE:
                continue
            keeper_id = lowest_ids.setdefault(identity(fact), fact_id)
            if keeper_id == fact_id:
                continue
            self._record(fact_id, op="replace", status="replaced", replaced_by=keeper_id)
            keeper = self.facts[keeper_id]
            if (fact.pinned, fact.score) > (keeper.pinned, keeper.score):
                self._record(keeper_id, op="reinforce", score=fact.score, origin=fact.origin, pinned=fact.pinned)

    def _flag_rivals(self) -> None:
        """Of two facts that took the place of one, only the user knows which holds. They are asked once."""
        asked = {(record["id"], record["conflict"]) for record in self.records if record.get("conflict")}
        for one_id, other_id in sorted(self.rivals):
            ones, others = succession(one_id, self.facts.get), succession(other_id, self.facts.get)
            if any((a, b) in asked or (b, a) in asked for a in ones for b in others):
                continue
            one, other = self.facts.get(ones[-1]), self.facts.get(others[-1])
            if not (one and other) or one.id == other.id or {one.status, other.status} != {"active"}:
                continue
            asked.add((one.id, other.id))
            if not one.conflict:
                self._record(one.id, op="conflict", conflict=other.id)
            if one.conflict or not other.conflict:
                self._record(other.id, op="conflict", conflict=one.id)

    def _record(self, fact_id: str, op: str, at: float | None = None, **fields: Unpack[LedgerChange]) -> None:
        state = self.states.setdefault(fact_id, {})
        if at is None:
            at = ledger.time_after(state.get("changed", 0))
        record: LedgerRecord = {"at": at, "id": fact_id, "op": op, **fields}
        self.records.append(record)
        self.new_records.append(record)
        ledger.replay(state, record)
        if state["status"] == ledger.DELETED:
            del self.facts[fact_id]
        else:
            self.facts[fact_id] = self.facts[fact_id].copy_with(**state)


def _lacking(ours: list[LedgerRecord], theirs: list[LedgerRecord]) -> list[LedgerRecord]:
    """Their records that we do not have, as we would store them."""
    known: dict[tuple[str, float], list[LedgerRecord]] = {}
    for record in ours:
        known.setdefault((record["id"], record["at"]), []).append(record)

    def without_known(records: list[LedgerRecord]) -> list[LedgerRecord]:
        return [record for record in records if record not in known.get((record["id"], record["at"]), ())]

    clean = cache(redact)  # most records share their tool and session
    redacted = [_redacted(dict(record), clean) for record in without_known(theirs)]
    return without_known(ledger.ordered(jsonl.dump(redacted)))


def _redacted(record: Record, clean: Callable[[str], str]) -> Record:
    names = [name for name in record if name not in NOT_TEXT]
    cleaned = texts.changed({"text": [record[name] for name in names]}, clean)["text"]
    return {**record, **dict(zip(names, cleaned))}


def _replaced_twice(records: list[LedgerRecord]) -> list[tuple[str, str]]:
    """The pairs of ids that replaced one fact, with no restoring of it between: neither side knew of the other."""
    successors: dict[str, list[str]] = {}
    pairs = []
    for record in records:
        if record.get("status") == "active":
            successors.pop(record["id"], None)
        elif successor := record.get("replaced_by"):
            earlier = successors.setdefault(record["id"], [])
            pairs += [(other, successor) for other in earlier[-1:] if other != successor]
            earlier.append(successor)
    return pairs


def _version_times(records: list[LedgerRecord]) -> tuple[dict[IdAndVersion, float], dict[IdAndVersion, float]]:
    """When each version of a line was last written, and when it was last changed into another."""
    written = {}
    rewritten = {}
    for record in records:
        fact_id = record["id"]
        if "version" in record:
            written[fact_id, record["version"]] = record["at"]
        if "was" in record:
            rewritten[fact_id, str(record["was"])] = record["at"]
    return written, rewritten


def _count_deletions(records: list[LedgerRecord]) -> int:
    return len([record for record in records if record["op"] == "delete"])


def _deleted_fingerprints(side: Scan) -> set[str]:
    return {stone.fingerprint for stone in ledger.tombstones(side.history)}


def _holds(side: Scan, fact: Fact) -> bool:
    held = side.facts.get(fact.id)
    return held is not None and held.text == fact.text


def _standing(facts: dict[str, Fact]) -> dict[str, tuple[object, str]]:
    """The version and status of each fact in the bank."""
    return {fact.id: (fact.version, fact.status) for fact in facts.values() if fact.status in IN_BANK}
