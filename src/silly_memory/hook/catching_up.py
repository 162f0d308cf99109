"""Bringing the pack up to date as a session starts, within the time that a hook has.

Nothing is interrupted. Each step either has a bound of its own, or is judged beforehand and left to the worker.
"""

from __future__ import annotations

import time

from silly_memory.errors import BusyError
from silly_memory.pack.published import Published
from silly_memory.store import failures
from silly_memory.store.log import events
from silly_memory.system import files
from silly_memory.worker import followed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.store.home import Store
    from silly_memory.store.project import Project
    from silly_memory.tools.protocol import Tool

SMALL_BACKLOG = 64 * 1024
LARGE_READING = 2_000_000  # bytes of files to read anew, which take about a second
LONGEST_WAIT = 4  # seconds; the tools give a hook ten
LOCK_WAIT = 0.5
POLL_SECONDS = 0.05


def run(last: Published, tool: Tool, *, may_learn: bool) -> bool:
    """Says whether the pack was rendered anew. If it could not be, the last one is better than none."""
    project = last.project
    try:
        learns = may_learn and _has_lessons(project.store)
        if not learns and last.is_current():
            return False
        return _catch_up(project, tool.NAME if tool.READS_RULE_AT_START else "", learns)
    except BusyError:
        return False
    except Exception as error:  # noqa: BLE001
        failures.failure(project.home, "catching up at session start", error)
        return False


def _has_lessons(store: Store) -> bool:
    """Seldom, since the end of each turn wakes the worker. Only then does a start load the learner."""
    if events.waiting(store) or events.backlog(store) > SMALL_BACKLOG or store.format() == 1:
        return True
    if followed.has_changed(store):
        return True
    return any(map(_cannot_wait, files.read_bytes(events.live(store)).splitlines()))


def _cannot_wait(event: bytes) -> bool:
    """Any other prompt is of a turn that is still running, as in another terminal, and its end will wake the worker."""
    if b'"kind":"prompt"' in event:
        return b"remember" in event.lower() or b"forget" in event.lower()
    return b'"kind":"reply"' in event


def _catch_up(project: Project, spare: str, learns: bool) -> bool:
    from silly_memory.pack import publish
    from silly_memory.worker import background, health

    to_read = sum(_bytes_to_read(store) for store in project.readable_stores())
    if to_read > LARGE_READING and background.wake(project):
        return _wait_for_worker(project)
    if learns:
        from silly_memory.worker import process

        process.catch_up(project, spare)
    else:
        health.minding(project, lambda: publish.publish_here(project, spare=spare, wait=LOCK_WAIT))
    return True


def _bytes_to_read(store: Store) -> int:
    """A bank that was edited by hand is read whole, and so is the log of a 1.0 store."""
    from silly_memory.store.bank import layout
    from silly_memory.store.bank.bank import Bank

    total = 0
    for name in (*layout.fact_files(store), layout.LEDGER):
        total += files.size(store.file(name))
    if store.format() == 1:
        return total + events.backlog(store)
    if total < LARGE_READING / 2 or Bank(store).is_current():
        return 0
    return total


def _wait_for_worker(project: Project) -> bool:
    deadline = time.monotonic() + LONGEST_WAIT
    while time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
        if Published(project).is_current():
            return True
    return False
