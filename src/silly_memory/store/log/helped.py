"""A count of what memory did for sessions. It holds no text."""

from __future__ import annotations

import time

from silly_memory.system import files, jsonl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from silly_memory.store.home import Store

    Help = Literal["told", "offered", "briefed", "held back", "got round"]

FILE = "helped.jsonl"


def add(store: Store, what: Help, count: int = 1, size: int = 0) -> None:
    """`size` is the bytes that it cost the session. A count that cannot be written is only missing."""
    try:
        files.append(
            store.file(FILE), jsonl.dump([{"at": int(time.time()), "what": what, "count": count, "size": size}])
        )
    except OSError:
        pass
