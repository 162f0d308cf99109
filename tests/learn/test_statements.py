import random

import pytest

from silly_memory.learn.statements import LONGEST, MOST_STATEMENTS
from silly_memory.learn.statements import lasting as facts

RULE = "we always use tabs in this repo"


@pytest.mark.parametrize(
    ("before", "point", "after"),
    [
        ("", "we decided to use Postgres for the outbox", ""),
        ("great, thanks. ", "from now on always use yarn in this repo", ". now fix the broken link"),
        ("nice that passes btw ", "we never query from the views", " now add the import page"),
        ("", "we switched from npm to pnpm", ", update the readme"),
        ("we used to use npm but ", "we switched to pnpm", ""),
        ("fyi ", "we no longer deploy to Heroku", ""),
        ("that won't work, ", "we use poetry in this project", ""),
        ("", "For shell scripts, always use bash", ""),
        ("make a rule that ", "errors are logged once", ""),
        ("Can you note somewhere that ", "releases are cut from tags", "?"),
        ('add a rule: "', "never use lodash", '"'),
        ("", "we never squash commits", " pls"),
        ("", "always use `uv run` for python commands", ""),
        ("", "Never push to main", ". It deploys straight away."),
        ("", "TODO: renew the certificate", ""),
        ("", "always use tabs", ", then fix the header"),
        ("", "don't merge without asking me", ""),
        ("", "remind me to renew the domain by Friday", ""),
        ("why does this fail?\n```\nx = 1\n```\n", RULE, ""),
        ("fix these:\n- the title is cut off\n- ", RULE, ""),
    ],
)
def test_the_fact_is_the_lasting_clause_alone(before, point, after):
    assert facts(before + point + after) == [point]


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "?!",
        "continue",
        "commit and push these changes",
        "no code yet",
        "from now on",
        "never use the",
        "never commit secrets, and",
        "Always show the spinner while loading",
        "all tests should pass",
        "P1: Never swallow the error here",
        "don't commit anything",
        "do not touch the tests",
        "never mind, carry on",
        "use the other file",
        "we should rename the module",
        "I never saw that error",
        "warning: value is never read",
        "Never includes: paths, names or keys",
        "we always use the following:",
        "the save button should always be visible",
        "don't change the header, just fix the footer",
        "it always crashes when I upload a file",
        "we need to add a search box",
        "I prefer the second one",
        "let's go with option 2",
        "create a rule that blocks requests without a token",
        "el botón de la página siempre debe usar docker en la prueba",
        "我们 总是 使用 pnpm",
    ],
)
def test_the_job_in_hand_is_no_fact(prompt):
    assert facts(prompt) == []


@pytest.mark.parametrize(
    "frame",
    [
        "{}?",
        "{}, right?",
        "{}, don't we?",
        "is it true that {}",
        "why is it that the build is slow and {}",
        '"{}"',
        "the old wiki had “{}” on it",
        "grep for `{}`",
        "> {}",
        "just this once, {}",
        "for this task only, {}",
        "```\n{}\n```",
        "<task-notification>\n{}\n</task-notification>",
        "Dana wrote: {}",
        "You are a code reviewer. {}.",
    ],
)
def test_questions_quotations_pastes_and_one_offs_teach_nothing(frame):
    assert facts(RULE) == [RULE]
    assert facts(frame.format(RULE)) == []


@pytest.mark.parametrize(
    "prompt",
    [
        "maybe we should always use pnpm in this repo",
        "Dana thinks we should always use pnpm in this repo",
        "at my last job we always used pnpm",
        "from now on never do that",
        "they always use pnpm in this repo",
        "always run it before every commit",
    ],
)
def test_a_guess_or_a_clause_that_cannot_stand_alone_is_never_sure(prompt):
    assert facts(prompt) == []


def test_a_long_review_gives_no_fact():
    findings = "".join(f"- The handler{number} ignores its result.\n" for number in range(20))
    assert facts(f"{findings}- Always close the file in a finally block.") == []


def test_a_one_off_ends_with_its_sentence():
    assert facts(f"skip the linter just this once. {RULE}") == [RULE]


def test_a_point_made_twice_is_kept_once():
    assert len(facts(f"{RULE}. fix the header. {RULE}.")) == 1


def test_one_prompt_cannot_flood_the_bank():
    prompt = "\n".join(f"we always use tool{number} in this repo" for number in range(9))
    assert len(facts(prompt)) == MOST_STATEMENTS


def test_line_endings_and_a_byte_order_mark_change_nothing():
    assert facts(f"\ufeff{RULE}\r\n\r\nfix the header\r\n") == [RULE]


def test_a_point_after_a_huge_paste_is_found():
    log = "2026-03-04 10:00:00 INFO request served\n" * 50_000
    assert facts(f"{log}\nbtw {RULE}") == [RULE]


@pytest.mark.parametrize("seed", range(3))
def test_statements_are_short_stretches_of_the_prompt_however_it_is_mangled(seed):
    rng = random.Random(seed)
    words = f"{RULE}. fix the header, then we decided on Postgres. never push to main. why is it slow? ".split() * 5
    marks = [*"\"'`()<>?:,.;-\n\t\0\x01—", "```", "btw", "and", "make a rule that", "\ud800", "İ"]
    total = 0
    for _ in range(500):
        start = rng.randrange(len(words))
        parts = words[start : start + rng.randrange(60)]
        for _ in range(rng.randrange(8)):
            parts.insert(rng.randint(0, len(parts)), rng.choice(marks))
        prompt = " ".join(parts)
        for statement in facts(prompt):
            total += 1
            assert 0 < len(statement) <= LONGEST
            assert statement.rstrip(")") in " ".join(prompt.split())
    assert total > 100


@pytest.mark.parametrize(
    "unit", ["a, ", "and ", '"a ', " 'a", "<a ", "<a></a>", "(a b ", "btw, ", "log:\n\n", " ", "."]
)
def test_a_long_run_of_one_thing_teaches_nothing(unit):
    assert facts(unit * 50_000) == []
