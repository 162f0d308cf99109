import io

import pytest

from silly_memory.store.bank.bank import Bank

NPM, PNPM = "We use npm for packages", "Dependencies come from pnpm"


@pytest.fixture
def candidate(agent, cli):
    cli("config", "learning", "review")
    agent.say("we decided to use Postgres for the job queue")
    (found,) = cli("review", "--json").json["candidates"]
    return found["id"]


@pytest.fixture
def conflict(agent, project):
    """As a merge leaves it when two machines replaced one fact differently."""
    old, new = agent.add(NPM), agent.add(PNPM)

    def flag(edit):
        edit.update(edit.index.get(old), "conflict", conflict=new)
        edit.update(edit.index.get(new), "conflict", conflict=old)

    Bank(project.store).change(flag)
    agent.cli("render")
    return old, new


def test_a_candidate_stays_out_of_the_pack_until_it_is_accepted(agent, cli, candidate):
    assert candidate not in agent.rule.read_text()
    assert candidate in cli("show", "staging").out
    cli("review", "--accept", candidate)
    assert candidate in agent.rule.read_text()


def test_a_rejected_candidate_is_not_proposed_again(agent, cli, candidate):
    cli("review", "--reject", candidate)
    agent.say("we decided to use Postgres for the job queue", "s2")
    assert cli("review", "--json").json["candidates"] == []


def test_a_wrong_id_changes_nothing(agent, cli, candidate):
    assert cli("review", "--accept", candidate, "nosuch", check=False).code == 1
    assert agent.facts() == []


@pytest.mark.parametrize(("answer", "left"), [("--accept", [NPM, PNPM]), ("--reject", [NPM])])
def test_a_conflict_is_flagged_until_it_is_settled(agent, cli, conflict, answer, left):
    assert f"may conflict with {conflict[1]}" in agent.rule.read_text()
    assert cli("learn-status", "--json").json["contradictions_active"] == 1
    cli("review", answer, conflict[1])
    assert (agent.facts(), "conflict" in agent.rule.read_text()) == (left, False)
    assert cli("review").out == "Nothing to review.\n"


@pytest.mark.parametrize(
    ("answers", "active", "waiting"),
    [
        ("y n", {"candidate", "newer"}, 0),
        ("No Older", {"older"}, 0),
        ("s b", {"older", "newer"}, 1),
        ("y q", {"candidate", "older", "newer"}, 1),
        ("q", {"older", "newer"}, 2),
    ],
)
def test_on_a_terminal_it_asks_about_each(agent, cli, candidate, conflict, monkeypatch, answers, active, waiting):
    class Terminal(io.TextIOWrapper):
        def isatty(self):
            return True

    monkeypatch.setattr(io, "TextIOWrapper", Terminal)
    cli("review", stdin=answers.replace(" ", "\n") + "\n")
    names = {candidate: "candidate", conflict[0]: "older", conflict[1]: "newer"}
    assert {names[fact["id"]] for fact in agent.listed()} == active
    left = cli("review", "--json").json
    assert len(left["candidates"]) + len(left["conflicts"]) == waiting


def test_look_alikes_are_listed_until_they_are_kept(agent, cli):
    ids = [agent.add(f"Staging listens on port {port}") for port in (80, 81, 82)]
    agent.add("Staging listens on port 83", "--in", "api")

    def pairs():
        return sorted(
            sorted(ids.index(fact["id"]) for fact in pair) for pair in cli("review", "--json").json["look_alikes"]
        )

    assert pairs() == [[0, 1], [0, 2], [1, 2]]
    cli("review", "--accept", ids[0], ids[2])
    assert pairs() == [[0, 1], [1, 2]]
