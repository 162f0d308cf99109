"""Stored text, cut to fit one line."""

from silly_memory.recall.wording import LONGEST_LINE, printable


def one_line(text: str, longest: int = LONGEST_LINE) -> str:
    line = " ".join(printable(text).split())
    return line if len(line) <= longest else line[: longest - 1] + "…"
