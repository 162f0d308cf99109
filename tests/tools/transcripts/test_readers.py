import json
import random
import sqlite3
from contextlib import closing

import pytest

from silly_memory.tools import transcripts
from silly_memory.tools.transcripts.base import TranscriptTurn
from silly_memory.transfer.ingest import past_sessions
from tests.support import ON_WINDOWS, ROOT
from tests.tools.transcripts import samples
from tests.tools.transcripts.samples import START, WRITERS, claude_record, mutated, steps, write

each_tool = pytest.mark.parametrize("tool", WRITERS)
CHAT = [("user", "add the export"), ("assistant", "Added."), ("user", "thanks")]


def turns(path):
    return [step for step in steps(path) if isinstance(step, TranscriptTurn)]


def said(path):
    return [(turn.speaker, turn.text) for turn in turns(path)]


def discovered():
    paths = []
    for reader in transcripts.READERS:
        paths += reader.paths()
    return paths


@each_tool
def test_a_conversation_is_found_and_read_with_its_folder_session_and_times(tool, user_home):
    assert past_sessions.count(str(user_home)) == 0
    path = WRITERS[tool](user_home, "/work/app", CHAT)
    assert past_sessions.count(str(user_home)) == 1
    assert discovered() == [path]
    [found] = transcripts.reader_for(path).read(path, pytest.fail)
    assert (found.tool, found.folder) == (tool, "/work/app")
    assert [turn[:4] for turn in found.steps] == [("s1", *turn, START + n) for n, turn in enumerate(CHAT)]


@pytest.mark.parametrize("tool", ["claude-code", "codex", "gemini"])
def test_a_transcript_from_the_real_client(tool):
    path = ROOT / "tests" / "tools" / "payloads" / f"{tool}-transcript.jsonl"
    assert said(path) == [("user", "remember that we deploy from main"), ("assistant", "Noted. I added notes.txt.")]


@pytest.mark.parametrize(
    ("tool", "variable", "usual"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", ".claude"),
        ("codex", "CODEX_HOME", ".codex"),
        ("opencode", "XDG_DATA_HOME", ".local/share"),
    ],
)
def test_a_moved_folder_is_followed(tool, variable, usual, user_home, monkeypatch):
    WRITERS[tool](user_home, "/work/app", CHAT)
    odd_name = "odd [place] #1" if ON_WINDOWS else "odd [place]? #1"
    monkeypatch.setenv(variable, str((user_home / usual).rename(user_home / odd_name)))
    assert [said(path) for path in discovered()] == [CHAT]


@each_tool
def test_only_the_last_reply_of_a_turn_is_kept(tool, user_home):
    chat = [("user", "fix it"), ("assistant", "Looking."), ("assistant", "Fixed."), ("assistant", " ")]
    assert said(WRITERS[tool](user_home, "/a", chat)) == [("user", "fix it"), ("assistant", "Fixed.")]


@each_tool
def test_notices_and_our_own_context_are_not_the_user(tool, user_home):
    chat = [
        ("user", "<hook_context>remember that a</hook_context>\n\nfix it"),
        ("assistant", "Started."),
        ("user", "<task-notification>remember that b</task-notification>"),
        ("assistant", "Finished."),
    ]
    assert said(WRITERS[tool](user_home, "/a", chat)) == [("user", "fix it"), chat[1], chat[3]]


@pytest.mark.parametrize(
    ("tool", "mark"),
    [("codex", {"source": {"subagent": "review"}}), ("gemini", {"kind": "subagent"}), ("opencode", {"parent": "s0"})],
)
def test_a_subagents_session_is_passed_over(tool, mark, user_home):
    assert said(WRITERS[tool](user_home, "/a", CHAT, **mark)) == []


@pytest.mark.parametrize(
    ("content", "marks"),
    [
        ("a brief", {"isSidechain": True}),
        ("a skill's text", {"isMeta": True}),
        ("a summary", {"isCompactSummary": True}),
        ("a notice", {"origin": {"kind": "task-notification"}}),
        ([{"type": "tool_result", "content": "output"}, {"type": "text", "text": "Tool loaded."}], {}),
        ([{"type": "text", "text": "[Request interrupted by user for tool use]"}], {}),
        ("<command-name>/clear</command-name>\n<command-args></command-args>", {}),
        ("<bash-stdout>remember that x</bash-stdout><bash-stderr></bash-stderr>", {}),
    ],
)
def test_what_claude_code_files_under_the_user(content, marks, tmp_path):
    assert said(write(tmp_path / "t.jsonl", [claude_record("/a", "s", START, "user", content, **marks)])) == []


