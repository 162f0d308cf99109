"""The few facts, usually none, that a prompt brings up unasked. This runs in the prompt hook."""

from __future__ import annotations

import math

from silly_memory.recall import related
from silly_memory.recall.query import Query
from silly_memory.store.index import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Sequence

    from silly_memory.store.fact import Fact
    from silly_memory.store.index.fact_index import FactIndex

MOST_OFFERS = 3
CANDIDATES = 12
READ_AT_EACH_END = 600  # of a long prompt; what lies between is mostly pasted
MOST_TERMS = 24
SMALLEST_STORE = 50  # in fewer facts than this, a word's rarity says little
USUAL_PROMPT = 5  # terms
USUAL_STORE = 100  # facts
ENOUGH = 0.58  # in a usual store; 1 is about one rare word that only this fact holds
STORE_EFFECT = 0.35  # the more facts there are, the likelier that one matches by chance
IDENTIFIER = 0.9  # the weight of a file name or error code that few facts hold, in a prompt of any length
FEW_FACTS = 3
CHANCE_SHARE = 0.27  # a prompt may hold this much of a fact by chance
SHARE_EFFECT = 2.5
LEAST_MEAN_RARITY = 0.45  # a fact of commoner words counts as longer than it is
PHRASE = 0.5  # for two rare words that stand side by side in both
SHORTEST_IDENTIFIER = 5
RUNNER_UP = 0.45
QUESTION = 0.75  # most questions are about what the agent has just done
GENERAL_QUESTION = 0.7
SMALL_NUMBER = 0.4
COMMON = 0.6  # the greatest rarity of an everyday word
FEWEST_WORDS = 4  # from which a language can be told
ENGLISH_SHARE = 0.25  # of everyday words, at the least, in an English prompt
RARITY_BY_LENGTH = (0, 0, 0, 0.05, 0.15, 0.45, 0.65, 0.75, 0.85)  # in other languages; the last is for any longer word
PAIR_RARITY = 0.6  # of two characters in Chinese, Japanese or Korean
LETTER_PAIR = 0.12  # and in Thai and the like, where they are only letters
FIRST_SYLLABLES = "\u2e80"
KANA_ENDINGS = ("\u3041", "\u30a0")  # hiragana, in which Japanese writes its grammar

# The steering of a conversation, and the words of any request: rare in prose, but no sign of a topic.
CHATTER = frozenset(
    """actual add after again ahead all also befor bit bug chang code continu detail didn doesn don done error
    exampl explain file fine first fix function get give go good great handl help here hmm idea isn just last
    let like list littl lol look make mayb moment more much need new nice no not noth now ok okay one onli
    option other out perfect pleas proceed put realli redact remov run same second set short shorter show some someth
    sorri start still stop sure tell thank thing think thx tri up use veri wait want way work write wrong yeah
    yes yet""".split()  # noqa: SIM905
)
ASKING = ("what", "whats", "why", "who", "how", "when", "where", "which", "is", "explain")
PERSONAL = ("we", "our", "us", "i", "my", "this", "here")


def offers(indexes: list[FactIndex], prompt: str, seen: Container[str]) -> list[Fact]:
    said = Prompt(ends_of(prompt))
    if len(said.rarities) < 2 and all(map(related.is_known, said.rarities)):
        return []  # one everyday word, as in "undo that", points back into the conversation
    query = Query(said.rarest(), [index.search for index in indexes], with_forms=not said.is_english)
    if not any(query.rows):
        return []
    weights = _weights(query, said)
    wanted = [*query.terms, *query.stand_ins()]
    query.widen()
    scored = []
    for index in indexes:
        for fact, held in index.matching(wanted, CANDIDATES, statuses=("active",)):
            evidence = sum(weight * match for weight, match in zip(weights, query.matches(held)))
            if len(set(wanted).intersection(held)) >= 2:
                evidence += said.share_bonus(held) + said.phrase_bonus(held)
            scored.append((evidence, fact))
    return _deserving(scored, _store_size(query), seen)


