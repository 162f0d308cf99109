"""Merging another copy of a store into ours, by id. The other copy is only read."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from silly_memory.privacy.redact import redact
from silly_memory.store import version_one
from silly_memory.store.bank import layout, ledger, tombstones
from silly_memory.store.bank.bank import Bank
from silly_memory.store.bank.document import Document
from silly_memory.store.bank.scan import Scan
from silly_memory.store.bank.tombstones import Tombstone
from silly_memory.store.bank.wrapped import redact_markdown
from silly_memory.store.home import FORMAT, HeldLock, Store
from silly_memory.store.log import events, sessions, texts
from silly_memory.store.merge import writing
from silly_memory.store.merge.merge_plan import MergePlan, Tally
from silly_memory.store.version_one.entries import LINE_IDS
from silly_memory.system import copying, files, jsonl

LOCK_SECONDS = 30.0
LEADING_ID = re.compile(rb'\{"id":"(\w+)".*\}\s*$')
OBSERVATIONS = "observations.md"


def merge(store: Store, other: Store) -> Tally:
    """Take in all that `other` holds: facts, prose, history and profile."""
    other.format()  # a newer one is refused before anything is made
    store.create()
    with store.lock(LOCK_SECONDS) as held:
        return merge_under(held, other)


def merge_under(held: HeldLock, other: Store) -> Tally:
    if other.format() < FORMAT:
        with tempfile.TemporaryDirectory() as folder:
            copy_path = os.path.join(folder, held.store.id)
            copy = Store(copying.copy_tree(other.path, copy_path))
            with copy.lock() as copy_held:
                version_one.migrate(copy_held)
            return merge_under(held, copy)
    plan = MergePlan(settled(held), Scan(other, copy=True))
    writing.apply(plan)
    _bring_the_rest(plan)
    refresh(held)
    return plan.tally()


def refresh(held: HeldLock) -> None:
    """Bring the index, the ids and the ledger in line with the files, and leave no connection open."""
    bank = Bank(held.store, LOCK_SECONDS)
    bank.refresh(held)
    bank.index.database.close()


def settled(held: HeldLock) -> Scan:
    """Our side of a merge, with its hand edits on record."""
    refresh(held)
    return Scan(held.store)


def _bring_the_rest(plan: MergePlan) -> None:
    """What a bundle or a backup brings besides facts."""
    store = plan.ours.store
    other = plan.theirs.store
    stones = ledger.standing(store)
    _bring_events(store, other)
    _bring_sessions(store, other, stones)
    _bring_observations(store, other, stones)
    _bring_profile(store, other, stones)
    for document in plan.theirs.documents:
        _bring_profile_block(Document(store, document.file), document, stones)
    _bring_attachments(store, other)


def _bring_attachments(store: Store, other: Store) -> None:
    """The files of the bank that hold no facts, and 1.0's ids. None of ours is overwritten."""
    offered = {LINE_IDS}
    for path in Path(other.file(layout.BANK)).rglob("*"):
        offered.add(path.relative_to(other.path).as_posix())
    already_merged = {*layout.bank_files(other), layout.PROFILE}
    for file in offered - already_merged:
        source = other.file(file)
        target = store.file(file)
        if os.path.isfile(source) and not os.path.lexists(target):
            data = files.read_bytes(source)
            if file.lower().endswith(".md"):
                data = redact_markdown(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")
            files.write(target, data)


def _bring_events(store: Store, other: Store) -> None:
    """What the other copy has learned from teaches nothing here; its facts came with the bank."""
    learned = events.days(other)
    offered = [*learned, *filter(os.path.exists, events.unlearned(other))]
    ours = [*events.days(store), *filter(os.path.exists, events.unlearned(store))] if offered else []
    known_ids = {_event_id(line) for part in ours for lines in _batches(part) for line in lines}
    for part in offered:
        for lines in _batches(part):
            new = {event_id: line for line in lines if (event_id := _event_id(line)) not in known_ids}
            known_ids.update(new)
            arriving = events.valid([texts.changed(record, redact) for record in jsonl.parse(new.values())])
            if arriving:
                files.remove(store.file(layout.SCRUBBED))  # they may hold deleted words
            if part in learned:
                events.keep(store, arriving)
            else:
                events.spool(store, arriving)


def _batches(part: str) -> Iterator[list[bytes]]:
    with open(part, "rb") as file:
        yield from iter(lambda: file.readlines(events.BATCH_BYTES), [])


def _event_id(line: bytes) -> str:
    """Most events of a second copy are known already, and need not be parsed."""
    if found := LEADING_ID.match(line):
        return found[1].decode()
    return next((event["id"] for event in events.parse([line])), "")


def _bring_sessions(store: Store, other: Store, stones: list[Tombstone]) -> None:
    def cleaned(text: str) -> str:
        return tombstones.scrub(redact(text), stones)

    theirs = [texts.changed(session, cleaned) for session in sessions.read(other)]
    both = theirs + sessions.read(store)
    if not both:
        return
    latest = {}
    for session in sessions.oldest_first(both):
        name = f"{session.get('source')} {session.get('conversation_id')}"
        latest[name] = session
    sessions.save(store, list(latest.values()))


def _bring_observations(store: Store, other: Store, stones: list[Tombstone]) -> None:
    known = set(_observed(store))
    offered = [tombstones.scrub(redact(line), stones) for line in _observed(other)]
    new_lines = [line for line in offered if line not in known]
    new_text = "\n".join(new_lines).strip()
    if new_text:
        files.append(store.file(OBSERVATIONS), f"{new_text}\n".encode())


def _observed(store: Store) -> list[str]:
    data = files.read_bytes(store.file(OBSERVATIONS))
    return data.decode(errors="replace").splitlines()


def _bring_profile(store: Store, other: Store, stones: list[Tombstone]) -> None:
    """A profile that is filled in is never overwritten; the other one is left outside the bank, to be compared."""
    ours = _scrubbed_profile(store, stones)
    theirs = _scrubbed_profile(other, stones)
    if theirs == ours:
        return
    if _is_filled_in(other) or not ours:
        target = layout.OTHER_PROFILE if _is_filled_in(store) else layout.PROFILE
        files.write(store.file(target), theirs)


def _scrubbed_profile(store: Store, stones: list[Tombstone]) -> str:
    return tombstones.scrub(redact_markdown(files.read_text(store.file(layout.PROFILE))), stones)


def _is_filled_in(store: Store) -> bool:
    outline = Document(store, layout.PROFILE).outline()
    for number, line in enumerate(outline.lines):
        text = line.strip()
        is_template = not text or text.startswith(("#", ">", "<!--"))
        if outline.is_prose(number) and not is_template:
            return True
    return False


def _bring_profile_block(ours: Document, theirs: Document, stones: list[Tombstone]) -> None:
    outline = theirs.outline(only=())
    block = "\n".join(outline.lines[number] for number in outline.profile)
    if not block or ours.outline(only=()).profile:
        return
    offered = redact_markdown(block).splitlines()
    not_deleted = [line for line in offered if tombstones.scrub(line, stones) == line]
    ours.insert(not_deleted)
    ours.save()
