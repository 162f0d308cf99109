"""Deleting a fact for good: from the bank, and from everything that repeats it."""

from __future__ import annotations

import os
import re
from functools import cache

from silly_memory.store import events, files, layout, ledger, sessions, terms, tombstones
from silly_memory.store.bank import Bank
from silly_memory.store.fact import Fact
from silly_memory.store.home import GLOBAL, Home, Store
from silly_memory.store.turns import TurnIndex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from silly_memory.store.edit import Edit
    from silly_memory.store.jsonl import Record
    from silly_memory.store.tombstones import Tombstone

SENTENCE = re.compile(r"(?<=[.!?])(\s+)|(\n)")
TEXT_FIELDS = (*events.LONGEST, "first_prompt")
TEXT_FILES = ("observations.md", "context-pack.md", layout.PROFILE)
TEXT_FOLDERS = ("live", "handoffs")
# A sentence with this share of a fact's terms says the fact in other words.
SHARE_IN_ITS_SESSION, SHARE_ELSEWHERE = 0.5, 0.75


def delete(home: Home, fact: Fact) -> list[Fact]:
    """Returns what went: the fact and its earlier wordings."""
    from silly_memory.recall import vectors

    store = home.store(fact.store)
    gone = Bank(store).change(lambda edit: _delete_wordings(edit, fact))
    scrub(store, gone)
    vectors.forget(store, [each.text for each in gone])
    return gone


def _delete_wordings(edit: Edit, fact: Fact) -> list[Fact]:
    earlier = [old for old in edit.index.replaced_by(fact.id) if old.origin == "edit"]
    gone = {each.id: each for wording in (fact, *earlier) for each in edit.index.saying(wording.text)}
    for each in gone.values():
        edit.delete(each)
    return list(gone.values())


def standing_tombstones(store: Store) -> list[Tombstone]:
    """Its own and the global ones, since a global fact is said in every project."""
    stores = {store.path: store, (path := os.path.join(os.path.dirname(store.path), GLOBAL)): Store(path)}
    return [stone for each in stores.values() if each.exists() for stone in ledger.tombstones(ledger.read(each))]


def scrub(store: Store, deleted: Sequence[Fact] = ()) -> None:
    """Purge tombstoned text. Where the `deleted` facts are still at hand, other wordings of them go too."""
    others = Home(os.path.dirname(store.path)).project_stores() if store.id == GLOBAL else []
    for each in (store, *others):
        if each.exists() and (stones := standing_tombstones(each)):
            _scrub_store(each, lambda text, session="", stones=stones: _cleaned(text, session, stones, deleted))  # type: ignore[misc]


def without(records: list[Record], clean: Callable[[str, str], str]) -> list[Record]:
    def cleaned(record: Record) -> Record:
        session = str(record.get("session") or record.get("conversation_id"))
        return {**record, **{n: clean(record[n], session) for n in TEXT_FIELDS if isinstance(record.get(n), str)}}

    return [cleaned(record) for record in records]


def _scrub_store(store: Store, clean: Callable[[str, str], str]) -> None:
    Bank(store).reindex()  # SQLite keeps deleted rows in its free pages
    with store.lock():
        events.seal(store)
        for part in (*events.parts(store), store.file(sessions.FILE)):
            events.rewrite(part, lambda records: without(records, clean))
        in_folders = [f"{folder}/{name}" for folder in TEXT_FOLDERS for name in files.names(store.file(folder))]
        for path in (store.file(name) for name in (*TEXT_FILES, *in_folders)):
            if (text := files.read_text(path)) != (cleaned := clean(text, "")):
                files.write(os.path.realpath(path), cleaned)
        _remove_leftovers(store)
        files.remove(store.file(layout.VIEW))
        TurnIndex(store).drop()


def _remove_leftovers(store: Store) -> None:
    """Half-written copies that a killed process left behind."""
    for folder in (store.path, store.file(layout.BANK), store.file("events")):
        for name in files.names(folder, files.TEMPORARY):
            files.remove(os.path.join(folder, name))


def _cleaned(text: str, session: str, stones: list[Tombstone], deleted: Sequence[Fact]) -> str:
    text = tombstones.scrub(text, stones)
    for fact in deleted:
        text = _without_retellings(
            text, fact, SHARE_IN_ITS_SESSION if session == fact.session != "" else SHARE_ELSEWHERE
        )
    return text


def _without_retellings(text: str, fact: Fact, share: float) -> str:
    wanted = _terms(fact.text)
    needed = max(2, share * len(wanted))
    lower = text.lower()
    if sum(term[:3] in lower or not term.isascii() for term in wanted) < needed:
        return text
    pieces = [piece for piece in SENTENCE.split(text) if piece]
    return "".join(
        tombstones.GONE if len(wanted.intersection(terms.of(piece))) >= needed else piece for piece in pieces
    )


@cache
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms.of(text))
