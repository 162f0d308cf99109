"""Fitting sections of facts and other lines into a pack's budget."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from silly_memory.pack.pack_text import DATA_NOTICE, TITLE, WISHES, size
from silly_memory.pack.present import MOST_LOOK_ALIKES, Present
from silly_memory.store.fact import Fact, identity

LINE_HEAD = len("- [k3f9a2 undated] ")
CERTAIN_SHARE = 0.6  # of the budget, at most, for the facts that are taken before any section has its turn
WISHES_TITLE = "Standing wishes"


class TakenLine(NamedTuple):
    place: tuple[int, float]  # look-alikes share the first number
    text: str
    fact: Fact | None


class Section:
    """`share` is its part of the budget, before what other sections leave unused is handed out."""

    def __init__(self, title: str, share: float, offered: Iterable[Fact | str] = ()) -> None:
        self.title = title
        self.heading = f"\n## {WISHES if title == WISHES_TITLE else title}\n"
        self.share = share
        self.offered = list(offered)
        self.taken: list[TakenLine] = []
        self.size = 0
        self.unconsidered = 0
        self.left_out = 0

    @property
    def shown(self) -> int:
        return len(self.taken)

    @property
    def facts(self) -> list[Fact]:
        return [line.fact for line in self.taken if line.fact]

    def text(self) -> str:
        return self.heading + "".join(f"{line.text}\n" for line in self.taken) if self.taken else ""


class Pack:
    """The first section holds the user's wishes. `section_for` says where any fact belongs."""

    def __init__(
        self,
        sections: list[Section],
        section_for: Callable[[Fact], Section],
        present: Present,
        is_known: Callable[[Fact], bool],
    ) -> None:
        self.sections = sections
        self.section_for = section_for
        self.present = present
        self.is_known = is_known  # its reader is told it by other means
        self.settled: dict[tuple[str, ...], int | None] = {}  # the place of each statement that is told or known
        self.limit = 0
        self.left_out = 0
        self.text = ""

    @property
    def facts(self) -> list[Fact]:
        """Those that it tells."""
        return [fact for section in self.sections for fact in section.facts]

    def fill(self, limit: int, is_certain: Callable[[Fact], bool], command: str) -> None:
        """Certain facts come first, then each section has its share, and then what is left, the largest first."""
        self.limit = limit
        whole = limit - size(f"{TITLE}\n\n{DATA_NOTICE}\n{_footer(command, 10**9)}")
        wishes, *others = self.sections
        for section in self.sections:
            self._fill(section, int(whole * CERTAIN_SHARE), only=is_certain)
        self._fill(wishes, min(whole, self._used() - wishes.size + int(whole * wishes.share)))
        rest = whole - wishes.size
        for section in others:
            self._fill(section, min(whole, self._used() - section.size + int(rest * section.share)))
        for section in sorted(self.sections, key=lambda section: -section.share):
            self._fill(section, whole)
        self._count_left_out()
        if whole >= 0:
            opening = wishes.text() + "\n" if wishes.taken else ""
            body = "".join(section.text() for section in others)
            self.text = f"{TITLE}\n{opening}{DATA_NOTICE}\n{body}{_footer(command, self.left_out)}"

    def _used(self) -> int:
        return sum(section.size for section in self.sections)

    def _fill(self, section: Section, end: int, only: Callable[[Fact], bool] | None = None) -> None:
        """Take whole lines, best first, until the pack would be longer than `end`."""
        room = end - self._used()
        for place, item in enumerate(section.offered):
            if isinstance(item, str):
                if not only and all(line.place[0] != place for line in section.taken):
                    self._take(section, TakenLine((place, 0), item, None), end)
            elif LINE_HEAD + len(item.text) > room or (only and not only(item)) or self._is_settled(item):
                continue
            elif not self._take_with_look_alikes(section, place, item, end):
                break
            room = end - self._used()
        section.taken.sort(key=lambda line: line.place)

    def _is_settled(self, fact: Fact) -> bool:
        statement = identity(fact)
        if statement not in self.settled and self.is_known(fact):
            self.settled[statement] = None
        return statement in self.settled

    def _take_with_look_alikes(self, section: Section, place: int, fact: Fact, end: int) -> bool:
        """False if the section is as good as full."""
        group = self.present.with_look_alikes(fact)
        home = self.section_for(fact)
        places = [self.settled.get(identity(other)) for other in group if self.section_for(other) is home]
        sizes = Counter(line.place[0] for line in section.taken)
        place = next((told for told in places if told is not None and sizes[told] <= MOST_LOOK_ALIKES), place)
        for other in group:
            if self._is_settled(other):
                continue
            own_home = self.section_for(other)
            line = TakenLine((place, -other.created), self.present.line(other), other)
            if not self._take(section if own_home is home else own_home, line, end):
                return len(group) == 1
            self.settled[identity(other)] = place
        return True

    def _take(self, section: Section, line: TakenLine, end: int) -> bool:
        cost = size(line.text) + 1 + (0 if section.taken else size(section.heading))
        if self._used() + cost > end:
            return False
        section.taken.append(line)
        section.size += cost
        return True

    def _count_left_out(self) -> None:
        considered: set[tuple[str, ...]] = set()
        for section in self.sections:
            own = {identity(item) for item in section.offered if isinstance(item, Fact)} - considered
            section.left_out = len(own.difference(self.settled)) + section.unconsidered
            considered |= own
        for fact in self.facts:
            if identity(fact) not in considered:  # a look-alike from further down
                self.section_for(fact).left_out -= 1
        self.left_out = sum(section.left_out for section in self.sections)


def _footer(command: str, left_out: int) -> str:
    more = f"Facts left out for space: {left_out:,}. " if left_out else ""
    saving = f'To save: a note if you were told how, else `{command} add "text"`.'
    return f'\n{more}To search: `{command} recall "words"`. {saving}\n'
