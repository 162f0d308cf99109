"""The journal: one note page in the bank for each day."""

from __future__ import annotations

import re
import time

from silly_memory.errors import UsageError
from silly_memory.privacy.redact import redact
from silly_memory.store.bank import layout, pages
from silly_memory.store.fact import day
from silly_memory.store.home import Store
from silly_memory.system.text_file import TextFile

FOLDER = f"{layout.BANK}/daily/"
ENTRY_START = re.compile(r"^(?=[-*+] \d\d:\d\d\b)", re.MULTILINE)
LONGEST_ENTRY = 20_000
LONGEST_SUMMARY = 160


def todays_file() -> str:
    return f"{FOLDER}{day()}.md"


def joined(page: str, other: str) -> str:
    """`page` with the entries and the opening lines that only another copy of it has. Entries go by their time."""
    opening, *entries = (part.rstrip() for part in ENTRY_START.split(page.replace("\r\n", "\n")))
    other_opening, *other_entries = (part.rstrip() for part in ENTRY_START.split(other.replace("\r\n", "\n")))
    other_lines = other_opening.split("\n")
    known = opening.split("\n")
    prose = [line for line in other_lines[pages.front_matter_length(other_lines) :] if line and line not in known]
    for entry in other_entries:
        shorter = next((number for number, ours in enumerate(entries) if entry.startswith(ours + "\n")), None)
        if any(f"{ours}\n".startswith(entry + "\n") for ours in entries):
            continue
        if shorter is None:
            entries.append(entry)
        else:
            entries[shorter] = entry
    entries.sort(key=lambda entry: entry[len("- ") : len("- 00:00")])
    return "\n".join([opening, *prose, "", *entries, ""])


def append(store: Store, text: str) -> None:
    if len(text) > LONGEST_ENTRY:
        raise UsageError(
            f"an entry holds at most {LONGEST_ENTRY:,} characters; save it as a page and `memory ingest` that"
        )
    lines = [line.rstrip() for line in redact(text).strip().splitlines()]
    if not lines:
        raise UsageError("the entry is empty")
    first, *rest = lines
    bullet = f"- {time.strftime('%H:%M')} {first}"
    detail = [f"  {line}".rstrip() for line in rest]
    with store.lock():
        page = TextFile(store.file(todays_file()))
        earlier = page.text.rstrip("\r\n")
        above = [earlier] if earlier.strip() else _front_matter(first)
        page.write(page.newline.join([*above, bullet, *detail, ""]))


def _front_matter(first_line: str) -> list[str]:
    """In a folded block, any text is plain text to YAML."""
    properties = ["type: daily", f"title: Journal {day()}", f"date: {day()}"]
    if first_line.strip("-. "):
        properties += ["summary: >-", f"  {first_line[:LONGEST_SUMMARY]}"]
    return ["---", *properties, "---", ""]
