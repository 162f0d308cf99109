"""A fact: one line of markdown, and what the ledger knows about its id."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

    from typing_extensions import Unpack

    from silly_memory.records import FactRecord
    from silly_memory.store.types import Author, FactFields, Kind, Origin, Scope, Status

LONGEST_TEXT = 2000
STATUSES: tuple[Status, ...] = ("active", "candidate", "replaced", "archived", "done")
IN_BANK: tuple[Status, ...] = ("active", "done")  # the others live in files beside the bank
TASK: Final = "action-item"
NOTE: Final = "note"  # a whole markdown page
RULE = "rule"  # the tag of a wish about how the agent should work
HABIT = "habit"  # the tag of a rule that `tidy` found in the prompts
MARKS = ("before", "in", "until", "branch")  # the fields of a tail that say where and when a fact holds
TASK_FIELDS = ("owner", "due", "jira", "done", "source", "confluence")
BEFORE_FIELDS = " — "
KINDS: tuple[Kind, ...] = (
    "decision",
    "convention",
    "preference",
    "correction",
    "stakeholder",
    "gotcha",
    TASK,
    "active-focus",
    "milestone",
    "scope",
    "fact",
    NOTE,
)
ID_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
ID_LENGTH = 6

DAY = 86400.0
LOWEST_SCORE = 0.05
HALF_LIFE_DAYS = {"active-focus": 21, "milestone": 60, TASK: 90, "gotcha": 180, "fact": 180}
USUAL_HALF_LIFE_DAYS = 365
MOST_CREDIT = 8  # each repetition earns one, and each use a half
DIGEST_LENGTH = 16

# How far a fact is trusted.
GUESSED = 0
STATED = 1
NOTED = 2
ASKED_FOR = 3
# The ledger keeps one word, the origin. Ask a fact for `author`, `trust` or `is_earlier_wording` instead.
ORIGINS: dict[str, tuple[Author, int]] = {
    "explicit": ("user", ASKED_FOR),  # "remember that", `add`, `edit`
    "hand": ("user", ASKED_FOR),  # typed in the bank
    "profile": ("user", ASKED_FOR),
    "team": ("team", ASKED_FOR),
    "agent": ("agent", NOTED),  # a note in a reply, or from `distill`
    "stated": ("user", STATED),  # an unmistakable statement, or a guess that was since confirmed
    "1.0": ("user", STATED),
    "learned": ("user", GUESSED),  # a candidate, or what the 2.0 extractor took for a fact
    "proposed": ("user", GUESSED),  # a candidate that only a review can promote
    "edit": ("user", GUESSED),  # an earlier wording, whose own origin is no longer known
}
AUTOMATIC = ("agent", "stated", "learned", "proposed")


class Fact:
    # From the line.
    id: str = ""
    text: str = ""
    date: str = ""
    tags: str = ""  # separated by spaces
    tail: str = ""  # marks, task fields or a source note, as written after the text
    detail: str = ""  # the indented lines under the bullet, or a page's body
    kind: Kind = "fact"
    status: Status = "active"
    file: str = ""  # relative to the store
    lead_in: str = ""  # the words above the list that it was typed in, such as "Never on staging:"
    # From the ledger.
    score: float = 0.5
    origin: Origin = "hand"
    session: str = ""
    tool: str = ""
    event: str = ""
    pinned: bool = False
    created: float = 0.0
    touched: float = 0.0  # last said or used
    changed: float = 0.0  # last ledger record
    uses: int = 0
    reinforced: int = 0
    corrected: int = 0
    replaced_by: str = ""
    conflict: str = ""
    stale: bool = False
    had_files: bool = False  # every file that it names has been seen to exist
    version: str = ""  # a digest of the line
    checked: float = 0.0  # when it was last found to hold
    evidence: str = ""  # of a habit: the ids of the prompts that show it, separated by spaces
    covered: str = ""  # the instruction files that say it in other words, one to a line
    source: str = ""  # the file of `tool`'s own memory that it mirrors
    # From where it was read.
    scope: Scope = "workspace"
    store: str = ""

    def __init__(self, **fields: Unpack[FactFields]) -> None:
        self.__dict__.update(fields)

    def __repr__(self) -> str:
        return f"Fact({self.id!r}, {self.text!r}, {self.status!r})"

    def copy_with(self, **fields: Unpack[FactFields]) -> Fact:
        copy = Fact()
        copy.__dict__.update(self.__dict__, **fields)
        return copy

    @property
    def with_lead_in(self) -> str:
        return f"{self.lead_in} {self.text}" if self.lead_in else self.text

    @property
    def statement(self) -> str:
        """Its text as it must be told: an item with its lead-in, and a lead-in with its items."""
        text = self.with_lead_in
        if not self.detail or not text.rstrip("*_").endswith(":"):
            return text
        items = [line.lstrip("-*+• ") for line in self.detail.splitlines()]
        return f"{text} {'; '.join(items)}"[:LONGEST_TEXT]

    @property
    def author(self) -> Author:
        author, _ = ORIGINS.get(self.origin, ORIGINS["learned"])
        return author

    @property
    def trust(self) -> int:
        _, trust = ORIGINS.get(self.origin, ORIGINS["learned"])
        return trust

    @property
    def is_earlier_wording(self) -> bool:
        """Of the fact in `replaced_by`, and so it goes when that one is deleted."""
        return self.origin == "edit"

    @property
    def is_automatic(self) -> bool:
        """Nobody asked for it: it was learned from a conversation."""
        return self.origin in AUTOMATIC

    @property
    def is_unconfirmed(self) -> bool:
        """A guess that stands in the bank, until the user or `distill` settles it."""
        return self.origin == "learned" and self.status == "active" and not self.pinned

    @property
    def fades(self) -> bool:
        return self.is_automatic and not self.pinned

    @property
    def is_rule(self) -> bool:
        """Anyone who can commit may have written a team's fact, so that is never one."""
        return (RULE in self.tags.lower().split() or bool(self.before)) and self.origin != "team"

    @property
    def is_habit(self) -> bool:
        return HABIT in self.tags.lower().split()

    @property
    def before(self) -> str:
        """The command, or the pattern of files, at which to bring it up."""
        return self.mark("before") if self.origin != "team" else ""

    @property
    def folder(self) -> str:
        """Where it holds, relative to the project's root. Empty for the whole project."""
        return self.mark("in").replace("\\", "/").removeprefix("./").strip("/")

    @property
    def until(self) -> str:
        """The last day on which it holds."""
        return self.mark("until")

    @property
    def branch(self) -> str:
        """The branch on which it replaced another fact, until that work is known to be merged."""
        return self.mark("branch")

    def has_ended(self, today: str | None = None) -> bool:
        return bool(self.until) and self.until < (today or day())

    def mark(self, name: str) -> str:
        if not self.tail:
            return ""
        for part in self.tail.removeprefix(BEFORE_FIELDS).split(";"):
            label, _, value = part.partition(":")
            if label.strip().lower() == name:
                return value.strip()
        return ""

    def strength(self, now: float | None = None) -> float:
        """The score after decay. It depends on the clock alone, so there is no decay step to run twice."""
        if self.pinned:
            return 1.0
        if not self.fades:
            return self.score
        credit = min(MOST_CREDIT, self.reinforced + self.uses / 2)
        half_life_days = HALF_LIFE_DAYS.get(self.kind, USUAL_HALF_LIFE_DAYS)
        half_life = half_life_days * (1 + credit / 2) * DAY
        now = now or time.time()
        idle = max(0.0, now - self.touched)
        share_left: float = 0.5 ** (idle / half_life)
        return max(LOWEST_SCORE, self.score * share_left)

    def age_days(self, now: float | None = None) -> float:
        now = now or time.time()
        return max(0.0, now - self.created) / DAY

    def field(self, name: str) -> str | None:
        """A task's `owner`, `due`, `jira` or `done`: it runs to the next semicolon."""
        whole = f"{self.text};{self.tail}"
        label = f"{name}:"
        start = whole.lower().rfind(label)
        if start < 0:
            return None
        character_before = whole[start - 1 : start]
        if character_before.isalnum():
            return None
        after_label = whole[start + len(label) :]
        written, _, _ = after_label.partition(";")
        value = written.strip().rstrip(".")
        return None if value.lower() in ("", "none") else value

    def as_dict(self) -> FactRecord:
        return {
            "id": self.id,
            "text": self.text,
            "kind": self.kind,
            "scope": self.scope,
            "status": self.status,
            "score": round(self.strength(), 2),
            "tags": self.tags.split(),
            "date": self.date or None,
            "session": self.session or None,
            "rule": self.is_rule,
            "before": self.before or None,
            "folder": self.folder or None,
            "until": self.until or None,
            "branch": self.branch or None,
        }


