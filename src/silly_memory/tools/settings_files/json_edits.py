"""Changing a JSON text in place. What did not change keeps its bytes, and undoing an addition restores the rest."""

from __future__ import annotations

import json
import re
from typing import Any

from silly_memory.tools.settings_files.commented_json import SPACE, as_plain_json
from silly_memory.tools.settings_files.json_container import Container, Member, Style

DEFAULT_INDENT = "  "


def edited(text: str, value: dict[str, Any]) -> str:
    """`text`, which holds an object or no value at all, with `value` as its value."""
    plain = as_plain_json(text)
    start = len(plain) - len(plain.lstrip(SPACE))
    end = len(plain.rstrip(SPACE))
    style = _style_of(text, plain[start:end])
    if not plain.strip(SPACE):
        return style.dump(value, margin="") + style.newline + text
    old_value = json.loads(plain)
    root = _changed(text[start:end], old_value, value, style, margin="")
    return text[:start] + root + text[end:]


def without_object(text: str) -> str:
    """Undoes `edited` on a text that had no value, once the object is empty again."""
    return re.sub(r"\A\{\}\r?\n", "", text)


def _style_of(text: str, root: str) -> Style:
    newline = "\r\n" if "\r\n" in text else "\n"
    indented = re.search(r'\n(?P<indent>[ \t]+)"', root)
    indent = indented["indent"] if indented else DEFAULT_INDENT
    is_one_line = "\n" not in root and '"' in root
    return Style(newline, indent, is_one_line)


def _changed(text: str, old: Any, new: Any, style: Style, margin: str) -> str:
    """The text of one value. `margin` is the indentation of the line on which it starts."""
    if old == new:
        return text
    is_container = isinstance(new, (dict, list))
    if not is_container or type(old) is not type(new):
        return style.dump(new, margin)
    container = Container(text, style, margin)
    if isinstance(new, dict):
        _change_object(container, old, new)
    else:
        _change_array(container, old, new)
    return container.text()


def _change_object(container: Container, old: dict[str, Any], new: dict[str, Any]) -> None:
    in_force = {member.key: member for member in container.members}  # of two with one key, the later counts
    for key, value in new.items():
        if key in old:
            _change_member(container, in_force[key], old[key], value)
        else:
            container.append(key, value)
    for member in reversed(container.members.copy()):
        if member.key not in new:
            container.remove(member)


def _change_array(container: Container, old: list[Any], new: list[Any]) -> None:
    placed = 0
    for position, member in enumerate(container.members.copy()):
        if _is_dropped(old[position:], new[placed:]):
            container.remove(member)
        else:
            before = old[position] if _keeps_order(old[position], new[placed]) else None
            _change_member(container, member, before, new[placed])
            placed += 1
    for value in new[placed:]:
        container.append(None, value)


def _keeps_order(old: Any, new: Any) -> bool:
    """An edit in place adds keys at the end. An entry that needs one earlier is written anew."""
    if not isinstance(old, dict) or not isinstance(new, dict):
        return True
    is_added = [key not in old for key in new]
    return is_added == sorted(is_added)


def _is_dropped(old: list[Any], new: list[Any]) -> bool:
    """Whether the first of `old` goes, rather than stays or turns into the first of `new`."""
    if not new:
        return True
    if len(old) <= len(new):
        return False
    wanted = new[0]
    return old[0] != wanted and wanted in old


def _change_member(container: Container, member: Member, old: Any, new: Any) -> None:
    margin = container.margin_of(member)
    member.value = _changed(member.value, old, new, container.style, margin)