def test_a_prompt_typed_while_claude_code_works_counts(tmp_path):
    queued = [
        {"type": "queued_command", "commandMode": mode, "prompt": mode} for mode in ("prompt", "task-notification")
    ]
    records = [{"type": "attachment", "sessionId": "s", "attachment": attachment} for attachment in queued]
    assert said(write(tmp_path / "t.jsonl", records)) == [("user", "prompt")]


def test_images_and_reasoning_give_no_text(tmp_path):
    asked = [{"type": "image", "source": {}}, {"type": "text", "text": "what is this"}]
    answered = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "A cat."}]
    records = [
        claude_record("/a", "s", START, "user", asked),
        claude_record("/a", "s", START + 1, "assistant", answered),
    ]
    assert said(write(tmp_path / "t.jsonl", records)) == [("user", "what is this"), ("assistant", "A cat.")]


def test_older_codex_events_and_the_editors_preamble(tmp_path):
    prompt = "# Context from my IDE setup:\n## Open tabs:\n- a.py\n\n## My request for Codex:\nrename it\n"
    events = [{"type": "user_message", "message": prompt}, {"type": "agent_message", "message": "Renamed."}]
    records = [{"type": "session_meta", "payload": {"id": "s"}}, *({"type": "event_msg", "payload": e} for e in events)]
    assert said(write(tmp_path / "t.jsonl", records)) == [("user", "rename it"), ("assistant", "Renamed.")]


def test_gemini_updates_a_message_and_keeps_attachments_and_summaries_apart(tmp_path):
    records = [
        {"sessionId": "s", "projectHash": "0f"},
        {"$set": {"messages": [{"id": "0", "type": "user", "content": [{"text": "a summary"}]}]}},
        {"id": "1", "type": "user", "content": [{"text": "read @a\n--- Content from referenced files ---\nbody"}]},
        {"id": "2", "type": "gemini", "content": "Rea"},
        {"id": "3", "type": "user", "content": [{"functionResponse": {"name": "read_file"}}]},
        {"id": "2", "type": "gemini", "content": "Read."},
        {"id": "4", "type": "user", "content": [{"text": "an expanded command"}], "displayContent": [{"text": "go"}]},
    ]
    assert said(write(tmp_path / "t.jsonl", records)) == [("user", "read @a"), ("assistant", "Read."), ("user", "go")]


def test_opencode_prompts_lose_the_quotes_of_the_command_line(user_home):
    chat = [
        ("user", r'"use \"main\" now"'),
        ("system", "an update"),
        ("compaction", "a summary"),
        ("user", '"a" or "b"'),
    ]
    assert said(samples.opencode(user_home, "/a", chat)) == [("user", 'use "main" now'), ("user", '"a" or "b"')]


def test_opencodes_file_is_read_while_it_is_open_and_never_changed(user_home):
    path = samples.opencode(user_home, "/a", CHAT)
    with closing(sqlite3.connect(path, isolation_level=None)) as running:
        running.execute("PRAGMA journal_mode = WAL")
        running.execute("INSERT INTO session_message VALUES ('s1', 'user', 9, 0, ?)", ['{"text": "still in the log"}'])
        before = path.read_bytes()
        assert said(path) == [*CHAT, ("user", "still in the log")]
        assert path.read_bytes() == before


@pytest.mark.parametrize("tool", ["claude-code", "codex", "gemini", "plain"])
def test_records_of_any_shape_give_whole_turns_or_none(tool, user_home):
    path = samples.plain(user_home / "t.jsonl", CHAT) if tool == "plain" else WRITERS[tool](user_home, "/a", CHAT)
    reader = transcripts.reader_for(path)
    records = [json.loads(line) for line in path.read_text().splitlines()]
    read = []
    for seed in range(300):
        rng = random.Random(seed)
        write(path, [mutated(record, rng) for record in records])
        with path.open("ab") as file:
            file.write(rng.choice([b"", b'{"type": "us', b"[" * 5000, rng.randbytes(40)]))
        for transcript in reader.read(path, lambda message: None):
            read += transcript.steps
    assert len(read) > 100
    for turn in read:
        assert all(isinstance(part, str) for part in (turn.session, turn.speaker, turn.text, turn.key, turn.ref))
        assert turn.text.strip()
        assert turn.at is None or 0 <= turn.at < 1e11
