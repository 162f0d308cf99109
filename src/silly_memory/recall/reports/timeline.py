"""What happened around a date, a fact, a turn or a file."""

from __future__ import annotations

import heapq
import os
import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import NamedTuple, Union

from silly_memory.errors import UsageError
from silly_memory.recall import period
from silly_memory.recall.hit_text import one_line
from silly_memory.store import lookup
from silly_memory.store.bank import ledger
from silly_memory.store.fact import DAY
from silly_memory.store.index import mentions
from silly_memory.store.index.turn_index import speaker_of
from silly_memory.store.log import events, sessions, skim
from silly_memory.store.project import Project
from silly_memory.store.types import Event, LedgerRecord
from silly_memory.system import native
from silly_memory.system.jsonl import Record

SHOWN = (*events.TURNS, "edit", "command")
LONGEST_TEXT = 200
LONGEST_LABEL = 20
DATE = re.compile(r"\d{4}-\d\d-\d\d")
AN_ID = re.compile(r"[^\s/]+")
NEVER_ESCAPED = re.compile(r"[A-Za-z0-9_.-]*")  # in JSON
IMPORTANCE = {"fact": 3, "prompt": 2, "reply": 1}
OPENS_A_SESSION = 4
FIRST_CHANGE_NUMBER = 1 << 40  # so that a fact follows the turn that taught it
BECAME = {"active": "activated", "done": "finished"}


class FactChange(NamedTuple):
    """It begins as an event's head does, so that the two sort together."""

    at: float
    number: int
    id: str
    kind: str
    tool: str
    session: str
    what: str
    text: str


Happening = Union[skim.Head, FactChange]


def around(project: Project, anchor: str, limit: int) -> list[Record]:
    """At most `limit` entries, oldest first; the latest ones if `anchor` is empty."""
    anchor = anchor.strip()
    marked: list[Happening] = []
    if not anchor:
        chosen = heapq.nlargest(limit, _everything(project))
    elif DATE.fullmatch(re.split("[T ]", anchor)[0]):
        chosen = _near_time(project, anchor, limit)
    elif centre := _with_id(project, anchor.strip("[]^")):
        chosen = _near(project, centre, limit)
        marked = [centre]
    elif span := period.parse(anchor):
        chosen = _in_period(project, span, limit)
    else:
        chosen = _about_file(project, anchor, limit)
        marked = [happening for happening in chosen if happening.kind == "edit"]
    entries = (_entry(happening, happening in marked) for happening in sorted(chosen))
    return [entry for entry in entries if entry]


def line(entry: Record) -> str:
    can_be_looked_up = entry["type"] in (*events.TURNS, "fact")
    handle = f"[{entry['id']}] " if can_be_looked_up else ""
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry["at"]))
    pointer = ">" if entry["anchor"] else " "
    return f"{pointer} {when}  {entry['what']:9} {handle}{entry['text']}"


def _everything(project: Project, holding: str = "") -> Iterator[Happening]:
    """Most of what lacks the text `holding` is left out."""
    yield from skim.heads(project.store, SHOWN, _as_logged(holding))
    yield from _changes(project, holding)


def _with_id(project: Project, wanted: str) -> Happening | None:
    if not AN_ID.fullmatch(wanted):
        return None
    happenings: Iterable[Happening]
    if any(index.get(wanted) for index in lookup.indexes(project)):
        happenings = _changes(project)
    else:
        happenings = skim.heads(project.store, SHOWN, _as_logged(wanted))
    return next((happening for happening in happenings if happening.id == wanted), None)


def _as_logged(text: str) -> bytes:
    """A part of it that a line of the log holds as it stands."""
    return max(map(str.encode, NEVER_ESCAPED.findall(text)), key=len)


def _near_time(project: Project, anchor: str, limit: int) -> list[Happening]:
    """A day from its start, and what is nearest to it if there is room; or what is nearest to a time."""
    start = sessions.moment(anchor)
    if start is None:
        raise UsageError(f"{anchor!r} is not a date; write it as 2026-03-04 or 2026-03-04T09:30")
    end = start + DAY if DATE.fullmatch(anchor) else start
    return heapq.nsmallest(limit, _everything(project), key=lambda one: (max(0, start - one.at, one.at - end), one))


