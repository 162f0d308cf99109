"""Claude Code: `projects/<slug>/<session>.jsonl`. Its records form a tree, which branches where the user rewound."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from silly_memory.system.jsonl import Record
from silly_memory.tools import claude_code
from silly_memory.tools.call import Call
from silly_memory.tools.claude_code import EDITORS, NAME
from silly_memory.tools.notices import answer, own_words
from silly_memory.tools.transcripts.base import (
    ASSISTANT,
    USER,
    Step,
    ToolUse,
    Transcript,
    TranscriptTurn,
    Warn,
    as_rewound,
    command_call,
    edit_call,
    notes_shown,
    plan_call,
    spoken,
)
from silly_memory.tools.transcripts.json_lines import as_dict, blocks, records, string_at, text_of, timestamp, value_at

NOT_SPOKEN = ("isSidechain", "isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isApiErrorMessage")
SHELLS = ("Bash", "PowerShell")
FAILURES = ("Exit code ", "Command timed out")  # any other error means that the command never ran
REFUSAL = "The user doesn't want to proceed with this tool use."
BEFORE_REASON = "the user said:\n"
AFTER_REASON = "\n\nNote: The user's next message"
# What the host itself writes in the place of a reason, when the user declines to answer its questions.
HOSTS_REASONS = ("The user wants to clarify these questions", "The user has indicated they have provided enough")
HOSTS_REMARK = "Tool loaded."
MOST_WAITING = 200
MOST_BETWEEN = 50


def paths() -> Iterator[Path]:
    for path in Path(claude_code.folder()).glob("projects/*/*.jsonl"):
        if not path.name.startswith("agent-"):
            yield path


def recognises(path: Path, opening: list[Record]) -> bool:
    return any("sessionId" in record and "type" in record for record in opening)


def read(path: Path, warn: Warn) -> Iterator[Transcript]:
    yield Transcript(NAME, _first_folder(path), spoken(_steps(path)))


def _first_folder(path: Path) -> str:
    for record in records(path):
        if folder := string_at(record, "cwd"):
            return folder
    return ""


def _steps(path: Path) -> Iterator[Step]:
    results = ToolResults()
    queue = PromptQueue()
    tree = _Tree()
    found: list[tuple[str, Step]] = []
    for record in records(path):
        tree.add(record)
        found += [(string_at(record, "uuid"), step) for step in _in_record(record, path.stem, results, queue)]
    rewound = tree.rewound()
    for record_id, step in found:
        yield from as_rewound([step]) if record_id in rewound else [step]
    yield from queue.taken


def _in_record(record: Record, session: str, results: ToolResults, queue: PromptQueue) -> Iterator[Step]:
    message = record.get("message")
    content = blocks(value_at(message, "content"))
    if any(map(record.get, NOT_SPOKEN)):
        queue.recorded(text_of(content))  # the host queues prompts of its own too
        return
    kind = record.get("type")
    if kind not in ("user", "assistant", "attachment", "queue-operation"):
        return
    attachment = record.get("attachment")
    turn = TranscriptTurn(
        session=string_at(record, "sessionId") or session,
        speaker=USER,
        text="",
        at=timestamp(record.get("timestamp")),
        key=string_at(record, "uuid"),
        branch="" if record.get("gitBranch") == "HEAD" else string_at(record, "gitBranch"),
        unattended=record.get("entrypoint") == "sdk-cli",
    )
    if kind == "assistant" and value_at(message, "model") != "<synthetic>":
        results.expect(content)
        if text := text_of(content):
            yield turn._replace(speaker=ASSISTANT, text=text)
    elif _has_tool_result(content):
        yield from results.steps(record, content, turn)
    elif kind == "user":
        prompt = text_of(content)
        queue.recorded(prompt)
        yield turn._replace(text=_if_typed(record, prompt))
    elif _is_queued_prompt(attachment):
        prompt = text_of(value_at(attachment, "prompt"))
        queue.recorded(prompt)
        yield turn._replace(text=_if_typed(attachment, prompt), aside=True)
    elif value_at(attachment, "type") == "file":
        yield from notes_shown(turn.session, string_at(attachment, "content", "file", "content"))
    elif kind == "queue-operation":
        queue.follow(record, turn)


class _Tree:
    """A rewind leaves no mark but that the next prompt follows what an earlier one had followed."""

    def __init__(self) -> None:
        self.parents: dict[str, str] = {}  # in the file's order
        self.prompts: set[str] = set()
        self.prompt_after: dict[str, str] = {}  # by its parent
        self.taken_back: set[str] = set()

    def add(self, record: Record) -> None:
        name = string_at(record, "uuid")
        if not name or name in self.parents or "parentUuid" not in record or record.get("isSidechain"):
            return
        start = f"start of {string_at(record, 'sessionId')}"
        parent = string_at(record, "parentUuid") or string_at(record, "logicalParentUuid")
        if not parent:
            parent = f"before {name}" if record.get("isCompactSummary") or record.get("subtype") else start
        self.parents[name] = parent
        if _is_prompt(record):
            self._take_back_rivals(parent)
            self.prompts.add(name)
            self.prompt_after[parent] = name

    def _take_back_rivals(self, above: str) -> None:
        """Records such as a `/model` may stand between a prompt and the place that it went back to."""
        for _ in range(MOST_BETWEEN):
            if rival := self.prompt_after.pop(above, ""):
                self.taken_back.add(rival)
            if above in self.prompts or above not in self.parents:
                return
            above = self.parents[above]

    def rewound(self) -> set[str]:
        found = set(self.taken_back)
        for name, parent in self.parents.items():
            if parent in found:
                found.add(name)
        return found


def _is_prompt(record: Record) -> bool:
    content = blocks(value_at(record, "message", "content"))
    if record.get("type") != "user" or any(map(record.get, NOT_SPOKEN)) or _has_tool_result(content):
        return False
    return bool(own_words(_if_typed(record, text_of(content))))


def _has_tool_result(content: list[object]) -> bool:
    return any(value_at(block, "type") == "tool_result" for block in content)


def _is_queued_prompt(attachment: object) -> bool:
    if value_at(attachment, "type") != "queued_command":
        return False
    return value_at(attachment, "commandMode") in ("prompt", None)


def _if_typed(record: object, prompt: str) -> str:
    """The prompt, or nothing if its record says that no person typed it."""
    origin = string_at(record, "origin", "kind")
    if value_at(record, "isMeta") or origin not in ("", "human"):
        return ""
    return prompt


class ToolResults:
    """Pairs each result with the use that it answers."""

    def __init__(self) -> None:
        self.uses: dict[str, Any] = {}

    def expect(self, content: list[Any]) -> None:
        for block in content:
            if value_at(block, "type") == "tool_use":
                self.uses[string_at(block, "id")] = block

    def steps(self, record: Record, content: list[Any], turn: TranscriptTurn) -> Iterator[Step]:
        """`turn` has the record's session, time and key."""
        said = []
        for number, block in enumerate(content):
            if value_at(block, "type") != "tool_result":
                said.append(_remark(block))
                continue
            use = self.uses.pop(string_at(block, "tool_use_id"), None)
            if call := _call(use, block, string_at(record, "cwd")):
                yield ToolUse(turn.session, call, turn.at, key=f"{turn.key} {number}")
            yield from notes_shown(turn.session, text_of(value_at(block, "content")))
            said.append(_reason(block))
            if value_at(use, "name") == "AskUserQuestion":
                said += _answers(record.get("toolUseResult"))
        said = [text for text in said if text]
        for number, text in enumerate(said):
            yield turn._replace(text=text, key=f"{turn.key} said {number}", aside=True)


