"""The pending work that sends text to a language model. All of it is off until the user turns it on."""

from __future__ import annotations

from silly_memory.errors import SillyMemoryError
from silly_memory.learn.distill import Distill
from silly_memory.store.home import network_allowed
from silly_memory.store.log import events
from silly_memory.store.project import Project
from silly_memory.system import files
from silly_memory.worker import asking

REQUESTS_PER_RUN = 5


def run(project: Project) -> None:
    """`distill` for the turns that have just happened. If it fails they stay unread, for `distill` by hand."""
    queued: set[str] = set()
    for part in events.waiting(project.store, events.MODEL):
        queued.update(event["id"] for event in events.read(part))
        files.remove(part)  # first, so that a failing command is not paid for again and again
    program = asking.configured_program(project.home) if queued and network_allowed() else None
    if program and not project.is_off:
        reading = Distill(project)
        job = asking.Job(reading, [name for name in reading.unread if name in queued], REQUESTS_PER_RUN)
        job.run(program)
        if job.bad_answers:
            raise SillyMemoryError(job.bad_answers[-1])
