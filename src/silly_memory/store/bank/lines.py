"""A fact as a line of markdown: `- [ ] [2026-03-04] #tag #tag: text — fields ^k3f9a2`."""

from __future__ import annotations

import datetime
import re
import sys

from silly_memory.privacy.redact import redact
from silly_memory.store.bank import layout
from silly_memory.store.fact import BEFORE_FIELDS, ID_LENGTH, KINDS, LONGEST_TEXT, MARKS, NOTE, TASK, TASK_FIELDS, Fact

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.store.types import Kind, Status

BULLET = re.compile(r"(?:[-*+•–]|\d{1,4}[.)])\s+(?=\S)")
PARTS = re.compile(
    r"(?:\[([\sxX])\](?!\()\s*)?"  # a box, not a link
    r"(?:\[(\d{4}-\d\d-\d\d)\](?!\()\s*)?"
    r"(?:(#[^\W\d][\w/-]*(?:\s+#[\w/-]+)*)\s?:\s+)?(.*)"
)
STAMP = re.compile(r"\s\^(?P<id>[a-z0-9]{6})$")
STAMP_LENGTH = len(" ^") + ID_LENGTH
TASK_FIELD = re.compile(rf"\b(?:{'|'.join(TASK_FIELDS)}|in|until):", re.IGNORECASE)
MARK_NAME = rf"(?:{'|'.join(MARKS)})\s?:"
FIRST_MARK = re.compile(rf"\s(?:—|–|--)\s*(?={MARK_NAME})", re.IGNORECASE)  # few keyboards have the long dash
NEXT_MARK = re.compile(rf";|,\s*(?={MARK_NAME})", re.IGNORECASE)
SOURCE_NOTE = re.compile(r"; source: [^;]*$| Source: `[^`]*`\.?$")
LONGEST_SOURCE_NOTE = 300
EXCERPT_PREFIXES = ("User prompt snippet — ", "Agent response — ")  # written by 1.0
KIND_BY_TAG: dict[str, Kind] = {
    **{kind: kind for kind in KINDS if kind != NOTE},
    "action": TASK,
    "domain": "decision",
    "hard-rule": "preference",
    "project-status": "active-focus",
}


def without_id(line: str) -> tuple[str, str]:
    """A line's words, and the ` ^id` at its end if it has one."""
    line = line.rstrip()
    if stamp := STAMP.search(line[-STAMP_LENGTH:]):
        words = line[:-STAMP_LENGTH].rstrip()
        return words, f" ^{stamp['id']}"
    return line, ""


def is_stamped_bullet(line: str) -> bool:
    ending = line.rstrip()[-STAMP_LENGTH:]
    return bool(STAMP.search(ending) and BULLET.match(line.lstrip()))


def parse(line: str, file: str) -> Fact | None:
    """The fact on a line that has been stripped of its indent and line end."""
    bullet = BULLET.match(line)
    if not bullet or not line.strip("-*+ "):
        return None
    rest = line[bullet.end() :]
    fact_id = ""
    if stamp := STAMP.search(rest[-STAMP_LENGTH:]):
        fact_id = stamp["id"]
        rest = rest[:-STAMP_LENGTH].rstrip()
    parts = PARTS.match(redact(rest))
    assert parts is not None
    box, date, hashtags, body = parts.groups(default="")
    tags = " ".join(hashtags.replace("#", "").split())
    kind = TASK if box else _kind(tags, file)
    text, tail = _split(body, kind, verbatim="explicit" in tags.split())
    if not text:
        return None
    return Fact(
        id=sys.intern(fact_id),
        date=sys.intern(date),
        tags=sys.intern(tags),
        kind=kind,
        file=file,
        text=text[:LONGEST_TEXT],
        tail=text[LONGEST_TEXT:] + tail,
        status=_status(box, file),
    )


def _kind(tags: str, file: str) -> Kind:
    for tag in tags.lower().split():
        if tag in KIND_BY_TAG:
            return KIND_BY_TAG[tag]
    return layout.KIND_BY_FILE.get(file.lower(), "fact")


def _status(box: str, file: str) -> Status:
    if layout.in_bank(file):
        return "done" if box.strip() else "active"
    return "candidate" if file == layout.CANDIDATES else "archived"


def _split(body: str, kind: str, verbatim: bool) -> tuple[str, str]:
    """The text, and the tail: marks, a task's fields or a source note."""
    if not verbatim:
        for prefix in EXCERPT_PREFIXES:
            body = body.removeprefix(prefix)
    if kind == TASK and BEFORE_FIELDS in body:
        field = TASK_FIELD.search(body, body.index(BEFORE_FIELDS))
        if field:
            cut = body.rfind(BEFORE_FIELDS, 0, field.start())
            if cut > 0:
                return body[:cut], body[cut:]
    if marked := _with_marks(body):
        return marked
    if not verbatim:
        earliest = max(1, len(body) - LONGEST_SOURCE_NOTE)  # a note cannot be the whole line
        if note := SOURCE_NOTE.search(body, earliest):
            return body[: note.start()], note.group()
    return body.strip(), ""


