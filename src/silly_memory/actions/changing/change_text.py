"""The results of changes as text, the same for the command line and the MCP server."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date

from silly_memory.recall.hit_text import marks, printable
from silly_memory.records import Added, Similar


def added(result: Added) -> str:
    details = ", ".join([result["scope"], *marks(result), result["file"]])
    lines = [f"{result['status']} [{result['id']}] {result['text']} ({details})"]
    if result["until"] and result["until"] < date.today().isoformat():
        lines.append("That day has passed, so no session is told it.")
    if retired := result["replaced"]:
        restoring = "".join(f"; memory restore {name}" for name in retired)
        lines.append(f"It retired {', '.join(retired)}. To undo: memory archive {result['id']}{restoring}")
    if result["similar"]:
        lines.append("Much like it, and kept. If it outdates one, add it again and say which it replaces:")
        lines += [f"  {similar(other)}" for other in result["similar"]]
    return printable("\n".join(lines))


def similar(other: Similar) -> str:
    place = f" (in {other['folder']})" if other["folder"] else ""
    return f"[{other['id']}] {other['text']}{place}"


def tally(counts: Mapping[str, int]) -> str:
    """What a merge did, such as "3 added, 1 deleted"."""
    parts = []
    for what, number in counts.items():
        if number:
            parts.append(f"{number:,} {what}")
    return ", ".join(parts) or "nothing new"
