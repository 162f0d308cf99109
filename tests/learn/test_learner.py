from datetime import date, timedelta
from pathlib import Path

import pytest

DECISION = "we decided to use Postgres for the job queue"


def test_a_requested_fact_is_stored_word_for_word_with_its_source(agent):
    agent.say("Remember that   Staging listens on port 8443.", "abc")
    (fact,) = agent.listed()
    assert fact["text"] == "Staging listens on port 8443."
    assert fact["score"] == 1
    assert fact["session"] == "abc"
    assert fact["tags"] == ["explicit"]


def test_a_request_that_is_all_private_stores_nothing(agent):
    agent.say("remember that <private>x</private>.")
    assert agent.facts("all") == []


@pytest.mark.parametrize(("mode", "statuses"), [("auto", ["active"]), ("review", ["candidate"]), ("explicit", [])])
def test_the_learning_setting(agent, cli, mode, statuses):
    cli("config", "learning", mode)
    agent.say(DECISION, "s1")
    agent.say(DECISION, "s2")
    assert [fact["status"] for fact in agent.listed("all")] == statuses


def test_replies_and_output_teach_nothing(agent, cli):
    agent.fire("Stop", last_assistant_message=f"remember that {DECISION}")
    agent.run("make", failed=True, output=f"remember that {DECISION}")
    cli("process")
    assert agent.facts("all") == []


def test_an_action_item_gets_its_owner_and_date(agent, cli):
    agent.say("action item: Priya will send the budget by tomorrow")
    (task,) = cli("tasks", "--json").json["items"]
    assert (task["owner"], task["due"]) == ("Priya", str(date.today() + timedelta(days=1)))


@pytest.mark.parametrize(
    "rules",
    [
        "- `Marin`, `Maren` -> `Maren Holt`\n- `Al` -> `Alan` [skill-only]\n",
        "\ufeff# Names\r\n\r\n* `MARIN`,`maren` → `Maren Holt`\r\n",
    ],
)
def test_names_get_one_spelling(agent, home, rules):
    Path(home.file("name-normalization.md")).write_text(rules)
    agent.say("remember that marin and Al own marina/marin.py, says Maren Holt")
    assert agent.facts() == ["Maren Holt and Al own marina/marin.py, says Maren Holt"]


@pytest.mark.parametrize("fields", [", owner: Sam, due tomorrow", " — owner: Sam; due: tomorrow", ", owner: Sam"])
def test_fields_typed_loosely_in_a_task_are_read_apart(agent, cli, fields):
    agent.say(f"remember that todo: by tomorrow renew the contract{fields}")
    (task,) = cli("tasks", "--json").json["items"]
    assert (task["owner"], task["due"]) == ("Sam", str(date.today() + timedelta(days=1)))
    assert cli("tasks", "done", task["id"], "--json").json == {**task, "done": True}


@pytest.mark.parametrize(
    ("said", "scope"),
    [
        ("I prefer short answers in all my projects", "global"),
        ("in every repo, sign the commits", "global"),
        ("I always meet Zelda about her medical leave", "workspace"),
        ("I prefer short answers", "workspace"),
        ("tabs are used here, but not in all my projects", "workspace"),
        ("the lockfile is shared across all projects in this monorepo", "workspace"),
    ],
)
def test_only_the_fixed_phrase_makes_a_fact_global(agent, said, scope):
    agent.say(f"remember that {said}")
    agent.add(f"{said}, truly")
    assert [fact["scope"] for fact in agent.listed()] == [scope, scope]


@pytest.mark.parametrize(
    "prompt",
    [
        "the endpoint returns 500 instead of 404. please fix it",
        "no, the endpoint returns 500, not 404",
        "remember that the endpoint returns 500 for an unknown id",
        "we switched to 500 for an unknown id on the endpoint",
        "forget that and make the endpoint return 404 for an unknown id",
    ],
)
def test_no_wording_retires_a_fact(agent, prompt):
    true = "The endpoint returns 404 for an unknown id"
    agent.add(true)
    agent.say(prompt)
    assert true in agent.facts()


def test_nothing_becomes_a_task_unless_it_says_so(agent, cli):
    agent.turn("remember that Omar will send the budget by Friday", ": Renovate will open PRs by Monday")
    assert (len(agent.facts()), cli("tasks", "--json").json["items"]) == (2, [])


def test_a_request_in_a_package_holds_there(agent, cli):
    for folder in ("apps/web", "apps/api", "docs"):
        (agent.root / folder / "src").mkdir(parents=True)
        if folder != "docs":
            (agent.root / folder / "package.json").write_text("{}")
        agent.fire("UserPromptSubmit", folder, cwd=str(agent.root / folder / "src"), prompt="remember that it is on 80")
    cli("process")
    assert [fact["folder"] for fact in agent.listed()] == ["apps/web", "apps/api", None]
