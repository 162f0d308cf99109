"""Storing what the user asks for: one fact, a list of them, or a task."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from datetime import date

from silly_memory.actions.changing import changes
from silly_memory.errors import SillyMemoryError, UsageError
from silly_memory.learn import drafts, lists
from silly_memory.learn.dates import due_date
from silly_memory.learn.drafts import Marks
from silly_memory.learn.reconcile import Outcome
from silly_memory.learn.spellings import Names
from silly_memory.recall.reports import tasks
from silly_memory.records import Added, Task
from silly_memory.store import likeness, lookup
from silly_memory.store.bank import layout, lines
from silly_memory.store.fact import BEFORE_FIELDS, TASK, Fact
from silly_memory.store.project import Project

__all__ = ["Marks", "add", "add_lines", "add_task"]

NO_MARKS = Marks()
LONGEST_MOMENT = 200  # characters
MOST_LINES = 100_000
LONGEST_QUOTED = 40  # characters of a line that a refusal repeats
MARKUP = re.compile(r"#{1,6}\s|```\w*$")


def add(
    project: Project,
    text: str,
    scope: str = "auto",
    kind: str | None = None,
    replaces: str | Sequence[str] | None = None,
    marks: Marks = NO_MARKS,
) -> Added:
    """It retires only the facts that `replaces` names."""
    new = _marked(project, changes.draft(changes.masked(project, text), Names(project.home), scope, kind), marks)
    names = replaces.replace(",", " ").split() if isinstance(replaces, str) else replaces
    outcome = changes.replace(project, names, new) if names else changes.add(project, new)
    alike = likeness.look_alikes(lookup.indexes(project), outcome.fact.text, likeness.MOST_SHOWN + 1)
    return _added(project, outcome, [fact for fact in alike if fact.id != outcome.fact.id][: likeness.MOST_SHOWN])


def _marked(project: Project, draft: Fact, marks: Marks) -> Fact:
    folder = drafts.folder_in(project.root, marks.folder or ".")
    if folder is None:
        raise UsageError(f"{marks.folder} is not a folder in {project.root}")
    if folder and draft.scope == "global":
        raise UsageError("a fact holds in one folder or in all projects, not both")
    before = " ".join(changes.masked(project, marks.before or "").split())
    if ";" in before or len(before) > LONGEST_MOMENT or (marks.before is not None and not before):
        raise UsageError("`before` takes the start of one command, such as `git push`, or a pattern such as *.sql")
    if before and draft.kind == TASK:
        raise UsageError("a task cannot be a guard")
    until = _due_day(marks.until) if marks.until else None
    return drafts.marked(draft, Marks(marks.rule, before, folder, until))


def add_lines(
    project: Project, text: str, scope: str = "auto", kind: str | None = None, marks: Marks = NO_MARKS
) -> list[Added]:
    """Store each line as a fact, all or none. Only exact repeats are dropped."""
    if text.count("\n") > MOST_LINES:
        raise SillyMemoryError(f"at most {MOST_LINES:,} lines fit in one batch; nothing was stored")
    names = Names(project.home)
    batch = []
    # The whole text is redacted first, since a private span or a key can cover several lines.
    for line in lists.statements(changes.masked(project, text)):
        if not drafts.has_content(line) or MARKUP.match(line):
            continue
        try:
            draft = _line_draft(line, names, scope, kind)
            batch.append(draft if marks == NO_MARKS else _marked(project, draft, marks))
        except SillyMemoryError as error:
            beginning = line[:LONGEST_QUOTED]
            raise SillyMemoryError(f"nothing was stored, because of the line {beginning!r}: {error}") from None
    if not batch:
        raise SillyMemoryError("nothing to store: no line has any text")
    outcomes = changes.add_all(project, batch)
    return [_added(project, outcome) for outcome in outcomes]


def _line_draft(line: str, names: Names, scope: str, kind: str | None) -> Fact:
    """A bullet is read as it would be in the bank: its box makes it a task, and its date, tags and id are not text."""
    entry = lines.parse(line, f"{layout.BANK}/lines.md")
    if not entry:
        return changes.draft(line, names, scope, kind)
    if not kind and entry.kind != "fact":
        kind = entry.kind
    has_marks = entry.kind != TASK and entry.tail.startswith(BEFORE_FIELDS)
    draft = changes.draft(entry.text if has_marks else entry.text + entry.tail, names, scope, kind)
    if has_marks:
        draft = draft.copy_with(tail=entry.tail)
    all_tags = draft.tags.split() + entry.tags.split()
    tags = " ".join(dict.fromkeys(all_tags))
    status = entry.status if kind == TASK else draft.status
    return draft.copy_with(tags=tags, date=entry.date or draft.date, status=status)


def add_task(
    project: Project, title: str, *, owner: str | None = None, due: str | None = None, tag: str | None = None
) -> Task:
    """`due` is a date, or words such as "Friday"."""
    names = Names(project.home)
    draft = changes.draft(changes.masked(project, title), names, "workspace", TASK)
    fields = {}
    if owner:
        fields["owner"] = changes.worded(changes.masked(project, owner), names)
    if due:
        fields["due"] = _due_day(due)
    new_tag = _checked_tag(changes.masked(project, tag or ""))
    tags = f"{draft.tags} {new_tag}".strip()
    tail = lines.with_fields(draft, **fields)
    outcome = changes.add(project, draft.copy_with(tail=tail, tags=tags))
    return tasks.record(outcome.fact, project.root)


def _due_day(words: str) -> str:
    day = due_date(f"by {words}", date.today())
    if not day:
        raise UsageError(f"{words!r} is not a date; write it as YYYY-MM-DD")
    return day


def _checked_tag(given: str) -> str:
    tag = given.lstrip("#")
    if tag and not re.sub("[-_/]", "", tag).isalnum():
        raise UsageError("a tag is one word of letters, digits, -, _ and /")
    return tag


def _added(project: Project, outcome: Outcome, similar: Sequence[Fact] = ()) -> Added:
    fact = outcome.fact
    return {
        "status": outcome.status,
        "id": fact.id,
        "text": fact.text,
        "kind": fact.kind,
        "scope": fact.scope,
        "file": os.path.basename(fact.file),
        "workspace": project.root,
        "rule": fact.is_rule,
        "before": fact.before or None,
        "folder": fact.folder or None,
        "until": fact.until or None,
        "branch": fact.branch or None,
        "replaced": [old.id for old in outcome.retired],
        "similar": [{"id": other.id, "text": other.text, "folder": other.folder or None} for other in similar],
    }
