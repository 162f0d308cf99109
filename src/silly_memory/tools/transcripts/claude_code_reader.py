"""Claude Code: `projects/<slug>/<session>.jsonl`, with its own memory pages in `projects/<slug>/memory/`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from silly_memory.tools.claude_code import NAME, wiring
from silly_memory.tools.transcripts.base import ASSISTANT, USER, Step, Transcript, TranscriptTurn, Warn, spoken
from silly_memory.tools.transcripts.claude_code_queue import PromptQueue
from silly_memory.tools.transcripts.claude_code_results import ToolResults
from silly_memory.tools.transcripts.json_lines import blocks, records, string_at, text_of, timestamp, value_at

if TYPE_CHECKING:
    from silly_memory.system.jsonl import Record

NOT_SPOKEN = ("isSidechain", "isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isApiErrorMessage")


def _projects() -> Path:
    return Path(wiring().folder, "projects")


def paths() -> Iterator[Path]:
    for path in _projects().glob("*/*.jsonl"):
        if not path.name.startswith("agent-"):
            yield path


def recognises(path: Path, opening: list[Record]) -> bool:
    return any("sessionId" in record and "type" in record for record in opening)


def read(path: Path, warn: Warn) -> Iterator[Transcript]:
    yield Transcript(NAME, _first_folder(path), spoken(_steps(path)))


def _first_folder(path: Path) -> str:
    for record in records(path):
        if folder := string_at(record, "cwd"):
            return folder
    return ""


def _steps(path: Path) -> Iterator[Step]:
    results = ToolResults()
    queue = PromptQueue()
    for record in records(path):
        message = record.get("message")
        content = blocks(value_at(message, "content"))
        if any(map(record.get, NOT_SPOKEN)):
            queue.recorded(text_of(content))  # the host queues prompts of its own too
            continue
        kind = record.get("type")
        attachment = record.get("attachment")
        session = string_at(record, "sessionId") or path.stem
        when = timestamp(record.get("timestamp"))
        turn = TranscriptTurn(session, USER, "", when, string_at(record, "uuid"))
        if kind == "assistant" and value_at(message, "model") != "<synthetic>":
            results.expect(content)
            yield turn._replace(speaker=ASSISTANT, text=text_of(content))
        elif _has_tool_result(content):
            yield from results.steps(record, content, turn)
        elif kind == "user":
            prompt = text_of(content)
            queue.recorded(prompt)
            yield turn._replace(text=_if_typed(record, prompt))
        elif _is_queued_prompt(attachment):
            prompt = text_of(value_at(attachment, "prompt"))
            queue.recorded(prompt)
            yield turn._replace(text=_if_typed(attachment, prompt), aside=True)
        elif kind == "queue-operation":
            queue.follow(record, turn)
    yield from queue.taken


def _has_tool_result(content: list[object]) -> bool:
    return any(value_at(block, "type") == "tool_result" for block in content)


def _is_queued_prompt(attachment: object) -> bool:
    if value_at(attachment, "type") != "queued_command":
        return False
    return value_at(attachment, "commandMode") in ("prompt", None)


def _if_typed(record: object, prompt: str) -> str:
    """The prompt, or nothing if its record says that no person typed it."""
    origin = string_at(record, "origin", "kind")
    if value_at(record, "isMeta") or origin not in ("", "human"):
        return ""
    return prompt
