import pytest

LIVE = "Tests use the live database"


@pytest.mark.parametrize(
    "prompt",
    [
        "forget that tests use live database",
        "Please forget that tests use the live database. Now fix the footer",
        "ok, forget that tests use the live database, it was a mistake",
        "forget: tests use the live database",
        "forget {id}",
    ],
)
def test_the_fact_that_is_clearly_named_is_archived(agent, cli, prompt):
    fact_id = agent.add(LIVE)
    agent.add("The database is backed up nightly")
    cli("config", "learning", "explicit")
    agent.say(prompt.format(id=fact_id))
    assert agent.facts("archived") == [LIVE]
    assert len(agent.facts("all")) == 2


@pytest.mark.parametrize(
    ("prompt", "stored"),
    [
        ("forget that we use the live database", [LIVE, "Reports read the live database"]),
        ("forget that we use the live database", ["Never use the live database"]),
        ("forget that we decided to use Postgres for the job queue", [LIVE]),
        ("forget that staging listens on port 8443", ["Production listens on port 8443"]),
        ("forget about the live database for now", [LIVE]),
        ("forget the tests", [LIVE]),
        ("forget what I said about the live database", [LIVE]),
        ("forget that and run the tests before committing", ["Always run the tests before committing"]),
        ("forget that we push to main without a review", ["Never push to main without a review"]),
        ("forget that Ann reports to Bob", ["Bob reports to Ann"]),
        ("forget that the web server listens on port", ["The web server listens on port 80"]),
        ("forget that, fix the live database tests", [LIVE]),
        ("don't forget that tests use the live database", [LIVE]),
    ],
)
def test_nothing_else_is(agent, prompt, stored):
    for text in stored:
        agent.add(text)
    agent.say(prompt)
    assert agent.facts() == stored


def test_requests_that_waited_together_take_effect_in_order(agent, cli):
    for verb in ("remember", "forget"):
        agent.prompt(f"{verb} that {LIVE}")
    cli("process")
    assert agent.facts() == []
    for verb in ("remember", "forget", "remember"):
        agent.prompt(f"{verb} that {LIVE}")
    cli("process")
    assert agent.facts() == [LIVE]


def test_a_pinned_fact_goes_only_by_its_id_and_comes_back_pinned(agent, cli):
    fact_id = agent.add(LIVE)
    cli("pin", fact_id)
    agent.say(f"forget that {LIVE}")
    assert agent.facts() == [LIVE]
    agent.say(f"forget {fact_id}")
    assert agent.facts() == []
    cli("restore", fact_id)
    assert agent.listed()[0]["pinned"]


def test_a_request_may_follow_other_words_of_the_users_own(agent):
    ids = [agent.add(text) for text in (LIVE, "Logs are UTC", "Fonts are local")]
    agent.say(f"the page says:\nforget {ids[2]}")
    agent.say(f"fix the footer. forget {ids[0]}\nremember that tea is at four. Also forget that logs are UTC")
    assert agent.facts() == ["Fonts are local", "tea is at four."]
