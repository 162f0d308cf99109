"""Hits as lines of text, the same for the command line and the MCP server."""

from __future__ import annotations

import re
import time

from silly_memory.privacy.inert import harmless
from silly_memory.store.fact import DAY, LONGEST_TEXT
from silly_memory.store.index import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

LONGEST_LINE = 400
SHORTEST_ANSWER = 100  # in characters
USUAL_HITS = 10  # a longer list takes no room from these
AGE_UNITS = ((365, "y"), (30, "mo"), (1, "d"))
SCOPE_LABELS = {"global": "global", "team": "from the repository"}
SHORT_HASH = 10
SHOWN_FILES = 3
LONGEST_PATH = 50
MARKS = {"before": "before", "folder": "in", "until": "until"}
WORD = r"[^\s\"'`(),;:!?]*[^\s\"'`(),;:!?.]"
BOLD = "\x1b[1m"
NOT_BOLD = "\x1b[0m"


def marks(fact: Mapping[str, Any]) -> list[str]:
    """Such as `rule` and `in packages/api`."""
    worded = [f"{word} {fact[name]}" for name, word in MARKS.items() if fact.get(name)]
    if fact.get("branch") and not fact.get("speaker"):
        worded.append(f"only on branch {fact['branch']} unless merged")
    return ["rule", *worded] if fact.get("rule") else worded


def hit_line(hit: Mapping[str, Any]) -> str:
    text = f"{hit.get('lead_in') or ''} {hit['text']}"
    return f"[{hit['id']}] {one_line(text)} ({_labels(hit)})"


def answer(hit: Mapping[str, Any], highlight: str = "", longest: int = 2 * LONGEST_TEXT) -> str:
    """A hit of recall in full, on one line. The words of the query `highlight` come in a terminal's bold."""
    text = hit["text"]
    if "passage" in hit:
        text = f"{text}: {hit['passage']}"
    if hit.get("replaced"):
        text = f"{text} [on other branches: {' / '.join(hit['replaced'])}]"
    if "question" in hit:
        text = f"{text} [in answer to: {hit['question']}]"
    shown = one_line(text, longest)
    if highlight:
        shown = _bold(shown, highlight)
    line = f"[{hit['id']}] {shown} ({_labels(hit)})"
    if "why" in hit:
        line += f"\n    {_reasons(hit['why'])}"
    return line


def with_one_resume_each(hits: Sequence[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """Only the first hit of a session names the command that resumes it."""
    commands = [hit.get("resume") for hit in hits]
    return [hit if commands.index(hit.get("resume")) == at else {**hit, "resume": ""} for at, hit in enumerate(hits)]


def fitted(hits: Sequence[Mapping[str, Any]], room: int) -> list[str]:
    """Answers for about `room` characters. The first are whole, and later ones are cut short to make up for it."""
    hits = with_one_resume_each(hits)
    lines: list[str] = []
    least = [len(answer(hit, longest=SHORTEST_ANSWER)) + len("\n") for hit in hits]
    for place, hit in enumerate(hits):
        end_of_group = USUAL_HITS if place < USUAL_HITS else len(hits)
        kept_for_later = sum(least[place + 1 : end_of_group])
        spare = max(0, room - least[place] - kept_for_later)
        line = answer(hit, longest=SHORTEST_ANSWER + spare)
        lines.append(line)
        room -= len(line) + len("\n")
    return lines


def expanded(found: dict[str, Any]) -> str:
    """What `expand` found, in full."""
    if found["type"] == "turn":
        turns = []
        for turn in found["turns"]:
            mark = ">" if turn["id"] == found["id"] else " "
            turns.append(f"{mark} [{turn['id']}] ({_labels(turn)})\n{turn['text']}")
        if "resume" in found:
            turns.append(f"To resume the session: {found['resume']}")
        return printable("\n\n".join(turns))
    heading = f"[{found['id']}] {found['text']}{found['tail']} ({_labels(found)})"
    return printable(f"{heading}\n\n{found['detail']}".rstrip())


def session_lines(sessions: Sequence[Mapping[str, Any]]) -> str:
    """What `recap` found, in two lines each."""
    lines = []
    for session in sessions:
        outcome = f"→ {session['ended']}" if session["ended"] else "→ no reply"
        about = [
            session["tool"] + (", scripted" if session["scripted"] else ""),
            session["branch"] and f"on {session['branch']}",
            _some_files(session["files"]),
            session.get("project"),
            session["resume"] and f"resume: {session['resume']}",
        ]
        lines.append(one_line(f"{session['started']} [{session['id']}] {session['asked']}"))
        details = "; ".join(filter(None, about))
        lines.append("    " + one_line(f"{outcome} ({details})" if details else outcome, 2 * LONGEST_LINE))
    return "\n".join(lines)


def printable(text: str) -> str:
    """Stored text must not be able to steer a terminal, or an agent that ran the command."""
    return harmless(text)


def _bold(text: str, query: str) -> str:
    wanted = set(terms.of(query))

    def bold_if_wanted(match: re.Match[str]) -> str:
        word = match.group()
        if wanted.isdisjoint(terms.of(word)):
            return word
        return BOLD + word + NOT_BOLD

    return re.sub(WORD, bold_if_wanted, text)


def _reasons(why: dict[str, Any]) -> str:
    parts = []
    for name, value in why.items():
        label = name.replace("_", " ")
        if not value:
            continue
        if value is True:
            parts.append(label)
        elif isinstance(value, list):
            parts.append(f"{label} {' '.join(value)}")
        else:
            parts.append(f"{label} {value}")
    return ", ".join(parts)


def one_line(text: str, longest: int = LONGEST_LINE) -> str:
    line = " ".join(printable(text).split())
    if len(line) <= longest:
        return line
    return line[: longest - 1] + "…"


def ending(text: str, longest: int) -> str:
    """The end of `text`, on one line."""
    line = " ".join(printable(text).split())
    if len(line) <= longest:
        return line
    kept = longest - 1
    return "…" + line[-kept:]


def _labels(hit: Mapping[str, Any]) -> str:
    labels = [hit.get("speaker") or hit.get("kind"), _age(hit.get("date"))]
    if hit.get("tool") == "git":
        labels[0] = f"commit {hit['session'][:SHORT_HASH]}"
    if hit.get("branch") and hit.get("speaker"):
        labels.append(f"on {hit['branch']}")
    if hit.get("files"):
        labels.append(_some_files(hit["files"]))
    if hit.get("resume"):
        labels.append(f"resume: {hit['resume']}")
    if hit.get("project"):
        labels.append(hit["project"])
    elif hit.get("scope") in SCOPE_LABELS:
        labels.append(SCOPE_LABELS[hit["scope"]])
    labels += marks(hit)
    if hit.get("status") != "active":
        labels.append(hit.get("status"))
    if hit.get("stale"):
        labels.append("stale")
    return one_line(", ".join(label for label in labels if label))


def _some_files(paths: Sequence[str]) -> str:
    shown = " ".join(ending(path, LONGEST_PATH) for path in paths[:SHOWN_FILES])
    return f"{shown} +{len(paths) - SHOWN_FILES}" if len(paths) > SHOWN_FILES else shown


def _age(date: str | None) -> str:
    if not date:
        return "undated"
    try:
        year, month, day = map(int, date.split("-"))
        midnight = time.mktime((year, month, day, 0, 0, 0, 0, 0, -1))
        days = int((time.time() - midnight) // DAY)
    except (ValueError, OverflowError):
        return "undated"
    for size, unit in AGE_UNITS:
        if days >= size:
            return f"{days // size}{unit} ago"
    return "today"
