"""Writing the pack, and the files in a project that carry it."""

from __future__ import annotations

import os
import time

from silly_memory import tools
from silly_memory.recall import pack
from silly_memory.recall.pack_text import ids
from silly_memory.runtime import checkout, published
from silly_memory.store import files, git, jsonl, lookup, mentions
from silly_memory.store.home import LOCK_SECONDS, Home
from silly_memory.store.posix import Lock
from silly_memory.store.project import Project, inside, projects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.tools.protocol import Tool
    from silly_memory.tools.servers import Changes

GAINED_SECONDS = 60


def publish(project: Project, *, spare: str = "", wait: float = LOCK_SECONDS) -> None:
    """Bring the pack and every wired tool's rule up to date, but for the rule of the tool named in `spare`."""
    if project.is_off:
        checkout.apply(withdrawals(project))
    if project.is_off or not project.store.exists():
        return
    lookup.indexes(project)  # picking up hand edits writes to the bank, so it comes before the signature
    with Lock(project.store.file(".publish.lock"), wait):
        sources, text = published.sources(project), pack.build(project).text
        gained = published.state(project).get("gained", {})
        for tool in tools.wired(project.home.settings["tools"]):
            if tool.RULE and spare != tool.NAME:
                recent = {
                    name: at for name, at in gained.get(tool.NAME, {}).items() if at > time.time() - GAINED_SECONDS
                }
                gained[tool.NAME] = {**recent, **dict.fromkeys(_write_rule(project, tool, text), time.time())}
        files.update(project.store.file(published.PACK), text)
        files.update(project.store.file(published.NAMED), _named_paths(project))
        files.update(project.store.file(published.STATE), jsonl.dump([{"sources": sources, "gained": gained}]).decode())


def publish_all(home: Home) -> None:
    for project in projects(home):
        if os.path.isdir(project.root):
            publish(project)


def _named_paths(project: Project) -> str:
    named = (path for index in lookup.indexes(project) for fact in index.naming() for path in mentions.paths(fact.text))
    return "\n".join(["", *sorted(set(map(mentions.last_part, named))), ""])


def _write_rule(project: Project, tool: Tool, text: str) -> set[str]:
    """Returns the ids that the rule has gained. One that git tracks is left alone: it would publish the memory."""
    path = inside(project.root, tool.RULE)
    if not path or not os.access(project.root, os.W_OK):
        return set()
    before = files.read_bytes(path).decode(errors="replace")
    if before == tool.RULE_HEAD + text or git.tracks(project.root, tool.RULE):
        return set()
    try:
        checkout.keep_out_of_git(project.root, tool.RULE)
        files.write(path, tool.RULE_HEAD + text, durable=False)
    except (PermissionError, FileExistsError, NotADirectoryError, IsADirectoryError):
        return set()  # the session-start hook tells whatever the rule lacks
    return set(ids(text)) - set(ids(before))


def withdrawals(project: Project) -> Changes:
    """What removing our generated rules from the project comes to."""
    changes: Changes = {}
    for rule in (tool.RULE for tool in map(tools.load, tools.TOOLS) if tool.RULE):
        path, ignore = (
            inside(project.root, rule),
            inside(project.root, os.path.join(os.path.dirname(rule), ".gitignore")),
        )
        if path and os.path.isfile(path) and not git.tracks(project.root, rule):
            changes[path] = None
        if ignore and checkout.is_our_ignore(ignore):
            changes[ignore] = None
    return changes
