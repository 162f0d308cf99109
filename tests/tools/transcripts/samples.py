"""Small transcripts in each tool's format and place. A conversation is a list of (speaker, text)."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import datetime, timezone

import pytest

from silly_memory.tools import transcripts
from silly_memory.tools.transcripts.base import SHOWN

START = datetime(2026, 3, 4, 12, tzinfo=timezone.utc).timestamp()


def iso(at):
    return datetime.fromtimestamp(at, timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def steps(path):
    found = []
    for transcript in transcripts.reader_for(path).read(path, pytest.fail):
        found += [step for step in transcript.steps if getattr(step, "speaker", None) != SHOWN]
    return found


def write(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def plain(path, said, session="s1", at=START):
    return write(
        path,
        [
            {"session": session, "ref": f"r{n}", "time": iso(at + n), "speaker": speaker, "text": text}
            for n, (speaker, text) in enumerate(said)
        ],
    )


def claude_folder(user_home, root):
    return user_home / ".claude" / "projects" / re.sub(r"[^a-zA-Z0-9]", "-", str(root))


def claude_record(root, session, at, speaker, content, **more):
    identity = {"uuid": f"u{at}", "sessionId": session, "cwd": str(root), "timestamp": iso(at)}
    return {"type": speaker, "message": {"role": speaker, "content": content}, **identity, **more}


def claude_code(user_home, root, said, session="s1", at=START):
    records = [{"type": "queue-operation", "sessionId": session}]
    for n, (speaker, text) in enumerate(said):
        content = text if speaker == "user" else [{"type": "text", "text": text}]
        records.append(claude_record(root, session, at + n, speaker, content))
    return write(claude_folder(user_home, root) / f"{session}.jsonl", records)


def claude_tool(root, at, name, given, result, error=False, **more):
    """The two records of one use of a tool."""
    use = {"type": "tool_use", "id": f"t{at}", "name": name, "input": given}
    returned = {"type": "tool_result", "tool_use_id": f"t{at}", "content": result, "is_error": error}
    return [
        claude_record(root, "s1", at, "assistant", [use]),
        claude_record(root, "s1", at + 0.5, "user", [returned], **more),
    ]


def codex_payloads(path, payloads, root="/a"):
    records = [{"type": "session_meta", "payload": {"id": "s1", "cwd": str(root)}}]
    for n, payload in enumerate(payloads):
        kind = "response_item" if "_call" in payload["type"] else "event_msg"
        records.append({"type": kind, "timestamp": iso(START + n), "payload": payload})
    return write(path, records)


def codex_call(key, name, arguments, output):
    return [
        {"type": "function_call", "call_id": key, "name": name, "arguments": json.dumps(arguments)},
        {"type": "function_call_output", "call_id": key, "output": output},
    ]


def codex(user_home, root, said, session="s1", at=START, source="cli"):
    records = [{"type": "session_meta", "payload": {"id": session, "cwd": str(root), "source": source}}]
    for n, (speaker, text) in enumerate(said):
        if speaker == "user":
            item = {"type": "UserMessage", "content": [{"type": "text", "text": text}]}
        else:
            item = {"type": "AgentMessage", "content": [{"type": "Text", "text": text}]}
        for_model = {"type": "message", "role": speaker, "content": [{"type": "input_text", "text": text}]}
        records.append({"type": "response_item", "timestamp": iso(at + n), "payload": for_model})
        records.append(
            {"type": "event_msg", "timestamp": iso(at + n), "payload": {"type": "item_completed", "item": item}}
        )
    return write(user_home / ".codex" / "sessions" / "2026" / "03" / "04" / f"rollout-{session}.jsonl", records)


def gemini(user_home, root, said, session="s1", at=START, kind="main"):
    records = [{"sessionId": session, "projectHash": "0f", "kind": kind}]
    for n, (speaker, text) in enumerate(said):
        message = {"id": f"m{at + n}", "timestamp": iso(at + n)}
        if speaker == "user":
            message.update(type="user", content=[{"text": text}])
        else:
            message.update(type="gemini", content=text)
        records += [message, {"$set": {"lastUpdated": iso(at + n)}}]
    folder = user_home / ".gemini" / "tmp" / re.sub(r"\W", "", str(root))
    path = write(folder / "chats" / f"session-{session}.jsonl", records)
    (folder / ".project_root").write_text(str(root))
    return path


def opencode(user_home, root, said, session="s1", at=START, parent=None):
    path = user_home / ".local" / "share" / "opencode" / "opencode.db"
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS session_v2 (id, parent_id, directory, time_created)")
        database.execute("CREATE TABLE IF NOT EXISTS session_message (session_id, type, seq, time_created, data)")
        database.execute("INSERT INTO session_v2 VALUES (?, ?, ?, ?)", (session, parent, str(root), at * 1000))
        for n, (speaker, text) in enumerate(said):
            data = {"content": [{"type": "text", "text": text}]} if speaker == "assistant" else {"text": text}
            row = (session, speaker, n, int((at + n) * 1000), json.dumps(data))
            database.execute("INSERT INTO session_message VALUES (?, ?, ?, ?, ?)", row)
    return path


def mutated(value, rng):
    if rng.random() < 0.12:
        return rng.choice([None, True, -1, 1e400, 10**400, "", "\ud800\0", [], [[]], [None], {}, {"type": []}])
    if isinstance(value, dict):
        return {name: mutated(inner, rng) for name, inner in value.items() if rng.random() > 0.03}
    if isinstance(value, list):
        return [mutated(inner, rng) for inner in value]
    return value


WRITERS = {"claude-code": claude_code, "codex": codex, "gemini": gemini, "opencode": opencode}