def _call(use: object, result: object, cwd: str) -> Call | None:
    name = string_at(use, "name")
    arguments = value_at(use, "input")
    output = text_of(value_at(result, "content"))
    failed = bool(value_at(result, "is_error"))
    has_run = not failed or output.startswith(FAILURES)
    if name in SHELLS and has_run:
        return command_call(string_at(arguments, "command"), output, failed, cwd)
    if failed:
        return None
    if name in EDITORS:
        paths = [string_at(arguments, "file_path"), string_at(arguments, "notebook_path")]
        return edit_call(paths, cwd)
    return plan_call(name, arguments, output)


def _remark(block: object) -> str:
    """What the user added when approving a tool stands beside its result."""
    text = text_of([block])
    return "" if text == HOSTS_REMARK else text


def _reason(result: object) -> str:
    """What the user typed when refusing a tool. Output that only quotes such a refusal does not start with it."""
    if not value_at(result, "is_error"):
        return ""
    text = text_of(value_at(result, "content"))
    if not text.startswith(REFUSAL):
        return ""
    _, _, rest = text.partition(BEFORE_REASON)
    reason, _, _ = rest.partition(AFTER_REASON)
    return "" if reason.startswith(HOSTS_REASONS) else reason


def _answers(outcome: object) -> Iterator[str]:
    answers = as_dict(value_at(outcome, "answers"))
    for question in answers:
        choice = string_at(answers, question)
        notes = string_at(outcome, "annotations", question, "notes")
        said = [choice] if choice else []
        if notes and notes != choice:
            said.append(notes)
        yield answer(question, "\n".join(said))


class PromptQueue:
    """Prompts typed while the agent works. Some versions record one only as it enters and leaves their queue."""

    def __init__(self) -> None:
        self.waiting: list[TranscriptTurn] = []
        self.taken: list[TranscriptTurn] = []  # they were waiting when the agent took prompts in mid-turn

    def follow(self, record: Record, turn: TranscriptTurn) -> None:
        operation = record.get("operation")
        text = text_of(record.get("content"))
        words = own_words(text)
        is_command = words.startswith("/")  # it gets a record when it runs
        if operation == "enqueue" and words and not is_command:
            queued = turn._replace(text=words, key=f"queued {turn.at} {len(text)}", aside=True)
            self.waiting = [*self.waiting[-MOST_WAITING:], queued]
        elif operation == "remove" and text:
            self.taken += [prompt for prompt in self.waiting if prompt.text == words]
            self.waiting = [prompt for prompt in self.waiting if prompt.text != words]
        elif operation == "remove":  # older versions do not say which
            self.taken += self.waiting
            self.waiting = []
        elif operation == "popAll":  # the user took them back, to edit them
            self.waiting = []

    def recorded(self, prompt: str) -> None:
        """A prompt has a record of its own, which may join several queued ones."""
        if not self.waiting and not self.taken:
            return
        words = own_words(prompt)
        self.waiting = _missing_from(words, self.waiting)
        recent = self.taken[-MOST_WAITING:]
        self.taken[-MOST_WAITING:] = _missing_from(words, recent)


def _missing_from(text: str, prompts: list[TranscriptTurn]) -> list[TranscriptTurn]:
    """The prompts that do not stand in `text` as whole lines."""
    lines = f"\n{text}\n"
    return [prompt for prompt in prompts if f"\n{prompt.text}\n" not in lines]
