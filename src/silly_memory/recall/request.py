"""What recall was asked for."""

from __future__ import annotations

import re

from silly_memory.errors import UsageError
from silly_memory.recall import period, subject
from silly_memory.store.index import terms
from silly_memory.store.index.search import Filter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

WITHIN = ("all", "facts", "history")
MODES = ("hybrid", "keyword", "semantic", "exact")
LONGEST_QUERY = 2000
MOST_HITS = 1000
USUAL_LIMIT = 20
LONG = 16  # terms; a query with more is a whole report or error, not a question
FEWEST_WORDS = 3  # of a question without terms, such as "what did I do"
# Terms that name no subject, as in "what did we work on yesterday?"
ANY_ACTIVITY = (
    "all",
    "anyth",
    "ask",
    "chang",
    "decid",
    "discuss",
    "done",
    "get",
    "happen",
    "learn",
    "say",
    "talk",
    "work",
)
OUTSIDE_PERIOD = 0.4
JUST_OUTSIDE_PERIOD = 0.7


def one_of(name: str, value: str, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise UsageError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


class RecallRequest:
    """`text` is the query as typed. `subject` and `terms` leave out a time such as "last week".

    `limit` is what each index is asked for. It is the same for any number of hits, or their order would depend on that.
    """

    def __init__(self, text: str, limit: int, mode: str, only: Filter | None, notice: Callable[[str], None]) -> None:
        if not text.strip():
            raise UsageError("the query is empty; give some words to search for")
        if not 0 < limit <= MOST_HITS:
            raise UsageError(f"limit must be from 1 to {MOST_HITS}")
        if len(text) > LONGEST_QUERY:
            notice(f"Only the query's first {LONGEST_QUERY:,} characters are used.")
        self.text = text[:LONGEST_QUERY].encode(errors="replace").decode().strip()
        self.limit = USUAL_LIMIT
        self.mode = one_of("mode", mode, MODES)
        self.only = _unless_empty(only)
        self.notice = notice
        self.is_long = len(set(terms.of(self.text))) > LONG
        self.period = None if mode == "exact" or self.is_long else period.named_in(self.text)
        self.subject = rest = self.text
        if self.period:
            rest = _without(self.text, self.period.phrase)
            months_and_weekdays = [name for name in self.period.names() if name.isalpha()]
            self.subject = " ".join([rest, *months_and_weekdays])
        self.emphasis = subject.of(self.subject, LONGEST_QUERY) if self.is_long else {}
        self.terms = list(self.emphasis) or terms.of(self.subject)
        is_bounded = bool(only and (only.since or only.until)) and mode != "exact" and len(rest.split()) >= FEWEST_WORDS
        self.asks_only_when = bool(self.period or is_bounded) and all(term in ANY_ACTIVITY for term in terms.of(rest))

    @property
    def is_literal(self) -> bool:
        """Stop words, punctuation and one unspaced character are no terms, and can be found only as they stand."""
        is_one_character = len(self.text) == 1 and terms.is_unspaced(self.text)
        return self.mode == "exact" or not self.terms or is_one_character

    def in_period(self) -> Filter | None:
        if not self.period:
            return self.only
        only = self.only or Filter()
        return only.between(self.period.start, self.period.end)

    def filters(self) -> list[Filter | None]:
        """A period is searched by itself too, so that better matches from other times cannot crowd it out."""
        return [self.in_period(), self.only] if self.period else [self.only]

    def timeliness(self, moment: float, text: str) -> float:
        """1 within the period. Other times still count, since people misremember when, and tell of things later."""
        if not self.period:
            return 1.0
        distance = self.period.distance(moment)
        if distance == 0 or self.period.is_named_by(text):
            return 1.0
        return OUTSIDE_PERIOD + (JUST_OUTSIDE_PERIOD - OUTSIDE_PERIOD) / (1 + distance)


def _unless_empty(only: Filter | None) -> Filter | None:
    if only and any(vars(only).values()):
        return only
    return None


def _without(text: str, phrase: str) -> str:
    spaced = " ".join(text.split())
    return re.sub(re.escape(phrase), " ", spaced, count=1, flags=re.IGNORECASE).strip()
