"""Where history says a fact in other words. Only the turn that taught it is surely about it; the rest is shown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from silly_memory.recall import related
from silly_memory.store import sentences
from silly_memory.store.bank import tombstones
from silly_memory.store.bank.tombstones import GONE, Tombstone
from silly_memory.store.fact import Fact, digest
from silly_memory.store.index import terms
from silly_memory.store.index.turn_index import Turn, TurnIndex

CLAUSE_BREAK = re.compile(r"[,;:]\s+|\s+[-–—]\s+|\s+(?:but|so|because|since|and)\s+")
ID = re.compile(r"(?P<turn>\S+)@[0-9a-f]{4}")
FEWEST_SHARED = 2
LEAST_SHARE = 0.5  # of a fact's terms
SHARE_OF_PIECE = 0.75  # of its own terms, that the fact has
TURNS_SEARCHED = 30
MOST_LISTED = 10
NEIGHBOURS = 2


class Retelling(NamedTuple):
    """A sentence or clause of a turn."""

    id: str
    session: str
    text: str


def in_source(history: TurnIndex, fact: Fact) -> list[Retelling]:
    """Its pieces, and statements in the prompt and reply that taught it which hold its rarest word and more of it."""
    source = history.get(fact.event) if fact.event else None
    wanted = list(dict.fromkeys(terms.of(fact.text)))
    if not source or not wanted:
        return []
    rarest = max(reversed(wanted), key=lambda term: (related.rarity(term), not related.is_known(term)))
    found = list(_pieces(source, fact))
    for turn in _exchange(history, source):
        for retelling, shared in _alike(turn, fact):
            if rarest in shared and not retelling.text.endswith("?"):
                found.append(retelling)
    return found


def _pieces(source: Turn, fact: Fact) -> Iterator[Retelling]:
    """The lines that it was put together from, as from a list or a code block."""
    if not fact.detail and tombstones.scrub(source.text, [Tombstone.of(fact.text)]) != source.text:
        return  # it stands there whole
    wanted = set(terms.of(f"{fact.text} {fact.detail}"))
    for sentence in sentences.split(source.text):
        own = set(terms.of(sentence))
        if len(own & wanted) >= max(FEWEST_SHARED, SHARE_OF_PIECE * len(own)):
            yield _retelling(source, sentence)


def _exchange(history: TurnIndex, source: Turn) -> list[Turn]:
    nearby = history.around(source, NEIGHBOURS)
    place = nearby.index(source)
    prompts = [at for at, turn in enumerate(nearby) if turn.speaker == "user"]
    start = max((at for at in prompts if at <= place), default=place)
    end = min((at for at in prompts if at > place), default=len(nearby))
    return nearby[start:end]


def look_alikes(history: TurnIndex, fact: Fact) -> list[Retelling]:
    """The few that share the most with it, apart from where it stands word for word."""
    wanted = sorted(set(terms.of(fact.text)))
    turns = history.matching(wanted, TURNS_SEARCHED) + history.matching_commands(wanted, TURNS_SEARCHED)
    found = [alike for turn in turns for alike in _alike(turn, fact)]
    found.sort(key=lambda alike: len(alike[1]), reverse=True)
    return [retelling for retelling, _ in found[:MOST_LISTED]]


def with_id(history: TurnIndex, name: str) -> Retelling | None:
    named = ID.fullmatch(name)
    turn = history.get(named["turn"]) if named else None
    if not turn:
        return None
    for sentence in sentences.split(turn.text):
        for text in (sentence, *CLAUSE_BREAK.split(sentence)):
            if (retelling := _retelling(turn, text)).id == name:
                return retelling
    return None


def _alike(turn: Turn, fact: Fact) -> Iterator[tuple[Retelling, set[str]]]:
    """Each with the terms that it shares. A sentence that says more gives only the clause that holds them all."""
    wanted = set(terms.of(fact.text))
    enough = max(FEWEST_SHARED, LEAST_SHARE * len(wanted))
    if turn.terms and len(wanted.intersection(turn.terms.split())) < enough:
        return
    for sentence in sentences.split(tombstones.scrub(turn.text, [Tombstone.of(fact.text)])):
        shared = wanted.intersection(terms.of(sentence))
        if len(shared) >= enough and GONE not in sentence:
            whole_clauses = (clause for clause in CLAUSE_BREAK.split(sentence) if shared.issubset(terms.of(clause)))
            yield _retelling(turn, next(whole_clauses, sentence)), shared


def _retelling(turn: Turn, text: str) -> Retelling:
    return Retelling(f"{turn.id}@{digest(text)[:4]}", turn.session, text)
