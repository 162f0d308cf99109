"""Keeping facts in step with the files in which agents keep their own memory. Those files are only ever read."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Iterable

from silly_memory.errors import SillyMemoryError
from silly_memory.learn import drafts, echoes, manage
from silly_memory.learn.reconcile import remember_all
from silly_memory.privacy import paths
from silly_memory.privacy.redact import redact
from silly_memory.store import failures
from silly_memory.store.bank import lines, tombstones
from silly_memory.store.bank.bank import Bank
from silly_memory.store.bank.edit import Edit
from silly_memory.store.fact import BEFORE_FIELDS, Fact, digest
from silly_memory.store.home import LOCK_SECONDS, user_home
from silly_memory.store.log import events
from silly_memory.store.project import Project
from silly_memory.system import files, jsonl, native
from silly_memory.system.jsonl import Record
from silly_memory.tools import memory_files, memory_places
from silly_memory.tools.memory_places import MemoryFile
from silly_memory.worker import followed

COPIED_PAGES = ".ingested-pages.json"
MEGABYTE = 1024**2
MOST_FILES = 1000
MOST_MEMORIES = 200  # of one file
GONE = "gone"  # the event of a fact that left its file, and may come back with it
Warn = Callable[[str], None]


def follow(project: Project, wait: float = LOCK_SECONDS, asked: bool = False, warn: Warn | None = None) -> int:
    """Returns how many facts are new. Only a file that has changed is opened."""
    mode = "auto" if asked else project.home.settings["learning"]
    if project.is_off:
        return 0
    before = followed.read(project.store)
    present = followed_files(project, discover=mode != "explicit")
    now = {file.path: before[file.path] for file in present if _is_as_before(file, before)}
    if len(now) == len(present) == len(before):
        return 0

    project.create()
    _remove_copies(project, [file for file in present if file.path not in before])
    # Only what this machine saw may go. Another may have a file of the same name.
    may_go = {event for path, file in before.items() if path not in now for event in file["events"]}
    wanted: list[Fact] = []
    for file in present:
        if file.path in now and may_go.isdisjoint(now[file.path]["events"]):
            continue
        signature = files.signature(file.path)
        try:
            found = _without_echoes(project, drafts_in(file, read(file.path)))
            held = [draft.event for draft in found]
            wanted += [draft.copy_with(status="candidate") for draft in found] if mode == "review" else found
        except (SillyMemoryError, OSError) as error:
            _report(project, error, warn)
            held = before.get(file.path, {}).get("events", [])
            may_go.difference_update(held)
        now[file.path] = {"place": list(file), "signature": signature, "events": held}
    new = Bank(project.store, wait).change(lambda edit: mirror(edit, wanted, lambda fact: fact.event in may_go))
    followed.save(project.store, now)
    return new


def _is_as_before(file: MemoryFile, before: dict[str, Record]) -> bool:
    last = before.get(file.path, {})
    return last.get("place") == list(file) and last["signature"] == files.signature(file.path)


def _without_echoes(project: Project, found: list[Fact]) -> list[Fact]:
    """The agent may have written down what was masked in its session."""
    clean = echoes.of_running_sessions(project.store)
    return [draft.copy_with(text=clean(draft.text), detail=clean(draft.detail)) for draft in found]


def _report(project: Project, error: Exception, warn: Warn | None) -> None:
    if warn:
        warn(f"skipped a memory file: {error}")
    else:
        failures.failure(project.home, "worker", error)


def followed_files(project: Project, discover: bool = True) -> list[MemoryFile]:
    """A file stays followed while it exists: the next turn may be in another worktree, or lack a tool's variables."""
    found = {}
    for path, before in followed.read(project.store).items():
        file = MemoryFile(path, *map(str, before["place"][1 : len(MemoryFile._fields)]))
        if os.path.isfile(path):
            found[path] = file if os.path.isdir(file.root) else file._replace(tool="")
    if discover:
        found.update((file.path, file) for file in memory_places.in_checkout(project.root))
    denylist = [*project.home.settings["path_denylist"], project.home.path]
    allowed = [file for file in found.values() if not paths.denied(file.path, denylist, user_home())]
    return [file for file in allowed if files.is_plain(file.path)][:MOST_FILES]


def read(path: str) -> str:
    """A markdown file, redacted."""
    if not os.path.isfile(path) or files.size(path) > MEGABYTE:
        raise SillyMemoryError(f"{path} is over 1 MB, or no plain file; split it")
    text = files.read_text(path)
    if "\0" in text:
        raise SillyMemoryError(f"{path} is not UTF-8 text; save it as UTF-8")
    return redact(re.sub(r"\r\n?", "\n", text)).lstrip()


