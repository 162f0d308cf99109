"""Bringing the index in line with the files, and keeping what has left them by hand."""

from __future__ import annotations

from silly_memory.privacy.values import MASK, PRIVATE
from silly_memory.store.bank import layout, ledger, lines
from silly_memory.store.bank.document import BURIED
from silly_memory.store.bank.scan import Scan
from silly_memory.store.fact import STORED_FIELDS, Fact, key, line_version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.store.index.fact_index import FactIndex
    from silly_memory.store.types import LedgerChange


def pick_up(index: FactIndex, repair: bool) -> bool:
    """With `repair`, hand edits get their ids and records. Says whether any text of the index is now concealed."""
    truth = layout.signature(index.store)
    scan = Scan(index.store, keep_history=False)
    before, unindexed = _compare(index, scan)
    if repair:
        before += _hide_private(scan, before)
        _archive_missing(scan, before)
        for fact_id in sorted(scan.missing()):
            # It left while there was no index, so its text is lost. It must not come back from another copy.
            scan.record(fact_id, "remove", {"status": "archived"})
        truth = layout.after_writes(truth, scan.save())
    changed_ids = {fact.id for fact in before}
    changed_ids.update(unindexed)
    index.remove(changed_ids - scan.facts.keys())
    index.put([fact for fact in scan.facts.values() if fact.id in changed_ids])
    index.set_tombstones(ledger.tombstones([*scan.deletions, *scan.records]))
    index.database.set_meta("truth", truth)
    return any(_is_more_concealed(scan, fact) for fact in before)


def _compare(index: FactIndex, scan: Scan) -> tuple[list[Fact], list[str]]:
    """The indexed facts that the files now have otherwise or not at all, and the ids that the index lacks."""
    changed = []
    unseen = dict(scan.facts)
    for was in index.stream():
        now = unseen.pop(was.id, None)
        if not now or _stored(now) != _stored(was):
            changed.append(was)
    changed.sort(key=lambda fact: fact.created)
    return changed, list(unseen)


def _stored(fact: Fact) -> list[object]:
    return [getattr(fact, name) for name in STORED_FIELDS]


def _is_more_concealed(scan: Scan, was: Fact) -> bool:
    now = scan.facts.get(was.id)
    if not now or (was.lead_in and was.lead_in != now.lead_in):
        return True
    if now.version == was.version:
        return False
    if scan.private:
        return True
    whole_text = now.text + now.tail + now.detail
    return PRIVATE in whole_text or MASK in whole_text


def _hide_private(scan: Scan, before: list[Fact]) -> list[Fact]:
    """A fact that was wrapped in `<private>` is kept nowhere but there, and is a fact again once unwrapped.

    Returns the archived copies that it has removed.
    """
    if not scan.private:
        return []
    private_text = "\n".join(scan.private)
    private_words = key(private_text)
    wrapped_ids = set(BURIED.findall(private_text))
    for fact in before:
        if fact.id not in scan.facts and key(fact.text) in private_words:
            wrapped_ids.add(fact.id)
    dropped = []
    for fact_id in sorted(wrapped_ids & scan.states.keys()):
        dropped += _drop_archived_copy(scan, fact_id, private_words)
        if not _is_accounted_for(scan, fact_id):
            version = scan.states[fact_id].get("version", "")
            scan.record(fact_id, ledger.HIDE, {"status": "archived", "version": version})
            scan.hidden.add(fact_id)
    return dropped


def _drop_archived_copy(scan: Scan, fact_id: str, private_words: str) -> list[Fact]:
    """An earlier release took such a fact for a removed one."""
    if fact_id in scan.places:
        document, entry = scan.places[fact_id]
        if document.file == layout.ARCHIVE and key(entry.fact.text) in private_words:
            document.replace(entry, None)
            return [scan.facts.pop(fact_id)]
    return []


def _archive_missing(scan: Scan, before: list[Fact]) -> None:
    """What has left the bank by hand moves to the archive; only the old index still has its text."""
    removed = [fact for fact in before if _was_removed(scan, fact)]
    if not removed:
        return
    gone = [lines.archived(fact.copy_with(status="archived")) for fact in removed]
    archive = next(document for document in scan.documents if document.file == layout.ARCHIVE)
    archive.add(gone)
    for fact in gone:
        change: LedgerChange = {"status": "archived"}
        version = line_version(fact)
        if version != fact.version:  # its line in the archive has other tags
            change.update({"version": version, "was": fact.version})
        scan.record(fact.id, "remove", change)
        scan.facts[fact.id] = fact.copy_with(**scan.states[fact.id])


def _was_removed(scan: Scan, fact: Fact) -> bool:
    if _is_accounted_for(scan, fact.id):
        return False
    return layout.in_bank(fact.file) and fact.origin != "profile"


def _is_accounted_for(scan: Scan, fact_id: str) -> bool:
    """It is in the files, or the ledger already says why not."""
    return fact_id in scan.facts or fact_id in scan.hidden or ledger.is_deleted(scan.states, fact_id)
