import json
from pathlib import Path
from statistics import mean

import pytest

from silly_memory.recall import related, vectors
from silly_memory.recall.offer import offers
from silly_memory.store import lookup
from silly_memory.store.index import terms
from tests.embed.support import give_weights
from tests.recall.support import remember, texts

DATA = Path(__file__).with_name("data")


def load(project, prefix=""):
    remember(project.store, *(DATA / f"{prefix}facts.txt").read_text(encoding="utf-8").splitlines())
    return [json.loads(line) for line in (DATA / f"{prefix}cases.jsonl").read_text().splitlines()]


def offered(project, prompt, seen=()):
    return [fact.text for fact in offers(lookup.indexes(project), prompt, seen)]


def answers(case, found):
    return any(wanted in text for wanted in case["expect"] for text in found)


@pytest.mark.parametrize("prefix", ["", "second-"])
def test_work_brings_up_its_fact_and_other_talk_nothing(project, prefix):
    cases = load(project, prefix)
    assert mean(answers(case, offered(project, case["query"])) for case in cases if case["style"] == "task") >= 0.55
    assert mean(bool(offered(project, case["query"])) for case in cases if case["style"] == "none") <= 0.15


@pytest.mark.parametrize("prefix", ["", "second-"])
def test_recall_answers_most_cases(project, home, prefix):
    pytest.importorskip("numpy", reason="embedding the cases takes minutes without numpy")
    cases = [case for case in load(project, prefix) if case["expect"]]
    give_weights(home)
    vectors.embed_pending(home, [project.store])
    assert mean(answers(case, texts(project, case["query"], limit=5)) for case in cases) >= 0.85


@pytest.mark.parametrize("prompt", ["", "  ", "?", "undo that", "same error", "ok go ahead", "周五", "\0" * 5000])
def test_small_talk_brings_up_nothing(project, prompt):
    load(project)
    assert offered(project, prompt) == []


def test_one_identifier_is_enough(project):
    load(project)
    assert offered(project, "E4102") == ["Error E4102 means that the clinic's licence has lapsed."]


def test_an_identifier_counts_in_a_long_paste_where_one_plain_word_does_not(project):
    load(project)
    paste = "Traceback: walrus heron quartz lantern meadow falcon pebble orchid tundra violin saffron glacier {} marble"
    assert "licence" in offered(project, paste.format("E4102"))[0]
    assert offered(project, paste.format("licence")) == []


def test_a_long_prompt_that_holds_most_of_a_fact_brings_it_up(project):
    load(project)
    remember(project.store, "Screenshots go in the evidence folder")
    rest = "walrus heron quartz lantern meadow falcon pebble orchid tundra violin saffron glacier marble " * 2
    assert offered(project, f"{rest} save screenshots as evidence") == ["Screenshots go in the evidence folder"]
    assert offered(project, f"{rest} save screenshots") == []


@pytest.mark.parametrize("prompt", ["push the branch for review", "y", "is the agent in this repo ready"])
def test_the_usual_words_of_a_prompt_are_no_subject(project, prompt):
    load(project)
    remember(project.store, "The Lyon branch closes early", "Tags read x.y.z", "Our travel agent is Mette")
    assert not any(word in text for text in offered(project, prompt) for word in ("Lyon", "x.y.z", "Mette"))


def test_rules_in_the_pack_do_not_crowd_out_a_finding(project):
    load(project)
    rules = remember(project.store, *(f"Kafka rebalance rule {n}" for n in range(3)))
    remember(project.store, "A Kafka rebalance stalls on old brokers")
    assert "stalls" in offered(project, "trigger a kafka rebalance", {fact.id for fact in rules})[0]


def test_what_was_seen_is_not_replaced_by_something_worse(project):
    load(project)
    prompt = "add a csv export for the stock list"
    seen = {fact.id for fact in offers(lookup.indexes(project), prompt, ())}
    assert seen
    assert offered(project, prompt, seen) == []


def test_at_most_three_and_only_active_facts(project):
    load(project)
    remember(project.store, *(f"Kafka partition rebalance rule {n}" for n in range(5)))
    remember(project.store, "Zookeeper quorum needs five nodes", status="candidate")
    assert len(offered(project, "tune the kafka partition rebalance")) == 3
    assert offered(project, "grow the zookeeper quorum") == []


def test_the_request_after_a_long_paste_still_counts(project):
    load(project)
    assert "Meilisearch" in offered(project, "at frame 12\n" * 9000 + "so reindex meilisearch")[0]


def test_a_new_project_with_one_fact_can_offer_it(project):
    remember(project.store, "Staging listens on port 8443")
    assert offered(project, "point the smoke test at the staging port") == ["Staging listens on port 8443"]
    assert offers([], "point the smoke test at the staging port", ()) == []


LANGUAGES = [
    (
        "El equipo de pagos revisa los cambios de la pasarela",
        "pon en azul el borde de los botones de la portada",
        "cambia la pasarela de pagos",
    ),
    (
        "Die Rechnungen werden nicht auf dem Server gespeichert",
        "mach die Schrift auf dem Knopf nicht so groß",
        "wo wird die Rechnung gespeichert",
    ),
    (
        "Les factures sont dans le dossier partagé pour que tous les voient",
        "mets le logo dans le menu pour que tous les liens tiennent",
        "ajoute la facture au dossier partagé",
    ),
    (
        "Миграции базы не запускаем на проде, это для всех",
        "сделай это для всех кнопок на главной, но не красным",
        "добавь миграцию базы",
    ),
    (
        "भुगतान की जांच शुक्रवार को नहीं होती है",
        "बटन का रंग नीला नहीं है, इस को ठीक करो",
        "भुगतान की जांच जोड़ो",
    ),
    (
        "請求書は金曜日に送ってください",
        "ボタンの色を青にしてください",
        "請求書を金曜日に送る処理を書いて",
    ),
]


@pytest.mark.parametrize(("fact", "unrelated", "related_prompt"), LANGUAGES)
def test_in_any_language_a_subject_brings_up_a_fact_and_small_words_do_not(project, fact, unrelated, related_prompt):
    remember(project.store, *(row[0] for row in LANGUAGES))
    assert offered(project, unrelated) == []
    assert offered(project, related_prompt) == [fact]


def test_two_words_count_for_more_side_by_side(project):
    load(project)
    remember(project.store, "The smoke alarm in the lab is tested by the landlord on the first Monday of each quarter")
    rest = "walrus heron quartz lantern meadow falcon pebble orchid tundra violin saffron glacier marble"
    rest = rest.replace(" ", " and the ")
    assert "landlord" in offered(project, f"{rest} smoke alarm")[0]
    assert offered(project, f"smoke {rest} alarm") == []


def test_every_term_of_the_table_can_be_looked_up():
    lines = (Path(related.__file__).parent.parent / "weights" / "related-words.txt").read_text().splitlines()
    assert all(related.is_known(line.split()[0]) for line in [*lines[::7], lines[-1]])
    assert [related.related(term) for term in ("", "zzzzz", "部署")] == [{}] * 3


def test_the_table_is_in_todays_terms():
    (buy,), (purchase,), (house,), (schema,) = map(terms.of, ("bought", "purchases", "houses", "schemas"))
    assert related.related(buy)[purchase] > 0.3
    assert related.rarity(house) < related.rarity(schema)
