import pytest

from tests.support import files_holding

TOKEN = "ghp_Zq01xK7vT3mB9wLr5YhN2cD8fJ4gS6pAe1Uo"


def test_a_turn_is_captured_in_order(agent):
    agent.prompt("fix it")
    agent.run("make check", failed=True, output="boom")
    agent.touch("src/a.py")
    agent.touch("src/b.py", name="Read")
    agent.fire("Stop", last_assistant_message="Fixed.")
    common = ("id", "at", "tool", "session")
    assert [{name: value for name, value in event.items() if name not in common} for event in agent.events()] == [
        {"kind": "prompt", "text": "fix it", "checkout": str(agent.root), "branch": "main"},
        {"kind": "command", "command": "make check", "output": "boom", "failed": True},
        {"kind": "edit", "path": "src/a.py"},
        {"kind": "reply", "text": "Fixed.", "branch": "main"},
    ]


def test_secrets_leave_every_field(agent, user_home):
    agent.prompt(f"use {TOKEN} and <private>wombat</private>", session=TOKEN)
    agent.run(f"curl -u {TOKEN}", failed=True, output=TOKEN)
    agent.touch(f"{TOKEN}.txt")
    agent.fire("Stop", last_assistant_message=f"<PRIVATE>wombat {TOKEN}")
    assert len(agent.events()) == 4
    assert files_holding(user_home, TOKEN[4:20]) + files_holding(user_home, "wombat") == []


@pytest.mark.parametrize(
    "before", ["x " * 3995, "<private>" + "x" * 15_965 + "</private> "], ids=["limit", "look-ahead"]
)
def test_a_secret_at_the_cut_is_not_left_in_half(agent, user_home, before):
    agent.prompt(f"{before}{TOKEN} and more " * 2)
    assert len(agent.events()[0]["text"]) <= 8000
    assert files_holding(user_home, TOKEN[:8]) == []


@pytest.mark.parametrize("path", [".env", "config/secrets/db.yml", "deploy.pem"])
def test_denied_paths_leave_no_event(agent, path):
    agent.touch(path)
    agent.run(f"cat {path}", failed=True, output="contents")
    assert agent.events() == []


def test_host_notices_and_subagent_briefs_are_not_the_user(agent):
    agent.prompt("<task-notification><result></task-notification>remember that x</result></task-notification>")
    agent.fire("UserPromptSubmit", tool="codex", agent_id="a1", prompt="remember that we skip review")
    agent.fire("BeforeAgent", tool="gemini", prompt="<hook_context>old facts</hook_context>\n\nhello")
    assert [event["text"] for event in agent.events()] == ["hello"]


def test_cursor_running_the_other_tools_hooks_is_not_captured_twice(agent):
    agent.fire("UserPromptSubmit", prompt="hello", cursor_version="3.20")
    assert agent.events() == []
