import time
from pathlib import Path

import pytest

from silly_memory.learn import drafts, reconcile
from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import DAY, day
from silly_memory.store.log import events
from silly_memory.system import jsonl


def learn(project, text, kind, days_ago):
    event = {"id": "", "at": time.time() - days_ago * DAY, "tool": "", "session": ""}
    draft = drafts.noted(text, event, kind).copy_with(score=0.7)
    return Bank(project.store).change(lambda edit: reconcile.remember(edit, draft)).fact.id


def scores(agent):
    return {fact["text"]: fact["score"] for fact in agent.listed()}


def test_decay_depends_on_time_and_kind_and_not_on_how_often_it_runs(agent, project, cli):
    learn(project, "Focus is the importer", "active-focus", 21)
    learn(project, "Queues live in Postgres", "decision", 365)
    for _ in range(2):
        cli("reflect", "--force")
        assert set(scores(agent).values()) == {0.35}


@pytest.mark.parametrize(("command", "score"), [("pin", 1.0), ("get", 0.7)])
def test_a_pin_or_a_use_undoes_fading(agent, project, cli, command, score):
    cli(command, learn(project, "Focus is the importer", "active-focus", 200))
    cli("process")
    assert list(scores(agent).values()) == [score]


def test_faded_facts_are_archived_only_after_review(agent, project, cli):
    faded = [learn(project, text, "active-focus", 200) for text in ("Focus is the importer", "Zebras roam the wiki")]
    agent.add("Tea is at four")
    assert [fact["id"] for fact in cli("prune-review", "--dry-run", "--json").json] == faded
    cli("prune-review", stdin="n\ny\n")
    assert agent.facts("archived") == ["Zebras roam the wiki"]
    cli("memprune-review", "--confirm-all", "--floor", "1")
    assert agent.facts() == ["Tea is at four"]
    cli("restore", faded[0])
    assert scores(agent)["Focus is the importer"] == 0.7


def test_a_fact_is_stale_while_a_file_that_was_there_is_gone(agent, cli):
    (agent.root / "deploy.sh").write_text("")
    agent.add("Ship with deploy.sh")
    agent.add("The runtime is Node.js")
    cli("process")
    (agent.root / "deploy.sh").unlink()
    cli("process")
    assert [fact["stale"] for fact in agent.listed()] == [True, False]
    assert "deploy.sh (stale" in agent.rule.read_text()
    (agent.root / "deploy.sh").write_text("")
    cli("process")
    assert "stale" not in agent.rule.read_text()


def test_events_expire_by_the_day_they_arrived(agent, project, cli):
    Path(project.store.file("events")).mkdir()
    for age in (400, 40, 4):
        held = [events.new("prompt", text=f"pangolin {age}"), events.new("command", command=f"make {age}")]
        Path(project.store.file("events", f"{day(time.time() - age * DAY)}.jsonl")).write_bytes(jsonl.dump(held))
    cli("process")
    assert [event.get("text") or event["command"] for event in agent.events()] == [
        "pangolin 40",
        "pangolin 4",
        "make 4",
    ]
    assert len(cli("recall", "pangolin", "--json").json) == 2


def use_on(agent, monkeypatch, moment, prompt="fix the footer"):
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: moment)
        agent.say(prompt, session=f"on{int(moment)}")
        agent.cli("reflect", "--force")


@pytest.mark.parametrize("days_off", [400, 13, -400])
@pytest.mark.parametrize("was_used_before", [True, False])
def test_one_wrong_reading_of_the_clock_destroys_nothing(agent, cli, project, monkeypatch, days_off, was_used_before):
    now = time.time()
    cli("config", "history_days", 10)
    agent.prompt("why does the narwhal importer stall")
    agent.add("Merges are frozen", "--until", day(now + 5 * DAY))
    if was_used_before:
        cli("process")
    use_on(agent, monkeypatch, now + days_off * DAY, "rename the pangolin table")
    for later in (1, 2):
        use_on(agent, monkeypatch, now + later * DAY)
    assert [word in str(agent.events()) for word in ("narwhal", "pangolin")] == [True, True]
    assert agent.facts() == ["Merges are frozen"]


def test_time_that_has_really_passed_is_believed_in_the_end(agent, cli, project, monkeypatch):
    now = time.time()
    agent.say("the narwhal password is FakeOtter123x")
    agent.add("Merges are frozen", "--until", day(now + DAY))
    for days in (400, 401, 402, 403):
        assert "narwhal" in str(agent.events())
        use_on(agent, monkeypatch, now + days * DAY)
    assert ("narwhal" in str(agent.events()), agent.facts("archived")) == (False, ["Merges are frozen"])


def test_the_fingerprints_of_an_idle_session_are_erased(agent, project, monkeypatch):
    agent.say("the password is FakeOtter123x")
    for days in (4, 5):
        use_on(agent, monkeypatch, time.time() + days * DAY)
    assert Path(project.store.file("live", "s1.removed")).read_text() == ""
