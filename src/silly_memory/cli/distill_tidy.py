"""The commands that have a model read history."""

from __future__ import annotations

import argparse
import sys
from dataclasses import asdict

from silly_memory.actions import reading_history
from silly_memory.actions.reading_history import Job, Reading, Tally
from silly_memory.cli import shared
from silly_memory.cli.shared import count
from silly_memory.errors import SillyMemoryError
from silly_memory.recall.hit_text import printable

ALL_READ = "Nothing to {}: a model has read every past {}. `memory ingest` brings in more."


def _options(parser: argparse.ArgumentParser, unit: str, limit: int) -> argparse._MutuallyExclusiveGroup:
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--next", action="store_true", help="print the next batch, for the agent in an open session")
    way.add_argument("--save", metavar="BATCH", help="read the answer to a batch from standard input")
    way.add_argument("--with", dest="agent", choices=reading_history.AGENTS, help="the agent program to ask")
    parser.add_argument("--limit", type=shared.positive, default=limit, metavar="N", help=f"{unit}s to read ({limit})")
    parser.add_argument("--confirm", action="store_true", help="send the text without asking")
    shared.report_options(parser)
    return way


def distill_options(parser: argparse.ArgumentParser) -> None:
    _options(parser, "turn", limit=400)


def run_distill(args: argparse.Namespace) -> None:
    reading = reading_history.distilling(shared.project(args))
    if args.next and not reading.unread:
        nothing: dict[str, object] = {"batch": None, "turns": [], "guesses": [], "facts": [], "left": 0}
        shared.report(args, nothing, ALL_READ.format("distill", "turn"))
    else:
        _Command(args, reading, "distill", "turn").run()


def tidy_options(parser: argparse.ArgumentParser) -> None:
    way = _options(parser, "prompt", limit=1000)
    way.add_argument("--undo", action="store_true", help="take the last run back")


def run_tidy(args: argparse.Namespace) -> None:
    project = shared.project(args)
    if args.undo:
        undone = reading_history.undo_tidy(project)
        shared.report(args, {"undone": undone}, f"The last tidy is undone: {count(undone, 'fact')} changed back.")
    else:
        reading = reading_history.tidying(project, sends=not args.next and args.save is None)
        _Command(args, reading, "tidy", "prompt").run()


class _Command:
    def __init__(self, args: argparse.Namespace, reading: Reading, name: str, unit: str) -> None:
        self.args = args
        self.reading = reading
        self.name = name
        self.unit = unit

    def run(self) -> None:
        args = self.args
        if args.next:
            batch, text = reading_history.next_batch(self.reading, args.limit)
            left = count(batch["left"], self.unit)
            closing = f"Pass your lines to `memory {self.name} --save {batch['batch']}`. Left after these: {left}."
            shared.report(args, batch, f"{text}\n{closing}")
        elif args.save is not None:
            self._report(reading_history.save_batch(self.reading, args.save, shared.text_argument(["-"])))
        elif self.reading.unread:
            self._ask_a_program()
        else:
            shared.report(args, {**asdict(Tally()), "left": 0}, ALL_READ.format(self.name, self.unit))

    def _ask_a_program(self) -> None:
        project = self.reading.project
        program = reading_history.chosen_program(project.home, self.args.agent)
        unread = len(self.reading.unread)
        job = Job(self.reading, self.reading.unread[: self.args.limit])
        tokens = int(round(job.characters / reading_history.CHARACTERS_PER_TOKEN, -2))
        shared.note(
            f"This sends {count(job.prompts, f'past {self.unit}')} and what memory holds about them, redacted, to "
            f"{program.title} (`{program.words[0]}`) and the model behind it: about {tokens:,} tokens in "
            f"{count(len(job.parts), 'request')}."
        )
        if not self.args.confirm and shared.ask("Go ahead? [y/N]") not in shared.YES:
            raise SillyMemoryError("nothing was sent; answer yes, or pass --confirm")
        try:
            job.run(program, lambda done, tally: self._progress(done, len(job.parts), tally))
        finally:
            self._report(job.tally, left=unread - job.tally.turns)
        reading_history.finish(project)
        if job.bad_answers:
            raise SillyMemoryError(f"{job.bad_answers[-1]}; those {self.unit}s are still unread")

    def _progress(self, done: int, total: int, tally: Tally) -> None:
        line = f"Request {done} of {total}: {count(tally.turns, self.unit)} read, {count(tally.stored, 'fact')} stored"
        will_be_overwritten = sys.stderr.isatty() and done < total
        print(line, end="\r" if will_be_overwritten else "\n", file=sys.stderr, flush=True)

    def _report(self, tally: Tally, **more: int) -> None:
        if tally.stray:
            shared.note(f"Skipped {count(tally.stray, 'line')} of the answer that could not be used.")
        outcomes = [f"{count(tally.stored, 'fact')} stored"]
        others = {"confirmed": tally.confirmed, "retired": tally.retired, "left for review": tally.waiting}
        outcomes += [f"{number:,} {what}" for what, number in others.items() if number]
        lines = [*tally.changes, f"Read {count(tally.turns, self.unit)}: {', '.join(outcomes)}."]
        if tally.changes:
            lines.append(f"To undo: `memory {self.name} --undo`.")
        if more.get("left"):
            lines.append(f"{count(more['left'], self.unit)} left; run `memory {self.name}` again to go on.")
        shared.report(self.args, {**asdict(tally), **more}, printable("\n".join(lines)))
