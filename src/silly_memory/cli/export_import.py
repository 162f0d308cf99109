"""`export` and `import`."""

from __future__ import annotations

import argparse
import re

from silly_memory.actions.changing.change_text import tally
from silly_memory.actions.handles import Home
from silly_memory.cli import shared
from silly_memory.errors import SillyMemoryError
from silly_memory.transfer.bundles import Imported, export_bundle, opened, take_in

CONFIRMING_WORD = "YES-IMPORT"


def export_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="PATH", help="the file, or a folder for it (default: beside the memory home)")
    parser.add_argument(
        "--project",
        action="append",
        default=[],
        metavar="DIR",
        help="record where a moved project is now; repeatable. Every project is exported anyway",
    )
    shared.json_option(parser)


def run_export(args: argparse.Namespace) -> None:
    path = export_bundle(Home(), args.out, args.project)
    shared.report(args, {"path": path}, path)


def import_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bundle", metavar="BUNDLE", help="a file from `memory export`, of this version or of 1.0")
    parser.add_argument("--confirm-import", metavar=CONFIRMING_WORD, help="required, with this very word")
    parser.add_argument("--relink", action="store_true", help="write the marker of each project that is found here")
    parser.add_argument(
        "--map-workspace",
        action="append",
        default=[],
        metavar="OLD=NEW",
        help="the project that was at OLD is at NEW here; repeatable",
    )
    shared.json_option(parser)


def run_import(args: argparse.Namespace) -> None:
    if args.confirm_import != CONFIRMING_WORD:
        raise SillyMemoryError(f"an import changes your memory; add --confirm-import {CONFIRMING_WORD}")
    mappings = dict(map(_mapping, args.map_workspace))
    with opened(args.bundle) as other:
        imported = take_in(Home(), other, args.relink, mappings)
    shared.report(args, vars(imported), summary(imported))


def summary(imported: Imported) -> str:
    lines = [f"Imported: {tally(imported.facts)}."]
    for root in imported.projects:
        lines.append(f"Project: {root}")
    for root in imported.not_found:
        lines.append(f"Not found: {root} (open a clone of it, or import again with --map-workspace '{root}=NEW')")
    if imported.snapshot:
        lines.append(f"Memory as it was: {imported.snapshot}")
    return "\n".join(lines)


def _mapping(text: str) -> tuple[str, str]:
    """Either path may hold `=` itself."""
    match = re.fullmatch(r"(.+?)=([/~.].*)", text) or re.fullmatch(r"(.+?)=(.+)", text)
    if not match:
        raise SillyMemoryError(f"--map-workspace takes OLD=NEW, not {text!r}")
    old, new = match.groups()
    return old, new
