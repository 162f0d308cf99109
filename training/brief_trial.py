"""Briefs on real histories, replayed in order: `python -m training.brief_trial DATA MIRRORS [--show]`.

Each session meets the sessions and commits that came before it. Its prompts go to the hook's own code, and after the
first, the files that it opened before its second. A brief is borne out if the session edited an uncommon file that a
briefed session or commit changed too. `--show` prints each prompt with its brief, for reading.
"""

from __future__ import annotations

import sys
import tempfile
from collections import Counter
from pathlib import Path

from silly_memory.hook import briefing
from silly_memory.hook.session_state import Session
from silly_memory.store.home import Home
from silly_memory.store.index.turn_index import TurnIndex
from silly_memory.store.log import events
from silly_memory.store.project import Project
from silly_memory.tools import call as kinds
from silly_memory.tools import claude_code
from silly_memory.worker import commits
from training.replay import Replayed, clone_of, read_sessions

UNCOMMON = 0.05  # of the repository's sessions edit it, or three at most


def commit_events(clone: Path) -> list[dict]:
    found = commits.with_reasons(commits.log_of(str(clone), "HEAD", []) or "")
    touched = commits.touched(str(clone), [commit.hash for commit in found])
    return [
        events.new("commit", "git", commit.hash, text=commit.message, at=commit.at, paths=touched.get(commit.hash, []))
        for commit in found
    ]


def brief_for(project: Project, session: Replayed, prompt: dict) -> tuple[str, str]:
    """What brought a brief, and its text."""
    call = kinds.Call(kinds.PROMPT, session=session.name)
    text, _ = briefing.for_prompt(project, claude_code, call, prompt["text"])
    if prompt is not session.prompts[0]:
        return "later prompt", text
    if text:
        return "first prompt", text
    by_files = (briefing.for_files(project, claude_code, call, [path])[0] for path in session.opened_first)
    return "file", next(filter(None, by_files), "")


def replay(project: Project, sessions: list[Replayed], waiting: list[dict], show: bool) -> Counter[str]:
    editors = Counter(path for session in sessions for path in session.edited)
    uncommon = {path for path, count in editors.items() if count <= max(3, UNCOMMON * len(sessions))}
    waiting = sorted(waiting + [event for session in sessions for event in session.events], key=lambda e: -e["at"])
    steps = sorted(((prompt, session) for session in sessions for prompt in session.prompts), key=lambda s: s[0]["at"])
    tally: Counter[str] = Counter(sessions=len(sessions), prompts=len(steps))
    history = TurnIndex(project.store)
    told = set()
    for prompt, session in steps:
        past = []
        while waiting and waiting[-1]["at"] < prompt["at"]:
            past.append(waiting.pop())
        events.keep(project.store, past)
        history.read()
        cause, text = brief_for(project, session, prompt)
        if not text:
            continue
        state = Session(project.store, session.name)
        names = [name for (name,) in history.database.rows("SELECT DISTINCT session FROM files")]
        new = {(session.name, name) for name in names if state.was_told(f"session:{name}")} - told
        told |= new
        changed = {path for _, name in new for path in history.files(name)}
        is_borne_out = bool(changed & session.edited & uncommon)
        tally[cause] += 1
        tally[f"{cause} with edits"] += bool(changed and session.edited)
        tally[f"{cause} borne out"] += is_borne_out
        if show:
            print(f"=== {session.name} by {cause}, borne out: {is_borne_out}\n{prompt['text'][:600]}\n---\n{text}")
    return tally


def main() -> None:
    data, mirrors = Path(sys.argv[1]), Path(sys.argv[2])
    total: Counter[str] = Counter()
    for repo, sessions in read_sessions(data, mirrors).items():
        with tempfile.TemporaryDirectory() as folder:
            project = Project.at(Home(str(Path(folder, "home"))), tempfile.mkdtemp(dir=folder))
            project.create()
            total += replay(project, sessions, commit_events(clone_of(mirrors, repo)), "--show" in sys.argv)
    print(f"{total['sessions']} sessions, {total['prompts']} prompts")
    for cause in ("first prompt", "file", "later prompt"):
        briefs = f"{total[cause]} briefs by {cause}"
        print(f"{briefs}; both sides edit in {total[f'{cause} with edits']}, borne out {total[f'{cause} borne out']}")


if __name__ == "__main__":
    main()
