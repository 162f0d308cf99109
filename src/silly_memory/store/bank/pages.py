"""Longer notes: a markdown page with front matter is one fact, listed by its summary."""

from __future__ import annotations

import re

from silly_memory.privacy.redact import redact
from silly_memory.store.bank import layout
from silly_memory.store.bank.lines import is_stamped_bullet
from silly_memory.store.bank.wrapped import redact_markdown
from silly_memory.store.fact import NOTE, Fact

LONGEST_SUMMARY = 300
LONGEST_BODY = 100_000
NAMING_KEYS = ("summary", "description", "title", "name", "type")
LONGEST_FRONT_MATTER = 200  # lines
KEY = re.compile(r"([\w-]+):\s*(.*)")
BLOCK_INDICATORS = (">", "|", ">-", "|-")  # in YAML, the value is on the lines below


def front_matter_length(lines: list[str]) -> int:
    """Lines that front matter takes up; a ruled-off list of bullets is not front matter."""
    if len(lines) < 2:
        return 0
    rule, first_property = lines[:2]
    if rule.strip() != "---" or not KEY.match(first_property):
        return 0
    for length, line in enumerate(lines[1:LONGEST_FRONT_MATTER], start=2):
        if is_stamped_bullet(line):
            break  # it was never closed, and a later rule must not make it swallow facts
        if line.strip() in ("---", "..."):
            return length
    return 0


def properties(lines: list[str]) -> dict[str, str]:
    """Top-level keys of front matter. A list or a folded value is joined with spaces."""
    front_matter = lines[: front_matter_length(lines)]
    between_rules = front_matter[1:-1]
    found: dict[str, str] = {}
    name = ""
    for line in between_rules:
        if match := KEY.match(line.rstrip()):
            written_name, value = match.groups()
            name = written_name.lower()
            found[name] = "" if value in BLOCK_INDICATORS else value
        elif name:
            found[name] += " " + line.strip().removeprefix("- ")
    return {name: _unquoted(value.strip()) for name, value in found.items()}


def _unquoted(value: str) -> str:
    return re.sub(r"^([\"'])(.*)\1$", r"\2", value)


def parse(lines: list[str], file: str) -> Fact | None:
    """The note that a file is, unless it is a list of facts that merely has properties."""
    if not layout.in_bank(file) or file.lower() in layout.USUAL_FILES:
        return None
    known = properties(lines)
    if not any(known.get(name) for name in NAMING_KEYS):
        return None
    typed = "".join(lines[front_matter_length(lines) :])
    redacted = redact_markdown(typed)[:LONGEST_BODY]
    body = redacted.replace("\r\n", "\n").strip()
    return Fact(text=_headline(known, file), detail=body, kind=NOTE, file=file, tags=_tags(known), date=_date(known))


def _tags(known: dict[str, str]) -> str:
    written = f"{known.get('type', '')} {known.get('tags', '')}"
    return " ".join(re.findall(r"[^\W\d][\w/-]*", redact(written)))


def _headline(known: dict[str, str], file: str) -> str:
    _, _, file_name = file.rpartition("/")
    without_extension = file_name[: -len(".md")]
    text = known.get("title") or known.get("name") or without_extension
    if summary := known.get("summary") or known.get("description"):
        text += f": {summary}"
    one_line = " ".join(redact(text).split())
    return one_line[:LONGEST_SUMMARY]


def _date(known: dict[str, str]) -> str:
    for name in ("date", "created", "timestamp"):
        if found := re.search(r"\d{4}-\d\d-\d\d", known.get(name, "")):
            return found.group()
    return ""
