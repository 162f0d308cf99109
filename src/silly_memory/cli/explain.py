"""Commands that say why memory is as it is."""

from __future__ import annotations

import argparse

from silly_memory.actions import explaining
from silly_memory.cli import shared
from silly_memory.recall.hit_text import ending, printable
from silly_memory.system.jsonl import Record

why_options = shared.report_options
learn_status_options = shared.report_options

LONGEST_REPLY = 600
LONGEST_EVIDENCE = 200
LONGEST_FACT = 80  # characters in a line of `why`
LABEL_WIDTH = 13


def inspect_options(parser: argparse.ArgumentParser) -> None:
    shared.id_argument(parser)
    shared.report_options(parser)


def run_inspect(args: argparse.Namespace) -> None:
    fact = explaining.inspect(shared.project(args), args.id)
    lines = [f"[{fact['id']}] {fact['text']}"]
    for label, value in _particulars(fact).items():
        if value:
            lines.append(_row(label, value))
    shared.report(args, fact, printable("\n".join(lines)))


def _row(label: str, value: object) -> str:
    return f"{label:{LABEL_WIDTH}}{value}"


def _particulars(fact: Record) -> Record:
    """What `inspect` shows, by its label."""
    marks = [mark for mark in ("rule", "pinned", "stale", "unconfirmed") if fact[mark]]
    marks += [f"{name} {fact[name]}" for name in ("before", "folder", "until", "branch") if fact[name]]
    origin = [fact[name] for name in ("origin", "tool", "session") if fact[name]]
    prompt_label = "First said" if fact["reworded"] else "Said as"
    prompt = fact["source_prompt"] or ""
    reply = fact["source_reply"] or ""
    replaced = [f"[{old['id']}] {old['text']}" for old in fact["replaces"]]
    return {
        "Status": ", ".join([fact["status"], *marks]),
        "Kind": f"{fact['kind']}, {fact['scope']}",
        "Score": fact["score"],
        "File": f"{fact['path']}:{fact['line_no']}",
        "Origin": ", ".join(origin),
        prompt_label: " ".join(prompt.split()),
        "Reply": ending(reply, LONGEST_REPLY),
        "Evidence": "; ".join(ending(text, LONGEST_EVIDENCE) for text in fact["evidence"]),
        "Last held": fact["checked"],
        "Also in": ", ".join(fact["covered"]),
        "Replaced by": fact["replaced_by"],
        "Replaces": "; ".join(replaced),
        "Conflicts": fact["conflicts_with"],
        "History": _history(fact["history"]),
    }


def _history(records: list[Record]) -> str:
    steps = []
    for record in records:
        day, _, _ = record["at"].partition("T")
        steps.append(f"{record['op']} {day}")
    return ", ".join(steps)


def run_why(args: argparse.Namespace) -> None:
    pack = explaining.why(shared.project(args))
    lines = [pack["rule"]]
    for section in pack["sections"]:
        title = section["title"]
        lines.append(f"\n{title}: {section['bytes']:,} bytes, {section['left_out']:,} left out")
        for entry in pack["entries"]:
            if entry["section"] == title:
                lines.append(_why_line(entry))
    shared.report(args, pack, printable("\n".join(lines)))


def _why_line(entry: Record) -> str:
    reasons = f"{entry['kind']}, score {entry['score']}, recency {entry['recency']}"
    if entry["pinned"]:
        reasons += ", pinned"
    text = entry["text"][:LONGEST_FACT]
    return f"  {entry['worth']:.2f} [{entry['id']}] {text} ({reasons})"


def run_learn_status(args: argparse.Namespace) -> None:
    status = explaining.learning_status(shared.project(args))
    lines = []
    for name in (*explaining.TALLIES, "learned"):
        tally = status[name]
        amounts = f"{tally['total']:,} ({tally['last_24h']:,} in the last day)"
        lines.append(_row(name.capitalize(), amounts))
    candidates = shared.count(status["candidates"], "candidate")
    conflicts = shared.count(status["contradictions_active"], "conflict")
    lines.append(_row("To review", f"{candidates}, {conflicts}"))
    shared.report(args, status, "\n".join(lines))
