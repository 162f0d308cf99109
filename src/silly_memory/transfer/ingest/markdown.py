"""Pages are copied into the bank, and memory files become facts. What was since edited or removed stays so."""

from __future__ import annotations

import re
from functools import cached_property
from pathlib import Path

from silly_memory.errors import SillyMemoryError
from silly_memory.privacy.redact import redact
from silly_memory.store.bank import layout, pages, tombstones
from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import Fact, digest
from silly_memory.store.home import HeldLock
from silly_memory.store.project import Project
from silly_memory.system import files, jsonl
from silly_memory.system.text_file import LINE
from silly_memory.tools import memory_files
from silly_memory.tools.memory_files import HEADING
from silly_memory.tools.memory_places import MemoryFile
from silly_memory.tools.transcripts.base import Warn
from silly_memory.transfer.ingest.sources import Page
from silly_memory.worker import mirroring

# By a copy's name, the digest of its text. Also where each source was copied to.
STATE = mirroring.COPIED_PAGES
FOLDER = f"{layout.BANK}/notes"
RETIRED = ("archived", "superseded", "deprecated")
POINTER = re.compile(r"[-*+]\s+(\[[^\n]*?\]\([^()\s]+\.md\)|[^\s]+\.md\b|\[\[)")
TEMPLATE_NAME = re.compile(r"(?:.*[ _.-])?template|_template.*", re.IGNORECASE)
TEMPLATE_FIELD = re.compile(r"\{\{\s*(?:title|date|time)\b|<%[*_-]?\s*tp\.", re.IGNORECASE)
# Properties that say nothing without a body.
HOUSEKEEPING = {"title", "name", "type", "tags", "aliases", "date", "created", "updated", "modified", "cssclasses"}


class Markdown:
    def __init__(self, project: Project, stones: list[tombstones.Tombstone], warn: Warn) -> None:
        self.project = project
        self.stones = stones
        self.warn = warn
        self.state = jsonl.read_state(project.store.file(STATE))
        self.added: list[str] = []  # the new keys of `state`
        self.copies: dict[str, str] = {}  # the text of each, by its file
        self.facts: list[Fact] = []  # the memories that are new
        self._memories: list[Fact] = []
        self._sources: set[str] = set()  # the files that they are in
        self._followed = {file.path: file for file in mirroring.followed_files(project)}
        self._copied_digests = {str(value) for value in self.state.values()}

    @cached_property
    def _stored(self) -> list[Fact]:
        return Bank(self.project.store).read().all() if self.project.store.exists() else []

    def read(self, page: Page) -> dict[str, int]:
        """Returns how many pages and facts it gives."""
        copies_before = len(self.copies)
        facts_before = len(self.facts)
        try:
            self._read(page)
        except (SillyMemoryError, OSError) as error:
            self.warn(f"skipped a page: {error}")
        return {"pages": len(self.copies) - copies_before, "facts": len(self.facts) - facts_before}

    def has_changes(self) -> bool:
        if self.copies or self.facts or not self._sources:
            return bool(self.copies or self.facts)
        events = {memory.event for memory in self._memories}
        return any(self._was_read(fact) and fact.event not in events for fact in self._stored)

    def _was_read(self, fact: Fact) -> bool:
        return fact.source in self._sources

    def save(self, held: HeldLock) -> None:
        for file, text in self.copies.items():
            files.update(held.store.file(file), text)
        Bank(held.store).change_under(held, lambda edit: mirroring.mirror(edit, self._memories, self._was_read))
        files.write(held.store.file(STATE), jsonl.pretty(self.state))

    def _read(self, page: Page) -> None:
        source = str(page.source.resolve())
        text = mirroring.read(source)
        lines = [line.rstrip("\n") + "\n" for line in LINE.findall(text)]
        if _is_passed_over(page.source, lines):
            return
        if source in self._followed or memory_files.is_one(str(page.source), text):
            self._add_memories(source, text)
            return
        origin = f"source {digest(source)}"
        file = str(self.state.get(origin) or _file_for(page))
        if copy := _as_page(lines, file):
            self._add_copy(origin, file, copy)
        elif pages.front_matter_length(lines) and not _prose(lines):
            self.warn(f"{page.source} has no text, and no properties that say anything; it was left out")

    def _add_memories(self, source: str, text: str) -> None:
        followed = self._followed.get(source)
        found = mirroring.drafts_in(followed or MemoryFile(source), text)
        self.facts += mirroring.unmirrored([*self._stored, *self.facts], found, self.stones)
        self._memories += found
        self._sources.add(mirroring.source_of(source))

    def _add_copy(self, origin: str, file: str, lines: list[str]) -> None:
        page = pages.parse(lines, file)
        if not page or self._is_deleted(page):
            return
        text = tombstones.scrub("".join(lines), self.stones)
        text_digest = digest(text)
        if self.state.get(file) == text_digest:
            self._set(origin, file)
            return
        has_copy_under_other_name = file not in self.state and text_digest in self._copied_digests
        if has_copy_under_other_name:
            return
        path = self.project.store.file(file)
        present = self.copies.get(file) or files.read_text(path)
        if present == text or self._is_untouched(file, present):
            self.copies[file] = text
            self._copied_digests.add(text_digest)
            self._set(file, text_digest)
            self._set(origin, file)
        elif present:
            self.warn(f"{Path(path)} differs from the page being read and was kept; rename either to have both")

    def _is_untouched(self, file: str, present: str) -> bool:
        """Whether the file is as the last ingest left it, or was never written."""
        if file in self.copies:
            return False
        last_digest = self.state.get(file)
        if not present:
            return last_digest is None
        return last_digest == digest(present)

    def _is_deleted(self, page: Fact) -> bool:
        fingerprint = tombstones.Tombstone.of(page.text).fingerprint
        return any(stone.fingerprint == fingerprint for stone in self.stones)

    def _set(self, name: str, value: str) -> None:
        if name not in self.state:
            self.added.append(name)
        self.state[name] = value


