import os
import subprocess

import pytest

from silly_memory import tools
from silly_memory.tools import templates
from silly_memory.tools.notices import own_words
from tests.support import posix_only
from tests.tools.payloads import payload

FAILED = {"kind": "tool", "command": "ls no-such-file"}
REPLY = "I added notes.txt."


@pytest.mark.parametrize(
    ("tool", "name", "expected"),
    [
        ("claude-code", "PostToolUseFailure", {**FAILED, "failed": True}),
        ("claude-code", "PostToolUse", {"command": "echo hello", "failed": False}),
        ("claude-code", "PostToolUse edit", {"edited": ["/home/dev/app/notes.txt"]}),
        ("claude-code", "SessionStart", {"kind": "start", "source": "startup"}),
        ("claude-code", "Stop", {"kind": "stop", "text": REPLY}),
        ("codex", "PostToolUse failed", {**FAILED, "failed": None}),
        ("codex", "PostToolUse edit", {"edited": ["notes.txt"], "command": ""}),
        ("codex", "UserPromptSubmit", {"kind": "prompt", "text": "add a notes file"}),
        ("copilot", "PostToolUse failed", {**FAILED, "failed": True}),
        ("copilot", "PostToolUse", {"command": "echo hello", "failed": False}),
        ("copilot", "SessionStart", {"kind": "start", "source": "startup"}),
        ("gemini", "AfterTool failed", {**FAILED, "failed": True}),
        ("gemini", "AfterTool", {"failed": False}),
        ("gemini", "AfterTool edit", {"edited": ["/home/dev/app/notes.txt"]}),
        ("gemini", "BeforeAgent", {"kind": "prompt", "unattended": True}),
        ("gemini", "AfterAgent", {"kind": "stop", "text": REPLY}),
        ("cursor", "postToolUseFailure", {**FAILED, "failed": True, "takes_context": True}),
        ("cursor", "afterFileEdit", {"edited": ["/home/dev/app/notes.txt"]}),
        ("cursor", "postToolUse", {"command": "echo hello", "failed": False, "takes_context": True}),
        ("cursor", "afterAgentResponse", {"kind": "reply", "text": REPLY}),
    ],
)
def test_captured_payloads(tool, name, expected):
    call = tools.load(tool).parse(payload(tool, name))
    assert os.path.abspath(call.folder) == os.path.abspath("/home/dev/app")
    assert {field: getattr(call, field) for field in expected} == expected


@pytest.mark.parametrize(("sent", "typed"), [('"say \\"hi\\""', 'say "hi"'), ('"a" or "b"', '"a" or "b"'), ('"', '"')])
def test_the_quotes_that_opencode_adds_are_taken_off(sent, typed):
    opencode = tools.load("opencode")
    assert opencode.parse({**opencode.PROBE, "prompt": sent}).text == typed


@pytest.mark.parametrize(
    ("prompt", "own"),
    [
        ("<ide_selection>x</ide_selection> explain", "explain"),
        ("<system-reminder>cut short", ""),
        ("what is a <system-reminder> tag?", "what is a <system-reminder> tag?"),
        ("fix <div>this</div>", "fix <div>this</div>"),
    ],
)
def test_own_words(prompt, own):
    assert own_words(prompt) == own


@pytest.mark.parametrize("folder", ["a b", "it's", 'q"""q', "back\\Name", "$(x) `y` {{tool}}", "é'''"])
@posix_only("sh")
def test_any_interpreter_path_survives_the_launcher(tmp_path, folder):
    python = tmp_path / folder / "python"
    python.parent.mkdir()
    python.write_text("#!/bin/sh\necho ran\n")
    python.chmod(0o755)
    script = templates.render("launcher", command="x", python=str(python), build="b", entry="cli")
    compile(script, "launcher", "exec")
    assert subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout == "ran\n"


def test_claude_codes_powershell_tool_is_a_shell():
    failure = {"hook_event_name": "PostToolUseFailure", "tool_name": "PowerShell", "tool_input": {"command": "gci"}}
    call = tools.load("claude-code").parse({**failure, "cwd": "/"})
    assert (call.command, call.failed) == ("gci", True)


@pytest.mark.parametrize(
    ("below", "is_heard"), [("memories_v2", False), ("memories/a", False), ("worktrees/memories", True)]
)
def test_the_job_that_tidies_codexs_own_memories_is_no_session(user_home, below, is_heard):
    event = payload("codex", "UserPromptSubmit", root=user_home / ".codex" / below)
    assert bool(tools.load("codex").parse(event)) == is_heard


def test_a_session_is_resumed_only_by_an_id_that_is_safe_to_paste():
    commands = [tools.resume_command(*named) for named in (("codex", "a-1"), ("codex", "a;b"), ("cursor", "a"))]
    assert commands == ["codex resume a-1", "", ""]
