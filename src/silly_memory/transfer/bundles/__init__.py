"""Exporting all memory as one file, and merging such a file in."""

from __future__ import annotations

import os
import tarfile
import tempfile
import time
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from silly_memory.errors import SillyMemoryError
from silly_memory.learn.forget import scrub
from silly_memory.pack.publish import publish_all
from silly_memory.store import bundle, snapshots
from silly_memory.store.home import Home
from silly_memory.store.merge import merge
from silly_memory.store.project import Project, projects
from silly_memory.store.settings import problem
from silly_memory.system import files, jsonl
from silly_memory.transfer.bundles import destinations, unpack

FILE_NAME = "silly-memory-export-%Y%m%d-%H%M%S.tar.gz"
MANIFEST_HEAD_BYTES = 1024**2
PREFERENCES = ("learning", "notes", "prompt_recall", "file_recall", "ask_agent")
RETENTION = ("history_days", "activity_days")
DENYLIST = "path_denylist"


@dataclass
class Imported:
    snapshot: str | None
    facts: Counter[str] = field(default_factory=Counter)
    projects: list[str] = field(default_factory=list)
    not_found: list[str] = field(default_factory=list)


def export_bundle(home: Home, out: str | None = None, folders: Sequence[str] = ()) -> str:
    """Write the bundle and return its path. `folders` are projects that may have moved since they were last used."""
    for folder in folders:
        project = Project.at(home, folder)
        if not project.store.exists():
            raise SillyMemoryError(f"{folder} has no memory; `memory workspaces` lists the projects that do")
        project.create()
    if not home.stores():
        raise SillyMemoryError(f"there is nothing to export in {home.path}")
    for project in projects(home):
        project.note_checkout()
    path = _export_path(out or os.path.dirname(home.path))
    if os.path.exists(path):
        _check_replaceable(path)
    bundle.write(home, home.stores(), path)
    return path


def _export_path(given: str) -> str:
    path = os.path.abspath(os.path.expanduser(given))
    is_spelt_as_folder = given.endswith(("/", os.sep))
    if is_spelt_as_folder or os.path.isdir(path):
        return os.path.join(path, time.strftime(FILE_NAME))
    return path


def _check_replaceable(path: str) -> None:
    if not os.path.isfile(path):
        raise SillyMemoryError(f"{path} is not a regular file; name another with --out")
    if os.path.getsize(path) > 0 and not _is_bundle(path):
        raise SillyMemoryError(f"{path} exists and is not a bundle; name another file with --out")


def _is_bundle(path: str) -> bool:
    try:
        with tarfile.open(path, "r:gz") as archive:
            manifest = archive.extractfile(bundle.MANIFEST)
            if manifest is None:
                return False
            return bundle.SCHEMA.encode() in manifest.read(MANIFEST_HEAD_BYTES)
    except (tarfile.TarError, KeyError, EOFError, OSError, zlib.error):
        return False


@contextmanager
def opened(path: str) -> Iterator[Home]:
    """The bundle, checked as a whole, as a home of its own."""
    with tempfile.TemporaryDirectory(prefix="silly-memory-") as folder:
        yield unpack.unpack(path, folder)


def take_in(home: Home, other: Home, relink: bool, mappings: Mapping[str, str]) -> Imported:
    """Take a snapshot, then merge. `mappings` give the new folder of a recorded one."""
    moves = destinations.checked(other, mappings)
    changes = _settings_to_take(home, other)
    snapshot = snapshots.take_before(home, "import", home.stores())
    done = Imported(snapshot)
    for source in other.stores():
        places = destinations.located(home, source, moves)
        roots = list(dict.fromkeys(root for found in places.values() for root in found))
        to_mark = [root for root in roots if relink or root not in places or root in moves.values()]
        for store in destinations.prepare(home, source, roots, to_mark):
            done.facts.update(merge(store, source))
        done.projects += filter(os.path.isdir, roots)
        done.not_found += [root for root in roots if not os.path.isdir(root)]
        done.not_found += [root for root, found in places.items() if not found]
    _take_settings(home, other, changes)
    scrub(home.global_store)  # and with it every project's store
    publish_all(home)
    return done


def _settings_to_take(home: Home, other: Home) -> jsonl.Record:
    """None of them starts a program or loosens what is set here."""
    theirs = _portable(other)
    ours = home.settings
    wanted = {}
    for name, value in theirs.items():
        if name in ours.stored:
            continue
        if name in PREFERENCES:
            wanted[name] = value
        elif name in RETENTION:
            wanted[name] = max(value, ours[name])
    both_lists = [*ours[DENYLIST], *theirs.get(DENYLIST, ())]
    wanted[DENYLIST] = list(dict.fromkeys(both_lists))
    return {name: value for name, value in wanted.items() if value != ours[name]}


def _portable(other: Home) -> jsonl.Record:
    stored = jsonl.read_state(other.file(bundle.CONFIG))
    found = {}
    for name in (*PREFERENCES, *RETENTION, DENYLIST):
        if name in stored and not problem(name, stored[name]):
            found[name] = stored[name]
    return found


def _take_settings(home: Home, other: Home, wanted: jsonl.Record) -> None:
    for name, value in wanted.items():
        home.settings.save(name, value)
    for name in files.names(other.file(bundle.UNRECORDED)):
        files.write(home.file(bundle.UNRECORDED, name), "", durable=False)
    _add_names(home, other)


def _add_names(home: Home, other: Home) -> None:
    known = set(_names(home))
    new_lines = [name + b"\n" for name in _names(other) if name not in known]
    if new_lines:
        files.append(home.file(bundle.NAMES), b"".join(new_lines))


def _names(home: Home) -> list[bytes]:
    return files.read_bytes(home.file(bundle.NAMES)).splitlines()
