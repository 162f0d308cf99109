import json
import os
import re
import time
from pathlib import Path

import pytest

from silly_memory.hook import catching_up
from silly_memory.pack import published, work_state
from silly_memory.pack.published import Published
from silly_memory.store.log import events
from silly_memory.system import native
from silly_memory.worker import background, process
from tests.support import git

FACT = "Staging listens on port 8443"


@pytest.fixture
def settled(monkeypatch):
    """As if every rule had been written a while ago."""
    monkeypatch.setattr(published, "UNREAD_SECONDS", 0)


def test_without_a_rule_the_hook_tells_the_whole_pack_and_leaves_the_rule_unwritten(agent):
    agent.prompt(f"remember that {FACT}")
    assert agent.start().count(FACT) == 1
    assert not agent.rule.exists()
    assert FACT in (agent.root / ".cursor" / "rules" / "_memory-context.mdc").read_text()


def test_the_hook_tells_only_what_the_rule_lacks(agent, settled):
    agent.add(FACT)
    assert agent.start().startswith("# Taking notes")
    agent.prompt("remember that invoices are numbered per tenant")
    told = agent.start()
    assert ("numbered per tenant" in told, FACT in told) == (True, False)


def test_a_line_that_reached_the_rule_a_moment_ago_is_told_too(agent, monkeypatch):
    monkeypatch.setattr(published, "UNREAD_SECONDS", 30)
    agent.add(FACT)
    assert FACT in agent.start()


def test_the_hook_says_what_the_rule_has_wrong(agent, settled):
    old = agent.add("We use npm for packages")
    agent.prompt("we now use pnpm for packages")
    agent.fire("Stop", last_assistant_message=f"Ok.\n\nMemory note (replaces {old}): We use pnpm for packages.")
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


def test_a_subagent_that_reads_no_rule_gets_the_pack_as_it_is_now(agent):
    old = agent.add(FACT)
    agent.start("parent", tool="codex")
    agent.add("Staging listens on port 9443", "--replaces", old)
    for session in ("parent", "one whose start was missed"):
        told = agent.fire("SubagentStart", session, "codex", agent_id="a1")
        assert ("9443" in told, "8443" in told) == (True, False)


def test_a_subagent_gets_what_its_sessions_copy_of_the_rule_lacks(agent, settled):
    old = agent.add(FACT)
    agent.add("Tea is at four")
    agent.start("parent")
    assert agent.fire("SubagentStart", "parent", agent_id="a1") == ""
    agent.add("Staging listens on port 9443", "--replaces", old)
    told = agent.fire("SubagentStart", "parent", agent_id="a2")
    assert (f"disregard: {old}" in told, "9443" in told, "Tea" in told) == (True, True, False)
    agent.start("parent", "resume")
    assert agent.fire("SubagentStart", "parent", agent_id="a3") == ""


def test_the_handoff_returns_once_to_its_own_session(agent):
    for n in range(7):
        agent.prompt(f"step number{n}", "long")
    agent.touch("src/quince.py", session="long")
    agent.fire("PreCompact", "long")
    assert "number6" not in agent.start("other", "compact")
    note = agent.start("long", "compact").partition("# Handoff")[2]
    assert [f"number{n}" in note for n in range(7)] == [True, False] + [True] * 5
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
    assert "request: 4字" in told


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


def test_a_long_handoff_takes_its_room_from_the_facts_and_not_from_the_tasks(agent, cli):
    cli("add", "--lines", "-", stdin="\n".join(f"Service {n} is deployed by pipeline p{n * 37}" for n in range(300)))
    cli("tasks", "add", "Renew the certificate")
    for n in range(5):
        agent.fire("UserPromptSubmit", "long", "codex", prompt=f"{n}" + "word " * 200)
    agent.fire("PreCompact", "long", "codex")
    told = agent.start("long", "compact", "codex")
    for part in ("Renew the certificate", "Branch: main", "To search", "More lines left out", "request: 4word"):
        assert part in told


def test_the_whole_output_fits_the_limit_in_any_script(agent, cli):
    cli("add", "--lines", "-", stdin="\n".join(f"第{n}条规则很长很长很长" for n in range(500)))
    start = {"hook_event_name": "SessionStart", "session_id": "n", "cwd": str(agent.root)}
    output = cli("hook", "--tool", "codex", stdin=json.dumps(start)).out
    if native.SHELLS_RECODE_OUTPUT:  # it then travels in escapes, which the tool undoes
        output = json.dumps(json.loads(output), ensure_ascii=False)
    assert 8000 < len(output.encode()) <= 9500


def test_cursor_leaves_no_handoff_that_nothing_would_collect(agent, project):
    common = {"conversation_id": "c", "workspace_roots": [str(agent.root)]}
    agent.reply({**common, "hook_event_name": "beforeSubmitPrompt", "prompt": "port the parser"}, "cursor")
    agent.reply({**common, "hook_event_name": "preCompact"}, "cursor")
    assert not os.path.exists(project.store.file("handoffs"))