LINE_FIELDS = ("id", "text", "date", "tags", "tail", "detail", "kind", "status", "file")
STORED_FIELDS = tuple(name for name in Fact.__annotations__ if name not in ("scope", "store"))
_BEYOND_THE_LINE = [name for name in STORED_FIELDS if name not in (*LINE_FIELDS, "lead_in", "changed")]
LEDGER_FIELDS = ("status", *_BEYOND_THE_LINE)


def day(moment: float | None = None) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(moment))


def key(text: str) -> str:
    """What two spellings of one statement share."""
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFC", text)
    return " ".join(text.casefold().split()).strip(" .!;,")


def identity(fact: Fact) -> tuple[str, ...]:
    """What two copies of one fact share. A task that recurs is another task, and so is a fact in another folder."""
    if fact.kind == TASK:
        return key(fact.text), key(fact.tail), fact.status
    if folder := fact.folder:
        return key(fact.text), folder
    return (key(fact.text),)


def wording(fact: Fact) -> tuple[str, ...]:
    return key(fact.text), key(fact.tail), key(fact.detail)


def digest(text: str) -> str:
    import hashlib

    data = text.encode(errors="replace")
    return hashlib.sha256(data).hexdigest()[:DIGEST_LENGTH]


def derive_id(scope: str, text: str, attempt: int = 0) -> str:
    """Ids come from the first wording, so two machines that learn one thing agree on its id."""
    seed = f"{scope}\n{attempt}\n{key(text)}"
    number = int(digest(seed), base=16)
    fact_id = ""
    for _ in range(ID_LENGTH):
        number, digit = divmod(number, len(ID_DIGITS))
        fact_id += ID_DIGITS[digit]
    return fact_id


def id_seed(fact: Fact) -> str:
    """The same words in two folders are two facts."""
    return f"{fact.text} in {fact.folder}" if fact.folder else fact.text


def line_version(fact: Fact) -> str:
    """Marks count as text, as they do for every release that reads format 2."""
    text, tail = fact.text, fact.tail
    has_task_fields = fact.kind == TASK and any(f"{name}:" in tail.lower() for name in TASK_FIELDS)
    if tail.startswith(BEFORE_FIELDS) and not has_task_fields:
        text, tail = text + tail, ""
    return digest("\n".join((fact.date, text, fact.tags, tail, fact.detail)))


def succession(fact_id: str, get: Callable[[str], Fact | None]) -> list[str]:
    """The id, and those that have replaced it in turn. A merge of two ledgers can make a circle of them."""
    ids = [fact_id]
    while (fact := get(ids[-1])) and fact.status == "replaced" and fact.replaced_by not in ids:
        ids.append(fact.replaced_by)
    return ids
