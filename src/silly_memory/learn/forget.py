"""Deleting facts for good: from the bank, and from everything that repeats them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence

from silly_memory.learn import retellings
from silly_memory.learn.errors import wording
from silly_memory.learn.retellings import Retelling
from silly_memory.learn.tidy import runs
from silly_memory.recall import vectors
from silly_memory.store import failures, leftovers
from silly_memory.store.bank import layout, ledger, tombstones
from silly_memory.store.bank.bank import Bank
from silly_memory.store.bank.edit import Edit
from silly_memory.store.bank.tombstones import Tombstone
from silly_memory.store.fact import Fact, key
from silly_memory.store.home import GLOBAL, HeldLock, Home, Store
from silly_memory.store.index.fact_index import FactIndex
from silly_memory.store.index.turn_index import TurnIndex
from silly_memory.store.log import events, known_errors, sessions, texts, trails
from silly_memory.store.project import Project, projects
from silly_memory.system import files, jsonl
from silly_memory.system.jsonl import Record

TEXT_FILES = ("observations.md", layout.PACK, layout.PROFILE)
SAMPLED = 100  # one part in so many shows which word is rarest


class Scrubber:
    """Takes tombstoned words out of any text, and each retelling out of its own session."""

    def __init__(self, stones: list[Tombstone], facts: Sequence[Fact], retold: Sequence[Retelling]) -> None:
        self.stones = stones
        self.facts = facts
        self.retold = [(retelling.session, Tombstone.of(retelling.text)) for retelling in retold]
        self.every_stone = [*stones, *(stone for _, stone in self.retold)]
        self._searches = {tuple(word.encode() for word in stone.ascii_words()) for stone in self.every_stone}

    def suspect_lines(self, data: bytes) -> list[tuple[int, int]]:
        """Only lines that hold all the words of a deleted text need parsing, where those are known."""
        lower = data.lower()
        return sorted({line for words in self._searches for line in _lines_holding(lower, words)})

    def clean(self, text: str, session: str | None = None) -> str:
        own = [stone for said_in, stone in self.retold if session in (None, said_in)]
        return tombstones.scrub(tombstones.scrub(text, self.stones), own)


def delete(home: Home, store: Store, facts: Sequence[Fact], retold: Sequence[Retelling]) -> None:
    """The bank comes last, so that a deletion that was interrupted can be asked for again."""
    texts_to_erase = [fact.text for fact in to_erase(Bank(store).read(), facts)]
    scrubber = Scrubber([Tombstone.of(text) for text in texts_to_erase], facts, retold)
    stores = exposed(home, store)
    for reached in stores:
        _scrub_store(reached, scrubber)
    for path in (failures.path(home), failures.older_path(home)):
        _scrub_file(path, scrubber)
    leftovers.remove_abandoned_clones(home)
    vectors.forget(store, texts_to_erase)

    def delete_lines(edit: Edit) -> None:
        gone = wordings(edit.index, facts)
        erased = {fact.id for fact in to_erase(edit.index, gone)}
        for fact in gone:
            if fact.id in erased:
                edit.delete(fact)
            else:
                edit.withdraw(fact)

    Bank(store).change(delete_lines)
    _purge_index(store)
    fingerprints = {stone.fingerprint for stone in scrubber.stones}
    for reached in stores:
        _note_scrubbed(reached, [stone for stone in ledger.standing(reached) if stone.fingerprint in fingerprints])


def wordings(index: FactIndex, facts: Sequence[Fact]) -> list[Fact]:
    """The facts, every other with the same text and folder, their earlier wordings, and candidates that quote them."""
    found: dict[str, Fact] = {}
    waiting = list(facts)
    while waiting:
        fact = waiting.pop(0)
        for twin in index.with_text(fact.text):
            if twin.id not in found and twin.folder == fact.folder:
                found[twin.id] = twin
                waiting += [old for old in index.replaced_by(twin.id) if old.is_earlier_wording]
    stones = [Tombstone.of(fact.text) for fact in found.values()]
    for candidate in index.all(("candidate",)):
        if tombstones.scrub(candidate.text, stones) != candidate.text:
            found.setdefault(candidate.id, candidate)
    return list(found.values())


def in_other_folders(index: FactIndex, gone: Sequence[Fact]) -> list[Fact]:
    """The facts that stay, although they have the words of one that goes."""
    ids = {fact.id for fact in gone}
    return [
        twin
        for fact in gone
        for twin in index.with_text(fact.text)
        if twin.folder != fact.folder and twin.id not in ids
    ]


def to_erase(index: FactIndex, gone: Sequence[Fact]) -> list[Fact]:
    """Words that several folders have are erased, and get a tombstone, with the last fact that has them."""
    staying = {key(twin.text) for twin in in_other_folders(index, gone)}
    return [fact for fact in gone if key(fact.text) not in staying]


def readers(home: Home, store_id: str) -> list[Project]:
    """The projects whose sessions are told this store's facts."""
    return [project for project in projects(home) if store_id in [store.id for store in project.readable_stores()]]


def exposed(home: Home, store: Store) -> list[Store]:
    """Where its facts may have been repeated. A store whose folder is gone may have been a worktree's."""
    names = {store.id, *(project.store.id for project in readers(home, store.id))}
    names.update(other.id for other in home.project_stores() if not any(map(os.path.isdir, other.roots())))
    return [home.store(name) for name in sorted(names)]


