"""The user's own prompts in a project's history, and the agent's replies to them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from silly_memory.store.home import Store
from silly_memory.store.index.turn_index import TurnIndex
from silly_memory.store.types import Event
from silly_memory.system.jsonl import Record

COLUMNS = "id, at, text, tool, session, terms"
TYPED = "speaker = 'user' AND NOT unattended"
SPOKEN = "+speaker IN ('user', 'assistant')"
ASKED = "+speaker NOT IN ('assistant', 'commit')"  # by anyone, as in a chat that a teammate committed
MOST_OF_A_SESSION = 300
SHORT_ID = 7  # characters that a model is shown


class PastPrompt(NamedTuple):
    id: str
    at: float
    text: str
    tool: str
    session: str
    terms: str


def of_session(store: Store, session: str, before: float) -> list[str]:
    """The texts, oldest first."""
    sql = "SELECT text FROM turns WHERE session = ? AND at < ? AND +speaker = 'user' ORDER BY at DESC LIMIT ?"
    rows = TurnIndex(store).read().database.rows(sql, [session, before, MOST_OF_A_SESSION])
    return [text for (text,) in reversed(rows)]


class Prompts:
    def __init__(self, index: TurnIndex) -> None:
        self.rows = index.database.rows

    def typed_ids(self) -> list[str]:
        """Of those that no script gave, newest first."""
        return [name for (name,) in self.rows(f"SELECT id FROM turns WHERE {TYPED} ORDER BY at DESC")]

    def typed(self, limit: int, since: float = 0.0) -> list[PastPrompt]:
        sql = f"SELECT {COLUMNS} FROM turns WHERE {TYPED} AND at > ? ORDER BY at DESC LIMIT ?"
        return [PastPrompt(*row) for row in self.rows(sql, [since, limit])]

    def sessions(self) -> list[Record]:
        """Each one's first and last time, and how many prompts, edits and commands history holds of it."""
        commands = dict(self.rows("SELECT session, count(*) FROM commands GROUP BY session"))
        edits = dict(self.rows("SELECT session, sum(edits) FROM files GROUP BY session"))
        sql = f"""SELECT session, tool, min(at), max(at), sum({ASKED}) FROM turns
            WHERE session != '' AND +speaker != 'commit' GROUP BY session"""
        found = [dict(zip(("id", "tool", "started", "ended", "prompts"), row)) for row in self.rows(sql)]
        return [{**one, "edits": edits.get(one["id"], 0), "commands": commands.get(one["id"], 0)} for one in found]

    def opening(self, session: str, limit: int) -> list[str]:
        """The texts of a session's first prompts."""
        sql = f"SELECT text FROM turns WHERE session = ? AND {ASKED} ORDER BY at, n LIMIT ?"
        return [text for (text,) in self.rows(sql, [session, limit])]

    def find(self, name: str) -> PastPrompt | None:
        """A typed prompt by its id, by a start of its id that no other has, or by its `ref`."""
        last = name + "~" if len(name) >= SHORT_ID else name
        select = f"SELECT {COLUMNS} FROM turns WHERE +{TYPED} AND"
        rows = self.rows(f"{select} id BETWEEN ? AND ? LIMIT 2", [name, last])
        rows = rows or self.rows(f"{select} ref = ? LIMIT 1", [name])
        return PastPrompt(*rows[0]) if len(rows) == 1 else None

    def short_id(self, prompt: PastPrompt) -> str:
        short = prompt.id[:SHORT_ID]
        return short if self.find(short) else prompt.id

    def without_notes(self, marker: str) -> list[str]:
        """The ids of the prompts whose reply lacks `marker`, newest first."""
        sql = f"""SELECT id, tool, session, speaker = 'user', speaker = 'assistant' AND text LIKE ? FROM turns
            WHERE {SPOKEN} ORDER BY +at DESC, n DESC"""
        found = []
        noted = set()
        for name, tool, session, is_prompt, has_marker in self.rows(sql, [f"%{marker}%"]):
            if has_marker:
                noted.add((tool, session))
            elif is_prompt and (tool, session) in noted:
                noted.remove((tool, session))
            elif is_prompt:
                found.append(name)
        return found

    def exchange(self, prompt_id: str) -> tuple[str, list[Event]]:
        """The reply before a prompt; and the prompt followed by its replies, or nothing if it is gone."""
        for session, at, number in self.rows("SELECT session, at, n FROM turns WHERE id = ?", [prompt_id]):
            select = f"SELECT id, at, speaker, text, tool FROM turns WHERE session = ? AND {SPOKEN}"
            values = [session, at, number]
            before = self.rows(f"{select} AND (at, n) < (?, ?) ORDER BY at DESC, n DESC LIMIT 1", values)
            first, *later = self.rows(f"{select} AND (at, n) >= (?, ?) ORDER BY at, n LIMIT 50", values)
            replies = next((place for place, row in enumerate(later) if row[2] == "user"), len(later))
            earlier = "".join(text for _, _, speaker, text, _ in before if speaker == "assistant")
            return earlier, [_event(row, session) for row in (first, *later[:replies])]
        return "", []


def _event(row: Sequence[object], session: str) -> Event:
    name, at, speaker, text, tool = map(str, row)
    event: Event = {"id": name, "at": float(at), "kind": "reply", "tool": tool, "session": session, "text": text}
    if speaker == "user":
        event["kind"] = "prompt"
    return event
