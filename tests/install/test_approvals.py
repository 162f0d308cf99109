"""The rules that let an agent read memory unasked, and Codex's approval of the hooks."""

import json
import re
from pathlib import Path

import pytest

from silly_memory.cli import dispatch
from silly_memory.cli.commands import COMMANDS
from silly_memory.system import shells
from silly_memory.tools import approvals
from tests.install.sample import MINE, picture, read, use_build, write

# What Codex 0.169 wrote for these hooks, when they were approved.
HOOK = {"type": "command", "command": "/home/dev/.codex/hooks/silly-memory-hook.sh", "timeout": 10}
HOOKS = {"SessionStart": [{"hooks": [HOOK]}], "PreToolUse": [{"matcher": "Bash", "hooks": [HOOK]}]}
HASHES = {
    "session_start": "1e66b378641672c2e301908a1ac1978db170ab6b39305442808cc755566c4e7b",
    "pre_tool_use": "9048ed13f645ed729c95f6d09aa06ad4b24fcd3974801ddb21a2e92aefeabf4f",
}


@pytest.fixture(autouse=True)
def small(monkeypatch):
    use_build(monkeypatch)


@pytest.fixture
def settings(user_home):
    return user_home / ".claude" / "settings.json"


@pytest.fixture
def policy(user_home):
    return user_home / ".gemini" / "policies" / "silly-memory.toml"


def install(cli, *words):
    return cli("install", "--tools", "claude-code,gemini", "--no-shell", *words).out


def test_nothing_is_allowed_unasked_but_the_skill_carries_its_own_rules(cli, home, settings, policy):
    assert "install --allow-reading" in install(cli)
    assert ("permissions" in read(settings), policy.exists()) == (False, False)
    skill = (settings.parent / "skills" / "query-memory" / "SKILL.md").read_text()
    assert f"Bash({shells.program(home.command)} recall:*)" in json.loads(re.search("allowed-tools: (.*)", skill)[1])


def test_the_rules_stay_until_they_are_taken_back(cli, settings, policy):
    assert "--allow-reading" not in install(cli, "--allow-reading")
    allowed = read(settings)["permissions"]["allow"]
    cli("upgrade")
    install(cli)
    assert (read(settings)["permissions"]["allow"], policy.exists()) == (allowed, True)
    install(cli, "--no-allow-reading")
    assert ("permissions" in read(settings), policy.parent.exists()) == (False, False)


def test_a_rule_that_the_user_removed_does_not_come_back(cli, settings, policy):
    install(cli, "--allow-reading")
    fewer = read(settings)["permissions"]["allow"][1:]
    write(settings, {**read(settings), "permissions": {"allow": fewer}})
    policy.unlink()
    cli("upgrade")
    assert (read(settings)["permissions"]["allow"], policy.exists()) == (fewer, False)


@pytest.mark.parametrize(
    "theirs",
    [None, {}, {"allow": []}, {"deny": ["Bash(rm:*)"]}, {"allow": ["Bash(ls:*)", "Skill(query-memory)", {}]}],
)
@pytest.mark.parametrize("is_record_lost", [False, True])
def test_uninstall_gives_back_the_same_bytes(cli, home, user_home, settings, theirs, is_record_lost):
    write(settings, MINE if theirs is None else {"permissions": theirs, **MINE})
    before = picture(user_home)
    install(cli, "--allow-reading")
    assert read(settings)["permissions"]["allow"].count("Skill(query-memory)") == 1
    if is_record_lost:
        Path(home.file(".installed-artifacts.json")).unlink()
    cli("uninstall", "--confirm")
    if is_record_lost:
        assert "silly-memory" not in settings.read_text()
        assert not list(user_home.rglob("*.toml"))
    else:
        assert picture(user_home, without=[".silly-memory"]) == before


