"""Saying why memory is as it is: where a fact came from, why it is in the pack, and what learning has done."""

from __future__ import annotations

import os
import time

from silly_memory.actions.changing import reviewing
from silly_memory.pack import builder
from silly_memory.recall import vectors
from silly_memory.store import lookup, provenance
from silly_memory.store.bank import ledger
from silly_memory.store.bank.document import Document
from silly_memory.store.fact import DAY, Fact, day
from silly_memory.store.home import Store
from silly_memory.store.log import sessions
from silly_memory.store.project import Project
from silly_memory.system.jsonl import Record

# name in the report: the ledger's operations that count
TALLIES = {
    "corrections": ("correct", "replace"),
    "reinforced": ("reinforce", "promote"),
    "demoted": ("correct", "replace", "archive"),
}
LEARNED_ORIGINS = ("learned", "stated", "agent")


def inspect(project: Project, name: str) -> Record:
    index, fact = lookup.locate(project, name)
    folder = Store(project.root) if fact.scope == "team" else index.store
    rival = lookup.rival(fact, [index])
    sources = provenance.SourceFinder(project.home)
    prompt, reply = sources.exchange(fact)
    records = []
    history = []
    for record in ledger.read(index.store, (fact.id,)):
        if record["id"] == fact.id:
            records.append(record)
            history.append({"at": sessions.iso(record["at"]), "op": record["op"]})
    replaced = [{"id": old.id, "text": old.text} for old in index.replaced_by(fact.id)]
    return {
        **fact.as_dict(),
        "origin": "learned" if fact.origin == "stated" else fact.origin,  # the name that scripts know
        "unconfirmed": fact.is_unconfirmed,
        "tool": fact.tool or None,
        "pinned": bool(fact.pinned),
        "stale": bool(fact.stale),
        "path": folder.file(fact.file),
        "source_prompt": prompt,
        "source_reply": reply,
        "reworded": provenance.last_rewording(records) is not None,
        "replaced_by": fact.replaced_by or None,
        "replaces": replaced,
        "conflicts_with": rival.id if rival else None,
        "history": history,
        "checked": day(fact.checked) if fact.checked else None,
        "covered": fact.covered.splitlines(),
        "evidence": [turn.text for turn in sources.evidence(fact)],
        # The names that 1.0 gave them.
        "entry_id": fact.id,
        "bank_file": os.path.basename(fact.file),
        "line_no": _line_number(folder, fact),
        "content": fact.text,
        "access_count": fact.uses,
        "corrections_count": fact.corrected,
        "reinforcements_count": fact.reinforced,
        "last_accessed_iso": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(fact.touched)),
        "vector": bool(vectors.nearest(project.home, index, fact.text, 1)),
        "topic": fact.kind,
    }


def _line_number(folder: Store, fact: Fact) -> int:
    for entry in Document(folder, fact.file).entries():
        if entry.fact.text == fact.text:
            return entry.start + 1
    return 1


def why(project: Project) -> Record:
    """The pack's facts with what each is worth, and its sections with what each left out."""
    pack = builder.build(project)
    now = time.time()
    entries = []
    sections = []
    for section in pack.sections:
        if section.shown or section.left_out:
            sections.append({"title": section.title, "bytes": section.size, "left_out": section.left_out})
        for fact in section.facts:
            entries.append(_pack_entry(fact, section.title, now))
    recency_share = builder.RECENCY_SHARE
    score_share = 1 - recency_share
    rule = f"Worth is {score_share} × score + {recency_share} × recency, by kind; a pin adds 1."
    return {"entries": entries, "sections": sections, "rule": rule, "left_out": pack.left_out, "limit": pack.limit}


def _pack_entry(fact: Fact, section: str, now: float) -> Record:
    return {
        **fact.as_dict(),
        "section": section,
        "pinned": bool(fact.pinned),
        "recency": round(builder.recency(fact, now), 2),
        "worth": round(builder.worth(fact, now), 2),
    }


def learning_status(project: Project) -> Record:
    now = time.time()
    report: Record = {"workspace": project.root, "now": sessions.iso(now)}
    for name, times in _times_by_tally(project).items():
        recent = [at for at in times if at > now - DAY]
        report[name] = {"total": len(times), "last_24h": len(recent)}
    report["contradictions_active"] = len(reviewing.conflicts(project))
    report["candidates"] = len(reviewing.candidates(project))
    report["active_questioning"] = report["candidates"]
    return report


def _times_by_tally(project: Project) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {name: [] for name in TALLIES}
    times["learned"] = []
    for index in lookup.indexes(project):
        for record in ledger.read(index.store):
            for name, operations in TALLIES.items():
                if record["op"] in operations:
                    times[name].append(record["at"])
            if record["op"] == "add" and record.get("origin") in LEARNED_ORIGINS:
                times["learned"].append(record["at"])
    return times
