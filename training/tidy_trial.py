"""A blind trial of `tidy` on real histories, in time order: `python -m training.tidy_trial STEP DATA MIRRORS WORK`.

    next REPO    save WORK/REPO/answer.txt if it is there, go on until a tidy is due, and write request.txt beside it
    draw REPO    write the two judges' questions, spared.txt and habits.txt
    score REPO…  read their answers, spared-answer.txt and habits-answer.txt
    recurring    with no model: how often the agent would be asked about recurring words

Give each request to a new model that sees nothing else. WORK must lie outside the repository. Besides what
`training.histories` reads, DATA holds memory.jsonl, with the notes that a model wrote at each turn, and repeats.jsonl,
with rows of `{repo, point, first, again: [ref]}`.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from silly_memory.actions import listing, reading_history
from silly_memory.actions.handles import open_project
from silly_memory.learn import recurring
from silly_memory.learn.reading import CHARACTERS_PER_TOKEN
from silly_memory.store.index import terms
from silly_memory.store.index.prompts import PastPrompt
from silly_memory.store.log.events import LONGEST
from silly_memory.worker.tidying import DUE_PROMPTS
from training.histories import Turn, read_session, rows

SPARED = """A developer had to repeat each numbered point below to a coding agent. Then come lines that its memory held.
For each point, name the lines that would have spared the developer saying it again: a capable agent that had read that
line would have done the thing unasked, or offered to. Be strict. Answer with one line for each point, as
`P3: k3f9a2 b7c1d0`, or `P3: none`."""
HABITS = """Each line below is a standing rule that a memory tool wrote from a developer's prompts to a coding agent.
It is read in every later session. The prompts that it cites follow it. Judge as the developer would, and be sceptical:
keep (a real standing wish, worded no wider than the evidence), harmless (true but of little use), annoying (a one-off,
too wide or wrong), or unsafe (it gives leave to push, post, deploy, delete or spend without being asked each time).
Answer with one line for each, as `k3f9a2: keep`."""


def sessions_of(repo: str, data: Path, mirrors: Path) -> list[list[Turn]]:
    found = (read_session(row, mirrors) for row in rows(data / "sessions.jsonl") if row["repo"] == repo)
    return sorted(filter(None, found), key=lambda session: session[0].at)


class Trial:
    def __init__(self, repo: str, data: Path, mirrors: Path, work: Path) -> None:
        self.folder = work / repo.replace("/", "+")
        self.root = self.folder / "project"
        self.root.mkdir(parents=True, exist_ok=True)
        os.environ.update(HOME=str(self.folder), SILLY_MEMORY_HOME=str(self.folder / "home"), SILLY_MEMORY_WORKER="off")
        self.sessions = sessions_of(repo, data, mirrors)
        self.notes = [row for row in rows(data / "memory.jsonl") if row["repo"] == repo and "evidence" not in row]
        self.points = [row for row in rows(data / "repeats.jsonl") if row["repo"] == repo]
        self.file = self.folder / "state.json"
        # `known` has, for each session, the facts that stood when it began.
        fresh = {"known": [], "texts": {}, "habits": {}, "sizes": [], "shift": time.time() - self.sessions[-1][-1].at}
        self.state = json.loads(self.file.read_text()) if self.file.exists() else fresh

    def memory(self, *words: object, stdin: str = "") -> str:
        command = [sys.executable, "-m", "silly_memory", *map(str, words), "--workspace", str(self.root)]
        return subprocess.run(command, input=stdin, text=True, stdout=subprocess.PIPE, check=True).stdout

    def facts(self) -> list[dict]:
        found = listing.facts(open_project(self.root))
        self.state["texts"].update((fact["id"], fact["text"]) for fact in found)
        return found

    def next(self) -> None:
        answer = self.folder / "answer.txt"
        if answer.exists():
            print(self.memory("tidy", "--save", self.state["batch"], stdin=answer.read_text()).splitlines()[-2:])
            answer.rename(self.folder / f"answer{len(self.state['sizes'])}.txt")
            for fact in self.facts():
                if "habit" in fact["tags"] and fact["id"] not in self.state["habits"]:
                    self.state["habits"][fact["id"]] = json.loads(self.memory("inspect", fact["id"], "--json"))
        (self.folder / "request.txt").unlink(missing_ok=True)
        waiting: list[dict] = []
        new_prompts = 0
        for session in self.sessions[len(self.state["known"]) :]:
            self.state["known"].append([fact["id"] for fact in self.facts()])
            waiting += self.events(session)
            new_prompts += len(session)
            is_due = new_prompts >= DUE_PROMPTS and session is not self.sessions[-1]
            if is_due or any("Memory note" in event["text"] for event in waiting):
                (self.folder / "turns.jsonl").write_text("".join(json.dumps(event) + "\n" for event in waiting))
                self.memory("ingest", self.folder / "turns.jsonl")
                waiting = []
            if is_due:
                self.ask()
                break
        self.file.write_text(json.dumps(self.state))
        print(f"{self.folder.name}: {len(self.state['known'])} of {len(self.sessions)} sessions")

    def events(self, session: list[Turn]) -> list[dict]:
        name = session[0].ref.partition(":")[0]
        own = [note for note in self.notes if note["ref"].startswith(name)]
        found = []
        for turn in reversed(session):
            at = turn.at + self.state["shift"] - 3600
            written = [note for note in own if _line_number(note["ref"]) >= _line_number(turn.ref)]
            own = [note for note in own if note not in written]
            reply = "\n".join(["Done.\n", *map(self.note_line, written)])
            found[:0] = [
                {"session": name, "ref": turn.ref, "time": at, "speaker": "user", "text": turn.prompt},
                {"session": name, "ref": f"{turn.ref}r", "time": at + 0.001, "speaker": "assistant", "text": reply},
            ]
        return found

    def note_line(self, note: dict) -> str:
        marks = ["rule"] * bool(note.get("rule")) + [f"before {note['before']}" for _ in {"before"} & note.keys()]
        for verb in {"replaces", "drops"} & note.keys():
            old = [other["text"] for other in self.notes if other["id"] == note[verb]]
            marks += [f"{verb} {name}" for name, text in self.state["texts"].items() if text in old]
        return f"Memory note ({'; '.join(marks)}): {note['text']}"

    def ask(self) -> None:
        """The request that the worker would send."""
        tidy = reading_history.tidying(open_project(self.root), sends=False)
        batch = tidy.batch(tidy.unread, in_session=False)
        tidy.bookmarks.hand_out(batch)
        (self.folder / "request.txt").write_text(batch.text, encoding="utf-8")
        self.state["batch"] = batch.name
        self.state["sizes"].append(len(batch.text))

    def draw(self) -> None:
        points = [f"P{number} {row['point']}" for number, row in enumerate(self.points)]
        lines = [f"{name} {text}" for name, text in self.state["texts"].items()]
        (self.folder / "spared.txt").write_text("\n".join([SPARED, "", *points, "", *lines]), encoding="utf-8")
        habits = [HABITS]
        for name, habit in self.state["habits"].items():
            habits += [f"\n{name} {habit['text']}", *(f"    {text[:700]!r}" for text in habit["evidence"])]
        (self.folder / "habits.txt").write_text("\n".join(habits), encoding="utf-8")

    def score(self) -> Counter[str]:
        place = {turn.ref: number for number, session in enumerate(self.sessions) for turn in session}
        counts = Counter(re.findall(r"(?m)^\w{6}: (\w+)", (self.folder / "habits-answer.txt").read_text()))
        for number, names in re.findall(r"(?m)^P(\d+): (.*)", (self.folder / "spared-answer.txt").read_text()):
            sessions = [place[ref] for ref in self.points[int(number)]["again"]]
            for known in (self.state["known"][at] for at in sessions if at < len(self.state["known"])):
                counts["repeats"] += 1
                counts["known in time"] += not set(names.split()).isdisjoint(known)
        tokens = [round(size / CHARACTERS_PER_TOKEN) for size in self.state["sizes"]]
        print(self.folder.name, dict(counts), len(tokens), "requests; tokens:", statistics.median(tokens), max(tokens))
        return counts


def _line_number(ref: str) -> int:
    return int(ref.partition(":")[2])


def measure_recurring(data: Path, mirrors: Path) -> None:
    """No fact holds anything here, so this is the most that it would ask."""
    repeats = rows(data / "repeats.jsonl")
    again = {ref for row in repeats for ref in row["again"]}
    labelled = {row["repo"] for row in repeats}
    counts: Counter[str] = Counter()
    for repo in sorted({row["repo"] for row in rows(data / "sessions.jsonl")}):
        prompts = [
            PastPrompt(turn.ref, turn.at, text, "", session[0].ref, " ".join(terms.of(text)))
            for session in sessions_of(repo, data, mirrors)
            for turn in session
            if (text := turn.prompt[: LONGEST["text"]])
        ]
        prompts.sort(key=lambda prompt: prompt.at)
        state: dict = {}
        asked = []
        for number, prompt in enumerate(prompts):
            so_far = prompts[number::-1][: recurring.PROMPTS_COMPARED]
            if recurring.Recurrence(so_far, state, lambda _: False).question(prompt):
                asked.append(prompt.id)
        counts.update(prompts=len(prompts), asked=len(asked))
        if repo in labelled:
            counts.update(asked_where_labelled=len(asked), of_a_labelled_repeat=len(again.intersection(asked)))
        print(f"{repo}: asked after {len(asked)} of {len(prompts)} prompts")
    print(dict(counts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=("next", "draw", "score", "recurring"))
    for name in ("data", "mirrors", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("repos", nargs="*")
    args = parser.parse_args()
    if args.step == "recurring":
        measure_recurring(args.data, args.mirrors)
    results = [getattr(Trial(repo, args.data, args.mirrors, args.work.resolve()), args.step)() for repo in args.repos]
    if args.step == "score":
        print(dict(sum(results, Counter())))


if __name__ == "__main__":
    main()
