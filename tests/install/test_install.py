import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from silly_memory import __version__, tools
from silly_memory.embed import packed, weights
from silly_memory.system import shells
from silly_memory.system.permissions import has_mode
from tests.install.sample import MINE, backups_in, commands, picture, read, use_build, version_one, write
from tests.support import posix_only, write_program

EVERY_TOOL = ",".join(tools.TOOLS)


@pytest.fixture(autouse=True)
def small(monkeypatch):
    use_build(monkeypatch)
    with_git = os.path.dirname(shutil.which("git")) if shells.ON_WINDOWS else "/usr/bin:/bin"
    monkeypatch.setenv("PATH", with_git)


@pytest.fixture
def settings(user_home):
    return user_home / ".claude" / "settings.json"


def test_says_what_it_wired_and_what_to_do(cli, home):
    out = cli("install", "--tools", EVERY_TOOL).out
    for tool in tools.wired(list(tools.TOOLS)):
        assert f"Wired {tool.TITLE} in {tool.wiring().folder}" in out
        assert tool.wiring().next_step in out
        assert Path(tool.wiring().skills, "add-memory", "SKILL.md").exists()
    assert read(home.file("config.json")) == {"tools": list(tools.TOOLS), "mcp": False}
    assert Path(home.file("VERSION")).read_text() == f"{__version__}\n"
    assert has_mode(home.path, 0o700)
    assert "ingest" not in out


def test_finds_tools_by_folder_and_by_program(cli, home, user_home, monkeypatch):
    (user_home / ".cursor").mkdir()
    (user_home / "bin").mkdir()
    write_program(user_home / "bin" / "codex", "")
    monkeypatch.setenv("PATH", str(user_home / "bin"))
    cli("install")
    assert read(home.file("config.json"))["tools"] == ["cursor", "codex"]


def test_without_any_tool_it_says_how_to_name_one(cli):
    assert "install --tools" in cli("install").out


def test_a_second_install_changes_nothing(cli, user_home, settings):
    write(settings, MINE)
    cli("install", "--tools", EVERY_TOOL, "--statusline")
    first = picture(user_home)
    assert "No file would change" in cli("install", "--dry-run").out
    cli("install")
    assert picture(user_home) == first


def test_a_dry_run_lists_the_changes_and_writes_nothing(cli, home, user_home, settings):
    write(settings, MINE)
    before = picture(user_home)
    out = cli("install", "--dry-run").out
    assert f"Would edit {settings}\n" in out
    assert out.count(f"Would create {home.file('lib', 'a' * 16)}") == 1
    assert picture(user_home) == before


@pytest.mark.parametrize("words", [["--tools", "vim"], ["--tools", ""], ["--tools", "cursor,emacs"], ["--frobnicate"]])
def test_bad_options_exit_2_with_nothing_written(cli, user_home, words):
    assert cli("install", *words, check=False).code == 2
    assert not picture(user_home)


def test_a_missing_bundle_stops_it_first(cli, user_home):
    assert "gone.tgz" in cli("install", "--import", "gone.tgz", check=False).err
    assert not picture(user_home)


@pytest.mark.parametrize(
    "content",
    [
        "{ not json",
        "[]",
        '{"hooks": []}',
        '{"hooks": {"Stop": "say"}}',
        "{}".encode("utf-16"),
        pytest.param("[" * 100_000, id="deep"),
    ],
)
def test_bad_settings_stop_it_by_name(cli, user_home, settings, content):
    write(settings, content)
    before = picture(user_home)
    refused = cli("install", "--tools", "cursor,claude-code", check=False)
    assert (refused.code, str(settings) in refused.err) == (1, True)
    assert picture(user_home) == before


def test_read_only_settings_stop_it_only_if_they_must_change(cli, user_home, settings):
    write(settings, MINE).chmod(0o444)
    before = picture(user_home)
    assert f"{settings} is read-only" in cli("install", check=False).err
    assert picture(user_home) == before
    settings.chmod(0o644)
    cli("install")
    settings.chmod(0o444)
    assert cli("install").code == 0


def test_a_file_in_the_place_of_a_folder_stops_it(cli, user_home):
    write(user_home / ".claude" / "skills", "not a folder")
    before = picture(user_home)
    assert f".claude{os.sep}skills is not a folder" in cli("install", check=False).err
    assert picture(user_home) == before


