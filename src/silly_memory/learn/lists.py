"""A typed list as statements, one to a line."""

from __future__ import annotations

import re

from silly_memory.store.bank.lines import BULLET, without_id
from silly_memory.store.log.code_blocks import fence_after

HEADING_OR_FENCE = ("#", "```")
BOX_AND_DATE = re.compile(r"(?:\[[ xX]\] )?(?:\[\d{4}-\d\d-\d\d\] )?")  # these must stay in front
TAB_WIDTH = 4


class _Item:
    """A line, and those onto which it was wrapped."""

    def __init__(self, indent: int, line: str) -> None:
        self.indent = indent
        self.lines = [line]

    @property
    def text(self) -> str:
        return " ".join(self.lines)

    def add(self, line: str) -> None:
        last_line, _ = without_id(self.lines.pop())
        self.lines += [last_line, line]


class _LeadIn:
    def __init__(self, words: str, least_indent: int) -> None:
        self.words = words
        self.least_indent = least_indent

    def covers(self, item: _Item) -> bool:
        return item.indent >= self.least_indent and bool(BULLET.match(item.text))


def statements(text: str) -> list[str]:
    """Each line with those onto which it was wrapped. An item keeps its lead-in, such as "Never:"."""
    found = []
    lead_ins: list[_LeadIn] = []  # the innermost last
    items = _items(text)
    next_items = [*items[1:], None]
    for item, next_item in zip(items, next_items):
        lead_ins = [lead_in for lead_in in lead_ins if lead_in.covers(item)]
        bullet = BULLET.match(item.text)
        mark = bullet[0] if bullet else ""
        words = item.text.removeprefix(mark)
        if lead_ins:
            front = BOX_AND_DATE.match(words)
            assert front is not None
            words = f"{front[0]}{lead_ins[-1].words} {words[front.end() :]}"

        least_indent = item.indent + 1 if bullet else item.indent
        as_lead_in = _LeadIn(re.sub(r"^#+ |\*\*", "", words), least_indent)
        if _is_lead_in(item.text) and next_item and as_lead_in.covers(next_item):
            lead_ins.append(as_lead_in)
        else:
            found.append(mark + words)
    return found


def _is_lead_in(line: str) -> bool:
    return line.rstrip("*_").endswith(":") and not line.startswith("```")


def _items(text: str) -> list[_Item]:
    items = []
    current = None
    for typed in text.expandtabs(TAB_WIDTH).splitlines():
        line = typed.strip()
        indent = len(typed) - len(typed.lstrip())
        if not line:
            current = None
        elif current and _continues(current, indent, line):
            current.add(line)
        else:
            current = _Item(indent, line)
            items.append(current)
    return items


def _continues(item: _Item, indent: int, line: str) -> bool:
    first_line = item.lines[0]
    if BULLET.match(line) or line.startswith(HEADING_OR_FENCE):
        return False
    if first_line.startswith(HEADING_OR_FENCE):
        return False
    if indent > item.indent:
        return True
    # At the margin, only in the middle of a bullet's sentence.
    is_finished = item.lines[-1].endswith((".", "!", "?"))
    if is_finished or not BULLET.match(first_line):
        return False
    return line[0].islower() and " " in line


def code_span(lines: list[str]) -> str:
    """The code block that `lines` open with, as a code span for each of its lines. Empty if they open with none."""
    fence = fence_after(lines[0], "") if lines else ""
    spans = []
    for line in lines[1:] if fence else ():
        if not fence_after(line, fence):
            break
        if line.strip():
            spans.append(f"`{line.strip()}`")
    return " ".join(spans)
