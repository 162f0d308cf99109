import time

import pytest

from silly_memory.learn import drafts, manage, reconcile
from silly_memory.store.bank.bank import Bank

NPM = "We use npm for packages"
PNPM = "We switched from npm to pnpm for packages"
THEN = time.time() - 1000


class Store:
    def __init__(self, project):
        self.bank = Bank(project.store)

    def say(self, text, at, how="sure", session="s1"):
        event = {"id": "", "at": THEN + at, "tool": "", "session": session}
        if how == "explicit":
            draft = drafts.explicit(text, THEN + at)
        else:
            draft = drafts.stated(text, event)
            draft = draft if how == "sure" else drafts.waiting(draft)
        return self.bank.change(lambda edit: reconcile.remember(edit, draft.copy_with(session=session)))

    def statuses(self):
        return {fact.text: fact.status for fact in self.bank.read().all()}

    def fact(self, text):
        return self.bank.read().with_text(text)[0]


@pytest.fixture
def store(project):
    return Store(project)


def test_a_repeat_reinforces_once(store):
    assert store.say(NPM, 1).status == "stored"
    assert store.say(NPM.upper() + ".", 2).status == "repeated"
    assert store.say(NPM, 2).status == "repeated"
    assert store.fact(NPM).reinforced == 1
    assert store.fact(NPM).score == 0.75


def test_asking_for_a_learned_fact_makes_it_explicit(store):
    store.say(NPM, 1)
    store.say(NPM, 2, "explicit")
    assert store.fact(NPM).score == 1.0
    assert not store.fact(NPM).fades


def test_a_deleted_fact_returns_only_on_purpose(store):
    fact = store.say(NPM, 1).fact
    store.bank.change(lambda edit: edit.delete(fact))
    assert store.say(NPM, 2000, "sure").status == "ignored"
    assert store.say(NPM, 1, "explicit").status == "ignored"
    assert store.say(NPM, 2000, "explicit").status == "stored"


def test_other_words_are_another_fact(store):
    store.say(NPM, 1)
    store.say(PNPM, 2, "explicit")
    assert store.statuses() == {NPM: "active", PNPM: "active"}


def test_a_retired_fact_returns_only_when_it_is_said_anew(store):
    fact = store.say(NPM, 1).fact
    store.bank.change(lambda edit: manage.archive(edit, fact, THEN + 2))
    assert [store.say(NPM, at).status for at in (1, 3)] == ["ignored", "stored"]


def test_a_candidate_becomes_a_fact_only_when_it_is_stated_for_sure(store):
    statuses = [store.say(NPM, at, how).fact.status for at, how in enumerate(("maybe", "maybe", "sure"))]
    assert statuses == ["candidate", "candidate", "active"]


@pytest.mark.parametrize("ahead", [600, 10**8])
def test_what_a_wrong_clock_dated_in_the_future_can_be_forgotten(store, agent, ahead):
    store.say(NPM, time.time() - THEN + ahead, "explicit")
    agent.say(f"forget that {NPM}")
    assert store.statuses() == {NPM: "archived"}
