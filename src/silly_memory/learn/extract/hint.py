"""A first glance at a prompt, cheap enough for the prompt hook: no patterns, no grammar, one small table."""

from __future__ import annotations

from silly_memory.learn.extract.lexicon import CLASS_OF
from silly_memory.learn.extract.table import table
from silly_memory.learn.extract.words import plain_words, terms, word_set

LONGEST_PROMPT = 2000  # characters; a longer one is a paste or a specification
_QUESTION_WORDS = word_set("what whats why how where which who is are does did should")


def worth_asking(prompt: str) -> bool:
    """Whether the prompt may hold a lasting point, which the agent could save in its own words."""
    return any(table("learn-hint").scores(glance(words))["lasting"] > 0 for words in sentences(prompt))


def sentences(prompt: str) -> list[list[str]]:
    """The words of each sentence that is long enough to state something and is not a question or code."""
    if len(prompt) > LONGEST_PROMPT or prompt.lstrip().startswith(("/", "<")):
        return []
    prose = " ".join(prompt.split("```")[::2])
    parts = prose.replace(". ", "\n").replace("! ", "\n").replace("? ", "?\n").splitlines()
    said = [plain_words(part) for part in parts if not part.endswith("?") and not part.startswith((">", "  ", "\t"))]
    return [words for words in said if len(words) > 2 and words[0] not in _QUESTION_WORDS]


def glance(words: list[str]) -> set[str]:
    return terms(words) | terms([CLASS_OF.get(word, "_") for word in words])
