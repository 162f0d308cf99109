"""Finding rows by their terms, through FTS5 or without it.

A searchable table has an integer key `n` and a column `terms`: the output of `terms.of`, padded with spaces.
"""

from __future__ import annotations

import math
import os

from silly_memory.store.index.database import IN_MEMORY, Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

MOST_RANKED = 2000  # FTS5 scores every row that it is asked to rank
MOST_SCANNED = 500  # rows, in a hook
BY_RANK = "rank"
NEWEST_FIRST = "hit DESC"


class Filter:
    """Narrows a search. `since` and `until` are Unix times, or 0 for no bound; `until` itself is outside."""

    def __init__(self, kind: str = "", tag: str = "", tool: str = "", since: float = 0.0, until: float = 0.0) -> None:
        self.kind = kind
        self.tag = tag
        self.tool = tool
        self.since = since
        self.until = until

    def between(self, start: float, end: float) -> Filter:
        """This filter, narrowed to a span of time."""
        since = max(self.since, start)
        until = min(self.until, end) if self.until else end
        return Filter(self.kind, self.tag, self.tool, since, until)

    def admits(self, moment: float) -> bool:
        if self.until:
            return self.since <= moment < self.until
        return self.since <= moment


def wants_fts() -> bool:
    return os.environ.get("SILLY_MEMORY_KEYWORDS") != "python"


def schema(table: str) -> list[str]:
    """The FTS5 table and its triggers, where this SQLite has the module."""
    probe = Database(IN_MEMORY, version=0, wait=0)
    (available,) = probe.row("SELECT sqlite_compileoption_used('ENABLE_FTS5')")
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
    escaped = term.replace('"', '""')
    return f'"{escaped}"'


