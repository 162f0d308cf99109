import pytest

from silly_memory.learn.typed_lines import MOST_CHARACTERS, own_lines


def typed(prompt):
    return [line.text for line in own_lines(prompt)]


@pytest.mark.parametrize(
    "paste",
    [
        "```js\nuse tabs\n```",
        "~~~\nuse tabs\n~~~",
        '"""\nuse tabs\n"""',
        "<system-reminder>\nuse tabs\n</system-reminder>",
        "<ide_selection lines='3'>use tabs</ide_selection>",
        "> use tabs",
        "    use tabs",
        "// use tabs",
        "TypeError: use tabs",
        "src/app.py:12: use tabs",
        "const tabs = use(all);",
        "2026-03-04 10:00:00 starting\nuse tabs\nERROR stopped",
    ],
)
def test_what_was_pasted_is_left_out(paste):
    assert typed(f"look at it\n{paste}\nand fix it") == ["look at it", "and fix it"]


@pytest.mark.parametrize("opening", ["```", "<notice>", "## Plan"])
def test_a_block_that_is_never_closed_runs_to_the_end(opening):
    assert typed(f"look at it\n{opening}\nuse tabs\n\nuse spaces") == ["look at it"]


def test_a_tagged_block_may_start_within_a_line():
    assert typed("hello <notice>\nuse tabs\n</notice> there") == ["hello", "there"]


def test_a_placeholder_in_angle_brackets_is_text():
    assert typed("code goes in features/<name> here") == ["code goes in features/<name> here"]


@pytest.mark.parametrize("introduction", ["Dana wrote:", "here is what the docs say", "Hi team,"])
def test_only_the_last_paragraph_after_an_introduced_paste_is_the_users(introduction):
    assert typed(f"{introduction}\n\nuse tabs\n\nuse spaces\n\nis that wise") == [introduction, "is that wise"]


def test_what_the_user_said_before_is_no_paste():
    assert typed("I said this before: use tabs") == ["I said this before: use tabs"]


@pytest.mark.parametrize(
    "opening",
    ["You are a reviewer.", "Your task is to review.", "# Review\n", "This session is being continued from before."],
)
def test_a_brief_for_a_model_has_no_lines_of_the_users(opening):
    assert typed(f"{opening} Always use tabs.") == []


def test_a_slash_command_leaves_its_arguments():
    assert typed("/ask we use tabs") == ["we use tabs"]


@pytest.mark.parametrize("bullet", ["-", "*", "•", "1.", "2)", "- [x]", "    -"])
def test_bullets_and_emphasis_are_removed(bullet):
    (line,) = own_lines(f"{bullet} **don’t**  use tabs")
    assert (line.text, line.listed) == ("don't use tabs", True)


def test_the_middle_of_a_long_prompt_gives_way():
    lines = typed("\n".join(f"this is line number {number} of many" for number in range(5000)))
    assert (lines[0], lines[-1]) == ("this is line number 0 of many", "this is line number 4999 of many")
    assert sum(map(len, lines)) < MOST_CHARACTERS + 100
