"""One run of a hook, in no tool's terms."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

START, SUBAGENT, PROMPT, TOOL, REPLY, STOP, COMPACT, END = (
    *("start", "subagent", "prompt", "tool"),
    *("reply", "stop", "compact", "end"),
)


class Call:
    kind: str = ""
    session: str = ""
    folder: str = ""  # where the session started, which decides the project
    own_marker_wins: bool = False  # the folder was opened as a project, even if it lies in a repository
    cwd: str = ""  # where the agent is now
    agent: str = ""  # a subagent's id
    source: str = ""  # of a start: "startup", "resume" or "compact"
    text: str = ""  # the prompt, or the reply that came with a stop
    command: str = ""
    output: str = ""
    failed: bool | None = None  # None where the tool does not say
    edited: Sequence[str] = ()
    read: Sequence[str] = ()
    takes_context: bool = True  # whether the model will see what the hook prints

    def __init__(self, **fields: Any) -> None:
        self.__dict__.update(fields)


def text(payload: object, *keys: str) -> str:
    """The string under these nested keys, or an empty one if the payload has another shape."""
    for key in keys:
        payload = payload.get(key) if isinstance(payload, dict) else None
    return payload if isinstance(payload, str) else ""


def paths(*found: str) -> list[str]:
    return [path for path in found if path]
