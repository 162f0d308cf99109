"""Moving a fact out of memory and into a file of instructions, such as AGENTS.md."""

from __future__ import annotations

import difflib
import os
import re

from silly_memory.errors import SillyMemoryError, UsageError
from silly_memory.pack import publish
from silly_memory.pack.instructions import Readers
from silly_memory.privacy.inert import inert
from silly_memory.store import lookup
from silly_memory.store.bank.bank import Bank
from silly_memory.store.bank.lines import BULLET
from silly_memory.store.fact import NOTE, Fact, key
from silly_memory.store.project import Project
from silly_memory.system import native
from silly_memory.system.text_file import LINE, TextFile

HEADING = "## Standing notes"
OUR_HEADING = re.compile(r"#+\s+standing notes\s*$", re.IGNORECASE)


def plan(project: Project, name: str, target: str | None = None) -> Graduation:
    (fact,) = lookup.own_facts(project, [name])
    return Graduation(project, fact, target)


class Graduation:
    """What would change. Nothing does until `apply`."""

    def __init__(self, project: Project, fact: Fact, target: str | None) -> None:
        _require_own_line(fact)
        self.project = project
        self.fact = fact
        readers = Readers(project)
        self.path = instructions_file(project, target or readers.best_file())
        self.unread_by = readers.missing(self.path)
        self.kept_for = readers.reading_another(self.path)  # they would lose the fact, so it stays in memory too
        self.file = TextFile(self.path)
        self.after = _with_fact(self.file, fact)

    def diff(self) -> str:
        name = native.within(self.path, self.project.root)
        before = self.file.text.splitlines()
        after = self.after.splitlines()
        return "\n".join(difflib.unified_diff(before, after, name, name, lineterm=""))

    def apply(self) -> None:
        """The file comes first: after a crash the fact is in both places, and a second run finishes the move."""
        self.file.write(self.after)
        home = self.project.home
        if not self.kept_for:
            bank = Bank(home.store(self.fact.store))
            bank.change(lambda edit: edit.update(self.fact, "graduate", status="archived"))
        if self.fact.store == self.project.store.id:
            publish.publish(self.project)
        else:
            publish.publish_all(home)


def _require_own_line(fact: Fact) -> None:
    if fact.status != "active":
        raise SillyMemoryError(f"{fact.id} is {fact.status}; only an active fact can graduate")
    if fact.kind == NOTE or fact.origin == "profile":
        raise SillyMemoryError(f"{fact.id} is a page or comes from the profile; copy it by hand")


def instructions_file(project: Project, target: str) -> str:
    """A link is followed, as AGENTS.md often leads to CLAUDE.md, but one that came with a clone could lead anywhere."""
    target = os.path.expanduser(target)
    named = os.path.abspath(os.path.join(project.root, target))
    path = os.path.realpath(named)
    inside = os.path.join(project.root, "")
    if named.startswith(inside) and not path.startswith(inside):
        raise SillyMemoryError(f"{named} is a link to {path}, outside the project; name that file if you mean it")
    is_markdown = path.lower().endswith((".md", ".mdc"))
    if not is_markdown or os.path.isdir(path):
        raise UsageError(f"{path} is not a markdown file; name one, such as AGENTS.md")
    return path


def _with_fact(file: TextFile, fact: Fact) -> str:
    lines = LINE.findall(file.text)
    statement = inert(fact.with_lead_in + fact.tail)
    if _already_said(statement, lines):
        return file.text
    added = [f"- {statement}"]
    for line in fact.detail.splitlines():
        added.append(f"  {inert(line)}")
    place = _end_of_list(lines)
    if place is None:
        place = len(lines)
        added = [HEADING, "", *added]
        if lines and lines[-1].strip():
            added.insert(0, "")
    before = "".join(lines[:place])
    after = "".join(lines[place:])
    if before and not before.endswith(("\n", "\r")):
        before += file.newline
    inserted = "".join(line + file.newline for line in added)
    return before + inserted + after


def _already_said(statement: str, lines: list[str]) -> bool:
    for line in lines:
        without_bullet = BULLET.sub("", line.strip(), count=1)
        if key(without_bullet) == key(statement):
            return True
    return False


def _end_of_list(lines: list[str]) -> int | None:
    """After the last bullet under our heading."""
    heading = _heading_number(lines)
    if heading is None:
        return None
    end = heading + 1
    for number in range(heading + 1, len(lines)):
        line = lines[number]
        if not line.strip():
            continue
        is_in_list = BULLET.match(line) or line.startswith((" ", "\t"))
        if not is_in_list:
            break
        end = number + 1
    return end


def _heading_number(lines: list[str]) -> int | None:
    for number, line in enumerate(lines):
        if OUR_HEADING.match(line):
            return number
    return None
