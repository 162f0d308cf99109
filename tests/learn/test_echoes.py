import base64
import json
from pathlib import Path

import pytest

from silly_memory.learn.echoes import Redactor, of_running_sessions
from tests.support import files_holding


def after(first, second):
    redactor = Redactor()
    redactor.clean(first)
    return redactor.clean(second)


@pytest.mark.parametrize(
    ("first", "second", "kept"),
    [
        ("the password is FakeOtter123x", "Connected with `FakeOtter123x`.", "Connected with `[REDACTED]`."),
        ("the password is FakeOtter123x", "ran tool -xFAKEOTTER123X", "ran tool -[REDACTED]"),
        ("the password is sunshine", "Logged in with sunshine.", "Logged in with [REDACTED]."),
        ("DB_PASSWORD='Fake!Otter#77'", "Tried Fake\\!Otter#77 twice", "Tried [REDACTED] twice"),
        ("DB_PASSWORD=Pa$$w0rd", "Opened db/Pa%24%24w0rd/x", "Opened db/[REDACTED]/x"),
        ("mysql://me:Pa%24%24w0rd@db/app", "Typed Pa$$w0rd twice", "Typed [REDACTED] twice"),
        ("curl -b 'a=b; sid=Pa$$w0rd' x", "Sent Pa$$w0rd twice", "Sent [REDACTED] twice"),
        ("my pin is 48213", "Entered 48213, not 148213", "Entered [REDACTED], not 148213"),
        ("passphrase: lake horse green door", "Typed lake horse green door.", "Typed [REDACTED]."),
        ("<private>Zorkcorp</private>", "zorkcorp's ZorkcorpClient", "[private]'s [private]"),
        ("<private>the customer is Zorkcorp</private>", "Zorkcorp is a customer", "[private] is a customer"),
        ("<private>ask Jane Smith</private>", "Smith agreed; ask again", "[private] agreed; ask again"),
        ("<private>I want to quit my job</private>", "You want to quit my job?", "You [private]?"),
        ("<private>Will</private>", "Will will", "[private] will"),
        ("<private>Müller-Lüdenscheid</private>", "Für Lüdenscheid", "Für [private]"),
        ("<private>山田太郎</private>", "担当は山田太郎です", "担当は[private]です"),
    ],
)
def test_what_was_removed_is_removed_again(first, second, kept):
    assert after(first, second) == kept


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("POSTGRES_PASSWORD=postgres", "We use Postgres 16"),
        ("<private>the test for the new job is slow</private>", "The new test is fast, and the job too"),
        ("opened <private> twice\nkernel watchdog panic", "The kernel watchdog panic is fixed"),
        ("<private>private</private>", "It says [private]"),
    ],
)
def test_everyday_words_stay(first, second):
    assert after(first, second) == second


def test_an_echo_in_the_same_text_goes_too():
    assert "Otter" not in Redactor().clean("Try FakeOtter123x. If it fails: the password is FakeOtter123x")


@pytest.mark.parametrize("padding", ["", "and so on " * 3000])
def test_no_later_event_of_the_session_stores_it(agent, user_home, padding):
    agent.prompt(f"{padding}the password is FakeOtter123x, for <private>Zorkcorp</private>")
    agent.run("./connect FakeOtter123x", failed=True, output="Zorkcorp refused FakeOtter123x")
    agent.touch("clients/zorkcorp.py")
    agent.fire("Stop", last_assistant_message="Done.\n\nMemory note: Zorkcorp signs in with FakeOtter123x.")
    agent.say("remember that FakeOtter123x expires in May")
    assert files_holding(user_home, "FakeOtter") + files_holding(user_home, "Zorkcorp") == []
    agent.prompt("who is Zorkcorp?", session="another")
    assert files_holding(user_home, "Zorkcorp")


@pytest.mark.parametrize("command", ["cat .env", "printenv"])
def test_a_secret_in_output_that_is_not_kept_is_not_repeated(agent, user_home, command):
    shown = {"stdout": "DB_PASSWORD=FakeOtter123x\n"}
    agent.fire("PostToolUse", tool_name="Bash", tool_input={"command": command}, tool_response=shown)
    agent.fire("Stop", last_assistant_message="It connects with FakeOtter123x.")
    assert agent.events()[-1]["text"] == "It connects with [REDACTED]."


def test_text_of_no_known_session_loses_what_running_ones_lost(agent, project):
    agent.prompt("the customer is <private>Zorkcorp</private>")
    assert of_running_sessions(project.store)("Zorkcorp pays late") == "[private] pays late"


@pytest.mark.parametrize("resumed_as", ["s1", "fork"])
def test_an_ended_session_leaves_no_fingerprint_and_a_resumed_one_still_knows(agent, project, tmp_path, resumed_as):
    prompt = "the password is FakeOtter123x"
    transcript = tmp_path / "s1.jsonl"
    said = {"role": "user", "content": prompt}
    line = {"type": "user", "sessionId": "s1", "uuid": "u1", "cwd": str(agent.root), "message": said}
    transcript.write_text(json.dumps(line) + "\n")
    agent.prompt(prompt)
    agent.fire("SessionEnd", transcript_path=str(transcript))
    assert Path(project.store.file("live", "s1.removed")).read_text() == ""
    agent.fire("SessionStart", resumed_as, source="resume", transcript_path=str(transcript))
    agent.fire("Stop", resumed_as, last_assistant_message="Connected with FakeOtter123x.")
    assert agent.events()[-1]["text"] == "Connected with [REDACTED]."


@pytest.mark.parametrize("line_end", [b"", b"\n"])
def test_a_secret_that_comes_back_in_base64_goes_too(line_end):
    redactor = Redactor()
    redactor.clean("the db password is Zebra-Quokka-77")
    encoded = base64.b64encode(b"Zebra-Quokka-77" + line_end).decode()
    assert redactor.clean(f"data:\n  db: {encoded}").rstrip("=") == "data:\n  db: [REDACTED]"
