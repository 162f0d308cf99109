"""Removing what we installed and the user has not changed. Memory stays, unless it is purged."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace

from silly_memory.install import common_steps, engine, footprint, journal, manifest, shell
from silly_memory.install.footprint import Footprint
from silly_memory.install.manifest import Manifest
from silly_memory.install.plan import Plan
from silly_memory.store import snapshots
from silly_memory.store.home import FIRST_RUN_SEEN, UPGRADE_BANNER, Home
from silly_memory.store.project import MARKER, projects, read_marker
from silly_memory.system import files, native

MARKS = (UPGRADE_BANNER, FIRST_RUN_SEEN, ".install.lock", ".upgrade.lock")


@dataclass(frozen=True)
class UninstallRequest:
    tools: list[str] | None = None  # unwire only these, and keep the program
    shell: bool = False
    backups: bool = False
    cache: bool = False
    purge: bool = False


@dataclass
class Removal:
    plan: Plan = field(default_factory=Plan)
    trees: list[str] = field(default_factory=list)  # deleted for good, after the plan has been applied


def prepare(home: Home, request: UninstallRequest) -> Removal:
    """Work it all out, writing nothing."""
    common_steps.check_home(home)
    home = Home(home.path)
    job = Removal()
    installed = manifest.load(home)
    if request.tools:
        _plan_tools(job.plan, home, installed, request.tools)
    else:
        _plan_everything(job.plan, home, installed, request)
    job.trees = _trees_to_delete(home, request)
    job.plan.check()
    return job


def _trees_to_delete(home: Home, request: UninstallRequest) -> list[str]:
    trees = []
    if request.backups or request.purge:
        trees += snapshots.set_aside(home)
    if request.purge and os.path.isdir(home.path):
        trees.append(home.path)
    elif request.cache and os.path.isdir(home.weights):
        trees.append(home.weights)
    return trees


def _plan_tools(plan: Plan, home: Home, installed: Manifest, names: list[str]) -> None:
    present = footprint.observe(installed)
    wanted = Footprint(blocks=present.blocks)
    staying = {}
    for name, folder in installed.tools.items():
        if name not in names:
            staying[name] = folder
            wanted.keep_tool(name, installed.wiring(name), present)
    left = footprint.converge(plan, installed, wanted)
    if installed.tools:
        left = replace(left, tools=staying)
        plan.write(home.file(manifest.FILE), left.text())
        common_steps.save_settings(plan, home, {"tools": list(staying)})
    common_steps.leave_projects(plan, home, names)


def _plan_everything(plan: Plan, home: Home, installed: Manifest, request: UninstallRequest) -> None:
    keeps_blocks = not request.shell and not request.purge
    blocks = footprint.blocks_on_disk(installed) if keeps_blocks else {}
    footprint.converge(plan, installed, Footprint(blocks=blocks))
    if installed.build:
        for path in blocks:
            plan.notes.append(f"The block in {path} now loads nothing; --remove-shell takes it out.")
    common_steps.leave_projects(plan, home)
    engine.remove_rest(plan, home, wanted={})
    for name in MARKS:
        plan.remove(home.file(name))
    if request.purge:
        for project in projects(home):
            if read_marker(project.root) == project.store.id:
                _remove_marker(plan, project.root)


def _remove_marker(plan: Plan, root: str) -> None:
    """The folder may also hold a team file, which is the repository's."""
    marker = os.path.join(root, MARKER)
    folder = os.path.dirname(marker)
    plan.remove(marker)
    if files.names(folder) == [".gitignore", os.path.basename(marker)]:
        plan.remove_tree(folder)


def run(home: Home, request: UninstallRequest, tell: common_steps.Tell) -> Removal:
    with common_steps.exclusive(home, tell) as held:
        job = prepare(home, request)
        with journal.applied(held, job.plan):
            pass
        if not request.tools:
            shell.set_account_path(job.plan, home, wanted=False)
        for tree in job.trees:
            native.remove_tree(os.path.realpath(tree))
            if not os.path.isdir(tree):
                files.remove(tree)  # it may have been a link
    return job
