"""Install and upgrade. An upgrade is an install behind a backup."""

from __future__ import annotations

import json
import os
import shutil
from dataclasses import dataclass, field, replace

from silly_memory import __version__, resources, tools
from silly_memory.embed import weights
from silly_memory.errors import SillyMemoryError
from silly_memory.install import (
    backups,
    common_steps,
    engine,
    footprint,
    hook_settings,
    journal,
    manifest,
    shell,
)
from silly_memory.install.engine import Build
from silly_memory.install.footprint import Footprint
from silly_memory.install.manifest import Manifest
from silly_memory.install.plan import Content, Plan
from silly_memory.store.bank import layout
from silly_memory.store.home import FORMAT, UPGRADE_BANNER, Home, network_allowed
from silly_memory.system import files, interpreters, permissions
from silly_memory.tools import approvals

MODEL_REMEDY = (
    "install from the full file, or run `memory weights add DIR` or `MEMORY_ALLOW_NETWORK=1 memory weights fetch`"
)


@dataclass(frozen=True)
class InstallRequest:
    """None leaves a choice as it was made last time."""

    commands: list[str]  # for the shell's completions
    tools: list[str] | None = None
    mcp: bool | None = None
    shell: bool | None = None
    statusline: bool | None = None
    allow_reading: bool | None = None
    no_torch: bool = False
    upgrade: bool = False
    detect: bool = True
    from_version: str = ""


@dataclass
class Installation:
    build: Build
    manifest: Manifest
    plan: Plan = field(default_factory=Plan)
    backup: backups.Backup | None = None


def prepare(home: Home, request: InstallRequest) -> Installation:
    """Work it all out, writing nothing."""
    common_steps.check_home(home)
    home = Home(home.path)  # settings are read afresh
    before = manifest.load(home)
    formats = [store.format() for store in home.stores()]
    job = Installation(Build.running(), _chosen(home, before, request))
    wanted, faults = _wanted(home, job.manifest, request)
    job.manifest = _pass_over(job.plan, job.manifest, before, faults)

    sites = engine.site_dirs(home, before.python)
    program = engine.program(home, job.build, sites, request.commands)
    engine.put(job.plan, home, program)
    _plan_settings(job, home, request)
    is_upgrade = request.upgrade or _is_older(home, before, formats)
    if is_upgrade and os.path.isdir(home.path):
        _plan_backup(job, home, request.from_version)

    wired = footprint.converge(job.plan, job.manifest, wanted)
    job.manifest = replace(wired, build=job.build.name)
    record = {manifest.FILE: Content(job.manifest.text().encode())}
    engine.put(job.plan, home, record)
    engine.remove_rest(job.plan, home, program | record)
    job.plan.check()
    return job


def _is_older(home: Home, before: Manifest, store_formats: list[int]) -> bool:
    """Older stores are converted in place, so the first install over them is an upgrade too."""
    if engine.is_version_one(home):
        return True
    if before.build:
        return False
    return any(store_format < FORMAT for store_format in store_formats)


def _chosen(home: Home, before: Manifest, request: InstallRequest) -> Manifest:
    return replace(
        before,
        tools=_tool_folders(home, before, request),
        python=interpreters.lasting(),
        shell=before.shell if request.shell is None else request.shell,
        statusline=before.statusline if request.statusline is None else request.statusline,
    )


def _tool_folders(home: Home, before: Manifest, request: InstallRequest) -> dict[str, str]:
    """Tools that are wired stay wired. One that is named moves to the folder that the environment gives it now."""
    wired = set(before.tools)
    if request.upgrade or not request.detect:
        wired.update(home.settings["tools"])
    keeps_its_tools = request.upgrade and bool(wired)
    if request.tools is None and request.detect and not keeps_its_tools:
        wired.update(filter(_is_present, tools.TOOLS))
    named = request.tools or []
    folders = {}
    for name in tools.TOOLS:
        if name in named:
            folders[name] = tools.load(name).wiring().folder
        elif name in wired:
            folders[name] = before.wiring(name).folder
    return folders


def _is_present(name: str) -> bool:
    wiring = tools.load(name).wiring()
    return os.path.isdir(wiring.folder) or bool(shutil.which(wiring.program))


def _wanted(home: Home, chosen: Manifest, request: InstallRequest) -> tuple[Footprint, dict[str, str]]:
    """With what is wrong, by tool: one tool's bad file does not stop the others, unless the user named that tool."""
    wanted, found, faults = Footprint(), footprint.observe(chosen), {}
    if chosen.shell:
        wanted.blocks = dict.fromkeys(sorted({*found.blocks, *shell.files_in_use()}), shell.block(home))
    for name in chosen.tools:
        try:
            source = _tool_footprint(home, chosen, name, found, request.allow_reading)
        except (SillyMemoryError, OSError) as error:
            if name in (request.tools or ()):
                raise
            source, faults[name] = found, str(error)
        wanted.keep_tool(name, chosen.wiring(name), source)
    return wanted, faults


def _tool_footprint(home: Home, chosen: Manifest, name: str, found: Footprint, allow_reading: bool | None) -> Footprint:
    """Raises if it could not be written. No rule for reading is ever added unasked."""
    wiring, wanted = chosen.wiring(name), Footprint()
    if wiring.settings:
        hook_settings.read(wiring.settings, strict=not wiring.allows_comments)
    wanted.add_tool(name, wiring, home, chosen.python, chosen.statusline)
    rules = approvals.reading_rules(name, wiring.folder, home.command)
    if allow_reading is not False:
        wanted.allow(name, wiring, rules if allow_reading else found.allows(wiring, rules))
    footprint.check(chosen, wanted)
    return wanted


