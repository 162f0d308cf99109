"""What `Memory` returns. Each is a plain dict, and the same as the matching command's JSON."""

from __future__ import annotations

from typing import Any, Literal, TypedDict


class FactRecord(TypedDict):
    id: str
    text: str
    kind: str
    scope: str
    status: str
    score: float
    tags: list[str]
    date: str | None
    session: str | None
    rule: bool  # a wish about how the agent should work
    before: str | None  # the command, or the pattern of files, at which it is brought up
    folder: str | None  # where it holds, if not in the whole project
    until: str | None  # the last day on which it holds
    branch: str | None  # the one on which it replaced another fact, while that is not known to be merged


class Mention(TypedDict):
    id: str
    text: str


class Similar(Mention):
    folder: str | None


class Added(TypedDict):
    status: str  # "stored", "repeated" or "replaced"
    id: str
    text: str
    kind: str
    scope: str
    file: str
    workspace: str
    rule: bool
    before: str | None
    folder: str | None
    until: str | None
    branch: str | None
    replaced: list[str]  # the ids that it retired
    similar: list[Similar]  # stored facts that are much like it, which `replaces` can retire


class _HitBasics(TypedDict):
    id: str
    type: Literal["fact", "turn"]
    text: str  # a whole fact, or the passage of a turn that answers
    ref: str | None  # a fact's file; a turn's place in its transcript, if it was ingested with one
    date: str | None
    scope: str


class Hit(_HitBasics, total=False):
    # Of a fact.
    kind: str
    status: str
    stale: bool
    rule: bool  # and the other marks, where it has them
    before: str
    folder: str
    until: str
    replaced: list[str]  # what it replaced on its `branch`, which may still hold on the others
    passage: str  # of its details or page, where it has any
    # Of a turn.
    speaker: str
    session: str
    tool: str
    question: str  # the prompt that it answers, where that met the query and is not listed itself
    resume: str  # the command that resumes its session
    branch: str  # of a session, for a query that names only a time; or of a fact
    files: list[str]  # of a commit or a session
    # On request.
    project: str
    why: dict[str, Any]


class Context(TypedDict):
    text: str  # ready to put in a prompt; empty if there is nothing to say
    facts: list[FactRecord]


class Task(TypedDict):
    id: str
    done: bool
    date: str | None
    tags: list[str]
    title: str
    owner: str | None
    due: str | None
    jira: str | None
    overdue: bool
    workspace: str


class Forgotten(TypedDict):
    ids: list[str]  # the fact and its earlier wordings
    retellings: list[str]  # sentences of history that went too: its source, and look-alikes that were named
    look_alikes: list[Mention]  # sentences of history, and other folders' facts, that stay until their ids are deleted
    unreached: list[str]  # backups and files of your own that may still hold the text
