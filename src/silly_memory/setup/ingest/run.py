"""Ingesting one project's batch. Stopped at any point, the next run takes up what is missing."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from silly_memory.errors import SillyMemoryError
from silly_memory.runtime.process import process
from silly_memory.setup.ingest import history, vault
from silly_memory.setup.ingest.sources import Batch
from silly_memory.store import events
from silly_memory.store.bank import Bank
from silly_memory.store.fact import NOTE
from silly_memory.store.project import Project
from silly_memory.tools.transcripts.base import Warn

if TYPE_CHECKING:
    from silly_memory.store.jsonl import Record

Progress = Callable[[str, int, int], None]  # what is being done, how much of it is, and how much there is
PARTS_PER_STEP = 10


def ingest(batch: Batch, progress: Progress, warn: Warn) -> Record:
    project, intake = batch.project, history.Intake(batch.project)
    before, done = _lines(project), 0
    for number, part in enumerate(history.in_order(_events(batch, intake, progress, warn)), 1):
        project.create()
        events.spool(project.store, part)
        done += len(part)
        if number % PARTS_PER_STEP == 0:
            process(project)
            progress("Learning from turns", done, intake.added)
    if batch.pages:
        project.create()
    copied = vault.copy(project.store, batch.pages, intake.stones, warn) if batch.pages else 0
    if project.store.exists():
        process(project)
    return {
        "project": project.root,
        "sessions": len(intake.sessions),
        "turns": intake.added,
        "known": intake.repeated,
        "pages": copied,
        "facts": len(_lines(project) - before),
    }


def _events(batch: Batch, intake: history.Intake, progress: Progress, warn: Warn) -> Iterator[Record]:
    for number, transcript in enumerate(batch.transcripts, 1):
        try:
            yield from intake.events(transcript)
        except (SillyMemoryError, OSError) as error:
            warn(f"skipped a transcript: {error}")
        progress("Reading transcripts", number, len(batch.transcripts))


def _lines(project: Project) -> set[str]:
    stores = (store for store in project.readable_stores() if store.exists())
    return {fact.id for store in stores for fact in Bank(store).read().all(["active"]) if fact.kind != NOTE}