def _file_for(page: Page) -> str:
    name = redact(page.name)
    valid_name = name.encode(errors="replace").decode()  # a file's name need not be UTF-8
    return f"{FOLDER}/{valid_name}"


def _is_passed_over(source: Path, lines: list[str]) -> bool:
    return _is_retired(lines) or _is_template(source, lines)


def _is_retired(lines: list[str]) -> bool:
    properties = pages.properties(lines)
    if properties.get("graduated_to"):
        return True
    return properties.get("status", "").lower() in RETIRED


def _is_template(source: Path, lines: list[str]) -> bool:
    """Its fields count only in the front matter, the first line after that, and the headings."""
    if TEMPLATE_NAME.fullmatch(source.stem):
        return True
    body_start = pages.front_matter_length(lines)
    top = lines[: body_start + 1]
    headings = [line for line in lines if HEADING.match(line)]
    return bool(TEMPLATE_FIELD.search("".join(top + headings)))


def _as_page(lines: list[str], file: str) -> list[str]:
    """Under front matter that names it, lest its bullets be read as facts. An index gives nothing."""
    properties = pages.properties(lines)
    page = lines
    has_summary = properties.get("summary") or properties.get("description")
    if not has_summary:
        prose_lines = _prose(lines)
        if not prose_lines and (summary := _told_by_properties(properties)):
            page = _with_property(page, "summary", summary)
        elif all(POINTER.match(line) for line in prose_lines):
            return []
    if links := _links(properties):
        page = [*page, "\n", f"Related: {links}\n"]
    if any(properties.get(key) for key in pages.NAMING_KEYS):
        return page
    return _with_property(page, "title", _page_title(lines, file))


def _links(properties: dict[str, str]) -> str:
    """mnemo keeps them in the front matter."""
    names = re.findall(r"[\w.-]+", properties.get("links", ""))
    return ", ".join(f"[[{name}]]" for name in names)


def _page_title(lines: list[str], file: str) -> str:
    for line in _body(lines):
        if heading := HEADING.match(line):
            return heading["title"].strip()
    return Path(file).stem


def _body(lines: list[str]) -> list[str]:
    """The lines after the front matter."""
    start = pages.front_matter_length(lines)
    return lines[start:]


def _prose(lines: list[str]) -> list[str]:
    stripped = [line.strip() for line in _body(lines)]
    return [line for line in stripped if line and not HEADING.match(line)]


def _told_by_properties(properties: dict[str, str]) -> str:
    told = []
    for name, value in properties.items():
        if value and name not in HOUSEKEEPING:
            told.append(f"{name}: {value}")
    return ", ".join(told)


def _with_property(lines: list[str], name: str, value: str) -> list[str]:
    quoted = value.replace('"', "'")
    line = f'{name}: "{quoted}"\n'
    length = pages.front_matter_length(lines)
    if not length:
        return ["---\n", line, "---\n", *lines]
    closing_rule = length - 1
    return [*lines[:closing_rule], line, *lines[closing_rule:]]
