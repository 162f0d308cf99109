"""Writing a bundle: a gzip tar of regular files, with a manifest of their digests last."""

from __future__ import annotations

import hashlib
import io
import os
import tarfile
import time
from collections.abc import Iterator
from pathlib import Path

from silly_memory import __version__
from silly_memory.store.bank import layout
from silly_memory.store.home import FORMAT, GLOBAL, Home, Store
from silly_memory.store.log import events
from silly_memory.store.merge import LOCK_SECONDS, refresh
from silly_memory.system import files, jsonl, native

SCHEMA = "silly-memory-export/v"
MANIFEST = "manifest.json"
CONFIG = "config.json"
NAMES = "name-normalization.md"
UNRECORDED = "unrecorded"  # sessions that ingest must skip, wherever their transcripts go
BANK_FILES = (".format", ".meta.json", "off", layout.ARCHIVE, layout.CANDIDATES, layout.LEDGER, "line-ids.json")
HISTORY_FILES = ("sessions.jsonl", "observations.md", "events.jsonl")
OWNER_ONLY = 0o600
COMPRESSION = 2  # three times as quick as the usual level, and a quarter larger


def write(home: Home, stores: list[Store], path: str, banks_only: bool = False) -> None:
    """Each store is read under its lock, so it is consistent while sessions go on."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    partial = f"{path}.{os.getpid()}{files.TEMPORARY}"
    try:
        descriptor = os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, OWNER_ONLY)
        with open(descriptor, "wb") as file:
            with tarfile.open(fileobj=file, mode="w:gz", compresslevel=COMPRESSION) as archive:
                digests = {}
                for name, data in _members(home, stores, banks_only):
                    digests[name] = _add(archive, name, data)
                manifest = jsonl.pretty(_manifest(stores, digests))
                _add(archive, MANIFEST, manifest.encode(errors="replace"))
            file.flush()
            native.sync_file(file.fileno())
        native.replace(partial, path)
    finally:
        files.remove(partial)


def _members(home: Home, stores: list[Store], banks_only: bool) -> Iterator[tuple[str, bytes]]:
    unrecorded = [f"{UNRECORDED}/{session}" for session in files.names(home.file(UNRECORDED))]
    for name in (CONFIG, NAMES, *unrecorded):
        path = home.file(name)
        if os.path.isfile(path):
            yield name, files.read_bytes(path)
    for store in sorted(stores, key=_global_first):
        with store.lock(LOCK_SECONDS) as held:
            refresh(held)
            for path in filter(os.path.isfile, _paths(store, banks_only)):
                name = native.within(path, home.path)
                if files.is_plain(name):
                    yield name, files.read_bytes(path)


def _global_first(store: Store) -> str:
    return "" if store.id == GLOBAL else store.id


def _paths(store: Store, banks_only: bool) -> list[str]:
    """Indexes and packs are made again. A note that is a link goes in as a file; other links stay out."""
    note_files = [*BANK_FILES, *layout.bank_files(store), layout.PROFILE]
    notes = [store.file(file) for file in note_files]
    if banks_only:
        return notes
    shown = []
    for path in Path(store.file(layout.BANK)).rglob("*"):
        if path.is_symlink():
            continue
        is_hidden = "/." in native.within(str(path), store.path)
        if not is_hidden:
            shown.append(str(path))
    paths = notes + sorted(shown)
    paths += [store.file(file) for file in HISTORY_FILES]
    paths += events.days(store)
    paths += events.waiting(store)
    return list(dict.fromkeys(paths))


def _add(archive: tarfile.TarFile, name: str, data: bytes) -> str:
    member = tarfile.TarInfo(name)
    member.size = len(data)
    member.mode = OWNER_ONLY
    member.mtime = int(time.time())
    archive.addfile(member, io.BytesIO(data))
    return hashlib.sha256(data).hexdigest()


def _manifest(stores: list[Store], digests: dict[str, str]) -> dict[str, object]:
    markers = {}
    for store in stores:
        for root in store.roots():
            markers[root] = store.id
    store_ids = sorted(store.id for store in stores)
    return {
        "schema": f"{SCHEMA}{FORMAT}",
        "version": __version__,
        "created_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "workspaces": [store_id for store_id in store_ids if store_id != GLOBAL],
        "global": GLOBAL if GLOBAL in store_ids else None,
        "files": list(digests),
        "sha256s": digests,
        "project_markers": markers,
    }
