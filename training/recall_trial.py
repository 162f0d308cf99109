"""Recall on real histories: `python -m training.recall_trial DATA MIRRORS`. Needs numpy and the model.

Besides what `training.histories` reads, DATA holds questions.jsonl, where a row is `{repo, question, evidence: [ref]}`.
Each question is asked as it stands, and again inside the boilerplate of a bug report.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path
from statistics import mean

from silly_memory.embed import weights
from silly_memory.recall import vectors
from silly_memory.recall.find import find
from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import Fact
from silly_memory.store.home import Home
from silly_memory.store.log import events
from silly_memory.store.project import Project
from training.histories import rows
from training.related import ROOT
from training.replay import read_session

FORMS = {
    "question": "{}",
    "report": "**Describe the bug**\n{}\n**Steps to reproduce** Run the app on the latest main branch and look at the "
    "output. A failing test is in the tests folder. **Expected behaviour** It should work as it did before. Please fix "
    "it without breaking existing behaviour, add tests, and update the documentation if needed. Thanks!",
}


def project_with(home: Home, notes: set[str]) -> Project:
    project = Project.at(home, tempfile.mkdtemp(dir=Path(home.path).parent))
    project.create()
    facts = [Fact(text=note, origin="explicit", score=1.0) for note in sorted(notes)]
    Bank(project.store).change(lambda edit: [edit.add(fact) for fact in facts])
    return project


def answer_place(project: Project, query: str, evidence: list[str]) -> int:
    answering = [hit["ref"] in evidence for hit in find(project, query)]
    return answering.index(True) if any(answering) else sys.maxsize


def main() -> None:
    data, mirrors = Path(sys.argv[1]), Path(sys.argv[2])
    questions = rows(data / "questions.jsonl")
    places: dict[str, list[int]] = {name: [] for name in FORMS}
    with tempfile.TemporaryDirectory() as folder:
        home = Home(str(Path(folder, "home")))
        weights.install(home.weights, Path(weights.path(str(ROOT / ".cache"))).read_bytes())
        for repo in sorted({row["repo"] for row in questions}):
            project = project_with(home, {row["note"] for row in rows(data / "lasting.jsonl") if row["repo"] == repo})
            vectors.embed_pending(home, [project.store])
            for session in rows(data / "sessions.jsonl"):
                if session["repo"] == repo:
                    events.keep(project.store, read_session(session, mirrors).events)
            for name, form in FORMS.items():
                asked = (row for row in questions if row["repo"] == repo)
                places[name] += [answer_place(project, form.format(row["question"]), row["evidence"]) for row in asked]
    for name, found in places.items():
        first, in_three = mean(place < 1 for place in found), mean(place < 3 for place in found)
        print(f"As a {name}: {len(found)} queries, first {first:.2f}, first three {in_three:.2f}")


if __name__ == "__main__":
    main()
