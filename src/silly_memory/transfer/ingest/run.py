"""Ingesting one project's batch. Stopped at any point, the next run takes up what is missing."""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from silly_memory.errors import SillyMemoryError
from silly_memory.store.home import LOCK_SECONDS, Home
from silly_memory.store.log import events
from silly_memory.store.project import Project
from silly_memory.store.types import Event
from silly_memory.system import Lock
from silly_memory.system.jsonl import Record
from silly_memory.tools.transcripts.base import Warn
from silly_memory.transfer.ingest.intake import Intake, in_order
from silly_memory.transfer.ingest.last_run import Recorder
from silly_memory.transfer.ingest.markdown import Markdown
from silly_memory.transfer.ingest.sources import FoundTranscript, Page, ProjectBatch
from silly_memory.worker import commits, mirroring
from silly_memory.worker.process import learn_pending, process

Progress = Callable[[str, int, int], None]  # what is being done, how much of it is, and how much there is
PARTS_PER_STEP = 10


class PreviewedTurn(NamedTuple):
    source: Path
    session: str
    event_id: str


def only_ingest(home: Home) -> Lock:
    """Two at once would each find the same turns new."""
    os.makedirs(home.path, mode=0o700, exist_ok=True)
    return Lock(home.file(".ingest.lock"), LOCK_SECONDS)


class IngestRun:
    """One command, given in the project `here`. It may cover several projects."""

    def __init__(self, here: Project, progress: Progress, warn: Warn) -> None:
        self.here = here
        self.progress = progress
        self.warn = warn
        self.started = time.time()

    def ingest(self, batch: ProjectBatch) -> Record:
        project = batch.project
        with only_ingest(project.home):
            # What would have happened without this run is not recorded as its doing.
            followed = mirroring.follow(project, asked=True, warn=self.warn)
            messages = 0
            if batch.has_commits:
                project.create()
                messages = commits.read_new(project)
            process(project)
            intake = Intake(project)
            recorder = Recorder(project, self.started, self.here.root)
            turns = self._add_events(batch, intake, recorder)
            intake.finish()
            pages = self._add_markdown(batch, intake, recorder)
            process(project)
            facts = recorder.finish()
        return {**_result(project, intake, turns, pages, facts + followed), "commits": messages}

    def preview(self, batch: ProjectBatch) -> Record:
        """The same without changing anything, and with what each file would give. Its facts are memories alone."""
        intake = Intake(batch.project)
        markdown = Markdown(batch.project, intake.stones, self.warn)
        turns = self._preview_turns(batch, intake)
        by_source = Counter(turn.source for turn in turns)
        by_session = Counter(turn.session for turn in turns)
        sources = [{"path": str(source), "turns": count} for source, count in by_source.items()]
        followed = [Page(Path(file.path), "") for file in mirroring.followed_files(batch.project)]
        for page in [*followed, *batch.pages]:
            counts = markdown.read(page)
            if any(counts.values()):
                sources.append({"path": str(page.source), **counts})
        result = _result(batch.project, intake, by_session, len(markdown.copies), len(markdown.facts))
        result["sources"] = sources
        return result

    def _preview_turns(self, batch: ProjectBatch, intake: Intake) -> list[PreviewedTurn]:
        fresh = []
        for found in self._in_turn(batch):
            for event in self._events(intake, found):
                if event["kind"] in events.TURNS:
                    fresh.append(PreviewedTurn(found.source, event["session"], event["id"]))
        return [turn for turn in fresh if intake.admits(turn.event_id)]

    def _add_events(self, batch: ProjectBatch, intake: Intake, recorder: Recorder) -> Counter[str]:
        """Returns how many turns each session gave."""
        added: Counter[str] = Counter()
        parts = in_order(self._all_events(batch, intake))
        for number, part in enumerate(parts, 1):
            admitted = [event for event in part if intake.admits(event["id"])]
            if not admitted:
                continue
            batch.project.create()
            intake.record_shown()
            recorder.note(events=[event["id"] for event in admitted])
            events.spool(batch.project.store, admitted)
            for event in admitted:
                if event["kind"] in events.TURNS:
                    added[event["session"]] += 1
            if number % PARTS_PER_STEP == 0:
                learn_pending(batch.project)
                self.progress("Learning from events", number * events.PART_EVENTS, intake.fresh)
        return added

    def _all_events(self, batch: ProjectBatch, intake: Intake) -> Iterator[Event]:
        for found in self._in_turn(batch):
            yield from self._events(intake, found)

    def _in_turn(self, batch: ProjectBatch) -> Iterator[FoundTranscript]:
        """A tool's own transcripts come before copies of them."""
        ordered = sorted(batch.transcripts, key=lambda found: found.transcript.is_copy)
        for number, found in enumerate(ordered, 1):
            yield found
            self.progress("Reading transcripts", number, len(batch.transcripts))

    def _events(self, intake: Intake, found: FoundTranscript) -> Iterator[Event]:
        before = intake.turns_read
        try:
            yield from intake.events(found)
        except (SillyMemoryError, OSError) as error:
            self.warn(f"skipped a transcript: {error}")
            return
        if intake.turns_read == before:
            self.warn(f"{found.source} has a session with no prompt or reply that could be read")

    def _add_markdown(self, batch: ProjectBatch, intake: Intake, recorder: Recorder) -> int:
        """Returns how many pages were written."""
        markdown = Markdown(batch.project, intake.stones, self.warn)
        for page in batch.pages:
            markdown.read(page)
        if markdown.has_changes():
            batch.project.create()
            refreshed = len(markdown.copies.keys() - set(markdown.added))
            memories = [fact.event for fact in markdown.facts]
            recorder.note(markdown_keys=markdown.added, refreshed_pages=refreshed, events=memories)
            with batch.project.store.lock() as held:
                markdown.save(held)
        return len(markdown.copies)


def _result(project: Project, intake: Intake, turns_by_session: Counter[str], pages: int, facts: int) -> Record:
    turns = sum(turns_by_session.values())
    return {
        "project": project.root,
        "sessions": len(turns_by_session),
        "turns": turns,
        "skipped": intake.turns_read - turns,
        "pages": pages,
        "facts": facts,
        "commits": 0,
    }
