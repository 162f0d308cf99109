"""Commands that store, change or forget a fact."""

from __future__ import annotations

import argparse
import os

from silly_memory.actions.changing import adding, change_text, changes, editing
from silly_memory.cli import shared
from silly_memory.recall.hit_text import printable
from silly_memory.records import FactRecord, Similar


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="the fact, or - to read it from standard input")
    parser.add_argument(
        "--scope", choices=changes.SCOPES, default="auto", help='auto: global only if it says "in all my projects"'
    )
    parser.add_argument("--kind", choices=changes.ADDABLE_KINDS, metavar="KIND", help="one of %(choices)s")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--lines", action="store_true", help="store each line as a fact, dropping only exact repeats")
    how.add_argument("--replaces", action="append", metavar="ID", help="retire this fact; give it once for each")
    parser.add_argument("--rule", action="store_true", help="it is a standing wish about how the agent works")
    parser.add_argument("--before", metavar="X", help="a rule to bring up at this command, or at files such as *.sql")
    parser.add_argument("--in", dest="folder", metavar="FOLDER", help="it holds only in this folder of the project")
    parser.add_argument("--until", metavar="DATE", help="the last day on which it holds")
    shared.report_options(parser)


def run_add(args: argparse.Namespace) -> None:
    text = shared.text_argument(args.text)
    project = shared.project(args)
    folder = os.path.realpath(args.folder) if args.folder and os.path.isdir(args.folder) else args.folder
    marks = adding.Marks(args.rule, args.before, folder, args.until)
    if args.lines:
        batch = adding.add_lines(project, text, args.scope, args.kind, marks)
        statuses = [outcome["status"] for outcome in batch]
        stored = statuses.count("stored")
        repeated = len(batch) - stored
        shared.report(args, batch, f"stored {stored:,}, repeated {repeated:,}")
    else:
        added = adding.add(project, text, args.scope, args.kind, " ".join(args.replaces or ()), marks)
        if not args.json and not args.replaces and shared.is_terminal():
            outdated = [other["id"] for other in added["similar"] if _is_outdated(other)]
            if outdated:
                added = adding.add(project, text, args.scope, args.kind, outdated, marks)
            added["similar"] = []
        shared.report(args, added, change_text.added(added))


def _is_outdated(other: Similar) -> bool:
    return shared.ask(printable(f"Does it replace {change_text.similar(other)}? [y/N]")) in shared.YES


def _changed(verb: str, fact: FactRecord) -> str:
    return printable(f"{verb} [{fact['id']}] {fact['text']}")


def edit_options(parser: argparse.ArgumentParser) -> None:
    shared.id_argument(parser)
    parser.add_argument("text", nargs="+", metavar="TEXT", help="the new wording, or - to read it from standard input")
    shared.report_options(parser)


def run_edit(args: argparse.Namespace) -> None:
    project = shared.project(args)
    fact = editing.reword(project, args.id, shared.text_argument(args.text))
    shared.report(args, fact, _changed("edited", fact))
    restoring = f"`memory restore {fact['id']}` brings it back"
    if fact["status"] == "replaced":
        newer = editing.successor(project, fact["id"])
        shared.note(
            f"This fact was replaced by {newer}, so no session is told it. Edit {newer} instead, or {restoring}."
        )
    elif fact["status"] == "archived":
        shared.note(f"This fact is archived, so no session is told it; {restoring}.")


def pin_options(parser: argparse.ArgumentParser) -> None:
    shared.id_argument(parser)
    parser.add_argument("--off", action="store_true", help="unpin it")
    shared.report_options(parser)


def run_pin(args: argparse.Namespace) -> None:
    fact = editing.pin(shared.project(args), args.id, pinned=not args.off)
    verb = "unpinned" if args.off else "pinned"
    shared.report(args, fact, _changed(verb, fact))


def restore_options(parser: argparse.ArgumentParser) -> None:
    shared.id_argument(parser)
    shared.report_options(parser)


def run_restore(args: argparse.Namespace) -> None:
    fact = editing.restore(shared.project(args), args.id)
    shared.report(args, fact, _changed("restored", fact))


def archive_options(parser: argparse.ArgumentParser) -> None:
    shared.ids_argument(parser)
    shared.report_options(parser)


def run_archive(args: argparse.Namespace) -> None:
    facts = editing.archive(shared.project(args), args.ids)
    lines = [_changed("archived", fact) for fact in facts]
    shared.report(args, facts, "\n".join(lines))
