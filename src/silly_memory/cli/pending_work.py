"""Commands that do now what the hooks and the worker do by themselves."""

from __future__ import annotations

import argparse

from silly_memory import tools
from silly_memory.actions import maintenance
from silly_memory.actions.handles import Home
from silly_memory.cli import shared
from silly_memory.hook import entry_point

process_options = shared.workspace_option
render_options = shared.workspace_option
reindex_options = shared.report_options


def run_process(args: argparse.Namespace) -> None:
    maintenance.process_now(shared.project(args))


def run_render(args: argparse.Namespace) -> None:
    print(maintenance.render(shared.project(args)))


def run_reindex(args: argparse.Namespace) -> None:
    counts = maintenance.reindex(shared.project(args))
    parts = [f"{name}: {count:,}" for name, count in counts.items()]
    shared.report(args, counts, ", ".join(parts))


def observe_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="do it even if nothing seems due")
    shared.workspace_option(parser)


reflect_options = observe_options


def run_observe(args: argparse.Namespace) -> None:
    learned_from = maintenance.process_now(shared.project(args))
    print("observed" if learned_from or args.force else "skipped")


def run_reflect(args: argparse.Namespace) -> None:
    was_due = maintenance.expire(shared.project(args), args.force)
    print("reflected" if was_due else "skipped")


def hook_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tool", choices=tools.TOOLS, help="who sends the JSON on standard input (default: a guess)")
    parser.add_argument("--event", help="the event's name, if the JSON does not give it")


def run_hook(args: argparse.Namespace) -> int:
    words = []
    if args.tool:
        words.append(f"--tool={args.tool}")
    if args.event:
        words.append(f"--event={args.event}")
    return entry_point.main(words)


def worker_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--home", metavar="PATH", help="the memory home (default: the usual one)")
    shared.workspace_option(parser)


def run_worker(args: argparse.Namespace) -> None:
    maintenance.run_worker(Home(args.home), args.workspace)


def profile_sync_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="accepted for symmetry: the output is always JSON")


def run_profile_sync(args: argparse.Namespace) -> None:
    shared.print_json(maintenance.sync_profile(Home()))
