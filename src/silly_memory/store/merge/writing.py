"""Bringing our files in line with a merge's plan."""

from __future__ import annotations

from collections.abc import Container, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from silly_memory.privacy.redact import redact
from silly_memory.store.bank import layout, ledger, lines
from silly_memory.store.bank.document import BURIED, Document
from silly_memory.store.bank.line_writer import Placing
from silly_memory.store.bank.outline import DETAIL_INDENT, Entry
from silly_memory.store.bank.pages import front_matter_length
from silly_memory.store.bank.wrapped import redact_markdown
from silly_memory.store.fact import IN_BANK, NOTE, Fact, digest
from silly_memory.store.merge.merge_plan import MergePlan
from silly_memory.system import files
from silly_memory.system.text_file import TextFile

SEEN = ".merged-prose"  # digests of the paragraphs that were ever here, so that a removed one does not return


class Piece(NamedTuple):
    """An entry, a heading, a paragraph or a code block."""

    start: int
    text: str
    entry: Entry | None
    spaced: bool  # a blank line follows


def apply(plan: MergePlan) -> None:
    """The ledger comes last: after a crash, new lines read as hand edits, where new records would undo them."""
    plan.ours.save()
    pages = {fact.file: fact for fact in plan.facts.values() if fact.kind == NOTE}
    new = _place_lines(plan, pages)
    for page in pages.values():
        _write_page(plan, page)
    _bring_text(plan, new, pages)
    ledger.append(plan.ours.store, plan.new_records)


def _place_lines(plan: MergePlan, pages: dict[str, Fact]) -> dict[str, Fact]:
    """Returns the facts that are new to the bank. Those are not written here, since they come with their prose."""
    placing = Placing(plan.ours.store)
    new = {}
    for fact_id in plan.before | plan.facts:
        before = plan.before.get(fact_id)
        after = plan.facts.get(fact_id)
        if not after:
            placing.put(before, None)
        elif after.kind == NOTE:
            if before and before.kind != NOTE:
                placing.put(before, None)
        elif not before and _is_in_bank(after):
            new[fact_id] = after
        elif not before or _has_changed(before, after):
            file = _file_for(plan, after, pages)
            placing.put(before, after.copy_with(file=file))
    placing.save()
    return new


def _is_in_bank(fact: Fact) -> bool:
    return fact.status in IN_BANK and layout.in_bank(fact.file)


def _has_changed(before: Fact, after: Fact) -> bool:
    return before.version != after.version or before.status != after.status


def _file_for(plan: MergePlan, fact: Fact, pages: dict[str, Fact]) -> str:
    """Each copy keeps a line in the file where it has it, unless its kind has changed: a file can imply one."""
    file = ""
    for copy in plan.copies(fact.id):
        is_in_a_list = layout.in_bank(copy.file) and copy.file not in pages
        if is_in_a_list and copy.kind == fact.kind:
            file = copy.file
            break
    return layout.file_for(fact.copy_with(file=file), plan.ours.store.scope)


def _write_page(plan: MergePlan, page: Fact) -> None:
    before = plan.before.get(page.id, Fact())
    was_page = before.kind == NOTE
    if was_page and before.version == page.version:
        return
    text = plan.joined_pages.get(page.id) or plan.page_text(page)
    store = plan.ours.store
    ours = TextFile(store.file(page.file))
    if was_page:
        text = _with_hidden(ours.text, text)
    elif _line_set(ours.text) - _line_set(text):
        set_aside = store.file(_beside(page.file))
        files.append(set_aside, ours.text.encode(), durable=True)
    ours.write(text)


def _with_hidden(our_text: str, their_text: str) -> str:
    """Our page's secrets and private text never left. They go back where theirs still has the lines that hid them."""
    parts = []
    rest = their_text
    for masked, original in _masked_passages(our_text):
        if masked and masked in rest:
            head, _, rest = rest.partition(masked)
            parts += [head, original]
    parts.append(rest)
    return "".join(parts)


def _masked_passages(text: str) -> Iterator[tuple[str, str]]:
    """Each run of lines that redaction changes: as it is sent, and as it was typed."""
    typed = text.splitlines(keepends=True)
    sent = redact_markdown(text).splitlines(keepends=True)
    if sent == typed:
        return
    differences = SequenceMatcher(None, sent, typed).get_opcodes()
    for change, sent_start, sent_end, typed_start, typed_end in differences:
        if change == "replace":
            masked = "".join(sent[sent_start:sent_end])
            original = "".join(typed[typed_start:typed_end])
            yield masked.rstrip("\r\n"), original.rstrip("\r\n")


def _beside(file: str) -> str:
    """Where a list of facts goes when the other copy has a page of that name."""
    without_extension = file.rpartition(".")[0]
    return f"{without_extension}-merged.md"


def _line_set(text: str) -> set[str]:
    return {line.strip() for line in text.splitlines()} | {""}


