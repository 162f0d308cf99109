import os
import subprocess
from pathlib import Path

import pytest

from silly_memory import __version__
from silly_memory.errors import BusyError
from silly_memory.install import backups, engine, journal
from silly_memory.store import snapshots
from silly_memory.store.log import events
from silly_memory.system import shells
from silly_memory.system.permissions import has_mode
from tests.install.sample import MINE, backups_in, picture, read, use_build, write


@pytest.fixture(autouse=True)
def installed(cli, user_home, monkeypatch):
    use_build(monkeypatch)
    write(user_home / ".claude/settings.json", MINE)
    cli("install", "--tools", "claude-code")
    use_build(monkeypatch, "b")


def running(home):
    return subprocess.check_output(shells.command_line(home.command, "--version"), text=True).strip()


def test_it_backs_up_installs_and_leaves_the_banner(cli, home, user_home):
    write(home.global_store.file("memory-bank", "conventions.md"), "- Commits are signed\n")
    write(home.file("_embeddings", "large"), "made again by install")
    out = cli("upgrade", "--from-version", "1.9").out
    (backup,) = backups_in(user_home)
    assert running(home) == "b"
    assert str(backup) in out
    assert read(home.file(".upgraded-from")) == {"from": "1.9", "to": __version__, "backup": str(backup)}
    assert (backup / "_global/memory-bank/conventions.md").read_text() == "- Commits are signed\n"
    assert has_mode(backup, 0o700)
    assert not (backup / "_embeddings").exists()


def test_it_wires_no_new_tool_by_itself(cli, home, user_home):
    (user_home / ".cursor").mkdir()
    cli("upgrade")
    assert read(home.file("config.json"))["tools"] == ["claude-code"]


def test_five_backups_are_kept_by_number(cli, home, user_home):
    for number in range(6, 11):
        os.mkdir(f"{home.path}.upgrade-backup-{number}-20260101-000000")
    cli("upgrade")
    assert [path.name.split("-")[3] for path in backups_in(user_home)] == ["7", "8", "9", "10", "11"]


def test_a_bank_linked_into_a_vault_is_backed_up(cli, home, user_home):
    page = write(user_home / "vault" / "page.md", "- In the vault\n")
    (page.parent / "loop").symlink_to(page.parent)
    os.symlink(page.parent, home.global_store.file("memory-bank", "vault"))
    cli("upgrade")
    assert (backups_in(user_home)[0] / "_global/memory-bank/vault/page.md").read_text() == "- In the vault\n"


def test_a_dry_run_writes_nothing_and_takes_no_lock(cli, home, user_home):
    with journal.locked(home):
        before = picture(user_home)
        assert "Would back up" in cli("upgrade", "--dry-run").out
        assert picture(user_home) == before


def test_with_no_home_it_installs_and_has_nothing_to_back_up(cli, user_home, monkeypatch):
    monkeypatch.setenv("SILLY_MEMORY_HOME", str(user_home / "new" / "home"))
    cli("upgrade", "--dry-run")
    assert not (user_home / "new").exists()
    cli("upgrade")
    assert os.listdir(user_home / "new") == ["home"]


@pytest.mark.parametrize("words", ["install", "upgrade", "rollback --confirm", "uninstall --confirm"])
def test_a_second_run_waits_and_then_exits_73(cli, home, monkeypatch, words):
    monkeypatch.setenv("SILLY_MEMORY_UPGRADE_LOCK_TIMEOUT", "0.05")
    with journal.locked(home):
        assert cli(*words.split(), check=False).code == 73
    assert running(home) == "a"


def test_a_timeout_that_is_no_number_is_named(cli, monkeypatch):
    monkeypatch.setenv("SILLY_MEMORY_UPGRADE_LOCK_TIMEOUT", "soon")
    refused = cli("upgrade", check=False)
    assert (refused.code, "SILLY_MEMORY_UPGRADE_LOCK_TIMEOUT" in refused.err) == (2, True)


def test_a_busy_store_stops_it_before_any_change(cli, home, user_home, monkeypatch):
    monkeypatch.setattr(backups, "STORE_SECONDS", 0)
    with home.global_store.lock():
        assert cli("upgrade", check=False).code == BusyError.exit_code
    assert (running(home), snapshots.set_aside(home)) == ("a", [])


def test_a_copy_that_differs_from_its_digest_stops_it(cli, home, monkeypatch):
    write_file = backups.files.write
    monkeypatch.setattr(
        backups.files, "write", lambda p, d, **o: write_file(p, "?" if p.endswith("VERSION") else d, **o)
    )
    assert "does not match" in cli("upgrade", check=False).err
    assert (running(home), snapshots.set_aside(home)) == ("a", [])


def test_a_build_whose_hook_is_broken_is_rolled_back(cli, user_home, monkeypatch):
    before = picture(user_home, without=[".lock"])
    use_build(monkeypatch, "c", code="def main(): pass")
    failed = cli("upgrade", "--tools", "cursor", check=False)
    assert (failed.code, "did not answer" in failed.err) == (1, True)
    assert picture(user_home, without=[".lock"]) == before


def test_events_that_arrive_during_a_failed_upgrade_are_kept(cli, project, monkeypatch):
    def interrupted(*_):
        events.append(project.store, [events.new("prompt", text="meanwhile")])
        raise KeyboardInterrupt

    monkeypatch.setattr(engine, "try_out", interrupted)
    assert cli("upgrade", check=False).code == 130
    assert running(project.home) == "a"
    assert [event["text"] for event in events.latest(project.store, 5)] == ["meanwhile"]


def test_settings_saved_by_the_tool_meanwhile_are_not_overwritten(cli, home, user_home, monkeypatch):
    take, path = backups.take, Path(user_home, ".cursor", "hooks.json")
    monkeypatch.setattr(backups, "take", lambda *given: (take(*given), write(path, {"saved": "just now"})))
    assert "changed by another program" in cli("upgrade", "--tools", "cursor", check=False).err
    assert (read(path), running(home)) == ({"saved": "just now"}, "a")


def test_rollback_options_need_rollback(cli):
    assert cli("upgrade", "--target", "1", check=False).code == 2
