"""What a long text is about: its terms, weighed by how rare they are in what people write to agents."""

from __future__ import annotations

import math

from silly_memory.recall import related
from silly_memory.recall.offer import Prompt
from silly_memory.store.index import terms

MOST_TERMS = 32
PLAIN_SHARE = 0.65
AROUND_PROSE = '.,;:!?()"*'
PASTED = 0.5  # two runs of a program share many rare words, whatever went wrong
SHORT_WORD = 0.3  # the rarity of a number, and of an unknown word of up to three letters, such as `los`
TERMS_PER_WORD = 2  # a path or an identifier counts as no more terms than this
NAME = 1.5  # a name from the code, such as `merge_records`, counts as this many
OTHER_LANGUAGE = 0.75  # nothing says which of its longer words are everyday ones


def of(text: str, most: int = MOST_TERMS) -> dict[str, float]:
    """Its weightiest terms, with their weights."""
    said = []
    shares: dict[str, float] = {}
    for line in text.splitlines():
        worth = 1.0 if is_prose(line) else PASTED
        for word in line.split():
            if "://" in word or word.lstrip("`'\"([@").startswith(("/", "~/")):
                word = word.rstrip("/").rpartition("/")[2]  # the way there is the same for every task
            found = terms.of(word)
            said += found
            for term in found:
                share = 1.0 if terms.is_unspaced(term) else min(1.0, TERMS_PER_WORD / len(found))
                if term == found[0] and _is_a_name(word.strip(terms.AROUND_WORDS).partition("(")[0]):
                    share = NAME
                shares[term] = max(worth * share, shares.get(term, 0.0))
    prompt = Prompt(text)
    if not prompt.is_english:
        for term in shares.keys() - prompt.names:
            shares[term] *= OTHER_LANGUAGE * min(1.0, prompt.rarity(term) / (rarity(term) or 1))
    return weightiest(said, shares, most)


def is_prose(line: str) -> bool:
    """Whether it is mostly plain words, as a program's output seldom is."""
    words = line.split()
    plain = sum(
        not word.isascii() or word.strip(AROUND_PROSE).replace("'", "").replace("-", "").isalpha() for word in words
    )
    return plain >= PLAIN_SHARE * len(words)


def _is_a_name(word: str) -> bool:
    is_joined = "_" in word.strip("_") or not (word[1:].islower() or word.isupper())
    return len(word) > 1 and word.isascii() and word.isidentifier() and is_joined


def weightiest(said: list[str], shares: dict[str, float], most: int = MOST_TERMS) -> dict[str, float]:
    counts: dict[str, int] = {}
    for term in said:
        counts[term] = counts.get(term, 0) + 1
    rarities = {term: rarity(term) * shares.get(term, 1.0) for term in counts if len(term) > 1}
    kept = sorted(rarities, key=lambda term: -rarities[term] * (1 + math.log(min(counts[term], 3)) / 2))[:most]
    return {term: rarities[term] for term in kept if rarities[term]}


def rarity(term: str) -> float:
    if term.isdigit() or terms.JOINER in term:
        return SHORT_WORD
    if len(term) <= 3 and not terms.is_unspaced(term) and not related.is_known(term):
        return SHORT_WORD
    return related.rarity(term)
