"""What `Memory` returns. Each is a plain dict, and the same as the matching command's JSON."""

from __future__ import annotations

from typing import Literal, TypedDict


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


class Added(TypedDict):
    status: str  # "stored", "repeated" or "replaced"
    id: str
    text: str
    kind: str
    scope: str
    file: str
    workspace: str
    replaced: list[str]  # the ids that it retired


class Hit(TypedDict):
    id: str
    type: Literal["fact", "turn"]
    text: str
    ref: str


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
    unreached: list[str]  # backups that may still hold the text
