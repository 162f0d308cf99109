"""Changes that a person or an agent asks for. Each leaves the packs and rules current."""

from __future__ import annotations

import errno
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from silly_memory.errors import SillyMemoryError, UsageError
from silly_memory.learn import branches, drafts, echoes, reconcile
from silly_memory.learn.proposals import Proposal, carry_out
from silly_memory.learn.reconcile import Outcome
from silly_memory.learn.spellings import Names
from silly_memory.pack import publish
from silly_memory.privacy.redact import redact
from silly_memory.store import failures, lookup
from silly_memory.store.bank import team_edit
from silly_memory.store.bank.bank import Bank
from silly_memory.store.bank.edit import Edit
from silly_memory.store.fact import KINDS, LONGEST_TEXT, NOTE, Fact
from silly_memory.store.project import Project
from silly_memory.system import git
from silly_memory.worker import background

if TYPE_CHECKING:
    from silly_memory.store.types import Kind

Result = TypeVar("Result")

SCOPES = ("auto", "workspace", "global")
ADDABLE_KINDS = tuple(kind for kind in KINDS if kind != NOTE)
LONGEST_UNREDACTED = 100_000
READ_ONLY = (errno.EROFS, errno.EACCES, errno.EPERM)


def masked(project: Project, text: str) -> str:
    """An agent may repeat a secret that its session has had masked."""
    return echoes.of_running_sessions(project.store)(text)


def worded(text: str, names: Names) -> str:
    """The text of a fact as it will be stored."""
    if len(text) <= LONGEST_UNREDACTED:
        text = names.normalise(" ".join(redact(text).split()))
    if len(text) > LONGEST_TEXT:
        raise SillyMemoryError(f"a fact holds at most {LONGEST_TEXT:,} characters; split it, or use `add --lines`")
    if not drafts.has_content(text):
        raise SillyMemoryError("nothing to store: the text is empty, or all of it is private or secret")
    return text


def draft(text: str, names: Names, scope: str = "auto", kind: str | None = None) -> Fact:
    if scope not in SCOPES:
        raise UsageError("scope must be one of " + ", ".join(SCOPES))
    known_kind = None if kind is None else _addable_kind(kind)
    fact = drafts.explicit(worded(text, names), time.time(), known_kind)
    if scope == "auto":
        return fact
    return fact.copy_with(scope="global" if scope == "global" else "workspace")


def _addable_kind(name: str) -> Kind:
    for kind in ADDABLE_KINDS:
        if kind == name:
            return kind
    raise UsageError("kind must be one of " + ", ".join(ADDABLE_KINDS))


def add(project: Project, new: Fact) -> Outcome:
    return add_all(project, [new])[0]


def add_all(project: Project, batch: list[Fact]) -> list[Outcome]:
    """Only exact repeats are dropped."""
    outcomes = []
    for scope in sorted({new.scope for new in batch}):
        part = [new for new in batch if new.scope == scope]
        outcomes += _change(project, scope, partial(reconcile.remember_all, found=part))
    return outcomes


def replace(project: Project, names: Sequence[str], new: Fact) -> Outcome:
    """The new fact goes to the store of those that it replaces, and keeps their folder and their marks as rules."""
    outdated = lookup.own_facts(project, names)
    if len({old.store for old in outdated}) > 1:
        raise UsageError("one fact cannot replace both a global fact and one of this project")
    new = drafts.in_their_folder(new.copy_with(scope=outdated[0].scope), outdated)
    new = drafts.marked(new, drafts.rule_marks(new.is_rule, new.before, outdated))
    new = branches.marked(new, project.root, git.branch(project.root))
    outcomes = to_facts(project, outdated, lambda edit, old: carry_out(edit, Proposal(new, "replace", old)))
    retired = [old for outcome in outcomes for old in outcome.retired]
    return Outcome(reconcile.REPLACED if retired else outcomes[0].status, outcomes[-1].fact, retired)


def to_fact(project: Project, name: str, work: Callable[[Edit, Fact], Result]) -> Result:
    facts = lookup.own_facts(project, [name])
    return to_facts(project, facts, work)[0]


def to_facts(project: Project, facts: list[Fact], work: Callable[[Edit, Fact], Result]) -> list[Result]:
    """One change to each store, however many facts there are."""

    def in_one_store(edit: Edit) -> list[Result]:
        results = []
        for fact in facts:
            if fact.store == edit.store.id:
                current = edit.index.get(fact.id) or fact
                results.append(work(edit, current))
        return results

    def in_each_store() -> list[Result]:
        results = []
        for store_id in dict.fromkeys(fact.store for fact in facts):
            store = project.home.store(store_id)
            results += Bank(store).change(in_one_store)
        return results

    if not facts:
        return []
    return _saved(project, in_each_store)


def _change(project: Project, scope: str, work: Callable[[Edit], Result]) -> Result:
    def save() -> Result:
        project.create()
        store = project.home.global_store if scope == "global" else project.store
        return Bank(store).change(work)

    if project.is_off:
        raise SillyMemoryError("not saved: memory is off in this project; `memory on` turns it on")
    return _saved(project, save)


def _saved(project: Project, save: Callable[[], Result]) -> Result:
    try:
        result = save()
    except OSError as error:
        if error.errno in READ_ONLY:
            raise SillyMemoryError(
                f"not saved: {project.home.path} is read-only here, as it is in an agent's sandbox; "
                'a prompt that starts with "remember that" still works'
            ) from None
        raise SillyMemoryError(f"not saved: {error}") from None
    try:
        team_edit.keep_current(project)
        publish.publish(project)
    except (SillyMemoryError, OSError) as error:
        failures.failure(project.home, "rendering after a change", error)  # it is saved, and the worker tries again
    background.wake(project)
    return result
