"""What a tool's module provides. Only the type checker imports this."""

from __future__ import annotations

from typing import Any, Protocol

from silly_memory.tools.call import Call
from silly_memory.tools.settings_files.server_entry import ServerEntry
from silly_memory.tools.wiring import Wiring


class Tool(Protocol):
    NAME: str
    TITLE: str
    RULE: str  # the project's rule file that carries the pack, if the tool reads one
    RULE_HEAD: str  # what must stand above the pack in that file
    READS_RULE_AT_START: bool  # a rule written while a session starts may or may not be seen
    REPLAYS_CONTEXT: bool  # a resumed session still has what we told it
    # The files and folders of rules that it always reads, in a project or in `{folder}`. "A|B" is B if there is no A.
    INSTRUCTIONS: tuple[str, ...]
    FOLLOWS_IMPORTS: bool  # whether `@file.md` in one of those is read too
    PROJECT_VARIABLE: str  # names the folder that the session started in, if the tool sets one
    PROBE: dict[str, Any]  # a prompt event, as the tool would send it
    FOLDER: str  # where its settings are by default
    DENIED: tuple[str, ...]  # its settings and logins: patterns within that folder, or starting with ~

    def folder(self) -> str:
        """Where its settings are, given the environment."""

    def parse(self, payload: dict[str, Any]) -> Call | None:
        """None for an event that is not ours to handle."""

    def reply(self, payload: dict[str, Any], context: str, warning: str) -> dict[str, Any]:
        """The hook's output. `context` is for the model and `warning` for the user; either may be empty."""

    def refusal(self, reason: str, line: str) -> dict[str, Any]:
        """The output that holds a command back. `line` is for the user, if the tool does not show them the reason."""

    def wiring(self) -> Wiring: ...

    def server_entries(self) -> list[ServerEntry]:
        """What registers the MCP server in a project."""
