"""Reading the marked-up prompts: one to a line, with `\\n` for a line break and `[[k lasting clause]]` for a label.

The letter is the kind. A capital marks a point that holds in every project.
"""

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
ENOUGH = 0.6  # of a label's words
_MARK = re.compile(r"\[\[([A-Za-z]) (.+?)\]\]")


@dataclass(frozen=True)
class Label:
    text: str
    kind: str
    personal: bool

    def share_in(self, text: str) -> float:
        """How much of the labelled clause `text` holds."""
        wanted = set(plain_words(self.text))
        return len(wanted.intersection(plain_words(text))) / len(wanted)


@dataclass(frozen=True)
class Prompt:
    text: str
    labels: tuple[Label, ...]

    def verdict(self, part: str) -> bool | None:
        """Whether `part` of this prompt is lasting. None for a scrap of a labelled clause, which is neither."""
        if any(label.share_in(part) >= ENOUGH for label in self.labels):
            return True
        words = " ".join(plain_words(part))
        return None if any(words in " ".join(plain_words(label.text)) for label in self.labels) else False


def parse(line: str) -> Prompt:
    labels = tuple(Label(text, KIND_OF[letter.lower()], letter.isupper()) for letter, text in _MARK.findall(line))
    return Prompt(_MARK.sub(r"\2", line).replace("\\n", "\n"), labels)


def load(*paths: Path) -> list[Prompt]:
    return [parse(line) for path in paths for line in path.read_text("utf-8").splitlines() if line]


def training_prompts() -> list[Prompt]:
    return load(*sorted((HERE / "prompts").glob("*.txt")))
