"""The hook format that several tools have in common."""

from __future__ import annotations

import os
import time

from silly_memory.system import jsonl
from silly_memory.tools import call
from silly_memory.tools.call import Call, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

KINDS: dict[str, call.CallKind] = {
    "SessionStart": call.START,
    "SubagentStart": call.SUBAGENT,
    "UserPromptSubmit": call.PROMPT,
    "PreToolUse": call.BEFORE,
    "PostToolUse": call.TOOL,
    "Stop": call.STOP,
    "PreCompact": call.COMPACT,
    "SessionEnd": call.END,
}
SOURCES = {"resume": "resume", "fork": "resume", "compact": "compact", "clear": "clear"}
PATCHED = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
PLANNER_WORDS = ("todo", "plan", "task", "sql")  # a tool that keeps a plan has one in its name


def parse(payload: dict[str, Any], kinds: dict[str, call.CallKind], folder: str | None = None) -> Call | None:
    kind = kinds.get(text(payload, "hook_event_name"))
    if not kind:
        return None
    text_key = "prompt" if kind == call.PROMPT else "last_assistant_message"
    return Call(
        kind=kind,
        session=text(payload, "session_id"),
        folder=folder or text(payload, "cwd"),
        cwd=text(payload, "cwd"),
        agent=text(payload, "agent_id"),
        plan=plan(payload),
        source=SOURCES.get(text(payload, "source"), "startup"),
        text=text(payload, text_key),
    )


def plan(payload: dict[str, Any]) -> list[tuple[str, str]]:
    """What a tool event does to the agent's plan. Most are settled by the tool's name alone."""
    name = text(payload, "tool_name")
    if not any(word in name.lower() for word in PLANNER_WORDS):
        return []
    from silly_memory.tools import plans

    return plans.read(name, payload.get("tool_input"), payload.get("tool_response"))


def reply(payload: dict[str, Any], context: str, warning: str) -> dict[str, Any]:
    output: dict[str, Any] = {}
    if context:
        output["hookSpecificOutput"] = {"hookEventName": payload["hook_event_name"], "additionalContext": context}
    if warning:
        output["systemMessage"] = warning
    return output


def refusal(reason: str, line: str) -> dict[str, Any]:
    decision = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": decision, "systemMessage": line}


def with_warning(context: str, warning: str) -> str:
    """For a tool with no field that reaches the user: the agent is asked to pass the warning on."""
    if not warning:
        return context
    return f"{context}\nTell the user: {warning}".lstrip("\n")


def json_result(result: object, exit_key: str) -> tuple[str, bool | None]:
    """A command's output and whether it failed, from a result that is a JSON object or the text of one."""
    if isinstance(result, str):
        line = result.encode(errors="replace")
        result = next(jsonl.parse([line]), result)
    if not isinstance(result, dict):
        return text(result), None
    parts = [text(result, key) for key in ("output", "stdout", "stderr", "error")]
    output = "\n".join(part for part in parts if part)
    code = result.get(exit_key)
    if not isinstance(code, int):
        return output, None
    return output, code != 0


def patched_files(patch: str) -> list[str]:
    """The paths in a patch of the kind that GPT models write."""
    paths = []
    for line in patch.split("\n"):
        if line.startswith(PATCHED):
            _, _, path = line.partition(": ")
            paths.append(path.strip())
    return paths


def end_of_file(path: str, length: int) -> bytes:
    """Of a transcript, which may not be there yet."""
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        file.seek(max(0, os.path.getsize(path) - length))
        return file.read(length)


def stamp(moment: float) -> str:
    """As transcripts write a time. Two of these compare as text."""
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(moment)) + f".{int(moment % 1 * 1000):03}Z"


def probe(event: str) -> dict[str, Any]:
    return {"hook_event_name": event, "session_id": "probe", "cwd": "/", "prompt": "probe"}
