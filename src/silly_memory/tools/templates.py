"""Filling in the templates in shims/."""

from __future__ import annotations

import json
import re

from silly_memory import resources
from silly_memory.system import interpreters, shells
from silly_memory.tools import approvals

SKILLS = ("query-memory", "add-memory", "remove-memory", "init-memory", "tidy-memory")
PLACEHOLDER = re.compile(r"\{\{(?P<name>\w+)\}\}")


def render(name: str, *, command: str, python: str = "python3", **others: str) -> str:
    """`command` and `python` are paths; `others` go in as they are."""
    values = _for_batch(command, python) if _is_batch(name) else _for_others(command, python)
    values.update(others)
    return PLACEHOLDER.sub(lambda found: values[found["name"]], _template(name))


def _is_batch(name: str) -> bool:
    return name.endswith(".cmd")


def _template(name: str) -> str:
    """With the line ends that its reader needs, whatever a checkout made of them."""
    text = resources.read(f"shims/{name}").decode()
    text = text.replace("\r\n", "\n")
    if _is_batch(name):
        return text.replace("\n", "\r\n")
    return text


def _for_batch(command: str, python: str) -> dict[str, str]:
    return {"batch_command": shells.batch_path(command), "batch_python": shells.batch_path(python)}


def _for_others(command: str, python: str) -> dict[str, str]:
    return {
        "command": shells.program(command),
        "command_json": json.dumps(command),
        "reading_rules_json": json.dumps(" ".join(approvals.shell_rules(command)), ensure_ascii=False),
        "start_json": json.dumps(interpreters.starting(command)),
        # A launcher's shell lines are also a Python string, where a lone backslash would start an escape.
        "python": shells.sh_word(python).replace("\\", "'\"\\\\\"'"),
    }
