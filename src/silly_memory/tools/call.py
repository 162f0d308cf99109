"""One run of a hook, in no tool's terms."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Final, Literal, TypedDict

    from typing_extensions import Unpack

    CallKind = Literal["start", "subagent", "prompt", "before", "tool", "reply", "stop", "compact", "end"]

    class CallFields(TypedDict, total=False):
        """The keyword arguments that make a `Call`."""

        session: str
        folder: str
        own_marker_wins: bool
        cwd: str
        agent: str
        source: str
        text: str
        command: str
        output: str
        failed: bool | None
        edited: Sequence[str]
        read: Sequence[str]
        plan: Sequence[tuple[str, str]]
        takes_context: bool
        unattended: bool
        transcript: str


START: Final = "start"
SUBAGENT: Final = "subagent"
PROMPT: Final = "prompt"
BEFORE: Final = "before"  # a shell command is about to run
TOOL: Final = "tool"
REPLY: Final = "reply"
STOP: Final = "stop"
COMPACT: Final = "compact"
END: Final = "end"


class Call:
    session: str = ""
    folder: str = ""  # where the session started, which decides the project
    own_marker_wins: bool = False  # the folder was opened as a project, even if it lies in a repository
    transcript: str = ""  # the file in which the tool keeps this session, if it says
    cwd: str = ""  # where the agent is now
    agent: str = ""  # a subagent's id
    source: str = ""  # of a start: "startup", "resume", "clear" or "compact"
    text: str = ""  # the prompt, or the reply that came with a stop
    command: str = ""
    output: str = ""
    failed: bool | None = None  # None where the tool does not say
    edited: Sequence[str] = ()
    read: Sequence[str] = ()
    plan: Sequence[tuple[str, str]] = ()  # what `plans.read` gives
    shown: object = None  # a paste or a whole tool event, if it may hold a `Memory note` line
    takes_context: bool = True  # whether the model will see what the hook prints
    unattended: bool = False  # the tool marks this run as non-interactive
    has_compacted_since: Callable[[float], bool] | None = None  # where no event marks the end of a compaction
    announces_compaction: bool = True  # whether an event marks its beginning

    def __init__(self, kind: CallKind, **fields: Unpack[CallFields]) -> None:
        self.kind = kind
        self.__dict__.update(fields)


def text(payload: object, *keys: str) -> str:
    """The string under these nested keys, or an empty one if the payload has another shape."""
    for key in keys:
        if not isinstance(payload, dict):
            return ""
        payload = payload.get(key)
    return payload if isinstance(payload, str) else ""


def paths(*found: str) -> list[str]:
    return [path for path in found if path]
