"""`sync`, `share` and `link`."""

from __future__ import annotations

import argparse
import sys

from silly_memory.actions.changing import team_file
from silly_memory.actions.changing.change_text import tally
from silly_memory.cli import shared
from silly_memory.errors import SillyMemoryError, UsageError
from silly_memory.recall.hit_text import printable
from silly_memory.system import git
from silly_memory.transfer import linking, sync

ANSWERS = {"y": sync.ALLOW, "yes": sync.ALLOW, "r": sync.RESTORE, "restore": sync.RESTORE}


def sync_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remote", metavar="URL", help="a git remote, or the path of a bare repository; remembered")
    losses = parser.add_mutually_exclusive_group()
    for flag, choice, meaning in (
        ("--allow-deletions", sync.ALLOW, "go on when unusually many facts would be deleted or archived"),
        ("--restore", sync.RESTORE, "bring such archived facts back instead"),
    ):
        losses.add_argument(flag, dest="on_loss", action="store_const", const=choice, default=sync.ASK, help=meaning)
    shared.report_options(parser)


def run_sync(args: argparse.Namespace) -> None:
    project = shared.project(args)
    if git.folder(project.root):
        project.create()  # a fresh clone has no store yet to receive its memory
    try:
        synced = sync.sync(project.home, args.remote, args.on_loss)
    except sync.LargeLossError as error:
        synced = sync.sync(project.home, args.remote, _decision(error))
    sent = tally(synced.sent)
    received = tally(synced.received)
    text = f"Synced with {synced.remote}. Sent: {sent}. Received: {received}."
    if sync.IN_CONFLICT in synced.received:
        text += "\nA fact was changed differently on two machines; `memory review` asks which holds."
    shared.report(args, vars(synced), text)


def _decision(error: SillyMemoryError) -> str:
    if sys.stdin.isatty():
        answer = shared.ask(f"memory: {error}. Go on? [y]es, [r]estore them, [N]o:")
        if answer in ANSWERS:
            return ANSWERS[answer]
    raise SillyMemoryError(f"{error}; pass --allow-deletions if that is meant, or --restore to undo archiving")


def share_options(parser: argparse.ArgumentParser) -> None:
    meaning = "each a fact's id, from `memory list`; with none, renew the lines that you have since corrected"
    parser.add_argument("ids", nargs="*", metavar="ID", help=meaning)
    shared.report_options(parser)


def run_share(args: argparse.Namespace) -> None:
    result = team_file.share(shared.project(args), args.ids)
    lines = [printable(f"{row['change']} [{row['id']}] {row['text']}") for row in result["changes"]]
    if any(row["change"] != "unchanged" for row in result["changes"]):
        lines.append(f"Commit {result['file']} to share it.")
    else:
        lines.append(f"Nothing to change in {result['file']}.")
    shared.report(args, result, "\n".join(lines))


def link_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="the same name in each repository, on every machine")
    parser.add_argument("--leave", action="store_true", help="stop sharing, and keep a copy of the shared memory")
    shared.report_options(parser)


def run_link(args: argparse.Namespace) -> None:
    has_name = args.name is not None
    if args.leave == has_name:
        raise UsageError("give either a NAME or --leave")
    project = shared.project(args)
    result = linking.leave(project) if args.leave else linking.link(project, args.name)
    if result["name"]:
        text = f"The project {result['name']} is shared by:"
        for root in result["roots"]:
            text += f"\n  {root}"
    else:
        text = f"{project.root} has its own memory."
    shared.report(args, result, text)
