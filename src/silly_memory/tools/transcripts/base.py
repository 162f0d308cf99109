"""What every reader returns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol, Union

from silly_memory.learn.note_lines import MARKER
from silly_memory.system.jsonl import Record
from silly_memory.tools import TOOLS, plans
from silly_memory.tools.call import TOOL, Call
from silly_memory.tools.notices import own_words

USER = "user"
ASSISTANT = "assistant"
SHOWN = ""  # the speaker of what the agent only saw. It is never kept, but a reply may repeat a secret or a note in it
# What marks the output of a command that the user ran with `!`.
SHELL_ESCAPES = ("I ran the following shell command:", "<bash-stdout>", "<user_shell_command>")
TICK = 0.001  # seconds
Warn = Callable[[str], None]


class TranscriptTurn(NamedTuple):
    session: str
    speaker: str
    text: str
    at: float | None
    key: str = ""  # names the message, and stays the same in a fork of the session
    ref: str = ""
    aside: bool = False  # typed while the agent worked, where no hook may have heard it
    branch: str = ""
    unattended: bool = False  # a script gave the prompt
    rewound: bool = False  # the user went back to before it


class ToolUse(NamedTuple):
    """A command that ran, an edit or a change of plan, as a hook would have been told of it."""

    session: str
    call: Call
    at: float | None
    key: str  # as for a turn


Step = Union[TranscriptTurn, ToolUse]


class Transcript(NamedTuple):
    tool: str
    folder: str  # where the session started, if the format says
    steps: Iterator[Step]  # nothing is opened until the first is asked for
    clue: str = ""  # where the format has no folder, something made from it; see `transcripts.clues`
    is_copy: bool = False  # another program's record of the tool's session, and poorer than the tool's own


class Reader(Protocol):
    def paths(self) -> Iterator[Path]:
        """The files that the tool has written on this machine."""

    def recognises(self, path: Path, opening: list[Record]) -> bool:
        """Whether a file that starts with these records has this format."""

    def read(self, path: Path, warn: Warn) -> Iterator[Transcript]:
        """The conversations in a file, without those of subagents."""


def command_call(command: str, output: str, failed: bool | None, cwd: str = "") -> Call:
    return Call(TOOL, command=command, output=output, failed=failed, cwd=cwd)


def edit_call(paths: Iterable[str], cwd: str = "") -> Call:
    return Call(TOOL, edited=[path for path in paths if path], cwd=cwd)


def plan_call(name: str, arguments: object, result: object = None) -> Call | None:
    changes = plans.read(name, arguments, result)
    return Call(TOOL, plan=changes) if changes else None


def notes_shown(session: str, result: str) -> Iterator[TranscriptTurn]:
    """The result of a tool, or an attachment, if it holds what a reply could pass off as its own note."""
    if MARKER in result.lower():
        yield TranscriptTurn(session, SHOWN, result, None)


def as_rewound(steps: Iterable[Step]) -> list[Step]:
    """Commands and edits did happen, so they stay as they are."""
    return [step if isinstance(step, ToolUse) else step._replace(rewound=True) for step in steps]


def tool_called(title: str) -> str:
    """Our name for a tool that another program calls "Claude Code" or "gemini-cli", or an empty one."""
    for name in TOOLS:
        if _first_word(name) == _first_word(title):
            return name
    return ""


def _first_word(name: str) -> str:
    words = name.lower().replace("-", " ")
    first, _, _ = words.partition(" ")
    return first


def in_sequence(steps: Iterable[Step], start: float) -> Iterator[Step]:
    """For a format with few times or ids. Each turn comes after the one before, and is known by its words."""
    turns = [step for step in steps if isinstance(step, TranscriptTurn)]
    known_times = (turn.at for turn in turns if turn.at)
    latest = next(known_times, start) - TICK
    repeats: Counter[str] = Counter()
    for turn in turns:
        repeats[turn.text] += 1
        latest = max(turn.at or 0, latest + TICK)
        occurrence = repeats[turn.text]
        key = turn.key or f"{turn.session} {turn.speaker} {occurrence} {turn.text}"
        yield turn._replace(at=latest, key=key)


def spoken(steps: Iterable[Step]) -> Iterator[Step]:
    """What the hooks would have kept: tool uses, the user's own words, and the last reply before the next prompt."""
    reply = None
    for step in steps:
        if isinstance(step, ToolUse) or step.speaker == SHOWN:
            yield step
        elif step.speaker == USER:
            if reply and not step.aside:
                yield reply
                reply = None
            words = own_words(step.text)
            if any(escape in step.text for escape in SHELL_ESCAPES):
                yield step._replace(speaker=SHOWN)
            elif MARKER not in words.lower():
                yield from notes_shown(step.session, step.text)  # as in an attached file
            if words:
                yield step._replace(text=words)
        elif step.text.strip():
            reply = step
    if reply:
        yield reply
