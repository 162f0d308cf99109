"""The derived index of one store's facts."""

from __future__ import annotations

from silly_memory.store.fact import STORED_FIELDS, Fact, digest, key
from silly_memory.store.index import mentions, search, terms
from silly_memory.store.index.database import Database, marks
from silly_memory.store.index.search import Filter, Search

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import Any

    from silly_memory.store.bank.tombstones import Tombstone
    from silly_memory.store.home import Store

FILE = "memory.sqlite"
VERSION = 3100 + terms.VERSION
COLUMNS = ", ".join(STORED_FIELDS)
SCHEMA = (
    f"CREATE TABLE facts (n INTEGER PRIMARY KEY, {COLUMNS}, key, digest, terms)",
    "CREATE UNIQUE INDEX facts_by_id ON facts (id)",
    "CREATE INDEX facts_by_key ON facts (key)",
    "CREATE INDEX facts_by_session ON facts (session)",
    "CREATE INDEX facts_by_digest ON facts (digest, status)",
    "CREATE INDEX facts_by_worth ON facts (status, kind, pinned, score, touched)",
    "CREATE TABLE mentions (name, fact, PRIMARY KEY (name, fact)) WITHOUT ROWID",
    "CREATE INDEX mentions_by_fact ON mentions (fact)",
    "CREATE TABLE tombstones (fingerprint PRIMARY KEY, length, opening, at)",
)
RECALLED = ("active", "done")
BATCH_ROWS = 1000
MOST_PARAMETERS = 999  # in an old SQLite


def _where(only: Filter | None, statuses: Sequence[str]) -> tuple[str, list[object]]:
    only = only or Filter()
    padded_tag = ""
    if only.tag:
        padded_tag = f" {only.tag.lstrip('#').lower()} "
    optional = {
        "kind = ?": only.kind,
        "instr(' ' || lower(tags) || ' ', ?)": padded_tag,
        "tool = ?": only.tool,
        "created >= ?": only.since,
        "created < ?": only.until,
    }
    conditions = [f"+status IN ({marks(statuses)})"]
    values: list[object] = list(statuses)
    for condition, value in optional.items():
        if value:
            conditions.append(condition)
            values.append(value)
    return " AND ".join(conditions), values


