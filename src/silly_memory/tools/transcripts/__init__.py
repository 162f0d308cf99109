"""Past conversations, as each tool keeps them. One reader for each format, listed in `READERS`."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from pathlib import Path

from silly_memory.store.index import external_database
from silly_memory.tools.transcripts import (
    claude_code_reader,
    claude_mem_reader,
    codex_reader,
    copilot_reader,
    cursor_database_reader,
    cursor_transcript_reader,
    gemini_reader,
    hermes_reader,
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
    cursor_database_reader,
    cursor_transcript_reader,
    claude_mem_reader,
    plain_reader,
)
# In a folder, these are expected to be transcripts. Text and JSON files are tried too, but most are something else.
SUFFIXES = (".jsonl", ".ndjson", ".db", ".sqlite", ".vscdb")
OTHER_SUFFIXES = (".json", ".txt", ".md")
COMPRESSED = (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh", b"PK\x03\x04")  # gzip, zstd, xz, bzip2, zip
UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
DATABASES = {
    "blobs": "a chat store of Cursor's command line, which is not read; its agent transcripts are",
    "ItemTable": "an editor's state for one folder, which is not read; Cursor's chats are in globalStorage/state.vscdb",
}
UNKNOWN = "not a transcript of a known tool, nor JSON Lines of {session, ref, time, speaker, text}"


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


def what_it_is(path: Path) -> str:
    """For a file that no reader takes."""
    with path.open("rb") as file:
        start = file.read(len(external_database.MAGIC))
    if start.startswith(COMPRESSED):
        return "compressed; unpack it, and name the result"
    if start.startswith(UTF_16):
        return "UTF-16 text; save it as UTF-8"
    if start != external_database.MAGIC:
        return UNKNOWN
    tables = external_database.tables(path)
    for table, description in DATABASES.items():
        if table in tables:
            return description
    return "a SQLite database of a kind that is not read"
