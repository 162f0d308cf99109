"""Facts that a team shares through a file committed with the repository. Anyone may have written it."""

from __future__ import annotations

import os

from silly_memory.errors import SillyMemoryError
from silly_memory.store.bank import layout
from silly_memory.store.fact import HABIT, RULE, Fact, day, derive_id, id_seed, key
from silly_memory.store.home import Store
from silly_memory.store.project import inside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Final

    from silly_memory.store.bank.document import Document
    from silly_memory.store.bank.outline import Entry
    from silly_memory.store.index.fact_index import FactIndex

FILE = "TEAM-MEMORY.md"
SCOPE: Final = "team"
LARGEST_KB = 64
LARGEST = LARGEST_KB * 1024
MOST_FACTS = 200
SCORE = 0.6


def facts(root: str) -> list[Fact]:
    """The file's facts that are open and have not ended. One that is a link, too large or not text holds none."""
    if not os.path.isfile(os.path.join(root, FILE)):
        return []
    try:
        found = {line.id: line for line, _ in entries(opened(root))}
    except (OSError, SillyMemoryError):
        return []
    return [line for line in found.values() if line.status == "active" and not line.has_ended()][:MOST_FACTS]


def standing(shared: list[Fact], own: Sequence[FactIndex]) -> list[Fact]:
    """Those of the file's facts that the user has not corrected, archived or deleted in their `own` memory."""
    deleted = deleted_ids(shared, own)
    return [line for line in shared if line.id not in deleted and not outdated_copy(line, own)]


def outdated_copy(line: Fact, own: Sequence[FactIndex]) -> Fact | None:
    """The user's own copy of a line, if it was retired or reworded since the line was written."""
    unescaped = line.text.replace("\\@", "@").replace("&lt;", "<").removeprefix("\\")  # as it was before `inert`
    copies = [copy for index in own for text in {line.text, unescaped} for copy in index.with_text(text)]
    copies = [copy for copy in copies if copy.folder == line.folder and copy.status != "candidate" and not copy.source]
    if any(copy.status == "active" for copy in copies):
        return None
    for index in own:
        reworded = index.get(derive_id(index.store.scope, id_seed(line)))  # by hand, which keeps no earlier wording
        if reworded and key(reworded.text) != key(line.text) and reworded.folder == line.folder:
            copies.append(reworded)
    return next((copy for copy in copies if line.date <= day(copy.changed)), None)


def deleted_ids(shared: list[Fact], own: Sequence[FactIndex]) -> set[str]:
    if not shared:
        return set()
    from silly_memory.store.bank.tombstones import Tombstone

    days = {stone.fingerprint: day(stone.at) for index in own for stone in index.tombstones()}
    deleted_on = {line: days.get(Tombstone.of(line.text).fingerprint) for line in shared if days}
    return {line.id for line, date in deleted_on.items() if date and line.date <= date}


def opened(root: str) -> Document:
    from silly_memory.store.bank.document import Document

    path = inside(os.path.realpath(root), FILE)
    if not path:
        raise SillyMemoryError(f"{os.path.join(root, FILE)} must be a plain file in a project, not a link")
    if os.path.exists(path) and os.path.getsize(path) > LARGEST:
        raise SillyMemoryError(f"{path} is larger than {LARGEST_KB} KB; shorten it")
    document = Document(Store(root), FILE)
    document.file = f"{layout.BANK}/{FILE}"  # its lines mean what they would in a bank
    return document


def entries(document: Document) -> list[tuple[Fact, Entry]]:
    from silly_memory.store.bank.scan import dated

    found = []
    for entry in document.entries():
        if not entry.in_code:
            said = dated(entry.fact.date, os.path.getmtime(document.path))
            found.append((as_shared(entry.fact).copy_with(created=said, touched=said), entry))
    return found


def as_shared(fact: Fact) -> Fact:
    """It keeps its folder and its end date, but is never a rule or a guard. Its id comes from its words."""
    from silly_memory.store.bank import lines

    tags = " ".join(tag for tag in fact.tags.split() if tag.lower() not in (RULE, HABIT))
    tail = fact.tail
    if fact.mark("before") or fact.branch:
        tail = lines.with_fields(fact, before=None, branch=None)
    fact_id = derive_id(SCOPE, id_seed(fact))
    return fact.copy_with(id=fact_id, tags=tags, tail=tail, file=FILE, scope=SCOPE, origin=SCOPE, score=SCORE)
