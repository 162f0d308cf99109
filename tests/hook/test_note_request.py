import json

import pytest

from silly_memory.hook.note_request import REQUEST, WITHDRAWAL

LASTING = "from now on always use pnpm in this repo"


def cursor(agent, event, **fields):
    payload = {"hook_event_name": event, "conversation_id": "c", "workspace_roots": [str(agent.root)], **fields}
    return agent.reply(payload, "cursor").get("additional_context", "")


@pytest.mark.parametrize("tool", ["claude-code", "codex", "gemini"])
def test_a_session_is_asked_at_its_start_and_after_a_compaction(agent, tool):
    assert [agent.start(source=source, tool=tool).count(REQUEST) for source in ("startup", "compact")] == [1, 1]


def test_a_resumed_session_and_a_subagent_are_not(agent):
    agent.add("Logs are UTC")
    assert REQUEST not in agent.start(source="resume") + agent.fire("SubagentStart", agent_id="helper")


def test_cursor_is_asked_again_with_the_prompt_after_a_compaction(agent):
    assert REQUEST in cursor(agent, "sessionStart")
    cursor(agent, "preCompact")
    assert [cursor(agent, "beforeSubmitPrompt", prompt="hello") for _ in range(2)] == [REQUEST, ""]


@pytest.mark.parametrize("setting", ["notes off", "learning explicit"])
def test_settings_that_stop_the_asking(agent, cli, setting):
    cli("config", *setting.split())
    assert "Memory note" not in agent.start("s1") + agent.prompt(LASTING)


def test_a_session_that_is_not_recorded_is_not_asked(agent, monkeypatch):
    monkeypatch.setenv("SILLY_MEMORY", "off")
    assert "Memory note" not in agent.start("s1") + agent.prompt(LASTING)


@pytest.mark.parametrize("variable", ["CLAUDE_CODE_SESSION_ATTENDED=0", "CLAUDE_CODE_ENTRYPOINT=sdk-cli"])
def test_a_non_interactive_run_is_asked_only_if_the_setting_says_always(agent, cli, monkeypatch, variable):
    monkeypatch.setenv(*variable.split("="))
    assert "Memory note" not in agent.start("s1") + agent.prompt(LASTING)
    cli("config", "notes", "always")
    assert REQUEST in agent.start("s2")


def test_a_person_who_resumes_a_non_interactive_run_gets_notes(agent, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    agent.start("s1")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "1")
    assert agent.start("s1", "resume") == REQUEST


@pytest.mark.parametrize(("source", "asked"), [("exec", False), ("cli", True)])
def test_codex_says_so_in_its_transcript(agent, tmp_path, source, asked):
    transcript = tmp_path / "rollout.jsonl"
    transcript.write_text(json.dumps({"type": "session_meta", "payload": {"source": source}}, separators=",:"))
    told = agent.fire("SessionStart", tool="codex", source="startup", transcript_path=str(transcript))
    assert (REQUEST in told) == asked


def test_gemini_says_so_only_with_the_prompt(agent):
    told = agent.start("s1", tool="gemini")
    assert agent.fire("BeforeAgent", tool="gemini", prompt=f"<hook_context>{told}</hook_context>\n\nhi") == WITHDRAWAL