def _with_marks(body: str) -> tuple[str, str] | None:
    """The text and its marks in their usual form, however they were typed. None unless all after the dash is marks."""
    dashes = list(FIRST_MARK.finditer(body)) if ":" in body else []
    if not dashes or not body[: dashes[-1].start()].strip():
        return None
    marks = []
    for part in filter(str.strip, NEXT_MARK.split(body[dashes[-1].end() :])):
        name, _, value = map(str.strip, part.partition(":"))
        name = name.lower()
        value = re.sub(r"(?<=[\w`])\.$", "", " ".join(value.split())).strip("`")
        if name == "until":
            value = _iso_day(value)
        if name not in MARKS or not value:
            return None
        marks.append(f"{name}: {value}")
    return body[: dashes[-1].start()].strip(), BEFORE_FIELDS + "; ".join(marks)


def _iso_day(typed: str) -> str:
    try:
        return datetime.date(*map(int, typed.split("-"))).isoformat() if typed[:4].isdigit() else ""
    except (ValueError, TypeError, OverflowError):
        return ""


def render(fact: Fact) -> list[str]:
    """The bullet and its detail. The tags always name the kind, so that it survives a move to another file."""
    head = "- "
    if fact.kind == TASK:
        head += "[x] " if fact.status == "done" else "[ ] "
    if fact.date:
        head += f"[{fact.date}] "
    tags = " ".join(f"#{tag}" for tag in fact.tags.split())
    if tags:
        head += f"{tags}: "
    head += f"{fact.text}{fact.tail} ^{fact.id}"
    detail = [f"  {line}" for line in fact.detail.split("\n") if line]
    return [head, *detail]


def normal(fact: Fact) -> Fact:
    """`fact` as it will read back from its file."""
    text = " ".join(fact.text.split())
    tail = re.sub(r"\s", " ", fact.tail)
    if not tail and _with_marks(text):
        text = FIRST_MARK.sub(" - ", text)  # someone's words must not read back as marks
    fact = fact.copy_with(tags=_normal_tags(fact), text=text, tail=tail)
    bullet, *_ = render(fact.copy_with(id="000000"))
    as_read = parse(bullet, fact.file) or fact
    detail = _normal_detail(fact.detail)
    lead_in = "" if fact.date or as_read.kind == TASK else fact.lead_in
    return fact.copy_with(text=as_read.text, tail=as_read.tail, kind=as_read.kind, detail=detail, lead_in=lead_in)


def _normal_tags(fact: Fact) -> str:
    tags = []
    for tag in fact.tags.split():
        if name := tag.lstrip("#"):
            tags.append(re.sub(r"[^\w/-]", "-", name))
    written = " ".join(tags)
    if not written or not written[0].isalpha():
        tags.insert(0, fact.kind)
    elif fact.kind not in tags and _would_read_as_another_kind(fact):
        tags.append(fact.kind)
    return " ".join(tags)


def _would_read_as_another_kind(fact: Fact) -> bool:
    if fact.kind == TASK:
        return False  # its box says what it is
    return _kind(fact.tags, fact.file) != fact.kind


def _normal_detail(detail: str) -> str:
    stripped = [line.strip() for line in re.split(r"[\r\n]", detail)]
    kept = "\n".join(line for line in stripped if line)
    return redact(kept) if kept else ""


def archived(fact: Fact) -> Fact:
    """`fact` as a line of the archive, where a page keeps its body as detail."""
    kind: Kind = "fact" if fact.kind == NOTE else fact.kind
    return normal(fact.copy_with(file=layout.ARCHIVE, kind=kind))


def with_fields(fact: Fact, **fields: str | None) -> str:
    """The tail with these marks or task fields set, or removed where the value is None."""
    kept = []
    present = fact.tail.removeprefix(BEFORE_FIELDS)
    if fact.kind == TASK:
        present = present.rstrip(".")
    elif not fact.tail.startswith(BEFORE_FIELDS):
        if not any(fields.values()):
            return fact.tail
        present = ""  # marks take the place of 1.0's note on the source
    for written in present.split(";"):
        part = written.strip()
        name, _, _ = part.partition(":")
        if part and name.lower() not in fields:
            kept.append(part)
    for name, value in fields.items():
        if value:
            kept.append(f"{name}: {value.replace(';', ',').replace(BEFORE_FIELDS, ' - ')}")
    if not kept:
        return ""
    return BEFORE_FIELDS + "; ".join(kept)
