import shlex
import sys

import pytest

PROMPT = "ugh, quince importer, flaky, Mondays. token=hunter2pony"


COMMAND = """
import os, re, sys
with open(sys.argv[1], "wb") as request:
    request.write(sys.stdin.buffer.read())
    request.write("{SILLY_MEMORY} {SILLY_MEMORY_SILENT}\\n".format(**os.environ).encode())
turn = re.findall(r'"id": "(\\w{16})"', open(sys.argv[1]).read())[-1]
print(sys.argv[2].replace("TURN", turn), end="")
sys.exit(int(sys.argv[3]))
"""


@pytest.fixture
def consult(agent, cli, tmp_path, monkeypatch):
    """Returns what the command was sent, if it ran."""
    monkeypatch.setenv("MEMORY_EMBEDDING_BACKEND", "noop")
    monkeypatch.setenv("MEMORY_ALLOW_NETWORK", "1")
    request = tmp_path / "request"

    def run(answer, code=0):
        words = [sys.executable, "-c", COMMAND, str(request), answer, str(code)]
        cli("config", "extractor_command", shlex.join(words))
        agent.say(PROMPT)
        return cli("worker", check=False), request.read_text() if request.exists() else None

    monkeypatch.setattr("silly_memory.system.native.lower_priority", lambda: None)
    return run


def test_it_does_not_run_without_the_network_switch(consult, monkeypatch):
    monkeypatch.delenv("MEMORY_ALLOW_NETWORK")
    assert consult("NONE")[1] is None


@pytest.mark.parametrize(("answer", "code"), [("I cannot", 0), ("", 0), ("NONE", 3)])
def test_a_failure_is_logged_by_name(consult, home, answer, code):
    consult(answer, code)
    with open(home.file("errors.log")) as log:
        assert "extractor_command" in log.read()


def test_it_sees_only_redacted_text_with_our_hooks_silenced(agent, consult):
    _, request = consult("[TURN] Memory note: The quince importer is flaky on Mondays")
    assert ("quince" in request, "hunter2pony" in request, request.endswith("off 1\n")) == (True, False, True)
    assert [(fact["text"], fact["session"]) for fact in agent.listed()] == [
        ("The quince importer is flaky on Mondays", "s1")
    ]