def drafts_in(file: MemoryFile, text: str) -> list[Fact]:
    """Credited to the agent, and dated as the file is. A draft's `event` stands for its wording."""
    event = events.new("reply", file.tool)
    event["at"] = min(os.path.getmtime(file.path), time.time())
    found = []
    for memory in memory_files.memories(file.path, memory_places.about_checkout(file, text))[:MOST_MEMORIES]:
        event["id"] = events.ingested_id(memory.text + file.folder)
        draft = drafts.noted(memory.text, event).copy_with(source=source_of(file.path), detail=memory.detail)
        if lines.normal(draft).tail:  # its last words would read as marks, and could make it a guard
            draft.text = draft.text.replace(BEFORE_FIELDS, " - ")
        draft.tail = lines.with_fields(draft, **{"in": file.folder})
        found.append(draft)
    return found


def source_of(path: str) -> str:
    """The ledger travels to other machines, so it does not name the user's home."""
    below_home = native.within(path, os.path.realpath(user_home()))
    source = below_home if os.path.isabs(below_home) else f"~/{below_home}"
    return source.encode(errors="replace").decode()


def unmirrored(facts: Iterable[Fact], wanted: list[Fact], stones: list[tombstones.Tombstone]) -> list[Fact]:
    """The drafts that no fact stands for. One that the user has since edited, retired or deleted is not among them."""
    known = {fact.event for fact in facts}
    fresh = {draft.event: _scrubbed(draft, stones) for draft in wanted if draft.event not in known}
    return [draft for draft in fresh.values() if drafts.has_content(draft.text)]


def mirror(edit: Edit, wanted: list[Fact], may_go: Callable[[Fact], bool]) -> int:
    """Add what is new in `wanted`, and retire what is no longer in it. Returns how many facts are new."""
    stones = list(edit.stones.values())
    facts = edit.index.all()
    by_event = {draft.event: draft for draft in wanted}
    fresh = unmirrored(facts, wanted, stones)
    for fact in facts:
        if fact.is_earlier_wording:
            continue
        if draft := by_event.get(fact.event):
            _refresh(edit, fact, _scrubbed(draft, stones))
        elif fact.source and may_go(fact):
            _release(edit, fact)
        elif _is_fragment(fact, fresh):
            manage.archive(edit, fact)
    return _add(edit, fresh)


def _is_agents(fact: Fact) -> bool:
    """The user has not made it their own by editing or pinning it."""
    return fact.status in ("active", "candidate") and fact.author == "agent" and not fact.pinned


def _is_fragment(fact: Fact, fresh: list[Fact]) -> bool:
    """Up to 2.1, `ingest` made a fact of each bullet of a memory file, and copied the file as a page."""
    if not fact.event.startswith("in") or fact.session or fact.source or not _is_agents(fact):
        return False
    _, _, bullet = fact.text.removesuffix(".").rpartition(": ")
    return any(bullet in draft.text or bullet in draft.detail for draft in fresh)


def _remove_copies(project: Project, new: list[MemoryFile]) -> None:
    """Those pages, unless the user has edited them. Their text goes to the archive."""
    copied = jsonl.read_state(project.store.file(COPIED_PAGES))
    for file in new:
        name = str(copied.get(f"source {digest(file.path)}", ""))
        if name and copied.get(name) == digest(files.read_bytes(project.store.file(name)).decode(errors="replace")):
            files.remove(project.store.file(name))


def _refresh(edit: Edit, fact: Fact, draft: Fact) -> None:
    if (fact.source, fact.tool) != (draft.source, draft.tool):
        edit.update(fact, "check", source=draft.source, tool=draft.tool)
    if _is_agents(fact) and fact.detail != lines.normal(draft).detail:
        edit.update(fact, "edit", detail=draft.detail)


def _release(edit: Edit, fact: Fact) -> None:
    if _is_agents(fact):
        edit.update(manage.archive(edit, fact), "check", source="", event=GONE)
    else:
        edit.update(fact, "check", source="")


def _add(edit: Edit, fresh: list[Fact]) -> int:
    unknown = []
    returned = 0
    for draft in fresh:
        same = [fact for fact in edit.index.with_text(draft.text) if fact.folder == draft.folder]
        if not same:
            unknown.append(draft)
        elif all(fact.event == GONE and fact.status == "archived" for fact in same):
            back = edit.update(same[0], "restore", status=draft.status, detail=draft.detail, touched=time.time())
            edit.update(back, "check", event=draft.event, source=draft.source, tool=draft.tool)
            returned += 1
    remember_all(edit, unknown)
    return len(unknown) + returned


def _scrubbed(draft: Fact, stones: list[tombstones.Tombstone]) -> Fact:
    return draft.copy_with(text=tombstones.scrub(draft.text, stones), detail=tombstones.scrub(draft.detail, stones))
