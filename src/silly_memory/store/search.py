"""Finding rows by their terms, through FTS5 or without it.

A searchable table has an integer key `n` and a column `terms`: the output of `terms.of`, padded with spaces.
"""

from __future__ import annotations

import os
import sqlite3

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from silly_memory.store.database import Database


class Filter:
    """Narrows a search. `since` is a Unix time."""

    def __init__(self, kind: str = "", tag: str = "", tool: str = "", since: float = 0.0) -> None:
        self.kind = kind
        self.tag = tag
        self.tool = tool
        self.since = since


def wants_fts() -> bool:
    return os.environ.get("SILLY_MEMORY_KEYWORDS") != "python"


def schema(table: str) -> list[str]:
    """The FTS5 table and its triggers, where this SQLite has the module."""
    probe = sqlite3.connect(":memory:")
    available = probe.execute("SELECT sqlite_compileoption_used('ENABLE_FTS5')").fetchone()[0]
    probe.close()
    if not (available and wants_fts()):
        return []
    return [
        f"CREATE VIRTUAL TABLE {table}_fts USING fts5(terms, content='{table}', content_rowid='n', tokenize='ascii')",
        f"""CREATE TRIGGER {table}_added AFTER INSERT ON {table} BEGIN
            INSERT INTO {table}_fts (rowid, terms) VALUES (new.n, new.terms); END""",
        f"""CREATE TRIGGER {table}_removed AFTER DELETE ON {table} BEGIN
            INSERT INTO {table}_fts ({table}_fts, rowid, terms) VALUES ('delete', old.n, old.terms); END""",
    ]


def padded(terms: list[str]) -> str:
    return f" {' '.join(terms)} "


def _quoted(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'


class Search:
    def __init__(self, database: Database, table: str) -> None:
        self.database = database
        self.table = table

    def uses_fts(self) -> bool:
        return wants_fts() and bool(self.database.rows("SELECT 1 FROM sqlite_master WHERE name = ?", [f"{self.table}_fts"]))

    def size(self) -> int:
        return int(self.database.rows(f"SELECT count(*) FROM {self.table}")[0][0])

    def frequencies(self, terms: Sequence[str]) -> dict[str, int]:
        """How many rows hold each term."""
        table = self.table
        if self.uses_fts():
            sql, wrap = f"SELECT count(*) FROM {table}_fts WHERE {table}_fts MATCH ?", _quoted
        else:
            sql, wrap = f"SELECT count(*) FROM {table} WHERE instr(terms, ?)", lambda term: f" {term} "
        return {term: self.database.rows(sql, [wrap(term)])[0][0] for term in terms}

    def matching(self, columns: str, terms: Sequence[str], where: str, values: list[object], limit: int) -> list[Any]:
        """The most promising rows that hold any of `terms`; the caller scores them."""
        table = self.table
        if not terms:
            return []
        if self.uses_fts():
            hits = f"SELECT rowid AS hit, rank FROM {table}_fts WHERE {table}_fts MATCH ?"
            sql = f"SELECT {columns} FROM ({hits}) JOIN {table} ON n = hit WHERE {where} ORDER BY rank LIMIT ?"
            return self.database.rows(sql, [" OR ".join(map(_quoted, terms)), *values, limit])
        rarity = [value for term, rows in self.frequencies(terms).items() for value in (f" {term} ", (1 + rows) ** -0.5)]
        promise = " + ".join(["(instr(terms, ?) > 0) * ?"] * (len(rarity) // 2))
        sql = f"""SELECT {columns} FROM (SELECT *, {promise} AS promise FROM {table})
            WHERE promise > 0 AND {where} ORDER BY promise DESC, length(terms) LIMIT ?"""
        return self.database.rows(sql, [*rarity, *values, limit])
