"""Skimming the whole event log: only the start of each line is read, and the rest when someone asks for it."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from silly_memory.store.home import Store
from silly_memory.store.log import events
from silly_memory.store.types import Event
from silly_memory.system import jsonl

LONGEST_HEAD = 200  # bytes
AS_WRITTEN = re.compile(
    r'\{"id":"([\w-]+)","at":(\d{1,10}(?:\.\d+)?),"kind":"(\w+)","tool":"([\w-]*)","session":"([\w.:-]*)"[,}]', re.ASCII
)


class Head(NamedTuple):
    """They sort by time, and then in order of arrival."""

    at: float
    number: int
    id: str
    kind: str
    tool: str
    session: str
    line: bytes

    def event(self) -> Event | None:
        """None if the rest of the line is damaged."""
        return next(iter(events.parse([self.line])), None)

    def text(self) -> str:
        """Of a prompt or a reply."""
        text = next(jsonl.parse([self.line]), {}).get("text")
        return text if isinstance(text, str) else ""


def heads(store: Store, kinds: Container[str], holding: bytes = b"") -> Iterator[Head]:
    """In order of arrival. A line that lacks the bytes `holding` costs next to nothing."""
    for number, line in enumerate(_lines(store)):
        if holding not in line:
            continue
        if match := AS_WRITTEN.match(line[:LONGEST_HEAD].decode("latin-1")):
            event_id, at, kind, tool, session = match.groups()
            if kind in kinds:
                yield Head._make((float(at), number, event_id, kind, tool, session, line))
            continue
        for event in events.parse([line]):
            if event["kind"] in kinds:
                yield Head(event["at"], number, event["id"], event["kind"], event["tool"], event["session"], line)


def _lines(store: Store) -> Iterator[bytes]:
    for part in (*events.days(store), *events.unlearned(store)):
        try:
            with open(part, "rb", buffering=events.BATCH_BYTES) as file:
                yield from file
        except FileNotFoundError:
            continue