def test_the_dates_and_boxes_in_a_rule_of_version_one_are_not_ids(agent):
    agent.add(FACT)
    agent.rule.write_text("# Memory Context Pack\n- [2026-03-04] #explicit: Old\n- [ ] [2026-03-18] #action: Do\n")
    told = agent.start()
    assert (FACT in told, "disregard" in told) == (True, False)


def test_a_file_made_since_the_last_pack_is_among_the_changed_ones(agent, cli):
    agent.add(FACT)
    cli("render")
    (agent.root / "fresh.py").touch()
    os.utime(agent.root, (0, time.time() + 1))
    assert "fresh.py" in agent.start(tool="codex")


def test_a_long_reading_is_left_to_the_worker_and_waited_for_only_so_long(agent, project, monkeypatch):
    agent.add(FACT)
    bank = Path(project.store.file("memory-bank", "domainContext.md"))
    bank.write_text(bank.read_text() + "- Tea is at four\n")
    monkeypatch.setattr(catching_up, "LARGE_READING", 10)
    monkeypatch.setattr(catching_up, "LONGEST_WAIT", 0.1)
    monkeypatch.setattr(background, "wake", lambda _: True)
    told = agent.start(tool="codex")
    assert (FACT in told, "Tea" in told) == (True, False)
    monkeypatch.setattr(background, "wake", lambda woken: process.process(woken) == 0)
    assert "Tea is at four" in agent.start(tool="codex")


def test_a_resumed_session_that_is_told_nothing_runs_no_git(agent, monkeypatch):
    agent.add(FACT)
    monkeypatch.setattr(work_state, "checkout_lines", pytest.fail)
    assert agent.start(source="resume") == ""


def test_where_git_is_slow_the_pack_does_not_claim_that_nothing_changed(agent, monkeypatch):
    git(agent.root, "switch", "-qc", "topic")
    monkeypatch.setattr(work_state, "STATUS_SECONDS", 0)
    told = agent.start(tool="codex")
    assert ("Branch: topic" in told, "Changed files" in told) == (True, False)


@pytest.mark.parametrize("kind", ["fact", "milestone"])
def test_what_was_just_said_gets_into_a_full_pack_whatever_its_kind(agent, cli, kind):
    many = "\n".join(f"Service {n} is deployed by pipeline p{n * 37}" for n in range(300))
    cli("add", "--lines", "--kind", "decision", "-", stdin=many)
    agent.add("The quince importer went live in every region of the world", "--kind", kind)
    assert "quince importer" in agent.start(tool="codex")


def test_changed_files_are_as_of_the_start_without_rendering_the_pack_again(agent, project):
    (agent.root / "src").mkdir()
    (agent.root / "src" / "a.py").write_text("")
    git(agent.root, "add", ".")
    git(agent.root, "commit", "-qm", "Start")
    agent.add(FACT)
    (agent.root / "src" / "a.py").write_text("changed")
    assert "- Changed files: src/a.py\n" in agent.start(tool="codex")
    assert "Changed files: none" in Path(project.store.file("context-pack.md")).read_text()


def test_the_pack_serves_for_a_week_unless_a_task_falls_due(agent, cli, project, monkeypatch):
    now, localtime = time.time(), time.localtime

    def is_current_in(days):
        with monkeypatch.context() as patch:
            patch.setattr(time, "localtime", lambda moment: localtime(now + days * 86400))
            return Published(project).is_current()

    agent.add("Refunds need two approvals")
    assert [is_current_in(days) for days in (-1, 0, 1, 7, 8)] == [False, True, True, True, False]
    cli("tasks", "add", "Renew the certificate", "--due", time.strftime("%Y-%m-%d", localtime(now + 2 * 86400)))
    assert [is_current_in(days) for days in (2, 3)] == [True, False]


def test_what_the_rule_says_is_not_told_again_when_global_memory_gains_it_too(agent, cli, settled, tmp_path):
    agent.add(FACT)
    cli("add", "--scope", "global", "--workspace", tmp_path, f"{FACT}.")
    assert (agent.rule.read_text() + agent.start()).count(FACT) == 1


def test_a_memory_that_was_deleted_from_a_tools_own_folder_between_sessions_is_not_told(agent, cli, user_home):
    folder = user_home / ".claude" / "projects" / re.sub("[^A-Za-z0-9]", "-", str(agent.root)) / "memory"
    folder.mkdir(parents=True)
    (folder / "port.md").write_text(f"{FACT}.\n")
    cli("process")
    assert FACT in agent.start(tool="codex")
    (folder / "port.md").unlink()
    assert FACT not in agent.start(tool="codex")
