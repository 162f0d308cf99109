"""Telling the user's own prose from what they pasted: code, logs, markup, other people's words."""

from __future__ import annotations

import re

MOST_LINES = 400
MOST_CHARACTERS = 6000  # of prose; people put their own words first or last, so the middle gives way
SHORT_LINE = 80  # characters; a longer line introduces a paste only with a colon
# Prose may hold a few marks of code, and one more for every so many characters.
FEW_CODE_MARKS = 3
CHARACTERS_PER_CODE_MARK = 12

_BULLET = re.compile(r"(?:[-*•+]|\d{1,2}[.)])\s+(?:\[[ xX]\]\s*)?")
_OPENING_TAG = re.compile(r"<(?P<name>[A-Za-z][\w-]{0,40})[^<>]{0,200}>")
_CLOSING_TAG = re.compile(r"</[\w-]{1,41}>")
_MACHINE_LINE = re.compile(
    r"""[>$|#{}\[\]<%⎿│●⏺✓✗×❌⚠]|//|/\*|\+\+|--|==|@@|\d{4}-\d\d-\d\d[T ]\d|\d\d:\d\d|at\ \S+\ ?\(|File\ "|PS\ \w:
    |[\w.]{0,60}(?:Error|Exception|Warning)\b[:\[]
    |(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL|FAIL(?:ED)?|Traceback|Uncaught)\b
    |(?:error|warning|fatal|hint|remote|help)(?:\[\w+\]|\ \w+\d)?:|npm\ (?:ERR|WARN|warn|error)|\S{1,200}:\d+[:\s]
    |(?:import|const|let|var|def|class|func|fn|return|export)\ .{0,200}[=(;{]
    |(?:Assistant|User|Human|AI|From|Subject):""",
    re.VERBOSE,
)
_PASTED = (
    r"says?|said|wrote|writes|replied|sent|suggested|reads|errors?|logs?|output|trace|e-?mail|message|transcript|thread"
    r"|article|translate|summari[sz]e|proofread|rephrase|reword|rewrite|grammar|paragraph|sentence|text|copy|comment"
    r"|feedback|ticket|prompt|getting|got|get this|response|shows?|docs?|readme|example|post|caption|input|slack"
    r"|like this|this to|this on"
)
_INTRODUCES_A_PASTE = re.compile(
    rf"(?<!\bi )\b(?:{_PASTED})\b[^:.!?]{{0,50}}:(?:\s|$)"
    rf"|^(?:here'?s|here is|this is|below is)\b[^.!?]{{0,30}}\b(?:{_PASTED}|issue)\s?$"
    r"|^(?:dear|hi|hello) \w+(?: \w+)?,\s?$",
    re.IGNORECASE,
)
# Briefs, expanded slash commands and plans give orders for one job, in the words of lasting rules.
_WRITTEN_FOR_A_MODEL = re.compile(
    r"\s*(?:you are (?:an?|the|working) |you're an? |you have been |your (?:task|job|role|goal) is |act as |pretend "
    r"|imagine you|this session is being continued|caveat: the messages|base directory for this skill"
    r"|implement the following plan|task:|<command-|#{1,3} .{1,80}\n)",
    re.IGNORECASE,
)
_HEADING = re.compile(r"^#{2,4} ", re.MULTILINE)
_SLASH_COMMAND = re.compile(r"/[\w:-]+(?:\s+|$)")
_CODE_MARKS = str.maketrans("", "", "{}[]<>=;|\\$()")


class Line:
    __slots__ = ("listed", "text")

    def __init__(self, text: str, listed: bool) -> None:
        self.text = text
        self.listed = listed


def is_written_for_a_model(prompt: str) -> bool:
    return bool(_WRITTEN_FOR_A_MODEL.match(prompt))


def own_lines(prompt: str) -> list[Line]:
    """The lines that the user seems to have typed, without bullets or emphasis."""
    prompt = prompt.removeprefix("\ufeff")
    if is_written_for_a_model(prompt):
        return []
    if command := _SLASH_COMMAND.match(prompt):
        prompt = prompt[command.end() :]
    paragraphs = _paragraphs(_outside_blocks(prompt))
    typed: list[Line] = []
    for paragraph in _outside_pastes(paragraphs):
        typed += _typed(paragraph)
    return _without_middle(typed)


