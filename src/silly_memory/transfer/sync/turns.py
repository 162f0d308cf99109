"""Syncing prompts and replies. Each machine sends its own in files of their own, so that two never write one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from silly_memory.privacy.redact import redact
from silly_memory.store import clock
from silly_memory.store.bank import tombstones
from silly_memory.store.bank.bank import Bank
from silly_memory.store.bank.tombstones import Tombstone
from silly_memory.store.fact import DAY, day, digest
from silly_memory.store.home import Home, Store
from silly_memory.store.log import events, texts
from silly_memory.store.merge import LOCK_SECONDS
from silly_memory.system import files, jsonl
from silly_memory.system.jsonl import Record
from silly_memory.transfer.sync.remote import Blob, Remote
from silly_memory.transfer.sync.tree import LARGEST_FILE

STATE = ".synced-turns.json"
PATH = re.compile(r"(?P<folder>\w+)/\d{4}-\d\d-\d\d-\w+\.jsonl")
TURNS_IN_A_FILE = 1000
RECEIVED = "synced"  # marks a turn from another machine, which is not ours to send
LOCAL_FIELDS = ("checkout",)


class TurnExchange:
    """A store's state has the files that it `sent` for each of its days, and the version of each that it has `seen`."""

    def __init__(self, home: Home, remote: Remote, folders: dict[Store, list[str]]) -> None:
        self.home = home
        self.remote = remote
        self.folders = {store: names for store, names in folders.items() if store.scope != "global"}
        self.states = {store: self._state(store) for store in self.folders}
        everywhere = Bank(home.global_store).read().tombstones()
        self.stones = {store: Bank(store).read().tombstones() + everywhere for store in self.folders}

    def _state(self, store: Store) -> Record:
        state = jsonl.read_state(store.file(STATE))
        is_for_this_place = state.get("place") == self._place(store) and bool(self.remote.head)
        return state if is_for_this_place else {"place": self._place(store), "sent": {}, "seen": {}}

    def _place(self, store: Store) -> str:
        return digest(" ".join([self.remote.url, *self.folders[store]]))

    def _blobs(self, store: Store) -> list[Blob]:
        found = ((blob, PATH.fullmatch(blob.path)) for blob in self.remote.blobs() if blob.size <= LARGEST_FILE)
        return [blob for blob, path in found if path and path["folder"] in self.folders[store]]

    def send(self) -> int:
        """Push our days that have changed, and take deleted words out of every machine's. Returns the new turns."""
        changes: dict[str, bytes | None] = {}
        count = 0
        for store, state in self.states.items():
            fingerprints = digest(" ".join(sorted(stone.fingerprint for stone in self.stones[store])))
            if self.stones[store] and fingerprints != state.get("stones"):
                changes.update(self._without_deleted(store))
            state["stones"] = fingerprints
            count += self._send_days(store, changes)
        self.remote.push(changes)
        for store, state in self.states.items():
            ours = {path for sent in state["sent"].values() for path in sent["paths"] if path in changes}
            if ours:
                state["seen"].update({blob.path: blob.id for blob in self._blobs(store) if blob.path in ours})
            files.update(store.file(STATE), jsonl.pretty(state))
        return count

    def _send_days(self, store: Store, changes: dict[str, bytes | None]) -> int:
        sent = self.states[store]["sent"]
        parts = {os.path.basename(part): part for part in events.days(store)}
        if sent and self.states[store].get("head") != self.remote.head:
            present = {blob.path for blob in self._blobs(store)}
            for before in sent.values():
                if not present.issuperset(before["paths"]):  # the remote was emptied
                    before.update(signature=None, paths={})
        count = 0
        for name in sorted(sent.keys() | parts.keys()):
            before = sent.pop(name, {"signature": None, "paths": {}, "turns": 0})
            signature = files.signature(parts[name]) if name in parts else ""
            if signature == before["signature"]:
                sent[name] = before
                continue
            own = [turn for turn in self._turns(jsonl.read(parts[name]) if signature else []) if RECEIVED not in turn]
            written = dict(self._files(store, name, own))
            paths = {path: digest(data.decode()) for path, data in written.items()}
            for path in paths | before["paths"]:
                if paths.get(path) != before["paths"].get(path):
                    changes[path] = written.get(path)
            count += max(0, len(own) - before["turns"])
            if signature:
                sent[name] = {"signature": signature, "paths": paths, "turns": len(own)}
        return count

    def _files(self, store: Store, name: str, turns: list[Record]) -> Iterator[tuple[str, bytes]]:
        for start in range(0, len(turns), TURNS_IN_A_FILE):
            batch = turns[start : start + TURNS_IN_A_FILE]
            data = jsonl.dump(_cleaned(turn, self.stones[store]) for turn in batch)
            for folder in self.folders[store]:
                yield f"{folder}/{name.removesuffix('.jsonl')}-{digest(batch[0]['id'])}.jsonl", data

    def _without_deleted(self, store: Store) -> Iterator[tuple[str, bytes]]:
        """The machine that sent them may never sync again. Our own copy of a turn has also lost the fact's source."""
        ours = {turn["id"]: turn for part in events.days(store) for turn in self._turns(jsonl.read(part))}
        for blob in self._blobs(store):
            theirs = self._read(blob)
            cleaned = [{**turn, "text": ours.get(turn["id"], turn).get("text", "")} for turn in theirs]
            for turn in cleaned:
                turn["text"] = tombstones.scrub(turn["text"], self.stones[store])
            if cleaned != theirs:
                yield blob.path, jsonl.dump(cleaned)

    def receive(self) -> int:
        """What arrives is history, and teaches nothing: its facts came with the bank."""
        count = 0
        for store, state in self.states.items():
            if state.get("head") == self.remote.head:
                continue
            kept_from = day(max(0, clock.agreed(store) - self.home.settings["history_days"] * DAY))
            blobs = self._blobs(store)
            new = [blob for blob in blobs if state["seen"].get(blob.path) != blob.id]
            count += self._keep(store, [blob for blob in new if os.path.basename(blob.path) >= kept_from])
            state.update(head=self.remote.head, seen={blob.path: blob.id for blob in blobs})
            files.update(store.file(STATE), jsonl.pretty(state))
        return count

    def _keep(self, store: Store, blobs: list[Blob]) -> int:
        known_ids = events.ids(store) if blobs else set()
        count = 0
        for blob in blobs:
            new = {turn["id"]: turn for turn in self._read(blob) if turn["id"] not in known_ids}
            known_ids.update(new)
            arriving = [{**_cleaned(turn, self.stones[store]), RECEIVED: True} for turn in new.values()]
            with store.lock(LOCK_SECONDS):
                events.keep(store, events.valid(arriving))
            count += len(arriving)
        return count

    def _read(self, blob: Blob) -> list[Record]:
        return self._turns(list(jsonl.parse(self.remote.read([blob])[blob.path].splitlines())))

    def _turns(self, records: list[Record]) -> list[Record]:
        return [dict(event) for event in events.valid(records) if event["kind"] in events.TURNS and "text" in event]


def _cleaned(turn: Record, stones: list[Tombstone]) -> Record:
    portable = {name: value for name, value in turn.items() if name not in LOCAL_FIELDS}
    cleaned = texts.changed(portable, lambda text: tombstones.scrub(redact(text), stones))
    return {**cleaned, "text": cleaned["text"][: events.LONGEST["text"]]}
