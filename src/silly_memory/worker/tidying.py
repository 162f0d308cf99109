"""`tidy` without being asked: running it when the user has agreed to that, and otherwise saying that one is due."""

from __future__ import annotations

import os
import time

from silly_memory import tools
from silly_memory.errors import SillyMemoryError
from silly_memory.learn import news
from silly_memory.learn.program import Program
from silly_memory.learn.reading import CHARACTERS_PER_TOKEN
from silly_memory.learn.tidy import Tidy, question, runs
from silly_memory.pack.instructions import LONGEST, Instructions
from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import DAY
from silly_memory.store.home import Home
from silly_memory.store.project import Project
from silly_memory.system import files, jsonl, native
from silly_memory.worker import asking

DUE_PROMPTS = 50
RUNS_A_DAY = 5  # in the whole home, of one request each
MENTION_DAYS = 7
STATE = ".tidy.json"  # in the home


def instruction_files(project: Project) -> dict[str, str]:
    """Those in the project that any tool reads, by their path there."""
    paths = {path for name in tools.TOOLS for path in Instructions(tools.load(name), project.root).paths}
    by_name = {native.within(path, project.root): path for path in sorted(paths)}
    return {
        name: files.read_bytes(path)[:LONGEST].decode(errors="replace")
        for name, path in by_name.items()
        if not os.path.isabs(name)
    }


def is_forbidden() -> bool:
    return os.environ.get("MEMORY_ALLOW_NETWORK") == "0"


def program(home: Home) -> Program:
    agent = home.settings["tidy_with"]
    return (None if agent else asking.configured_program(home)) or asking.agent_program(home, agent)


def terms(home: Home) -> str:
    """What the user agrees to with `tidy auto`."""
    try:
        chosen = program(home)
        to = f"{chosen.title} (`{chosen.words[0]}`) and the model behind it"
    except SillyMemoryError:
        to = "the first agent program that is installed, and the model behind it"
    tokens = int(round(question.FOR_A_PROGRAM / CHARACTERS_PER_TOKEN, -3))
    return (
        f"After about {DUE_PROMPTS} new prompts in a project, its prompts (no replies), facts and instruction files "
        f"go, redacted, to {to}, under your own login. That is one request of up to about {tokens:,} tokens, at most "
        f"once a day for a project and {RUNS_A_DAY} times a day in all."
    )


def run_if_due(project: Project) -> None:
    """A run counts against the limits before it starts, so that one which fails is not paid for again and again."""
    home = project.home
    if home.settings["tidy"] != "auto" or is_forbidden():
        return
    state = jsonl.read_state(home.file(STATE))
    recent = {name: at for name, at in state.get("runs", {}).items() if abs(time.time() - at) < DAY}
    if project.store.id in recent or len(recent) >= RUNS_A_DAY or len(Tidy(project, {}).unread) < DUE_PROMPTS:
        return
    files.write(home.file(STATE), jsonl.dump([{**state, "runs": {**recent, project.store.id: time.time()}}]))
    tidy = Tidy(project, instruction_files(project), is_automatic=True)
    job = asking.Job(tidy, tidy.unread, most_requests=1)
    job.run(program(home))
    if job.bad_answers:
        raise SillyMemoryError(f"tidy: {job.bad_answers[-1]}")
    if job.tally.changes:
        news.add(project.store, [news.TIDIED])


def mention_if_due(project: Project) -> None:
    home = project.home
    if home.settings["tidy"] == "auto" or home.settings["learning"] == "explicit":
        return
    state = jsonl.read_state(home.file(STATE))
    if (
        abs(time.time() - state.get("mentioned", 0)) > MENTION_DAYS * DAY
        and len(Tidy(project, {}).unread) >= DUE_PROMPTS
    ):
        files.write(home.file(STATE), jsonl.dump([{**state, "mentioned": time.time()}]), durable=False)
        news.add(project.store, [news.TIDY_IS_DUE])


def follow_instructions(project: Project, wait: float) -> None:
    if os.path.exists(project.store.file(runs.QUOTES)):
        Bank(project.store, wait).change(lambda edit: runs.uncover(edit, instruction_files(project)))
