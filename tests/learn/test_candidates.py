import time

import pytest

from silly_memory.learn import candidates, drafts, reconcile
from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import DAY

LIKELY = "the staging database gets wiped every night"


def propose(store, text, days_ago=0):
    event = {"id": "", "at": time.time() - days_ago * DAY, "tool": "", "session": "s1"}
    Bank(store).change(lambda edit: reconcile.remember(edit, drafts.waiting(drafts.stated(text, event))))


@pytest.fixture
def wait(monkeypatch, cli):
    """Lets days pass, and then does the daily upkeep."""

    def days_later(days):
        start = time.time()
        for passed in (*range(0, days, 7), days):
            monkeypatch.setattr(time, "time", lambda passed=passed: start + passed * DAY)
            cli("reflect", "--force")

    return days_later


def test_a_one_off_order_is_no_fact_however_often_it_is_given(agent):
    for session in ("s1", "s2", "s3"):
        agent.say("commit and push these changes", session)
        agent.say("do not commit anything", session)
    assert agent.facts() == []


def test_a_candidate_is_archived_a_month_after_it_arrived_however_old_its_prompt(agent, project, wait):
    propose(project.store, LIKELY, days_ago=400)
    propose(project.home.global_store, "I work late")
    wait(0)
    wait(candidates.WAITING_DAYS - 1)
    assert len(agent.facts("candidate")) == 2
    wait(2)
    wait(1)  # no single reading of the clock counts
    assert agent.facts("candidate") == []
    assert sorted(agent.facts("archived")) == ["I work late", LIKELY]


def test_saying_it_again_restarts_the_wait(agent, project, wait):
    propose(project.store, LIKELY)
    wait(0)
    wait(candidates.WAITING_DAYS - 1)
    propose(project.store, LIKELY)
    wait(2)
    assert agent.facts("candidate") == [LIKELY]


def test_nothing_expires_for_a_user_who_reviews_everything(agent, project, cli, wait):
    cli("config", "learning", "review")
    propose(project.store, LIKELY)
    wait(0)
    wait(candidates.WAITING_DAYS + 1)
    assert agent.facts("candidate") == [LIKELY]


def test_deleting_a_fact_takes_a_candidate_that_quotes_it(agent, project, cli):
    fact_id = agent.add("the vendor codename is redwombat")
    propose(project.store, "I think the vendor codename is redwombat now")
    propose(project.store, LIKELY)
    assert len(agent.facts("candidate")) == 2
    cli("delete", fact_id, "--confirm")
    assert agent.facts("all") == [LIKELY]
