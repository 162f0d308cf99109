"""Reading memory in the real programs, with their default permissions and nobody there to approve."""

from pathlib import Path

import pytest

FOUND = "two approvals"


@pytest.fixture
def asking(agents):
    agents.drive = Path(__file__).with_name("drive_asking.py")
    return agents


def start(asking, client, *words):
    """Gives a search whose result is not in the pack, and a command that changes memory."""
    asking.machine.install(*words, tools=client)
    asking.machine.memory("add", "--scope", "workspace", f"Refunds need {FOUND}", cwd=asking.machine.project("other"))
    return ({"shell": f"{asking.machine.command} {words}"} for words in ("recall --all refunds", "tasks --all add Pay"))


@pytest.mark.parametrize("client", ["claude-code", "gemini"])
def test_the_rules_let_a_search_through_and_no_change(asking, client):
    search, change = start(asking, client, "--allow-reading")
    assert FOUND in asking.turn(client, "go", search, change, {"text": "Done."})[-1]
    assert asking.machine.facts(asking.app) == []
    asking.machine.install("--no-allow-reading", tools=client)
    assert FOUND not in asking.turn(client, "go", search, {"text": "Done."})[-1]


@pytest.mark.parametrize("client", ["codex", "opencode"])
def test_these_need_no_rule(asking, client):
    search, _ = start(asking, client)
    assert FOUND in asking.turn(client, "go", search, {"text": "Done."})[-1]


def test_in_claude_code_the_skill_brings_its_own_permission(asking):
    search, change = start(asking, "claude-code")
    assert FOUND in asking.turn("claude-code", "/query-memory refunds", search, change, {"text": "Done."})[-1]
    assert asking.machine.facts(asking.app) == []


def test_in_copilot_the_skill_grants_no_change(asking):
    _, change = start(asking, "copilot")
    skill = {"tool": "skill", "input": {"skill": "query-memory"}}
    assert "loaded successfully" in asking.turn("copilot", "go", skill, change, {"text": "Done."})[-1]
    assert asking.machine.facts(asking.app) == []
