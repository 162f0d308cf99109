"""Which lines of a markdown file are facts, and which are their detail."""

from __future__ import annotations

from collections.abc import Container

from silly_memory.privacy.redact import redact
from silly_memory.privacy.values import PRIVATE
from silly_memory.store.bank import blocks, layout, lines, pages, wrapped
from silly_memory.store.bank.concealed import Concealed
from silly_memory.store.fact import ID_LENGTH, TASK, Fact

NO_LINES: list[str] = []  # shared by the entries that have none, and never changed
PROFILE_START = "<!-- profile:start -->"
PROFILE_END = "<!-- profile:end -->"
LONGEST_LEAD_IN = 300
TAB_WIDTH = 4
DETAIL_INDENT = 2  # a line that is this much deeper than a bullet is its detail


def indent_of(line: str) -> int:
    margin = line.removesuffix(line.lstrip())
    return len(margin.expandtabs(TAB_WIDTH))


def _as_lead_in(line: str) -> str:
    words = line.replace("**", "").strip().strip("#_ ")
    return redact(words) if words.endswith(":") and len(words) <= LONGEST_LEAD_IN else ""


class Entry:
    """A fact and the lines that it takes up."""

    __slots__ = ("detail", "end", "fact", "hidden", "in_code", "indent", "start")

    def __init__(self, fact: Fact, start: int, indent: int) -> None:
        self.fact = fact
        self.start = start
        self.end = start + 1
        self.indent = indent
        self.detail = NO_LINES
        self.hidden = NO_LINES  # concealed text among its lines, which no change to the fact may uncover
        self.in_code = False  # it is a fact only if its id is known: otherwise it is an example


class Outline:
    """One reading of a file. With `only`, a line that carries another id is not read: its fact is blank."""

    def __init__(self, file: str, typed: list[str], only: Container[str] | None = None) -> None:
        self.file = file
        self.only = only
        self.concealed = Concealed(typed)
        self.lines = wrapped.masked(self.concealed.visible, only)
        self.code, self.comment = blocks.find(self.lines)
        self.front_matter = range(pages.front_matter_length(self.lines))
        self.profile = self._profile_block()

    def is_prose(self, number: int) -> bool:
        return number not in self.code and number not in self.comment and number not in self.front_matter

    def entries(self) -> list[Entry]:
        found: list[Entry] = []
        current = None
        lead_in = ""
        for number, line in enumerate(self.lines):
            if not line.strip():
                continue
            if current and self._is_detail(line, current):
                if current.detail is NO_LINES:
                    current.detail = []
                current.detail.append(line.strip())
                current.end = number + 1
            elif current := self._entry(number):
                found.append(current)
                if current.fact.date:
                    lead_in = ""  # we write dated lines, and put them below whatever stands last
                elif lead_in and current.fact.kind != TASK:
                    current.fact.lead_in = lead_in
            else:
                lead_in = _as_lead_in(line) if self.is_prose(number) else ""
        for entry in found:
            self._finish(entry)
        return [entry for entry in found if entry.fact.text != PRIVATE]

    def _is_detail(self, line: str, above: Entry) -> bool:
        """In the bank, a bullet with an id is a fact at any depth. The archive's details may quote such lines."""
        if not line[0].isspace() or indent_of(line) < above.indent + DETAIL_INDENT:
            return False
        stands_alone = layout.in_bank(self.file) and lines.is_stamped_bullet(line)
        return not stands_alone

    def _entry(self, number: int) -> Entry | None:
        line = self.lines[number]
        is_stamped = lines.is_stamped_bullet(line)
        in_code = number in self.code
        can_be_fact = self.is_prose(number) or (is_stamped and in_code)
        if not can_be_fact:
            return None
        bare = line.strip()
        fact_id = bare[-ID_LENGTH:] if is_stamped else ""
        if fact_id and self.only is not None and fact_id not in self.only:
            fact = Fact(id=fact_id)
        elif parsed := lines.parse(bare, self.file):
            fact = parsed
        else:
            return None
        if number in self.profile:
            fact.origin = "profile"
        entry = Entry(fact, number, indent_of(line))
        entry.in_code = in_code
        return entry

    def _finish(self, entry: Entry) -> None:
        if entry.detail and entry.fact.text:
            entry.fact.detail = redact("\n".join(entry.detail))
        if hidden := self.concealed.hidden:
            numbers = range(entry.start, entry.end)
            entry.hidden = [hidden[number] for number in numbers if number in hidden]

    def _profile_block(self) -> range:
        """The block that is copied from the profile, with its markers."""
        starts = []
        ends = []
        for number, line in enumerate(self.lines):
            if "<!-- profile:" not in line:
                continue
            if line.strip() == PROFILE_START:
                starts.append(number)
            elif line.strip() == PROFILE_END:
                ends.append(number)
        if not starts or not ends:
            return range(0)
        return range(starts[0], ends[-1] + 1)