class Prompt:
    """`rarities` has the terms that may name its subject."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.terms = terms.of(text)
        words = terms.compounds(text)
        self.identifiers = _first_terms([word for word in words if _is_an_identifier(word)])
        self.is_english = _is_english(words)
        self.names = self.identifiers | _first_terms([word for word in words if word.isascii() and word.isupper()])
        self._looked_up: dict[str, float] = {}
        self.rarities = {}
        for term in dict.fromkeys(self.terms):
            if len(term) > 1 and term not in CHATTER and (rarity := self.rarity(term)):
                self.rarities[term] = rarity

    def rarity(self, term: str) -> float:
        if term not in self._looked_up:
            self._looked_up[term] = self._rarity(term)
        return self._looked_up[term]

    def _rarity(self, term: str) -> float:
        """The table knows only English, but in every language the commonest words are the shortest."""
        if len(term) < 4 and term.isdigit():
            return SMALL_NUMBER
        if terms.is_unspaced(term):
            if term < FIRST_SYLLABLES:
                return LETTER_PAIR
            return PAIR_RARITY * sum(not KANA_ENDINGS[0] <= char < KANA_ENDINGS[1] for char in term) / 2
        if term in self.names or (self.is_english and term.isascii()):
            return related.rarity(term)
        return min(RARITY_BY_LENGTH[: len(term) + 1][-1], related.rarity(term))

    def rarest(self) -> list[str]:
        by_rarity = sorted(self.rarities, key=lambda term: (term not in self.identifiers, -self.rarities[term]))
        return by_rarity[:MOST_TERMS]

    def trust(self) -> float:
        """A shared word means less in a prompt that is long, or a question."""
        trust = math.sqrt(min(1.0, USUAL_PROMPT / len(self.rarities)))
        if "?" in self.text:
            trust *= QUESTION
        words = self.text.lower().replace("'", " ").replace("’", " ").replace("?", " ").split()
        if words[0] in ASKING and not any(word in PERSONAL for word in words):
            trust *= GENERAL_QUESTION
        return trust

    def share_bonus(self, held: Sequence[str]) -> float:
        """However long a prompt is, it seldom holds most of a fact's rare words by chance."""
        rarities = {term: self.rarity(term) for term in held}
        shared = sum(rarity for term, rarity in rarities.items() if term in self.terms)
        return SHARE_EFFECT * max(
            0.0, shared / max(sum(rarities.values()), len(rarities) * LEAST_MEAN_RARITY) - CHANCE_SHARE
        )

    def phrase_bonus(self, held: Sequence[str]) -> float:
        """In either order, so that "the staging port" meets "the port of staging"."""
        neighbours = {*zip(held, held[1:]), *zip(held[1:], held)}
        shared = neighbours.intersection(zip(self.terms, self.terms[1:]))
        rarities = [self.rarities.get(first, 0.0) * self.rarities.get(second, 0.0) for first, second in shared]
        return PHRASE * max(rarities, default=0.0)


def ends_of(prompt: str) -> str:
    if len(prompt) > 2 * READ_AT_EACH_END:
        return f"{prompt[:READ_AT_EACH_END]} {prompt[-READ_AT_EACH_END:]}"
    return prompt


def _deserving(scored: list[tuple[float, Fact]], store_size: int, seen: Container[str]) -> list[Fact]:
    """What the session has seen takes no place, but it does set the bar for the rest."""
    best = max((evidence for evidence, _ in scored), default=0.0)
    bar = max(ENOUGH * (1 + STORE_EFFECT * math.log(store_size / USUAL_STORE)), RUNNER_UP * best)
    passing = [(evidence, fact) for evidence, fact in scored if evidence >= bar and fact.id not in seen]
    passing.sort(key=lambda pair: -pair[0])
    return [fact for _, fact in passing[:MOST_OFFERS]]


def _is_an_identifier(word: str) -> bool:
    """As are `E4102`, `tax_job`, `minSdk` and `src/pay.py`."""
    is_plain = word.replace("-", "").isalpha() and (word[1:].islower() or word.isupper() or "-" in word)
    return len(word) >= SHORTEST_IDENTIFIER and word.isascii() and not is_plain and word.lower() != word.upper()


def _first_terms(words: list[str]) -> set[str]:
    """Without those that everyone uses."""
    return {term for word in words for term in terms.of(word)[:1] if not related.is_known(term)}


def _is_english(words: list[str]) -> bool:
    """Words of one or two letters tell nothing, as many languages share them. A few bare words may be English."""
    telling = [word.lower() for word in words if len(word) > 2 and (word.isalpha() or not word.isascii())]
    telling = telling[:: 1 + len(telling) // MOST_TERMS]
    everyday = sum(all(related.rarity(term) <= COMMON for term in terms.of(word)) for word in telling)
    is_bare = len(words) < FEWEST_WORDS and all(word.isascii() for word in words)
    return is_bare or everyday >= ENGLISH_SHARE * len(telling)


def _store_size(query: Query) -> int:
    return max(query.size, SMALLEST_STORE) + 1


def _weights(query: Query, said: Prompt) -> list[float]:
    """Rarity in what people write, times rarity among the facts. Less if the prompt is mostly about other things."""
    rarities = [said.rarities[term] for term in query.terms]
    familiarity = sum(rarity for rarity, rows in zip(rarities, query.rows) if rows) / sum(rarities)
    trust = said.trust() * familiarity**0.25
    size = _store_size(query)
    weights = []
    for term, rarity, rows in zip(query.terms, rarities, query.rows):
        if term in said.identifiers and rows <= FEW_FACTS:
            weights.append(IDENTIFIER)
        else:
            weights.append(trust * rarity * math.log(size / (rows + 0.5), size))
    return weights
