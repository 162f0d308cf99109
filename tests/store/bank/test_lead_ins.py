"""An item of a typed list means nothing, or the opposite, without the words above it."""

import random
from pathlib import Path

import pytest

from silly_memory.store.bank.document import Document
from silly_memory.store.fact import Fact
from tests.transfer.people import Person

NEVER = "Never on staging:\n- Drop the users table\n- Flush the cache\n"
TOLD = ["Never on staging: Drop the users table", "Never on staging: Flush the cache"]
FILE = "memory-bank/domainContext.md"


def type_in(project, text):
    with open(project.store.file(FILE), "ab") as file:
        file.write(text.encode())


def told(agent):
    agent.cli("process")
    return sorted(line.partition("] ")[2] for line in agent.rule.read_text().splitlines() if line.startswith("- ["))


@pytest.mark.parametrize(
    "typed",
    [
        NEVER,
        "\ufeff# Notes\r\n\r\n**Never on staging:**\r\n\r\n1. Drop the users table\r\n\r\n2. Flush the cache\r\n",
        "## Never on staging:\n* Drop the users table\n* Flush the cache",
    ],
)
def test_each_item_is_told_with_its_lead_in_and_a_fact_added_below_is_not(agent, project, typed):
    type_in(project, typed)
    agent.add("Tea is at four")
    assert told(agent) == [*TOLD, "Tea is at four"]
    assert agent.cli("recall", "--json", "--in", "facts", "flush staging").json[0]["text"] == TOLD[1]
    assert TOLD[0] in agent.cli("list").out


def test_a_bullet_that_leads_into_its_detail_is_told_with_it(agent, project):
    type_in(project, "- Avoid:\n  - global state\n  - sleeps in tests\n")
    assert told(agent) == ["Avoid: global state; sleeps in tests"]


def test_a_restored_line_keeps_its_own_lead_in_and_takes_no_other(agent, project):
    type_in(project, f"- Tea is at four\n\n{NEVER}\nAlways:\n- Lint first\n")
    before = told(agent)
    ids = [agent.id_of("Tea is"), agent.id_of("Flush")]
    agent.cli("archive", *ids)
    agent.cli("reindex")
    for name in ids:
        agent.cli("restore", name)
    assert told(agent) == before
    agent.cli("reindex")
    assert told(agent) == before


def test_the_team_file_is_read_and_written_likewise(agent, project):
    team_file = Path(project.root, "TEAM-MEMORY.md")
    team_file.write_text("Never in CI:\n- Skip the linter\n")
    type_in(project, f"- Tea is at four\n\n{NEVER}")
    shared = [agent.id_of("Tea is"), agent.id_of("Flush")]
    agent.cli("share", *shared)
    assert told(agent) == ["Never in CI: Skip the linter", *TOLD, "Tea is at four"]
    Path(project.store.file(FILE)).unlink()
    for name in ("memory.sqlite", "ledger.jsonl", "shared.json"):
        Path(project.store.file(name)).unlink()
    assert told(agent) == ["Never in CI: Skip the linter", TOLD[1], "Tea is at four"]


def test_an_item_that_arrives_later_from_another_machine_keeps_it(tmp_path, cli, monkeypatch):
    old, new = (Person(tmp_path / name, cli, monkeypatch) for name in ("old", "new"))
    old.add("Tea is at four")
    for typed in (f"\n{NEVER}", "- Restart pgbouncer\n"):
        type_in(old.store(), typed)
        bundle = old.run("export", "--out", old.folder / "all.tgz").out.strip()
        new.run("import", bundle, "--confirm-import", "YES-IMPORT", f"--map-workspace={old.app}={new.app}")
        new.add(f"Lunch is at {len(typed)}")
    assert [new.run("list").out.count(text) for text in (*TOLD, "Never on staging: Restart", "Never")] == [1, 1, 1, 3]


def test_lines_read_back_with_the_lead_in_that_they_were_added_with(project):
    chance = random.Random(3)
    for _ in range(200):
        document = Document(project.store, FILE)
        document.insert(chance.choices(["Never:", "- typed", "", "Prose.", "- [2026-01-01] dated"], k=4))
        expected = [entry.fact.lead_in for entry in document.entries()]
        for _ in range(3):
            batch = []
            for _ in range(chance.randrange(1, 4)):
                date, lead_in = chance.choice([("2026-01-01", ""), ("", ""), ("", "Never:"), ("", "Always:")])
                batch.append(Fact(id=f"{len(expected):06}", text="Words", date=date, lead_in=lead_in))
                expected.append(lead_in)
            document.add(batch)
        assert [entry.fact.lead_in for entry in document.entries()] == expected
