"""Checks that each tool's events reach us."""

from __future__ import annotations

import os

from silly_memory import tools
from silly_memory.errors import SillyMemoryError
from silly_memory.install import common_steps, engine, hook_settings, manifest
from silly_memory.install.doctor.finding import ERROR, INFO, WARN, Finding, Visit, listed, when
from silly_memory.install.manifest import Manifest
from silly_memory.store import failures
from silly_memory.store.home import Home
from silly_memory.store.log import sessions
from silly_memory.store.project import projects
from silly_memory.tools import approvals
from silly_memory.tools.settings_files import servers
from silly_memory.tools.wiring import Wiring

REINSTALL = "run `memory install`"


def wired_tools(visit: Visit) -> Finding:
    names = visit.home.settings["tools"]
    installed = manifest.load(visit.home)
    choose = "run `memory install --tools` with any of " + ", ".join(tools.TOOLS)
    unknown = [name for name in names if name not in tools.TOOLS]
    if unknown:
        return Finding(ERROR, "config.json names an unknown tool: " + ", ".join(unknown), choose)
    if not names:
        return Finding(ERROR, "no tool is wired", choose)
    problems = []
    for name in names:
        for problem in _problems(installed, name):
            problems.append(f"{name}: {problem}")
    if problems:
        return Finding(ERROR, listed(problems), REINSTALL, visit.reinstall)
    moved = [name for name in names if _reads_elsewhere(installed, name)]
    if moved:
        return _warning_of_moves(moved)
    sessions_seen = _last_sessions(visit.home, names)
    for name in names:
        wiring = installed.wiring(name)
        if skipped := _unapproved(name, wiring):
            return Finding(WARN, f"{sessions_seen}; {name} has no approval for {skipped}", wiring.next_step)
    return Finding(INFO, sessions_seen)


def _unapproved(name: str, wiring: Wiring) -> str:
    if not wiring.settings:
        return ""
    ours = hook_settings.ours(wiring.settings, wiring.shim)
    events = approvals.unapproved_events(name, wiring.settings, hook_settings.read(wiring.settings)["hooks"], ours)
    if not events:
        return ""
    return "our hooks" if len(events) == len(ours) else "our hook for " + ", ".join(events)


def _warning_of_moves(names: list[str]) -> Finding:
    problems = []
    for name in names:
        folder = tools.load(name).folder()
        problems.append(f"{name} now reads {folder}, which is not wired")
    argument = ",".join(names)
    return Finding(WARN, listed(problems), f"run `memory install --tools {argument}` to move the wiring")


def _last_sessions(home: Home, names: list[str]) -> str:
    last_starts = _last_starts(home)
    parts = []
    for name in names:
        started = when(last_starts.get(name))
        parts.append(f"{name} wired, last session {started}")
    return "; ".join(parts)


def _problems(installed: Manifest, name: str) -> list[str]:
    wiring = installed.wiring(name)
    problems = []
    for path in manifest.programs(wiring):
        if not os.path.isfile(path):
            problems.append(f"{path} is missing")
    if not wiring.settings:
        return problems
    try:
        hook_settings.read(wiring.settings, strict=not wiring.allows_comments)
    except SillyMemoryError as error:
        return [*problems, str(error)]
    found = hook_settings.ours(wiring.settings, wiring.shim)
    missing = [event for event in wiring.hooks if event not in found]
    if missing:
        problems.append(f"{wiring.settings} has no hook for " + ", ".join(missing))
    doubled = []
    for event, entries in found.items():
        if any(entries.count(entry) > 1 for entry in entries):
            doubled.append(event)
    if doubled:
        problems.append(f"{wiring.settings} runs our hook twice for " + ", ".join(doubled))
    return problems


def _reads_elsewhere(installed: Manifest, name: str) -> bool:
    """Whether a variable has moved the tool's folder since it was wired."""
    tool = tools.load(name)
    wired_folder = os.path.realpath(installed.wiring(name).folder)
    usual_folder = os.path.realpath(os.path.expanduser(tool.FOLDER))
    return os.path.realpath(tool.folder()) not in (wired_folder, usual_folder)


def _last_starts(home: Home) -> dict[str, float]:
    latest: dict[str, float] = {}
    for store in home.project_stores():
        for session in sessions.read(store):
            tool = str(session.get("source"))
            timestamp = session.get("started", session["last_activity"])
            started = sessions.moment(timestamp) or 0
            if tool not in latest or started > latest[tool]:
                latest[tool] = started
    return latest


def hooks(visit: Visit) -> Finding:
    installed = manifest.load(visit.home)
    wired = tools.wired(visit.home.settings["tools"])
    names = [tool.NAME for tool in wired]
    if problems := engine.hook_problems(visit.home, installed, names):
        remedy = f"install again from silly-memory.pyz; {failures.path(visit.home)} may say why"
        return Finding(ERROR, listed(problems), remedy, visit.reinstall)
    if not names:
        return Finding(INFO, "none to try")
    return Finding(INFO, "a test event got through from " + ", ".join(names))


def mcp(visit: Visit) -> Finding:
    home = visit.home
    server = home.file("bin", "memory-mcp")
    if not home.settings["mcp"]:
        return Finding(INFO, "off")
    if not os.access(server, os.X_OK):
        return Finding(ERROR, f"on, but {server} is missing or cannot be run", REINSTALL, visit.reinstall)
    if faults := common_steps.server_faults(home, home.settings["tools"]):
        return Finding(WARN, listed(faults), "mend the file; the next session then registers the server")
    roots = [project.root for project in projects(home)]
    counts = []
    for tool in tools.wired(home.settings["tools"]):
        if tool.server_entries():
            registered = [root for root in roots if servers.is_registered(tool, root)]
            counts.append(f"{tool.NAME} in {len(registered)} of {len(roots)} projects")
    return Finding(INFO, "on: " + ", ".join(counts))
