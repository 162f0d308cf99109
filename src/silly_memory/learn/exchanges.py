"""The log as exchanges: a prompt, and what the agent replied."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from silly_memory.learn.note_lines import MARKER
from silly_memory.store.home import Store
from silly_memory.store.index import prompts
from silly_memory.store.log import events, pastes
from silly_memory.store.types import Event

EVENTS_LOOKED_BACK = 3000


class Exchange:
    def __init__(self, prompt: Event | None = None, previous: Exchange | None = None) -> None:
        self.previous = previous  # in its session, and in the same part of the log
        self.prompt = prompt  # None where it was not recorded
        self.is_continued = False  # the prompt stood in an earlier part of the log, and has been learned from
        self.replies: list[Event] = []

    @cached_property
    def said(self) -> str:
        return own_words(self.prompt["text"]) if self.prompt else ""

    def said_so_far(self, store: Store) -> list[str]:
        """The user's own words in each prompt of the session, up to this one."""
        first = self
        said = [self.said]
        while first.previous:
            first = first.previous
            said.insert(0, first.said)
        opening = first.prompt or next(iter(first.replies), None)
        earlier = prompts.of_session(store, opening["session"], opening["at"]) if opening else []
        return [*map(own_words, earlier), *said]

    @property
    def new_prompt(self) -> Event | None:
        return None if self.is_continued else self.prompt


def own_words(prompt: str) -> str:
    """Without what was pasted, fenced or quoted."""
    outside_fences = "\n".join(pastes.typed(prompt).split("```")[::2])
    return "\n".join(line for line in outside_fences.splitlines() if not line.lstrip().startswith(">")).strip()


def is_own_prompt(event: Event) -> bool:
    if event["kind"] != "prompt" or not event.get("text"):
        return False
    return event.get("speaker", "user") == "user"


def is_agents_reply(event: Event) -> bool:
    if event["kind"] != "reply" or not event.get("text"):
        return False
    return event.get("speaker", "assistant") == "assistant"


def grouped(happened: Iterable[Event]) -> list[Exchange]:
    """Oldest first. Sessions that ran side by side are kept apart."""
    found: list[Exchange] = []
    current: dict[tuple[str, str], Exchange] = {}
    for event in sorted(happened, key=lambda event: event["at"]):
        session = event["tool"], event["session"]
        prompt = event if is_own_prompt(event) else None
        if prompt or session not in current:
            current[session] = Exchange(prompt, current.get(session))
            found.append(current[session])
        if is_agents_reply(event):
            current[session].replies.append(event)
    return found


def in_part(store: Store, happened: list[Event]) -> list[Exchange]:
    """A part may begin in the middle of a turn. Notes need their prompt, so for them it is looked up."""
    found = grouped(happened)
    for exchange in found:
        if exchange.prompt:
            continue
        if any(MARKER in reply["text"].lower() for reply in exchange.replies):
            exchange.prompt = _prompt_before(store, exchange.replies[0])
            exchange.is_continued = True
    return found


def _prompt_before(store: Store, reply: Event) -> Event | None:
    found = [event for event in events.latest(store, EVENTS_LOOKED_BACK) if _leads_to(event, reply)]
    return max(found, key=lambda event: event["at"], default=None)


def _leads_to(prompt: Event, reply: Event) -> bool:
    if prompt["tool"] != reply["tool"] or prompt["session"] != reply["session"]:
        return False
    return is_own_prompt(prompt) and prompt["at"] <= reply["at"]
