import random

import pytest

from silly_memory.recall.graph import dangling, entities, render
from silly_memory.recall.graph.network import REACH, Network
from silly_memory.store.fact import Fact


def facts(*texts):
    return [Fact(id=f"fact{n:02}", text=text, file="memory-bank/domainContext.md") for n, text in enumerate(texts)]


def page(name, title, body=""):
    return Fact(
        id=f"p{name[:5]}", text=f"{title}: a summary", detail=body, kind="note", file=f"memory-bank/notes/{name}.md"
    )


def whys(found, fact_id="fact00"):
    return {other: link.why for other, link in Network(found).links(fact_id).items()}


@pytest.mark.parametrize(
    ("one", "other", "name"),
    [
        ("Priya owns billing", "Priya is away until June", "Priya"),
        ("Jobs queue in Postgres", "never drop postgres tables", "Postgres"),
        ("Priya Sharma owns billing", "Ask Priya Sharma before a refund", "Priya Sharma"),
        ("Priya Sharma owns billing", "Priya is away until June", "Priya"),
        ("CI runs on GitHub Actions", "github actions has no cache", "GitHub Actions"),
        ("Ask Zoë first", "Zoë's team is remote", "Zoë"),
        ("billing_worker retries", "restart billing_worker nightly", "billing_worker"),
        ("call getUser once", "getUser is cached", "getUser"),
        ("PAY-142 blocks the launch", "close PAY-142 soon", "PAY-142"),
        ("run `pnpm` only", "pnpm needs a lockfile", "pnpm"),
        ("routes live in src/api/routes.ts.", "keep (src/api/routes.ts) short", "src/api/routes.ts"),
        ("routes live in src/api/routes.ts", "routes.ts is generated", "routes.ts"),
        ("the service is written in Go", "Go modules are vendored", "Go"),
    ],
)
def test_a_shared_name_links(one, other, name):
    assert whys(facts(one, other))["fact01"][0] == f"shares {name}"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ask Priya Sharma first", "Rahul Sharma owns billing"),
        ("ask Maria Lopez first", "Maria Rossi owns billing"),
        ("Use tabs", "Use staging"),
        ("Keep handlers thin", "Keep secrets out"),
        ("It is slow. Never retry", "It is big. Never copy"),
        ("ship by Friday", "standup moved to Friday"),
        ("logs and/or traces", "tea and/or coffee"),
        ("web/a/index.ts is generated", "lib/b/index.ts exports everything"),
        ("the service is written in Go", "just go ahead"),
        ("ci needs [REDACTED] to pass", "mail is sent with [REDACTED]"),
    ],
)
def test_common_words_do_not_link(one, other):
    assert whys(facts(one, other)) == {}


def test_like_wording_links_without_a_model():
    found = facts("nightly backups are kept thirty days", "backups are kept thirty days offsite", "deploys are nightly")
    assert whys(found) == {"fact01": ["similar wording"]}


def test_a_rare_name_links_more_strongly_than_a_common_one():
    found = facts("Priya owns tax_job", "ask Priya", "thank Priya", "tax_job is slow")
    assert next(iter(whys(found))) == "fact03"


def test_a_replaced_fact_links_only_to_its_successor():
    old, new, other, gone = facts("ask Priya", "ask Omar", "thank Priya", "pay Omar")
    found = [old.copy_with(status="replaced", replaced_by=new.id), new, other, gone.copy_with(status="archived")]
    assert whys(found) == {"fact01": ["replaced by"]}
    assert whys(found, "fact01") == {"fact00": ["replaces"]}
    assert whys(found, "fact02") == {}


@pytest.mark.parametrize(
    "link",
    [
        "[[deploy]]",
        "[[Deploy.md]]",
        "[[notes/deploy|how]]",
        "[[deploy#Steps]]",
        "[[shipping it]]",
        "[[x#^pdeplo]]",
        "[[pdeplo]]",
    ],
)
def test_spellings_of_a_written_link(link):
    found = [*facts(f"see {link}"), page("deploy", "shipping it")]
    assert whys(found)["pdeplo"][0] == "links to"
    assert whys(found, "pdeplo")["fact00"][0] == "linked from"
    assert dangling(found) == []


def test_a_markdown_link_between_pages_links_but_never_dangles():
    found = [page("a", "one", "see [b](./b.md) and [the repo](docs/gone.md)"), page("b", "two")]
    assert whys(found, "pa") == {"pb": ["links to"]}
    assert dangling(found) == []


def test_dangling_links_are_reported_once_each_from_current_facts():
    here, retired = facts("see [[gone]], [[gone|again]] and [[conventions#^zzzzzz]]", "see [[gone]]")
    assert dangling([here, retired.copy_with(status="archived")]) == [(here, "gone"), (here, "conventions#^zzzzzz")]


@pytest.mark.parametrize(
    "text",
    [
        "use [[ -f x ]] in bash",
        "add `[[tool.mypy.overrides]]`",
        "![[chart.png]]",
        "df[['a']]",
        "[[conventions]]",
        "[[#Top]]",
    ],
)
def test_what_is_no_dangling_link(text):
    assert dangling(facts(text)) == []


def test_links_grow_with_the_facts_and_not_with_their_pairs():
    network = Network(facts(*(f"item{n} is stored in Postgres" for n in range(2000))))
    assert {len(network.links(fact_id)) for fact_id in network.facts} == set(range(REACH, 2 * REACH + 1))


@pytest.mark.parametrize("seed", range(10))
def test_every_link_goes_both_ways(seed):
    rng = random.Random(seed)
    words = [
        "Priya",
        "a_b",
        "x/y.py",
        "y.py",
        "`k`",
        "[[fact03]]",
        "[[",
        "cache",
        "queue",
        "slow",
        "is",
        "İ",
        "日本語",
        ".",
    ]
    network = Network(facts(*(" ".join(rng.choices(words, k=rng.randint(1, 6))) for _ in range(70))))
    pairs = {(one, other) for one in network.facts for other in network.links(one)}
    assert pairs
    assert pairs == {(other, one) for one, other in pairs if one != other}


def test_a_name_keeps_its_first_spelling():
    assert entities.of_each(["ask GitHub", "ask Github"]) == [["GitHub"], ["GitHub"]]


def test_text_stays_text_in_mermaid():
    text = 'a"] --> x["<b>`c`</b> %%{init}%% #35; _d_ snake_case\nclick é'
    edge = {"from": "end", "to": "end", "why": ["shares |x|"], "linked": False}
    assert render.mermaid([{"id": "end", "text": text}], [edge]).splitlines() == [
        "flowchart LR",
        '  f_end["a#34;#93; --#62; x#91;#34;#60;b#62;#96;c#96;#60;/b#62; #37;#37;#123;init#125;#37;#37; #35;35#59; '
        '#95;d#95; snake_case click é"]',
        '  f_end -.-|"shares #124;x#124;"| f_end',
    ]
