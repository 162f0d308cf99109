"""Install's closing questions, on a real terminal and in a script."""

import os
import subprocess
import sys

import pytest

from tests.install.sample import read, use_build
from tests.support import posix_only
from tests.tools.transcripts import samples

CHAT = [("user", "remember that refunds need two approvals"), ("assistant", "Noted.")]
QUESTIONS = ["Read 1 past session and this repository's commit", "Let Claude Code search", "Tidy memory"]


@pytest.fixture
def app(machine):
    root = machine.project()
    samples.claude_code(machine.home, root, CHAT)
    return root


def on_a_terminal(machine, app, typed, *words):
    import pty

    ours, theirs = pty.openpty()
    os.write(ours, typed.encode())
    command = [sys.executable, machine.file, "install", "--tools", "claude-code", *words]
    environment = {**machine.env, "MEMORY_SKIP_MODEL_DOWNLOAD": "1"}
    subprocess.run(
        command, cwd=app, env=environment, stdin=theirs, stdout=theirs, stderr=theirs, check=True, timeout=120
    )
    shown = b""
    os.write(theirs, b"THE END")
    while b"THE END" not in shown:
        shown += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    return shown.decode()


def choices(machine, app):
    is_allowed = "permissions" in read(machine.home / ".claude" / "settings.json")
    return bool(machine.facts(app)), is_allowed, read(machine.store / "config.json").get("tidy") == "auto"


@posix_only("a pseudo-terminal")
@pytest.mark.parametrize(
    ("typed", "chosen"),
    [("y\nYES\ny\n", (True, True, True)), ("\n\n\n", (False, False, False)), ("no\ny\n\x04", (False, True, False))],
)
def test_each_question_is_asked_and_only_a_yes_changes_something(machine, app, typed, chosen):
    shown = on_a_terminal(machine, app, typed)
    assert [question for question in QUESTIONS if question in shown] == QUESTIONS
    assert choices(machine, app) == chosen
    assert ("efunds need two approvals" in shown) == chosen[0]


@posix_only("a pseudo-terminal")
def test_a_flag_answers_its_question(machine, app):
    assert "[y/N]" not in on_a_terminal(machine, app, "", "--ingest", "--no-allow-reading", "--tidy")
    assert choices(machine, app) == (True, False, True)


def test_a_script_is_never_asked(cli, home, project, user_home, monkeypatch):
    use_build(monkeypatch)
    samples.claude_code(user_home, project.root, CHAT)
    done = cli("install", "--tools", "claude-code", stdin="y\ny\ny\n")
    assert "[y/N]" not in done.err
    assert "Found 1 past session" in done.out
    assert (cli("list", "--json").json, "tidy" in read(home.file("config.json"))) == ([], False)


def test_a_dry_run_acts_on_no_flag(cli, home, project, user_home, monkeypatch):
    use_build(monkeypatch)
    samples.claude_code(user_home, project.root, CHAT)
    cli("install", "--tools", "claude-code", "--dry-run", "--ingest", "--tidy", "--allow-reading")
    assert (cli("list", "--json").json, os.path.exists(home.file("config.json"))) == ([], False)
