"""Turning transcripts into one project's events: redacted as a hook's are, each only once, and oldest first."""

from __future__ import annotations

import json
import math
import os
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import IO

from silly_memory.hook import capture
from silly_memory.learn import shown_notes
from silly_memory.learn.echoes import Redactor
from silly_memory.store.bank import ledger, tombstones
from silly_memory.store.fact import digest, key
from silly_memory.store.home import Store
from silly_memory.store.log import events, unrecorded
from silly_memory.store.project import Project
from silly_memory.store.types import Event, EventFields, EventKind
from silly_memory.system import files, jsonl
from silly_memory.tools.transcripts.base import ASSISTANT, SHOWN, USER, Step, ToolUse, Transcript, TranscriptTurn
from silly_memory.tools.transcripts.json_lines import as_dict
from silly_memory.transfer.ingest.sources import FoundTranscript

WHOLE_FILES = ".ingested-files.json"  # by a digest of its path: a log's signature, its turns and the last one's id
LONGEST_LABEL = 200
TIME_DIGITS = 6  # after the point
KINDS = (*events.TURNS, "command", "edit", "plan")
COMPARED = 200  # characters of a turn; two records of it may differ in how they end
OFFSETS = 2**48  # more than any file has bytes
MICROSECONDS_PER_SECOND = 1e6


