"""The notes that a session was shown, by a tool's output or a paste. The agent that repeats one has not written it."""

from __future__ import annotations

import os
import re
import zlib

from silly_memory.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from silly_memory.store.home import Store

AFTER_MARKER = r"(?is)memory notes?(?=(.{0,300}))"
WORDS = 10  # that tell one note from another
MOST_NOTES = 1000  # in one output


def record(store: Store, session: str, shown: object) -> None:
    """`shown` is a text, or a JSON value that holds texts. Only checksums are kept."""
    if marks := {mark for text in _texts(shown) for mark in marks_in(text)}:
        os.makedirs(store.file("live"), exist_ok=True)
        files.append(_path(store, session), " ".join(marks).encode() + b"\n")


def recorded(store: Store, session: str) -> set[str]:
    return set(files.read_words(_path(store, session)))


def marks_in(text: str) -> set[str]:
    """One for each way in which a note in `text` could end, since a reply may repeat only its first words."""
    found: set[str] = set()
    for following in re.findall(AFTER_MARKER, text)[:MOST_NOTES]:
        words = _words(following)
        found.update(_mark(words[:length]) for length in range(1, len(words) + 1))
    return found


def mark_of(line: str) -> str:
    return _mark(_words("".join(re.findall(AFTER_MARKER, line)[:1])))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())[:WORDS]


def _mark(words: list[str]) -> str:
    return f"{zlib.crc32(' '.join(words).encode(errors='replace')):x}"


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value.replace("\\n", "\n")  # some tools give their result as the text of a JSON value
    elif isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _path(store: Store, session: str) -> str:
    return store.file("live", f"{files.safe_name(session)}.shown")
