import os
import time
from pathlib import Path

import pytest

from silly_memory.runtime import opening, process
from silly_memory.store import events

FACT = "Staging listens on port 8443"


@pytest.fixture
def settled(monkeypatch):
    """As if every rule had been written a while ago."""
    monkeypatch.setattr(opening, "UNREAD_SECONDS", 0)


def test_without_a_rule_the_hook_tells_the_whole_pack_and_leaves_the_rule_unwritten(agent):
    agent.prompt(f"remember that {FACT}")
    assert agent.start().count(FACT) == 1
    assert not agent.rule.exists()
    assert FACT in (agent.root / ".cursor" / "rules" / "_memory-context.mdc").read_text()


def test_the_hook_tells_only_what_the_rule_lacks(agent, settled):
    agent.add(FACT)
    assert agent.start() == ""
    agent.prompt("remember that invoices are numbered per tenant")
    told = agent.start()
    assert ("numbered per tenant" in told, FACT in told) == (True, False)


def test_a_line_that_reached_the_rule_a_moment_ago_is_told_too(agent, monkeypatch):
    monkeypatch.setattr(opening, "UNREAD_SECONDS", 30)
    agent.add(FACT)
    assert FACT in agent.start()


def test_the_hook_says_what_the_rule_has_wrong(agent, settled):
    old = agent.add("We use npm for packages")
    agent.prompt("remember that we switched from npm to pnpm for packages")
    told = agent.start()
    assert f"disregard: {old}" in told
    assert "pnpm" in told


def test_a_hand_edit_and_a_global_fact_reach_the_next_session(agent, project, cli, tmp_path):
    agent.add(FACT)
    bank = Path(project.store.file("memory-bank", "domainContext.md"))
    bank.write_text(bank.read_text() + "* Typed by hand\n")
    cli("add", "--scope", "global", "--workspace", tmp_path, "I write in British English")
    told = agent.start(tool="codex")
    assert ("Typed by hand" in told, "British English" in told) == (True, True)


@pytest.mark.parametrize(("tool", "times"), [("claude-code", 0), ("codex", 0), ("gemini", 1)])
def test_a_resumed_session_is_told_again_only_where_the_tool_forgets(agent, tool, times):
    agent.prompt(f"remember that {FACT}")
    assert agent.start(source="resume", tool=tool).count(FACT) == times


def test_a_subagent_is_told_what_its_session_was(agent):
    agent.add(FACT)
    told = agent.start("parent", tool="codex")
    agent.add("Learned since")
    assert agent.fire("SubagentStart", "parent", "codex", agent_id="a1") == told


def test_the_handoff_returns_once_to_its_own_session(agent):
    for n in range(7):
        agent.prompt(f"step number{n}", "long")
    agent.touch("src/quince.py", session="long")
    agent.fire("PreCompact", "long")
    assert "number6" not in agent.start("other", "compact")
    note = agent.start("long", "compact").partition("# Handoff")[2]
    assert [f"number{n}" in note for n in range(7)] == [False] * 2 + [True] * 5
    assert "src/quince.py" in note
    assert "Handoff" not in agent.start("long", "compact")


def test_a_handoff_older_than_a_day_is_dropped(agent, project):
    agent.prompt("port the parser", "long")
    agent.fire("PreCompact", "long")
    os.utime(project.store.file("handoffs", "long.md"), (0, time.time() - 90_000))
    assert "Handoff" not in agent.start("long", "compact")


def test_pack_and_handoff_together_fit_the_limit_in_bytes(agent, cli):
    cli("add", "--lines", "-", stdin="\n".join(f"第{n}条规则" + "很长" * 40 for n in range(100)))
    for n in range(5):
        agent.fire("UserPromptSubmit", "long", "codex", prompt=f"{n}" + "字" * 3000)
    agent.fire("PreCompact", "long", "codex")
    told = agent.start("long", "compact", "codex")
    assert 8000 < len(told.encode()) <= 9500
    assert "5. 4字" in told


def test_with_no_time_for_a_backlog_what_was_asked_for_comes_first(agent, project, monkeypatch):
    events.spool(project.store, [events.new("command", "codex", "old", command="ls") for _ in range(2000)])
    agent.prompt(f"remember that {FACT}")
    monkeypatch.setattr(process, "CATCH_UP_SECONDS", -1)
    assert FACT in agent.start()
    assert len(events.waiting(project.store)) == 5


def test_a_busy_store_still_gives_the_last_pack(agent, project, monkeypatch):
    agent.add(FACT)
    agent.prompt("remember that this must wait")
    monkeypatch.setattr(process, "CATCH_UP_WAIT", 0)
    with project.store.lock():
        assert FACT in agent.start(tool="codex")


def test_failing_learning_is_warned_of_once_and_loses_nothing(agent, project, cli):
    agent.add(FACT)
    broken = Path(project.store.file("memory-bank", "broken.md"))
    broken.write_bytes("- café".encode("latin-1"))
    agent.prompt("remember that tea is at four")
    start = {"hook_event_name": "SessionStart", "session_id": "n", "cwd": str(agent.root)}
    first, second = agent.reply(start, "codex"), agent.reply(start, "codex")
    assert "broken.md is not UTF-8" in first["systemMessage"]
    assert FACT in first["hookSpecificOutput"]["additionalContext"]
    assert "systemMessage" not in second
    broken.unlink()
    assert "tea is at four" in agent.start(tool="codex")
    assert cli("status", "--json").json["failing"] is None
