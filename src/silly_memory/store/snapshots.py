"""Weekly copies of the banks, and the names of every copy that `delete` cannot reach."""

from __future__ import annotations

import os
import time

from silly_memory.store import files, layout
from silly_memory.store.home import Home

FOLDER = "snapshots"
KEPT = 4
INTERVAL = 7 * 86400
BEFORE_IMPORT = "-pre-import"
SET_ASIDE = (".upgrade-backup-", ".upgrade-partial", ".discard-", ".failed-upgrade-")


def weekly(home: Home) -> list[str]:
    """Oldest first."""
    return [home.file(FOLDER, name) for name in files.names(home.file(FOLDER), ".tar.gz") if name.startswith("banks-")]


def before_imports(home: Home) -> list[str]:
    return [home.file(FOLDER, name) for name in files.names(home.file(FOLDER), f"{BEFORE_IMPORT}.tar.gz")]


def take_if_due(home: Home) -> str | None:
    """Write a bundle of the banks and ledgers if the last one is a week old, and return its path."""
    if any(abs(time.time() - os.path.getmtime(path)) < INTERVAL for path in weekly(home)):
        return None
    if not any(map(layout.bank_files, home.stores())):
        return None
    from silly_memory.store import bundle

    path = home.file(FOLDER, time.strftime("banks-%Y-%m-%d.tar.gz"))
    bundle.write(home, home.stores(), path, banks_only=True)
    for old in weekly(home)[:-KEPT]:
        files.remove(old)
    return path


def backups(home: Home) -> list[str]:
    """Snapshots, copies made before imports (1.0's too), and upgrade backups."""
    folder, name = os.path.split(home.path)
    beside = (each for each in files.names(folder) if each.startswith(tuple(name + kind for kind in SET_ASIDE)))
    older = (home.file(each) for each in files.names(home.path) if each.startswith(".backup-"))
    return [*weekly(home), *before_imports(home), *older, *(os.path.join(folder, each) for each in beside)]