def test_rollback_returns_the_rules_to_the_backup(cli, settings, policy):
    install(cli)
    cli("upgrade", "--allow-reading")
    cli("upgrade", "--no-allow-reading")
    cli("rollback", "--confirm", "--target", "2")
    assert ("permissions" in read(settings), policy.exists()) == (True, True)
    cli("rollback", "--confirm", "--target", "1")
    assert ("permissions" in read(settings), policy.exists()) == (False, False)


@pytest.mark.parametrize("odd", [[], {"allow": "all"}])
def test_permissions_of_another_shape_are_named_and_left(cli, settings, odd):
    write(settings, {"permissions": odd})
    install(cli)
    assert '"permissions" must be' in cli("install", "--tools", "claude-code", "--allow-reading", check=False).err
    assert read(settings)["permissions"] == odd


@pytest.mark.parametrize("name", [name for name in approvals.READING if name in COMMANDS])
def test_no_allowed_command_has_an_option_that_writes(name):
    options = {flag for action in dispatch.parser_for(name)._actions for flag in action.option_strings}
    assert not options & {"--out", "--confirm", "--save", "--fix", "--undo", "--to"}


def approved(file, hashes, form='[hooks.state."{key}"]\ntrusted_hash = "sha256:{hash}"\n'):
    escaped = str(file) if "'" in form else str(file).replace("\\", "\\\\")
    return "".join(form.format(key=f"{escaped}:{name}:0:0", hash=value) for name, value in hashes.items())


@pytest.mark.parametrize(
    ("config", "skipped"),
    [
        (lambda file: 'model = "any"\n', list(HOOKS)),
        (lambda file: approved(file, HASHES), []),
        (lambda file: "\ufeff" + approved(file, HASHES).replace("\n", "\r\n"), []),
        (lambda file: "[hooks.state]\n" + approved(file, HASHES, "'{key}' = {{trusted_hash='sha256:{hash}'}}\n"), []),
        (lambda file: approved(file, {"session_start": HASHES["session_start"]}), ["PreToolUse"]),
        (lambda file: approved(file, {**HASHES, "pre_tool_use": "older"}), ["PreToolUse"]),
        (lambda file: approved(file, HASHES) + "enabled = false\n", ["PreToolUse"]),
        (lambda file: approved(file, HASHES) + "[other]\nenabled = false\n", []),
        (lambda file: approved(file, dict.fromkeys(HASHES, "made another way")), []),
        (lambda file: approved(file.with_name("other.json"), HASHES), list(HOOKS)),
        (lambda file: re.sub("(?m)^", "# ", approved(file, HASHES)), list(HOOKS)),
    ],
)
def test_which_hooks_codex_skips(user_home, config, skipped):
    file = user_home / ".codex" / "hooks.json"
    write(file.with_name("config.toml"), config(file))
    assert approvals.unapproved_events("codex", str(file), HOOKS, HOOKS) == skipped


def test_a_hook_that_has_moved_down_needs_approval_again(user_home):
    file = user_home / ".codex" / "hooks.json"
    write(file.with_name("config.toml"), approved(file, HASHES))
    moved = {**HOOKS, "SessionStart": [*MINE["hooks"]["Stop"], *HOOKS["SessionStart"]]}
    assert approvals.unapproved_events("codex", str(file), moved, HOOKS) == ["SessionStart"]


def test_doctor_warns_until_codex_has_approved_every_hook(cli, user_home):
    def finding():
        return next(check for check in cli("doctor", "--json", check=False).json["checks"] if check["name"] == "tools")

    cli("install", "--tools", "codex")
    assert (finding()["level"], "approve the hooks" in finding()["remedy"]) == ("warn", True)
    file = user_home / ".codex" / "hooks.json"
    names = [re.sub("(?<=.)(?=[A-Z])", "_", event).lower() for event in read(file)["hooks"]]
    write(file.with_name("config.toml"), approved(file, dict.fromkeys(set(names) - {"stop"}, "any")))
    assert finding()["detail"].endswith("no approval for our hook for Stop")
    write(file.with_name("config.toml"), approved(file, dict.fromkeys(names, "any")))
    assert finding()["level"] == "info"
