"""Facts about files that were deleted before we first looked, which only git can show."""

from __future__ import annotations

import time

from silly_memory.store.bank.edit import Edit
from silly_memory.store.fact import Fact
from silly_memory.system import files, git

ASKED = ".asked-git"  # the facts that git has been asked about, so that it is asked once
MOST_NAMED = 100
JUST_SAID_SECONDS = 60


def label(edit: Edit, root: str, lacking: list[tuple[Fact, list[str]]]) -> None:
    """Each fact comes with the missing files that it names. It is stale if one was deleted after it was said."""
    path = edit.store.file(ASKED)
    asked = set(files.read_words(path))
    new = [(fact, names) for fact, names in lacking if fact.id not in asked]
    if not new:
        return
    past = [(fact, names) for fact, names in new if fact.created < time.time() - JUST_SAID_SECONDS]
    if past and git.folder(root):
        names = sorted({name for _, names in past for name in names if ".." not in name and files.is_plain(name)})
        deleted_at = _deletions(root, names)
        for fact, names in past:
            if any(deleted_at.get(name.rstrip("/"), 0) >= fact.created for name in names):
                edit.update(fact, "check", had_files=True, stale=True)
    files.write(path, "\n".join(fact.id for fact, _ in lacking), durable=False)


def _deletions(root: str, names: list[str]) -> dict[str, int]:
    """When each of these files, or a file in each of these folders, was last deleted."""
    options = ["-z", "--diff-filter=D", "--no-renames", "--name-only", "--format=/%ct"]  # no path starts with a slash
    if len(names) <= MOST_NAMED:  # more might not fit in a command line
        options += ["--", *(f":(literal){name}" for name in names)]
    found: dict[str, int] = {}
    at = 0
    for field in (git.ask(root, "log", *options) or "").split("\0"):
        if field.startswith("/"):
            at = int(field[1:] or 0)
            continue
        name = field.removeprefix("\n")
        while name:
            found[name] = max(at, found.get(name, 0))
            name, _, _ = name.rpartition("/")
    return found
