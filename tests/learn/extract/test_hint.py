import subprocess
import sys
from pathlib import Path

import pytest

import silly_memory
from silly_memory.learn.extract.hint import LONGEST_PROMPT, worth_asking

RULE = "we always use pnpm in this repo"


@pytest.mark.parametrize("prompt", [RULE, f"fix the header. {RULE}", "we decided to use Postgres for the outbox"])
def test_a_lasting_point_is_worth_asking_about(prompt):
    assert worth_asking(prompt)


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "yes",
        "fix the typo in the footer",
        "the button should be blue",
        f"{RULE}?",
        f"why do {RULE}",
        f"```\n{RULE}\n```",
        f"> {RULE}",
        f"<notice>{RULE}</notice>",
        f"/review {RULE}",
        f"{RULE}. " + "x" * LONGEST_PROMPT,
    ],
)
def test_ordinary_prompts_questions_and_pastes_are_not(prompt):
    assert not worth_asking(prompt)


def test_the_hook_does_not_pay_for_the_grammar():
    source = str(Path(silly_memory.__file__).parent.parent)
    script = (
        f"import sys; sys.path.insert(0, {source!r}); from silly_memory.learn.extract.hint import worth_asking;"
        f"print(worth_asking({RULE!r}), *sorted({{'re', 'datetime', 'typing'}}.intersection(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-I", "-S", "-B", "-c", script], text=True) == "True\n"