class Search:
    def __init__(self, database: Database, table: str) -> None:
        self.database = database
        self.table = table
        self._counted: dict[str, int] = {}  # terms that were found; an old count only changes which rows come first

    def uses_fts(self) -> bool:
        if not wants_fts():
            return False
        sql = "SELECT 1 FROM sqlite_master WHERE name = ? AND sqlite_compileoption_used('ENABLE_FTS5')"
        return bool(self.database.rows(sql, [f"{self.table}_fts"]))

    def forget_removed(self) -> None:
        """FTS5 keeps a removed row's terms until its segments are merged."""
        fts = f"{self.table}_fts"
        if self.database.rows("SELECT 1 FROM sqlite_master WHERE name = ?", [fts]):
            self.database.rows(f"INSERT INTO {fts} ({fts}) VALUES ('optimize')")

    def size(self) -> int:
        (count,) = self.database.row(f"SELECT count(*) FROM {self.table}")
        return int(count)

    def span(self) -> int:
        """About its size, and at once however large it is."""
        ends = f"SELECT (SELECT max(n) FROM {self.table}) - (SELECT min(n) FROM {self.table}) + 1"
        return int(self.database.row(ends)[0] or 0)

    def holders(self, terms: Sequence[str], most: int) -> dict[str, list[int]]:
        """The rows that hold each term, unless more than `most` do. Without FTS5 only the newest rows are read."""
        if self.uses_fts():
            sql = f"SELECT rowid AS n FROM {self.table}_fts(?) LIMIT {most + 1}"
            wanted = map(_quoted, terms)
        else:
            newest = f"n > (SELECT max(n) FROM {self.table}) - {MOST_SCANNED}"
            sql = f"SELECT n FROM {self.table} WHERE {newest} AND instr(terms, ?)"
            wanted = map(padded, ([term] for term in terms))
        found = {}
        for term, pattern in zip(terms, wanted):
            count, rows = self.database.row(f"SELECT count(*), group_concat(n) FROM ({sql})", [pattern])
            if count <= most:
                found[term] = list(map(int, rows.split(","))) if count else []
        return found

    def frequencies(self, terms: Sequence[str]) -> dict[str, int]:
        """How many rows hold each term; an estimate for a very common one."""
        count = self._frequency_by_fts if self.uses_fts() else self._frequency_by_scan
        for term in terms:
            self._counted[term] = self._counted.get(term) or count(term)
        return {term: self._counted[term] for term in terms}

    def _frequency_by_scan(self, term: str) -> int:
        sql = f"SELECT count(*) FROM {self.table} WHERE instr(terms, ?)"
        (count,) = self.database.row(sql, [padded([term])])
        return int(count)

    def _frequency_by_fts(self, term: str) -> int:
        """Counting stops early, so that a hook's cost does not grow with the store. The rest is taken to be alike."""
        first_hits = f"SELECT rowid AS hit FROM {self.table}_fts(?) ORDER BY rowid LIMIT {MOST_RANKED + 1}"
        count, last_hit = self.database.row(f"SELECT count(*), max(hit) FROM ({first_hits})", [_quoted(term)])
        if count <= MOST_RANKED:
            return int(count)
        (lowest,) = self.database.row(f"SELECT min(n) FROM {self.table}")
        return int(count * self.span() // (last_hit - lowest + 1))

    def matching(
        self,
        columns: str,
        terms: Sequence[str],
        where: str,
        values: list[object],
        limit: int,
        most_ranked: int = MOST_RANKED,
    ) -> list[Any]:
        """The most promising rows that hold any of `terms`; the caller scores them."""
        frequencies = self.frequencies(terms)
        counts = {term: count for term, count in frequencies.items() if count}
        if not counts:
            return []
        if not self.uses_fts():
            return self._scan(columns, counts, where, values, limit)
        found: dict[int, Any] = {}
        for query, order in _searches(counts, most_ranked):
            sql = f"""SELECT n, {columns} FROM (SELECT rowid AS hit, rank FROM {self.table}_fts(?))
                CROSS JOIN {self.table} ON n = hit WHERE {where} ORDER BY {order} LIMIT ?"""
            for row_number, *selected in self.database.rows(sql, [query, *values, limit]):
                found[row_number] = selected
            if len(found) >= limit:
                break
        return list(found.values())[:limit]

    def _scan(self, columns: str, counts: dict[str, int], where: str, values: list[object], limit: int) -> list[Any]:
        """A row's promise is the sum of the rarities of the terms that it holds."""
        size = self.size()
        addends = []
        terms_and_rarities: list[object] = []
        for term, count in counts.items():
            rarity = math.log((size + 1) / count)
            addends.append("(instr(terms, ?) > 0) * ?")
            terms_and_rarities += [padded([term]), rarity]
        promise = " + ".join(addends)
        sql = f"""SELECT {columns} FROM (SELECT *, {promise} AS promise FROM {self.table})
            WHERE promise > 0 AND {where} ORDER BY promise DESC, length(terms), n DESC LIMIT ?"""
        return self.database.rows(sql, [*terms_and_rarities, *values, limit])


def _searches(counts: dict[str, int], most_ranked: int) -> list[tuple[str, str]]:
    """FTS5 queries and their orders, best first. Rows that hold only very common terms come by age, not by rank."""
    rare, common = _rare_and_common(counts, most_ranked)
    any_rare = " OR ".join(rare)
    if not common:
        return [(any_rare, BY_RANK)]
    searches = []
    if rare:
        any_common = " OR ".join(common)
        searches.append((f"({any_rare}) AND ({any_common})", BY_RANK))
        searches.append((any_rare, BY_RANK))
    all_common = " AND ".join(common)
    searches.append((all_common, NEWEST_FIRST))
    for term in common:
        searches.append((term, NEWEST_FIRST))
    return searches


def _rare_and_common(counts: dict[str, int], most_ranked: int) -> tuple[list[str], list[str]]:
    """The terms, quoted and rarest first. They count as rare for as long as all their rows can be ranked."""
    rare = []
    common = []
    rows_to_rank = 0
    for term in sorted(counts, key=lambda term: counts[term]):
        rows_to_rank += counts[term]
        if rows_to_rank <= most_ranked:
            rare.append(_quoted(term))
        else:
            common.append(_quoted(term))
    return rare, common