def _in_period(project: Project, span: period.Period, limit: int) -> list[Happening]:
    """Where there is not room for all of it: what opened each session, then facts, prompts, and the rest."""
    opened: set[str] = set()

    def importance(happening: Happening) -> tuple[int, float]:
        if happening.kind == "prompt" and happening.session not in opened:
            opened.add(happening.session)
            return OPENS_A_SESSION, happening.at
        return IMPORTANCE.get(happening.kind, 0), happening.at

    inside = (happening for happening in _everything(project) if span.start <= happening.at < span.end)
    return heapq.nlargest(limit, inside, key=importance)


def _near(project: Project, centre: Happening, limit: int) -> list[Happening]:
    """As many before as after, where there are enough."""
    before: list[Happening] = []
    after: list[Happening] = []
    for happening in _everything(project):
        if happening != centre:
            side = before if happening < centre else after
            side.append(happening)
            if len(side) > 2 * limit:
                side.sort(reverse=side is before)
                del side[limit:]
    alternating = chain.from_iterable(zip_longest(sorted(before, reverse=True), sorted(after)))
    return [centre, *filter(None, alternating)][:limit]


def _about_file(project: Project, anchor: str, limit: int) -> list[Happening]:
    """Whatever names the file, and for an edit the prompt that asked for it."""
    path = native.within(os.path.normpath(anchor), project.root)
    name = mentions.last_part(path)
    possible = _everything(project, name)
    naming = heapq.nlargest(limit, (happening for happening in possible if _names_file(happening, path)))
    edits = defaultdict(list)
    for happening in naming:
        if happening.kind == "edit":
            edits[happening.session].append(happening)
    asking: dict[Happening, Happening] = {}
    for prompt in skim.heads(project.store, ("prompt",), b'"prompt"') if edits else ():
        for edit in edits.get(prompt.session, ()):
            if asking.get(edit, prompt) <= prompt < edit:
                asking[edit] = prompt
    return heapq.nlargest(limit, {*naming, *asking.values()})


def _names_file(happening: Happening, path: str) -> bool:
    _, text = _content(happening)
    if happening.kind == "edit":
        return _refers_to(text, path)
    return any(_refers_to(word.rstrip("."), path) for word in re.findall(r"[\w./+~-]+", text))


def _refers_to(word: str, path: str) -> bool:
    return mentions.covers(path, word) or ("." in word and f"/{path}".endswith(f"/{word}"))


def _changes(project: Project, holding: str = "") -> Iterator[FactChange]:
    number = FIRST_CHANGE_NUMBER
    for index in lookup.indexes(project):
        texts = {fact.id: fact.text for fact in index.stream() if holding in fact.text}
        for record in ledger.read(index.store) if texts else ():
            if record["id"] in texts and (what := _change_label(record)):
                number += 1
                at = record.get("created") or record["at"]
                origin = (record.get("tool", ""), record.get("session", ""))
                yield FactChange(at, number, record["id"], "fact", *origin, what, texts[record["id"]])


def _change_label(record: LedgerRecord) -> str:
    status: str = record.get("status", "")
    if record["op"] == "add":
        return "proposed" if status == "candidate" else "stored"
    if status:
        return BECAME.get(status, status)
    return "edited" if "was" in record else ""


def _event_label(event: Event) -> str:
    if event["kind"] in events.TURNS:
        return speaker_of(event)
    return "failed" if event.get("failed") else event["kind"]


def _content(happening: Happening) -> tuple[str, str]:
    """Its label and its text; both are empty for a damaged line."""
    if isinstance(happening, FactChange):
        return happening.what, happening.text
    if event := happening.event():
        return _event_label(event), event.get("text") or event.get("path") or event.get("command", "")
    return "", ""


def _entry(happening: Happening, is_anchor: bool) -> Record | None:
    what, text = _content(happening)
    if not what:
        return None
    return {
        "id": happening.id,
        "type": happening.kind,
        "at": happening.at,
        "time": sessions.iso(happening.at),
        "what": one_line(what, LONGEST_LABEL),
        "text": one_line(text, LONGEST_TEXT),
        "tool": happening.tool or None,
        "session": happening.session or None,
        "anchor": is_anchor,
    }