class Intake:
    """Decides which steps become events. Ask `admits` only when all are read: a fork copies its parent's turns."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.known = Known(project.store)
        self.stones = ledger.standing(project.store)
        self._is_unrecorded = lru_cache(maxsize=None)(partial(unrecorded.holds, project.home))
        self.barred: set[str] = set()
        self.shown: list[TranscriptTurn] = []  # what the agent saw in the sessions that have something new
        self.whole_files = jsonl.read_state(project.store.file(WHOLE_FILES))
        self.turns_read = 0
        self.fresh = 0

    def events(self, found: FoundTranscript) -> Iterator[Event]:
        """A log that is as it was, and that was stored whole, is not read again."""
        name = digest(str(found.source))
        signature = files.signature(str(found.source))
        last = as_dict(self.whole_files.get(name))
        if last.get("signature") == signature and str(last.get("last")) in self.known.stored:
            self.turns_read += last["turns"] if isinstance(last.get("turns"), int) else 0
            return
        turn_ids = []
        for event, is_new in self._sifted(found):
            if event["kind"] in events.TURNS:
                turn_ids.append(event["id"])
            if is_new:
                yield event
        # What is barred must be met on each run, since a new fork may have copied it.
        if turn_ids and found.source.suffix == ".jsonl" and self.barred.isdisjoint(turn_ids):
            self.whole_files[name] = {"signature": signature, "last": turn_ids[-1], "turns": len(turn_ids)}

    def finish(self) -> None:
        """Call it once all the events are stored."""
        if self.whole_files and self.project.store.exists():
            files.update(self.project.store.file(WHOLE_FILES), jsonl.dump([self.whole_files]).decode())

    def _sifted(self, found: FoundTranscript) -> Iterator[tuple[Event, bool]]:
        """Each, and whether it is to be stored."""
        repeats: Counter[int] = Counter()
        follows_copied_prompt = False  # a copy may word the reply differently, but it is the same turn
        for event, step in self._all_events(found):
            is_new = event["id"] not in self.known.ids
            was_copied = self.known.was_copied(event, repeats) and is_new
            if event["kind"] == "prompt":
                follows_copied_prompt = was_copied and found.transcript.is_copy
            is_in_copied_turn = follows_copied_prompt and "speaker" not in event
            if self._is_barred(event, aside=isinstance(step, TranscriptTurn) and step.aside):
                self.barred.add(event["id"])
                is_new = False
            is_new = is_new and not was_copied and not is_in_copied_turn
            if is_new:
                self.known.add(event)
                self.fresh += 1
            yield _as_history(event, found, step), is_new

    def record_shown(self) -> None:
        """Before the turns are learned from, so that a reply which only repeats a planted note teaches nothing."""
        while self.shown:
            turn = self.shown.pop()
            shown_notes.record(self.project.store, _label(turn.session), turn.text)

    def admits(self, event_id: str) -> bool:
        return event_id not in self.barred

    def _is_barred(self, event: Event, aside: bool) -> bool:
        return self.known.was_hooked(event, aside) or self._is_unrecorded(event["session"])

    def _all_events(self, found: FoundTranscript) -> Iterator[tuple[Event, Step]]:
        sessions: defaultdict[str, _Secrets] = defaultdict(lambda: _Secrets(self.project))
        shown = []
        fresh_before = self.fresh
        for step in found.transcript.steps:
            secrets = sessions[step.session]
            if isinstance(step, TranscriptTurn) and step.speaker == SHOWN:
                secrets.unseen.append(step)
                shown.append(step)
            elif isinstance(step, TranscriptTurn):
                self.turns_read += 1
                yield self._turn(found, step, secrets), step
            elif not found.author:
                for event in self._activity(found.transcript, step, secrets):
                    yield event, step
        if self.fresh > fresh_before:
            self.shown += shown

    def _turn(self, found: FoundTranscript, turn: TranscriptTurn, secrets: _Secrets) -> Event:
        speaker = _label(turn.speaker)
        ref = _label(turn.ref)
        clean = capture.prompt_text if speaker == USER else capture.reply_text
        text = clean(turn.text, secrets.redactor)
        identity = turn.key
        if not identity:  # it is known by its start, whatever else the session has since had masked
            opening = text if text == turn.text else capture.redacted(turn.text, events.LONGEST["text"])
            identity = f"{_label(turn.session)}\n{ref}\n{turn.at}\n{speaker}\n{opening}"
        if secrets.unseen and _id(found.transcript, identity) not in self.known.stored:
            text = clean(turn.text, secrets.caught_up())
        fields: EventFields = {"text": text}
        if speaker == USER:
            fields.update(_place(found, turn))
        elif speaker != ASSISTANT:
            fields["speaker"] = speaker
        if turn.branch:
            fields["branch"] = _label(turn.branch)
        if ref:
            fields["ref"] = ref
        return self._event("prompt" if speaker == USER else "reply", found.transcript, turn, identity, fields)

    def _activity(self, transcript: Transcript, use: ToolUse, secrets: _Secrets) -> Iterator[Event]:
        identity = f"{use.key}\n{use.call.command}"
        use.call.cwd = os.path.join(transcript.folder or self.project.root, use.call.cwd)
        if _id(transcript, f"{identity}\n0") in self.known.stored:
            secrets.unseen.append(use)
            return
        for number, (kind, fields) in enumerate(capture.activity(self.project, use.call, secrets.caught_up())):
            yield self._event(kind, transcript, use, f"{identity}\n{number}", fields)

    def _event(self, kind: EventKind, transcript: Transcript, step: Step, identity: str, fields: EventFields) -> Event:
        for name in ("text", "command", "output", "path"):
            if name in fields:
                fields[name] = tombstones.scrub(fields[name], self.stones)
        now = time.time()
        when = min(step.at or now, now)
        return {
            "id": _id(transcript, identity),
            "at": round(when, TIME_DIGITS),
            "kind": kind,
            "tool": transcript.tool,
            "session": _label(step.session),
            **fields,
        }


def _id(transcript: Transcript, identity: str) -> str:
    return events.ingested_id(f"{transcript.tool}\n{identity}", is_copy=transcript.is_copy)


class _Secrets:
    """What was masked in one session so far. Steps that give no event are searched only once a later one does."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.redactor = Redactor()
        self.unseen: list[Step] = []

    def caught_up(self) -> Redactor:
        for step in self.unseen:
            if isinstance(step, ToolUse):
                list(capture.activity(self.project, step.call, self.redactor))
            else:
                capture.reply_text(step.text, self.redactor)
        self.unseen.clear()
        return self.redactor


