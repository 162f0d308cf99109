"""Choosing what a new session is told."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable

from silly_memory.learn.drafts import kind_of
from silly_memory.pack import handoff, work_state
from silly_memory.pack.pack_text import doubt
from silly_memory.pack.present import Present
from silly_memory.pack.sections import WISHES_TITLE, Pack, Section
from silly_memory.recall.neighbours import Neighbours
from silly_memory.recall.reports import tasks
from silly_memory.store import lookup
from silly_memory.store.bank import team
from silly_memory.store.fact import DAY, KINDS, TASK, Fact, identity
from silly_memory.store.index import mentions
from silly_memory.store.index.fact_index import FactIndex
from silly_memory.store.project import Project
from silly_memory.system import shells

LIMIT = 8400  # bytes; the rest of a hook's output is for a warning or a handoff
CONSIDERED = 200  # the best facts of each kind and store, and as many of the newest: more than could fit
RECENCY_SHARE = 0.3
RECENCY_DAYS = 30
WIDE_KINDS = ("convention", "preference", "correction")
KIND_WEIGHTS = {**dict.fromkeys(WIDE_KINDS, 1.0), "decision": 0.85, "gotcha": 0.6, "milestone": 0.6, "note": 0.6}
USUAL_WEIGHT = 0.75
HABIT_WEIGHT = 1.25  # the user has had to say it more than once
OFFERED_WEIGHT = 0.6  # for a fact that will be brought up when its moment comes
DOUBT_WEIGHTS = {"": 1.0, "stale": 0.5, "unconfirmed": 0.05}
NEWEST = 5  # facts that are told whatever their worth
NEWEST_DAYS = 7
WISHES_SHARE = 0.7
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
    if fact.is_habit:
        blend *= HABIT_WEIGHT
    elif not fact.is_rule and fact.scope != "global":
        blend *= KIND_WEIGHTS.get(_kind(fact), USUAL_WEIGHT)
    if _has_its_moment(fact):
        blend *= OFFERED_WEIGHT
    return blend * DOUBT_WEIGHTS[doubt(fact)]


def _kind(fact: Fact) -> str:
    """A line of 1.0's, or one typed by hand, has none: it ranks as it would be filed today."""
    return kind_of(fact.text) if fact.kind == "fact" else fact.kind


def _has_its_moment(fact: Fact) -> bool:
    """It is about one folder, command, file or name in the code."""
    if fact.folder or fact.before:
        return True
    if fact.is_rule or fact.scope == "global":
        return False
    unusual = (word for word in fact.text.split() if not (word.isalnum() and word.islower()))
    return any(map(_names_code, unusual)) and _kind(fact) not in WIDE_KINDS


def _names_code(word: str) -> bool:
    """A file, or an identifier such as `parse_row`, `parseRow` or `flush()`."""
    if word.isalnum():
        return word[0].islower() and not word.islower()
    if "_" in word or "()" in word or "::" in word:
        return True
    return "." in word[:-1] and bool(mentions.paths(word))


def why_left_out(fact: Fact) -> str:
    """For an active fact that is not among a pack's `facts`."""
    if fact.has_ended():
        return "ended"
    if fact.folder:
        return "folder"
    return doubt(fact) or ("narrow" if _has_its_moment(fact) else "no room")


def build(project: Project, limit: int = LIMIT, relevant: Iterable[Fact] = ()) -> Pack:
    """`relevant` facts are taken first, where the pack is for one query."""
    return Material(project, lookup.indexes(project)).pack(limit, relevant)


