import pytest

from silly_memory.tools.transcripts import opencode_reader
from silly_memory.tools.transcripts.base import ASSISTANT, USER, ToolUse

REFUSAL = opencode_reader.BEFORE_REASON + "use the staging database"
PATCH = "*** Begin Patch\n*** Update File: src/a.py\n@@\n-x\n+y\n*** Add File: b.py\n+z\n*** End Patch"


def steps_of(tool, **state):
    """Without the reply's own text, which comes first."""
    parts = [{"type": "tool", "tool": tool, "state": {"status": "completed", **state}}]
    _, *steps = opencode_reader.in_message("s1", ASSISTANT, parts, 1_700_000_000_000)
    return steps


@pytest.mark.parametrize("error", [REFUSAL, f"Error: {REFUSAL}", {"message": REFUSAL}])
def test_the_reason_for_a_refusal_is_the_users(error):
    (turn,) = steps_of("bash", status="error", input={"command": "make reset"}, error=error)
    assert (turn.speaker, turn.text, turn.aside) == (USER, "use the staging database", True)


def test_another_error_is_nobodys_words():
    assert steps_of("bash", status="error", input={"command": "make"}, error="always use tabs") == []


def test_each_answer_comes_with_its_question():
    questions = [{"question": "Which queue?"}, {"question": "Which region?"}]
    turns = steps_of("question", input={"questions": questions}, metadata={"answers": [["Postgres"], ["Frankfurt"]]})
    assert [turn.text for turn in turns] == [
        "Postgres\n\n> In answer to: Which queue?",
        "Frankfurt\n\n> In answer to: Which region?",
    ]


@pytest.mark.parametrize(
    ("tool", "arguments", "edited"),
    [
        ("edit", {"filePath": "src/a.py"}, ["src/a.py"]),
        ("write", {"path": "src/a.py"}, ["src/a.py"]),
        ("patch", {"patchText": PATCH}, ["src/a.py", "b.py"]),
    ],
)
def test_edits_name_their_files(tool, arguments, edited):
    (use,) = steps_of(tool, input=arguments)
    assert isinstance(use, ToolUse)
    assert list(use.call.edited) == edited


@pytest.mark.parametrize(("metadata", "failed"), [({"exit": 0}, False), ({"exit": 2}, True), ({}, None)])
def test_a_command_failed_only_if_its_exit_code_says_so(metadata, failed):
    content = [{"type": "text", "text": "No rule to make target"}]
    (use,) = steps_of("shell", input={"command": "make zap"}, content=content, metadata=metadata)
    assert (use.call.command, use.call.output, use.call.failed) == ("make zap", "No rule to make target", failed)
