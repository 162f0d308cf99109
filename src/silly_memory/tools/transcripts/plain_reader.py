"""JSON Lines of {session, ref, time, speaker, text}, for conversations from anywhere else."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from silly_memory.system.jsonl import Record
from silly_memory.tools.transcripts.base import USER, Transcript, TranscriptTurn, Warn
from silly_memory.tools.transcripts.json_lines import LONGEST_LINE, MEGABYTE, numbered_records, string_at, timestamp

NAME = "transcript"
MOST_WARNINGS = 5


def paths() -> Iterator[Path]:
    return iter(())


def recognises(path: Path, opening: list[Record]) -> bool:
    for record in opening:
        fields = _fields(record)
        if "speaker" in fields or "text" in fields:
            return True
    return False


def read(path: Path, warn: Warn) -> Iterator[Transcript]:
    yield Transcript(NAME, "", _turns(path, warn))


def _turns(path: Path, warn: Warn) -> Iterator[TranscriptTurn]:
    skipped = 0
    for number, record in numbered_records(path):
        fields = _fields(record or {})
        if problem := _problem(fields):
            skipped += 1
            if skipped <= MOST_WARNINGS:
                warn(f"{path} line {number} was skipped: {problem}")
        elif fields["text"].strip():
            yield _turn(fields, path)
    if skipped > MOST_WARNINGS:
        warn(f"{path}: {skipped - MOST_WARNINGS} more lines were skipped")


def _fields(record: Record) -> Record:
    fields = {}
    for name, value in record.items():
        if value is not None:
            fields[name.strip().lower()] = value
    return fields


def _problem(fields: Record) -> str | None:
    if not fields:
        return f"it must be one JSON object, in UTF-8 and under {LONGEST_LINE // MEGABYTE} MB"
    speaker = string_at(fields, "speaker").strip()
    if not speaker or not isinstance(fields.get("text"), str):
        return 'it needs "speaker" and "text", as strings'
    time = fields.get("time", "")
    if time != "" and timestamp(time) is None:
        return 'its "time" must look like 2026-03-04T09:30:00Z, or count seconds since 1970'
    return None


def _turn(fields: Record, path: Path) -> TranscriptTurn:
    speaker = fields["speaker"].strip()
    return TranscriptTurn(
        session=str(fields.get("session", "")) or path.stem,
        speaker=USER if speaker.lower() == USER else speaker,
        text=fields["text"],
        at=timestamp(fields.get("time")),
        ref=str(fields.get("ref", "")),
    )
