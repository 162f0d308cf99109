"""embed and weights."""

from __future__ import annotations

import argparse
import os
import sys

from silly_memory.actions import embedding
from silly_memory.actions.handles import Home
from silly_memory.cli import shared
from silly_memory.embed import encoders
from silly_memory.errors import UsageError

BAR_WIDTH = 30


def embed_options(parser: argparse.ArgumentParser) -> None:
    shared.report_options(parser)
    parser.add_argument("--all", action="store_true", help="do it for every project that is on")
    parser.add_argument("--jobs", type=shared.positive, metavar="N", help="cores to use (default: all)")


def run_embed(args: argparse.Namespace) -> None:
    project = shared.project(args)
    progress = Progress()
    if trouble := encoders.trouble(project.home):
        shared.note(trouble)
    backend, left = embedding.embed(project, progress, everywhere=args.all, jobs=args.jobs)
    refused = left if backend == encoders.SERVER else 0
    embedded = max(0, progress.done - refused)
    if refused:
        shared.note(f"The server refused {shared.count(refused, 'fact')}, which only keywords will find.")
    if backend == encoders.NOOP:
        reason = encoders.why_none(project.home)
        text = f"Nothing was embedded: {reason}."
    else:
        facts = shared.count(embedded, "fact")
        text = f"Embedded {facts} with {backend}."
    shared.report(args, {"embedded": embedded, "backend": backend}, text)


class Progress:
    """A bar on a terminal; elsewhere a line for each tenth."""

    done = 0

    def __call__(self, done: int, total: int) -> None:
        bar = "#" * (BAR_WIDTH * done // total)
        line = f"Embedding [{bar:{BAR_WIDTH}}] {done:,}/{total:,}"
        if sys.stderr.isatty():
            end = "\n" if done == total else ""
            print(f"\r{line}", end=end, file=sys.stderr, flush=True)
        elif _tenths(done, total) > _tenths(self.done, total):
            shared.note(line)
        self.done = done


def _tenths(done: int, total: int) -> int:
    return 10 * done // total


def weights_options(parser: argparse.ArgumentParser) -> None:
    actions = "add: take the model from DIR; fetch: download it (needs MEMORY_ALLOW_NETWORK=1); status: check it"
    parser.add_argument("action", nargs="?", choices=("add", "fetch", "status"), default="status", help=actions)
    parser.add_argument("folder", nargs="?", metavar="DIR", help="for add: holds model.safetensors and vocab.txt")
    shared.json_option(parser)


def run_weights(args: argparse.Namespace) -> int:
    needs_folder = args.action == "add"
    if bool(args.folder) != needs_folder:
        raise UsageError("`weights add` takes a folder, and `weights fetch` and `weights status` take none")
    home = Home()
    if args.action == "add":
        embedding.add_weights(home, os.path.expanduser(args.folder), shared.note)
    elif args.action == "fetch":
        embedding.fetch_weights(home, shared.note)
    status = embedding.weights_status(home)
    lines = [f"Weights: {status['state']} ({status['path']})", f"Backend: {status['backend']}"]
    if status["state"] != "ok":
        lines.append(f"To search by meaning, {encoders.WEIGHTS_REMEDY}.")
    shared.report(args, status, "\n".join(lines))
    return 1 if status["state"] == "damaged" else 0
