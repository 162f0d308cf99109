"""A count of what memory did for sessions. It holds no text."""

from __future__ import annotations

import os
import time

from silly_memory.system import files, jsonl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from silly_memory.store.home import Store

    Help = Literal["told", "offered", "briefed", "held back", "got round"]

FILE = "helped.jsonl"
EARLIER = "helped-earlier.jsonl"
LARGEST = 500_000  # bytes, or some 8,000 counts; then the file is set aside, in place of the one before it
KINDS = ("told", "offered", "briefed", "held back", "got round")


def add(store: Store, what: Help, count: int = 1, size: int = 0) -> None:
    """`size` is the bytes that it cost the session. A count that cannot be written is only missing.

    "told" counts the facts of a new session's pack. When a session is told again, that costs bytes but counts nothing.
    """
    path = store.file(FILE)
    try:
        if files.size(path) > LARGEST:
            os.replace(path, store.file(EARLIER))
        files.append(path, jsonl.dump([{"at": int(time.time()), "what": what, "count": count, "size": size}]))
    except OSError:
        pass


def since(store: Store, moment: float) -> dict[str, int]:
    """The total of each kind, of `bytes`, and of the `sessions` that were told any fact."""
    totals = dict.fromkeys((*KINDS, "sessions", "bytes"), 0)
    for name in (EARLIER, FILE):
        for record in jsonl.read(store.file(name)):
            at, what, count, size = (record.get(field, "") for field in ("at", "what", "count", "size"))
            if what in KINDS and all(isinstance(value, int) for value in (at, count, size)) and at >= moment:
                totals[what] += count
                totals["bytes"] += size
                totals["sessions"] += what == "told" and count > 0
    return totals
