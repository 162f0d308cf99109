"""Returning the program and the wiring to a backup. Memory stays as it is now, unless the rollback is exact."""

from __future__ import annotations

import os
from contextlib import nullcontext
from dataclasses import dataclass

from silly_memory.errors import SillyMemoryError
from silly_memory.setup import backups, change, engine, exact, footprint, hook_settings, journal, manifest
from silly_memory.setup.footprint import Footprint
from silly_memory.setup.manifest import Manifest
from silly_memory.setup.plan import Plan
from silly_memory.store import files
from silly_memory.store.home import Home


@dataclass
class Rollback:
    backup: backups.Backup
    version: str
    manifest: Manifest
    plan: Plan
    discard: str = ""  # where an exact rollback puts the home that it replaces


def prepare(home: Home, target: int | None, is_exact: bool) -> Rollback:
    """Work it all out, writing nothing."""
    home, backup = Home(home.path), _choose(home, target)
    if damage := backup.damage():
        raise SillyMemoryError(f"{damage}, so the backup is not restored; pick another with --target")
    wanted, then = Footprint.of(backup.journal()["wiring"]), Home(backup.path)
    job, installed = Rollback(backup, engine.version(then), manifest.load(then), Plan()), manifest.load(home)
    _refuse_edits(installed, job.manifest, wanted)
    program = engine.installed(then)
    engine.put(job.plan, home, program)
    footprint.converge(job.plan, installed, wanted)
    engine.remove_rest(job.plan, home, program, installed.build)
    lost = {} if home.settings.stored else then.settings.stored
    change.save_settings(job.plan, home, {**lost, **{name: then.settings[name] for name in ("tools", "mcp")}})
    if home.settings["mcp"] and not then.settings["mcp"]:
        change.remove_servers(job.plan, home)
    change.leave_projects(job.plan, home, installed.tools.keys() - set(then.settings["tools"]))
    job.plan.remove(home.file(change.BANNER))
    if is_exact:
        job.discard = backups.discard_path(home)
        exact.restore(job.plan, home, backup)
    elif engine.is_version_one(then):
        job.plan.notes.append(
            "1.0 can read the banks, but not the newer scores or events; --exact brings back its own."
        )
    job.plan.check()
    return job


def _choose(home: Home, target: int | None) -> backups.Backup:
    found = backups.existing(home)
    fitting = [backup for backup in found if backup.number == target or (target is None and backup.has_journal())]
    if fitting:
        return fitting[-1]
    if target is None or not found:
        raise SillyMemoryError(f"there is no backup with a journal beside {home.path}; `upgrade` makes one")
    raise SillyMemoryError(f"there is no backup {target}; choose from {', '.join(str(b.number) for b in found)}")


def _refuse_edits(installed: Manifest, earlier: Manifest, wanted: Footprint) -> None:
    """Stop if the rollback would overwrite what the user has changed in our files or entries since."""
    edited = []
    for path in filter(os.path.isfile, installed.files):
        restored = path in wanted.files and wanted.files[path].text.encode(errors="surrogateescape")
        theirs_already = path in earlier.files and not restored
        edited += [] if installed.owns(path) or theirs_already or restored == files.read_bytes(path) else [path]
    for path, fragment in installed.fragments.items():
        known = (fragment.hooks, wanted.fragments.get(path, fragment).hooks)
        now = hook_settings.ours(path, fragment.shim).items()
        edited += [path for event, entries in now if all(entries != hooks.get(event) for hooks in known)]
    if edited:
        raise SillyMemoryError(
            f"you changed our part of {edited[0]} after the upgrade; undo or move that, and run again"
        )


def run(home: Home, target: int | None, is_exact: bool, tell: change.Tell) -> Rollback | None:
    """None if all there was to do was to undo an interrupted run."""
    with change.exclusive(home, tell) as interrupted:
        if interrupted and target is None and not is_exact:
            return None
        with exact.stores_held(home) if is_exact else nullcontext():
            job = prepare(home, target, is_exact)
            _apply(home, job)
        if is_exact:
            exact.honour_deletions(home)
        if not engine.is_version_one(home):
            change.publish(home, tell)
    return job


def _apply(home: Home, job: Rollback) -> None:
    if job.discard and os.path.isdir(home.path):
        backups.take(home, job.discard, {}, stores_held=True)
    with journal.applied(home, job.plan):
        os.chmod(home.path, 0o700)
        if job.manifest.build and os.path.exists(job.manifest.python):
            engine.compile_build(home, job.manifest.build, job.manifest.python)
        if job.manifest.build:
            engine.try_out(home, "--version")
