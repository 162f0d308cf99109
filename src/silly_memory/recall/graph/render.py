"""A graph answer as text or as a Mermaid flowchart."""

from __future__ import annotations

import re
from collections.abc import Iterator

from silly_memory.recall.hit_text import one_line
from silly_memory.system.jsonl import Record

LONGEST_LABEL = 80
MERMAID_SYNTAX = re.compile(r"[^\w ,.'/?!-]|(?<!\w)_|_(?!\w)")


def tree(nodes: list[Record], via: str | None = None) -> Iterator[str]:
    """Each fact indented under the one that led to it."""
    for node in nodes:
        if node["via"] == via:
            yield _line(node)
            yield from tree(nodes, node["id"])


def _line(node: Record) -> str:
    indent = "  " * node["hops"]
    line = f"{indent}[{node['id']}] {one_line(node['text'])}"
    if node["status"] != "active":
        line += f" [{node['status']}]"
    if node["why"]:
        reasons = one_line("; ".join(node["why"]))
        line += f" ({reasons})"
    return line


def mermaid(nodes: list[Record], edges: list[Record]) -> str:
    """Ids get a prefix, since one could spell a keyword."""
    lines = ["flowchart LR"]
    for node in nodes:
        label = _label(node["text"])
        lines.append(f'  f_{node["id"]}["{label}"]')
    for edge in edges:
        stroke = "---" if edge["linked"] else "-.-"
        label = _label("; ".join(edge["why"]))
        lines.append(f'  f_{edge["from"]} {stroke}|"{label}"| f_{edge["to"]}')
    return "\n".join(lines)


def _label(text: str) -> str:
    return MERMAID_SYNTAX.sub(_as_character_code, one_line(text, LONGEST_LABEL))


def _as_character_code(match: re.Match[str]) -> str:
    return f"#{ord(match.group())};"
