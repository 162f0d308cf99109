"""What one running session has been told, as ids: no fact's text and no path is kept here."""

from __future__ import annotations

import os

from silly_memory.pack.pack_text import checksum
from silly_memory.system import files
from silly_memory.tools import call as kinds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from silly_memory.store.home import Store
    from silly_memory.tools.call import Call

COMPACTING = "compacting"


class Session:
    """Its files are conveniences: where one cannot be written, a fact may be told twice, and that is all."""

    def __init__(self, store: Store, session: str, agent: str = "") -> None:
        self.store = store
        self.name = files.safe_name(f"{session}_{agent}" if agent else session)

    def _path(self, part: str) -> str:
        return self.store.file("live", f"{self.name}.{part}")

    def _ids(self, part: str) -> set[str] | None:
        """None for a session whose start we missed."""
        path = self._path(part)
        if not os.path.exists(path):
            return None
        return set(files.read_bytes(path).decode(errors="replace").splitlines())

    def _write(self, part: str, ids: Iterable[str]) -> None:
        try:
            if self.store.exists():
                files.write(self._path(part), "".join(f"{fact_id}\n" for fact_id in ids), durable=False)
        except OSError:
            pass

    def begin(self) -> None:
        """At a start, and after a compaction: it has nothing of what it was told."""
        for part in ("seen", "told", "exhausted"):
            self.take_mark(part)

    def has_begun(self) -> bool:
        return self.has_mark("rule")

    def read_rule(self, ids: Iterable[str]) -> None:
        self._write("rule", ids)

    def in_rule(self) -> set[str] | None:
        """The facts that were right in the rule when the session read it. Its subagents get that same copy."""
        return self._ids("rule")

    def seen(self) -> set[str] | None:
        return self._ids("seen")

    def saw(self, ids: Iterable[str], without: Iterable[str] = ()) -> None:
        self._write("seen", (self.seen() or set()).difference(without).union(ids))

    def has_exhausted(self, places: list[str], version: str) -> bool:
        """Whether it has heard all about these files and folders, in this version of the facts."""
        return {version, *map(checksum, places)} <= (self._ids("exhausted") or set())

    def exhausted(self, places: list[str], version: str) -> None:
        before = self._ids("exhausted") or set()
        self._write("exhausted", {version, *map(checksum, places), *(before if version in before else ())})

    def may_have_missed(self, paths: list[str]) -> bool:
        """Whether one of these files has changed since it last heard of changes."""
        heard_at = self.marked_at("heard")
        return any(_modified(path) >= heard_at for path in paths)

    def last_heard(self) -> float:
        return max(self.marked_at("heard"), self.marked_at("rule"))

    def heard(self) -> None:
        self._write("heard", ())

    def follow(self, session: str) -> None:
        """It was started by clearing that one."""
        self._write("follows", [files.safe_name(session)])

    def follows(self) -> str:
        return "".join(self._ids("follows") or ())

    def was_told(self, subject: str) -> bool:
        """Of the things that are told once a session: the handoff, and each known error."""
        return subject in (self._ids("told") or ())

    def told(self, subjects: Iterable[str]) -> None:
        self._write("told", {*subjects, *(self._ids("told") or ())})

    def mark(self, name: str) -> None:
        self._write(name, ())

    def has_mark(self, name: str) -> bool:
        return os.path.exists(self._path(name))

    def marked_at(self, name: str) -> float:
        """0 if it has no such mark."""
        return _modified(self._path(name))

    def take_mark(self, name: str) -> bool:
        if not self.has_mark(name):
            return False
        try:
            files.remove(self._path(name))
        except OSError:
            pass
        return True


def follow_compaction(store: Store, call: Call) -> None:
    """For a tool in which no event ends a compaction: the first event after one is turned into a start."""
    if not call.has_compacted_since or call.agent:
        return
    session = Session(store, call.session)
    if call.kind == kinds.COMPACT:
        session.mark(COMPACTING)
    elif call.kind == kinds.START:
        session.take_mark(COMPACTING)
    elif call.kind in (kinds.PROMPT, kinds.TOOL):
        announced = session.marked_at(COMPACTING)
        if announced and call.has_compacted_since(announced):
            session.take_mark(COMPACTING)
            call.kind = kinds.START
            call.source = "compact"
    if not call.announces_compaction and not session.has_mark(COMPACTING):
        session.mark(COMPACTING)  # one may come at any time from now on


def has_untold_news(store: Store) -> bool:
    """Whether `learn/news.py` has something for the user, without loading it."""
    return os.path.exists(store.file("live", "untold"))


def _modified(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except OSError:
        return 0.0
