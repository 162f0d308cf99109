"""Weekly copies of the banks, and the names of every copy that `delete` cannot reach."""

from __future__ import annotations

import os
import time

from silly_memory.store.bank import layout
from silly_memory.store.fact import DAY
from silly_memory.store.home import Home, Store
from silly_memory.system import files

FOLDER = "snapshots"
WEEKLY = "banks-"
KEPT = 4  # of each kind
INTERVAL = 7 * DAY
SET_ASIDE = (".upgrade-backup-", ".upgrade-partial", ".discard-", ".failed-upgrade-")


def _named(home: Home, prefix: str) -> list[str]:
    """Oldest first."""
    names = files.names(home.file(FOLDER), ".tar.gz")
    return [home.file(FOLDER, name) for name in names if name.startswith(prefix)]


def take_before(home: Home, change: str, stores: list[Store]) -> str | None:
    """Write a whole bundle of `stores`, if there are any, and return its path."""
    if not stores:
        return None
    from silly_memory.store import bundle  # tarfile is slow to load, and a snapshot is rare

    # Names must sort by age: so one reading of the clock, in UTC, which never falls back an hour.
    seconds, nanosecond = divmod(time.time_ns(), 10**9)
    second = time.strftime("%Y%m%d-%H%M%S", time.gmtime(seconds))
    path = home.file(FOLDER, f"pre-{change}-{second}-{nanosecond:09}.tar.gz")
    bundle.write(home, stores, path)
    _prune(home, f"pre-{change}-", path)
    return path


def _prune(home: Home, prefix: str, newest: str) -> None:
    """The one just taken stays, whatever time its name gives."""
    earlier = [path for path in _named(home, prefix) if path != newest]
    for old in earlier[: -(KEPT - 1)]:
        files.remove(old)


def take_if_due(home: Home) -> str | None:
    """Write a bundle of the banks and ledgers if the last one is a week old, and return its path."""
    for earlier in _named(home, WEEKLY):
        age = time.time() - os.path.getmtime(earlier)
        if abs(age) < INTERVAL:
            return None
    if not any(map(layout.bank_files, home.stores())):
        return None
    from silly_memory.store import bundle  # tarfile is slow to load, and a snapshot is rare

    path = home.file(FOLDER, time.strftime(f"{WEEKLY}%Y-%m-%d.tar.gz"))
    bundle.write(home, home.stores(), path, banks_only=True)
    _prune(home, WEEKLY, path)
    return path


def set_aside(home: Home) -> list[str]:
    """Whole copies beside the home, with those that 1.0 made and one that was cut short."""
    folder, name = os.path.split(home.path)
    prefixes = tuple(name + kind for kind in SET_ASIDE)
    copies = [sibling for sibling in files.names(folder) if sibling.startswith(prefixes)]
    return [os.path.join(folder, copy) for copy in copies]


def backups(home: Home) -> list[str]:
    """Snapshots, copies made before imports (1.0's too), and upgrade backups."""
    in_home = files.names(home.path)
    found = _named(home, "")
    profile = home.global_store.file(layout.OTHER_PROFILE)
    if os.path.exists(profile):
        found.append(profile)
    found += [home.file(name) for name in in_home if name.startswith(".backup-")]
    found += set_aside(home)
    return found
