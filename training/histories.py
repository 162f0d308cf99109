"""Reading real chat histories by pointer. Their text stays in the repositories that publish it.

A data folder holds sessions.jsonl, with rows of `{repo, blob, turns: [[speaker, line], ...]}`, and lasting.jsonl,
with rows of `{repo, ref, level, span, note}`. A mirrors folder holds bare clones at OWNER+NAME/repo.
"""

from __future__ import annotations

import json
import re
import subprocess
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

HOST_TEXT = re.compile(
    r"<(system[-_]\w+|ide_\w+|environment_context|local-command-caveat|in-app-browser-context)\b.*?</\1>", re.S
)
EDITOR_HEADING = re.compile(r"^#+ My request(?: for Codex)?:", re.M)


@dataclass
class Turn:
    ref: str
    prompt: str
    reply: str = ""
    at: float = 0.0


@dataclass(frozen=True)
class Point:
    """A lasting point: the user's words, and a model's restatement of them."""

    ref: str
    quote: str
    note: str
    is_sure: bool

    def is_stated_by(self, text: str) -> bool:
        """Whether the two share 60% of the words of the shorter, counting words of three letters or more."""
        said, labelled = long_words(text), long_words(self.quote)
        enough = max(0.6 * min(len(said), len(labelled)), min(2, len(labelled)), 1)
        return len(said & labelled) >= enough


@dataclass
class History:
    """The prompts of one repository, by their refs, and the points that were labelled in them."""

    repo: str
    prompts: dict[str, str] = field(default_factory=dict)
    points: list[Point] = field(default_factory=list)


def long_words(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.lower()))


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def message_text(record: dict) -> str:
    for holder in ("attachment", "payload", "message"):
        if body := record.get(holder):
            break
    content = body.get("prompt") or body.get("content") or body["message"]
    if not isinstance(content, str):
        content = "\n".join(part.get("text", "") for part in content)
    return EDITOR_HEADING.split(HOST_TEXT.sub("", content), maxsplit=1)[-1].strip()


def read_session(session: dict, mirrors: Path) -> list[Turn]:
    clone = mirrors / session["repo"].replace("/", "+") / "repo"
    blob = subprocess.check_output(["git", "--git-dir", str(clone), "cat-file", "blob", session["blob"]])
    lines = blob.split(b"\n")
    turns: list[Turn] = []
    for speaker, line in session["turns"]:
        record = json.loads(lines[line])
        text = message_text(record)
        if speaker == "user":
            at = datetime.fromisoformat(record["timestamp"].replace("Z", "+00:00")).timestamp()
            turns.append(Turn(f"{session['blob'][:10]}:{line}", text, at=at))
        elif turns:
            turns[-1].reply = text
    return turns


def read_histories(data: Path, mirrors: Path) -> list[History]:
    found: dict[str, History] = {}
    for session in rows(data / "sessions.jsonl"):
        history = found.setdefault(session["repo"], History(session["repo"]))
        for turn in read_session(session, mirrors):
            history.prompts[turn.ref] = turn.prompt
    for row in rows(data / "lasting.jsonl"):
        history, (start, length) = found[row["repo"]], row["span"]
        prompt = " ".join(history.prompts[row["ref"]].split())
        history.points.append(Point(row["ref"], prompt[start : start + length], row["note"], row["level"] == "sure"))
    return list(found.values())
