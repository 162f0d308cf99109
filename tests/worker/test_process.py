import os
import shutil
import time
from pathlib import Path

from silly_memory.learn import statements
from silly_memory.learn.learner import Learner
from silly_memory.store.log import events
from silly_memory.system import Lock


def test_a_torn_line_and_a_wrecked_index_heal(agent, project):
    agent.say("remember that the first fact holds")
    with open(events.live(project.store), "ab") as live:
        live.write(b'{"id": "torn')
    Path(project.store.file("memory.sqlite")).write_bytes(b"junk" * 999)
    agent.say("remember that invoices are numbered per tenant")
    assert agent.facts() == ["the first fact holds", "invoices are numbered per tenant"]


def test_learning_from_the_same_events_twice_changes_nothing(agent, project, cli, tmp_path):
    for text in (
        "we use npm for packages",
        "we switched from npm to pnpm for packages",
        "tea is at four",
        "tea is at four",
    ):
        agent.prompt(f"remember that {text}")
    shutil.copy(events.live(project.store), tmp_path / "copy")
    cli("process")
    before = Path(project.store.file("ledger.jsonl")).read_text()
    shutil.copy(tmp_path / "copy", events.live(project.store))
    cli("process")
    assert Path(project.store.file("ledger.jsonl")).read_text() == before
    assert len(agent.facts()) == 3


def test_a_prompt_that_cannot_be_read_holds_up_no_other(agent, home, monkeypatch):
    monkeypatch.setattr(statements, "lasting", lambda *_: 1 / 0)
    agent.prompt("anything")
    agent.say("remember that tea is at four")
    assert agent.facts() == ["tea is at four"]
    assert "ZeroDivisionError" in Path(home.file("errors.log")).read_text()


def test_a_busy_store_exits_75(agent, project, cli, monkeypatch):
    monkeypatch.setattr("silly_memory.actions.maintenance.PROCESS_WAIT_SECONDS", 0)
    with project.store.lock():
        assert cli("process", check=False).code == 75


def test_observe_and_reflect_say_whether_they_had_work(agent, cli):
    agent.prompt("hello")
    assert [cli("observe").out, cli("observe").out] == ["observed\n", "skipped\n"]
    assert [cli("reflect").out, cli("reflect", "--force").out] == ["skipped\n", "reflected\n"]


def test_the_end_of_a_turn_starts_a_worker_that_learns_and_embeds(machine):
    app = machine.install().project()
    del machine.env["SILLY_MEMORY_WORKER"]
    machine.claude(app, "UserPromptSubmit", prompt="remember that we undo a bad release with just rollback")
    machine.claude(app, "Stop", last_assistant_message="Noted.")
    for _ in range(1200):
        if list(machine.store.glob("*/vectors/*")) and not list(machine.store.glob("*/events/model/*")):
            break
        time.sleep(0.1)
    with Lock(os.fspath(machine.store / ".model.lock"), 60):
        assert "just rollback" in (app / ".cursor" / "rules" / "_memory-context.mdc").read_text()
        assert "rollback" in machine.memory("recall", "--mode", "semantic", "revert a broken deployment", cwd=app).out


def test_a_long_backlog_is_learned_in_parts_so_that_others_get_the_lock(agent, project, cli, monkeypatch):
    sizes, learn = [], Learner.learn
    monkeypatch.setattr(Learner, "learn", lambda self, happened: sizes.append(len(happened)) or learn(self, happened))
    events.append(project.store, [events.new("command", "codex", "old", command="x" * 500) for _ in range(1100)])
    agent.say("remember that tea is at four")
    assert sizes == [500, 500, 101]
    assert agent.facts() == ["tea is at four"]
