"""delete."""

from __future__ import annotations

import argparse

from silly_memory.actions.changing import deleting
from silly_memory.cli import shared
from silly_memory.errors import UsageError
from silly_memory.recall.hit_text import printable


def delete_options(parser: argparse.ArgumentParser) -> None:
    what = "each a fact's id, FILE:LINE in the bank, or the id of a look-alike that delete has listed"
    parser.add_argument("ids", nargs="+", metavar="ID", help=what)
    parser.add_argument("--confirm", action="store_true", help="really delete it; this cannot be undone")
    parser.add_argument("--dry-run", action="store_true", help="only show what would be deleted")
    shared.report_options(parser)


def run_delete(args: argparse.Namespace) -> None:
    if not (args.dry_run or args.confirm):
        raise UsageError("delete cannot be undone: pass --confirm, or --dry-run to see what would go")
    deletion = deleting.Deletion(shared.project(args), args.ids)
    if not args.dry_run:
        forgotten = deletion.carry_out()
        shared.report(args, forgotten, deleting.receipt(forgotten))
        return
    summary = deletion.summary()
    lines = [f"would delete [{fact.id}] {fact.text}{fact.tail}" for fact in deletion.gone()]
    lines += [f"would delete from history: {sentence}" for sentence in summary["retellings"]]
    lines += deleting.look_alike_lines(summary)
    first_fact = dict(deletion.asked_for[0].as_dict()) if deletion.asked_for else {}
    shared.report(args, {**first_fact, **summary}, printable("\n".join(lines)))
