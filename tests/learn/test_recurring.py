import pytest

from silly_memory.learn import recurring
from tests.support import files_holding

WISH = "keep the changelog wording terse"


def asked_in(agent, sessions):
    """The sessions, counted from 1, in which the agent was asked about the wish."""
    asked = []
    for number in range(1, sessions + 1):
        agent.turn(f"{WISH}. then fix module{number}", session=f"s{number}")
        if WISH in agent.prompt("thanks", f"s{number}"):
            asked.append(number)
    return asked


def test_it_asks_once_and_again_when_the_count_has_doubled(agent, monkeypatch):
    monkeypatch.setattr(recurring, "MOST_OFTEN", 1)
    assert asked_in(agent, 8) == [3, 6]


def test_it_asks_no_more_often_than_its_share_of_prompts(agent):
    assert asked_in(agent, 6) == [3]


def test_one_session_is_no_recurrence(agent):
    for _ in range(4):
        agent.turn(WISH)
    assert agent.prompt("thanks") == ""


@pytest.mark.parametrize("command", [("add", "Changelog wording is terse"), ("config", "ask_agent", "off")])
def test_it_is_silent_about_what_a_fact_holds_and_when_turned_off(agent, command):
    agent.cli(*command)
    assert asked_in(agent, 3) == []


def test_the_agents_answer_is_a_rule_even_in_another_session(agent):
    for number in range(3):
        agent.turn(WISH, session=f"s{number}")
    agent.turn("fix the footer", " (rule): Keep changelog entries terse", session="later")
    assert [fact["rule"] for fact in agent.listed()] == [True]


def test_deleted_words_are_not_asked_about(agent):
    for number in range(3):
        agent.turn(WISH, session=f"s{number}")
    agent.cli("delete", agent.cli("add", WISH, "--json").json["id"], "--confirm")
    assert files_holding(agent.root.parent.parent, "wording terse") == []
    assert agent.prompt("thanks", "s3") == ""
