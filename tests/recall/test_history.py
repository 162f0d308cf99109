import random
import time

import pytest

from silly_memory.errors import NotFoundError
from silly_memory.recall import passage
from silly_memory.recall.expand import expand
from silly_memory.recall.find import find
from silly_memory.recall.hits import FIRST_PASSAGES
from silly_memory.store.index.search import Filter
from silly_memory.store.log import events
from tests.recall.support import converse, remember, texts

PADDING = "Nothing of note happened in this part. " * 40


def test_the_answer_to_a_matching_question_is_found_but_no_other_neighbour(project):
    converse(project, "hello", "hi", "which port does the proxy use?", "8443, since March", "thanks")
    assert texts(project, "proxy port") == ["8443, since March", "which port does the proxy use?"]


def test_neighbours_settle_which_turn_is_meant(project):
    converse(project, "look at billing", "the timeout is 30", session="a", at=1e9)
    converse(project, "look at search", "the timeout is 5", session="b", at=1e9)
    found = texts(project, "billing timeout")
    assert found.index("the timeout is 30") < found.index("the timeout is 5")


def test_interleaved_sessions_are_not_neighbours(project):
    converse(project, "is the proxy up?", "yes", session="a", at=1e9)
    converse(project, "unrelated", session="b", at=1e9 + 0.5)
    assert texts(project, "proxy") == ["yes", "is the proxy up?"]


def test_a_named_speaker_leads(project):
    converse(project, "Mira, I adopted a cat", "I adopted a dog", speakers=("Olaf", "Mira"))
    assert texts(project, "what did Mira adopt?")[0] == "I adopted a dog"


def test_a_role_is_not_a_word_of_its_turns(project):
    converse(project, "hello", "hi")
    assert texts(project, "user assistant") == []


def test_a_date_in_the_query_picks_the_day(project):
    for month in (3, 7):
        converse(
            project, f"migration {month}00", session=str(month), at=time.mktime((2025, month, 9, 12, 0, 0, 0, 0, -1))
        )
    assert texts(project, "the migration in March")[0] == "migration 300"


def test_a_long_turn_does_not_win_by_chance_and_is_cut_to_the_match(project):
    converse(project, f"{PADDING}one lock. {PADDING}Take the lock to avoid a deadlock. {PADDING}", session="a")
    converse(project, "a deadlock on the lock table", session="b", at=1e9)
    short, long = texts(project, "deadlock lock")
    assert short == "a deadlock on the lock table"
    assert "Take the lock to avoid a deadlock." in long
    assert long[0] == long[-1] == "…"
    assert len(long) <= FIRST_PASSAGES[1] + 2


def test_the_same_words_said_twice_are_one_hit(project):
    converse(project, "run the linter", "Done", "Run the linter.")
    assert len(texts(project, "linter")) == 1


def test_since_holds_for_neighbours_too(project):
    converse(project, "proxy one", "proxy two", at=1e9)
    assert texts(project, "proxy", only=Filter(since=1e9 + 1)) == ["proxy two"]


def test_new_turns_are_picked_up(project):
    converse(project, "first proxy")
    assert len(find(project, "proxy")) == 1
    converse(project, "second proxy", session="s2")
    assert len(find(project, "proxy")) == 2


def test_a_turn_expands_whole_among_its_neighbours(project):
    ids = converse(project, "a", "b", "c", PADDING, "e", "f", "g")
    found = expand(project, ids[3])
    assert (found["text"], [turn["id"] for turn in found["turns"]]) == (PADDING, ids[1:6])


def test_a_fact_expands_by_its_id_as_shown(project):
    (fact,) = remember(project.store, "Restart in order", detail="  1. the proxy")
    assert "the proxy" in expand(project, f"[{fact.id}]")["detail"]
    with pytest.raises(NotFoundError, match="no fact or turn"):
        expand(project, "zzzzzz")


def test_the_turn_that_stated_a_replaced_fact_is_found_only_in_history(project):
    remember(project.store, "Staging listens on port 8443", status="replaced")
    converse(project, "remember that staging listens on port 8443")
    assert (texts(project, "staging port"), len(texts(project, "staging port", within="history"))) == ([], 1)


def test_a_reply_stands_above_the_request_that_it_answers_unless_it_says_nothing(project):
    converse(
        project,
        "sort out the flaky upload test",
        "It raced the cleanup, so it now takes a lock before writing any temporary file to disk.",
        session="a",
    )
    converse(project, "rename the billing module", "Done.", session="b")
    assert texts(project, "flaky upload")[0].startswith("It raced")
    assert texts(project, "billing module") == ["rename the billing module"]


def test_an_answer_names_its_question_when_that_is_not_listed(project):
    converse(project, "which port does the proxy use?", "8443, since March")
    assert find(project, "proxy port", limit=1)[0]["question"] == "which port does the proxy use?"
    assert "question" not in find(project, "proxy port")[0]


def test_a_report_made_again_and_again_takes_one_place_with_its_latest_wording(project):
    for day, pool in enumerate((10, 20, 40)):
        report = (
            f"The gateway pool holds {pool} connections, drains on deploy, and logs each slow query to the audit sink"
        )
        converse(project, report, session=str(day), at=1e9 + day * 86400)
    converse(project, "the gateway is owned by the platform team", session="other", at=1e9)
    first, second = texts(project, "gateway pool connections")
    assert "40 connections" in first
    assert "platform" in second


