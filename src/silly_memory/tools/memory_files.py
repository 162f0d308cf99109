"""The memories in an agent's memory file.

A file is one memory. An index such as `MEMORY.md` holds several: one for each section, and one for each entry that
stands under no heading. No item of a list is ever parted from its heading or from the words that lead into it.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from silly_memory.store import likeness
from silly_memory.store.bank import pages
from silly_memory.store.bank.lines import BULLET
from silly_memory.store.fact import LONGEST_TEXT
from silly_memory.store.log.code_blocks import fence_after

INDEXES = ("memory.md", "memory_summary.md")
USUAL_LENGTH = 400  # a memory takes in no further paragraph beyond this
MORE = " …"
HEADING = re.compile(r"(?P<level>#{1,6})\s+(?P<title>\S.*)")
BOX = re.compile(r"\[(?P<mark>[ xX])\]\s+")
BOLD = re.compile(r"(?<![\w/*])\*\*(?P<words>[\w`][^*]{0,200})\*\*")
COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# A line of an index, such as `[Title](file.md) — why`, and one of a template, such as `Owner: TBD`.
POINTER = re.compile(r"(?:See:? )?(?:\[[^\]]*\]\([^():]+\.md\)|(?:`?[\w.-]+\.md`?|\[\[[^\]]+\]\])\s*(?:$|[—–-] ))")
PLACEHOLDER = re.compile(r"\[[^\]]*\]|\{\{.*\}\}|TBD|TODO|N/A|None(?: yet)?|\.\.\.", re.IGNORECASE)
REASONS = ("Why:", "How to apply:")  # in Claude Code's files, these follow the fact
DEEPEST = 20


class Remembered(NamedTuple):
    text: str
    detail: str = ""  # all of it, where the text is only its start


@dataclass
class _Item:
    """A paragraph or a bullet, with the list below it."""

    heading: str
    indent: int  # a paragraph's is -1
    lines: list[str]
    below: list[_Item] = field(default_factory=list)

    def told(self) -> str:
        words = _plain(" ".join(self.lines))
        _, _, value = words.rpartition(": ")
        if POINTER.match(words) or PLACEHOLDER.fullmatch(value) or not any(map(str.isalnum, words)):
            words = ""
        listed = "; ".join(told.removesuffix(".") for item in self.below if (told := item.told()))
        if not listed:
            return "" if self.below and words.endswith(":") else words
        if not words:
            return listed
        lead_in = words.rstrip(":.")
        return f"{lead_in}: {listed}" if self.indent < 0 else f"{lead_in} ({listed})"


class _Entry(NamedTuple):
    heading: str
    text: str
    is_bullet: bool


def is_one(path: str, text: str) -> bool:
    """Beside an index, a page that names itself is part of a vault."""
    *folders, name = path.split(os.sep)
    if name.lower() in INDEXES or folders[-1:] == ["memory"] or "memory-bank" in folders[-2:]:
        return True
    is_beside_index = os.path.isfile(os.path.join(os.path.dirname(path), "MEMORY.md"))
    return is_beside_index and not pages.front_matter_length(text.splitlines())


def memories(path: str, text: str) -> list[Remembered]:
    lines = text.lstrip().splitlines()
    items = _items("\n".join(lines[pages.front_matter_length(lines) :]))
    entries = [_Entry(item.heading, told, item.indent >= 0) for item in items if (told := item.told())]
    if os.path.basename(path).lower() in INDEXES:
        return [_cut(_joined(run), "") for run in _runs(entries)]
    description = pages.properties(lines).get("description", "")
    return [_whole(description, entries)] if description or entries else []


def _whole(description: str, entries: list[_Entry]) -> Remembered:
    """Told by its description and as much of its start as is short."""
    said = [_Entry("", description, False)] if description else []
    if said and entries and likeness.are_alike(description, entries[0].text):
        said = []
    taken = 0
    for entry in entries:
        if said and (entry.text.startswith(REASONS) or len(_joined([*said, entry])) > USUAL_LENGTH):
            break
        said.append(entry)
        taken += 1
    if taken == len(entries):
        return _cut(_joined(said), "")
    detail = "\n".join(_joined([entry]) for entry in entries)
    return _cut(_joined(said), detail[: pages.LONGEST_BODY])


def _cut(text: str, detail: str) -> Remembered:
    longest = LONGEST_TEXT - len(MORE)
    if len(text) > longest:
        return Remembered(text[:longest] + MORE, detail or text[: pages.LONGEST_BODY])
    return Remembered(text + MORE if detail else text, detail)


def _runs(entries: list[_Entry]) -> Iterator[list[_Entry]]:
    """A long section gives several."""
    for heading, section in groupby(entries, lambda entry: entry.heading):
        run: list[_Entry] = []
        for entry in section:
            if run and (not heading or len(_joined([*run, entry])) > USUAL_LENGTH):
                yield run
                run = []
            run.append(entry)
        yield run


def _joined(entries: list[_Entry]) -> str:
    text = ""
    last = _Entry("", "", False)
    for entry in entries:
        is_new_section = entry.heading != last.heading
        if entry.is_bullet and last.is_bullet and not is_new_section:
            text = text.removesuffix(".") + "; "
        elif text:
            text += " " if text.endswith((".", "!", "?", ":", "。")) else ". "
        text += f"{entry.heading}: {entry.text}" if is_new_section and entry.heading else entry.text
        last = entry
    return text


def _items(body: str) -> list[_Item]:
    found: list[_Item] = []
    titles: dict[int, str] = {}  # by level
    above: list[_Item] = []  # the last item, after those that it stands under
    may_continue = False
    for indent, line in _lines(body):
        bullet = BULLET.match(line)
        if heading := HEADING.match(line):
            level = len(heading["level"])
            titles = {each: title for each, title in titles.items() if each < level}
            if level > 1 or "memory" not in line.lower():  # which only names the file
                titles[level] = _plain(heading["title"]).removesuffix(":")
            above = []
        elif line and not bullet and above and _continues(above[-1], indent, line, may_continue):
            above[-1].lines.append(line)
        elif line:
            item = _Item(": ".join(titles.values()), indent if bullet else -1, [line[bullet.end() if bullet else 0 :]])
            above = [each for each in above[:DEEPEST] if each.indent < item.indent]
            (above[-1].below if above else found).append(item)
            above.append(item)
        may_continue = bool(line)
    return found


def _continues(item: _Item, indent: int, line: str, is_next_line: bool) -> bool:
    if item.indent >= 0 and indent > item.indent:
        return True
    if item.indent < 0 and not item.below and _plain(item.lines[-1]).endswith(":"):
        return True
    return is_next_line and not line.startswith("**") and not _plain(line).endswith(":")


def _lines(body: str) -> Iterator[tuple[int, str]]:
    """Each with its indent. A line of code becomes a bullet, and so stays with the words that lead into it."""
    fence = ""
    for typed in COMMENT.sub("", body).expandtabs(4).splitlines():
        line = typed.strip()
        indent = len(typed) - len(typed.lstrip())
        was_fenced, fence = fence, fence_after(line, fence)
        if fence and not was_fenced:
            fence_indent = indent
        elif was_fenced and not fence:
            yield 0, ""
        elif fence and line:
            yield fence_indent, f"- `{line}`"
        else:
            yield indent, line


def _plain(text: str) -> str:
    if box := BOX.match(text):
        text = ("To do: " if box["mark"] == " " else "Done: ") + text[box.end() :]
    return " ".join(BOLD.sub(r"\g<words>", text).split())
