import time

import pytest

from silly_memory.store.log import events
from tests.recall.support import converse

DAY = 86400


@pytest.fixture
def sessions(project):
    for days_ago, fruit in ((40, "tamarind"), (3, "quince"), (2, "damson")):
        said = ("hi", "Hello!", f"port the {fruit} parser", "To which API?", "the new one", f"All {fruit} tests pass.")
        converse(project, *said, "thanks", "Any time!", session=fruit, at=time.time() - days_ago * DAY)


def test_each_session_of_a_period_has_its_request_and_its_outcome(cli, sessions):
    found = cli("recap", "last", "7", "days", "--json").json
    assert [(session["asked"], session["ended"]) for session in found] == [
        ("port the quince parser", "All quince tests pass."),
        ("port the damson parser", "All damson tests pass."),
    ]
    assert cli("recap", "--since", "7d", "--json").json == found
    assert len(cli("recap").out.splitlines()) == 6


def test_it_gives_the_branch_the_files_and_the_command_that_resumes(cli, project):
    edits = [events.new("edit", "codex", "s9", path=path) for path in ("a.py", "b.py", "b.py")]
    events.keep(project.store, [events.new("prompt", "codex", "s9", text="split the parser", branch="spike"), *edits])
    assert "→ no reply (codex; on spike; b.py a.py; resume: codex resume s9)" in cli("recap", "today").out
    assert "resume: codex resume s9" in cli("recall", "parser").out


def test_what_does_not_fit_is_counted_and_scripted_runs_go_first(cli, project, sessions):
    events.keep(project.store, [events.new("prompt", "codex", "cron", text="summarise the logs", unattended=True)])
    result = cli("recap", "--limit", 2, "--json")
    assert [session["session"] for session in result.json] == ["quince", "damson"]
    assert "2 more sessions" in result.err


def test_an_unknown_time_is_refused_and_an_empty_one_said(cli, sessions):
    assert cli("recap", "whenever", check=False).code == 2
    result = cli("recap", "2020-01-01")
    assert (result.out, "No session" in result.err) == ("", True)


@pytest.mark.parametrize("words", [["what did I do in the last 7 days?"], ["what did I do", "--since", "7d"]])
def test_a_question_about_a_time_is_answered_with_its_sessions(cli, sessions, words):
    assert [hit["text"] for hit in cli("recall", *words, "--json").json] == [
        "port the damson parser → All damson tests pass.",
        "port the quince parser → All quince tests pass.",
    ]


def test_all_names_each_project(cli, project, sessions):
    assert project.root in cli("recap", "--all").out