@pytest.mark.parametrize("path", ["~", "~/.."])
def test_the_users_own_folder_cannot_be_the_home(cli, user_home, monkeypatch, path):
    monkeypatch.setenv("SILLY_MEMORY_HOME", path)
    assert cli("install", check=False).code == 2
    assert not picture(user_home)


def test_linked_settings_stay_linked_and_keep_their_mode(cli, user_home, settings):
    target = write(user_home / "dotfiles" / "claude.json", MINE)
    target.chmod(0o640)
    settings.parent.mkdir()
    settings.symlink_to(target)
    cli("install")
    assert settings.is_symlink()
    assert has_mode(target, 0o640)
    assert commands(target, "Stop") == ["say done", str(user_home / ".claude/hooks/silly-memory-hook.sh")]


def test_edited_and_foreign_rules_and_skills_are_left_and_reported(cli, user_home):
    foreign = write(user_home / ".claude/skills/query-memory/SKILL.md", "Mine\n")
    cli("install")
    edited = write(user_home / ".claude/rules/memory-recall.md", "Edited\n")
    out = cli("install").out
    assert (foreign.read_text(), edited.read_text()) == ("Mine\n", "Edited\n")
    assert f"Left {foreign}" in out
    assert f"Left {edited}" in out


def test_a_damaged_shim_and_damaged_code_are_put_right(cli, home, user_home):
    cli("install", "--tools", "cursor")
    first = picture(user_home)
    write(user_home / f".cursor/hooks/memory-hook{shells.SCRIPT_SUFFIX}", "").chmod(0o600)
    write(home.file("lib", "a" * 16, "silly_memory", "cli.py"), "(")
    os.chmod(home.command, 0o644)
    cli("install")
    assert picture(user_home) == first


def test_another_programs_file_with_our_shims_name_stops_it(cli, user_home):
    theirs = write(user_home / f".cursor/hooks/memory-hook{shells.SCRIPT_SUFFIX}", "echo mine\n")
    assert f"{theirs} belongs to another program" in cli("install", check=False).err
    assert theirs.read_text() == "echo mine\n"


def test_choices_and_other_settings_are_kept_by_later_installs(cli, home):
    write(home.file("config.json"), {"learning": "review", "unknown": 1})
    cli("install", "--tools", "gemini", "--mcp", "--no-torch")
    cli("install", "--tools", "cursor")
    expected = {"learning": "review", "unknown": 1, "tools": ["cursor", "gemini"], "mcp": True, "no_torch": True}
    assert read(home.file("config.json")) == expected


def test_no_mcp_takes_our_server_out_of_each_project(cli, project):
    servers = {"silly-memory": {"command": "memory-mcp"}, "other": {"command": "x"}}
    path = write(Path(project.root, ".mcp.json"), {"mcpServers": servers})
    cli("install", "--tools", "claude-code", "--mcp")
    assert read(path)["mcpServers"] == servers
    cli("install", "--no-mcp")
    assert list(read(path)["mcpServers"]) == ["other"]


def test_the_profile_is_never_overwritten(cli, home):
    cli("install")
    profile = Path(home.global_store.file("memory-bank", "profile.md"))
    assert "## Identity" in profile.read_text()
    profile.write_text("Mine\n")
    cli("install")
    assert profile.read_text() == "Mine\n"


def test_a_tool_stays_in_its_folder_until_it_is_named_again(cli, user_home, settings, monkeypatch):
    elsewhere = user_home / "my claude"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(elsewhere))
    cli("install", "--tools", "claude-code")
    first = picture(elsewhere)
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    cli("upgrade")
    assert picture(elsewhere) == first
    assert not settings.exists()
    cli("install", "--tools", "claude-code")
    assert settings.exists()
    assert not elsewhere.exists()


def test_tools_may_share_a_skills_folder(cli, user_home):
    (user_home / "skills").mkdir()
    for tool in (".claude", ".cursor"):
        (user_home / tool).mkdir()
        (user_home / tool / "skills").symlink_to(user_home / "skills")
    cli("install")
    cli("uninstall", "--confirm", "--tools", "cursor")
    assert (user_home / "skills/add-memory/SKILL.md").exists()
    cli("uninstall", "--confirm")
    assert not picture(user_home / "skills")


def test_the_status_line_is_opt_in_and_never_replaces_the_users(cli, home, settings):
    cli("install", "--tools", "claude-code")
    assert "statusLine" not in read(settings)
    cli("install", "--statusline")
    assert read(settings)["statusLine"] == {"type": "command", "command": f"{shells.program(home.command)} statusline"}
    cli("install", "--no-statusline")
    assert "statusLine" not in read(settings)
    write(settings, {**read(settings), "statusLine": {"command": "mine"}})
    assert "your own status line" in cli("install", "--statusline").out
    cli("uninstall", "--confirm")
    assert read(settings) == {"statusLine": {"command": "mine"}}


