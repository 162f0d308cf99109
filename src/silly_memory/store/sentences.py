"""Splitting text into sentences. A line's end always ends one."""

from __future__ import annotations

BREAK = r"((?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)[^\S\n]+|(?<=[。！？])[^\S\n]*|\n)"


def pieces(text: str) -> list[str]:
    """Sentences and the space between them by turns, so that joining them gives `text` back."""
    import re  # a hook that gives a brief mostly does without it

    return re.split(BREAK, text)


def split(text: str) -> list[str]:
    return [sentence for piece in pieces(text) if (sentence := piece.strip())]
