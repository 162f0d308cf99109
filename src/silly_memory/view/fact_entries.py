"""Each fact as the page needs it."""

from __future__ import annotations

import os
from collections import defaultdict

from silly_memory.pack import builder, guard_list
from silly_memory.recall import passage
from silly_memory.recall.graph.network import Network
from silly_memory.store import lookup, provenance
from silly_memory.store.bank import layout, ledger
from silly_memory.store.fact import TASK, Fact, identity
from silly_memory.store.index import terms
from silly_memory.store.project import Project
from silly_memory.store.types import LedgerRecord
from silly_memory.system.jsonl import Record
from silly_memory.view import ledger_words

LONGEST_PAGE = 20_000
LONGEST_QUOTATION = 600
SOUGHT_OPENING = 50  # characters of a fact by which it is found in what was said
MOST_LINKS = 12
MOST_HISTORY = 12
COPIED = ("origin", "tool", "pinned", "stale", "uses", "reinforced", "fades", "checked", "covered")


def of(project: Project, packed: list[Fact]) -> list[Record]:
    network = Network.of([*lookup.team_indexes(project), *lookup.indexes(project)])
    facts = network.facts.values()
    records = _records_by_id(project)
    sources = provenance.SourceFinder(project.home)
    told = {identity(fact): fact.id for fact in packed}
    paths = {place: _path(project, *place) for place in {(fact.scope, fact.store, fact.file) for fact in facts}}
    entries = []
    for fact in facts:
        fields = {
            **fact.as_dict(),
            "path": paths[fact.scope, fact.store, fact.file],
            **_particulars(project, fact),
            **_place_in_pack(fact, told),
            **_links(network, fact),
            **_source(sources, fact),
            **_history(records[fact.id]),
        }
        entry = {name: value for name, value in fields.items() if value}  # empty fields would be a third of the page
        entry["score"] = fields["score"]
        entry["created"] = fact.created
        entries.append(entry)
    return entries


def _records_by_id(project: Project) -> dict[str, list[LedgerRecord]]:
    found = defaultdict(list)
    for store in project.readable_stores():
        for record in ledger.read(store):
            found[record["id"]].append(record)
    return found


def _particulars(project: Project, fact: Fact) -> Record:
    found: Record = {name: getattr(fact, name) for name in COPIED}
    found["habit"] = fact.is_habit
    found["mirrors"] = fact.source
    found["holds_back"] = bool(fact.before and guard_list.patterns(fact.before, guard_list.COMMANDS))
    found["detail"] = fact.detail[:LONGEST_PAGE]
    if len(fact.detail) > LONGEST_PAGE:
        found["detail"] += "…"
    if fact.kind == TASK:
        found["owner"] = fact.field("owner")
        found["due"] = fact.field("due")
    if fact.origin == "profile":
        profile = project.home.global_store.file(layout.PROFILE)
        found["edited_in"] = os.path.normpath(profile)
    return found


def _path(project: Project, scope: str, store: str, file: str) -> str:
    folder = project.root if scope == "team" else project.home.store(store).path
    return os.path.normpath(os.path.join(folder, file))


def _place_in_pack(fact: Fact, told: dict[tuple[str, ...], str]) -> Record:
    if fact.status != "active":
        return {}
    told_as = told.get(identity(fact))
    if told_as == fact.id:
        return {"in_pack": True}
    if told_as:
        return {"left_out": "repeat"}
    return {"left_out": builder.why_left_out(fact)}


def _links(network: Network, fact: Fact) -> Record:
    """The page finds the links through names itself, so that it grows with the facts and not with their pairs."""
    strongest_first = sorted(network.direct(fact.id), key=lambda reason: reason[-1], reverse=True)
    links = [(other, why) for other, why, _ in strongest_first[:MOST_LINKS]]
    return {"names": network.names.get(fact.id), "links": links}


def _source(sources: provenance.SourceFinder, fact: Fact) -> Record:
    if fact.evidence:
        turns = sources.evidence(fact)
        said = [{"text": _quotation(turn.text, fact), "at": turn.at, "session": turn.session} for turn in turns]
        return {"evidence": said, "lost_evidence": len(fact.evidence.split()) - len(turns)}
    prompt, reply = sources.exchange(fact)
    return {"prompt": _quotation(prompt, fact), "reply": _quotation(reply, fact)}


def _quotation(said: str | None, fact: Fact) -> str:
    """The part that holds the fact, or is most like it."""
    if not said or len(said) <= LONGEST_QUOTATION:
        return said or ""
    equal_weights = dict.fromkeys(terms.of(fact.text), 1.0)
    return passage.best(said, fact.text[:SOUGHT_OPENING], equal_weights, LONGEST_QUOTATION)


def _history(records: list[LedgerRecord]) -> Record:
    history = []
    for record in records:
        if what := ledger_words.described(record):
            history.append((int(record["at"]), what))
    found: Record = {"history": history[-MOST_HISTORY:]}
    if rewording := provenance.last_rewording(records):
        found["reworded"] = {"at": int(rewording["at"]), "by": ledger_words.reworded_by(rewording)}
    return found