def test_of_two_like_statements_the_later_leads_and_a_later_question_does_not(project):
    converse(project, "staging listens on port 8443", session="a", at=1e9)
    converse(project, "ok, staging listens on port 9443 now", session="b", at=1.5e9)
    converse(project, "staging listens on which port again?", session="c", at=1.6e9)
    found = texts(project, "staging port")
    assert "9443" in found[0]
    assert len(found) == 3


def test_a_passage_holds_the_steps_that_follow_the_match(project):
    steps = "To rotate the signing key:\n1. Run `keys new`.\n2. Restart the gateway.\n3. Revoke the old one."
    converse(project, f"{PADDING}\n{steps}\n{PADDING}")
    (shown,) = texts(project, "how do I rotate the signing key")
    assert shown.startswith(f"…{steps}")
    assert shown.endswith("part.…")


def test_a_passage_is_always_a_bounded_stretch_that_has_the_phrase():
    rng = random.Random(8)
    for _ in range(300):
        pieces = rng.choices(["word ", "lock. ", "\n", "x" * 90, "部署", " "], k=rng.randint(0, 400))
        pieces.insert(rng.randint(0, len(pieces)), " the Needle here ")
        text, longest = "".join(pieces), rng.choice((160, 300, 1200))
        for phrase in ("needle here", "absent"):
            found = passage.best(text, phrase, {"needl": 1.0}, longest).strip("…")
            assert "Needle" in found
            assert found in text
            assert len(found) <= longest


def test_a_short_reply_follows_the_statement_that_it_acknowledges(project):
    converse(project, "we ship from the stable branch", "Right, I will keep that in mind.")
    assert texts(project, "stable branch")[0] == "we ship from the stable branch"


@pytest.mark.parametrize(("status", "expected"), [("active", ["Staging listens on port 8443"]), ("replaced", [])])
def test_an_acknowledgement_goes_with_the_fact_that_it_acknowledges(project, status, expected):
    remember(project.store, "Staging listens on port 8443", status=status)
    converse(project, "remember that staging listens on port 8443", "Right, I will keep that in mind.")
    assert texts(project, "staging port") == expected


def test_a_fact_with_every_word_of_a_long_query_leads_a_turn_with_most(project):
    fact = "Nightly export jobs write compressed parquet files into cold storage buckets"
    remember(project.store, fact)
    converse(project, "nightly export jobs write compressed parquet files into storage buckets, I believe")
    assert texts(project, fact)[0] == fact


def test_the_later_word_does_not_win_if_it_lacks_what_was_asked(project):
    said = "The nightly export job writes compressed parquet files into cold storage buckets for {} with checksums"
    converse(project, said.format("billing"), session="a", at=1e9)
    converse(project, said.format("search"), session="b", at=1.5e9)
    converse(project, *(f"billing {n}" for n in range(8)), session="c", at=1e9)
    assert "billing" in texts(project, "nightly export compressed parquet cold storage billing")[0]


def test_error_text_and_commands_are_found_after_what_was_said_about_them(project):
    failed = events.new("command", "codex", "s1", command="npx tsc", output="a.ts(3,1): error TS2345: bad argument")
    events.keep(project.store, [failed, events.new("command", "codex", "s1", command="kubectl rollout undo web")])
    assert texts(project, "TS2345") == ["$ npx tsc\n→ a.ts(3,1): error TS2345: bad argument"]
    assert texts(project, "kubectl rollout") == texts(project, "rollout undo", mode="exact") != []
    assert texts(project, "web server certificates") == []
    converse(project, "TS2345 came from the old typings")
    assert texts(project, "TS2345")[0] == "TS2345 came from the old typings"
    assert expand(project, failed["id"])["text"].startswith("$ npx tsc")


def test_the_order_does_not_depend_on_the_limit(project):
    rng = random.Random(5)
    words = ["lock", "queue", "retry", "socket", *(f"word{number}" for number in range(60))]
    for session in range(80):
        converse(project, *(" ".join(rng.choices(words, k=rng.randint(3, 30))) for _ in range(8)), session=str(session))
    remember(project.store, *{" ".join(rng.choices(words, k=8)) for _ in range(150)})
    for query in ("lock queue", "retry socket lock", " ".join(words[:30])):
        most = texts(project, query, limit=1000)
        assert len(most) > 300
        for limit in (1, 10, 45, 100, 300):
            assert texts(project, query, limit=limit) == most[:limit]


def test_a_whole_report_finds_its_subject_and_not_its_boilerplate_nor_its_dates(project):
    form = "Steps to reproduce: run the failing test on the main branch. Please fix it and keep the existing behaviour."
    for page in ("login", "search", "profile"):
        converse(project, f"The {page} page is slow. {form}", "Fixed; the failing test passes.", session=page)
    converse(
        project,
        "why are invoices rounded twice?",
        "round_invoice applied the VAT to rounded cents.",
        session="vat",
        at=1e9,
    )
    report = f"Since last week invoices are a cent off, as if round_invoice rounded the VAT twice. {form}"
    assert find(project, report)[0]["session"] == "vat"
