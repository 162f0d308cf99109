"""`ingest`: past transcripts and folders of pages."""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Iterator

from silly_memory.cli import shared
from silly_memory.cli.shared import count
from silly_memory.errors import SillyMemoryError, UsageError
from silly_memory.system.jsonl import Record
from silly_memory.transfer.ingest.run import IngestRun
from silly_memory.transfer.ingest.sources import ProjectBatch, Router, Sources
from silly_memory.transfer.ingest.undo import undo
from silly_memory.worker import mirroring

MOST_WARNINGS = 20
NOUNS = {"turns": "turn", "facts": "fact", "pages": "page"}  # by the field of a result that counts them


def ingest_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="a transcript, JSON Lines of {session, ref, time, speaker, text}, a markdown page, or a folder of these "
        "(default: what the agent tools have kept for this project)",
    )
    parser.add_argument("--all", action="store_true", help="read every project's transcripts, each into its own memory")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--dry-run", action="store_true", help="show what would be read, and change nothing")
    choice.add_argument("--undo", action="store_true", help="take back the last run")
    shared.report_options(parser)


def run_ingest(args: argparse.Namespace) -> None:
    if args.undo:
        _undo(args)
        return
    project = shared.project(args)
    warnings = _Warnings()
    if project.is_off and not args.all:
        raise SillyMemoryError(f"memory is off in {project.root}; run `memory on` first")
    sources = Sources(project, args.all, warnings)
    if args.paths:
        sources.name(args.paths)
    else:
        sources.discover()
    run = IngestRun(project, _Progress(), warnings)
    batches = _due_batches(sources.router)
    if args.dry_run:
        results = [run.preview(batch) for batch in batches]
        lines = [_preview(result) for result in results]
        if any(batch.has_commits for batch in sources.router.batches()):
            lines.append("Commit messages that give a reason would be read too.")
    else:
        results = [run.ingest(batch) for batch in batches]
        lines = [_summary(result) for result in results]
    warnings.finish()
    _note_unread(sources.router, were_wanted=args.all or bool(args.paths))
    shared.report(args, results, "\n".join(lines) or "Found nothing to read.")
    if not args.dry_run and any(result["turns"] for result in results):
        shared.note(
            "Next: `memory tidy` has a model find your habits in these prompts.\n"
            "`memory distill` reads the replies too, for what else lasts, and takes over ten times the tokens."
        )


def _undo(args: argparse.Namespace) -> None:
    if args.paths:
        raise UsageError("--undo takes back the whole of the last run, so it takes no path")
    results = undo(shared.project(args), args.all)
    shared.report(args, results, "\n".join(map(_undone, results)))


def _due_batches(router: Router) -> Iterator[ProjectBatch]:
    for batch in router.batches():
        if batch.project.is_off:
            shared.note(f"Skipped {batch.project.root}: memory is off there.")
        elif batch.transcripts or batch.pages or batch.has_commits or mirroring.followed_files(batch.project):
            yield batch


def _note_unread(router: Router, were_wanted: bool) -> None:
    if router.elsewhere:
        transcripts = count(router.elsewhere, "transcript")
        shared.note(f"Left unread: {transcripts} of other projects; --all reads them.")
    if router.unplaced and were_wanted:
        transcripts = count(router.unplaced, "transcript")
        shared.note(f"Left unread: {transcripts} whose project is gone or unknown.")


def _amounts(result: Record) -> str:
    amounts = []
    for field, noun in NOUNS.items():
        if result.get(field):
            amounts.append(count(result[field], noun))
    return ", ".join(amounts) or "nothing"


def _summary(result: Record) -> str:
    parts = []
    if result["turns"]:
        turns = count(result["turns"], "turn")
        sessions = count(result["sessions"], "session")
        parts.append(f"{turns} from {sessions}")
    if result["turns"] or result["facts"]:
        parts.append(count(result["facts"], "new fact"))
    if result["pages"]:
        parts.append(count(result["pages"], "page"))
    if result["commits"]:
        parts.append(count(result["commits"], "commit message"))
    news = ", ".join(parts) or "nothing new"
    line = f"{result['project']}: {news}"
    if result["skipped"]:
        skipped = count(result["skipped"], "turn")
        line += f" ({skipped} already known or unrecorded)"
    return line


def _preview(result: Record) -> str:
    lines = [f"{result['project']}: would read {_amounts(result)}"]
    for source in result["sources"]:
        lines.append(f"  {source['path']}: {_amounts(source)}")
    return "\n".join(lines)


def _undone(result: Record) -> str:
    lines = [f"{result['project']}: took back {_amounts(result)}"]
    if result["restored"]:
        facts = count(result["restored"], "fact")
        lines.append(f"  Restored {facts} that the run had changed.")
    if result["kept"]:
        lines.append(f"  Kept {result['kept']} that you have since edited, pinned or said again.")
    if result["refreshed"]:
        pages = count(result["refreshed"], "page")
        lines.append(f"  Left the newer text in {pages} from an earlier run.")
    return "\n".join(lines)


class _Warnings:
    """A folder can hold thousands of files with the same fault."""

    def __init__(self) -> None:
        self.given = 0

    def __call__(self, warning: str) -> None:
        self.given += 1
        if self.given <= MOST_WARNINGS:
            shared.note(warning)

    def finish(self) -> None:
        if self.given > MOST_WARNINGS:
            hidden = count(self.given - MOST_WARNINGS, "more warning")
            shared.note(f"{hidden} not shown; name a file to see its own.")


class _Progress:
    """At most one line a second on a terminal, and one in five seconds elsewhere."""

    def __init__(self) -> None:
        self.pause = 1 if sys.stderr.isatty() else 5
        self.last = time.monotonic()

    def __call__(self, doing: str, done: int, total: int) -> None:
        if time.monotonic() - self.last >= self.pause:
            self.last = time.monotonic()
            shared.note(f"{doing}: {done:,} of {total:,}")
