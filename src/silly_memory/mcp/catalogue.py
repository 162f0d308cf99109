"""The tools that the server offers: their schemas, and checking a call against them."""

from __future__ import annotations

from silly_memory.actions.handles import Home, open_project
from silly_memory.errors import UsageError
from silly_memory.mcp import answers
from silly_memory.mcp.answers import LONGEST_OUTPUT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Schema = dict[str, Any]

CUT_NOTICE = "\n(cut at 4,000 characters; ask more narrowly)"
LONGEST_DROPPED_LINE = 400  # characters that a cut gives up in order to end with a whole line
TYPES = {"string": str, "integer": int, "boolean": bool}
READS = {"readOnlyHint": True}
WRITES = {"readOnlyHint": False, "destructiveHint": True, "idempotentHint": True}  # each can retire a fact


class CancelledError(Exception):
    """The client called a request off before it changed anything."""


class McpTool:
    """An argument without a default is required."""

    def __init__(self, answer: Callable[..., str], summary: str, hints: Schema, **arguments: Schema) -> None:
        self.answer = answer
        self.summary = summary
        self.hints = hints
        self.arguments = arguments

    def description(self, name: str) -> Schema:
        required = [argument for argument, schema in self.arguments.items() if "default" not in schema]
        return {
            "name": name,
            "description": self.summary,
            "inputSchema": {"type": "object", "properties": self.arguments, "required": required},
            "annotations": {**self.hints, "openWorldHint": False},
        }

    def call(self, folder: str, given: Schema, is_cancelled: Callable[[], bool]) -> str:
        from silly_memory.actions import connections

        values = {}
        for name, schema in self.arguments.items():
            values[name] = _checked(name, schema, given.get(name))
        with connections.closed_afterwards():
            project = open_project(folder)
            if not self.hints["readOnlyHint"]:
                connections.wait_for_other_writers(project)  # the wait in which a user is likeliest to give up
            if is_cancelled():
                raise CancelledError
            return self.answer(project, **values)


def _checked(name: str, schema: Schema, value: Any) -> Any:
    if value is None:
        value = schema.get("default")
    if value is None:
        raise UsageError(f"{name} is required")
    if isinstance(value, float) and value.is_integer():  # JSON has one kind of number
        value = int(value)
    if type(value) is not TYPES[schema["type"]]:
        raise UsageError(f"{name} must be of type {schema['type']}")
    if "enum" in schema and value not in schema["enum"]:
        choices = ", ".join(schema["enum"])
        raise UsageError(f"{name} must be one of {choices}")
    if isinstance(value, int) and "maximum" in schema:
        at_most_maximum = min(value, schema["maximum"])
        return max(at_most_maximum, schema["minimum"])
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    return value


def _text(description: str, **more: object) -> Schema:
    return {"type": "string", "description": description, **more}


def _choice(description: str, *choices: str) -> Schema:
    return _text(description, enum=list(choices), default=choices[0])


LIMIT = {"type": "integer", "minimum": 1, "maximum": 50, "default": 10}
ID = _text("An id that another memory tool showed")
BASIC = {
    "memory_recall": McpTool(
        answers.recall,
        "Search saved facts, past chats, commit messages, commands and error text. "
        "A query that only names a time, such as 'last week', lists that period's sessions.",
        READS,
        query=_text("Words, a question or an error"),
        limit=LIMIT,
        scope=_choice("workspace: this project and global memory; all: every project", "workspace", "all"),
        within=_choice("Where to look: saved facts, past conversations or both", "all", "facts", "history"),
        since=_text("Only from then on: 2026-03-04, 7d, yesterday, last week, March", default=""),
        until=_text("Only up to and including then", default=""),
    ),
    "memory_tasks": McpTool(
        answers.tasks,
        "List action items.",
        READS,
        status=_choice("Which to list", "open", "done", "all"),
        tag=_text("Only those with this tag", default=""),
        owner=_text("Only those whose owner contains this", default=""),
        all={"type": "boolean", "description": "Of every project", "default": False},
    ),
    "memory_add": McpTool(
        answers.add,
        "Save one lasting fact that the user stated, unless you were told how to take notes. "
        "It names similar facts, and retires only those that you give in `replaces`.",
        WRITES,
        text=_text("One sentence that stands alone"),
        scope=_choice("global: it holds in all the user's projects", "auto", "workspace", "global"),
        replaces=_text("The ids of facts that it outdates, parted by spaces", default=""),
        rule={"type": "boolean", "description": "It is about how the user wants you to work", "default": False},
        before=_text("Bring the rule up before this command or these files: git push, *.sql", default=""),
        folder=_text("It holds only in this folder of the project", default=""),
        until=_text("The last day on which it holds: 2027-03-01", default=""),
    ),
}
EXTRA = {
    "memory_get": McpTool(answers.get, "Read a fact or page in full, or a turn with its neighbours.", READS, id=ID),
    "memory_update": McpTool(answers.update, "Replace an outdated fact.", WRITES, id=ID, text=_text("The new fact")),
    "memory_forget": McpTool(answers.forget, "Delete a fact for good, when the user asks.", WRITES, id=ID),
    "memory_timeline": McpTool(
        answers.timeline,
        "List what happened around a date, an id or a file.",
        READS,
        anchor=_text("A date, a time like 'last week', an id or a file; empty for the latest", default=""),
        limit=LIMIT,
    ),
    "memory_graph": McpTool(answers.graph, "List the facts that are linked to one.", READS, id=ID),
    "memory_status": McpTool(answers.status, "Summarise this project's memory.", READS),
}


def offered(home: Home) -> dict[str, McpTool]:
    if home.settings["mcp_extra_tools"]:
        return BASIC | EXTRA
    return BASIC


def capped(text: str) -> str:
    if len(text) <= LONGEST_OUTPUT:
        return text
    head = text[: LONGEST_OUTPUT - len(CUT_NOTICE)]
    last_line_break = head.rfind("\n")
    end = max(last_line_break, len(head) - LONGEST_DROPPED_LINE)
    return head[:end] + CUT_NOTICE
