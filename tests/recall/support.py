"""Filling a project's stores, and asking them."""

import time
from pathlib import Path

from silly_memory.recall.find import find
from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import Fact, day
from silly_memory.store.log import events
from silly_memory.system import files, jsonl
from tests.support import git


def remember(store, *texts, **fields):
    said = {"origin": "explicit", "score": 1.0, "created": time.time(), "date": day(), **fields}
    return Bank(store).change(lambda edit: [edit.add(Fact(text=text, **said)) for text in texts])


def converse(project, *texts, session="s1", at=None, tool="claude-code", speakers=("user", "assistant")):
    """File turns as history. The speakers take turns."""
    start = at or time.time() - 600
    turns = []
    for number, text in enumerate(texts):
        speaker = speakers[number % len(speakers)]
        turns.append(events.new("reply", tool, session, text=text, speaker=speaker, at=start + number))
    path = project.store.file("events", f"{day()}.jsonl")
    files.write(path, files.read_bytes(path) + jsonl.dump(turns))
    return [turn["id"] for turn in turns]


def texts(project, query, **options):
    return [hit["text"] for hit in find(project, query, **options)]


def notices(project, query, **options):
    said = []
    find(project, query, notice=said.append, **options)
    return " ".join(said)


def commit(project, message, *paths):
    for path in paths:
        file = Path(project.root, path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{time.time_ns()}\n")
    git(project.root, "add", "-f", *paths)
    git(project.root, "commit", "-qm", message)
