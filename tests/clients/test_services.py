import shlex

import pytest

from tests.conftest import REAL_ENVIRONMENT


def test_claude_code_calls_the_mcp_server(agents):
    agents.machine.install("--mcp", tools="claude-code")
    agents.turn("claude-code", "hello")  # registers the server for the next session
    name = "mcp__silly-memory__memory_add"
    call = {"tool": name, "input": {"text": "Refunds need two approvals, said Zoë"}}
    requests = agents.turn("claude-code", "save it", call, {"text": "Done."}, extra=["--allowedTools", name])
    assert "stored [" in requests[-1]
    assert agents.machine.facts(agents.app) == ["Refunds need two approvals, said Zoë"]


@pytest.mark.parametrize("client", ["codex", "gemini", "opencode", "copilot"])
def test_the_other_clients_load_the_mcp_server_from_the_project(agents, client):
    agents.machine.install("--mcp", tools=client)
    agents.variables.append("GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP=true")  # a person would trust the folder instead
    if client == "codex":
        (agents.machine.home / ".codex" / "config.toml").write_text(
            f'[projects."{agents.app}"]\ntrust_level = "trusted"\n'
        )
    agents.turn(client, "hello")
    requests = agents.turn(client, "hello", {"shell": "sleep 2"}, {"text": "Done."})
    assert "Search saved facts" in requests[-1] or "Lasting memory of this user" in requests[-1]


def test_claude_code_as_the_extractor_teaches_and_is_not_captured(agents):
    agents.machine.install(tools="claude-code")
    agents.machine.claude(
        agents.app, "UserPromptSubmit", prompt="ugh, quince importer, flaky, Mondays. token=hunter2pony"
    )
    answer = f"[{agents.events()[-1]['id']}] Memory note: The quince importer is flaky on Mondays"
    # The harness gives the client a prompt and an environment of its own, so ours are passed through by hand.
    *start, _, _ = agents.command("claude-code", "", {"text": answer})
    script = '"$@" "$(cat)" --env "SILLY_MEMORY=$SILLY_MEMORY" --env "SILLY_MEMORY_SILENT=$SILLY_MEMORY_SILENT"'
    agents.memory("config", "extractor_command", shlex.join(["sh", "-c", script, "sh", *map(str, start)]))
    allowed = {"MEMORY_ALLOW_NETWORK": "1", "PATH": REAL_ENVIRONMENT["PATH"]}
    for step in ("process", "embed"):
        agents.memory(step, **allowed)
    assert agents.machine.facts(agents.app) == ["The quince importer is flaky on Mondays"]
    assert "quince importer" in agents.log.read_text()
    assert "hunter2pony" not in agents.log.read_text()
    assert {event["session"] for event in agents.events()} == {"s1"}