def _typed(paragraph: list[str]) -> list[Line]:
    """Sentences between two lines of a log are part of the log."""
    lines = [_line(raw) for raw in paragraph]
    machine_made = [at for at, line in enumerate(lines) if line is None]
    if machine_made:
        log_start = machine_made[0]
        log_end = machine_made[-1]
        del lines[log_start:log_end]
    return [line for line in lines if line]


def _line(raw: str) -> Line | None:
    text = raw.strip()
    bullet = _BULLET.match(text)
    if bullet:
        text = text[bullet.end() :]
    elif raw.startswith(("    ", "\t")):
        return None
    text = text.replace("**", "").replace("’", "'")
    text = " ".join(text.split())
    if _is_machine_made(text):
        return None
    return Line(text, listed=bool(bullet))


def _outside_blocks(prompt: str) -> list[str]:
    """Drop fenced code, tagged blocks and a document with headings. A block never closed runs to the end."""
    for fence in ("```", "~~~", '"""'):
        outside_fences = prompt.split(fence)[::2]
        prompt = "\n\n".join(outside_fences)
    prompt = _outside_tags(prompt)
    if heading := _HEADING.search(prompt):
        prompt = prompt[: heading.start()]
    lines = prompt.splitlines()
    if len(lines) > MOST_LINES:
        half = MOST_LINES // 2
        lines = [*lines[:half], "", *lines[-half:]]
    return [line[:MOST_CHARACTERS] for line in lines]


def _outside_tags(text: str) -> str:
    """A tag that is never closed, as in "features/<name>", opens a block only at the start of a line."""
    closed = set(_CLOSING_TAG.findall(text))
    kept = []
    at = 0
    for tag in _OPENING_TAG.finditer(text):
        start = tag.start()
        if start < at:
            continue  # inside the block before
        closing = f"</{tag['name']}>"
        opens_a_line = start == 0 or text[start - 1] == "\n"
        if closing in closed or opens_a_line:
            kept.append(text[at:start])
            end = text.find(closing, start)
            at = end + len(closing) if end >= 0 else len(text)
    kept.append(text[at:])
    return "\n".join(kept)


def _paragraphs(lines: list[str]) -> list[list[str]]:
    paragraphs = []
    current = []
    for line in lines:
        if line.strip():
            current.append(line)
        elif current:
            paragraphs.append(current)
            current = []
    if current:
        paragraphs.append(current)
    return paragraphs


def _outside_pastes(paragraphs: list[list[str]]) -> list[list[str]]:
    """Drop what follows "she wrote:" or "I get this error:". Only a last paragraph can be the user's again."""
    for number, paragraph in enumerate(paragraphs):
        for at, line in enumerate(paragraph):
            introduction = _up_to_a_paste(line)
            if not introduction:
                continue
            earlier = paragraphs[:number]
            shortened = [*paragraph[:at], introduction]
            later = paragraphs[number + 1 :]
            rest_of_line = line.removeprefix(introduction).strip()
            rest_of_paragraph = paragraph[at + 1 :]
            if not rest_of_line and not rest_of_paragraph:
                later = later[1:]  # the paste begins with the next paragraph
            last = _outside_pastes(later[-1:])
            return [*earlier, shortened, *last]
    return paragraphs


def _up_to_a_paste(line: str) -> str:
    """The line as far as the words that introduce a paste, or nothing if it has none."""
    if ":" not in line and len(line) >= SHORT_LINE:
        return ""
    found = _INTRODUCES_A_PASTE.search(line)
    return line[: found.end()] if found else ""


def _is_machine_made(line: str) -> bool:
    if _MACHINE_LINE.match(line) or line.endswith(("{", ");", "}")):
        return True
    marks = len(line) - len(line.translate(_CODE_MARKS))
    return marks > FEW_CODE_MARKS + len(line) // CHARACTERS_PER_CODE_MARK


def _without_middle(lines: list[Line]) -> list[Line]:
    half = MOST_CHARACTERS // 2
    total = sum(len(line.text) for line in lines)
    before = 0
    kept = []
    for line in lines:
        if before < half or total - before <= half:
            kept.append(line)
        before += len(line.text)
    return kept
