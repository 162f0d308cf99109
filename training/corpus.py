"""Reading the marked-up prompts: one to a line, with `\\n` for a line break and `[[k lasting clause]]` for a label."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from silly_memory.learn.extract.words import plain_words

HERE = Path(__file__).parent
KIND_OF = {
    "d": "decision",
    "c": "convention",
    "p": "preference",
    "r": "correction",
    "s": "stakeholder",
    "g": "gotcha",
    "a": "action-item",
    "o": "active-focus",
    "m": "milestone",
    "f": "fact",
}
_MARK = re.compile(r"\[\[([A-Za-z]) (.+?)\]\]")


@dataclass(frozen=True)
class Label:
    text: str
    kind: str

    def share_in(self, text: str) -> float:
        """How much of the labelled clause `text` holds."""
        wanted = set(plain_words(self.text))
        return len(wanted.intersection(plain_words(text))) / len(wanted)


@dataclass(frozen=True)
class Prompt:
    text: str
    labels: tuple[Label, ...]


def parse(line: str) -> Prompt:
    labels = tuple(Label(text, KIND_OF[letter.lower()]) for letter, text in _MARK.findall(line))
    return Prompt(_MARK.sub(r"\2", line).replace("\\n", "\n"), labels)


def load(*paths: Path) -> list[Prompt]:
    return [parse(line) for path in paths for line in path.read_text("utf-8").splitlines() if line]


def training_prompts() -> list[Prompt]:
    return load(*sorted((HERE / "prompts").glob("*.txt")))
