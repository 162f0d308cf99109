import json

import pytest

from silly_memory.tools.headless import HEADLESS


def values_of(option, words):
    return [value for word, value in zip(words, words[1:]) if word == option]


@pytest.mark.parametrize(
    ("tool", "program", "option", "value"),
    [
        ("claude-code", "claude", "--tools", ""),
        ("codex", "codex", "--sandbox", "read-only"),
        ("gemini", "gemini", "--extensions", "none"),
        ("copilot", "copilot", "--available-tools", "none"),
    ],
)
def test_a_program_is_started_without_its_tools(tool, program, option, value):
    words = HEADLESS[tool]().words
    assert words[0] == program
    assert values_of(option, words) == [value]


def test_codex_reads_standard_input_with_its_shell_and_hooks_off():
    words = HEADLESS["codex"]().words
    settings = values_of("-c", words)
    assert words[-1] == "-"
    assert "features.shell_tool=false" in settings
    assert "features.hooks=false" in settings


@pytest.mark.parametrize(
    ("config", "names"),
    [
        ('[mcp_servers.a]\n[mcp_servers.a.env]\n  [ mcp_servers."b" ]\n# [mcp_servers.retired]\n', ["a", '"b"']),
        ('\ufeff[mcp_servers."docs.internal"]\r\ncommand = "x"\r\n', ['"docs.internal"']),
        (
            "[mcp_servers]\na = { command = 'x', env = { K = '}' } }\n'b c'.url = 'u' # [x]\n[other]\nc = 1",
            ["a", "'b c'"],
        ),
        ('mcp_servers = { a = { args = ["[", "y"] }, b = { url = "u" } }\nmodel = "m"', ["a", "b"]),
        ('mcp_servers.a.command = "x"\n["mcp_servers".b]\nargs = [\n  ["c"],\n]\n[[skills]]\nd = 1', ["a", "b"]),
        (
            "notes = \"\"\"\n[mcp_servers.quoted]\n\"\"\"\nmore = '''\n[mcp_servers.b]'''\n[profiles.p.mcp_servers.c]",
            [],
        ),
    ],
)
def test_each_server_of_codex_is_switched_off_once(tmp_path, monkeypatch, config, names):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    (tmp_path / "config.toml").write_bytes(config.encode() + b"\n# caf\xe9\n")
    settings = [each for each in values_of("-c", HEADLESS["codex"]().words) if each.startswith("mcp_servers")]
    off = ",".join(f"{name}={{enabled=false}}" for name in names)
    assert settings == ([f"mcp_servers={{{off}}}"] if names else [])


def test_gemini_brings_the_policy_that_it_names():
    headless = HEADLESS["gemini"]()
    [policy] = values_of("--policy", headless.words)
    assert 'toolName = "*"\ndecision = "deny"' in headless.files[policy]


def test_opencode_brings_the_agent_that_it_names():
    headless = HEADLESS["opencode"]()
    [agent] = values_of("--agent", headless.words)
    config = json.loads(headless.files["opencode.json"])
    assert config["agent"][agent]["permission"] == {"*": "deny"}
