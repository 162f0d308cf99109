"""Reading the `Memory note` lines that close a reply, however the model dressed them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from silly_memory.learn import lists
from silly_memory.privacy.values import MASK, PRIVATE
from silly_memory.store import sentences
from silly_memory.store.fact import LONGEST_TEXT
from silly_memory.store.index import terms
from silly_memory.store.log.code_blocks import fence_after

MARKER = "memory note"
LONGEST_SIGN_OFF = 400  # characters that may follow a note, such as "Shall I push it?"
BULLET = re.compile(r"(?:[-*+•–]|\d{1,2}[.)])\s+")
EMOJI = "\u2300-\u2bff\ufe0f\U0001f300-\U0001faff"


def line_pattern(marker: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?:{BULLET.pattern}|#{{1,6}} )?[{EMOJI} ]{{0,6}}(?P<opened>[*_`]{{0,4}})[{EMOJI} ]{{0,6}}"
        rf"(?P<name>{marker})s?"
        r"(?P<first>[*_`]{0,4}) ?(?:[(（](?P<marks>(?:[^()（）]|\([^()]*\))*)[)）])?(?P<second>[*_`]{0,4})"
        r"(?:\s?[:：]| [—–-] |\.?$)(?P<third>[*_`]{1,4}(?=\s|$))?(?P<text>.*)",
        re.IGNORECASE,
    )


LINE = line_pattern(MARKER)
MARK = re.compile(r"(replace|drop|rule|global|task|before|in|until|owner|due|project)s?\b[\s:]*(.*)", re.IGNORECASE)
BETWEEN_MARKS = re.compile(r";|, *(?=(?:replaces?|drops?|rule|global|task|before|in|until|owner|due)\b)", re.IGNORECASE)
QUOTING_TAG = re.compile(r"(?<!`)<(blockquote|pre|code)\b[^<>]*>(?:(?!<\1\b).)*?</\1>|(?<!`)<!--.*?-->", re.I | re.S)
DIVIDER = re.compile(r"[-*_=─ ]{3,}")
DENIAL = re.compile(r"\b(?:none|nothing|no|not|n/?a|nil|already|skip(?:ped|ping)|omitted)\b|n['’]t\b", re.IGNORECASE)
NOTHING_TO_NOTE = re.compile(r"\bnothing (?:\w+ )?to (?:note|record|remember)\b|^no\b.*\bthis turn\b", re.IGNORECASE)
ABOUT_NOTING = frozenset(
    terms.of("note memory remember record save store add write keep lasting durable settled turn time here one")
    + terms.of("new fact information needed necessary required applicable worth anything noteworthy")
)
# What may stand before a secret and only name it: "API_KEY=", "password:" or "the API key is".
NAME_OF_A_SECRET = r"(?:export )?[\w.-]+ ?=|(?:the )?(?:[\w.`-]+ ){0,2}[\w.`-]+(?::| is)"
ANY_MASK = f"{re.escape(MASK)}|{re.escape(PRIVATE)}"
ONLY_A_SECRET = re.compile(rf"\W*(?:{NAME_OF_A_SECRET})?(?: ?bearer)?[ \"'`*_]*(?:{ANY_MASK})\W*", re.IGNORECASE)


@dataclass
class Note:
    text: str
    marks: dict[str, str] = field(default_factory=dict)  # such as {"rule": "", "before": "git commit"}
    others: list[str] = field(default_factory=list)  # what else stands in its bracket
    written: str = ""  # its first line, as it stood

    @classmethod
    def of(cls, found: re.Match[str], text: str | None = None) -> Note:
        note = cls(_undressed(found) if text is None else text, written=found[0])
        for part in filter(None, map(str.strip, BETWEEN_MARKS.split(found["marks"] or ""))):
            if mark := MARK.fullmatch(part):
                name = mark[1].lower()
                note.marks[name] = f"{note.marks.get(name, '')} {mark[2]}".strip(" `\"'")
            else:
                note.others.append(part)
        return note

    @property
    def drops(self) -> bool:
        return "drop" in self.marks and "replace" not in self.marks

    @property
    def ids(self) -> list[str]:
        return ids_in(f"{self.marks.get('replace', '')} {self.marks.get('drop', '')}")


def ids_in(text: str) -> list[str]:
    """Each word that could be a fact's id, once."""
    return list(dict.fromkeys(re.findall(r"\b[a-z0-9]{6}\b", text.lower())))


