"""The short-lived process that does the pending work when a turn ends."""

from __future__ import annotations

import os
import sys

from silly_memory.errors import BusyError
from silly_memory.store import posix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.store.project import Project

MODEL_CPU_SECONDS = 60
WAIT_SECONDS = 30


def wake(project: Project) -> None:
    command = project.home.command
    if os.environ.get("SILLY_MEMORY_WORKER", "").lower() != "off" and os.path.exists(command):
        posix.detach(
            [sys.executable, "-I", "-S", command, "worker", "--home", project.home.path, "--workspace", project.root]
        )


def run(project: Project) -> None:
    from silly_memory.runtime import process
    from silly_memory.store import snapshots

    posix.lower_priority()
    try:
        process.process(project, WAIT_SECONDS)
        with posix.Lock(project.home.file(".model.lock"), wait=0):
            snapshots.take_if_due(project.home)
            _model_work(project)
    except BusyError:
        pass  # whoever holds the lock is doing this work, and the next turn wakes another worker


def _model_work(first: Project) -> None:
    """For every project, since the workers of the others leave at once while this one runs."""
    import time

    from silly_memory.recall import vectors
    from silly_memory.runtime import second_look
    from silly_memory.store.project import projects

    home = first.home
    for project in (first, *projects(home)):
        left = MODEL_CPU_SECONDS - time.process_time()
        if left > 0 and not project.is_off and os.path.isdir(project.root):
            stores = [store for store in (project.store, home.global_store) if store.exists()]
            vectors.embed_pending(home, stores, cpu_seconds=left)
            second_look.run(project)
