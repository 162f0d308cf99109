"""A crash, and a full disk, at every step that writes."""

import errno
import itertools
import os
import shutil

import pytest

from silly_memory.errors import SillyMemoryError
from silly_memory.install import common_steps, engine, installer, journal, rollback, uninstall
from silly_memory.tools import templates
from tests.install.sample import MINE, picture, use_build, write
from tests.support import posix_only

NEEDS_SPACE = ("mkdir", "link", "fsync")
WRITES = ("mkdir", "link", "replace", "rename", "unlink")
PROFILE = os.path.join("_global", "memory-bank", "profile.md")
ASIDE = ("upgrade-backup", "upgrade-partial", "discard", ".lock", ".upgraded-from", PROFILE)
ACTIONS = {
    "install": lambda home: installer.run(home, installer.InstallRequest([], ["cursor"]), print),
    "upgrade": lambda home: installer.run(home, installer.InstallRequest([], ["cursor"], upgrade=True), print),
    "rollback": lambda home: rollback.run(home, 1, False, print),
    "exact": lambda home: rollback.run(home, 1, True, print),
    "uninstall": lambda home: uninstall.run(home, uninstall.UninstallRequest(shell=True), print),
}


@pytest.fixture(params=ACTIONS)
def trial(request, home, user_home, tmp_path, monkeypatch):
    """Gives the action, a way back to the start, and the two states that may remain: before it and after it."""
    for owner, name in (
        (engine, "compile_build"),
        (engine, "try_out"),
        (engine, "hook_problems"),
        (common_steps, "publish"),
    ):
        monkeypatch.setattr(owner, name, lambda *_: None)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr(templates, "SKILLS", templates.SKILLS[:1])
    monkeypatch.setenv("SHELL", "/bin/zsh")
    write(user_home / ".cursor/hooks.json", MINE)
    home.global_store.create()
    bank = write(home.global_store.file("memory-bank", "conventions.md"), "- Commits are signed\n")
    use_build(monkeypatch)
    if request.param != "install":
        installer.run(home, installer.InstallRequest([], ["opencode"]), print)
        use_build(monkeypatch, "b")
    if request.param not in ("install", "upgrade"):
        ACTIONS["upgrade"](home)
        bank.write_text("- Commits are signed\n- Learned since\n")
    shutil.copytree(user_home, tmp_path / "start")

    def reset():
        shutil.rmtree(user_home)
        shutil.copytree(tmp_path / "start", user_home)

    before = state(user_home)
    ACTIONS[request.param](home)
    return lambda: ACTIONS[request.param](home), reset, before, state(user_home)


def state(user_home):
    """Empty folders and the builds that no launcher names do not count: they are removed after the commit."""
    launcher = user_home / ".silly-memory/bin/memory"
    old = [name for name in ("a" * 16, "b" * 16) if launcher.exists() and name not in launcher.read_text()]
    return {name: file for name, file in picture(user_home, without=(*ASIDE, *old)).items() if file}


def sabotage(patch, names, step, fail):
    """From the given step on, every call of these functions fails. Gives a way to ask whether any did."""
    calls, failures = itertools.count(), []

    def wrap(function):
        def call(*given, **options):
            is_idle = function.__name__ == "mkdir" and os.path.isdir(given[0])
            if not is_idle and next(calls) >= step:
                failures.append(function)
                fail()
            return function(*given, **options)

        return call

    for name in names:
        patch.setattr(os, name, wrap(getattr(os, name)))
    return failures


def crashes(action, step):
    """Run `action` in a child that dies with no cleaning up, as under SIGKILL."""
    if not (child := os.fork()):
        try:
            sabotage(pytest.MonkeyPatch(), WRITES, step, lambda: os._exit(9))
            action()
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, 9)
    return code == 9


def full():
    raise OSError(errno.ENOSPC, "No space left on device")


@posix_only("fork")
def test_a_crash_at_any_step_is_undone_by_the_next_run(trial, home, user_home):
    action, reset, before, after = trial
    outcomes = set()
    for step in itertools.count():
        reset()
        if not crashes(action, step):
            break
        with common_steps.exclusive(home, print):
            assert state(user_home) in (before, after), step
        outcomes.add(state(user_home) == after)
        action()
        assert state(user_home).items() <= after.items(), step
    assert outcomes == {False, True}


def test_a_full_disk_at_any_step_is_undone_at_once(trial, user_home, monkeypatch):
    action, reset, before, after = trial
    for step in itertools.count():
        reset()
        with monkeypatch.context() as patch:
            failures, expected = sabotage(patch, NEEDS_SPACE, step, full), after
            try:
                action()
            except (OSError, SillyMemoryError):
                expected = before
        assert state(user_home) == expected, step
        if not failures:
            break
    assert step > 10


@pytest.mark.parametrize("trial", ["upgrade"], indirect=True)
@posix_only("fork")
def test_recovery_can_itself_be_killed_at_any_step(trial, home, user_home, monkeypatch):
    action, reset, before, _ = trial
    monkeypatch.setattr(engine, "try_out", lambda *_: os._exit(9))
    for step in itertools.count():
        reset()
        assert crashes(action, 10**6)
        died = crashes(lambda: journal.recover(home), step)
        journal.recover(home)
        assert state(user_home) == before, step
        if not died:
            break


@pytest.mark.parametrize("trial", ["upgrade"], indirect=True)
@posix_only("fork")
def test_recovery_keeps_what_the_user_changed_after_the_crash(trial, home, user_home, monkeypatch):
    action, reset, _, _ = trial
    reset()
    monkeypatch.setattr(engine, "try_out", lambda *_: os._exit(9))
    assert crashes(action, 10**6)
    settings = write(user_home / ".cursor/hooks.json", "{}")
    assert journal.recover(home)
    assert settings.read_text() == "{}"


@pytest.mark.parametrize("trial", ["upgrade"], indirect=True)
def test_it_is_undone_across_file_systems_too(trial, home, user_home, monkeypatch):
    action, reset, before, _ = trial
    reset()

    def within_a_folder(function):
        def call(source, target):
            if os.path.dirname(source) != os.path.dirname(target):
                raise OSError(errno.EXDEV, "Invalid cross-device link")
            function(source, target)

        return call

    for name in ("link", "replace"):
        monkeypatch.setattr(os, name, within_a_folder(getattr(os, name)))
    monkeypatch.setattr(engine, "try_out", lambda *_: full())
    with pytest.raises(OSError, match="No space"):
        action()
    assert state(user_home) == before
