"""What `distill` and `tidy` share: a model reads a batch of history, and its answer is saved."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Protocol

from silly_memory.errors import NotFoundError, SillyMemoryError
from silly_memory.privacy.inert import harmless
from silly_memory.store.fact import digest
from silly_memory.store.home import Store
from silly_memory.store.log import texts
from silly_memory.store.project import Project
from silly_memory.system import files
from silly_memory.system.jsonl import Record

AT_SIGN = "\\u0040"  # as JSON may spell it
CHARACTERS_PER_TOKEN = 3.5


class BadAnswerError(SillyMemoryError):
    """Nothing was saved, and the batch is still unread."""


@dataclass
class Batch:
    ids: list[str]  # of the prompts that count as read once it is saved
    instructions: str
    material: Record  # lists of records, by name
    text: str  # the whole request

    @property
    def name(self) -> str:
        return digest(" ".join(self.ids))[:8]


@dataclass
class Tally:
    turns: int = 0
    stored: int = 0
    waiting: int = 0  # in review
    confirmed: int = 0
    retired: int = 0
    stray: int = 0  # lines that named nothing known, or lacked their evidence
    changes: list[str] = field(default_factory=list)  # in words

    def add(self, other: Tally) -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)


class Reading(Protocol):
    project: Project
    bookmarks: Bookmarks
    unread: list[str]  # ids of prompts, newest first

    def batch(self, unread: list[str], in_session: bool) -> Batch:
        """Of as many of the first of these as fit. The agent in an open session gets less, and can read the code."""

    def save(self, ids: list[str], answer: str) -> Tally: ...


class Bookmarks:
    """Which prompts a model has read, and which a batch holds. Only ids are kept."""

    def __init__(self, store: Store, name: str) -> None:
        self.store = store
        self.name = name

    def read(self) -> set[str]:
        return set(files.read_words(self.store.file(self.name)))

    def mark_read(self, ids: list[str]) -> None:
        files.append(self.store.file(self.name), " ".join(ids).encode() + b"\n")

    def mark_unread(self, ids: list[str]) -> None:
        files.write(self.store.file(self.name), " ".join(self.read().difference(ids)) + "\n")

    def hand_out(self, batch: Batch) -> None:
        files.write(self._batch_file(batch.name), " ".join([batch.name, *batch.ids]), durable=False)

    def handed_out(self, name: str) -> list[str]:
        found = files.read_words(self._batch_file(name))
        if not found:
            raise NotFoundError(f"no batch is named {name!r} in this project; `--next` gives one")
        return found[1:]

    def _batch_file(self, name: str) -> str:
        return self.store.file("live", f"{self.name}-{files.safe_name(name)}")


def made_harmless(material: Record) -> Record:
    return {name: [texts.changed(record, harmless) for record in records] for name, records in material.items()}


def as_json(data: object, indent: int | None = None) -> str:
    """Agent programs attach the file that `@path` names, so no bare @ is sent."""
    return json.dumps(data, ensure_ascii=False, indent=indent).replace("@", AT_SIGN)


def says_none(answer: str) -> bool:
    """Whether a model that found nothing said so, in a line of its own or as its first word."""
    lines = [line.strip(" *`.\"'").lower() for line in answer.splitlines() if line.strip()]
    return not lines or "none" in lines or lines[0].startswith(("none", "no notes", "no memory notes"))
