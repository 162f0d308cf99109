"""Turning a text into a fact that is ready to be stored: its kind, its marks and where it came from."""

from __future__ import annotations

import os
import posixpath
import re
from datetime import date
from typing import Final, NamedTuple

from silly_memory.learn import phrases
from silly_memory.learn.dates import due_date
from silly_memory.privacy.values import MASK, PRIVATE
from silly_memory.store.bank import lines
from silly_memory.store.bank.tombstones import GONE
from silly_memory.store.fact import LONGEST_TEXT, RULE, TASK, Fact, day
from silly_memory.store.types import Event, Kind
from silly_memory.system import native

EXPLICIT_SCORE = 1.0
NOTE_SCORE = 0.8
SURE_SCORE = 0.7
CANDIDATE_SCORE = 0.4
PROPOSED: Final = "proposed"  # the origin of a candidate that only the user's review can promote

# A kind only chooses the file of the bank, and how slowly a note fades. The first that matches counts.
KIND_WORDS: dict[Kind, str] = {
    "preference": r"\b(?:prefers?|i (?:like|love|hate|dislike)|user (?:wants|likes))\b",
    "decision": r"\b(?:decided|decision|agreed|chose|settled on|switched|migrated)\b",
    "convention": r"\b(?:always|never|must|from now on|convention|don['’]?t|do not)\b|^use\b",
    "stakeholder": r"\b(?:owns|leads|reports to|in charge of|is (?:the|our) (?:\w+ )?(?:pm|lead|manager|owner|cto))\b",
    "active-focus": r"\b(?:current focus|currently working on)\b",
    "milestone": r"^milestone\b",
}
TASK_LABEL = re.compile(r"(?:to-?do|action[ -]item|task|reminder|follow-up) ?: *|remind me to ", re.IGNORECASE)
OWNER = re.compile(r"@?(?!We |You |They |It )([A-Z][a-z]+(?: [A-Z][a-z]+)?) (?:will|owes) ")
MANIFESTS = (
    "package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "pom.xml", "build.gradle",
    "build.gradle.kts", "Gemfile", "composer.json", "mix.exs", "pubspec.yaml", "Package.swift", "deno.json", ".csproj",
)  # fmt: skip


class Marks(NamedTuple):
    """How, where and until when a fact holds."""

    rule: bool = False
    before: str | None = None
    folder: str | None = None
    until: str | None = None


def has_content(text: str) -> bool:
    """False for text of which only masks and punctuation are left."""
    for mask in (PRIVATE, MASK, GONE):
        text = text.replace(mask, "")
    return any(character.isalnum() for character in text)


def explicit(text: str, at: float, kind: Kind | None = None) -> Fact:
    draft = _of_the_user(text, at, kind)
    return draft.copy_with(origin="explicit", score=EXPLICIT_SCORE, tags=f"explicit {draft.tags}".strip())


def requested(prompt: Event, root: str) -> list[Fact]:
    """What "remember that" asks for. Said in one package of a repository, it holds there."""
    found = []
    for text in filter(has_content, phrases.to_remember(prompt["text"])):
        draft = _with_source(explicit(text, prompt["at"]), prompt)
        if draft.scope != "global":
            draft = marked(draft, Marks(folder=_package(root, prompt.get("folder", ""))))
        found.append(draft)
    return found


def stated(text: str, prompt: Event) -> Fact:
    return _with_source(_of_the_user(text, prompt["at"]), prompt).copy_with(origin="stated", score=SURE_SCORE)


def noted(text: str, event: Event, kind: Kind | None = None) -> Fact:
    """Whatever it says, a note is no task and stays in the project, unless it is marked."""
    draft = _draft(text, event["at"], kind or kind_of(text))
    return _with_source(draft, event).copy_with(origin="agent", score=NOTE_SCORE)


def waiting(draft: Fact) -> Fact:
    """As a candidate that only a review can promote."""
    origin = draft.origin if draft.author == "agent" else PROPOSED
    return draft.copy_with(status="candidate", origin=origin, score=min(draft.score, CANDIDATE_SCORE))


def marked(fact: Fact, marks: Marks) -> Fact:
    """With these marks beside those that it has."""
    given = {"before": marks.before, "in": marks.folder, "until": marks.until}
    if fields := {name: value for name, value in given.items() if value}:
        fact = fact.copy_with(tail=lines.with_fields(fact, **fields))
    return tagged(fact, RULE) if marks.rule or marks.before else fact


def tagged(fact: Fact, tag: str) -> Fact:
    return fact if tag in fact.tags.split() else fact.copy_with(tags=f"{fact.tags} {tag}".strip())


def folder_in(root: str, given: str) -> str | None:
    """As it is stored: empty for the root itself, and None for a folder outside it."""
    folder = posixpath.normpath(native.within(given, root).replace("\\", "/"))
    if given == root or folder == ".":
        return ""
    is_outside = os.path.isabs(folder) or folder.startswith(("/", "~")) or folder.split("/")[0] == ".."
    return None if is_outside or ";" in folder else folder


def _package(root: str, folder: str) -> str:
    """The nearest folder at or above `folder`, and below the root, that has a manifest."""
    while folder.strip("/"):
        path = os.path.join(root, folder)
        if os.path.isdir(path) and any(name.endswith(MANIFESTS) for name in os.listdir(path)):
            return folder
        folder = posixpath.dirname(folder)
    return ""


def _of_the_user(text: str, at: float, kind: Kind | None = None) -> Fact:
    draft = _draft(text, at, kind or (TASK if TASK_LABEL.match(text) else kind_of(text)))
    return draft.copy_with(scope="global") if phrases.names_all_projects(text) else draft


def kind_of(text: str) -> Kind:
    lower = text.lower()
    return next((kind for kind, words in KIND_WORDS.items() if re.search(words, lower)), "fact")


def _with_source(draft: Fact, event: Event) -> Fact:
    return draft.copy_with(session=event["session"], tool=event["tool"], event=event["id"])


def _draft(text: str, at: float, kind: Kind) -> Fact:
    text = " ".join(text.split())[:LONGEST_TEXT]
    draft = Fact(text=text, kind=kind, date=day(at), created=at, touched=at)
    if kind == TASK:
        return draft.copy_with(tags="action", tail=_task_tail(draft))
    return draft.copy_with(tags="" if kind == "fact" else kind)


def _task_tail(task: Fact) -> str:
    """The owner and the due date, unless the text already has them as fields."""
    fields = {}
    if not task.field("owner") and (named := OWNER.match(TASK_LABEL.sub("", task.text, count=1))):
        fields["owner"] = named[1]
    elif (owner := task.field("owner")) and "," in owner:
        fields["owner"] = owner.partition(",")[0]
    due = due_date(task.field("due") or task.text, date.fromtimestamp(task.created))
    if due and due != task.field("due"):
        fields["due"] = due
    return lines.with_fields(task, **fields)


def rule_marks(is_rule: bool, before: str | None, replaced: list[Fact]) -> Marks:
    """What replaces a rule is one too."""
    before = before or next((old.before for old in replaced if old.before), None)
    return Marks(rule=is_rule or any(old.is_rule for old in replaced), before=before)


def in_their_folder(draft: Fact, replaced: list[Fact]) -> Fact:
    folders = {old.folder for old in replaced}
    return marked(draft, Marks(folder=folders.pop())) if len(folders) == 1 and not draft.folder else draft
