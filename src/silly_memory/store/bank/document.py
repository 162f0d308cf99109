"""A markdown file of facts, edited in place: everything but the bullets that change stays as it was."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable

from silly_memory.store.bank import lines, pages
from silly_memory.store.bank.concealed import Concealed
from silly_memory.store.bank.outline import Entry, Outline, indent_of
from silly_memory.store.fact import TASK, Fact
from silly_memory.store.home import Store
from silly_memory.system.text_file import LINE, TextFile

DONE_HEADING = re.compile(r"#+\s+done\s*$", re.IGNORECASE)
END_OF_LIST = "<!-- -->"  # as CommonMark suggests
BURIED = re.compile(r"(?<=\S) \^(?P<id>[a-z0-9]{6})\b")
BLOCK_MARK = re.compile(r"```|~~~|<!--|-->|private>|-----", re.IGNORECASE)


class Document(TextFile):
    def __init__(self, store: Store, file: str) -> None:
        super().__init__(store.file(file))
        self.file = file
        self.lines: list[str] = LINE.findall(self.text)
        self.is_reshaped = False  # a change may have altered how other lines read

    def outline(self, only: Container[str] | None = None) -> Outline:
        return Outline(self.file, self.lines, only)

    def entries(self, only: Container[str] | None = None) -> list[Entry]:
        return self.outline(only).entries()

    def page(self) -> Fact | None:
        return pages.parse(self.lines, self.file)

    def stamp(self, number: int, fact_id: str) -> None:
        """Give a line its id, in place of any that it has."""
        line = self.lines[number]
        words, _ = lines.without_id(line)
        line_end = line.removeprefix(line.rstrip("\r\n"))
        self.lines[number] = f"{words} ^{fact_id}{line_end}"

    def unbury(self, entries: list[Entry], missing: set[str]) -> bool:
        """Where someone typed after an id, or wrapped its line, move that `missing` id back to its bullet's end."""
        moved = False
        for entry in entries:
            if entry.fact.origin != "profile" and self._unbury(entry, missing):
                moved = True
        return moved

    def _unbury(self, entry: Entry, missing: set[str]) -> bool:
        bullet = entry.start
        moved = False
        for number in range(entry.start, entry.end):
            line = self.lines[number]
            if lines.BULLET.match(line.lstrip()):
                bullet = number
            buried = _first_buried(line, missing)
            if not buried or not _shows(entry, buried.group()):
                continue
            if lines.is_stamped_bullet(self.lines[bullet]):
                continue
            start, end = buried.span()
            self.lines[number] = line[:start] + line[end:]
            self.stamp(bullet, buried["id"])
            missing.remove(buried["id"])
            moved = True
        return moved

    def replace(self, entry: Entry, fact: Fact | None) -> None:
        """Other entries keep their positions, so several can be replaced in one pass."""
        if self._shapes_others(entry):
            self.is_reshaped = True
        rendered = []
        if fact:
            bullet = self.lines[entry.start]
            margin = bullet.removesuffix(bullet.lstrip())
            rendered = [margin + line for line in lines.render(fact)]
        keeps_detail = fact and fact.detail == entry.fact.detail
        if keeps_detail and not entry.hidden:
            self.lines[entry.start] = rendered[0] + self.newline
        else:
            text = "".join(self._with_line_ends(rendered + entry.hidden))
            self.overwrite(entry.start, entry.end, text)

    def _with_line_ends(self, bare_lines: list[str]) -> list[str]:
        return [line + self.newline for line in bare_lines]

    def _shapes_others(self, entry: Entry) -> bool:
        if entry.indent or indent_of(self._next_text(entry.end)):
            return True
        typed = "".join(self.lines[entry.start : entry.end])
        return bool(BLOCK_MARK.search(typed))

    def _next_text(self, start: int) -> str:
        """The first line from `start` on that is not blank."""
        for number in range(start, len(self.lines)):
            if self.lines[number].strip():
                return self.lines[number]
        return ""

    def overwrite(self, start: int, end: int, text: str) -> None:
        """The first of the lines takes all the text and the rest become empty, so that those below stay in place."""
        emptied = [""] * (end - start - 1)
        self.lines[start:end] = [text, *emptied]

    def add(self, facts: list[Fact]) -> None:
        if self.is_blank():
            self.lines = [self.title() + self.newline * 2]
        added = []
        for fact in facts:
            added += lines.render(fact)
            if fact.detail:
                self.is_reshaped = True
        are_tasks = all(fact.kind == TASK for fact in facts)
        self.insert(added, self._above_done() if are_tasks else None)
        self.lead_into(facts)

    def lead_into(self, arrived: Iterable[Fact]) -> None:
        """A line that was typed elsewhere brings its lead-in, and does not take that of the list that it follows."""
        wanted = {fact.id: fact.lead_in for fact in arrived if not fact.date}
        if not wanted:
            return
        openings: dict[int, str] = {}
        lead_in, end = "", 0
        for entry in self.entries():
            starts_a_list = any(map(str.strip, self.lines[end : entry.start]))
            if starts_a_list or entry.fact.date or not openings:
                lead_in = entry.fact.lead_in
            if wanted.get(entry.fact.id, lead_in) != lead_in:
                lead_in = openings[entry.start] = wanted[entry.fact.id]
            end = entry.end
        for place in reversed(openings):
            self.insert(["", openings[place] or END_OF_LIST], place)

    def insert(self, added: list[str], place: int | None = None) -> None:
        """Add lines that have no line ends, at the end unless told where."""
        if added and self._lacks_final_line_end():
            self.lines[-1] += self.newline
        if place is None:
            place = self._visible_end()
        self.lines[place:place] = self._with_line_ends(added)

    def _lacks_final_line_end(self) -> bool:
        last_line = self.lines[-1] if self.lines else ""
        return bool(last_line) and not last_line.endswith(("\n", "\r"))

    def _visible_end(self) -> int:
        """Above a `<private>` that is never closed, and above the fact or comment in which it stands."""
        place = Concealed(self.lines).left_open
        if place is None:
            return len(self.lines)
        self.is_reshaped = True
        outline = self.outline(only=())
        while place and not _can_insert_above(outline, place):
            place -= 1
        return place

    def is_blank(self) -> bool:
        return not any(map(str.strip, self.lines))

    def title(self) -> str:
        _, _, name = self.file.rpartition("/")
        return f"# {name.removesuffix('.md')}"

    def _above_done(self) -> int | None:
        if not any(map(DONE_HEADING.match, self.lines)):
            return None
        outline = self.outline(only=())
        for number, line in enumerate(outline.lines):
            if DONE_HEADING.match(line) and outline.is_prose(number):
                has_blank_above = number > 0 and not self.lines[number - 1].strip()
                return number - 1 if has_blank_above else number
        return None

    def signature_as_read(self) -> str:
        """The signature for the index to note. Where lines may now read otherwise, none will match it."""
        return "reshaped" if self.is_reshaped else self.signature

    def strike(self, fact: Fact) -> None:
        """Remove a fact's line where it reads as a fact no longer, as in a comment or a quotation."""
        stamped = f"{fact.text}{fact.tail} ^{fact.id}"
        for number, line in enumerate(self.lines):
            words = line.rstrip().removesuffix("-->").rstrip()
            if not words.endswith(stamped) or "private>" in line.lower():
                continue
            opens_comment = line.lstrip().startswith("<!--")
            closes_comment = line.rstrip().endswith("-->")
            if opens_comment and not closes_comment:
                self.lines[number] = "<!--" + self.newline
            elif closes_comment and not opens_comment:
                self.lines[number] = "-->" + self.newline
            else:
                self.lines[number] = ""

    def save(self) -> bool:
        return self.write("".join(self.lines))


def _first_buried(line: str, ids: Container[str]) -> re.Match[str] | None:
    for buried in BURIED.finditer(line):
        if buried["id"] in ids:
            return buried
    return None


def _shows(entry: Entry, words: str) -> bool:
    """Whether they are part of what was read, and so are not concealed."""
    detail = " ".join(entry.detail)
    return words in f"{entry.fact.text}{entry.fact.tail} {detail}"


def _can_insert_above(outline: Outline, number: int) -> bool:
    """Whether a bullet put there would be a fact, and would not take this line for its detail."""
    line = outline.lines[number]
    if not line and number == outline.concealed.left_open:
        line = outline.concealed.hidden[number]
    if not line or line[0].isspace():
        return False
    return outline.is_prose(number) or outline.is_prose(number - 1)
