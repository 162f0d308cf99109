"""What install, upgrade, rollback and uninstall have in common."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from silly_memory import tools
from silly_memory.errors import SillyMemoryError, UsageError
from silly_memory.setup import hook_settings, journal
from silly_memory.setup.plan import Plan
from silly_memory.store import jsonl
from silly_memory.store.home import Home
from silly_memory.store.project import holds_user_home, projects
from silly_memory.tools import servers

Tell = Callable[[str], None]
BANNER = ".upgraded-from"


def check_home(home: Home) -> None:
    if holds_user_home(os.path.realpath(home.path)):
        raise UsageError(f"the memory home cannot be {home.path}; set SILLY_MEMORY_HOME to a folder of its own")
    if os.path.lexists(home.path) and not os.path.isdir(home.path):
        raise SillyMemoryError(f"{home.path} is not a folder; move it away or set SILLY_MEMORY_HOME")


@contextmanager
def exclusive(home: Home, tell: Tell) -> Iterator[bool]:
    """Take the lock and undo what an interrupted run left. Gives whether there was one."""
    check_home(home)
    with journal.locked(home):
        if interrupted := journal.recover(home):
            tell("An earlier run was interrupted; its changes are undone.")
        yield interrupted


def save_settings(plan: Plan, home: Home, values: Mapping[str, object]) -> None:
    path = home.file("config.json")
    plan.read(path)
    stored = jsonl.read_object(path)
    if {**stored, **values} != stored:
        hook_settings.save(plan, path, {**stored, **values})


def put_all(plan: Plan, changes: Mapping[str, str | None]) -> None:
    for path, text in changes.items():
        if text is None:
            plan.remove(path)
        else:
            plan.write(path, text)


def remove_servers(plan: Plan, home: Home, names: Iterable[str] = tools.TOOLS) -> None:
    for project in projects(home):
        for name in names:
            put_all(plan, servers.removals(tools.load(name), project.root))


def publish(home: Home, tell: Tell) -> None:
    """Bring the projects' rule files up to date. The next session does it too, so a failure is only reported."""
    if not home.project_stores():
        return
    from silly_memory.runtime.publish import publish_all

    try:
        publish_all(Home(home.path))
    except (SillyMemoryError, OSError) as error:
        tell(f"The projects' rule files were not refreshed: {error}")
