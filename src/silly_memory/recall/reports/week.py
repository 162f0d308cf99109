"""What memory did in the last seven days, for `status` and the viewer."""

from __future__ import annotations

import time
from collections.abc import Mapping

from silly_memory.store import lookup
from silly_memory.store.fact import DAY, RULE
from silly_memory.store.index.fact_index import RECALLED
from silly_memory.store.index.search import Filter
from silly_memory.store.log import helped
from silly_memory.store.project import Project

DAYS = 7


def start() -> float:
    return time.time() - DAYS * DAY


def counts(project: Project) -> dict[str, int]:
    """`told` and `session_bytes` are means for a session, and the rest are totals."""
    done = helped.since(project.store, start())
    sessions = max(1, done["sessions"])
    return {
        "learned": _learned(project),
        "rules": _learned(project, RULE),
        "sessions": done["sessions"],
        "told": round(done["told"] / sessions),
        "offered": done["offered"],
        "briefed": done["briefed"],
        "held_back": done["held back"],
        "got_round": done["got round"],
        "session_bytes": round(done["bytes"] / sessions),
    }


def _learned(project: Project, tag: str = "") -> int:
    recent = Filter(tag=tag, since=start())
    return sum(len(index.digests(RECALLED, recent)) for index in lookup.indexes(project))


def in_words(week: Mapping[str, int]) -> list[str]:
    """A phrase for each thing that happened."""

    def counted(name: str, noun: str) -> str:
        return f"{week[name]:,} {noun}{'' if week[name] == 1 else 's'}"

    rules = f", including {counted('rules', 'rule')}" if week["rules"] else ""
    phrases = {
        "learned": f"Learned {counted('learned', 'fact')}{rules}",
        "sessions": f"Told {counted('sessions', 'new session')} an average of {counted('told', 'fact')}",
        "offered": f"Offered {counted('offered', 'fact')} that a prompt or a file brought up",
        "briefed": f"Gave {counted('briefed', 'brief')} of earlier work",
        "held_back": f"Held back {counted('held_back', 'command')} to recall a rule",
        "got_round": f"Showed the way round {counted('got_round', 'known error')}",
        "session_bytes": f"Cost a session about {counted('session_bytes', 'byte')} of context",
    }
    return [phrase for name, phrase in phrases.items() if week[name]]
