"""Offers on real histories: `python -m training.offer_trial DATA MIRRORS`. Needs numpy and the model.

Besides what `training.histories` reads, DATA holds memory.jsonl, with a project's notes as `{repo, id, text}`, and
repeats.jsonl, with `{repo, again: [ref], spared_by: [id]}` for prompts that said again what a note holds.
Each repository is scored with a table of prompt words that was made without it.
"""

from __future__ import annotations

import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean
from unittest import mock

from silly_memory.recall import offer, related
from silly_memory.store import lookup
from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import Fact
from silly_memory.store.home import Home
from silly_memory.store.index.fact_index import FactIndex
from silly_memory.store.project import Project
from training import prompt_words
from training import related as word_table
from training.histories import History, read_histories, rows

SAMPLED_PROMPTS = 150


def holding(home: Home, notes: set[str]) -> list[FactIndex]:
    project = Project.at(home, tempfile.mkdtemp(dir=Path(home.path).parent))
    project.create()
    facts = [Fact(text=note, origin="explicit", score=1.0) for note in sorted(notes)]
    Bank(project.store).change(lambda edit: [edit.add(fact) for fact in facts])
    return lookup.indexes(project)


def offered(indexes: list[FactIndex], prompt: str) -> set[str]:
    return {fact.text for fact in offer.offers(indexes, prompt, ())}


def outcomes(home: Home, history: History, others: list[History], data: Path) -> dict[str, list[bool]]:
    foreign = {point.note for other in others for point in other.points}
    prompts = sorted(set(history.prompts.values()))
    sample = random.Random(1).sample(prompts, min(SAMPLED_PROMPTS, len(prompts)))
    indexes = holding(home, foreign)
    needless = [bool(offered(indexes, prompt)) for prompt in sample]

    indexes = holding(home, foreign | {point.note for point in history.points})
    own = [point.note in offered(indexes, history.prompts[point.ref]) for point in history.points]

    notes = {row["id"]: row["text"] for row in rows(data / "memory.jsonl") if row["repo"] == history.repo}
    indexes = holding(home, set(notes.values()))
    later = []
    for row in rows(data / "repeats.jsonl"):
        if row["repo"] == history.repo and row.get("spared_by"):
            sparing = {notes.get(name) for name in row["spared_by"]}
            later += [bool(sparing & offered(indexes, history.prompts[ref])) for ref in row["again"]]
    return {
        "Prompts that draw another project's note": needless,
        "Notes that their own prompt draws": own,
        "Repeats that draw a note that holds their point": later,
    }


def main() -> None:
    data = Path(sys.argv[1])
    histories = read_histories(data, Path(sys.argv[2]))
    from_model = word_table.from_model()
    results = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        home = Home(str(Path(folder, "home")))
        for history in histories:
            others = [other for other in histories if other is not history]
            table = word_table.table(*from_model, prompt_words.rarities(others)).encode()
            with mock.patch.object(related, "_table", lambda table=table: table):
                for name, found in outcomes(home, history, others, data).items():
                    results[name] += found
    for name, found in results.items():
        print(f"{name}: {mean(found):.3f} of {len(found)}")


if __name__ == "__main__":
    main()
