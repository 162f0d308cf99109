"""Commands that put doubtful facts before the user."""

from __future__ import annotations

import argparse
import sys

from silly_memory.actions.changing import reviewing
from silly_memory.actions.handles import Project
from silly_memory.cli import shared
from silly_memory.recall.hit_text import hit_line
from silly_memory.system.jsonl import Record


def review_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--list", action="store_true", help="only list; on a terminal the default is to ask about each")
    parser.add_argument(
        "--accept", nargs="+", default=[], metavar="ID", help="promote a candidate, or clear a conflict"
    )
    parser.add_argument("--reject", nargs="+", default=[], metavar="ID", help="archive a candidate or a fact")
    shared.report_options(parser)


def run_review(args: argparse.Namespace) -> None:
    project = shared.project(args)
    if args.accept or args.reject:
        changed = reviewing.settle(project, args.accept, args.reject)
        shared.report(args, changed, "\n".join(map(hit_line, changed)))
        return
    waiting = reviewing.waiting(project)
    if any(waiting.values()) and _may_ask(args):
        _ask_about(project, waiting["candidates"], waiting["conflicts"] + waiting["look_alikes"])
    else:
        shared.report(args, waiting, _waiting_text(waiting))


def _may_ask(args: argparse.Namespace) -> bool:
    only_lists = args.list or args.json
    return sys.stdin.isatty() and not only_lists


def _waiting_text(waiting: Record) -> str:
    how = "--reject the wrong one, or --accept the two to keep both"
    groups = {
        "Candidates (settle with --accept ID or --reject ID):": [_candidate(fact) for fact in waiting["candidates"]],
        f"Conflicts ({how}):": [_pair(*pair) for pair in waiting["conflicts"]],
        f"Much alike ({how}):": [_pair(*pair) for pair in waiting["look_alikes"]],
    }
    paragraphs = []
    for heading, lines in groups.items():
        if lines:
            paragraphs.append("\n".join([heading, *lines]))
    return "\n\n".join(paragraphs) or "Nothing to review."


def _candidate(fact: Record) -> str:
    return "\n    would retire ".join(map(hit_line, [fact, *fact["would_retire_all"]]))


def _pair(older: Record, newer: Record) -> str:
    return f"older {hit_line(older)}\nnewer {hit_line(newer)}"


def _ask_about(project: Project, candidates: list[Record], conflicts: list[tuple[Record, Record]]) -> None:
    for fact in candidates:
        answer = _choice(f"{_candidate(fact)}\nAccept it? [y]es, [n]o")
        if answer == "q":
            return
        if answer == "y":
            reviewing.settle(project, accept=[fact["id"]])
        elif answer == "n":
            reviewing.settle(project, reject=[fact["id"]])
    for older, newer in conflicts:
        answer = _choice(f"{_pair(older, newer)}\nKeep which? [o]lder, [n]ewer, [b]oth")
        if answer == "q":
            return
        if answer == "o":
            reviewing.settle(project, reject=[newer["id"]])
        elif answer == "n":
            reviewing.settle(project, reject=[older["id"]])
        elif answer == "b":
            reviewing.settle(project, accept=[older["id"], newer["id"]])


def _choice(question: str) -> str:
    """The first letter of the answer."""
    answer = shared.ask(f"\n{question}, [s]kip, [q]uit:")
    return answer[:1]


def prune_review_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--floor", type=float, default=reviewing.FADED, help="a score at or under this has faded (0.1)")
    parser.add_argument("--confirm-all", action="store_true", help="archive them all without asking")
    parser.add_argument("--dry-run", action="store_true", help="only list them")
    shared.report_options(parser)


def run_prune_review(args: argparse.Namespace) -> None:
    project = shared.project(args)
    faded = reviewing.faded(project, args.floor)
    if not args.dry_run:
        approved = faded if args.confirm_all else _approved(faded)
        faded = reviewing.settle(project, reject=[fact["id"] for fact in approved])
    verb = "Would archive" if args.dry_run else "Archived"
    lines = [hit_line(fact) for fact in faded]
    facts = shared.count(len(faded), "fact")
    lines.append(f"{verb} {facts}.")
    shared.report(args, faded, "\n".join(lines))


def _approved(faded: list[Record]) -> list[Record]:
    approved: list[Record] = []
    for number, fact in enumerate(faded):
        answer = shared.ask(f"{hit_line(fact)}\nArchive it? y / n / all / q:")
        if answer == "q":
            break
        if answer in ("a", "all"):
            return approved + faded[number:]
        if answer in shared.YES:
            approved.append(fact)
    return approved
