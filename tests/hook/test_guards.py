import json
import os
from pathlib import Path

import pytest

from silly_memory import tools
from silly_memory.hook.guards import names_any
from silly_memory.system import files
from silly_memory.system.command_lines import commands
from tests.support import SHIM, files_holding, git, posix_only
from tests.tools.payloads import payload

RULE = "Never stash in this tree"


@pytest.fixture
def guard(cli, project):
    """Types one into the bank."""

    def write(before, text=RULE):
        with open(project.store.file("memory-bank", "conventions.md"), "a", encoding="utf-8") as page:
            page.write(f"- {text} — before: {before}\n")
        cli("process")

    return write


@pytest.fixture
def attempt(agent):
    """The reason for which a command is held back, or nothing."""

    def run(command, session="s1", **fields):
        event = {"hook_event_name": "PreToolUse", "session_id": session, "cwd": str(agent.root), "tool_name": "Bash"}
        reply = agent.reply({**event, "tool_input": {"command": command}, **fields})
        if not reply:
            return ""
        assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"
        assert "held a command back" in reply["systemMessage"]
        return reply["hookSpecificOutput"]["permissionDecisionReason"]

    return run


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        ("gh pr create", "cd web && GH_PAGER= gh pr create --fill"),
        ("gh pr create", "url=$(gh -R a/b pr create)"),
        ("git stash", "git -C web -c a=b --no-pager stash push"),
        ("git stash", "sudo -u dev env A=1 timeout 5 /usr/bin/git stash"),
        ("git stash", "bash -lc 'make; git stash'"),
        ("git stash", 'for d in a b; do (cd $d; "git" stash); done'),
        ("git stash", "cat <<END >a\ntext\nEND\ngit stash"),
        ("git push --force", "git push -uf origin a"),
        ("git push * main", "git push -u origin main"),
        ("rm -rf", "find . -name a -exec rm -f -r {} +"),
        ("pytest", "uv run --with a python3.12 -m pytest -q"),
        ("prisma migrate", "npx -y prisma@latest migrate dev"),
        ("npm run build", "npm build"),
        ("npm test", "npm run test"),
        ("scripts/deploy.sh", "bash ./scripts/deploy.sh"),
        ("python manage.py migrate", "python3 ./manage.py migrate"),
        ("Git push", "git.exe push"),
    ],
)
def test_a_command_that_the_shell_would_run_is_named(pattern, line):
    assert names_any(pattern, list(commands(line)))


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        ("gh pr create", "gh pr list --search create"),
        ("gh pr create", "gh pr create --help"),
        ("git stash", "echo git stash; echo 'a; git stash' # git stash"),
        ("git stash", "git commit -m stash"),
        ("git stash", "git -C stash status"),
        ("git stash", "git --no-pager log stash"),
        ("git stash", "git commit -m \"$(cat <<'END'\ngit stash\nEND\n)\""),
        ("git stash", "python -c 'git stash'"),
        ("git push --force", "git push --force-with-lease"),
        ("docker", "command -v docker || which docker"),
        ("make", "cmake . > make"),
        ("pytest", "uv add pytest"),
    ],
)
def test_a_mention_is_not_a_command(pattern, line):
    assert not names_any(pattern, list(commands(line)))


def test_a_command_is_held_once_with_every_rule_about_it(guard, attempt):
    guard("git stash")
    guard("`git reset` or `git stash`", "Commit first")
    guard("gh pr create", "Open drafts")
    reason = attempt("git stash")
    assert (RULE in reason, "Commit first" in reason, "Open drafts" in reason) == (True, True, False)
    assert (attempt("git stash"), attempt("git reset"), attempt("ls")) == ("", "", "")
    assert "Open drafts" in attempt("gh pr create")


def test_each_session_and_subagent_hears_it_and_again_after_a_compaction(agent, guard, attempt):
    guard("git stash")
    assert all([attempt("git stash"), attempt("git stash", "s2"), attempt("git stash", agent_id="a")])
    agent.start("s1", "resume")
    assert not attempt("git stash")
    agent.start("s1", "compact")
    assert [bool(attempt("git stash", agent_id=name)) for name in ("", "a")] == [True, False]
    agent.fire("PreCompact", agent_id="a")
    assert [bool(attempt("git stash", agent_id=name)) for name in ("", "a")] == [False, True]


