"""The list of guards, from which a hook learns that none applies without opening a store. It holds no rule's text.

    <home>/guards/STORE.commands   a line for each pattern: the fact's id, a space, and the pattern
    <home>/guards/STORE.files
    <home>/guards/told/SESSION     the guards that a session or subagent has met

The shims and plugins start Python before a command only if there is a `.commands` file.
"""

from __future__ import annotations

import os
import time

from silly_memory.store.index import mentions
from silly_memory.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.store.home import Home
    from silly_memory.store.project import Project

    Entry = tuple[str, str, str]  # a store's id, a fact's id and a pattern

FOLDER = "guards"
COMMANDS = ".commands"
FILES = ".files"
TOLD = "told"
TOLD_SECONDS = 30 * 86400


def read(home: Home, kind: str) -> list[Entry]:
    """Those of every store."""
    entries = []
    for name in files.names(home.file(FOLDER), kind):
        for line in files.read_bytes(home.file(FOLDER, name)).decode(errors="replace").splitlines():
            fact_id, _, pattern = line.partition(" ")
            entries.append((name.removesuffix(kind), fact_id, pattern))
    return entries


def update(project: Project) -> None:
    """For each store that the project reads, even if it is off or has none of its own: others read the global one."""
    from silly_memory.store import lookup

    home = project.home
    for index in lookup.indexes(project):
        facts = index.guards()
        for kind in (COMMANDS, FILES):
            path = home.file(FOLDER, index.store.id + kind)
            lines = [f"{fact.id} {pattern}\n" for fact in facts for pattern in patterns(fact.before, kind)]
            if lines:
                files.update(path, "".join(lines))
            else:
                files.remove(path)
    _remove_leftovers(home)


def patterns(before: str, kind: str) -> list[str]:
    """A mark may name several things. One such as `deploy.sh` is both a command and a file."""
    found = []
    for choice in _without_braces(before).replace("`", "").replace(" or ", ",").split(","):
        words = [word.strip("\"'") for word in choice.split()]
        are_only_files = all("*" in word or "?" in word or word.endswith("/") for word in words)
        if kind == COMMANDS and not are_only_files:
            found.append(" ".join(choice.split()))
        elif kind == FILES and (are_only_files or (len(words) == 1 and mentions.paths(words[0]))):
            found += words
    return found


def _without_braces(before: str) -> str:
    """`*.{ts,tsx}` is `*.ts *.tsx`."""
    words = []
    for word in before.split():
        start, _, rest = word.partition("{")
        choices, closed, end = rest.partition("}")
        words += [start + choice + end.rstrip(",") for choice in choices.split(",")] if closed else [word]
    return " ".join(words)


def _remove_leftovers(home: Home) -> None:
    for name in files.names(home.file(FOLDER)):
        store_id, kind = os.path.splitext(name)
        if kind in (COMMANDS, FILES) and not home.store(store_id).exists():
            files.remove(home.file(FOLDER, name))
    for name in files.names(home.file(FOLDER, TOLD)):
        path = home.file(FOLDER, TOLD, name)
        try:
            if time.time() - os.path.getmtime(path) > TOLD_SECONDS:
                files.remove(path)
        except FileNotFoundError:
            continue
