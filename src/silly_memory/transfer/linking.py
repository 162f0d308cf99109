"""Letting several repositories share one project, and parting them again."""

from __future__ import annotations

import os
import re

from silly_memory.errors import UsageError
from silly_memory.learn.forget import scrub
from silly_memory.pack.publish import publish_all
from silly_memory.store import checkouts, snapshots
from silly_memory.store.home import Home, Store, new_store_id
from silly_memory.store.merge import joining
from silly_memory.store.project import Project
from silly_memory.system import git
from silly_memory.system.jsonl import Record

NAME = re.compile(r"\w[\w .-]{0,63}")


def link(project: Project, name: str) -> Record:
    """Put `project` under `name`, with the folders that already are. Names ignore case."""
    if not NAME.fullmatch(name):
        raise UsageError(f"{name!r} cannot be a name; use up to 64 letters, digits, spaces, dots and dashes")
    name = name.casefold().strip()
    project.create()
    store = store_named(project.home, name)
    if store and store.id != project.store.id:
        snapshots.take_before(project.home, "link", [project.store, store])
        return _settled(joining.join(project, store))
    if not store and project.store.meta().get("name"):
        project = _parted(project)
    project.store.save_meta(name=name)
    return _settled(project)


def store_named(home: Home, name: object) -> Store | None:
    return next((store for store in home.project_stores() if name and store.meta().get("name") == name), None)


def leave(project: Project) -> Record:
    """Make a linked or copied project its own, with a copy of all that it shared."""
    project.create()
    return _settled(_parted(project))


def _parted(project: Project) -> Project:
    is_linked = bool(project.store.meta().get("name"))
    present = filter(os.path.isdir, project.store.roots())
    if all(git.repository(root) == project.repository for root in present):
        if not is_linked:
            raise UsageError(f"{project.root} is not linked, and shares its memory with no copy")
        project.store.save_meta(name="")
        return project
    was_off = project.is_off
    project = joining.join(project, project.home.store(new_store_id()))
    if not is_linked and (origins := checkouts.origins(project.repository)):
        project.store.save_meta(left_origin=origins[0])  # or the next sync would merge a copy with its original
    project.switch(on=not was_off)
    return project


def _settled(project: Project) -> Record:
    scrub(project.store)
    publish_all(project.home)
    name = project.store.meta().get("name") or None
    return {"name": name, "workspace_id": project.store.id, "roots": project.store.roots()}
