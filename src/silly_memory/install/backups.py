"""Numbered copies of the home, each with a journal of digests and of the wiring at that time."""

from __future__ import annotations

import json
import os
import re
import shutil
import time
from dataclasses import dataclass

from silly_memory.errors import SillyMemoryError
from silly_memory.install.plan import digest, on_disk
from silly_memory.store.home import Home, Store
from silly_memory.store.snapshots import set_aside
from silly_memory.system import files, jsonl, native
from silly_memory.system.permissions import make_private, mode_of

KEPT = 5
JOURNAL = os.path.join(".upgrade-transaction", "backup.json")
STORE_SECONDS = 30.0
# Weights, indexes and bytecode can be made again, other copies need no copy, and the fingerprints of a session's
# secrets must not outlive it.
LEFT_OUT = (
    "*.removed",
    "_embeddings",
    "__pycache__",
    "*.sqlite",
    "*.sqlite-*",
    "*.lock",
    f"*{files.TEMPORARY}",
    ".backup-*",
)
NAME_SUFFIX = re.compile(r"\.upgrade-backup-(?P<number>\d+)-.+")  # what follows the home's own path
_ignored = shutil.ignore_patterns(*LEFT_OUT)


@dataclass(frozen=True, order=True)
class Backup:
    number: int
    path: str

    def has_journal(self) -> bool:
        return os.path.exists(os.path.join(self.path, JOURNAL))

    def delete(self) -> None:
        """What cannot be deleted stays, and doctor counts it."""
        journal_folder = os.path.join(self.path, os.path.dirname(JOURNAL))
        shutil.rmtree(journal_folder, ignore_errors=True)  # first, so that half a backup has no journal
        shutil.rmtree(self.path, ignore_errors=True)

    def journal(self) -> jsonl.Record:
        return jsonl.read_state(os.path.join(self.path, JOURNAL))

    def damage(self) -> str:
        """Why it cannot be restored, if it cannot."""
        journal = self.journal()
        if "files" not in journal or "wiring" not in journal:
            return f"{self.path} has no journal that this version can read"
        for name, expected in journal["files"].items():
            path = os.path.join(self.path, name)
            if digest(on_disk(path)) != expected:
                return f"{path} does not match its digest"
        return ""


def existing(home: Home) -> list[Backup]:
    """Oldest first."""
    found = []
    for path in set_aside(home):
        suffix = path.removeprefix(home.path)
        if match := NAME_SUFFIX.fullmatch(suffix):
            found.append(Backup(int(match["number"]), path))
    return sorted(found)


def upcoming(home: Home) -> Backup:
    numbers = [backup.number for backup in existing(home)]
    number = max(numbers, default=0) + 1
    return Backup(number, f"{home.path}.upgrade-backup-{number}-{_now()}")


def discard_path(home: Home) -> str:
    unique = os.urandom(2).hex()
    return f"{home.path}.discard-{_now()}-{unique}"


def _now() -> str:
    return time.strftime("%Y%m%d-%H%M%S")


def take(home: Home, target: str, wiring: jsonl.Record, stores_held: bool = False) -> None:
    """Copy the home aside and check the copy. It gets its name only when it is whole."""
    partial = f"{home.path}.upgrade-partial"
    shutil.rmtree(partial, ignore_errors=True)
    os.mkdir(partial, 0o700)
    try:
        make_private(partial)
        to_lock = set() if stores_held else {store.id for store in home.stores()}
        digests = _copy_home(home, partial, to_lock)
        journal = {"files": digests, "wiring": wiring}
        files.write(os.path.join(partial, JOURNAL), json.dumps(journal))
        if damage := Backup(0, partial).damage():
            raise SillyMemoryError(f"the backup failed, and nothing was changed: {damage}")
        native.replace(partial, target)
    except OSError as error:
        raise SillyMemoryError(f"the backup failed, and nothing was changed: {error}") from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _copy_home(home: Home, target: str, to_lock: set[str]) -> dict[str, str | None]:
    digests = {}
    for part in _children(home.path):
        if os.path.basename(part) in to_lock:
            with Store(part).lock(STORE_SECONDS):
                digests.update(_copy_part(home, part, target))
        else:
            digests.update(_copy_part(home, part, target))
    return digests


def _copy_part(home: Home, part: str, target: str) -> dict[str, str | None]:
    """Returns the digest of each file, by its path within the home."""
    digests = {}
    for path in worth_keeping(part):
        name = os.path.relpath(path, home.path)
        data = on_disk(path)
        if data is not None:
            files.write(os.path.join(target, name), data, mode=mode_of(path))
            digests[name] = digest(data)
    return digests


def worth_keeping(path: str, above: tuple[str, ...] = ()) -> list[str]:
    """Links are followed, since a bank may be a link into a vault, but never in a circle."""
    if os.path.isfile(path):
        return [path]
    real = os.path.realpath(path)
    if real in above:
        return []
    found = []
    for child in _children(path):
        found += worth_keeping(child, (*above, real))
    return found


def _children(folder: str) -> list[str]:
    names = files.names(folder)
    ignored = _ignored(folder, names)
    return [os.path.join(folder, name) for name in names if name not in ignored]


def surplus(home: Home) -> list[Backup]:
    return existing(home)[:-KEPT]


def prune(home: Home) -> None:
    for backup in surplus(home):
        backup.delete()
