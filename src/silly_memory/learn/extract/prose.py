"""Telling the user's own prose from what they pasted: code, logs, markup, other people's words."""

from __future__ import annotations

import re

MOST_LINES = 400
MOST_CHARACTERS = 6000  # of prose; people put their own words first or last, so the middle gives way

_BULLET = re.compile(r"(?:[-*•+]|\d{1,2}[.)])\s+(?:\[[ xX]\]\s*)?")
_OPENING_TAG = re.compile(r"<([A-Za-z][\w-]{0,40})[^<>]{0,200}>")
_MACHINE_LINE = re.compile(
    r"""[>$|#{}\[\]<%⎿│●⏺✓✗×❌⚠]|//|/\*|\+\+|--|==|@@|\d{4}-\d\d-\d\d[T ]\d|\d\d:\d\d|at\ \S+\ ?\(|File\ "|PS\ \w:
    |[\w.]{0,60}(?:Error|Exception|Warning)\b[:\[]|(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL|FAIL(?:ED)?|Traceback|Uncaught)\b
    |(?:error|warning|fatal|hint|remote|help)(?:\[\w+\]|\ \w+\d)?:|npm\ (?:ERR|WARN|warn|error)|\S{1,200}:\d+[:\s]
    |(?:import|const|let|var|def|class|func|fn|return|export)\ .{0,200}[=(;{]|(?:Assistant|User|Human|AI|From|Subject):""",
    re.VERBOSE,
)
_INTRODUCES_A_PASTE = re.compile(
    r"\b(?:says?|said|wrote|writes|replied|sent|reads|errors?|logs?|output|trace|e-?mail|message|transcript|thread|"
    r"article|translate|summari[sz]e|proofread|rephrase|reword|rewrite|paragraph|sentence|text|copy|comment|"
    r"feedback|ticket|prompt|getting|got|get this|response|shows?|docs?|readme|example|post|caption)\b"
    r"[^:.!?]{0,50}:(?:\s|$)",
    re.IGNORECASE,
)
_WRITTEN_FOR_A_MODEL = re.compile(
    r"\s*(?:you are (?:an?|the) |you're an? |act as |pretend |imagine you|this session is being continued|"
    r"caveat: the messages|base directory for this skill|implement the following plan)",
    re.IGNORECASE,
)
_SLASH_COMMAND = re.compile(r"/[\w:-]+(?:\s+|$)")
_CODE_MARKS = str.maketrans("", "", "{}[]<>=;|\\$()")


class Line:
    __slots__ = ("listed", "text")

    def __init__(self, text: str, listed: bool) -> None:
        self.text = text
        self.listed = listed


def own_lines(prompt: str) -> list[Line]:
    """The lines that the user seems to have typed, without bullets or emphasis."""
    if _WRITTEN_FOR_A_MODEL.match(prompt):
        return []
    command = _SLASH_COMMAND.match(prompt)
    lines = []
    for raw in _outside_pastes(_outside_blocks(prompt[command.end() if command else 0 :])):
        text = raw.strip()
        bullet = _BULLET.match(text)
        text = text[bullet.end() if bullet else 0 :].replace("**", "").replace("’", "'")
        if text and (bullet or not raw.startswith(("    ", "\t"))) and not _is_machine_made(text):
            lines.append(Line(" ".join(text.split()), bool(bullet)))
    return _ends(lines)


def _outside_blocks(prompt: str) -> list[str]:
    """Drop fenced code and tagged blocks. One that is never closed runs to the end."""
    for fence in ("```", "~~~", '"""'):
        prompt = "\n\n".join(prompt.split(fence)[::2])
    lines = prompt.splitlines()
    kept, closing = [], ""
    for line in lines:
        tag = None if closing else _OPENING_TAG.match(line.lstrip())
        closing = f"</{tag[1]}>" if tag else closing
        if not closing:
            kept.append(line[:MOST_CHARACTERS])
        elif closing in line:
            kept.append(line.partition(closing)[2][:MOST_CHARACTERS])
            closing = ""
    return kept if len(kept) <= MOST_LINES else [*kept[: MOST_LINES // 2], "", *kept[-MOST_LINES // 2 :]]


def _outside_pastes(lines: list[str]) -> list[str]:
    """Drop what follows "she wrote:" or "I get this error:", to the end of its paragraph."""
    kept, pasting, begun = [], False, False
    for line in lines:
        if pasting:
            pasting, begun = bool(line.strip()) or not begun, begun or bool(line.strip())
            continue
        introduction = _INTRODUCES_A_PASTE.search(line) if ":" in line else None
        if introduction:
            pasting, begun = True, introduction.end() < len(line.rstrip())
        kept.append(line[: introduction.end()] if introduction else line)
    return kept


def _is_machine_made(line: str) -> bool:
    marks = len(line) - len(line.translate(_CODE_MARKS))
    return bool(_MACHINE_LINE.match(line)) or line.endswith(("{", ");", "}")) or marks > 3 + len(line) // 12


def _ends(lines: list[Line]) -> list[Line]:
    total, before, kept = sum(len(line.text) for line in lines), 0, []
    for line in lines:
        if before < MOST_CHARACTERS // 2 or total - before <= MOST_CHARACTERS // 2:
            kept.append(line)
        before += len(line.text)
    return kept
