"""Noticing, with no model, that the user's words recur. Whether they are a standing wish is for the agent to say."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import NamedTuple

from silly_memory.learn.own_prompts import Rarity, typed_text, without_templates
from silly_memory.store import likeness, lookup, sentences
from silly_memory.store.bank import layout
from silly_memory.store.fact import DAY, day
from silly_memory.store.index import terms
from silly_memory.store.index.prompts import PastPrompt, Prompts
from silly_memory.store.index.turn_index import TurnIndex
from silly_memory.store.project import Project
from silly_memory.system import files, jsonl
from silly_memory.system.jsonl import Record

STATE = ".recurring.json"
EARLIER_SESSIONS = 2
ALIKE = 0.3
FEWEST_TERMS = 2
LONGEST_SENTENCE = 300  # characters
MOST_SENTENCES = 12  # of one prompt
HELD = 0.6  # the share of a sentence's terms that a fact must have to hold it
MOST_OFTEN = 0.08  # questions for each prompt
SAVED_UP = 2  # questions that quiet stretches may add up to
PROMPTS_COMPARED = 2000
NEW_PROMPTS = 5  # looked at in one run
QUESTION_DAYS = 7


class Said(NamedTuple):
    name: str  # its prompt's id and its number there
    session: str
    at: float
    text: str
    terms: set[str]


def sentences_of(prompt: PastPrompt) -> list[Said]:
    found = []
    for number, text in enumerate(sentences.split(typed_text(prompt.text))[:MOST_SENTENCES]):
        held = set(terms.of(text))
        if len(held) >= FEWEST_TERMS and len(text) <= LONGEST_SENTENCE:
            found.append(Said(f"{prompt.id}/{number}", prompt.session, prompt.at, text, held))
    return found


class Recurrence:
    """`prompts` are newest first. `state` is kept between runs, and holds only ids and numbers."""

    def __init__(self, prompts: list[PastPrompt], state: Record, is_held: Callable[[Said], bool]) -> None:
        self.prompts = [(prompt, set(prompt.terms.split())) for prompt in without_templates(prompts)]
        self.rarity = Rarity([held for _, held in self.prompts])
        self.state = state
        self.is_held = is_held

    def question(self, prompt: PastPrompt) -> list[Said]:
        """A sentence of the prompt, and its like from each earlier session. Mostly nothing."""
        asked = self.state.setdefault("asked", {})  # for each sentence, in how many sessions it then stood
        self.state["credit"] = min(SAVED_UP, self.state.get("credit", 1) + MOST_OFTEN)
        if self.state["credit"] < 1:
            return []
        for group in sorted(map(self._with_its_like, sentences_of(prompt)), key=len, reverse=True):
            then = max(asked.get(said.name, 0) for said in group)
            if len(group) > EARLIER_SESSIONS and len(group) >= 2 * then and not self.is_held(group[0]):
                asked.update(dict.fromkeys((said.name for said in group), len(group)))
                self.state["credit"] -= 1
                return group
        return []

    def _with_its_like(self, said: Said) -> list[Said]:
        by_session = {said.session: said}
        least = ALIKE**2 * self.rarity.weight(said.terms)  # a prompt that shares less can hold no such sentence
        for prompt, held in self.prompts:
            shared = said.terms & held
            if len(shared) < FEWEST_TERMS or prompt.at >= said.at or prompt.session in by_session:
                continue
            for other in sentences_of(prompt) if self.rarity.weight(shared) >= least else ():
                if (
                    len(said.terms & other.terms) >= FEWEST_TERMS
                    and self.rarity.cosine(said.terms, other.terms) >= ALIKE
                ):
                    by_session[prompt.session] = other
        return list(by_session.values())


def notice(project: Project, index: TurnIndex) -> None:
    """Look at the prompts that were typed since the last run, and leave a question for the next one."""
    store = project.store
    state = jsonl.read_state(store.file(STATE))
    history = Prompts(index)
    now = time.time()
    seen = state.get("seen", 0)
    new = history.typed(NEW_PROMPTS, since=max(now - DAY, seen if seen <= now else 0))
    if not new:
        return

    def is_held(said: Said) -> bool:
        near = likeness.nearest(lookup.indexes(project), said.text, ("active", "archived"))
        return any(len(said.terms.intersection(terms.of(fact.text))) >= HELD * len(said.terms) for fact, _ in near)

    recurrence = Recurrence(history.typed(PROMPTS_COMPARED), state, is_held)
    for prompt in reversed(new):
        if group := recurrence.question(prompt):
            shown = group[: EARLIER_SESSIONS + 1]
            state["last"] = {"at": now, "said": [said.name for said in shown]}
            lines = [f"{day(said.at)}: {said.text}" for said in shown]
            question = {"until": now + QUESTION_DAYS * DAY, "sessions": len(group), "lines": lines}
            files.write(store.file(layout.RECURRING), jsonl.dump([question]), durable=False)
    files.write(store.file(STATE), jsonl.dump([{**state, "seen": new[0].at}]), durable=False)


def last_asked(project: Project) -> list[str]:
    """The words of the latest question, without any that were deleted since."""
    question = jsonl.read_state(project.store.file(STATE)).get("last", {})
    index = TurnIndex(project.store, lookup.HOOK_WAIT)
    if time.time() - question.get("at", 0) > QUESTION_DAYS * DAY or not index.database.is_built():
        return []
    prompts = filter(None, (Prompts(index).find(name.partition("/")[0]) for name in question["said"]))
    return [said.text for prompt in prompts for said in sentences_of(prompt) if said.name in question["said"]]
