"""The results of changes as text, the same for the command line and the MCP server."""

from __future__ import annotations

from collections.abc import Mapping

from silly_memory.recall.hit_text import printable
from silly_memory.records import Added


def added(result: Added) -> str:
    details = ", ".join(filter(None, (result["scope"], result["folder"], result["file"])))
    lines = [f"{result['status']} [{result['id']}] {result['text']} ({details})"]
    if retired := result["replaced"]:
        restoring = "".join(f"; memory restore {name}" for name in retired)
        lines.append(f"It retired {', '.join(retired)}. To undo: memory archive {result['id']}{restoring}")
    if result["similar"]:
        lines.append("Much like it, and kept. If it outdates one, add it again and say which it replaces:")
        lines += [f"  [{other['id']}] {other['text']}" for other in result["similar"]]
    return printable("\n".join(lines))


def tally(counts: Mapping[str, int]) -> str:
    """What a merge did, such as "3 added, 1 deleted"."""
    parts = []
    for what, number in counts.items():
        if number:
            parts.append(f"{number:,} {what}")
    return ", ".join(parts) or "nothing new"
