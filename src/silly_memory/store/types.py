"""The words and shapes of what is stored. Modules that a hook loads import this for the type checker alone."""

from __future__ import annotations

from typing import Any, Literal, TypedDict

Status = Literal["active", "candidate", "replaced", "archived", "done"]
Kind = Literal[
    "decision",
    "convention",
    "preference",
    "correction",
    "stakeholder",
    "gotcha",
    "action-item",
    "active-focus",
    "milestone",
    "scope",
    "fact",
    "note",
]
Origin = Literal["explicit", "hand", "profile", "agent", "stated", "learned", "proposed", "edit", "team", "1.0"]
Author = Literal["user", "agent", "team"]
Scope = Literal["workspace", "global", "team"]
EventKind = Literal["start", "prompt", "reply", "edit", "command", "plan", "end", "used", "commit", "compare"]


class LedgerFields(TypedDict, total=False):
    """What the ledger knows about an id."""

    status: Status
    score: float
    origin: Origin
    session: str
    tool: str
    event: str
    pinned: bool
    created: float
    touched: float
    uses: int
    reinforced: int
    corrected: int
    replaced_by: str
    conflict: str
    stale: bool
    had_files: bool
    version: str
    checked: float
    evidence: str
    covered: str
    source: str


class FactFields(LedgerFields, total=False):
    """The keyword arguments that make or change a `Fact`."""

    id: str
    text: str
    date: str
    tags: str
    tail: str
    detail: str
    kind: Kind
    file: str
    lead_in: str
    changed: float
    scope: Scope
    store: str


class LedgerChange(LedgerFields, total=False):
    """What one operation sets."""

    was: str  # the version that the line had before
    lifts: str  # the fingerprint of a tombstone that no longer stands
    tombstone: list[Any]  # of a deletion: fingerprint, length and opening


class LedgerRecord(LedgerChange):
    """One line of the ledger."""

    at: float
    id: str
    op: str


class EventFields(TypedDict, total=False):
    """What an event holds besides its head, by its kind."""

    text: str  # prompt, reply, plan
    checkout: str  # of a prompt: the root of the checkout that its session ran in
    folder: str  # of a prompt: where its session started, if that is below the root
    branch: str  # of a prompt
    unattended: bool  # of a prompt that a script gave
    step: str  # of a plan: the id of the one step that changed, if it is not the whole plan
    speaker: str  # of an ingested turn
    ref: str  # of an ingested turn
    path: str  # edit
    paths: list[str]  # of a commit
    command: str
    output: str  # of a command that failed
    failed: bool | None  # of a command; None where the tool does not say
    facts: list[str]  # used, compare


class Event(EventFields):
    """One line of the event log."""

    id: str
    at: float
    kind: EventKind
    tool: str
    session: str


class KnownError(TypedDict):
    """An error that was got round. Its texts have the names of an event's, so that a deletion scrubs both alike."""

    keys: list[str]
    output: str  # the line that gave the error
    text: str  # the command that failed
    command: str  # the one that worked
    steps: bool  # whether that prepared for the failed command, and did not take its place
    at: float
    arrived: float
    sessions: list[str]  # the first two in which it worked
