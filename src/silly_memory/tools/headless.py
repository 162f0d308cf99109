"""How each agent program answers one question from standard input, with no tools and no session kept where it can."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from silly_memory.system import files
from silly_memory.tools import codex

CODEX_FEATURES = (
    "shell_tool", "unified_exec", "view_image", "multi_agent", "apps", "plugins", "goals", "hooks",
    "image_generation", "browser_use", "computer_use", "sleep_tool", "tool_suggest", "skill_search",
)  # fmt: skip
CODEX_SETTINGS = (
    'web_search="disabled"',
    'approval_policy="never"',
    "tools.update_plan.enabled=false",
    "tools.experimental_request_user_input.enabled=false",
)
TOML_TOKEN = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}' r"|'''.*?'{3,5}"  # long strings
    r'|"(?:\\.|[^"\\\n])*"' r"|'[^'\n]*'"
    r"|#[^\n]*|[\w-]+|[][{}=,\n]",
    re.DOTALL,
)  # fmt: skip
# OpenCode offers its skill tool even to an agent that is denied everything.
OPENCODE_PLUGIN = """export default {
  id: "no-tools",
  async setup(ctx) {
    await ctx.session?.hook?.("context", async ({ tools }) => Object.keys(tools).forEach((name) => delete tools[name]))
  },
}
"""


@dataclass(frozen=True)
class Headless:
    words: list[str]
    files: dict[str, str] = field(default_factory=dict)  # that it needs in the folder where it runs


def _claude_code() -> Headless:
    no_tools = ["--tools", "", "--strict-mcp-config", "--disable-slash-commands"]
    return Headless(["claude", "-p", *no_tools, "--no-session-persistence"])


def _codex() -> Headless:
    """No setting takes its patch tool away, but the read-only sandbox refuses every patch."""
    words = ["codex", "exec", "--skip-git-repo-check", "--ephemeral", "--sandbox", "read-only"]
    for setting in CODEX_SETTINGS:
        words += ["-c", setting]
    for feature in CODEX_FEATURES:
        words += ["-c", f"features.{feature}=false"]
    # In one table, because Codex splits the key of a setting at every dot, even in quotes.
    if servers := ",".join(f"{name}={{enabled=false}}" for name in _codex_servers()):
        words += ["-c", f"mcp_servers={{{servers}}}"]
    return Headless([*words, "-"])


def _codex_servers() -> list[str]:
    """Their names as TOML keys. Codex refuses to start if one of them is no server of its own."""
    config = files.read_bytes(os.path.join(codex.folder(), "config.toml")).decode(errors="replace")
    names = {}
    for table, *inner in _toml_keys(config):
        if table.strip("\"'") == "mcp_servers" and inner:
            names[inner[0].strip("\"'")] = inner[0]
    return list(names.values())


def _toml_keys(toml: str) -> Iterator[list[str]]:
    """The whole path of each table and key, with the quotes as written. Python 3.9 has no reader for TOML."""
    table: list[str] = []
    key: list[str] = []  # whose value is being read
    opened: list[list[str]] = []  # the key of each inline table or array that is still open
    words: list[str] = []
    for token in TOML_TOKEN.findall(toml):
        if token[0] not in "[]{}=,\n#":
            words.append(token)
            continue
        if token == "=" and words:
            key = [*(opened[-1] if opened else table), *words]
            yield key
        elif token in "[{" and key:
            opened.append(key)
        elif token in "]}" and opened:
            key = opened.pop()
        elif token == "]" and words:
            table = words
            yield table
        elif token == "\n" and not opened:
            key = []
        words = []


def _gemini() -> Headless:
    policy = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'
    no_tools = ["--policy", "no-tools.toml", "--extensions", "none", "--allowed-mcp-server-names", "none"]
    words = ["gemini", "--skip-trust", *no_tools, "--prompt", "Answer as asked."]
    return Headless(words, {"no-tools.toml": policy})


def _opencode() -> Headless:
    agent = {"mode": "primary", "permission": {"*": "deny"}}
    words = ["opencode", "run", "--standalone", "--title", "distill", "--agent", "distill"]
    config = json.dumps({"agent": {"distill": agent}})
    return Headless(words, {"opencode.json": config, ".opencode/plugins/no-tools.js": OPENCODE_PLUGIN})


def _copilot() -> Headless:
    no_tools = ["--available-tools", "none", "--disable-builtin-mcps", "--no-custom-instructions", "--no-ask-user"]
    return Headless(["copilot", "--silent", "--no-remote-export", *no_tools])


# Hermes is not here: it takes a question only as an argument, which other users of the machine could read.
# By the tool's name, in the order in which they are tried.
HEADLESS: dict[str, Callable[[], Headless]] = {
    "claude-code": _claude_code,
    "codex": _codex,
    "gemini": _gemini,
    "opencode": _opencode,
    "copilot": _copilot,
}
