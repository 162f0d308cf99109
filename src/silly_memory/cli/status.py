"""Commands that describe the stores themselves."""

from __future__ import annotations

import argparse

from silly_memory.actions import home_status, listing
from silly_memory.actions.handles import Home
from silly_memory.cli import shared
from silly_memory.system.jsonl import Record

WELCOME = 'Welcome. Tell an agent "remember that …", or run `memory add`; `memory --help` lists the rest.'


status_options = shared.report_options


def run_status(args: argparse.Namespace) -> None:
    project = shared.project(args)
    status = home_status.summary(project) | home_status.take_banners(project.home)
    paragraphs = []
    if status["first_run"]:
        paragraphs.append(WELCOME)
    if upgrade := status.get("upgrade"):
        paragraphs.append(_upgrade_banner(upgrade))
    paragraphs.append(home_status.describe(status))
    paragraphs.append(f"Next: {_next_step(status)}")
    shared.report(args, status, "\n\n".join(paragraphs))


def _upgrade_banner(upgrade: Record) -> str:
    old_version = upgrade.get("from")
    new_version = upgrade.get("to")
    backup = upgrade.get("backup")
    return f"Upgraded from {old_version} to {new_version}. The backup is {backup}"


def _next_step(status: Record) -> str:
    if status["failing"]:
        return "`memory doctor` says why learning has stopped."
    if not status["tools"]:
        return "`memory install` connects your agent tools."
    if not status["on"]:
        return "`memory on` turns memory on again in this project."
    if waiting := status["facts"]["candidate"]:
        return f"`memory review` settles {shared.count(waiting, 'candidate')}."
    if not status["facts"]["active"]:
        return "`memory ingest` reads this project's past sessions, and `memory tidy` finds your habits in them."
    return "`memory recall WORDS` searches, `memory view` shows everything, and `memory help` lists more."


def paths_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scope", choices=("workspace", "global", "all"), default="all", help="which store")
    shared.report_options(parser)


def run_paths(args: argparse.Namespace) -> None:
    files = listing.markdown_files(shared.project(args), args.scope)
    lines = [f"{file['facts']:6,}  {file['path']}" for file in files]
    shared.report(args, files, "\n".join(lines) or "No files yet.")


workspaces_options = shared.json_option


def run_workspaces(args: argparse.Namespace) -> None:
    workspaces = home_status.workspaces(Home())
    lines = []
    for workspace in workspaces:
        counts = f"{workspace['facts']:5,} facts  {workspace['open']:3} open  {workspace['done']:3} done"
        lines.append(f"{workspace['last_activity']}  {counts}  {workspace['workspace']}")
    shared.report(args, workspaces, "\n".join(lines) or "No project has memory yet.")