def test_only_a_global_guard_reaches_other_projects(cli, guard, attempt, tmp_path):
    guard("git stash")
    git(tmp_path, "init", "-q")
    cli("add", "--scope", "global", "--before", "git push", "Never push on Fridays", "--workspace", tmp_path)
    reason = attempt("git stash; git push", cwd=str(tmp_path))
    assert ("Fridays" in reason, RULE in reason) == (True, False)
    assert not attempt("git push", cwd=str(tmp_path))


def test_guards_can_be_turned_off(cli, guard, attempt):
    guard("git stash")
    for off, on in ((["off"], ["on"]), (["config", "guards", "false"], ["config", "guards", "true"])):
        cli(*off)
        assert not attempt("git stash", off[0])
        cli(*on)
        assert attempt("git stash", off[0])


def test_a_guard_ends_with_its_fact(agent, cli, home, guard, attempt):
    guard("git push; until: 2020-01-01", "Merges are frozen")
    guard("quince")
    [fact] = [fact for fact in agent.listed() if fact["text"] == RULE]
    cli("delete", "--confirm", fact["id"])
    assert not attempt("git push; quince")
    assert not files_holding(home.file("guards"), "quince")


def test_a_guard_of_a_folder_holds_only_there(agent, guard, attempt):
    guard("npm test; in: packages/api")
    assert not attempt("npm test; cd packages/api-two && npm test")
    assert attempt("cd packages && cd api && npm test")
    assert attempt("npm --prefix=packages/api test", "s2")
    assert attempt("npm test", "s3", cwd=str(agent.root / "packages" / "api" / "src"))


def test_a_command_runs_if_the_refusal_cannot_be_noted(guard, attempt, monkeypatch):
    def full(*_, **__):
        raise OSError("No space left on device")

    guard("git stash")
    monkeypatch.setattr(files, "append", full)
    assert not attempt("git stash")


def test_a_rule_about_files_is_offered_once_and_holds_nothing(agent, home, guard, attempt):
    guard("*.{prisma,sql}", "Migrations are never edited")
    guard("docs/", "Docs use plain words")
    assert files.names(home.file("guards"), ".commands") == []
    agent.start("s1")
    assert (attempt("cat db/a.sql"), agent.touch("db/a.py")) == ("", "")
    assert "never edited" in agent.touch("db/A.SQL", "Read")
    assert agent.touch("db/b.sql") == ""
    assert "plain words" in agent.run("cat docs/a.md")


@pytest.mark.parametrize(
    ("tool", "event", "refusal"),
    [
        ("claude-code", "PreToolUse", '"permissionDecision": "deny"'),
        ("codex", "PreToolUse", '"permissionDecision": "deny"'),
        ("copilot", "PreToolUse", '"permissionDecision": "deny"'),
        ("gemini", "BeforeTool", '"decision": "deny"'),
        ("cursor", "preToolUse", '"permission": "deny"'),
    ],
)
def test_each_tool_is_refused_in_its_own_way_and_granted_nothing(agent, guard, tool, event, refusal):
    guard("echo")
    first, second = (agent.reply(payload(tool, event, root=agent.root), tool) for _ in range(2))
    assert refusal in json.dumps(first)
    assert RULE in json.dumps(first)
    assert (second, agent.events()) == ({}, [])


@posix_only("sh")
def test_the_shim_starts_python_only_for_a_guard_and_always_answers(machine):
    machine.install(tools="copilot")
    started = machine.home / "started"
    machine.command.write_text(f"open({str(started)!r}, 'w'); raise SystemExit(1)")
    [handler] = tools.load("copilot").wiring().hooks["PreToolUse"]
    assert machine.run("sh", "-c", handler["command"], stdin="{}").out == "{}\n"
    assert not started.exists()
    files.write(os.path.join(machine.store, "guards", "_global.commands"), "k3f9a2 git\n")
    assert machine.run("sh", "-c", handler["command"], stdin="{}").out == "{}\n"
    assert started.exists()
    Path(machine.home, ".copilot", "hooks", SHIM).unlink()
    assert machine.run("sh", "-c", handler["command"], check=False).code == 0
