"""What install, upgrade, rollback and uninstall have in common."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from silly_memory import tools
from silly_memory.errors import SillyMemoryError, UsageError
from silly_memory.install import hook_settings, journal
from silly_memory.install.plan import Plan
from silly_memory.pack import generated_files
from silly_memory.pack import publish as packs
from silly_memory.store import failures
from silly_memory.store.home import Home
from silly_memory.store.merge import worktrees
from silly_memory.store.project import holds_user_home, projects
from silly_memory.system import jsonl
from silly_memory.tools.settings_files import servers

Tell = Callable[[str], None]
PUBLISH_SECONDS = 5.0
WAIT_FOR_A_PROJECT = 0.5  # seconds


def check_home(home: Home) -> None:
    if holds_user_home(os.path.realpath(home.path)):
        raise UsageError(f"the memory home cannot be {home.path}; set SILLY_MEMORY_HOME to a folder of its own")
    if os.path.lexists(home.path) and not os.path.isdir(home.path):
        raise SillyMemoryError(f"{home.path} is not a folder; move it away or set SILLY_MEMORY_HOME")


@contextmanager
def exclusive(home: Home, tell: Tell) -> Iterator[journal.SetupLock]:
    """Take the lock and undo what an interrupted run left."""
    check_home(home)
    with journal.locked(home) as held:
        if journal.recover(home):
            held.undid_interrupted_run = True
            tell("An earlier run was interrupted; its changes are undone.")
        yield held


def save_settings(plan: Plan, home: Home, values: Mapping[str, object]) -> None:
    path = home.file("config.json")
    plan.read(path)
    stored = jsonl.read_object(path)
    updated = {**stored, **values}
    if updated != stored:
        hook_settings.save(plan, path, updated)


def _put_in_project(plan: Plan, root: str, changes: Mapping[str, str | None]) -> None:
    for path, text in changes.items():
        if text is None:
            plan.remove(path)
            for folder in Path(path).parents:
                if Path(root) in folder.parents:
                    plan.spare_folders.add(str(folder))
        else:
            plan.write(path, text)


def remove_servers(plan: Plan, home: Home, names: Collection[str] = tools.TOOLS) -> None:
    for project in projects(home):
        for name in names:
            changes, faults = generated_files.server_withdrawals(tools.load(name), project)
            _put_in_project(plan, project.root, changes)
            for fault in faults:
                plan.notes.append(f"Left our MCP entry: {fault}.")


def server_faults(home: Home, names: Collection[str]) -> list[str]:
    """What keeps the MCP server from being registered in the projects."""
    faults = []
    for project in projects(home):
        for tool in tools.wired(list(names)):
            if fault := servers.fault(tool, project.root):
                faults.append(fault)
    return faults


def leave_projects(plan: Plan, home: Home, names: Collection[str] = tools.TOOLS) -> None:
    """Take these tools' MCP entries and generated rules out of every project."""
    remove_servers(plan, home, names)
    rule_folders = []
    for name in names:
        if rule := tools.load(name).RULE:
            rule_folders.append(Path(rule).parts[0])
    if not rule_folders:
        return
    for project in projects(home):
        prefixes = tuple(os.path.join(project.root, folder, "") for folder in rule_folders)
        changes = {}
        for path, text in packs.withdrawals(project).items():
            if path.startswith(prefixes):
                changes[path] = text
        _put_in_project(plan, project.root, changes)


def _merge_worktrees(home: Home, tell: Tell) -> None:
    """Now, since a worktree that is removed before the next session may leave no trace of its repository."""
    try:
        if worktrees.gather(home):
            tell("Worktrees and submodules now share their repository's memory.")
    except (SillyMemoryError, OSError) as error:
        tell(f"The memory of some worktrees was not merged into their repository's: {error}")


def publish(home: Home, tell: Tell) -> None:
    """Refresh the projects' rule files for a few seconds. A project's next session does it anyway."""
    _merge_worktrees(home, tell)
    deadline = time.monotonic() + PUBLISH_SECONDS
    for project in projects(Home(home.path)):
        try:
            if os.path.isdir(project.root) and time.monotonic() < deadline:
                packs.publish(project, wait=WAIT_FOR_A_PROJECT)
        except Exception as error:  # noqa: BLE001
            failures.failure(home, "publish after a change of installation", error)
            tell(f"The rule files of {project.root} were not refreshed: {error}")