def asking_before_reading(home: Home, installed: Manifest) -> list[str]:
    """The tools that could be given rules for reading, and have none of ours."""
    found, names = footprint.observe(installed), []
    for name in installed.tools:
        wiring = installed.wiring(name)
        rules = approvals.reading_rules(name, wiring.folder, home.command)
        if rules and not found.allows(wiring, rules):
            names.append(name)
    return names


def _plan_settings(job: Installation, home: Home, request: InstallRequest) -> None:
    mcp = home.settings["mcp"] if request.mcp is None else request.mcp
    settings = {"tools": list(job.manifest.tools), "mcp": mcp}
    if request.no_torch:
        settings["no_torch"] = True
    common_steps.save_settings(job.plan, home, settings)
    if request.mcp is False:
        common_steps.remove_servers(job.plan, home)
    if mcp:
        for fault in common_steps.server_faults(home, job.manifest.tools):
            job.plan.notes.append(f"The MCP server cannot be registered: {fault}.")


def _plan_backup(job: Installation, home: Home, from_version: str) -> None:
    job.backup = backups.upcoming(home)
    old_version = from_version or engine.version(home) or "unknown"
    banner = {"from": old_version, "to": __version__, "backup": job.backup.path}
    job.plan.write(home.file(UPGRADE_BANNER), json.dumps(banner) + "\n")


def run(home: Home, request: InstallRequest, tell: common_steps.Tell) -> Installation:
    if not journal.is_pending(home):
        prepare(home, request)  # a refusal comes before even the lock is written
    with common_steps.exclusive(home, tell) as held:
        job = prepare(home, request)
        if job.backup:
            tell(f"Backing up to {job.backup.path}")
            installed = manifest.load(Home(home.path))
            wiring = footprint.observe(installed).record()
            backups.take(home, job.backup.path, wiring)
        _apply_or_undo(held, job, tell)
        shell.set_account_path(job.plan, home, job.manifest.shell)
        backups.prune(home)
        _seed_profile(home, tell)
        _add_model(home, job)
        common_steps.publish(home, tell)
        engine.remove_old_builds(home, job.build.name)
    return job


def _apply_or_undo(held: journal.SetupLock, job: Installation, tell: common_steps.Tell) -> None:
    try:
        _apply(held, job)
    except (SillyMemoryError, OSError, KeyboardInterrupt):
        if not journal.is_pending(held.home):
            tell("That failed, so everything was rolled back to how it was.")
            if job.backup:
                job.backup.delete()  # or failures would push out the backups that differ from the home
        raise


def _apply(held: journal.SetupLock, job: Installation) -> None:
    home = held.home
    with journal.applied(held, job.plan):
        permissions.make_private(home.path)
        engine.compile_build(home, job.build.name, job.manifest.python)
        engine.try_out(home, "--version")
        if job.backup:
            problems = engine.hook_problems(home, job.manifest, job.manifest.tools)
            if problems:
                raise SillyMemoryError(f"the new build does not work: {problems[0]}")


def _seed_profile(home: Home, tell: common_steps.Tell) -> None:
    """Outside the plan, because undoing a plan must never touch a store."""
    profile = home.global_store.file(layout.PROFILE)
    try:
        home.global_store.create()
        if not os.path.lexists(profile):
            files.write(profile, resources.read("shims/profile.md"))
    except OSError as error:
        tell(f"The template for your profile was not written: {error}")


def _add_model(home: Home, job: Installation) -> None:
    """Memory works without the model, so nothing here can fail the install."""
    try:
        if os.environ.get("MEMORY_SKIP_MODEL_DOWNLOAD") != "1":
            _copy_model(home, job.build)
    except (SillyMemoryError, OSError) as error:
        job.plan.notes.append(f"The model was not installed: {error}.")
    if weights.state(home.weights) != "ok":
        job.plan.notes.append(f"Without the model, recall goes by keyword only. To add it: {MODEL_REMEDY}.")


def _copy_model(home: Home, build: Build) -> None:
    for name in files.names(home.weights, files.TEMPORARY):  # left by a killed install
        files.remove(os.path.join(home.weights, name))
    model = build.model()
    if model:
        present = files.read_bytes(weights.path(home.weights))
        if model != present:
            weights.install(home.weights, model)
    elif network_allowed() and weights.state(home.weights) != "ok":
        engine.try_out(home, "weights", "fetch")


def _pass_over(plan: Plan, chosen: Manifest, before: Manifest, faults: dict[str, str]) -> Manifest:
    """A tool with a fault stays as it was: wired in the old way, or not at all."""
    remaining = {}
    for name, folder in chosen.tools.items():
        if name not in faults:
            remaining[name] = folder
        elif name in before.tools:
            remaining[name] = before.tools[name]
    if faults and not remaining:
        first_fault, *_ = faults.values()
        raise SillyMemoryError(first_fault)
    for name, fault in faults.items():
        title = tools.load(name).TITLE
        plan.notes.append(f"Skipped {title}: {fault}. Then run `memory install --tools {name}`.")
    return replace(chosen, tools=remaining)
