from pathlib import Path

import pytest

from silly_memory.store import clock
from silly_memory.store.home import Home
from silly_memory.store.log import events
from silly_memory.transfer.sync import remote, turns
from tests.store.support import SECRET
from tests.support import files_holding, git
from tests.transfer.people import Person

WHY = "The pangolin is slow since it reads the whole table"


@pytest.fixture
def bare(tmp_path):
    git(tmp_path, "init", "-q", "--bare", "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def person(tmp_path, cli, monkeypatch, bare):
    def made(name, sync_history=True):
        each = Person(tmp_path / name, cli, monkeypatch)
        each.run("sync", "--remote", bare)
        Home(str(each.home)).settings.save("sync_history", sync_history)
        return each

    return made


def say(person, *texts, **fields):
    events.keep(person.store().store, [events.new("prompt", "codex", "s1", text=text, **fields) for text in texts])


def history(person):
    return sorted(event["text"] for event in events.stream(person.store().store, events.TURNS))


def sync(*people):
    return [each.run("sync", "--json").json for each in people]


def in_remote(bare):
    return git(bare, "archive", "silly-memory-history")


def test_turns_travel_once_redacted_and_teach_nothing(person, bare, monkeypatch):
    monkeypatch.setattr(turns, "TURNS_IN_A_FILE", 2)
    desk, laptop = person("desk"), person("laptop")
    say(desk, WHY, f"use {SECRET}", "remember that demos are on Friday", checkout=str(desk.app))
    events.keep(desk.store().store, [events.new("command", "codex", "s1", command="make HIDDEN")])
    say(laptop, "hello")
    counts = [(done["sent"]["turns"], done["received"]["turns"]) for done in sync(desk, laptop, desk, laptop)]
    assert counts == [(3, 0), (1, 3), (0, 1), (0, 0)]
    laptop.run("process")
    assert history(laptop) == [WHY, "hello", "remember that demos are on Friday", "use [REDACTED]"]
    assert laptop.run("recall", "pangolin", "--in", "history", "--json").json
    assert laptop.facts() == []
    assert [in_remote(bare).count(text) for text in (WHY, SECRET, "HIDDEN", str(desk.app))] == [1, 0, 0, 0]
    sync(desk)
    monkeypatch.delattr(remote.Remote, "_fetch")
    sync(desk, laptop)


def test_it_takes_the_setting_on_each_machine_and_a_project_that_is_on(person, bare):
    desk, laptop, closed = person("desk"), person("laptop", sync_history=False), person("closed")
    say(desk, WHY)
    for each in (laptop, closed):
        say(each, "HIDDEN")
    closed.run("off")
    sync(desk, laptop, closed)
    assert history(laptop) == history(closed) == ["HIDDEN"]
    assert "HIDDEN" not in in_remote(bare)


def test_a_deletion_reaches_the_turns_of_a_machine_that_is_gone(person, bare):
    desk, laptop = person("desk"), person("laptop")
    desk.add(WHY)
    say(desk, f"So: {WHY}.", "hello")
    sync(desk, laptop)
    laptop.run("delete", laptop.id(WHY), "--confirm")
    sync(laptop)
    assert "pangolin" not in in_remote(bare)
    say(desk, "later")
    sync(desk, laptop)
    assert "pangolin" not in in_remote(bare)
    assert files_holding(desk.home, "pangolin") == files_holding(laptop.home, "pangolin") == []
    assert {"hello", "later"} < set(history(laptop))


def test_a_day_that_expires_leaves_the_remote_and_an_old_one_is_not_received(person, bare):
    desk, laptop = person("desk"), person("laptop")
    say(desk, WHY)
    today = Path(events.days(desk.store().store)[0])
    old = today.rename(today.with_name("2001-01-01.jsonl"))
    say(desk, "hello")
    store = laptop.store().store
    with store.lock() as held:
        clock.read(held)
    sync(desk, laptop)
    assert (WHY in in_remote(bare), history(laptop)) == (True, ["hello"])
    old.unlink()
    sync(desk)
    assert WHY not in in_remote(bare)


def test_a_remote_that_was_emptied_gets_the_turns_again(person, bare):
    desk = person("desk")
    desk.add("One")
    say(desk, WHY)
    sync(desk)
    git(bare, "branch", "-D", "silly-memory-history")
    sync(desk)
    assert WHY in in_remote(bare)
