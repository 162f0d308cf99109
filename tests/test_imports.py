"""The usual hook events and the quick commands load nothing that is slow to import."""

import json
import os
import subprocess
import sys

import pytest

from silly_memory.store.bank import layout
from tests.embed.support import give_weights
from tests.support import ON_WINDOWS, ROOT

PACKAGE = ROOT / "src" / "silly_memory"


SLOW = {"typing", "dataclasses", "pathlib", "subprocess"}
TO_START_GIT = {"subprocess"} if ON_WINDOWS else set()
RULE = "From now on we always use pnpm here, never npm."
REPORTING_RUN = """
import sys
source, entry, report, *words = sys.argv[1:]
sys.path.insert(0, source)
code = __import__(entry, fromlist=["main"]).main(words)
with open(report, "w") as file:
    file.write(" ".join(sys.modules))
sys.exit(code)
"""


@pytest.fixture
def load(tmp_path):
    """Runs the program as its launchers do, and returns the modules that it loaded."""

    def run(*words, stdin="", entry="silly_memory.cli", **env):
        report = tmp_path / "modules"
        command = [sys.executable, "-I", "-S", "-c", REPORTING_RUN, PACKAGE.parent, entry, report, *words]
        subprocess.run(command, input=stdin.encode(), env={**os.environ, **env}, check=True, capture_output=True)
        return set(report.read_text().split())

    return run


@pytest.fixture
def fire(load, agent):
    def run(event, session="s1", tool="claude-code", env=(), **fields):
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(agent.root), **fields}
        return load("hook", "--tool", tool, stdin=json.dumps(payload), **dict(env))

    return run


def test_the_usual_events_load_nothing_slow(agent, fire):
    agent.add("Deploys go through scripts/deploy.sh")
    agent.start()
    tool_event = fire("PostToolUse", tool_name="Bash", tool_input={"command": "cat a/b.py # password=abc"})
    assert "silly_memory.hook.capture" in tool_event
    assert not tool_event & {*SLOW, "re", "json", "sqlite3", "argparse", "hashlib", "fnmatch"}
    assert not fire("SessionStart", "s2", source="startup") & ({*SLOW, "argparse", "json"} - TO_START_GIT)
    prompt_event = fire("UserPromptSubmit", prompt=RULE)
    assert not prompt_event & {*SLOW, "argparse"}


def test_quick_commands_load_nothing_slow(agent, home, load):
    agent.add("The queue runs on Postgres")
    agent.say("Why is the queue so slow today?")
    give_weights(home)
    agent.cli("embed")
    requests = [
        {"id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}}},
        {"id": 2, "method": "tools/list"},
        {"id": 3, "method": "tools/call", "params": {"name": "memory_recall", "arguments": {"query": "queue"}}},
    ]
    session = "".join(json.dumps({"jsonrpc": "2.0", **request}) + "\n" for request in requests)

    loaded = load("recall", "--mode", "keyword", "queue")
    loaded |= load("recall", "where do background jobs wait")
    loaded |= load("statusline")
    loaded |= load(entry="silly_memory.mcp", stdin=session)

    assert not loaded & (SLOW - TO_START_GIT)


def test_a_prompt_that_brings_up_recurring_words_loads_nothing_slow(agent, project, fire):
    for number in range(3):
        agent.turn("keep the changelog wording terse", session=f"s{number}")
    question = project.store.file(layout.RECURRING)
    assert os.path.exists(question)
    assert not fire("UserPromptSubmit", prompt="thanks") & {*SLOW, "re"}
    assert not os.path.exists(question)


def test_a_prompt_that_only_has_the_word_forget_or_remember_loads_nothing_slow(agent, fire):
    agent.start()
    for prompt in ("fix it, and don't forget the tests", "do you remember how we build?"):
        assert not fire("UserPromptSubmit", prompt=prompt) & SLOW
