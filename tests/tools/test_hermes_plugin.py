"""Hermes's plugin, called as Hermes calls it, for what a single real turn does not reach."""

import runpy
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from silly_memory.tools import hermes

FACT = "Staging listens on port 8443"


@pytest.fixture
def hooks(cli, project, user_home):
    cli("install", "--tools", "hermes")
    cli("add", FACT)
    registered = {}
    plugin = runpy.run_path(str(user_home / ".hermes/plugins/silly-memory/__init__.py"))
    plugin["register"](SimpleNamespace(register_hook=registered.__setitem__))
    return registered


def prompt(hooks, text, history=(), session="s", platform="cli"):
    told = hooks["pre_llm_call"](session_id=session, user_message=text, conversation_history=history, platform=platform)
    return told["context"] if told else ""


def prompts(cli):
    return [event["text"] for event in cli("show", "events", "--json").json if event["kind"] == "prompt"]


def test_the_pack_comes_once_and_again_after_a_compaction(hooks):
    first = prompt(hooks, "port the quince parser")
    assert FACT in first
    assert FACT not in prompt(hooks, "and more", [{"role": "user", "api_content": first}])
    again = prompt(hooks, "and more", [{"role": "user", "content": "A summary."}])
    assert FACT in again
    assert "port the quince parser" in again


def test_only_the_user_at_the_keyboard_is_heard(hooks, cli):
    prompt(hooks, "hello")
    assert prompt(hooks, "from a group chat", session="g", platform="telegram") == ""
    hooks["subagent_start"](parent_session_id="s", child_session_id="child")
    assert FACT in prompt(hooks, "a brief", session="child", platform="subagent")
    review = threading.Thread(target=prompt, args=(hooks, "review yourself"), name="bg-review")
    review.start()
    review.join()
    assert prompts(cli) == ["hello"]


def test_a_missing_program_fails_no_turn(hooks, home):
    Path(home.command).unlink()
    assert prompt(hooks, "hello") == ""


def test_a_prompt_with_an_image_carries_the_pack_itself(hooks, cli):
    parts = [{"type": "text", "text": "fix this\n\n[Image attached at: /a.png]"}, {"type": "image_url"}]
    history = [{"role": "user", "content": parts}]
    assert prompt(hooks, parts, history) == ""
    assert FACT in parts[-1]["text"]
    assert FACT not in prompt(hooks, "thanks", [*history, {"role": "user", "content": "thanks"}])
    assert prompts(cli) == ["fix this", "thanks"]


def test_a_guard_blocks_a_command_once(hooks, cli):
    cli("add", "--before", "git stash", "Never stash in this tree")
    prompt(hooks, "hello")
    first, second = (hooks["pre_tool_call"]("s", "terminal", {"command": "git stash"}) for _ in range(2))
    assert (first["action"], second) == ("block", None)
    assert "Never stash" in first["message"]


PICTURE = "[The user attached an image. Here's what it contains:\nA list [a]\nof rows]\n[If you need a closer look, x]"
BUNDLE = '[IMPORTANT: The user has invoked the "a b" stacked skill bundle, loading 2 skills.]\n\nSkills loaded: a, b'
BUNDLED = '\n\n[Loaded as part of the "a" skill bundle.]\nUser instruction: of the skill'


@pytest.mark.parametrize(
    ("message", "own"),
    [
        ("[Continuing toward your standing goal]\nGoal: fix it\n\nContinue working.", ""),
        ("[System note: The user has disconnected the browser tools.]", ""),
        (f"{PICTURE}\n\n{PICTURE}\n\nfix it", "fix it"),
        (PICTURE, ""),
        ("[The user attached an image:\nA cat]\n[You can examine it with vision_analyze]\n\nfix it", "fix it"),
        ("[Note: model was just switched from a to b.]\n\n[User attached file: /a.txt]\nfix it", "fix it"),
        ("[Voice input — respond concisely.] fix it", "fix it"),
        ("What do you see in this image?\n\n[Image attached at: /a.png]", ""),
        ("fix it\n[Attached file: .env]\nURI: file:///.env\n\nHOST=a", "fix it"),
        (f"{BUNDLE}\n\nUser instruction: fix it{BUNDLED}", "fix it"),
        (BUNDLE + BUNDLED, ""),
        ('[IMPORTANT: The user has invoked the "a" skill.]\nSteps\nalongside the skill invocation: fix it', "fix it"),
        ("[/learn] The user wants a skill.\n\nTHE REQUEST:\nfix it\n\nThe request is open-ended and long.", "fix it"),
        ("[WIP] fix it", "[WIP] fix it"),
    ],
)
def test_what_hermes_writes_is_not_the_users(message, own):
    assert hermes.typed(message) == own