def _place(found: FoundTranscript, turn: TranscriptTurn) -> EventFields:
    fields: EventFields = {}
    if found.checkout:
        fields["checkout"] = found.checkout
    if found.folder:
        fields["folder"] = found.folder
    if turn.unattended:
        fields["unattended"] = True
    return fields


def _as_history(event: Event, found: FoundTranscript, step: Step) -> Event:
    """Someone else's turn, or one that was taken back, gets a speaker that teaches nothing."""
    if isinstance(step, ToolUse) or not (found.author or step.rewound):
        return event
    whose = f"{_label(found.author)}'s chat" if found.author else "rewound"
    return {**event, "kind": "reply", "speaker": f"{_label(step.speaker)} ({whose})"}


@lru_cache(maxsize=64)
def _label(text: str) -> str:
    return capture.redacted(text, LONGEST_LABEL)


class Known:
    """What a store already has: from the hooks, from an earlier ingest, or from another record of the same session."""

    def __init__(self, store: Store) -> None:
        self.ids: set[str] = set()
        self.hooked_since: dict[tuple[str, str], float] = {}
        self.hooked: set[int] = set()
        self.originals: set[tuple[str, str]] = set()  # sessions read from the tool's own transcript
        self.copied: Counter[int] = Counter()  # how often each wording was read from a copy
        if store.exists():
            with store.lock():  # so that no part moves between being listed and being read
                for event in events.stream(store, KINDS):
                    self.add(event)
        self.stored = frozenset(self.ids)  # without those that this run adds

    def add(self, event: Event) -> None:
        if not event["id"].startswith(events.INGESTED):
            self._add_hooked(event)
            return
        self.ids.add(event["id"])
        if event["id"].startswith(events.COPIED):
            self.copied[wording(event)] += 1
        else:
            self.originals.add(_session(event))

    def _add_hooked(self, event: Event) -> None:
        session = _session(event)
        since = self.hooked_since.get(session, math.inf)
        self.hooked_since[session] = min(event["at"], since)
        if event["kind"] in events.TURNS:
            self.hooked.add(wording(event))

    def was_hooked(self, event: Event, aside: bool) -> bool:
        """A transcript can date a turn a moment before the hook does, so the first one is known by its words.

        So is an aside, which the hooks may have missed though they were running.
        """
        since = self.hooked_since.get(_session(event))
        if since is None:
            return False
        if wording(event) in self.hooked:
            return True
        return event["at"] >= since and not aside

    def was_copied(self, event: Event, repeats: Counter[int]) -> bool:
        """Whether another record of the session gave this turn. `repeats` counts this record's wordings so far."""
        if event["kind"] not in events.TURNS or "speaker" in event:
            return False
        is_copy = event["id"].startswith(events.COPIED)
        if is_copy and _session(event) in self.originals:
            return True
        if not is_copy and not self.copied:
            return False
        words = wording(event)
        repeats[words] += 1
        return repeats[words] <= self.copied[words]


def wording(event: Event) -> int:
    opening = event.get("text", "")[:COMPARED]
    return hash((_session(event), key(opening)))


def _session(event: Event) -> tuple[str, str]:
    return event["tool"], event["session"]


def in_order(found: Iterable[Event]) -> Iterator[list[Event]]:
    """Batches, oldest first, so that a later decision replaces an earlier one whichever file held it.

    The events wait in a file with no name; memory holds one number for each, made of its time and its place there.
    """
    with tempfile.TemporaryFile() as staged:
        places = []
        for event in found:
            microseconds = int(event["at"] * MICROSECONDS_PER_SECOND)
            places.append(microseconds * OFFSETS + staged.tell())
            staged.write(jsonl.dump([event]))
        places.sort()
        for start in range(0, len(places), events.PART_EVENTS):
            batch = places[start : start + events.PART_EVENTS]
            yield [_event_at(staged, place % OFFSETS) for place in batch]


def _event_at(file: IO[bytes], offset: int) -> Event:
    file.seek(offset)
    event: Event = json.loads(file.readline())
    return event
