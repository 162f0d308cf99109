"""Taking back the last ingest. What the user has changed since stays, and the same sources can be read again."""

from __future__ import annotations

from collections import Counter
from functools import partial
from typing import NamedTuple

from silly_memory.errors import SillyMemoryError
from silly_memory.learn import manage
from silly_memory.recall import vectors
from silly_memory.store.bank import layout
from silly_memory.store.bank.bank import Bank
from silly_memory.store.bank.edit import Edit
from silly_memory.store.fact import NOTE, Fact
from silly_memory.store.home import HeldLock, Store
from silly_memory.store.index.turn_index import TurnIndex
from silly_memory.store.log import events, known_errors, sessions, trails
from silly_memory.store.project import Project, projects
from silly_memory.system import files, jsonl
from silly_memory.system.jsonl import Record
from silly_memory.transfer.ingest import last_run, markdown
from silly_memory.transfer.ingest.intake import KINDS, WHOLE_FILES
from silly_memory.transfer.ingest.last_run import LastRun
from silly_memory.transfer.ingest.run import only_ingest
from silly_memory.worker.process import process

USERS_FIELDS = ("version", "pinned", "status", "origin", "reinforced")  # a change to one makes a fact the user's


class ProjectRun(NamedTuple):
    project: Project
    run: LastRun


def undo(project: Project, everywhere: bool) -> list[Record]:
    """The last run that was given in this project or changed it, in every project that it changed."""
    runs = _last_runs(project)
    ours = [each for each in runs if everywhere or _concerns(each, project)]
    if not ours:
        where = "anywhere" if everywhere else f"in {project.root}"
        raise SillyMemoryError(f"there is no ingest to undo {where}")
    started = max(each.run.started for each in ours)
    with only_ingest(project.home):
        latest = [each for each in runs if each.run.started == started]
        latest.sort(key=lambda each: -each.run.written)  # several projects' runs may have changed one global fact
        return [_undo_in(each.project, each.run) for each in latest]


def _concerns(last: ProjectRun, project: Project) -> bool:
    changed_it = last.project.store.id == project.store.id
    was_given_in_it = last.run.folder == project.root
    return changed_it or was_given_in_it


def _last_runs(here: Project) -> list[ProjectRun]:
    by_store = {project.store.id: project for project in projects(here.home)}
    by_store[here.store.id] = here
    runs = []
    for project in by_store.values():
        if run := last_run.read(project.store):
            runs.append(ProjectRun(project, run))
    return runs


def _undo_in(project: Project, run: LastRun) -> Record:
    """The record goes last, so that an undo which was interrupted can be asked for again."""
    with project.store.lock() as held:
        turns = _remove_events(held, run)
        _forget_markdown(held, run)
    counts: Counter[str] = Counter()
    for store in project.readable_stores():
        if store.exists():
            counts += _undo_facts(store, run)
    process(project)
    files.remove(project.store.file(last_run.FILE))
    facts = {name: counts[name] for name in ("pages", "facts", "restored", "kept")}
    return {"project": project.root, "turns": turns, **facts, "refreshed": run.refreshed_pages}


def _remove_events(held: HeldLock, run: LastRun) -> int:
    """With all that was made from them. Returns how many were turns."""
    store = held.store
    turns = 0
    touched_sessions = set()
    for event in events.stream(store, KINDS):
        if event["id"] in run.events:
            touched_sessions.add(event["session"])
            if event["kind"] in events.TURNS:
                turns += 1

    def others(records: list[Record]) -> list[Record]:
        return [record for record in records if record.get("id") not in run.events]

    trails.rewrite(held, others)
    _remove_errors(held, run, touched_sessions)
    summaries = sessions.read(store)
    untouched = [summary for summary in summaries if summary.get("conversation_id") not in touched_sessions]
    sessions.save(store, untouched)
    for part in events.parts(store):
        events.rewrite(held, part, others)
    _summarise_what_is_left(held)
    TurnIndex(store).purge()
    files.remove(store.file(layout.VIEW))
    files.remove(store.file(layout.RECURRING))
    files.remove(store.file(WHOLE_FILES))
    return turns


def _remove_errors(held: HeldLock, run: LastRun, touched_sessions: set[str]) -> None:
    kept = []
    for error in known_errors.read(held.store):
        is_older = error["arrived"] < run.started
        if is_older or not touched_sessions.issuperset(error["sessions"]):
            kept.append(error)
    known_errors.save(held, kept)


def _summarise_what_is_left(held: HeldLock) -> None:
    """A session may have had turns before the run, and the run may have pushed others off the list."""
    bank = Bank(held.store)
    bank.refresh(held)
    taught = {fact.event for fact in bank.index.all()}
    for day in events.days(held.store):
        sessions.summarise(held, events.read(day), taught)


def _forget_markdown(held: HeldLock, run: LastRun) -> None:
    if not run.markdown_keys:
        return
    path = held.store.file(markdown.STATE)
    state = jsonl.read_state(path)
    for key in run.markdown_keys:
        state.pop(key, None)
    files.write(path, jsonl.pretty(state))


def _undo_facts(store: Store, run: LastRun) -> Counter[str]:
    """Counts the `facts` and `pages` removed, the older facts `restored`, and the new ones `kept`."""
    counts: Counter[str] = Counter()
    bank = Bank(store)
    with store.lock() as held:
        removed = bank.change_under(held, partial(_take_back, run=run, counts=counts))
        bank.index.purge()
    vectors.forget(store, [fact.text for fact in removed])
    return counts


def _take_back(edit: Edit, run: LastRun, counts: Counter[str]) -> list[Fact]:
    changes = _changes_by_fact(run, edit.store)
    was_cut_short = run.facts is None
    removed = []
    for fact in edit.index.all():
        change = changes.get(fact.id)
        is_unrecorded = was_cut_short and fact.event in run.events
        if change and "before" in change:
            if "status" in manage.put_back(edit, fact, change["before"], change["after"]):
                counts["restored"] += 1
        elif change and _is_now_the_users(fact, change["after"]):
            counts["kept"] += 1
        elif change or is_unrecorded:
            _withdraw(edit, fact, counts)
            removed.append(fact)
        elif was_cut_short and _was_retired_by(run, fact):
            edit.update(fact, "restore", status="active", replaced_by="")
            counts["restored"] += 1
    return removed


def _was_retired_by(run: LastRun, fact: Fact) -> bool:
    """What a run does is dated as its turns are, and so before anything that the user did afterwards."""
    return fact.id in run.active and fact.status in ("archived", "replaced") and fact.changed < run.written


def _changes_by_fact(run: LastRun, store: Store) -> dict[str, Record]:
    changes = run.facts or []
    return {change["id"]: change for change in changes if change["store"] == store.id}


def _withdraw(edit: Edit, fact: Fact, counts: Counter[str]) -> None:
    edit.withdraw(fact)
    if fact.status == "active":
        counted_as = "pages" if fact.kind == NOTE else "facts"
        counts[counted_as] += 1


def _is_now_the_users(fact: Fact, then: Record) -> bool:
    """It was edited, pinned, accepted or said again."""
    if fact.status not in ("active", "done"):
        return False
    return any(getattr(fact, name) != then[name] for name in USERS_FIELDS)