class FactIndex:
    def __init__(self, store: Store, path: str, wait: float) -> None:
        self.store = store
        self.database = Database(path, VERSION, wait)
        self.search = Search(self.database, "facts")

    def build(self, fill: Callable[[], object] = lambda: None) -> None:
        self.database.build([*SCHEMA, *search.schema("facts")], fill)

    def _fact(self, row: Sequence[Any]) -> Fact:
        fields = dict(zip(STORED_FIELDS, row))
        return Fact(**fields, scope=self.store.scope, store=self.store.id)

    def _select(self, rest: str, values: Sequence[object] = ()) -> list[Fact]:
        rows = self.database.rows(f"SELECT {COLUMNS} FROM facts {rest}", values)
        return [self._fact(row) for row in rows]

    def get(self, fact_id: str) -> Fact | None:
        found = self._select("WHERE id = ?", [fact_id])
        return found[0] if found else None

    def of_session(self, session: str) -> list[Fact]:
        """Those that were said or noted in it, in any status."""
        return self._select("WHERE session = ? ORDER BY created, n", [session])

    def with_ids(self, ids: Sequence[str]) -> list[Fact]:
        found = []
        for start in range(0, len(ids), MOST_PARAMETERS):
            some = ids[start : start + MOST_PARAMETERS]
            found += self._select(f"WHERE id IN ({marks(some)})", some)
        return found

    def with_text(self, text: str) -> list[Fact]:
        """Facts with this very text, in any status."""
        return self._select("WHERE key = ?", [key(text)])

    def all(self, statuses: Sequence[str] = (), only: Filter | None = None) -> list[Fact]:
        if not statuses:
            return self._select("ORDER BY created, n")
        where, values = _where(only, statuses)
        return self._select(f"WHERE {where} ORDER BY created, n", values)

    def stream(self) -> Iterator[Fact]:
        """Every fact, read a batch at a time."""
        sql = f"SELECT {COLUMNS}, n FROM facts WHERE n > ? ORDER BY n LIMIT {BATCH_ROWS}"
        last_number = 0
        while rows := self.database.rows(sql, [last_number]):
            yield from map(self._fact, rows)
            *_, last_number = rows[-1]

    def retired_since(self, moment: float, limit: int) -> list[Fact]:
        where = "WHERE status IN ('replaced', 'archived') AND changed >= ?"
        return self._select(f"{where} ORDER BY changed DESC LIMIT ?", [moment, limit])

    def latest(self, limit: int, only: Filter | None = None) -> list[Fact]:
        where, values = _where(only, RECALLED)
        return self._select(f"WHERE {where} ORDER BY created DESC, n DESC LIMIT ?", [*values, limit])

    def best(self, kind: str, limit: int) -> list[Fact]:
        order = "ORDER BY pinned DESC, score DESC, touched DESC"
        return self._select(f"WHERE status = 'active' AND kind = ? {order} LIMIT ?", [kind, limit])

    def marked(self) -> list[Fact]:
        """Active facts that have marks or a task's fields."""
        return self._select("WHERE status = 'active' AND tail != '' ORDER BY n")

    def guards(self) -> list[Fact]:
        return [fact for fact in self.marked() if fact.before]

    def rules(self) -> list[Fact]:
        may_be_one = "(tags LIKE '%rule%' OR tail LIKE '%before%')"
        return [fact for fact in self._select(f"WHERE status = 'active' AND {may_be_one} ORDER BY n") if fact.is_rule]

    def of_profile(self) -> list[Fact]:
        return self._select("WHERE status = 'active' AND origin = 'profile' ORDER BY n")

    def replaced_by(self, fact_id: str) -> list[Fact]:
        return self._select("WHERE status = 'replaced' AND replaced_by = ?", [fact_id])

    def replaced_keys(self) -> list[str]:
        return [text for (text,) in self.database.rows("SELECT key FROM facts WHERE status = 'replaced'")]

    def counts(self) -> dict[tuple[str, str], int]:
        """Facts by status and kind."""
        rows = self.database.rows("SELECT status, kind, count(*) FROM facts GROUP BY status, kind")
        return {(status, kind): count for status, kind, count in rows}

    def matching(
        self,
        words: Sequence[str],
        limit: int,
        only: Filter | None = None,
        statuses: Sequence[str] = RECALLED,
        most_ranked: int = search.MOST_RANKED,
    ) -> list[tuple[Fact, list[str]]]:
        """Facts that hold any of these terms, each with all of its own."""
        where, values = _where(only, statuses)
        rows = self.search.matching(f"{COLUMNS}, terms", words, where, values, limit, most_ranked)
        return [(self._fact(fields), own_terms.split()) for *fields, own_terms in rows]

    def containing(self, text: str, limit: int, only: Filter | None = None) -> list[Fact]:
        """Facts that hold this very phrase, in any case, newest first."""
        where, values = _where(only, RECALLED)
        test = "instr(plain(text || tail || ' ' || detail), plain(?))"
        return self._select(f"WHERE {where} AND {test} ORDER BY created DESC LIMIT ?", [*values, text, limit])

    def terms_by_id(self) -> dict[str, str]:
        """Each fact's terms, parted by spaces."""
        return dict(self.database.rows("SELECT id, terms FROM facts"))

    def digests(self, statuses: Sequence[str], only: Filter | None = None) -> set[str]:
        """The digests of the facts' texts, which their vectors are kept under."""
        where, values = _where(only, statuses)
        rows = self.database.rows(f"SELECT digest FROM facts WHERE {where}", values)
        return {text_digest for (text_digest,) in rows}

    def digest_of(self, fact_id: str) -> str:
        """Quicker for a short command than loading the library that makes digests."""
        for (text_digest,) in self.database.rows("SELECT digest FROM facts WHERE id = ?", [fact_id]):
            return str(text_digest)
        return ""

    def with_digests(self, digests: Sequence[str], statuses: Sequence[str], only: Filter | None = None) -> list[Fact]:
        where, values = _where(only, statuses)
        found = []
        for text_digest in digests:
            found += self._select(f"WHERE digest = ? AND {where}", [text_digest, *values])
        return found

    def naming(self, parts: Sequence[str] | None = None) -> list[Fact]:
        """Active facts that name, or hold in, a path that ends in one of `parts`; or any path."""
        narrowed = f"WHERE name IN ({marks(parts)})" if parts else ""
        return self._select(f"WHERE +status = 'active' AND id IN (SELECT fact FROM mentions {narrowed})", parts or ())

    def named_parts(self) -> list[str]:
        sql = "SELECT DISTINCT name FROM mentions JOIN facts ON id = fact WHERE +status = 'active'"
        return [name for (name,) in self.database.rows(sql)]

    def put(self, facts: Sequence[Fact]) -> None:
        self.remove(fact.id for fact in facts)
        places = marks((*STORED_FIELDS, "key", "digest", "terms"))
        insert = f"INSERT INTO facts ({COLUMNS}, key, digest, terms) VALUES ({places})"
        self.database.run(insert, map(_row, facts))
        named = []
        for fact in facts:
            for path in filter(None, (*mentions.paths(fact.text), fact.folder)):
                named.append((mentions.last_part(path), fact.id))
        self.database.run("INSERT OR IGNORE INTO mentions VALUES (?, ?)", named)

    def remove(self, ids: Iterable[str]) -> None:
        rows = [(fact_id,) for fact_id in ids]
        self.database.run("DELETE FROM facts WHERE id = ?", rows)
        self.database.run("DELETE FROM mentions WHERE fact = ?", rows)

    def purge(self) -> None:
        """Clear removed text out of FTS5's segments and the free pages. In place, since others have the file open."""
        if self.database.rows("SELECT 1 FROM sqlite_master WHERE name = 'facts_fts'"):
            self.database.rows("INSERT INTO facts_fts (facts_fts) VALUES ('rebuild')")
        self.database.rows("VACUUM")

    def tombstones(self) -> list[Tombstone]:
        rows = self.database.rows("SELECT * FROM tombstones")
        if not rows:
            return []
        from silly_memory.store.bank.tombstones import Tombstone

        return [Tombstone(*row) for row in rows]

    def set_tombstones(self, stones: Iterable[Tombstone]) -> None:
        self.database.run("DELETE FROM tombstones")
        rows = ((stone.fingerprint, stone.length, stone.opening, stone.at) for stone in stones)
        self.database.run("INSERT OR REPLACE INTO tombstones VALUES (?, ?, ?, ?)", rows)


def _row(fact: Fact) -> list[object]:
    stored = [getattr(fact, name) for name in STORED_FIELDS]
    searched = terms.of(f"{fact.lead_in} {fact.text}{fact.tail}\n{fact.detail}")
    return [*stored, key(fact.text), digest(fact.text), search.padded(searched)]
