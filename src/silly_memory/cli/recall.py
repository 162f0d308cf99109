"""recall, recap, get and bench."""

from __future__ import annotations

import argparse
import os
import sys

from silly_memory.actions import searching
from silly_memory.actions.handles import KINDS
from silly_memory.cli import shared
from silly_memory.recall import hit_text, period
from silly_memory.recall.request import MODES, WITHIN
from silly_memory.system import native

MODE_HELP = "hybrid (default): words and meaning; keyword: words only; semantic: meaning only; exact: this very phrase"
WHEN_HELP = "a date (2026-03-04), an age (12h, 7d, 2w, 6mo, 1y) or words (yesterday, 'last week', March)"


def _search_options(parser: argparse.ArgumentParser, limit: int) -> None:
    shared.report_options(parser)
    parser.add_argument("--in", dest="within", choices=WITHIN, default="all", help="what to search (default: all)")
    parser.add_argument("--mode", choices=MODES, default="hybrid", help=MODE_HELP)
    parser.add_argument("--limit", type=shared.positive, default=limit, metavar="N", help=f"hits (default: {limit})")


def recall_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", help="words or a question; - reads standard input")
    _search_options(parser, limit=10)
    parser.add_argument("--all", action="store_true", help="search every project")
    parser.add_argument("--kind", choices=KINDS, default="", metavar="KIND", help="one of %(choices)s")
    parser.add_argument("--tag", default="", help="only facts with this tag")
    parser.add_argument("--tool", default="", help="only what was said in this agent tool")
    parser.add_argument("--since", default="", metavar="WHEN", help=f"only from then on: {WHEN_HELP}")
    parser.add_argument("--until", default="", metavar="WHEN", help="only up to and including then")
    parser.add_argument("--explain", action="store_true", help="show why each hit ranks where it does")


def run_recall(args: argparse.Namespace) -> None:
    query = shared.text_argument(args.query)
    since, until = period.bounds(args.since, args.until)
    hits = searching.recall(
        shared.project(args),
        query,
        shared.note,
        within=args.within,
        limit=args.limit,
        mode=args.mode,
        kind=args.kind,
        tag=args.tag,
        tool=args.tool,
        since=since,
        until=until,
        everywhere=args.all,
        explain=args.explain,
    )
    marked = query if _may_highlight() else ""
    answers = [hit_text.answer(hit, highlight=marked) for hit in hit_text.with_one_resume_each(hits)]
    shared.report(args, hits, "\n".join(answers))


def _may_highlight() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return sys.stdout.isatty() and native.terminal_has_styles()


def recap_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("when", nargs="*", help=f"{WHEN_HELP}; without one, the latest sessions")
    shared.report_options(parser)
    parser.add_argument("--all", action="store_true", help="of every project")
    parser.add_argument("--since", default="", metavar="WHEN", help="only from then on")
    parser.add_argument("--until", default="", metavar="WHEN", help="only up to and including then")
    parser.add_argument("--limit", type=shared.positive, metavar="N", help="sessions (default: 50, or 10 with no time)")


def run_recap(args: argparse.Namespace) -> None:
    since, until = period.bounds(args.since, args.until)
    project, when = shared.project(args), " ".join(args.when)
    found = searching.recap(project, when, shared.note, since=since, until=until, everywhere=args.all, limit=args.limit)
    shared.report(args, found, hit_text.session_lines(found))


def get_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", help="an id that recall or list showed")
    parser.add_argument(
        "--around", type=shared.positive, default=2, metavar="N", help="turns on each side (default: 2)"
    )
    shared.report_options(parser)


def run_get(args: argparse.Namespace) -> None:
    found = searching.get(shared.project(args), args.id, args.around)
    shared.report(args, found, hit_text.expanded(found))


def bench_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cases", help='JSON Lines of {"query": "...", "expect": ["an id, a ref or part of the text"]}')
    _search_options(parser, limit=5)


def run_bench(args: argparse.Namespace) -> None:
    options = {"within": args.within, "limit": args.limit, "mode": args.mode}
    result = searching.score_cases(shared.project(args), args.cases, **options)
    cases = shared.count(result["cases"], "case")
    lines = [f"missed: {hit_text.printable(query)}" for query in result["missed"]]
    lines.append(f"{cases}: hit@{args.limit} {result['hit_rate']}, MRR {result['mrr']}")
    shared.report(args, {**result, **options}, "\n".join(lines))
