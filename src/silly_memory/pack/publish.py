"""Writing the pack, and the files in a project that carry it."""

from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING

from silly_memory import tools
from silly_memory.errors import SillyMemoryError
from silly_memory.pack import builder, generated_files, guard_list, handoff, published
from silly_memory.pack.instructions import Instructions
from silly_memory.pack.pack_text import ids
from silly_memory.pack.published import ANY_TOOL, Published
from silly_memory.recall.reports import tasks
from silly_memory.store import lookup
from silly_memory.store.bank import layout
from silly_memory.store.fact import DAY, day
from silly_memory.store.home import LOCK_SECONDS, Home
from silly_memory.store.index import mentions
from silly_memory.store.index.fact_index import FactIndex
from silly_memory.store.project import Project, inside, projects
from silly_memory.system import Lock, files, git, jsonl
from silly_memory.system.jsonl import Record

if TYPE_CHECKING:
    from silly_memory.tools.protocol import Tool
    from silly_memory.tools.settings_files.servers import Changes

DAYS_WITHOUT_RENDERING = 7


def publish(project: Project, *, wait: float = LOCK_SECONDS) -> None:
    """Bring the pack and the rules up to date, here and in the other checkouts that share the store."""
    for other in _others_with_rules(project):
        if Published(other).has_older_facts():
            publish_here(other, wait=wait)
    publish_here(project, wait=wait)


def _others_with_rules(project: Project) -> list[Project]:
    """A checkout without a rule is told by the hook, which renders what it needs."""
    found = []
    for root in project.store.roots():
        if root == project.root:
            continue
        other = Project(project.home, root, project.store)
        if any(published.rule(other, tools.load(name)) for name in tools.TOOLS):
            found.append(other)
    return found


def publish_here(project: Project, *, spare: str = "", wait: float = LOCK_SECONDS) -> None:
    """The rule of the tool named in `spare` is left as it is."""
    guard_list.update(project)
    if not project.store.exists():
        return
    project.store.format()
    # Picking up hand edits writes to the bank, so it comes before the bank's signature is taken.
    indexes = [] if project.is_off else lookup.indexes(project)
    with Lock(project.store.file(".publish.lock"), wait):
        if project.is_off:
            generated_files.apply(withdrawals(project))
        else:
            _render(project, indexes, spare)


def publish_all(home: Home) -> None:
    publish_each(projects(home))


def publish_each(chosen: list[Project]) -> None:
    """A project that fails does not keep the others' rules out of date."""
    failures = []
    for project in (project for project in chosen if os.path.isdir(project.root)):
        try:
            publish_here(project)
        except (SillyMemoryError, OSError) as error:
            failures.append(error)
    if failures:
        raise failures[0]


def _render(project: Project, indexes: list[FactIndex], spare: str) -> None:
    state: Record = {"sources": published.sources(project), "facts": published.facts_signature(project)}
    readers = _readers(project)
    material = builder.Material(project, indexes)
    state.update(_packs(material, project, readers), days=_days_that_it_holds(material))
    state["stops"] = handoff.stops(project, indexes)
    files.update(project.store.file(layout.PACK), state["packs"][ANY_TOOL])
    files.update(project.store.file(mentions.NAMED), _named_paths(indexes))
    state["gained"] = Published(project).unread()
    for tool in readers:
        if tool.RULE and spare != tool.NAME:
            text = state["packs"].get(tool.NAME, state["packs"][ANY_TOOL])
            for name in _write_rule(project, tool, text):
                state["gained"][f"{tool.NAME} {name}"] = time.time()
    state["sources"] += published.signatures(state["watched"])  # last, since writing a rule changes its folder
    files.update(published.state_file(project), jsonl.dump([state]).decode())


def _days_that_it_holds(material: builder.Material) -> list[str]:
    """The first and the last. Facts fade too slowly to matter within a week, but a date holds to the day."""
    today = day()
    dates = [*map(tasks.due_day, material.tasks), *(fact.until for fact in (*material.tasks, *material.ranked))]
    return [today, min([day(time.time() + DAYS_WITHOUT_RENDERING * DAY), *(date for date in dates if date >= today)])]


def _packs(material: builder.Material, project: Project, readers: list[Tool]) -> Record:
    usual = material.pack()
    packs = {ANY_TOOL: usual.text}
    watched = []
    if any(fact.source or fact.covered for fact in usual.facts):
        readers = [tools.load(name) for name in tools.TOOLS]  # hooks can be wired by hand
    for tool in readers:
        instructions = Instructions(tool, project.root)
        watched += instructions.watched
        if any(map(instructions.tell, usual.facts)):
            packs[tool.NAME] = material.pack(is_known=instructions.tell).text
    return {"packs": packs, "watched": sorted(set(watched))}


def _readers(project: Project) -> list[Tool]:
    """A tool that is no longer wired still reads the rule that it has."""
    wired = project.home.settings["tools"]
    readers = []
    for tool in map(tools.load, tools.TOOLS):
        has_rule = tool.RULE and os.path.exists(os.path.join(project.root, tool.RULE))
        if tool.NAME in wired or has_rule:
            readers.append(tool)
    return readers


def _named_paths(indexes: list[FactIndex]) -> str:
    names = {name for index in indexes for name in index.named_parts()}
    return "\n".join(["", *sorted(names), ""])


def _write_rule(project: Project, tool: Tool, text: str) -> set[str]:
    """Returns the ids that the rule has gained. One that git tracks is left alone: it would publish the memory."""
    path = inside(project.root, tool.RULE)
    before = published.rule(project, tool)
    if not path or not os.access(project.root, os.W_OK):
        return set()
    if before == tool.RULE_HEAD + text or git.tracks(project.root, tool.RULE) is not False:
        return set()
    try:
        generated_files.keep_out_of_git(project.root, tool.RULE)
        for leftover in files.names(os.path.dirname(path), files.TEMPORARY):  # of a process that was killed
            if leftover.startswith(os.path.basename(path)):
                files.remove(os.path.join(os.path.dirname(path), leftover))
        files.write(path, tool.RULE_HEAD + text, durable=False)
    except (PermissionError, FileExistsError, NotADirectoryError):
        return set()  # the session-start hook tells whatever the rule lacks
    return set(ids(text)) - set(ids(before))


def withdrawals(project: Project) -> Changes:
    """What removing our generated rules from the project comes to."""
    changes: Changes = {}
    for name in tools.TOOLS:
        rule = tools.load(name).RULE
        if not rule:
            continue
        path = inside(project.root, rule)
        ignore = inside(project.root, os.path.join(os.path.dirname(rule), ".gitignore"))
        if path and os.path.isfile(path) and git.tracks(project.root, rule) is False:
            changes[path] = None
        if ignore and generated_files.is_our_ignore(ignore):
            changes[ignore] = None
    return changes
