"""The derived index of one project's history: prompts, replies, commit messages, commands and edited files."""

from __future__ import annotations

import os
import time

from silly_memory.errors import BusyError
from silly_memory.store.home import LOCK_SECONDS, Store
from silly_memory.store.index import search, terms
from silly_memory.store.index.database import IN_MEMORY, DamagedIndexError, Database, marks
from silly_memory.store.index.search import Filter, Search
from silly_memory.store.log import events
from silly_memory.system import Lock, files, native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from silly_memory.store.types import Event
    from silly_memory.system.jsonl import Record


FILE = "history.sqlite"
VERSION = 3200 + terms.VERSION
COLUMNS = "n, id, at, speaker, text, tool, session, ref, terms"
ROLES = ("user", "assistant")
COMMIT = "commit"  # the speaker of a commit message, whose session is its hash
COMMAND = "command"  # and of a command with its error text
OUTPUT = "\n→ "  # parts a command from what it printed
SEARCHED = ("turns", "commands")  # apart, so that commands are no one's neighbours and make no word common
TABLES = {"prompt": "turns", "reply": "turns", "commit": "turns", "command": "commands"}  # by the kind of event
SEARCHED_OF_COMMAND = 400  # characters; a longer one is mostly a script or a file's content
DATE_TERMS = 3  # each row's terms end with its day, month and year
ROWS_AT_ONCE = 80  # FTS5 writes a segment for each statement, and an old SQLite takes 999 values
MOST_COUNTED = 20
MOST_VALUES = 500  # in one statement
TIPS = "commits read"  # the name under which the index notes how far git's history has been read
_FIELDS = "n INTEGER PRIMARY KEY, id UNIQUE, at, speaker, tool, session, ref, part, branch, unattended, terms, text"
SCHEMA = (
    *(f"CREATE TABLE {table} ({_FIELDS})" for table in SEARCHED),
    *(f"CREATE INDEX {table}_by_part ON {table} (part)" for table in SEARCHED),
    "CREATE INDEX turns_by_session ON turns (session, at, n)",
    "CREATE INDEX turns_by_speaker ON turns (speaker, at)",
    "CREATE TABLE files (session, path, part, edits, PRIMARY KEY (session, path, part)) WITHOUT ROWID",
    "CREATE INDEX files_by_path ON files (path)",
    "CREATE TABLE parts (name PRIMARY KEY, inode, length, signature)",
)


class Turn:
    def __init__(
        self, n: int, id: str, at: float, speaker: str, text: str, tool: str, session: str, ref: str, terms: str = ""
    ) -> None:
        self.n = n
        self.id = id
        self.at = at
        self.speaker = speaker
        self.text = text
        self.tool = tool
        self.session = session
        self.ref = ref
        self.terms = terms

    @property
    def is_commit(self) -> bool:
        return self.speaker == COMMIT and self.tool == "git"

    def said(self) -> list[str]:
        """The terms of its text alone."""
        return self.terms.split()[:-DATE_TERMS]


def speaker_of(event: Event) -> str:
    if speaker := event.get("speaker"):
        return str(speaker)
    return {"prompt": "user", "reply": "assistant"}.get(event["kind"], event["kind"])


def _where(only: Filter | None) -> tuple[str, list[object]]:
    only = only or Filter()
    if only.kind or only.tag:
        return "0", []  # turns have neither
    until = only.until or float("inf")
    return "at >= ? AND at < ? AND ? IN ('', tool)", [only.since, until, only.tool]


