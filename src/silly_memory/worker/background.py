"""The short-lived process that does the pending work when a turn ends."""

from __future__ import annotations

import os
import sys
import time

from silly_memory.errors import BusyError, SillyMemoryError
from silly_memory.store.project import projects
from silly_memory.system import Lock, files, native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from silly_memory.store.home import Home
    from silly_memory.store.project import Project

MODEL_CPU_SECONDS = 50  # no step begins later than this, so that the last one ends within a minute
WAIT_SECONDS = 30
WANTED = ".model-wanted"


def wake(project: Project) -> bool:
    """Says whether a worker was started."""
    command = project.home.command
    if os.environ.get("SILLY_MEMORY_WORKER", "").lower() == "off" or not os.path.exists(command):
        return False
    native.detach(
        [sys.executable, "-I", "-S", command, "worker", "--home", project.home.path, "--workspace", project.root]
    )
    return True


def run(project: Project) -> None:
    """One worker does the model work of all. It looks for requests after letting go of the lock, so it misses none."""
    from silly_memory.store import snapshots
    from silly_memory.worker import process

    home = project.home
    native.lower_priority()
    deadline = time.process_time() + MODEL_CPU_SECONDS
    try:
        process.process(project, WAIT_SECONDS)
        if project.store.exists():
            files.append(project.store.file(WANTED), b"")
        while (wanting := _next_wanting(home)) and time.process_time() < deadline:
            with Lock(home.file(".model.lock"), wait=0):
                files.remove(wanting.store.file(WANTED))
                _logged(home, lambda: _model_work(wanting, deadline))
                _logged(home, lambda: snapshots.take_if_due(home))
    except BusyError:
        pass  # whoever holds the lock is doing this work, and the next turn wakes another worker


def _next_wanting(home: Home) -> Project | None:
    for project in projects(home):
        if os.path.exists(project.store.file(WANTED)):
            return project
    return None


def _logged(home: Home, work: Callable[[], object]) -> None:
    """One project's trouble must not hold up the others."""
    from silly_memory.store import failures

    try:
        work()
    except (SillyMemoryError, OSError) as error:
        failures.failure(home, "worker", error)


def _model_work(project: Project, deadline: float) -> None:
    from silly_memory.recall import vectors
    from silly_memory.worker import model_work, tidying

    if not project.is_off:
        stores = [project.store, project.home.global_store]
        left = deadline - time.process_time()
        _logged(project.home, lambda: vectors.embed_pending(project.home, stores, cpu_seconds=left))
        _logged(project.home, lambda: tidying.run_if_due(project))
        model_work.run(project)
