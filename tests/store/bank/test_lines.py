import random

import pytest

from silly_memory.store.bank import lines
from silly_memory.store.fact import KINDS, LINE_FIELDS, LONGEST_TEXT, NOTE, TASK, Fact
from tests.store.support import DOMAIN, SECRET


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("- [2026-03-04] #decision: Use Redis ^k3f9a2", {"id": "k3f9a2", "date": "2026-03-04", "kind": "decision"}),
        ("- This quarter: hire two", {"text": "This quarter: hire two", "tags": "", "kind": "fact"}),
        ("- #explicit: See #212: the proxy", {"text": "See #212: the proxy", "tags": "explicit"}),
        ("- #212: is a ticket", {"text": "#212: is a ticket", "tags": ""}),
        ("- #Domain #cadence: Demos on Friday", {"kind": "decision", "tags": "Domain cadence"}),
        ("- [X] Ship it", {"kind": TASK, "status": "done", "text": "Ship it"}),
        ("- [ ] Ship — soon — owner: Ana; due: TBD", {"text": "Ship — soon", "tail": " — owner: Ana; due: TBD"}),
        ("- [x](docs/x.md) is the spec", {"kind": "fact", "status": "active", "text": "[x](docs/x.md) is the spec"}),
        ("- User prompt snippet — drop XML; source: session-1", {"text": "drop XML", "tail": "; source: session-1"}),
        ("- #explicit: Pull it; source: the wiki", {"text": "Pull it; source: the wiki", "tail": ""}),
        ("- Two is x^abcdef", {"id": "", "text": "Two is x^abcdef"}),
        ("- Pay is <private>90k ^k3f9a2", {"id": "k3f9a2", "text": "Pay is [private]"}),
        (f"- Push with {SECRET}", {"text": "Push with [REDACTED]"}),
    ],
)
def test_a_line_is_read(line, expected):
    fact = lines.parse(line, DOMAIN)
    assert {name: getattr(fact, name) for name in expected} == expected


@pytest.mark.parametrize("bullet", ["- ", "* ", "+ ", "• ", "– ", "1. ", "12) ", "-\t", "-   ", "-\u00a0"])
def test_any_bullet_will_do(bullet):
    assert lines.parse(f"{bullet}Use Redis", DOMAIN).text == "Use Redis"


@pytest.mark.parametrize("line", ["", "-", "---", "* * *", "- [ ]", "- [2026-03-04]", "**bold**", "-5 degrees", "# A"])
def test_other_lines_are_not_facts(line):
    assert lines.parse(line, DOMAIN) is None


def test_the_file_gives_kind_and_status():
    assert lines.parse("- Tabs", "memory-bank/Conventions.md").kind == "convention"
    assert lines.parse("- Tabs", "archive.md").status == "archived"
    assert lines.parse("- Tabs", "candidates.md").status == "candidate"


def test_a_long_line_is_capped_but_written_back_whole():
    line = f"- {'word ' * 600}end ^k3f9a2"
    fact = lines.parse(line, DOMAIN)
    assert len(fact.text) == LONGEST_TEXT
    assert lines.render(fact) == [line]


def test_a_fact_needs_no_id_to_be_made_normal():
    assert lines.normal(Fact(text=" Use\nRedis")).text == "Use Redis"


def test_task_fields_are_set_and_removed():
    task = lines.parse("- [ ] Ship — owner: Ana; due: TBD; jira: none.", DOMAIN)
    assert task.field("owner") == "Ana"
    assert task.field("jira") is None
    assert task.field("done") is None
    assert lines.with_fields(task, due="May; or June", jira=None) == " — owner: Ana; due: May, or June"


@pytest.mark.parametrize("seed", range(5))
def test_a_normal_fact_reads_back_as_it_was_written(seed):
    pick = random.Random(seed)
    pieces = [
        "[x]",
        "[ ]",
        "[2026-01-02]",
        "#tag:",
        "—",
        "owner:",
        "; source:",
        "^abc123",
        "-",
        "é",
        "日本",
        "\n",
        "\t",
        "a",
    ]
    for _ in range(400):
        text = " ".join([*pick.choices(pieces, k=pick.randint(0, 6)), "z"])
        tags = " ".join(pick.sample(["explicit", "c++", "2026", "#ci", "gotcha", "a:b"], pick.randint(0, 2)))
        kind = pick.choice([kind for kind in KINDS if kind != NOTE])
        fact = lines.normal(Fact(id="k3f9a2", text=text, tags=tags, kind=kind, file=DOMAIN))
        again = lines.parse(lines.render(fact)[0], DOMAIN)
        assert [getattr(again, name) for name in LINE_FIELDS] == [getattr(fact, name) for name in LINE_FIELDS]
        assert again.text + again.tail == " ".join(text.split())


@pytest.mark.parametrize(
    "typed",
    [
        " — before: git push; in: api; until: 2027-03-01",
        "\xa0—\xa0Before: `git push`, in : api/, until: 2027-3-1.",
        " -- before: git push; in: ./api.; until: 2027-03-01;",
        " –before:git push;in:`api`;until:2027-03-01",
    ],
)
def test_marks_are_read_as_people_type_them(typed):
    fact = lines.parse(f"- Run the linter{typed} ^abc123", "memory-bank/a.md")
    assert (fact.text, fact.before, fact.folder, fact.until) == ("Run the linter", "git push", "api", "2027-03-01")
    assert lines.normal(fact).tail == fact.tail


@pytest.mark.parametrize("text", ["Frozen — until: 2027-13-45", "Frozen — until: further notice", "A — in: x; and y"])
def test_what_is_no_mark_stays_in_the_text(text):
    assert lines.parse(f"- {text}", "memory-bank/a.md").text == text
