"""A derived SQLite file. Damage is never fatal: the file is dropped and built again."""

from __future__ import annotations

import os
from _thread import _local  # `threading` would slow the prompt hook

from silly_memory.errors import BusyError, SillyMemoryError
from silly_memory.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any, TypeVar

    Result = TypeVar("Result")
else:
    import _sqlite3 as sqlite3  # the package around it loads `datetime` and more, which a hook has no time for

IN_MEMORY = ":memory:"
# SQLite's words for a file that is damaged, or that needs a module which this SQLite lacks.
DAMAGE = (
    "is malformed", "malformed database", "not a database", "corrupt", "file format",
    "vtable constructor failed", "no such module", "could not decode",
)  # fmt: skip
MISSING = ("no such table", "no such column", "has no column", "columns but")  # damage only if the schema has changed
SCHEMA = "SELECT count(*) || ' ' || sum(length(sql)) FROM sqlite_master WHERE type = 'table'"


class DamagedIndexError(SillyMemoryError):
    """The index could not be read and has been dropped."""


class _ThreadState(_local):
    opened: set[Database] | None = None  # where to note each database that connects, if anyone wants to know


this_thread = _ThreadState()


def plain(text: str) -> str:
    """Text in one case and spacing, also as an SQL function: SQLite's own `lower` knows only ASCII."""
    return " ".join(text.casefold().split())


def marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))


class Database:
    """`version` stands for the schema and for how terms are made: a file with another one reads as empty."""

    def __init__(self, path: str, version: int, wait: float) -> None:
        self.path = path
        self.version = version
        self.wait = wait
        self.rebuild: Callable[[], object] | None = None
        self._connection: sqlite3.Connection | None = None

    @property
    def connection(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(self.path, timeout=self.wait, isolation_level=None)
            self._connection.execute("PRAGMA synchronous = OFF")
            self._connection.execute("PRAGMA secure_delete = ON")
            self._connection.create_function("plain", 1, plain)
            if this_thread.opened is not None:
                this_thread.opened.add(self)
        return self._connection

    def is_built(self) -> bool:
        if self.path != IN_MEMORY and not os.path.exists(self.path):
            return False
        try:
            return self._fetch("PRAGMA user_version") == [(self.version,)]
        except DamagedIndexError:
            return False

    def build(self, schema: Sequence[str], fill: Callable[[], object] = lambda: None) -> None:
        """Start again in one step, with no trace of the old rows.

        A sound file is emptied in place: one who still had a removed file open would roll back the new one's journal.
        """

        def anew() -> None:
            self._reset(schema)
            fill()

        self.close()
        try:
            self.transaction(anew)
            self._guarded(lambda: self.connection.executescript("PRAGMA journal_mode = DELETE; VACUUM"))
        except DamagedIndexError:
            self.transaction(anew)

    def _reset(self, schema: Sequence[str]) -> None:
        virtual_first = "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rootpage"
        for (name,) in self.rows(virtual_first):
            if not name.startswith("sqlite_"):
                escaped = name.replace('"', '""')
                self.rows(f'DROP TABLE IF EXISTS "{escaped}"')
        self.rows("CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT)")
        for sql in schema:
            self.rows(sql)
        self.rows(f"PRAGMA user_version = {self.version}")
        self.rows(f"INSERT INTO meta VALUES ('schema', ({SCHEMA}))")

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        """Outside a transaction, a damaged file is rebuilt and asked again."""
        writing = self._connection is not None and self._connection.in_transaction
        try:
            return self._fetch(sql, values)
        except DamagedIndexError:
            if writing or not self.rebuild:
                raise
        self.rebuild()
        return self._fetch(sql, values)

    def row(self, sql: str, values: Sequence[object] = ()) -> Any:
        """For a query that always gives exactly one."""
        (row,) = self.rows(sql, values)
        return row

    def _fetch(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        return self._guarded(lambda: self.connection.execute(sql, values).fetchall())

    def run(self, sql: str, values: Iterable[Sequence[object]] = ((),)) -> None:
        self._guarded(lambda: self.connection.executemany(sql, values))

    def transaction(self, work: Callable[[], Result]) -> Result:
        self._guarded(lambda: self.connection.execute("BEGIN IMMEDIATE"))
        try:
            result = work()
            self._guarded(self.connection.commit)
            return result
        finally:
            if self._connection:
                self._connection.rollback()

    def meta(self, name: str) -> str:
        for (value,) in self.rows("SELECT value FROM meta WHERE name = ?", [name]):
            return str(value)
        return ""

    def set_meta(self, name: str, value: str) -> None:
        self.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", [(name, value)])

    def is_sound(self) -> bool:
        try:
            return self._fetch("PRAGMA quick_check") == [("ok",)]
        except DamagedIndexError:
            return False

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def drop(self) -> None:
        self.close()
        if self.path == IN_MEMORY:
            return
        if not os.access(os.path.dirname(self.path), os.W_OK):
            return
        for suffix in ("", "-journal", "-wal", "-shm"):
            try:
                files.remove(self.path + suffix)
            except PermissionError:  # on Windows, while another has it open; an empty file is an empty database
                os.truncate(self.path + suffix, 0)

    def _guarded(self, action: Callable[[], Result]) -> Result:
        try:
            return action()
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise
        except sqlite3.DatabaseError as error:
            if "locked" in str(error):
                raise BusyError(f"{self.path} is busy; try again") from None
            if not self._is_damage(error):
                raise OSError(f"{self.path}: {error}") from None
            self.drop()
            raise DamagedIndexError(f"{self.path} was damaged ({error}); it will be built again") from None

    def _is_damage(self, error: sqlite3.DatabaseError) -> bool:
        """A mistake in a query, a limit or a full disk is none: the index may hold the only copy of a removed line."""
        if _says_any(error, MISSING):
            return self._has_schema_changed()
        return _says_any(error, DAMAGE)

    def _has_schema_changed(self) -> bool:
        as_built = f"SELECT 1 FROM meta WHERE name = 'schema' AND value = ({SCHEMA})"
        try:
            return not self.connection.execute(as_built).fetchone()
        except sqlite3.DatabaseError as error:
            return _says_any(error, MISSING + DAMAGE)


def _says_any(error: sqlite3.DatabaseError, phrases: Sequence[str]) -> bool:
    message = str(error).lower()
    return any(phrase in message for phrase in phrases)
