"""Keeping the commit messages that give a reason. They are history to search, and teach no fact."""

from __future__ import annotations

import os
import re
import time
from typing import NamedTuple

from silly_memory.learn import echoes
from silly_memory.privacy import paths
from silly_memory.privacy.redact import redact
from silly_memory.store.bank import ledger, tombstones
from silly_memory.store.fact import digest
from silly_memory.store.home import user_home
from silly_memory.store.index.turn_index import TIPS, TurnIndex
from silly_memory.store.log import events
from silly_memory.store.project import Project
from silly_memory.store.types import Event
from silly_memory.system import git

MOST_READ = 5000  # the newest commits, at one reading
MOST_KEPT = 2000
MOST_TIPS = 20
MOST_PATHS = 20
PER_CALL = 500  # hashes; Windows limits the length of a command
LONGEST_MESSAGE = 4000
LONGEST_READ = 12_000  # redaction reads on, so that it knows a secret that straddles the cut
SECONDS = 20
SHORTEST_BODY = 30
SHORTEST_MERGE_BODY = 150  # a shorter one only names what was merged
LONGEST_TITLE = 80  # a longer first line is no title, but the whole explanation
LOG = ("log", "-z", "--no-show-signature", "--encoding=UTF-8", "--ignore-missing")
TRAILER = re.compile(r"[A-Za-z]+(?:-[A-Za-z]+)+: .*|\W*Generated with .*|\(cherry picked from .*|-{3,}")
CAUSE = re.compile(r"\b(?:because|since|so that|otherwise|due to|to (?:avoid|prevent))\b", re.IGNORECASE)


class Commit(NamedTuple):
    id: str  # it outlasts a rebase, as the hash does not
    hash: str
    at: float
    message: str


def read_new(project: Project) -> int:
    """Read what the checkout's history has gained. Returns how many messages were kept."""
    if project.is_off or not git.folder(project.root):
        return 0
    head = (git.ask(project.root, "rev-parse", "--verify", "--quiet", "HEAD") or "").strip()
    if not head:
        return 0
    index = TurnIndex(project.store).read()
    tips = index.database.meta(TIPS).split()
    if head in tips:
        return 0
    log = log_of(project.root, head, tips)
    if log is None and tips:  # too far from them to walk in time
        log = log_of(project.root, head, [])
    if log is None:
        return 0
    commits = with_reasons(log)
    known = index.known([commit.id for commit in commits])
    new = _events(project, [commit for commit in commits if commit.id not in known])
    with project.store.lock():
        stones = ledger.standing(project.store)
        for event in new:
            event["text"] = tombstones.scrub(event["text"], stones)
        events.keep(project.store, new)
    index.read().database.set_meta(TIPS, " ".join([*tips, head][-MOST_TIPS:]))
    return len(new)


def log_of(root: str, head: str, read_before: list[str]) -> str | None:
    options = (f"--max-count={MOST_READ}", "--format=%H %at %P%n%B")
    return git.ask(root, *LOG, *options, head, "--not", *read_before, "--", timeout=SECONDS)


def with_reasons(log: str) -> list[Commit]:
    """Oldest first."""
    found: dict[str, Commit] = {}
    for entry in log.split("\0"):
        heading, _, written = entry.partition("\n")
        fields = re.fullmatch(r"([0-9a-f]{40,64}) (\d{1,11}) (.*)", heading)
        message = without_trailers(written[:LONGEST_READ])
        if fields and len(found) < MOST_KEPT and gives_a_reason(message, is_merge=" " in fields[3]):
            name = "c" + digest(f"{fields[2]} {message}")[:15]
            found.setdefault(name, Commit(name, fields[1], min(int(fields[2]), time.time()), message))
    return list(reversed(found.values()))


def without_trailers(message: str) -> str:
    title, *body = message.strip().splitlines() or [""]
    return "\n".join([title, *(line for line in body if not TRAILER.fullmatch(line.strip()))]).strip()


def gives_a_reason(message: str, is_merge: bool = False) -> bool:
    title, _, body = message.partition("\n")
    if is_merge:
        return len(body.strip()) >= SHORTEST_MERGE_BODY
    return len(body.strip()) >= SHORTEST_BODY or len(title) > LONGEST_TITLE or bool(CAUSE.search(message))


def _events(project: Project, commits: list[Commit]) -> list[Event]:
    changed = touched(project.root, [commit.hash for commit in commits])
    denylist = project.home.settings["path_denylist"]
    named = {path for listed in changed.values() for path in listed}
    allowed = {
        path: redact(path)
        for path in named
        if not paths.denied(os.path.join(project.root, path), denylist, user_home())
    }
    clean = echoes.of_running_sessions(project.store)
    return [
        {
            "id": commit.id,
            "at": commit.at,
            "kind": "commit",
            "tool": "git",
            "session": commit.hash,
            "ref": commit.hash,
            "text": clean(commit.message)[:LONGEST_MESSAGE],
            "paths": [allowed[path] for path in changed.get(commit.hash, ()) if path in allowed],
        }
        for commit in commits
    ]


def touched(root: str, hashes: list[str]) -> dict[str, list[str]]:
    """The first files of each commit. A clone that lacks the trees has none to give."""
    options = ("--no-walk", "--name-only", "--no-renames", "--format=/%H")  # no path starts with a slash
    found: dict[str, list[str]] = {}
    for start in range(0, len(hashes), PER_CALL):
        log = git.ask(root, *LOG, *options, *hashes[start : start + PER_CALL], "--", timeout=SECONDS)
        if log is None:
            break
        listed: list[str] = []
        for field in log.split("\0"):
            name = field.removeprefix("\n")
            if name.startswith("/"):
                listed = found.setdefault(name[1:], [])
            elif name and len(listed) < MOST_PATHS:
                listed.append(name)
    return found