def test_old_builds_are_removed(cli, home, monkeypatch):
    for letter in "abc":
        use_build(monkeypatch, letter)
        cli("install")
    assert subprocess.check_output(shells.command_line(home.command, "--version")).strip() == b"c"
    assert sorted(os.listdir(home.file("lib"))) == ["c" * 16, "site-dirs"]
    assert list(Path(home.file("lib")).rglob(f"cli.{sys.implementation.cache_tag}.pyc"))


def test_a_build_that_does_not_start_leaves_nothing(cli, user_home, monkeypatch):
    use_build(monkeypatch, code="raise ImportError('no sqlite3')")
    failed = cli("install", "--tools", EVERY_TOOL, check=False)
    assert (failed.code, "no sqlite3" in failed.err, "rolled back" in failed.err) == (1, True, True)
    assert not picture(user_home)


def test_the_model_is_copied_unless_skipped_and_never_fails_the_install(cli, home, monkeypatch):
    use_build(monkeypatch, model=b"damaged")
    assert "weights add" in cli("install").out
    monkeypatch.setattr(packed, "is_intact", lambda data: bool(data))
    monkeypatch.setenv("MEMORY_SKIP_MODEL_DOWNLOAD", "1")
    cli("install")
    assert weights.state(home.weights) == "missing"
    monkeypatch.delenv("MEMORY_SKIP_MODEL_DOWNLOAD")
    assert "weights add" not in cli("install").out
    assert weights.state(home.weights) == "ok"


def test_a_newer_store_is_refused_unchanged(cli, home, user_home):
    write(home.global_store.file(".format"), "99\n")
    before = picture(user_home)
    assert "newer" in cli("install", check=False).err
    assert picture(user_home) == before


def test_a_copied_home_does_not_touch_the_account_that_it_came_from(cli, user_home, tmp_path, monkeypatch):
    cli("install", "--tools", "claude-code")
    before = picture(user_home)
    shutil.copytree(user_home / ".silly-memory", tmp_path / ".silly-memory")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    cli("upgrade")
    assert (tmp_path / ".claude/settings.json").exists()
    cli("uninstall", "--confirm")
    assert picture(user_home) == before


@pytest.mark.parametrize("record", ["", "{", json.dumps({"version": 2, "files": 3})])
def test_a_lost_record_is_made_again(cli, home, user_home, record):
    cli("install", "--tools", EVERY_TOOL)
    first, owned = picture(user_home, without=["artifacts"]), read(home.file(".installed-artifacts.json"))["files"]
    write(home.file(".installed-artifacts.json"), record)
    cli("install")
    assert picture(user_home, without=["artifacts"]) == first
    assert read(home.file(".installed-artifacts.json"))["files"] == owned


@posix_only("1.0 did not run on Windows")
def test_version_ones_wiring_is_replaced_not_doubled(cli, home, user_home, settings):
    version_one(user_home)
    edited = write(user_home / ".cursor/rules/memory-recall.mdc", "Edited\n")
    cli("install")
    shim = str(user_home / ".claude/hooks/silly-memory-hook.sh")
    assert (commands(settings, "Stop"), commands(settings, "PostToolUse")) == (["say done", shim], [shim])
    assert commands(user_home / ".cursor/hooks.json", "stop") == ["./hooks/memory-hook.sh"]
    assert home.command in (user_home / ".claude/rules/memory-recall.md").read_text()
    assert os.listdir(user_home / ".claude/skills/add-memory") == ["SKILL.md"]
    assert edited.read_text() == "Edited\n"
    assert (user_home / ".zshrc").read_text().count(">>> silly-memory") == 1
    assert not any(os.path.exists(home.file(name)) for name in ("lib/memory_system", "tests", "README.md"))
    assert read(home.file("config.json"))["events_max_lines"] == 5000
    assert (backups_in(user_home)[0] / "VERSION").read_text() == "1.0.0\n"


def test_stores_that_version_one_left_are_backed_up_once(cli, home, user_home):
    write(home.global_store.file("memory-bank", "conventions.md"), "- Commits are signed\n")
    cli("install")
    cli("install")
    (backup,) = backups_in(user_home)
    assert (backup / "_global/memory-bank/conventions.md").read_text() == "- Commits are signed\n"
