"""The lines of the pack that describe the work in hand and the latest sessions."""

from __future__ import annotations

import os
import time

from silly_memory.privacy.paths import denied
from silly_memory.privacy.redact import redact
from silly_memory.store import git, sessions
from silly_memory.store.home import user_home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.store.jsonl import Record
    from silly_memory.store.project import Project

MOST_FILES, MOST_SESSIONS = 20, 5
LONGEST_NAME = 100
STATUS = ("status", "--porcelain", "-z", "--no-renames", "--ignore-submodules")
STATUS_SECONDS = 1.5
NOTES_FOLDERS = ("meetingNotes", "memory-bank")


def is_without_code(root: str) -> bool:
    return not git.folder(root) or any(os.path.isdir(os.path.join(root, name)) for name in NOTES_FOLDERS)


def checkout_lines(project: Project) -> list[str]:
    if not git.folder(project.root):
        return []
    branch = f"- Branch: {_plain(git.branch(project.root)[:LONGEST_NAME])}"
    status = git.ask(project.root, *STATUS, timeout=STATUS_SECONDS)
    return [branch] if status is None else [branch, f"- Changed files: {_changed(project, status) or 'none'}"]


def _changed(project: Project, status: str) -> str:
    patterns, found = project.home.settings["path_denylist"], [entry[3:] for entry in status.split("\0") if entry]
    shown = [name for name in found[:MOST_FILES] if not denied(os.path.join(project.root, name), patterns, user_home())]
    more = [f"and {len(found) - len(shown)} more"] * (len(found) > len(shown))
    return ", ".join([*(_plain(name[-LONGEST_NAME:]) for name in shown), *more])


def session_lines(project: Project) -> list[str]:
    """Newest first. A session in which nothing was said or done is left out."""
    doings = ("first_prompt", *sessions.COUNTED.values())
    busy = [session for session in sessions.read(project.store) if any(map(session.get, doings))]
    return [_session_line(session) for session in reversed(busy[-MOST_SESSIONS:])]


def _session_line(session: Record) -> str:
    last = sessions.moment(session["last_activity"]) or 0.0
    started = sessions.moment(session.get("started")) or last
    minutes = round((last - started) / 60)
    counts = [f"{n} {name[:-1] if n == 1 else name}" for name in ("edits", "commands") if (n := session.get(name))]
    parts = (
        time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(started)),
        session.get("source"),
        f"{minutes} min" if minutes < 90 else f"{minutes / 60:.1f} h",
        ", ".join(counts),
    )
    title = f' — "{str(session["first_prompt"])[: sessions.LONGEST_PROMPT]}"' if session.get("first_prompt") else ""
    return f"- {_plain(' · '.join(str(part) for part in parts if part) + title)}"


def _plain(text: str) -> str:
    return " ".join(redact(text).split())
