"""`view`, `graph` and `timeline`."""

from __future__ import annotations

import argparse
from pathlib import Path

from silly_memory.actions import browsing
from silly_memory.actions.browsing import MOST_HOPS, PATH_HOPS, SUBGRAPH_HOPS
from silly_memory.cli import shared
from silly_memory.recall.graph import render
from silly_memory.recall.graph.queries import LIMIT
from silly_memory.recall.reports import timeline

# question: (what it shows, what to say when there is nothing)
QUESTIONS = {
    "connected": ("the facts linked to ID", "Nothing is linked to it; `graph suggest` looks further."),
    "path": ("the shortest chain from ID to TARGET", "No chain of links joins them; --hops allows a longer one."),
    "subgraph": ("everything within --hops of ID", "Nothing is linked to it; `graph suggest` looks further."),
    "infer": ("unlinked facts that share neighbours with ID", "No unlinked fact shares a neighbour with it."),
    "suggest": ("unlinked facts on a like subject", "No unlinked fact is on a like subject."),
}


def view_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="FILE", help="write the page here and do not open it")
    shared.workspace_option(parser)


def run_view(args: argparse.Namespace) -> None:
    import webbrowser  # slow to load, and `timeline` and `graph` do not need it

    path = Path(browsing.view(shared.project(args), args.out))
    print(path)
    if not args.out and not webbrowser.open(path.as_uri()):
        shared.note("No browser was found; open the file yourself.")


def graph_options(parser: argparse.ArgumentParser) -> None:
    meanings = [f"{name}: {shows}" for name, (shows, _) in QUESTIONS.items()]
    parser.add_argument("question", choices=QUESTIONS, help="; ".join(meanings))
    parser.add_argument("id", metavar="ID", help="a fact's id")
    parser.add_argument("target", nargs="?", metavar="TARGET", help="for path, the id to reach")
    hops = f"links to follow (default: {PATH_HOPS} for path, {SUBGRAPH_HOPS} for subgraph; at most {MOST_HOPS})"
    parser.add_argument("--hops", type=shared.positive, metavar="N", help=hops)
    parser.add_argument(
        "--limit", type=shared.positive, default=LIMIT, metavar="N", help=f"facts to show (default: {LIMIT})"
    )
    shared.workspace_option(parser)
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print JSON: {nodes, edges}")
    formats.add_argument("--mermaid", action="store_true", help="print a Mermaid flowchart")


def run_graph(args: argparse.Namespace) -> None:
    project = shared.project(args)
    answer = browsing.graph(project, args.question, args.id, args.target, args.hops, args.limit)
    if args.mermaid:
        text = render.mermaid(**answer)
    else:
        tree = render.tree(answer["nodes"])
        text = "\n".join(tree)
    shared.report(args, answer, text)
    if not answer["edges"] and args.id != args.target:
        _, when_empty = QUESTIONS[args.question]
        shared.note(when_empty)


def timeline_options(parser: argparse.ArgumentParser) -> None:
    anchor = "a time (2026-03-04, 2026-03-04T09:30, yesterday, last week, March), a fact's or turn's id, or a file"
    parser.add_argument("anchor", nargs="*", metavar="AROUND", help=f"{anchor} (default: now)")
    parser.add_argument("--limit", type=shared.positive, default=30, metavar="N", help="entries to show (default: 30)")
    shared.report_options(parser)


def run_timeline(args: argparse.Namespace) -> None:
    anchor = " ".join(args.anchor)
    entries = browsing.happened_around(shared.project(args), anchor, args.limit)
    shared.report(args, entries, "\n".join(map(timeline.line, entries)))
    if entries:
        return
    if anchor:
        shared.note(f"Nothing is recorded for the date, id or file {anchor!r}.")
    else:
        shared.note("Nothing is recorded yet.")
