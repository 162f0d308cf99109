"""Streaming JSON Lines, and taking values from records whose shape nobody promises."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from silly_memory.errors import SillyMemoryError
from silly_memory.store.log import sessions
from silly_memory.system import jsonl
from silly_memory.system.jsonl import Record
from silly_memory.tools import call

string_at = call.text

MEGABYTE = 1024**2
LONGEST_LINE = 8 * MEGABYTE
LARGEST_DOCUMENT = 100 * MEGABYTE
OPENING_LINES = 50
BUFFER_BYTES = 1 << 16
HEAD_BYTES = 4096
LATEST = 1e11  # in seconds the year 5138; a larger number counts milliseconds
MILLISECONDS_PER_SECOND = 1000
FRACTION_DIGITS = 6
SINCE_1970 = re.compile(r"\d{9,13}(\.\d+)?")
FRACTION = re.compile(r"(?<=:\d\d)[.,](?P<digits>\d+)")
SHORT_ZONE = re.compile(r"(?P<time_end>:\d\d(?:\.\d+)?) ?(?P<hours>[+-]\d\d):?(?P<minutes>\d\d)?$")


def numbered_records(path: Path) -> Iterator[tuple[int, Record | None]]:
    """Each line that is not blank: its number, and its object if it is one and within the cap."""
    with path.open("rb", buffering=BUFFER_BYTES) as file:
        number = 0
        while line := file.readline(LONGEST_LINE):
            number += 1
            if len(line) == LONGEST_LINE and not line.endswith(b"\n"):
                _skip_rest_of_line(file)
                yield number, None
            elif line := line.removeprefix(codecs.BOM_UTF8).strip():
                yield number, next(jsonl.parse([line]), None)


def _skip_rest_of_line(file: BinaryIO) -> None:
    while piece := file.readline(LONGEST_LINE):
        if piece.endswith(b"\n"):
            return


def records(path: Path) -> Iterator[Record]:
    return (record for _, record in numbered_records(path) if record)


def opening(path: Path) -> list[Record]:
    first_lines = islice(numbered_records(path), OPENING_LINES)
    return [record for _, record in first_lines if record]


def head(path: Path) -> str:
    """The start of a file, from its first character that is not blank."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(HEAD_BYTES).lstrip()


def text_lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        while line := file.readline(LONGEST_LINE):
            yield line.rstrip("\n")


def document(path: Path) -> Record:
    """A file that is one JSON object."""
    if path.stat().st_size > LARGEST_DOCUMENT:
        raise SillyMemoryError(f"{path} is over {LARGEST_DOCUMENT // MEGABYTE} MB")
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    return json_object(content.strip())


def value_at(value: Any, *names: str) -> Any:
    """What stands under these nested keys, or None if the value has another shape."""
    for name in names:
        if not isinstance(value, dict):
            return None
        value = value.get(name)
    return value


def as_dict(value: Any) -> Record:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def strings_in(value: Any) -> list[str]:
    return [item for item in as_list(value) if isinstance(item, str)]


def json_object(value: Any) -> Record:
    """The object that a string or a database's cell holds as JSON, or an empty one."""
    if isinstance(value, str):
        value = value.encode(errors="replace")
    if isinstance(value, bytes):
        return next(jsonl.parse([value]), {})
    return as_dict(value)


def blocks(content: Any) -> list[Any]:
    return content if isinstance(content, list) else [{"text": content}]


def text_of(content: Any) -> str:
    """The text of a message that is a string or a list of blocks. Reasoning, images and tool calls have none."""
    texts = []
    for block in blocks(content):
        kind = string_at(block, "type").lower()
        if kind not in ("", "text") or value_at(block, "thought"):
            continue
        if text := string_at(block, "text"):
            texts.append(text)
    return "\n".join(texts)


def timestamp(value: Any) -> float | None:
    """ISO 8601, or seconds or milliseconds since 1970."""
    if isinstance(value, str):
        value = _number_in(value)
    if type(value) not in (int, float):
        return None
    if 0 <= value < LATEST:
        return float(value)
    if LATEST <= value < LATEST * MILLISECONDS_PER_SECOND:
        return float(value / MILLISECONDS_PER_SECOND)
    return None


def _number_in(text: str) -> float | None:
    if SINCE_1970.fullmatch(text):
        return float(text)
    return sessions.moment(text) or sessions.moment(_in_pythons_spelling(text))


def _in_pythons_spelling(text: str) -> str:
    """Before 3.11, Python reads only the spellings that it writes itself."""
    text = text.strip().upper()
    text = FRACTION.sub(_full_fraction, text)
    return SHORT_ZONE.sub(_full_zone, text)


def _full_fraction(fraction: re.Match[str]) -> str:
    digits = fraction["digits"][:FRACTION_DIGITS]
    return "." + digits.ljust(FRACTION_DIGITS, "0")


def _full_zone(zone: re.Match[str]) -> str:
    time_end, hours, minutes = zone.groups(default="00")
    return f"{time_end}{hours}:{minutes}"
