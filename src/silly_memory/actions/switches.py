"""Changing how memory behaves: settings, and on or off for a project."""

from __future__ import annotations

import json
from contextlib import suppress

from silly_memory.errors import SillyMemoryError, UsageError
from silly_memory.pack import publish
from silly_memory.store import settings
from silly_memory.store.home import Home
from silly_memory.store.project import Project
from silly_memory.tools.headless import HEADLESS

SET_BY_INSTALL = ("tools", "mcp")
SWITCHES = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}


def meanings() -> dict[str, str]:
    return {name: meaning for name, (_, meaning) in settings.KNOWN.items()}


def choices(name: str) -> tuple[str, ...]:
    """The values of a setting, where they are few."""
    if isinstance(_default(name), bool):
        return ("on", "off")
    return settings.CHOICES.get(name, ())


def values(home: Home, name: str | None = None) -> dict[str, object]:
    """Of one setting, or of all."""
    names = list(settings.KNOWN) if name is None else [_known(name)]
    return {setting: home.settings[setting] for setting in names}


def change(home: Home, name: str, text: str) -> str:
    """`text` is the value as a person types it. Returns what the user has thereby agreed to, if anything."""
    if _known(name) in SET_BY_INSTALL:
        raise UsageError(f"{name} follows what is wired; change it with `memory install`")
    value = _parsed(name, text)
    if reason := settings.problem(name, value):
        raise UsageError(reason)
    if name == "tidy_with" and value and value not in HEADLESS:
        raise UsageError(f"tidy_with must be one of {', '.join(HEADLESS)}")
    home.settings.save(name, value)
    if name not in ("tidy", "tidy_with") or home.settings["tidy"] != "auto":
        return ""
    from silly_memory.worker import tidying  # it loads the whole learner

    with suppress(SillyMemoryError):  # the user agrees to this program, and not to one that is installed later
        home.settings.save("tidy_with", tidying.program(home).tool)
    return tidying.terms(home)


def _known(name: str) -> str:
    if name not in settings.KNOWN:
        raise UsageError(f"{name!r} is not a setting; `memory config --help` lists them")
    return name


def _default(name: str) -> object:
    default, _ = settings.KNOWN[_known(name)]
    return default


def _parsed(name: str, text: str) -> object:
    default = _default(name)
    if isinstance(default, bool):
        return SWITCHES.get(text.lower(), text)
    if isinstance(default, str):
        return text
    try:
        return json.loads(text)
    except ValueError:
        return text  # the check that follows says what was expected


def turn_off(project: Project) -> None:
    project.create()
    project.switch(on=False)
    _publish_everywhere(project)


def turn_on(project: Project) -> None:
    project.switch(on=True)
    _publish_everywhere(project)


def _publish_everywhere(project: Project) -> None:
    for root in project.store.roots():
        publish.publish(Project(project.home, root, project.store))
