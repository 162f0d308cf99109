"""Questions about the graph. Each answer is {nodes, edges}, and its first node is the fact that was asked about."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from silly_memory.errors import NotFoundError
from silly_memory.recall import vectors
from silly_memory.recall.graph.network import Link, Network
from silly_memory.store import lookup
from silly_memory.store.project import Project
from silly_memory.system.jsonl import Record

LIMIT = 20
NEAREST = 30
MOST_NAMED_BETWEEN = 3
SOME_WORDS = 0.2

# Cosines between sentence vectors.
SAME_TOPIC = 0.65
WORTH_A_LOOK = 0.35


class GraphStep(NamedTuple):
    source: str
    target: str
    why: list[str]


class ProposedLink(NamedTuple):
    target: str
    score: float
    reason: str


class Graph:
    """The graph as seen from `start`. Only the facts asked about get links by meaning, which cost a scan each."""

    def __init__(self, project: Project, start: str, goal: str = "") -> None:
        self.home = project.home
        self.start = start
        self.goal = goal
        self.indexes = [*lookup.indexes(project), *lookup.team_indexes(project)]
        asked = [start]
        if goal and goal != start:
            asked.append(goal)
        self.network = Network.of(self.indexes, asked)
        self.meaning = {fact_id: self._nearest(fact_id) for fact_id in asked}
        for fact_id, near in self.meaning.items():
            for other, cosine in near.items():
                if cosine >= SAME_TOPIC:
                    self.network.join(fact_id, other, "similar meaning", "similar meaning", cosine)

    def _nearest(self, fact_id: str) -> dict[str, float]:
        if fact_id not in self.network.facts:
            raise NotFoundError(f"no fact here has the id {fact_id}; `memory list` shows them")
        text = self.network.facts[fact_id].text
        cosines = {}
        for index in self.indexes:
            for fact, cosine in vectors.nearest(self.home, index, text, NEAREST):
                if fact.id != fact_id and fact.id in self.network.current:
                    cosines[fact.id] = cosine
        return cosines

    def connected(self, limit: int) -> Record:
        steps = islice(self._walk(hops=1), limit)
        return self._answer(list(steps))

    def path(self, hops: int) -> Record:
        """The fewest links from start to goal; no nodes if there is no way within `hops`."""
        if self.goal == self.start:
            return self._answer([])
        step_to: dict[str, GraphStep] = {}
        for step in self._walk(hops):
            step_to[step.target] = step
            if step.target == self.goal:
                break
        if self.goal not in step_to:
            return {"nodes": [], "edges": []}
        way: list[GraphStep] = []
        here = self.goal
        while here != self.start:
            way.insert(0, step_to[here])
            here = step_to[here].source
        return self._answer(way)

    def subgraph(self, hops: int, limit: int) -> Record:
        steps = islice(self._walk(hops), limit)
        nodes = self._nodes(list(steps))
        order = {node["id"]: number for number, node in enumerate(nodes)}
        edges = []
        for fact_id in order:
            for other, link in self.network.links(fact_id).items():
                if other in order and order[other] > order[fact_id]:
                    edges.append(_edge(GraphStep(fact_id, other, link.why)))
        return {"nodes": nodes, "edges": edges}

    def infer(self, limit: int) -> Record:
        """Facts that are not linked to the start but share neighbours with it; a busy neighbour counts for less."""
        direct = self.network.links(self.start)
        found: dict[str, Link] = defaultdict(Link)
        for between in direct:
            onward = self.network.links(between)
            for other in onward:
                found[other].why.append(between)
                found[other].weight += 1 / math.log(1 + len(onward))
        proposed = []
        for other, link in found.items():
            named = ", ".join(link.why[:MOST_NAMED_BETWEEN])
            proposed.append(ProposedLink(other, link.weight, f"through {named}"))
        return self._proposals(proposed, limit)

    def suggest(self, limit: int) -> Record:
        """Facts on a like subject that nothing links to the start."""
        proposed = {}
        for other, cosine in self.network.wording.near(self.start, SOME_WORDS).items():
            proposed[other] = ProposedLink(other, cosine, f"wording {cosine:.2f}")
        for other, cosine in self.meaning[self.start].items():
            if cosine >= WORTH_A_LOOK:
                proposed[other] = ProposedLink(other, cosine, f"meaning {cosine:.2f}")
        return self._proposals(proposed.values(), limit)

    def _proposals(self, proposed: Iterable[ProposedLink], limit: int) -> Record:
        linked = {self.start, *self.network.links(self.start)}
        unlinked = self.network.current.keys() - linked
        new_links = [link for link in proposed if link.target in unlinked]
        new_links.sort(key=lambda link: (-link.score, link.target))
        steps = [GraphStep(self.start, link.target, [link.reason]) for link in new_links[:limit]]
        return self._answer(steps, linked=False)

    def _walk(self, hops: int) -> Iterator[GraphStep]:
        """Breadth first."""
        seen = {self.start}
        frontier = [self.start]
        while frontier and hops:
            reached = []
            for here in frontier:
                for other, link in self.network.links(here).items():
                    if other not in seen:
                        seen.add(other)
                        reached.append(other)
                        yield GraphStep(here, other, link.why)
            frontier = reached
            hops -= 1

    def _answer(self, steps: list[GraphStep], linked: bool = True) -> Record:
        edges = [_edge(step, linked) for step in steps]
        return {"nodes": self._nodes(steps), "edges": edges}

    def _nodes(self, steps: list[GraphStep]) -> list[Record]:
        nodes = {self.start: self._node(self.start, why=[], hops=0, via=None)}
        for step in steps:
            hops = nodes[step.source]["hops"] + 1
            nodes[step.target] = self._node(step.target, step.why, hops, via=step.source)
        return list(nodes.values())

    def _node(self, fact_id: str, why: list[str], hops: int, via: str | None) -> Record:
        fact = self.network.facts[fact_id]
        return {**fact.as_dict(), "why": why, "hops": hops, "via": via}


def _edge(step: GraphStep, linked: bool = True) -> Record:
    return {"from": step.source, "to": step.target, "why": step.why, "linked": linked}
