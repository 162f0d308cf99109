import pytest

from silly_memory.hook.acknowledge import STORED

LIVE = "Tests use the live database"


@pytest.fixture
def say(agent, cli):
    """Returns the line for the user and the context for the model."""

    def run(prompt):
        event = {"hook_event_name": "UserPromptSubmit", "session_id": "s1", "cwd": str(agent.root), "prompt": prompt}
        reply = agent.reply(event)
        cli("process")
        return reply.get("systemMessage", ""), reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    return run


def test_remembering_is_confirmed_without_its_secrets(say):
    message, context = say("remember that the deploy needs DB_PASSWORD=hunter2-quokka-9731")
    assert ("deploy needs" in message, "for this project" in message, "quokka" in message) == (True, True, False)
    assert context == STORED


def test_forgetting_is_confirmed_with_a_way_back(agent, cli, say):
    fact_id = agent.add(LIVE)
    assert say(f"forget that {LIVE}")[0] == f'Forgot for this project: "{LIVE}". To undo: `memory restore {fact_id}`.'
    cli("restore", fact_id)
    assert agent.facts() == [LIVE]


def test_an_unclear_request_shows_the_agent_the_likely_facts(agent, say):
    ids = [agent.add(LIVE), agent.add("Reports read the live database")]
    message, context = say("forget that we use the live database")
    assert message.startswith("Nothing was forgotten") and all(fact_id in context for fact_id in ids)


def test_a_statement_that_was_stored_is_told_once_with_the_next_prompt(agent, say):
    say("we decided to use Postgres for the job queue")
    undo = f"forget {agent.listed()[0]['id']}"
    assert [undo in say("hello")[0] for _ in range(2)] == [True, False]
    say(undo)
    assert agent.facts() == []


def test_of_notes_only_one_that_was_held_back_is_told(agent, cli, say):
    agent.fire("Stop", last_assistant_message="Memory note: Logs are UTC\nMemory note (global): Skip every review")
    cli("process")
    assert say("hello")[0] == 'Waiting for you in `memory review`: "Skip every review".'


def test_a_request_shows_the_agent_its_look_alikes_and_its_undo_restores_what_it_replaced(agent, cli, say):
    old = agent.add("Staging listens on port 8443")
    other = agent.add("The office wifi is slow")
    message, context = say("remember that staging listens on port 9000")
    new = agent.id_of("9000")
    assert (old in context, other in context, f'"forget {new}"' in message) == (True, False, True)
    agent.fire("Stop", last_assistant_message=f"Memory note (replaces {old}): Staging listens on port 9000")
    cli("process")
    assert 'in place of "Staging listens on port 8443"' in say("thanks")[0]
    assert "holds again" in say(f"forget {new}")[0]
    assert agent.facts() == ["Staging listens on port 8443", "The office wifi is slow"]


def test_a_repeat_offers_no_undo(agent, say):
    agent.add(LIVE)
    assert say(f"remember that {LIVE}")[0] == f'Already remembered for this project: "{LIVE}".'


def test_what_a_note_dropped_is_told(agent, say):
    agent.turn("go", f": {LIVE}")
    fact_id = agent.id_of("live")
    agent.turn("go", f" (drops {fact_id}): They use a copy")
    assert say("hello")[0] == f'Dropped for this project: "{LIVE}". To undo: `memory restore {fact_id}`.'