def notes_in(reply: str) -> list[Note]:
    """Those that start a line in the close of the reply, and are not quoted."""
    if MARKER not in reply.lower():
        return []
    lines = QUOTING_TAG.sub("[quoted]", reply).splitlines()
    notes: list[Note] = []
    since_note = 0  # characters
    fence = ""
    is_introduced = is_quotation = False
    at = 0
    while at < len(lines):
        line = lines[at]
        text = line.strip()
        is_code = fence or line.startswith(("    ", "\t"))
        found = None if is_code or is_quotation else LINE.match(text)
        if found:
            read, at = _read(found, lines, at + 1)
            if not is_introduced:
                notes += read
                since_note = 0
            continue
        at += 1
        was_fenced, fence = fence, fence_after(line, fence)
        if not text or DIVIDER.fullmatch(text):
            is_quotation = False
            continue
        is_quotation = not was_fenced and (is_quotation or text.startswith(">"))
        is_introduced = not was_fenced and text.rstrip("*_`").endswith((":", "："))
        since_note += len(text)
        if since_note > LONGEST_SIGN_OFF:
            notes.clear()
    return [note for note in notes if note.drops or says_something(note.text)]


def _read(found: re.Match[str], lines: list[str], at: int) -> tuple[list[Note], int]:
    """The note on a line, with what it wraps onto or introduces, and the number of the line after that."""
    text = _undressed(found)
    while at < len(lines) and _is_wrapped(text, lines[at]):
        text = f"{text} {lines[at].strip()}".strip()
        at += 1
    is_open = not text or text.endswith(":")
    below = at + 1 if is_open and at < len(lines) and not lines[at].strip() else at
    end = _end_of_list(lines, below, any_depth=is_open)
    items = [BULLET.sub("", item, count=1) for item in lists.statements("\n".join(lines[below:end]))]
    if items and not text:  # a bare "Memory notes:" heads one note for each item
        notes = [Note.of(found, _bounded(item)) for item in items]
        notes = [Note(note.text, note.marks, note.others, f"{MARKER} {note.text}") for note in notes]
        return notes, end
    if items:
        text = f"{text} {'; '.join(items)}"
        at = end
    elif is_open and (code := lists.code_span(lines[below:])):
        text = f"{text} {code}".strip()
    return [Note.of(found, _bounded(text))], at


def _is_wrapped(text: str, line: str) -> bool:
    following = line.strip()
    if not following or LINE.match(following) or BULLET.match(following) or fence_after(line, ""):
        return False
    if following.startswith(("#", ">", "|")) or DIVIDER.fullmatch(following):
        return False
    if line[0].isspace() or following[0].islower():
        return True
    return not text.rstrip("*_`").endswith((".", "!", "?", "。")) and not following.endswith("?")


def _end_of_list(lines: list[str], start: int, any_depth: bool) -> int:
    """Blank lines may part its items."""
    end = start
    for at in range(start, len(lines)):
        text = lines[at].strip()
        if not text and end > start:
            continue
        is_indented = lines[at][:1].isspace()
        is_item = BULLET.match(text) and (any_depth or is_indented)
        if LINE.match(text) or not (is_item or (is_indented and end > start)):
            break
        end = at + 1
    return end


def _undressed(found: re.Match[str]) -> str:
    """Emphasis that opened before the marker, and did not close with it, closes after the text."""
    text = found["text"].strip()
    closed = found["first"] + found["second"] + (found["third"] or "")
    still_to_close = found["opened"][::-1][len(closed) :]
    if still_to_close and still_to_close in text:
        text = text[: text.rindex(still_to_close)]
    for mark in ("**", "*", "_", "`"):
        inner = text.removeprefix(mark).removesuffix(mark)
        if text == mark + inner + mark and mark not in inner:
            text = inner
    return text.strip()


def _bounded(text: str) -> str:
    """Whole sentences only, without a closing question."""
    said = sentences.split(" ".join(text.split()))
    length = sum(len(sentence) + 1 for sentence in said)
    while said and (said[-1].endswith("?") or length > LONGEST_TEXT):
        length -= len(said.pop()) + 1
    return " ".join(said)


def says_something(text: str) -> bool:
    """False for a placeholder, a bare secret, a lead-in to nothing, and a note that only says that there is none."""
    if re.fullmatch(r"\W*|\W*(?:<[^<>]*>|\([^()]*\)|\[[^\[\]]*\])\W*|.*:", text) or ONLY_A_SECRET.fullmatch(text):
        return False
    clause, *_ = re.split(r"[,;:(—–]|\.(?: |$)| - | (?:because|since|as) ", text, maxsplit=1)
    if NOTHING_TO_NOTE.search(text) or re.fullmatch(r"[A-Za-z]+\W*", text):
        return False
    if not DENIAL.search(clause) or re.match(r"do not|don['’]t", clause, re.IGNORECASE):
        return True
    rest = terms.of(DENIAL.sub(" ", clause))
    about_noting = [term in ABOUT_NOTING for term in rest]
    opens_with_nothing = re.match(r"\W*(?:none|nothing) (?!of\b)", clause, re.IGNORECASE) and about_noting[:1] == [True]
    return bool(rest) and not opens_with_nothing and 2 * sum(about_noting) <= len(rest)
