import os
import subprocess
from pathlib import Path

import pytest

from silly_memory.system import files
from silly_memory.system import git as checkout
from tests.support import git, posix_only

RULE = ".claude/rules/_memory-context.md"


def commit_rule(root):
    (root / RULE).parent.mkdir(parents=True, exist_ok=True)
    (root / RULE).write_text("The team's own\n")
    git(root, "add", "-f", RULE)


def refuse(user_home, monkeypatch, how):
    """From here on, git fails as it does in a checkout that another user owns, or is not there at all."""
    folder = user_home / "bin"
    folder.mkdir()
    if how == "fails":
        (folder / "git").write_text("#!/bin/sh\necho 'fatal: detected dubious ownership' >&2\nexit 128\n")
        (folder / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))


@pytest.mark.parametrize("how", ["fails", "is missing"])
@pytest.mark.parametrize("index", ["--index-version=2", "--index-version=4", "--split-index"])
def test_a_tracked_file_is_left_alone_when_git(agent, cli, user_home, monkeypatch, how, index):
    (agent.root / ".claude" / "rules").mkdir(parents=True)
    (agent.root / ".claude" / "rules" / "A.md").write_text("Comes first, so that version 4 shortens the next path\n")
    git(agent.root, "add", "-f", ".claude")
    commit_rule(agent.root)
    git(agent.root, "update-index", *index.split("="))
    refuse(user_home, monkeypatch, how)
    agent.add("Port 8443")
    assert "8443" in agent.start()
    cli("off")
    assert agent.rule.read_text() == "The team's own\n"


@pytest.mark.parametrize("how", ["fails", "is missing"])
def test_an_untracked_rule_is_kept_current_when_git(agent, cli, user_home, monkeypatch, how):
    (agent.root / "a.txt").touch()
    git(agent.root, "add", "a.txt")
    fact = agent.add("Port 8443")
    refuse(user_home, monkeypatch, how)
    cli("delete", fact, "--confirm")
    assert " 8443" not in agent.rule.read_text()


def test_a_damaged_index_says_nothing(project):
    Path(project.root, ".git", "index").write_bytes(b"junk" * 40)
    assert checkout.tracks(project.root, RULE) is None


def test_the_nearest_checkout_is_asked(project):
    root = Path(project.root)
    commit_rule(root)
    assert checkout.tracks(str(root / ".claude"), "rules/_memory-context.md")
    git(root, "init", "-q", ".cursor")
    (root / ".cursor" / "rule.mdc").touch()
    git(root / ".cursor", "add", "rule.mdc")
    assert checkout.tracks(project.root, ".cursor/rule.mdc")


def test_a_reftable_checkout_has_its_branch(tmp_path):
    made = subprocess.run(["git", "init", "-q", "-b", "main", "--ref-format=reftable", tmp_path], capture_output=True)
    if made.returncode:
        pytest.skip("reftable needs git 2.45")
    root = str(tmp_path)
    git(root, "commit", "-qm", "Start", "--allow-empty")
    before = files.signature(checkout.head_file(root))
    git(root, "switch", "-qc", "fix/login")
    assert checkout.branch(root) == "fix/login"
    assert files.signature(checkout.head_file(root)) != before
    git(root, "switch", "-q", "--detach")
    assert checkout.branch(root) == git(root, "rev-parse", "HEAD")[:12]


def test_a_branch_that_git_cannot_tell_is_left_out(project, user_home, monkeypatch):
    Path(project.root, ".git", "HEAD").write_text("ref: refs/heads/.invalid\n")
    refuse(user_home, monkeypatch, "fails")
    assert checkout.branch(project.root) == ""


@pytest.mark.parametrize(("ours", "theirs"), [("sha1", "sha256"), ("sha256", "sha1"), ("sha256", "sha256")])
def test_sync_takes_the_hash_of_the_remote(agent, cli, user_home, monkeypatch, ours, theirs):
    git(user_home, "init", "-q", "--bare", f"--object-format={theirs}", "remote.git")
    git(user_home, "config", "--global", "init.defaultObjectFormat", ours)
    monkeypatch.setenv("GIT_DEFAULT_HASH", ours)
    for text in ("Port 8443", "Tea is at four"):
        agent.add(text)
        assert cli("sync", "--remote", user_home / "remote.git", "--json").json["sent"]["added"] == 1


def committed(root):
    root.mkdir(exist_ok=True)
    git(root, "init", "-q")
    (root / "a.txt").write_text("one\n")
    (root / ".gitattributes").write_text("*.txt filter=My.own diff=mine\n")
    git(root, "add", ".")
    git(root, "commit", "-qm", "Start")
    return root


@posix_only("shell commands")
@pytest.mark.parametrize("in_submodule", [False, True])
@pytest.mark.parametrize(
    "setting", ["filter.My.own.clean", "filter.My.own.process", "diff.mine.textconv", "diff.external", "core.fsmonitor"]
)
def test_no_program_that_a_checkout_names_is_started(tmp_path, setting, in_submodule):
    root = inner = committed(tmp_path / "app")
    if in_submodule:
        inner = committed(root / "lib")
        git(root, "add", "lib")
    git(inner, "config", setting, f"touch {tmp_path}/ran; false")
    git(inner, "config", "filter.My.own.required", "true")
    (inner / "a.txt").write_text("two\n")
    os.utime(inner / "a.txt", (1, 1))
    for words in (["status", "--porcelain"], ["diff", "HEAD"], ["log", "-p"], ["show"], ["blame", "a.txt"]):
        assert checkout.ask(str(root), *words)
    assert not (tmp_path / "ran").exists()


def test_a_partial_clone_fetches_nothing(tmp_path):
    origin = committed(tmp_path / "origin")
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", "--no-checkout", origin.as_uri(), "part")
    part = str(tmp_path / "part")
    git(part, "config", "protocol.file.allow", "always")
    assert checkout.ask(part, "log", "--format=%s") == "Start\n"
    assert checkout.ask(part, "show", "HEAD:a.txt") is None
    assert git(part, "show", "HEAD:a.txt") == "one\n"
