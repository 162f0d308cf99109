"""Commands and edits in transcripts become the events that the hooks would have written."""

import json
import random

import pytest

from silly_memory.store.log import events
from silly_memory.system import native
from tests.support import ROOT, files_holding
from tests.tools.transcripts import samples
from tests.tools.transcripts.other_samples import database
from tests.tools.transcripts.samples import START, claude_tool, codex_call, codex_payloads, write

TOKEN = "ghp_" + "a1B2" * 9


def activity(project):
    found = events.stream(project.store, ("command", "edit"))
    return [event.get("path") or (event["command"], event["failed"], event.get("output")) for event in found]


def real_transcript(tool, project):
    text = (ROOT / "tests" / "tools" / "payloads" / f"{tool}-transcript.jsonl").read_text()
    return [json.loads(line) for line in text.replace("/home/dev/app", native.with_slashes(project.root)).splitlines()]


@pytest.mark.parametrize("tool", ["claude-code", "codex", "gemini"])
def test_a_transcript_from_the_real_client_is_read_in_order_and_once(tool, cli, project, tmp_path):
    path = write(tmp_path / "t.jsonl", real_transcript(tool, project))
    assert [cli("ingest", path, "--json").json[0]["turns"] for _ in range(2)] == [2, 0]
    worked, failed, *edits = activity(project)
    assert worked == ("echo hello", False, None)
    assert failed[:2] == ("ls no-such-file", True)
    assert "No such file or directory" in failed[2]
    assert edits == ["notes.txt", "plan.txt"]


@pytest.mark.parametrize("tool", ["claude-code", "codex", "gemini"])
def test_damaged_tool_records_stop_nothing(tool, cli, project, tmp_path):
    records = real_transcript(tool, project)
    for seed in range(60):
        rng = random.Random(seed)
        write(tmp_path / "all" / f"{seed}.jsonl", [samples.mutated(record, rng) for record in records])
    cli("ingest", tmp_path / "all")
    assert "notes.txt" in activity(project)


def test_secrets_denied_paths_and_deleted_text_stay_out(cli, project, tmp_path):
    cli("add", "the codename is bluequokka")
    cli("delete", cli("list", "--json").json[0]["id"], "--confirm")
    uses = [
        ("Bash", {"command": "cat .env"}, "Exit code 1\nwalrus", True),
        ("Write", {"file_path": f"{project.root}/secrets/walrus.txt"}, "ok"),
        ("Bash", {"command": f"deploy {TOKEN}"}, f"Exit code 1\nbad {TOKEN}: the codename is bluequokka", True),
    ]
    records = []
    for number, use in enumerate(uses):
        records += claude_tool(project.root, START + number, *use)
    cli("ingest", write(tmp_path / "t.jsonl", records))
    assert activity(project) == [("deploy [REDACTED]", True, "Exit code 1\nbad [REDACTED]: [deleted]")]
    assert files_holding(project.home.path, "walrus") == []


@pytest.mark.parametrize(
    "error",
    [
        "<tool_use_error>Sibling tool call errored</tool_use_error>",
        "The user doesn't want to proceed with this tool use.",
    ],
)
def test_a_command_that_never_ran_did_not_fail(error, cli, project, tmp_path):
    records = claude_tool(project.root, START, "Bash", {"command": "make"}, error, True)
    records += claude_tool(project.root, START + 1, "Edit", {"file_path": "a.py"}, error, True)
    cli("ingest", write(tmp_path / "t.jsonl", records))
    assert activity(project) == []


def test_each_way_in_which_codex_has_kept_a_command(cli, project, tmp_path):
    oldest = json.dumps({"output": "no rule", "metadata": {"exit_code": 2}})
    ended = {"type": "exec_command_end", "call_id": "5", "command": ["zsh", "-lc", "make e"], "exit_code": 0}
    begun, returned = codex_call("5", "exec_command", {"cmd": "make e"}, "Process exited with code 0\nOutput:\n")
    payloads = [
        *codex_call("1", "shell", {"command": ["bash", "-lc", "make a"]}, oldest),
        *codex_call("2", "shell_command", {"command": "make b"}, "Exit code: 0\nOutput:\nExit code: 1"),
        *codex_call("3", "exec_command", {"cmd": "make c"}, "Process running with session ID 7\nOutput:\n"),
        *codex_call("4", "write_stdin", {"session_id": 7}, "Process exited with code 1\nOutput:\nlate"),
        *(begun, ended, returned),
        *codex_call("6", "shell_command", {"command": "cat a", "workdir": "secrets"}, "Exit code: 1\nOutput:\n"),
        *codex_call("7", "apply_patch", {"input": "*** Update File: a.py\n@@"}, "Exit code: 0\nOutput:\n"),
        *codex_call("8", "apply_patch", {"input": "*** Update File: b.py\n@@"}, "apply_patch verification failed"),
    ]
    cli("ingest", codex_payloads(tmp_path / "t.jsonl", payloads, project.root))
    assert activity(project) == [
        ("make a", True, "no rule"),
        ("make b", False, None),
        ("make c", True, "late"),
        ("make e", False, None),
        "a.py",
    ]


def test_the_agents_plan_is_read(cli, project, tmp_path):
    todos = {"todos": [{"content": "Write the query", "status": "completed"}]}
    cli("ingest", write(tmp_path / "t.jsonl", claude_tool(project.root, START, "TodoWrite", todos, "ok")))
    assert [event["text"] for event in events.stream(project.store, ["plan"])] == ["[x] Write the query"]


def test_the_tools_and_refusals_of_opencode_one(cli, project, tmp_path):
    refusal = "The user rejected permission to use this specific tool call with the following feedback: use pnpm"
    states = [
        ("bash", {"status": "completed", "input": {"command": "make"}, "output": "no rule", "metadata": {"exit": 2}}),
        ("write", {"status": "completed", "input": {"filePath": f"{project.root}/a.py"}}),
        ("bash", {"status": "error", "input": {"command": "npm i"}, "error": refusal}),
    ]
    tables = {
        "session (id, parent_id, directory, time_created)": [("s1", None, project.root, 0)],
        "message (id, session_id, time_created, data)": [("m", "s1", 0, {"role": "assistant"})],
        "part (id, message_id, data)": [
            (n, "m", {"type": "tool", "tool": tool, "state": state}) for n, (tool, state) in enumerate(states)
        ],
    }
    cli("ingest", database(tmp_path / "opencode.db", tables))
    assert activity(project) == [("make", True, "no rule"), "a.py"]
    assert [event["text"] for event in events.stream(project.store, events.TURNS)] == ["use pnpm"]
