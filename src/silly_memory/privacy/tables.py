"""Secrets that stand under their name: in a table's column, or in a list below a heading."""

from __future__ import annotations

from silly_memory.privacy import values
from silly_memory.privacy.characters import ALPHANUMERIC, holds_any
from silly_memory.privacy.names import LIKELY, MAYBE, PASSWORD, SECRET, kind_of
from silly_memory.privacy.tokens import looks_random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from silly_memory.privacy.characters import Span

ALIGNED = "  "
SEPARATORS = ("|", "│", "┃", "\t", ",", ";", ALIGNED)
RULE = "-=+:|─━┼├┤╋┡┩╇ \t\r"
AROUND_A_CELL = " \t\r`*\"'"
IN_A_HEADING = ALPHANUMERIC + "_-./#() "
LIST_HEADINGS = ("passwords", "credentials", "creds", "secrets", "tokens", "api keys")
LONGEST_HEADING = 40
LONGEST_HEADER = 500


def find(text: str, needles: list[str]) -> Iterator[Span]:
    """Each line is read once, as a row of the table above it or as a new header, which holds one of `needles`."""
    lines = text.split("\n")
    start = 0
    separator, kinds, is_ruled = "", [""], False
    in_list = False
    for line, following in zip(lines, [*lines[1:], ""]):
        if (separator or in_list) and _is_rule(line):
            pass
        elif any(kinds) and len(cells := _cells(line, separator)) == len(kinds) and line.strip():
            for (at, cell), kind in zip(cells, kinds):
                if kind and _is_secret(cell, kind, is_sure=is_ruled or separator in ",;\t"):
                    yield start + at, start + at + len(cell)
        elif in_list and line.lstrip().startswith(("- ", "* ")):
            last = line.split()[-1].strip(AROUND_A_CELL)
            if _is_secret(last, SECRET, is_sure=False) and "/" not in last:
                yield start + line.rindex(last), start + line.rindex(last) + len(last)
        elif len(line) <= LONGEST_HEADER and holds_any(line.lower(), needles):
            is_ruled = _is_rule(following)
            separator, kinds = _header(line, is_ruled)
            in_list = line.strip("#*: \r").lower().endswith(LIST_HEADINGS)
        else:
            separator, kinds, in_list = "", [], in_list and not line.strip()
        start += len(line) + 1


def _is_rule(line: str) -> bool:
    return not line.strip(RULE) and len(line.strip()) > 2


def _header(line: str, is_ruled: bool) -> tuple[str, list[str]]:
    """The separator, and the kind of secret in each column."""
    separator = next(filter(line.strip().__contains__, SEPARATORS), "")
    is_code = separator in (",", ";") and separator + " " in line
    if not (separator or is_ruled) or is_code:
        return "", []
    separator = separator or "|"
    headings = [cell for _, cell in _cells(line, separator)]
    named = [heading for heading in headings if heading]
    if not is_ruled and (len(named) < 2 or any(map(_is_value, named))):
        return "", []
    return separator, [_kind(heading) for heading in headings]


def _is_value(cell: str) -> bool:
    """Or a type, as in the aligned fields of a struct."""
    if len(cell) > LONGEST_HEADING or cell.strip(IN_A_HEADING) or holds_any(cell, ":=*[<"):
        return True
    return values.is_unwordlike(cell) or (cell.lower() in values.NOT_VALUES and not _kind(cell))


def _kind(heading: str) -> str:
    if len(heading) > LONGEST_HEADING:
        return ""
    name, _, _ = heading.partition(" (")
    if name.lower() in ("pin", "pwd"):
        return PASSWORD
    return LIKELY if name.lower() == "pass" else kind_of(name.replace(" ", "_"), "")  # tests pass, too


def _cells(line: str, separator: str) -> list[tuple[int, str]]:
    """Where each starts, and its text."""
    found = []
    at = 0
    for written in line.split(separator):
        cell = written.strip(AROUND_A_CELL)
        if cell or separator != ALIGNED:
            found.append((at + written.find(cell), cell))
        at += len(written) + len(separator)
    return found


def _is_secret(cell: str, kind: str, is_sure: bool) -> bool:
    if not cell or values.is_placeholder(cell) or values.is_setting(cell) or values.is_variable_name(cell):
        return False
    if " " in cell:
        return kind == PASSWORD and is_sure and values.is_passphrase(cell.split())
    if kind == MAYBE:
        return looks_random(cell) and values.has_digit(cell)
    if kind == PASSWORD and is_sure:
        return cell.isascii() and len(cell) > 3 and not values.is_ordinary(cell) and not values.is_code(cell)
    return values.is_unwordlike(cell) and (kind == PASSWORD or not values.is_slug(cell))
