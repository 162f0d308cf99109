import pytest

from silly_memory.tools import copilot


def parse(event, **fields):
    return copilot.parse({"hook_event_name": event, "session_id": "main", "cwd": "/app", **fields})


def test_an_event_that_is_not_ours_is_passed_over():
    assert parse("Notification") is None


def test_the_start_of_a_subagent_comes_without_a_name_and_belongs_to_its_parent():
    call = parse("", session_id="child", agent_id="child", parent_agent_id="main")
    assert (call.kind, call.session, call.agent) == ("subagent", "main", "child")


def test_the_project_is_the_folder_that_copilot_names(monkeypatch):
    monkeypatch.setenv("COPILOT_PROJECT_DIR", "/project")
    call = parse("SessionStart")
    assert (call.folder, call.cwd) == ("/project", "/app")


@pytest.mark.parametrize(
    ("result", "output", "failed"),
    [
        ("built\n<shellId: 0 completed with exit code 0>\n", "built", False),
        ("boom\n<shellId: 0 completed with exit code 10>", "boom", True),
        ("serving\n<command is still running>", "serving\n<command is still running>", None),
        ("the child ended with exit code 1", "the child ended with exit code 1", None),
    ],
)
def test_the_last_line_says_how_a_command_went(result, output, failed):
    call = parse(
        "PostToolUse", tool_name="Bash", tool_input={"command": "make"}, tool_result={"text_result_for_llm": result}
    )
    assert (call.command, call.output, call.failed) == ("make", output, failed)


@pytest.mark.parametrize(
    ("tool", "arguments", "edited", "read"),
    [
        ("Write", {"path": "a.py"}, ["a.py"], []),
        ("Edit", "*** Update File: a.py\n*** Move to: b.py", ["a.py", "b.py"], []),
        ("Edit", {"input": "*** Add File: a.py"}, ["a.py"], []),
        ("Read", {"path": "a.py"}, [], ["a.py"]),
        ("Glob", {"path": "src"}, [], []),
    ],
)
def test_the_files_that_a_tool_touched(tool, arguments, edited, read):
    call = parse("PostToolUse", tool_name=tool, tool_input=arguments)
    assert list(call.edited) == edited
    assert list(call.read) == read


@pytest.mark.parametrize(
    ("context", "warning", "expected"),
    [
        ("", "", {}),
        ("facts", "", {"additionalContext": "facts"}),
        ("facts", "disk full", {"additionalContext": "facts\nTell the user: disk full"}),
        ("", "disk full", {"type": "progress", "message": "disk full"}),
    ],
)
def test_the_reply_to_the_command_line(monkeypatch, context, warning, expected):
    monkeypatch.setenv("COPILOT_CLI", "1")
    payload = {"hook_event_name": "Stop", "transcript_path": "events.jsonl"}
    assert copilot.reply(payload, context, warning) == expected


def test_vs_code_gets_its_reply_in_the_common_format(monkeypatch):
    monkeypatch.delenv("COPILOT_CLI", raising=False)
    payload = {"hook_event_name": "SessionStart", "transcript_path": "events.jsonl"}
    assert copilot.reply(payload, "facts", "disk full") == {
        "hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "facts"},
        "systemMessage": "disk full",
    }


def test_only_the_hook_before_a_command_has_a_matcher():
    matchers = {}
    for event, [handler] in copilot.wiring().hooks.items():
        if "matcher" in handler:
            matchers[event] = handler["matcher"]
    assert matchers == {"PreToolUse": "Bash"}
