"""The time by which a store expires things. A clock can be wrong, so no single reading of it may destroy anything.

A reading counts from the next day of use on. One that lies far from the last counts only after several such days.
"""

from __future__ import annotations

import os
import time

from silly_memory.store.fact import DAY, day
from silly_memory.store.home import HeldLock, Store
from silly_memory.system import files, jsonl
from silly_memory.system.jsonl import Record

FILE = ".clock.json"
LONGEST_STEP = 14 * DAY
DAYS_TO_BELIEVE = 3


def agreed(store: Store) -> float:
    """A moment that has passed by two readings. For a store that has none yet, nothing has."""
    saved = jsonl.read_state(store.file(FILE)).get("agreed")
    return min(time.time(), saved) if saved and jsonl.is_time(saved) else 0.0


def today(store: Store) -> str:
    """The day to file under. What arrives while the clock is far behind must not seem old once it is right."""
    now = time.time()
    believed = _believed(store, jsonl.read_state(store.file(FILE)))
    return day(believed if believed > now + LONGEST_STEP else now)


def _believed(store: Store, state: Record) -> float:
    """The first reading is the time at which the store was made."""
    if jsonl.is_time(state.get("believed")):
        return float(state["believed"])
    return os.path.getmtime(store.file(".format")) if os.path.exists(store.file(".format")) else time.time()


def read(held: HeldLock) -> float:
    """Take today's reading, and return the agreed time."""
    path = held.store.file(FILE)
    state = jsonl.read_state(path)
    now = time.time()
    if state.get("day") != day(now):
        believed = _believed(held.store, state)
        doubted = [at for at in state.get("doubted") or () if jsonl.is_time(at) and at < now]
        is_near = abs(now - believed) <= LONGEST_STEP
        if is_near or len(doubted) >= DAYS_TO_BELIEVE:
            state = {"agreed": min(now, believed if is_near else doubted[-1]), "believed": now}
        else:
            state = {"agreed": min(now, believed), "believed": believed, "doubted": [*doubted, now]}
        files.write(path, jsonl.dump([{**state, "day": day(now)}]), durable=False)
    return agreed(held.store)
