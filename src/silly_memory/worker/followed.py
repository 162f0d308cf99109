"""This machine's list of the tools' memory files that a store follows. A session's start reads it."""

from __future__ import annotations

from silly_memory.system import files, jsonl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.store.home import Store
    from silly_memory.system.jsonl import Record

# By each file's path: its `place` (the fields of a `MemoryFile`), its `signature`, and the `events` of its memories.
FILE = ".followed-memories.json"
SHAPES = {"place": list, "signature": str, "events": list}


def read(store: Store) -> dict[str, Record]:
    return {path: file for path, file in jsonl.read_state(store.file(FILE)).items() if _is_whole(file)}


def _is_whole(file: object) -> bool:
    return isinstance(file, dict) and all(isinstance(file.get(name), shape) for name, shape in SHAPES.items())


def save(store: Store, state: dict[str, Record]) -> None:
    files.write(store.file(FILE), jsonl.dump([state]), durable=False)


def has_changed(store: Store) -> bool:
    """Whether one was edited or deleted since the last turn."""
    return any(files.signature(path) != file["signature"] for path, file in read(store).items())
