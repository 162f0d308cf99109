"""The links of each fact. They are worked out when asked for, and never stored."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from silly_memory.recall.graph import entities
from silly_memory.recall.graph.alike import Wording
from silly_memory.recall.graph.wikilinks import Targets
from silly_memory.store.fact import TASK, Fact
from silly_memory.store.index import terms
from silly_memory.store.index.fact_index import RECALLED, FactIndex

REACH = 20  # a name links a fact to this many of its holders on either side in time, so links grow as facts do
ALIKE = 0.5
STATED = 2.0  # a link that was written or recorded outweighs one that is inferred

Reason = tuple[str, str, float]  # the other fact, why, and how strongly


def _owner(fact: Fact) -> str:
    if fact.kind != TASK:
        return ""
    return fact.field("owner") or ""


def _terms(fact: Fact, indexed: Mapping[str, str]) -> list[str]:
    is_text_alone = fact.id in indexed and not fact.tail and not fact.detail
    return indexed[fact.id].split() if is_text_alone else terms.of(fact.text)


class Link:
    def __init__(self) -> None:
        self.why: list[str] = []
        self.weight = 0.0


class Network:
    """Current facts link in every way; a replaced one only to its successor; the rest only if `asked` about."""

    def __init__(self, facts: Iterable[Fact], asked: Iterable[str] = (), indexed: Mapping[str, str] = {}) -> None:
        """`indexed` has the terms that an index holds for a fact, which saves making them again."""
        unique: dict[str, Fact] = {}
        for fact in facts:
            unique.setdefault(fact.id, fact)  # the first copy counts
        oldest_first = sorted(unique.values(), key=lambda fact: fact.created)
        self.facts = {fact.id: fact for fact in oldest_first}
        asked_ids = set(asked)
        current = [fact for fact in oldest_first if fact.status in RECALLED or fact.id in asked_ids]
        self.current = {fact.id: fact.text for fact in current}
        texts = [fact.text for fact in current]
        owners = [_owner(fact) for fact in current]
        self.names = dict(zip(self.current, entities.of_each(texts, owners)))
        self.wording = Wording({fact.id: _terms(fact, indexed) for fact in current})
        self.stated: dict[str, list[Reason]] = defaultdict(list)
        self.holders: dict[str, list[str]] = defaultdict(list)
        self._place: dict[tuple[str, str], int] = {}
        self._index_names()
        self._read_stated()

    @classmethod
    def of(cls, indexes: Sequence[FactIndex], asked: Iterable[str] = ()) -> Network:
        indexed: dict[str, str] = {}
        for index in reversed(indexes):
            indexed.update(index.terms_by_id())
        return cls([fact for index in indexes for fact in index.all()], asked, indexed)

    def _index_names(self) -> None:
        for fact_id, found in self.names.items():
            for name in found:
                self._place[name, fact_id] = len(self.holders[name])
                self.holders[name].append(fact_id)

    def _read_stated(self) -> None:
        targets = Targets(self.facts.values())
        for fact in self.facts.values():
            if fact.status == "replaced" and fact.replaced_by in self.facts:
                self.join(fact.id, fact.replaced_by, "replaced by", "replaces")
            if fact.id not in self.current:
                continue
            for other in dict.fromkeys(targets.linked_from(fact)):
                self.join(fact.id, other, "links to", "linked from")

    def join(self, one: str, other: str, forward: str, backward: str, weight: float = STATED) -> None:
        self.stated[one].append((other, forward, weight))
        self.stated[other].append((one, backward, weight))

    def direct(self, fact_id: str) -> Iterator[Reason]:
        """The links that do not go through a name."""
        yield from self.stated.get(fact_id, ())
        for other, cosine in self.wording.near(fact_id, ALIKE).items():
            yield other, "similar wording", cosine

    def _by_name(self, fact_id: str) -> Iterator[Reason]:
        for name in self.names.get(fact_id, ()):
            holders = self.holders[name]
            place = self._place[name, fact_id]
            other_holders = len(holders) - 1
            earlier = holders[max(0, place - REACH) : place]
            later = holders[place + 1 : place + 1 + REACH]
            for other in earlier + later:
                yield other, f"shares {name}", other_holders**-0.5

    def links(self, fact_id: str) -> dict[str, Link]:
        """Strongest first."""
        found: dict[str, Link] = defaultdict(Link)
        for other, why, weight in (*self._by_name(fact_id), *self.direct(fact_id)):
            link = found[other]
            if why not in link.why:
                link.why.append(why)
                link.weight += weight
        strongest_first = sorted(found, key=lambda other: found[other].weight, reverse=True)
        return {other: found[other] for other in strongest_first}
