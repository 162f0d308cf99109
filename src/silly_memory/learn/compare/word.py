"""A word or a set phrase of a statement, with what it means there."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from silly_memory.learn.compare.lexicon import Group

# The kinds of value. A word of no kind says what the statement is about.
NUMBER, DAY, CLOCK, THING, PERSON, NAME, CODE = "number", "day", "clock", "thing", "person", "name", "code"


class Word:
    """`term` is the same for all words of one meaning, and empty for grammar. `unit` narrows a value's kind."""

    __slots__ = ("groups", "kind", "roles", "term", "text", "unit")

    def __init__(self, text: str, term: str = "", roles: Iterable[str] = (), kind: str = "", unit: str = "") -> None:
        self.text = text
        self.term = term
        self.roles = set(roles)
        self.kind = kind
        self.unit = unit
        self.groups: list[Group] = []

    def has(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)

    @property
    def telling(self) -> bool:
        """Whether it can tell one subject from another."""
        return bool(self.term) and "light" not in self.roles


EDGE = Word("", roles=["edge"])


def at(words: list[Word], index: int) -> Word:
    return words[index] if 0 <= index < len(words) else EDGE
