"""Past conversations, as each tool keeps them. One reader for each format, listed in `READERS`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from silly_memory.tools.transcripts import (
    claude_code_reader,
    claude_mem_reader,
    codex_reader,
    copilot_reader,
    cursor_database_reader,
    cursor_transcript_reader,
    gemini_reader,
    hermes_reader,
    opencode_one_reader,
    opencode_reader,
    plain_reader,
    specstory_reader,
)
from silly_memory.tools.transcripts.base import Reader
from silly_memory.tools.transcripts.json_lines import opening

READERS: tuple[Reader, ...] = (
    specstory_reader,  # first, since a saved chat may quote records of any other format
    claude_code_reader,
    codex_reader,
    copilot_reader,
    gemini_reader,
    hermes_reader,
    opencode_reader,
    opencode_one_reader,
    cursor_database_reader,
    cursor_transcript_reader,
    claude_mem_reader,
    plain_reader,
)
# In a folder, these are expected to be transcripts. Text and JSON files are tried too, but most are something else.
SUFFIXES = (".jsonl", ".ndjson", ".db", ".sqlite", ".vscdb")
OTHER_SUFFIXES = (".json", ".txt", ".md")


def on_this_machine() -> Iterator[Path]:
    for reader in READERS:
        yield from sorted(reader.paths())


def in_project(root: str) -> list[Path]:
    return sorted(specstory_reader.paths_in(root))


def reader_for(path: Path) -> Reader | None:
    """The reader that knows this file by its content."""
    is_markdown = path.suffix.lower() == ".md"
    records = [] if is_markdown else opening(path)
    for reader in READERS:
        if reader.recognises(path, records):
            return reader
    return None


def clues(root: str) -> list[str]:
    """What the formats that keep no folder would say of a session that ran in `root`."""
    return [reader.clue(root) for reader in (gemini_reader, cursor_transcript_reader, claude_mem_reader)]
