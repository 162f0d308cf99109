"""Returning the program and the wiring to a backup. Memory stays as it is now, unless the rollback is exact."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass

from silly_memory.errors import SillyMemoryError
from silly_memory.install import (
    backups,
    common_steps,
    engine,
    exact_rollback,
    footprint,
    hook_settings,
    journal,
    manifest,
    shell,
)
from silly_memory.install.footprint import Footprint
from silly_memory.install.manifest import Manifest
from silly_memory.install.plan import Plan
from silly_memory.store.home import UPGRADE_BANNER, Home
from silly_memory.system import files, permissions


@dataclass
class Rollback:
    backup: backups.Backup
    version: str
    manifest: Manifest
    plan: Plan
    discard: str  # where the home that it replaces is put
    restores_memory: bool = False


def prepare(home: Home, target: int | None, is_exact: bool) -> Rollback:
    """Work it all out, writing nothing."""
    home = Home(home.path)  # settings are read afresh
    backup = _choose(home, target)
    if damage := backup.damage():
        raise SillyMemoryError(f"{damage}, so the backup is not restored; pick another with --target")
    wanted = Footprint.of(backup.journal()["wiring"])
    saved_home = Home(backup.path)
    job = Rollback(
        backup=backup,
        version=engine.version(saved_home),
        manifest=manifest.load(saved_home),
        plan=Plan(),
        discard=backups.discard_path(home),
    )
    installed = manifest.load(home)
    edited = list(_edited_files(installed, job.manifest, wanted))
    edited += _edited_entries(installed, wanted)
    if edited:
        raise SillyMemoryError(f"you changed our part of {edited[0]} after the upgrade; undo that and run again")
    program = engine.installed(saved_home)
    engine.put(job.plan, home, program)
    footprint.converge(job.plan, installed, wanted)
    engine.remove_rest(job.plan, home, program)
    _plan_settings(job.plan, home, saved_home, installed)
    _plan_memory(job, home, is_exact)
    job.plan.check()
    return job


def _plan_settings(plan: Plan, home: Home, saved_home: Home, installed: Manifest) -> None:
    settings = {}
    if not home.settings.stored:
        settings.update(saved_home.settings.stored)
    settings["tools"] = saved_home.settings["tools"]
    settings["mcp"] = saved_home.settings["mcp"]
    common_steps.save_settings(plan, home, settings)
    if home.settings["mcp"] and not saved_home.settings["mcp"]:
        common_steps.remove_servers(plan, home)
    added_since = installed.tools.keys() - set(saved_home.settings["tools"])
    common_steps.leave_projects(plan, home, added_since)
    plan.remove(home.file(UPGRADE_BANNER))


def _plan_memory(job: Rollback, home: Home, is_exact: bool) -> None:
    if is_exact:
        exact_rollback.restore(job.plan, home, job.backup)
        job.restores_memory = True
        return
    job.restores_memory = exact_rollback.restore_lost(job.plan, home, job.backup)
    if engine.is_version_one(Home(job.backup.path)):
        job.plan.notes.append("1.0 can read the banks, but not the newer scores or events; --exact restores its own.")
        for store in home.stores():
            job.plan.remove(store.file(".format"))  # so that the next upgrade converts what 1.0 writes meanwhile


def _choose(home: Home, target: int | None) -> backups.Backup:
    found = backups.existing(home)
    if target is None:
        fitting = [backup for backup in found if backup.has_journal()]
    else:
        fitting = [backup for backup in found if backup.number == target]
    if fitting:
        return fitting[-1]
    if target is None or not found:
        raise SillyMemoryError(f"there is no backup with a journal beside {home.path}; `upgrade` makes one")
    numbers = ", ".join(str(backup.number) for backup in found)
    raise SillyMemoryError(f"there is no backup {target}; choose from {numbers}")


def _edited_files(installed: Manifest, earlier: Manifest, wanted: Footprint) -> Iterator[str]:
    """Where the rollback would overwrite what the user has changed in our files since the upgrade."""
    for path in installed.files:
        if not os.path.isfile(path) or installed.owns(path):
            continue
        if path in wanted.files:
            if files.read_bytes(path) != wanted.files[path].data:
                yield path
        elif path not in earlier.files:  # otherwise the user had made it their own before the upgrade
            yield path


def _edited_entries(installed: Manifest, wanted: Footprint) -> Iterator[str]:
    """The same for our entries in the user's files."""
    for path, fragment in installed.fragments.items():
        restored = wanted.fragments.get(path, fragment)
        found = hook_settings.as_found(path, fragment)
        for event, entries in found.hooks.items():
            if entries not in (fragment.hooks.get(event), restored.hooks.get(event)):
                yield path
    for path, block in installed.blocks.items():
        if shell.block_in(path) not in ("", block, wanted.blocks.get(path)):
            yield path


def run(home: Home, target: int | None, is_exact: bool, tell: common_steps.Tell) -> Rollback | None:
    """None if all there was to do was to undo an interrupted run."""
    with common_steps.exclusive(home, tell) as held:
        if held.undid_interrupted_run and target is None and not is_exact:
            return None
        stores_held = exact_rollback.stores_held(home) if is_exact else nullcontext()
        with stores_held:
            job = prepare(home, target, is_exact)
            if os.path.isdir(home.path):
                backups.take(home, job.discard, wiring={}, stores_held=is_exact)
            _apply(held, job)
        belongs_on_path = job.manifest.shell and bool(job.manifest.build)
        shell.set_account_path(job.plan, home, belongs_on_path)
        if job.restores_memory:
            exact_rollback.honour_deletions(home)
        if not engine.is_version_one(home):
            common_steps.publish(home, tell)
        engine.remove_old_builds(home, job.manifest.build)
    return job


def _apply(held: journal.SetupLock, job: Rollback) -> None:
    home = held.home
    build = job.manifest.build
    python = job.manifest.python
    with journal.applied(held, job.plan):
        permissions.make_private(home.path)
        if build:
            if os.path.exists(python):
                engine.compile_build(home, build, python)
            engine.try_out(home, "--version")
