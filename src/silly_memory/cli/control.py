"""Commands that change how memory behaves."""

from __future__ import annotations

import argparse
import json

from silly_memory.actions import switches
from silly_memory.actions.handles import Home
from silly_memory.cli import shared

NAME_WIDTH = 19


def config_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="a setting; without one, all are shown")
    parser.add_argument("value", nargs="?", metavar="VALUE", help="its new value; a list is written as JSON")
    shared.json_option(parser)
    lines = ["settings:"]
    for name, meaning in switches.meanings().items():
        lines.append(f"  {name:{NAME_WIDTH}}{meaning}")
    parser.epilog = "\n".join(lines)


def run_config(args: argparse.Namespace) -> None:
    home = Home()
    if args.value is not None and (terms := switches.change(home, args.name, args.value)):
        shared.note(terms)
    settings = switches.values(home, args.name)
    lines = [f"{name} = {json.dumps(value)}" for name, value in settings.items()]
    shared.report(args, settings, "\n".join(lines))


off_options = shared.workspace_option
on_options = shared.workspace_option


def run_off(args: argparse.Namespace) -> None:
    project = shared.project(args)
    switches.turn_off(project)
    print(f"Memory is off in {project.root}: nothing is captured or injected. What is stored stays.")


def run_on(args: argparse.Namespace) -> None:
    project = shared.project(args)
    switches.turn_on(project)
    print(f"Memory is on in {project.root}.")
