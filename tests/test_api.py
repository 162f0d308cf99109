import sqlite3

import pytest

from silly_memory import Memory, SillyMemoryError
from silly_memory.store.index import database


@pytest.fixture
def memory(tmp_path):
    (tmp_path / "app").mkdir()
    return Memory(tmp_path / "app", home=tmp_path / "elsewhere")


def test_add_recall_and_forget_in_a_home_of_its_own(memory, user_home):
    added = memory.add("Refunds need two approvals")
    assert [hit["id"] for hit in memory.recall("refund")] == [added["id"]]
    assert memory.forget(added["id"]) == {"ids": [added["id"]], "retellings": [], "look_alikes": [], "unreached": []}
    assert (memory.recall("refund"), list(user_home.iterdir())) == ([], [])


def test_context_is_the_pack_the_offers_or_a_pack_for_a_query(memory, tmp_path):
    texts = [
        "The quokka exporter needs a warm wombat cache",
        *(f"Unit{n} belongs to tenant t{n * 37}" for n in range(12)),
    ]
    for text in texts:
        memory.add(text)
    assert len(memory.context()["facts"]) == 13
    assert memory.context("rename this variable") == {"text": "", "facts": []}
    assert [
        fact["text"] for fact in memory.context("is the wombat cache warm for the quokka exporter?")["facts"]
    ] == texts[:1]
    budget = 500 + 2 * len(str(tmp_path))  # the pack's last line names the home twice
    small = memory.context("wombat", budget=budget)
    assert (small["facts"][0]["text"], len(small["text"].encode()) <= budget) == (texts[0], True)


def test_add_takes_marks_and_retires_only_what_it_names(memory, tmp_path):
    (tmp_path / "app" / "api").mkdir()
    old = memory.add("Staging listens on port 8443")
    new = memory.add("Staging listens on port 9443")
    assert (new["replaced"], [fact["id"] for fact in new["similar"]]) == ([], [old["id"]])
    marks = {"rule": True, "before": "git push", "folder": "api", "until": "2099-03-01"}
    memory.add("Ask before touching staging", replaces=[old["id"], new["id"]], **marks)
    assert [{name: fact[name] for name in marks} for fact in memory.context()["facts"]] == [marks]


def test_recap_lists_a_periods_sessions(agent):
    agent.say("add paging to the report")
    assert [session["asked"] for session in Memory().recap("today")] == ["add paging to the report"]
    assert Memory().recap("2020-01-01") == []


def test_tasks(memory):
    memory.add("Renew the domain — owner: Kim; due: 2020-01-01", kind="action-item")
    assert [(task["title"], task["overdue"]) for task in memory.tasks(owner="kim")] == [("Renew the domain", True)]


@pytest.mark.parametrize(
    "mistake",
    [
        lambda memory: memory.add("x", scope="up"),
        lambda memory: memory.add("x", kind="note"),
        lambda memory: memory.add("x", replaces="nosuch"),
        lambda memory: memory.add("x", until="some day"),
        lambda memory: memory.add("x", folder="../elsewhere"),
        lambda memory: memory.recall("x", mode="psychic"),
        lambda memory: memory.recall("x", limit=0),
        lambda memory: memory.tasks("later"),
        lambda memory: memory.forget("nosuch"),
    ],
)
def test_mistakes_raise_our_error(memory, mistake):
    with pytest.raises(SillyMemoryError):
        mistake(memory)


def test_no_call_leaves_a_connection_open(project, monkeypatch):
    opened, connect = [], sqlite3.connect

    def remembering(*arguments, **options):
        opened.append(connect(*arguments, **options))
        return opened[-1]

    monkeypatch.setattr(database.sqlite3, "connect", remembering)
    memory = Memory(project.root)
    added = memory.add("Refunds need two approvals")
    memory.recall("refunds")
    memory.context()
    memory.tasks()
    memory.forget(added["id"])
    assert opened
    for connection in opened:
        with pytest.raises(sqlite3.ProgrammingError, match="closed"):
            connection.execute("SELECT 1")
