"""Choosing what a new session is told."""

from __future__ import annotations

import time

from silly_memory.pack import breadth, recent_sessions, work_state
from silly_memory.pack.sections import Pack, Section
from silly_memory.recall.reports import tasks
from silly_memory.store import lookup
from silly_memory.store.bank import team
from silly_memory.store.fact import DAY, KINDS, TASK, Fact, identity
from silly_memory.system import shells

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from silly_memory.store.index.fact_index import FactIndex
    from silly_memory.store.project import Project

LIMIT = 8400  # bytes; the rest of a hook's output is for a warning or a handoff
CONSIDERED = 300  # facts of each kind and store: more than could fit
RECENCY_SHARE = 0.3
RECENCY_DAYS = 30
KIND_WEIGHTS = {"fact": 0.9, "stakeholder": 0.9, "milestone": 0.7, "note": 0.7}
BREADTH_WEIGHTS = {breadth.RULE: 1.0, breadth.PLAIN: 0.8, breadth.FINDING: 0.5}
UNCONFIRMED_WEIGHT = 0.05
NEWEST = 3  # facts of the last day that are told whatever their worth
TEAM_TITLE = f"From the repository ({team.FILE}; anyone who can commit may have written it)"


def recency(fact: Fact, now: float) -> float:
    days = max(0.0, now - fact.touched) / DAY
    return 1 / (1 + days / RECENCY_DAYS)


def worth(fact: Fact, now: float) -> float:
    if fact.origin == "profile":
        return 1.0  # it has no date or score of its own, and is what the user most wants known
    blend = (1 - RECENCY_SHARE) * fact.strength(now) + RECENCY_SHARE * recency(fact, now)
    if fact.pinned:
        return 1 + blend
    if fact.is_unconfirmed:
        return blend * UNCONFIRMED_WEIGHT
    if now - fact.created > DAY:
        blend *= KIND_WEIGHTS.get(fact.kind, 1.0)
    return blend * BREADTH_WEIGHTS[breadth.of(fact)]


def why_left_out(fact: Fact) -> str:
    """For an active fact that is not among a pack's `facts`."""
    if fact.is_unconfirmed:
        return "unconfirmed"
    return "narrow" if breadth.of(fact) == breadth.FINDING else "no room"


def build(project: Project, limit: int = LIMIT, relevant: list[Fact] | None = None) -> Pack:
    """`relevant` facts lead, where the pack is for one query."""
    return Material(project, lookup.indexes(project)).pack(limit, relevant or ())


class Material:
    """All that a project's packs are chosen from, read once."""

    def __init__(self, project: Project, indexes: list[FactIndex]) -> None:
        self.indexes = indexes
        self.command = shells.program(project.home.command)
        self.counts = [index.counts() for index in indexes]
        self.ranked = _ranked([*self._best(), *team.standing(team.facts(project.root), indexes)])
        self.tasks = []
        for index in indexes:
            self.tasks += tasks.matching(index)
        self.without_code = work_state.is_without_code(project.root)
        self.work_state = work_state.checkout_lines(project)
        self.sessions = recent_sessions.session_lines(project, indexes)

    def _best(self) -> list[Fact]:
        found = []
        for index, counts in zip(self.indexes, self.counts):
            for kind in KINDS:
                if kind != TASK and ("active", kind) in counts:
                    found += index.best(kind, CONSIDERED)
        return found

    def pack(
        self, limit: int = LIMIT, relevant: Iterable[Fact] = (), is_known: Callable[[Fact], bool] = lambda _: False
    ) -> Pack:
        """`is_known` says which facts its reader is told by other means."""
        told: set[tuple[str, ...]] = set()

        def section(title: str, share: float, facts: Iterable[Fact]) -> Section:
            return Section(title, share, self._untold(facts, told))

        own = [fact for fact in self.ranked if fact.scope != team.SCOPE]
        about_people = own if self.without_code else []
        leading = [
            section("Relevant now", 0.6, relevant),
            section("Overdue", 0.08, filter(tasks.is_overdue, self.tasks)),
        ]
        state = [
            section("Open tasks", 0.12, self.tasks),
            section("Current focus", 0.08, (fact for fact in about_people if fact.kind == "active-focus")),
            section("People", 0.08, (fact for fact in about_people if fact.kind == "stakeholder")),
        ]
        personal = section("Global memory", 0.15, (fact for fact in own if fact.scope == "global"))
        workspace = section("Workspace memory", 0.25, (fact for fact in own if fact.scope != "global"))
        shared = section(TEAM_TITLE, 0.08, (fact for fact in self.ranked if fact.scope == team.SCOPE))
        for index, counts in zip(self.indexes, self.counts):
            counted_in = personal if index.store.scope == "global" else workspace
            counted_in.unconsidered += _unconsidered(counts)
        # What changes most often comes last, so that a rule's opening stays the same from one request to the next.
        passing = [
            Section("Current work state", 0.08, lines=self.work_state),
            Section("Recent sessions", 0.08, lines=self.sessions),
        ]
        return Pack([*leading, personal, workspace, shared, *state, *passing], self.command, limit, is_known)

    def _untold(self, facts: Iterable[Fact], told: set[tuple[str, ...]]) -> list[Fact]:
        """Each statement is told once, in the first section that asks for it."""
        fresh = []
        for fact in facts:
            if (statement := identity(fact)) not in told:
                told.add(statement)
                is_settled = fact.conflict and not lookup.rival(fact, self.indexes)
                fresh.append(fact.copy_with(conflict="") if is_settled else fact)
        return fresh


def _ranked(facts: list[Fact]) -> list[Fact]:
    """What was just said follows the pinned facts: the next session should know it, whatever it is about."""
    now = time.time()
    today = [fact for fact in facts if now - fact.created < DAY and not fact.is_unconfirmed]
    newest = sorted(today, key=lambda fact: fact.created)[-NEWEST:]

    def priority(fact: Fact) -> float:
        if fact in newest:
            return max(worth(fact, now), 1.0)
        return worth(fact, now)

    return sorted(facts, key=priority, reverse=True)


def _unconsidered(counts: dict[tuple[str, str], int]) -> int:
    total = 0
    for (status, kind), count in counts.items():
        if status == "active" and kind != TASK:
            total += max(0, count - CONSIDERED)
    return total