def _bring_text(plan: MergePlan, new: dict[str, Fact], page_files: Container[str]) -> None:
    """Their headings, paragraphs and new lines arrive in their order, and as they were typed."""
    store = plan.ours.store
    seen_path = store.file(SEEN)
    seen = set(files.read_text(seen_path).split())
    for document in _fact_lists(plan.ours.documents):
        pieces = list(_pieces(document, plan.states, only=()))
        seen.update(_prose_digests(document, pieces))
    for source in _fact_lists(plan.theirs.documents):
        our_text = files.read_text(store.file(source.file))
        our_lines = _line_set(our_text)
        pieces = list(_pieces(source, plan.states, only=new))
        wanted = []
        for piece in pieces:
            if piece.entry:
                is_wanted = piece.entry.fact.id in new
            elif _prose_digest(source, piece) in seen:
                is_wanted = False
            else:
                is_wanted = not _line_set(piece.text).issubset(our_lines)
            if is_wanted:
                wanted.append(piece)
        target = _beside(source.file) if source.file in page_files else source.file
        _append(Document(store, target), wanted, new)
        seen.update(_prose_digests(source, pieces))
    files.update(seen_path, "".join(f"{paragraph}\n" for paragraph in sorted(seen)))


def _fact_lists(documents: list[Document]) -> list[Document]:
    in_bank = [document for document in documents if layout.in_bank(document.file)]
    return [document for document in in_bank if not document.page()]


def _prose_digests(document: Document, pieces: list[Piece]) -> list[str]:
    return [_prose_digest(document, piece) for piece in pieces if not piece.entry]


def _prose_digest(document: Document, piece: Piece) -> str:
    words = " ".join(piece.text.split())
    return digest(f"{document.file} {words}")


def _pieces(document: Document, known_ids: Container[str], only: Container[str]) -> Iterator[Piece]:
    """Everything but the profile's block and what is concealed. Of the facts, `only` these are read."""
    outline = document.outline(only)
    entries = {}
    for found in outline.entries():
        if not found.in_code or found.fact.id in known_ids:
            entries[found.start] = found
    not_prose = outline.code.union(outline.comment, outline.front_matter)
    in_blocks = not_prose - entries.keys()
    text = [*outline.lines, ""]  # so that a line follows the last piece too
    for number in outline.profile:
        text[number] = ""
    start = 0
    while start < len(outline.lines):
        entry = entries.get(start)
        end = entry.end if entry else _paragraph_end(text, start, in_blocks, entries)
        typed = "\n".join(text[start:end])
        if typed.strip():
            spaced = not text[end].strip()
            if entry:
                yield Piece(start, typed, entry, spaced)
            elif not _carries_any(typed, known_ids):
                yield Piece(start, redact(typed).lstrip(), None, spaced)
        start = end


def _carries_any(prose: str, known_ids: Container[str]) -> bool:
    """A fact's line that was commented out or made private is no prose: `delete` could not reach it elsewhere."""
    return any(fact_id in known_ids for fact_id in BURIED.findall(prose))


def _paragraph_end(text: list[str], start: int, in_blocks: set[int], entry_starts: Container[int]) -> int:
    def is_plain(number: int) -> bool:
        if number in entry_starts or number in in_blocks:
            return False
        line = text[number]
        return bool(line.strip()) and not line.startswith("#")

    end = start + 1
    if start in in_blocks:
        while end in in_blocks:
            end += 1
    elif is_plain(start):
        while is_plain(end):
            end += 1
    return end


def _append(document: Document, pieces: list[Piece], new: dict[str, Fact]) -> None:
    """Prose stays behind if it would close a fence, comment or tag that is open here, and so hide the facts between."""
    if not pieces:
        return
    lines_before = list(document.lines)
    new_ids = {piece.entry.fact.id for piece in pieces if piece.entry}
    expected_ids = _ids(document) | new_ids
    _insert(document, pieces, new)
    if not expected_ids.issubset(_ids(document)):
        document.lines = lines_before
        without_prose = [piece for piece in pieces if piece.entry]
        _insert(document, without_prose, new)
    document.lead_into(new[fact_id] for fact_id in new_ids)
    document.save()


def _ids(document: Document) -> set[str]:
    return {entry.fact.id for entry in document.entries(only=())}


def _insert(document: Document, pieces: list[Piece], new: dict[str, Fact]) -> None:
    was_blank = document.is_blank()
    added = []
    for piece in pieces:
        typed = piece.text.split("\n")
        if piece.entry:
            fact = new[piece.entry.fact.id]
            added += _entry_lines(piece.text, piece.entry, fact)
        elif was_blank:
            added += typed
        elif piece.start == 0 and front_matter_length(typed):
            if not front_matter_length(document.lines):
                document.insert(typed, 0)
            continue
        elif piece.text != document.title():
            line_above = added[-1] if added else document.lines[-1]
            if line_above.strip():
                added.append("")
            added += typed
        keeps_spacing = was_blank or not piece.entry
        if added and piece.spaced and keeps_spacing:
            added.append("")
    if added and added[-1] == "":
        added.pop()
    document.insert(added)


def _entry_lines(typed: str, entry: Entry, fact: Fact) -> list[str]:
    if _can_stay_as_typed(typed, entry, fact):
        return typed.split("\n")
    return lines.render(fact)


def _can_stay_as_typed(typed: str, entry: Entry, fact: Fact) -> bool:
    """Not if it would read as the detail of a line above, has another status by now, or holds a secret."""
    if entry.indent >= DETAIL_INDENT:
        return False
    bullet, _, _ = typed.partition("\n")
    as_read = lines.parse(bullet.strip(), fact.file)
    if not as_read or as_read.status != fact.status:
        return False
    without_id = typed.replace(f" ^{fact.id}", "")
    return redact(without_id) == without_id
