"""The pack as it was last rendered, which is all that a hook has time to read."""

from __future__ import annotations

import os

from silly_memory.store import files, git, jsonl, layout
from silly_memory.store.fact import day

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.store.jsonl import Record
    from silly_memory.store.project import Project

PACK = "context-pack.md"
STATE = ".pack.json"  # {sources: what it was made from, gained: {tool: {id: when its rule first held it}}}
NAMED = ".pack-paths"  # the last part of every path that a fact names, one to a line
TEAM_FILE = "TEAM-MEMORY.md"


def text(project: Project) -> str:
    return files.read_text(project.store.file(PACK))


def state(project: Project) -> Record:
    return jsonl.read_state(project.store.file(STATE))


def sources(project: Project) -> str:
    """Changes whenever the pack may have to."""
    checkout = git.folder(project.root)
    watched = [project.home.file("config.json"), os.path.join(project.root, TEAM_FILE)]
    watched += [os.path.join(checkout, name) for name in ("HEAD", "index")] if checkout else []
    banks = map(layout.signature, project.readable_stores())
    return "\n".join([project.root, day(), *map(files.signature, watched), *banks])


def is_current(project: Project) -> bool:
    return os.path.exists(project.store.file(PACK)) and state(project).get("sources") == sources(project)