class Material:
    """All that a project's packs are chosen from, read once."""

    def __init__(self, project: Project, indexes: list[FactIndex]) -> None:
        self.present = Present(project, indexes, Neighbours(indexes).nearest)
        self.command = shells.program(project.home.command)
        self.unconsidered = {"global": 0, "workspace": 0}
        self.tasks: list[Fact] = []
        found: list[Fact] = []
        for index in indexes:
            found += self._considered(index)
            self.tasks += [task for task in tasks.matching(index) if not task.has_ended()]
        self.tasks.sort(key=lambda task: not task.pinned)
        items = {fact.statement for fact in found if fact.lead_in}  # which were shared in those words
        found += [line for line in team.standing(team.facts(project.root), indexes) if line.text not in items]
        found = [fact for fact in found if not fact.has_ended()]
        if wished := {identity(fact) for fact in found if fact.is_rule}:  # another store's copy may lack the mark
            found = [fact for fact in found if fact.is_rule or identity(fact) not in wished]
        now = time.time()
        fresh = [fact for fact in found if now - fact.created < NEWEST_DAYS * DAY and _is_news(fact)]
        self.newest = set(sorted(fresh, key=lambda fact: fact.created)[-NEWEST:])
        self.ranked = sorted(found, key=lambda fact: (not _is_kept(fact), fact not in self.newest, -worth(fact, now)))
        self.without_code = work_state.is_without_code(project.root)
        self.work_state = work_state.checkout_lines(project)
        self.sessions = handoff.session_lines(project, indexes)

    def _considered(self, index: FactIndex) -> list[Fact]:
        counts = index.counts()
        kinds = [kind for kind in KINDS if kind != TASK and ("active", kind) in counts]
        found = [fact for kind in kinds for fact in index.best(kind, CONSIDERED)]
        total = sum(counts["active", kind] for kind in kinds)
        if len(found) < total:
            found += index.rules() + index.of_profile() + index.latest(CONSIDERED)[::-1]
        distinct = {fact.id: fact for fact in found if fact.kind != TASK and fact.status == "active"}
        self.unconsidered[index.store.scope] += total - len(distinct)
        return list(distinct.values())

    def pack(
        self, limit: int = LIMIT, relevant: Iterable[Fact] = (), is_known: Callable[[Fact], bool] = lambda _: False
    ) -> Pack:
        """`is_known` says which facts its reader is told by other means."""
        relevant = [fact for fact in relevant if not fact.has_ended()]
        wishes = Section(WISHES_TITLE, WISHES_SHARE, [fact for fact in relevant if fact.is_rule])
        asked_for = Section("Relevant now", 0.6, [fact for fact in relevant if not fact.is_rule])
        overdue = Section("Overdue", 0.08)
        by_scope = {
            "global": Section("Global memory", 0.15),
            "workspace": Section("Workspace memory", 0.25),
            team.SCOPE: Section(TEAM_TITLE, 0.08),
        }
        by_kind = {TASK: Section("Open tasks", 0.12)}
        if self.without_code:
            by_kind |= {"active-focus": Section("Current focus", 0.08), "stakeholder": Section("People", 0.08)}

        def section_for(fact: Fact) -> Section:
            if fact.scope == team.SCOPE:
                return by_scope[team.SCOPE]
            if fact.kind == TASK:
                return overdue if tasks.is_overdue(fact) else by_kind[TASK]
            return wishes if fact.is_rule else by_kind.get(fact.kind, by_scope[fact.scope])

        for fact in (*self.tasks, *self.ranked):
            section_for(fact).offered.append(fact)
        for scope, count in self.unconsidered.items():
            by_scope[scope].unconsidered = count
        # What changes most often comes last, so that a rule's opening stays the same from one request to the next.
        passing = [Section("Current work state", 0.1, self.work_state), Section("Recent sessions", 0.08, self.sessions)]
        sections = [wishes, asked_for, overdue, *by_scope.values(), *by_kind.values(), *passing]
        pack = Pack(sections, section_for, self.present, is_known)
        certain = set(relevant) or self.newest
        pack.fill(limit, lambda fact: fact in certain or (_is_kept(fact) and not relevant), self.command)
        return pack


def _is_kept(fact: Fact) -> bool:
    """The user has said that every session should know it."""
    return bool(fact.pinned) or fact.origin == "profile"


def _is_news(fact: Fact) -> bool:
    """The next session should know what was just said, whatever it is about."""
    return not doubt(fact) and fact.scope != team.SCOPE
