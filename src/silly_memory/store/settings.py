"""The settings in config.json. Keys that we do not know stay in the file."""

from __future__ import annotations

import os

from silly_memory.errors import SillyMemoryError
from silly_memory.privacy.paths import DEFAULT_DENYLIST
from silly_memory.system import files, jsonl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# name: (default, meaning)
KNOWN: dict[str, tuple[Any, str]] = {
    "tools": ([], "the wired agent tools; set by install"),
    "mcp": (False, "register the MCP server in each project; set by install"),
    "mcp_extra_tools": (False, "also offer get, update, forget, timeline, graph and status over MCP"),
    "no_torch": (False, "never load sentence-transformers; set by install --no-torch"),
    "learning": ("auto", "auto: keep what is sure; review: propose only; explicit: keep only what is asked for"),
    "prompt_recall": (True, "offer relevant facts with a prompt"),
    "file_recall": (True, "offer a fact when the agent touches a file that it names"),
    "notes": ("auto", "auto: ask the agent for notes, unless the run is non-interactive; always; off"),
    "ask_agent": (True, "ask the agent whether words that you keep repeating are a standing wish"),
    "guards": (True, "hold a command back, once a session, when a rule is about it"),
    "tidy": ("off", "auto: after about 50 new prompts, send them to an agent program to find your habits; off"),
    "tidy_with": ("", "the agent program for that; by default the first one that is installed"),
    "sync_history": (False, "sync prompts and replies too, and not only facts"),
    "extractor_command": ("", "a language-model command that finds facts in prompts; needs MEMORY_ALLOW_NETWORK=1"),
    "embedding_url": ("", "an OpenAI-compatible /v1/embeddings to use in place of the built-in model"),
    "embedding_model": ("", "the name of the model to ask that server for"),
    "history_days": (365, "days that prompts and replies are kept"),
    "activity_days": (30, "days that edits and commands are kept"),
    "path_denylist": (list(DEFAULT_DENYLIST), "paths whose edits and output are never captured"),
}
CHOICES = {"learning": ("auto", "review", "explicit"), "notes": ("auto", "always", "off"), "tidy": ("off", "auto")}
SHAPES = {bool: "true or false", int: "a whole number above 0", str: "text", list: "a list of strings"}


def problem(name: str, value: object) -> str | None:
    """Why `value` cannot be the setting `name`, if it cannot."""
    default, _ = KNOWN[name]
    if name in CHOICES and value not in CHOICES[name]:
        return f"{name} must be one of {', '.join(CHOICES[name])}"
    shape = type(default)
    if not _has_shape(value, shape):
        return f"{name} must be {SHAPES[shape]}"
    return None


def _has_shape(value: object, shape: type) -> bool:
    if type(value) is not shape:
        return False
    if type(value) is int:
        return value > 0
    if isinstance(value, list):
        return all(isinstance(item, str) for item in value)
    return True


class Settings:
    def __init__(self, path: str) -> None:
        self.path = path
        self.stored = jsonl.read_object(path)

    def __getitem__(self, name: str) -> Any:
        default, _ = KNOWN[name]
        value = self.stored.get(name, default)
        if reason := problem(name, value):
            raise SillyMemoryError(f"{self.path}: {reason}")
        return value

    def save(self, name: str, value: object) -> None:
        self.stored[name] = value
        files.write(os.path.realpath(self.path), jsonl.pretty(self.stored))