def scrub(store: Store, deleted: Sequence[Fact] = ()) -> None:
    """Purge tombstoned text. Where the `deleted` facts are still at hand, their sources go too."""
    stores = [store]
    if store.id == GLOBAL:
        stores += Home(os.path.dirname(store.path)).project_stores()
    texts_at_hand = {Tombstone.of(fact.text).fingerprint: fact.text for fact in deleted}
    for reached in filter(Store.exists, stores):
        done = set(files.read_words(reached.file(layout.SCRUBBED)))
        if stones := [stone for stone in ledger.standing(reached) if stone.name not in done]:
            for stone in stones:
                stone.text = texts_at_hand.get(stone.fingerprint, "")  # which spares parsing every event
            _purge_index(reached)
            history = TurnIndex(reached)
            retold = [found for fact in deleted for found in retellings.in_source(history.read(), fact)]
            _scrub_store(reached, Scrubber(stones, deleted, retold))
            _note_scrubbed(reached, stones)


def _note_scrubbed(store: Store, stones: list[Tombstone]) -> None:
    if stones and store.exists():
        files.append(store.file(layout.SCRUBBED), "".join(f"{stone.name}\n" for stone in stones).encode())


def without(records: list[Record], clean: Callable[[str, str], str]) -> list[Record]:
    """`clean` is given each text, and the session in which it was said."""
    return [_cleaned(record, clean) for record in records]


def _cleaned(record: Record, clean: Callable[[str, str], str]) -> Record:
    session = str(record.get("session") or record.get("conversation_id"))
    return texts.changed(record, lambda text: clean(text, session))


def _purge_index(store: Store) -> None:
    bank = Bank(store)
    with store.lock() as held:
        bank.refresh(held)
        bank.index.purge()


def _scrub_store(store: Store, scrubber: Scrubber) -> None:
    Bank(store).read()  # refuses a newer format, and converts 1.0's
    with store.lock() as held:
        _drop_known_errors(held, scrubber)
        runs.forget(store, {fact.id for fact in scrubber.facts})
        _scrub_log(held, scrubber)
        for name in TEXT_FILES:
            _scrub_file(store.file(name), scrubber)
        for name in files.names(store.file("handoffs")):
            _scrub_file(store.file("handoffs", name), scrubber)
        leftovers.remove_half_written(held)
        leftovers.scrub_backups(held, scrubber.facts, scrubber.stones)
        for name in files.names(store.file(layout.PACKS)):
            files.remove(store.file(layout.PACKS, name))
        files.remove(store.file(layout.VIEW))
        files.remove(store.file(layout.RECURRING))


def _drop_known_errors(held: HeldLock, scrubber: Scrubber) -> None:
    """A fact that was made of a known error joins several of its fields, so no single field repeats it."""
    known = known_errors.read(held.store)
    fingerprints = {stone.fingerprint for stone in scrubber.stones}
    kept = []
    for error in known:
        is_quoted = any(wording.failure_of(error) in fact.text for fact in scrubber.facts)
        if not is_quoted and Tombstone.of(wording.as_fact(error)).fingerprint not in fingerprints:
            kept.append(error)
    if kept != known:
        known_errors.save(held, kept)


def _scrub_log(held: HeldLock, scrubber: Scrubber) -> None:
    store = held.store
    history = TurnIndex(store)
    events.seal(held)
    touched: set[object] = set()
    for part in [*events.parts(store), store.file(sessions.FILE), store.file(known_errors.FILE)]:
        signature = files.signature(part)
        if changes := _scrub_records(part, scrubber):
            history.replace(part, signature, changes)
            touched.update(new.get("session") for _, new in changes if new.get("kind") == "prompt")
    for path in trails.paths(store):
        status = os.stat(path)
        if _scrub_records(path, scrubber):
            os.utime(path, (status.st_atime, status.st_mtime))  # which orders the sessions
    _drop_cut_titles(held, touched)
    history.purge([stone.text for stone in scrubber.every_stone])


def _drop_cut_titles(held: HeldLock, touched: set[object]) -> None:
    """A session's title may end in the middle of the deleted words."""

    def untitled(session: Record) -> Record:
        is_cut = len(str(session.get("first_prompt"))) >= sessions.LONGEST_PROMPT
        if is_cut and session.get("conversation_id") in touched:
            return {**session, "first_prompt": tombstones.GONE}
        return session

    events.rewrite(held, held.store.file(sessions.FILE), lambda records: list(map(untitled, records)))


def _scrub_records(path: str, scrubber: Scrubber) -> list[tuple[Record, Record]]:
    """Rewrite the lines that change, and return each record as it was and as it is. A torn one is dropped."""
    data = files.read_bytes(path)
    view = memoryview(data)
    pieces: list[bytes | memoryview] = []
    changes = []
    done = 0
    for start, end in scrubber.suspect_lines(data):
        old = next(jsonl.parse([data[start:end]]), {})
        new = _cleaned(old, scrubber.clean)
        if new != old or not old:
            pieces += [view[done:start], jsonl.dump([new] if new else [])]
            changes.append((old, new))
            done = end
    if changes:
        files.write(path, b"".join([*pieces, view[done:]]))
    return changes


def _lines_holding(data: bytes, words: Sequence[bytes]) -> Iterator[tuple[int, int]]:
    sample = data[: len(data) // SAMPLED]
    rarest = min(words, key=lambda word: (sample.count(word), -len(word)), default=b"")
    end = 0
    while end < len(data) and (at := data.find(rarest, end)) >= 0:
        start = data.rfind(b"\n", 0, at) + 1
        end = data.find(b"\n", at) + 1 or len(data)
        if all(map(data[start:end].__contains__, words)):
            yield start, end


def _scrub_file(path: str, scrubber: Scrubber) -> None:
    text = files.read_bytes(path).decode(errors="surrogateescape")
    cleaned = scrubber.clean(text)
    if cleaned != text:
        files.write(os.path.realpath(path), cleaned.encode(errors="surrogateescape"))
