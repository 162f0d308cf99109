import pytest

from tests.clients.test_sessions import CLIENTS, RESUME

RULE = "New folders need a README"


def guarded(agents, client):
    agents.machine.install(tools=client)
    agents.memory("add", "--before", "mkdir", RULE)


def made(agents):
    return sorted(path.name for path in agents.app.glob("try*"))


@pytest.mark.parametrize("client", CLIENTS)
def test_the_first_try_is_held_back_and_is_no_failure(agents, client):
    guarded(agents, client)
    first, second, *_ = agents.turn(client, "set up", {"shell": "mkdir try1"}, {"shell": "mkdir try2"}, {"text": "Ok."})
    assert made(agents) == ["try2"]
    assert second.count(RULE) == first.count(RULE) + 1
    assert [event["command"] for event in agents.events() if event["kind"] == "command"] == ["mkdir try2"]


@pytest.mark.parametrize(("client", "tokens"), [("claude-code", 990_000), ("opencode", 199_000), ("codex", 990_000)])
def test_it_is_held_back_again_after_a_compaction(agents, client, tokens):
    guarded(agents, client)
    before = [{"shell": "mkdir try1"}, {"shell": "mkdir try2", "tokens": tokens}]
    after = [{"shell": "mkdir try3"}, {"shell": "mkdir try4"}, {"text": "Ok."}]
    summary = [] if client == "codex" else [{"text": "## Objective\nCarry on."}]  # Codex asks for it with no tools
    agents.turn(client, "set up", *before, *summary, {"shell": "sleep 1"}, *after)
    assert made(agents) == ["try2", "try4"]


@pytest.mark.parametrize(
    ("client", "tool", "arguments"),
    [
        ("claude-code", "Agent", {"subagent_type": "general-purpose", "run_in_background": False}),
        ("opencode", "subagent", {"agent": "general"}),
        ("copilot", "task", {"agent_type": "general-purpose", "name": "look"}),
    ],
)
def test_a_subagent_is_held_back_too(agents, client, tool, arguments):
    guarded(agents, client)
    delegate = {"tool": tool, "input": {**arguments, "description": "Set up", "prompt": "make the folders"}}
    delegated = [{"shell": "mkdir try2"}, {"shell": "mkdir try3"}, {"text": "Made."}]
    agents.turn(
        client, "set up", {"shell": "mkdir try1"}, delegate, *delegated, {"shell": "mkdir try4"}, {"text": "Ok."}
    )
    assert made(agents) == ["try3", "try4"]


def test_in_gemini_the_pack_and_the_guard_return_with_the_first_result_after_a_compaction(agents):
    guarded(agents, "gemini")
    agents.turn("gemini", "look around " * 2000, {"text": "Seen."})  # it only shortens what an earlier turn said
    before = [{"shell": "mkdir try1"}, {"shell": "mkdir try2", "tokens": 990_000}, {"shell": "echo between"}]
    after = [{"shell": "mkdir try3"}, {"shell": "mkdir try4"}, {"shell": "mkdir try5"}, {"text": "Ok."}]
    requests = agents.turn("gemini", "set up", *before, *after, extra=RESUME["gemini"])
    assert made(agents) == ["try2", "try4", "try5"]
    assert requests[-1].count("Memory Context Pack") == requests[0].count("Memory Context Pack") + 1