class TurnIndex:
    def __init__(self, store: Store, wait: float = LOCK_SECONDS) -> None:
        self.store = store
        self.wait = wait
        self.database = Database(store.file(FILE), VERSION, wait)
        self.search = Search(self.database, "turns")
        self.commands = Search(self.database, "commands")

    def read(self) -> TurnIndex:
        """Catch up with the filed events. Where the home is read-only, a missing index is built in memory."""
        if not self._is_current():
            self._refresh()
        self.database.rebuild = self._refresh
        return self

    def _refresh(self) -> None:
        self.database.rebuild = None
        try:
            with self.lock():
                self.database.close()
                try:
                    self._update()
                except DamagedIndexError:
                    self._update()
        except (BusyError, OSError):
            if not self.database.is_built():
                self.database.close()
                self.database.path = IN_MEMORY
                self._update()

    def lock(self) -> Lock:
        return Lock(self.store.file(".history.lock"), self.wait)

    def clear(self) -> None:
        with self.lock():
            if os.path.exists(self.database.path):
                self._build()

    def replace(self, path: str, signature: str, changes: list[tuple[Record, Record]]) -> None:
        """A part with this signature was rewritten, and only these events changed. That spares reading it again."""
        part = os.path.basename(path)
        is_simple = all(events.valid([old]) and _paths(old) == _paths(new) for old, new in changes)

        def replace_rows() -> None:
            for event in events.valid([new for _, new in changes]):
                if table := TABLES.get(event["kind"]):
                    for (n,) in self.database.rows(f"SELECT n FROM {table} WHERE id = ?", [event["id"]]):
                        self.database.run(f"DELETE FROM {table} WHERE n = ?", [(n,)])
                        row = [n, *_row(event, part)]
                        self.database.run(f"INSERT INTO {table} VALUES ({marks(row)})", [row])
            state = (part, os.stat(path).st_ino, files.size(path), files.signature(path))
            self.database.run("INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?)", [state])

        with self.lock():
            if is_simple and os.path.exists(self.database.path) and self.database.is_built():
                try:
                    if self.database.rows("SELECT 1 FROM parts WHERE name = ? AND signature = ?", [part, signature]):
                        self.database.transaction(replace_rows)
                except DamagedIndexError:
                    pass  # the file has been dropped

    def purge(self, removed: Sequence[str] = ("",)) -> None:
        """After the log was rewritten: replace the rows that changed, and leave no trace of them in the file.

        Freed pages are zeroed, so the file is written anew only if it still shows one of the `removed` texts.
        """
        with self.lock():
            if not os.path.exists(self.database.path):
                return
            try:
                if not self.database.is_built():
                    self._build()  # another version's rows
                self._update(trusts_inodes=False)
                for table in SEARCHED:
                    Search(self.database, table).forget_removed()
                if self._shows(removed):
                    self.database.rows("VACUUM")
            except DamagedIndexError:
                pass  # the file has been dropped

    def _shows(self, texts: Sequence[str]) -> bool:
        """A row holds a text and its terms, and the terms are the same however the text is written."""
        with native.open_to_read(self.database.path) as file:
            data = native.mapped(file)
            return any(data.find(" ".join(terms.of(text)).encode(errors="replace")) >= 0 for text in texts)

    def _build(self) -> None:
        self.database.build([*SCHEMA, *search.schema("turns"), *search.schema("commands")])

    def _truth(self) -> str:
        return " ".join(map(files.signature, events.days(self.store)))

    def _is_current(self) -> bool:
        try:
            return self.database.is_built() and self.database.meta("truth") == self._truth()
        except DamagedIndexError:
            return False

    def _update(self, trusts_inodes: bool = True) -> None:
        """A part that has only grown is followed. A rewritten one may have its old inode again, and be no shorter."""
        if not self.database.is_built():
            self._build()
        truth = self._truth()
        on_disk = {os.path.basename(path): path for path in events.days(self.store)}
        unread = dict.fromkeys(on_disk, 0)  # from this offset
        for part, inode, length, signature in self.database.rows("SELECT * FROM parts"):
            path = on_disk.get(part)
            if not path:
                self._remove_changed(part, [])
            elif signature == files.signature(path):
                del unread[part]
            elif trusts_inodes and os.stat(path).st_ino == inode and files.size(path) >= length:
                unread[part] = length
            else:
                self._remove_changed(part, events.read(path))
        for part, offset in unread.items():
            self._follow(part, on_disk[part], offset)
        self.database.set_meta("truth", truth)

    def _remove_changed(self, part: str, happened: list[Event]) -> None:
        """Keep only the rows of a part that still read as they did. The part then counts as unread."""
        standing = {(event["id"], event["session"], _text(event)) for event in happened}

        def delete_rows() -> None:
            for table in SEARCHED:
                rows = self.database.rows(f"SELECT n, speaker, id, session, text FROM {table} WHERE part = ?", [part])
                gone = {n: speaker for n, speaker, *said in rows if tuple(said) not in standing}
                self.database.run(f"DELETE FROM {table} WHERE n = ?", [(n,) for n in gone])
                if COMMIT in gone.values():
                    self.database.set_meta(TIPS, "")  # one that expired is to be read again
            self.database.run("DELETE FROM files WHERE part = ?", [(part,)])
            self.database.run("DELETE FROM parts WHERE name = ?", [(part,)])

        self.database.transaction(delete_rows)

    def _follow(self, part: str, path: str, offset: int) -> None:
        """Index a part from `offset`, in batches that each leave the index whole."""

        def index_batch() -> bool:
            """Says whether more may follow."""
            lines = file.readlines(events.BATCH_BYTES)
            unfinished = b""
            if lines and not lines[-1].endswith(b"\n"):
                unfinished = lines.pop()
            self._add(events.parse(lines), part)
            may_go_on = bool(lines) and not unfinished
            state = (part, inode, file.tell() - len(unfinished), "" if may_go_on else signature)
            self.database.run("INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?)", [state])
            return may_go_on

        signature = files.signature(path)
        with open(path, "rb") as file:
            inode = os.stat(path).st_ino
            file.seek(offset)
            while self.database.transaction(index_batch):
                pass

    def _add(self, happened: list[Event], part: str) -> None:
        for table in SEARCHED:
            own = [event for event in happened if TABLES.get(event["kind"]) == table]
            known = self.known([event["id"] for event in own], table)
            new = [event for event in own if event["id"] not in known]
            for start in range(0, len(new), ROWS_AT_ONCE):
                rows = [_row(event, part) for event in new[start : start + ROWS_AT_ONCE]]
                places = ", ".join(f"(NULL, {marks(row)})" for row in rows)
                values = [value for row in rows for value in row]
                self.database.run(f"INSERT OR IGNORE INTO {table} VALUES {places}", [values])
        edited = [(event["session"], path, part) for event in happened for path in _paths(event)]
        self.database.run("INSERT OR IGNORE INTO files VALUES (?, ?, ?, 0)", edited)
        self.database.run("UPDATE files SET edits = edits + 1 WHERE (session, path, part) = (?, ?, ?)", edited)

    def known(self, ids: Sequence[str], table: str = "turns") -> set[str]:
        found: set[str] = set()
        for start in range(0, len(ids), MOST_VALUES):
            batch = ids[start : start + MOST_VALUES]
            rows = self.database.rows(f"SELECT id FROM {table} WHERE id IN ({marks(batch)})", batch)
            found.update(turn_id for (turn_id,) in rows)
        return found

    def _select(self, rest: str, values: Sequence[object], table: str = "turns") -> list[Turn]:
        rows = self.database.rows(f"SELECT {COLUMNS} FROM {table} {rest}", values)
        return [Turn(*row) for row in rows]

    def get(self, turn_id: str) -> Turn | None:
        found = self._select("WHERE id = ?", [turn_id]) or self._select("WHERE id = ?", [turn_id], "commands")
        return found[0] if found else None

    def numbered(self, number: int) -> Turn:
        if found := self._select("WHERE n = ?", [number]):
            return found[0]
        raise BusyError(f"{self.database.path} has just changed; try again")

    def outlines(self, numbers: Sequence[int]) -> list[tuple[int, int | None, str, float, str, int]]:
        """Each turn's number, that of the one before it in its session, its session, time, speaker and length."""
        before = """SELECT n FROM turns WHERE session = own.session AND (at, n) < (own.at, own.n)
            ORDER BY at DESC, n DESC LIMIT 1"""
        sql = f"SELECT n, ({before}), session, at, speaker, length(terms) FROM turns own WHERE n IN ({marks(numbers)})"
        return self.database.rows(sql, numbers)

    def around(self, turn: Turn, each_side: int) -> list[Turn]:
        """`turn` between its neighbours in its session."""
        values = [turn.session, turn.at, turn.n, each_side]
        before = self._select("WHERE session = ? AND (at, n) < (?, ?) ORDER BY at DESC, n DESC LIMIT ?", values)
        after = self._select("WHERE session = ? AND (at, n) > (?, ?) ORDER BY at, n LIMIT ?", values)
        return [*reversed(before), turn, *after]

    def prompt_before(self, turn: Turn) -> Turn | None:
        rest = "WHERE session = ? AND (at, n) < (?, ?) AND +speaker = 'user' ORDER BY at DESC, n DESC LIMIT 1"
        return next(iter(self._select(rest, [turn.session, turn.at, turn.n])), None)

    def of_session(self, session: str, only: Filter | None = None) -> list[Turn]:
        where, values = _where(only)
        return self._select(f"WHERE session = ? AND {where} ORDER BY at, n", [session, *values])

    def has_reply(self, session: str) -> bool:
        return bool(
            self.database.rows("SELECT 1 FROM turns WHERE session = ? AND +speaker != 'user' LIMIT 1", [session])
        )

    def sessions(self, only: Filter | None) -> list[tuple[float, str, bool]]:
        """Each session that has such turns: the time of the last one, its name, and whether a script ran it."""
        where, values = _where(only)
        sql = f"SELECT max(at), session, max(unattended) FROM turns WHERE {where} AND speaker != ? GROUP BY +session"
        return self.database.rows(sql, [*values, COMMIT])

    def branches(self, session: str) -> list[str]:
        sql = "SELECT branch FROM turns WHERE session = ? AND branch != '' GROUP BY branch ORDER BY min(at)"
        return [branch for (branch,) in self.database.rows(sql, [session])]

    def files(self, session: str) -> list[str]:
        """Those that a session edited, the most often edited first, or that a commit touched."""
        sql = "SELECT path FROM files WHERE session = ? GROUP BY path ORDER BY sum(edits) DESC, path"
        return [path for (path,) in self.database.rows(sql, [session])]

    def times_changed(self, path: str) -> int:
        """By how many sessions and commits. Counting stops at `MOST_COUNTED`."""
        return len(
            self.database.rows(f"SELECT DISTINCT session FROM files WHERE path = ? LIMIT {MOST_COUNTED}", [path])
        )

    def matching(self, words: Sequence[str], limit: int, only: Filter | None = None) -> list[Turn]:
        rows = self.search.matching(COLUMNS, words, *_where(only), limit)
        return [Turn(*row) for row in rows]

    def matching_commands(self, words: Sequence[str], limit: int, only: Filter | None = None) -> list[Turn]:
        rows = self.commands.matching(COLUMNS, words, *_where(only), limit)
        return [Turn(*row) for row in rows]

    def containing(self, text: str, limit: int, only: Filter | None = None) -> list[Turn]:
        where, values = _where(only)
        rest = f"WHERE {where} AND instr(plain(text), plain(?)) ORDER BY at DESC LIMIT ?"
        return [turn for table in SEARCHED for turn in self._select(rest, [*values, text, limit], table)]


def _text(event: Event) -> str:
    if event["kind"] == "command":
        output = event.get("output", "").strip()
        return f"$ {event.get('command', '')}{OUTPUT if output else ''}{output}"
    return event.get("text", "")


def _paths(event: Event | Record) -> list[str]:
    if event["kind"] == "edit" and event.get("path"):
        return [event["path"]]
    listed = event.get("paths")
    return [path for path in listed if isinstance(path, str)] if isinstance(listed, list) else []


def _row(event: Event, part: str) -> list[object]:
    text = searched = _text(event)
    speaker = speaker_of(event)
    if event["kind"] == "command":
        searched = f"{event.get('output', '')} {event.get('command', '')[:SEARCHED_OF_COMMAND]}"
    elif speaker not in (*ROLES, COMMIT):
        searched = f"{speaker} {text}"
    date = time.strftime("%d %B %Y", time.localtime(event["at"])).lstrip("0")
    origin = [event["tool"], event["session"], event.get("ref", ""), part]
    setting = [str(event.get("branch") or ""), bool(event.get("unattended"))]
    return [event["id"], event["at"], speaker, *origin, *setting, search.padded(terms.of(f"{searched} {date}")), text]
