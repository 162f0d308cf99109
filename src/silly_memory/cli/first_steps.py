"""How `install` ends: a few questions, what memory knows, and what to do next."""

from __future__ import annotations

import argparse
import os
import sys
import textwrap
from dataclasses import replace

from silly_memory import tools
from silly_memory.actions import home_status, prompt_context, reading_history, switches
from silly_memory.actions.handles import Home, Project, open_project
from silly_memory.cli import ingest, shared
from silly_memory.install import installer
from silly_memory.install.manifest import Manifest
from silly_memory.system import git, shells, user_environment
from silly_memory.transfer.ingest import past_sessions

FACTS_SHOWN = 5
READING_COST = (
    "They become searchable, each in its own project. That takes about half a minute for 1,000 sessions, and nothing "
    "leaves this machine. `memory ingest --all --undo` takes it back."
)
ALLOWING_COST = (
    "This adds rules to the tool's settings for the commands that only read: recall, recap, get, list and the like, in "
    "any project. What they find goes to the agent's model. Changing memory still needs your approval."
)


def options(parser: argparse.ArgumentParser) -> None:
    switch = argparse.BooleanOptionalAction
    group = parser.add_argument_group("answers to the questions that install asks on a terminal")
    group.add_argument("--ingest", action=switch, help="read the past sessions and commits now")
    group.add_argument("--allow-reading", action=switch, help="let agents run the read-only commands without approval")
    group.add_argument("--tidy", action=switch, help="have an agent program find your habits, in the background")


def finish(args: argparse.Namespace, request: installer.InstallRequest, job: installer.Installation) -> None:
    """An upgrade asks nothing. What is neither answered nor set is offered among the next steps."""
    is_asking = _someone_is_there() and not request.upgrade
    command = "memory" if _is_on_path(job.manifest) else shells.program(Home().command)
    is_past_open = args.ingest is None and not job.backup
    past_steps = _offer_the_past(is_asking, command) if is_past_open else []
    if args.ingest:
        _read_the_past()
    rule_steps = _offer_rules(is_asking, command, request, job.manifest) if args.allow_reading is None else []
    if args.tidy is not None:
        switches.change(Home(), "tidy", "auto" if args.tidy else "off")
    elif is_asking:
        _offer_tidying(command)
    if is_asking or args.ingest:
        _show_what_is_known(open_project("."))
    first_steps = [] if job.backup else _first_steps(job.manifest, command)
    print("\nNext:")
    for step in (*_checking_steps(job.manifest, command), *rule_steps, *first_steps, *past_steps):
        print(f"  {step}")


def _offer_the_past(is_asking: bool, command: str) -> list[str]:
    sessions = past_sessions.count(os.getcwd())
    found = [shared.count(sessions, "past session")] if sessions else []
    if is_asking and git.folder(open_project(".").root):
        found.append("this repository's commit messages")
    steps = []
    if is_asking and found and _agrees(f"Read {' and '.join(found)} now?", READING_COST):
        _read_the_past()
    elif sessions:
        steps.append(f"Found {found[0]}. `{command} ingest --all` makes them searchable.")
        steps.append(f"Then, in a project, `{command} tidy` has your agent find what you keep having to say.")
    return steps


def _offer_rules(is_asking: bool, command: str, request: installer.InstallRequest, installed: Manifest) -> list[str]:
    titles = _titles(installer.asking_before_reading(Home(), installed))
    if not titles:
        return []
    if not (is_asking and _agrees(f"Let {titles} search memory without asking you?", ALLOWING_COST)):
        return [f"To let {titles} search memory without asking, run `{command} install --allow-reading`."]
    installer.run(Home(), replace(request, tools=None, detect=False, allow_reading=True), shared.note)
    print(f"Allowed. `{command} install --no-allow-reading` takes that back.")
    return []


def _offer_tidying(command: str) -> None:
    home = Home()
    if home.settings["tidy"] == "off" and _agrees("Tidy memory in the background?", reading_history.tidy_terms(home)):
        switches.change(home, "tidy", "auto")
        print(f"Tidying is on. `{command} config tidy off` stops it.")


def _someone_is_there() -> bool:
    streams = (sys.stdin, sys.stdout, sys.stderr)
    return all(stream and stream.isatty() for stream in streams) and not os.environ.get("CI")


def _agrees(question: str, cost: str) -> bool:
    shared.note(f"\n{question}\n{textwrap.fill(cost, 78, initial_indent='  ', subsequent_indent='  ')}")
    return shared.ask("  [y/N]") in shared.YES


def _titles(names: list[str]) -> str:
    return " and ".join(tools.load(name).TITLE for name in names)


def _is_on_path(installed: Manifest) -> bool:
    return bool(installed.blocks) or (installed.shell and user_environment.is_editable())


def _checking_steps(installed: Manifest, command: str) -> list[str]:
    steps = [f"{_titles([name])}: {installed.wiring(name).next_step}." for name in installed.tools]
    start = "Open a new terminal and run" if _is_on_path(installed) else "Run"
    return [*steps, f"{start} `{command} doctor` to check it all."]


def _first_steps(installed: Manifest, command: str) -> list[str]:
    steps = ['Tell your agent "remember that …"; the next session will know it.']
    hosts = [name for name in installed.tools if installed.wiring(name).statusline]
    if hosts and not installed.statusline:
        steps.append(f"For a badge in the status line of {_titles(hosts)}, run `{command} install --statusline`.")
    return steps


def _read_the_past() -> None:
    parser = argparse.ArgumentParser()
    ingest.ingest_options(parser)
    ingest.run_ingest(parser.parse_args(["--all"]))


def _show_what_is_known(project: Project) -> None:
    if not project.store.exists():
        projects = len(home_status.workspaces(project.home))
        known = f"Memory knows {shared.count(projects, 'project')}" if projects else "Memory is empty so far"
        print(f"\n{known}. In a project, `memory` shows what it knows there.")
        return
    facts = prompt_context.context(project, None, None, shared.note)["facts"]
    active = home_status.summary(project)["facts"]["active"]
    print(f"\nIn {project.root}, memory knows {shared.count(active, 'fact')}.")
    for fact in facts[:FACTS_SHOWN]:
        print(f"  - {fact['text']}")
