"""What the user typed in past prompts, and how alike two things that they said are."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable

from silly_memory.learn import exchanges, typed_lines
from silly_memory.store.index.prompts import PastPrompt

TEMPLATE_LENGTH = 600  # characters; a shorter text that recurs may well be a wish that the user keeps at hand


def typed_text(prompt: str) -> str:
    """Without pastes, logs and code. Empty for a command's template or a brief that a program wrote."""
    return "\n".join(line.text for line in typed_lines.own_lines(exchanges.own_words(prompt)))


def without_templates(prompts: Iterable[PastPrompt]) -> list[PastPrompt]:
    """Of long prompts that open alike, only the first."""
    openings = set()
    kept = []
    for prompt in prompts:
        opening = prompt.text[:TEMPLATE_LENGTH]
        if len(opening) < TEMPLATE_LENGTH or opening not in openings:
            openings.add(opening)
            kept.append(prompt)
    return kept


class Rarity:
    """TF-IDF over a project's prompts, each given as its set of terms."""

    def __init__(self, prompts: list[set[str]]) -> None:
        self.size = len(prompts)
        self.counts: Counter[str] = Counter()
        for held in prompts:
            self.counts.update(held)

    def weight(self, some: Iterable[str]) -> float:
        return sum(math.log(1 + self.size / (self.counts[term] or 1)) ** 2 for term in some)

    def cosine(self, some: set[str], others: set[str]) -> float:
        shared = some & others
        return self.weight(shared) / math.sqrt(self.weight(some) * self.weight(others)) if shared else 0.0
