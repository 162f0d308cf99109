"""Examining an installation, and mending what is safe to mend."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass

from silly_memory import __version__
from silly_memory.errors import SillyMemoryError
from silly_memory.setup import change, engine, install
from silly_memory.setup.doctor import installation, stores, wiring
from silly_memory.setup.doctor.finding import ERROR, Finding, Visit
from silly_memory.store import log
from silly_memory.store.home import Home

# The first ten are 1.0's, in its order.
CHECKS: dict[str, Callable[[Visit], Finding]] = {
    "home_writable": installation.home_writable,
    "sqlite_integrity": stores.sqlite_integrity,
    "version_marker": installation.version_marker,
    "embedding_weights": installation.embedding_weights,
    "privacy_invariant": installation.privacy_invariant,
    "tools": wiring.wired_tools,
    "mcp": wiring.mcp,
    "recall_p95": stores.recall_p95,
    "stale_locks": installation.stale_locks,
    "backup_retention": installation.backup_retention,
    "hooks": wiring.hooks,
    "worker": stores.worker,
    "links": stores.links,
}


@dataclass(frozen=True)
class Result:
    name: str
    finding: Finding
    ms: float


def examine(home: Home, commands: list[str], tell: change.Tell, *, deep: bool, fix: bool) -> list[Result]:
    def reinstall() -> None:
        is_other_version = engine.version(home) not in ("", __version__)
        install.run(home, install.Request(commands, detect=False, upgrade=is_other_version), tell)

    def visit() -> Visit:
        return Visit(Home(home.path), deep, reinstall)  # a fix may have changed the settings

    for name in CHECKS if fix else ():
        _mend(name, visit, tell)
    return [_check(name, visit()) for name in CHECKS]


def _check(name: str, visit: Visit) -> Result:
    start = time.perf_counter()
    try:
        finding = CHECKS[name](visit)
    except (SillyMemoryError, OSError) as error:
        finding = Finding(ERROR, str(error), "mend that, and run doctor again")
    except Exception as error:  # noqa: BLE001
        log.failure(visit.home, f"doctor {name}", error)
        finding = Finding(ERROR, f"the check failed with {error!r}", f"report it, with {log.path(visit.home)}")
    return Result(name, finding, round(1000 * (time.perf_counter() - start), 1))


def _mend(name: str, visit: Callable[[], Visit], tell: change.Tell) -> None:
    finding = _check(name, visit()).finding
    if finding.fix:
        tell(f"Fixing {name}: {finding.detail}")
        try:
            finding.fix()
        except (SillyMemoryError, OSError) as error:
            tell(f"Could not fix {name}: {error}")
