"""Which files and facts travel. The remote's paths and content are data from anywhere."""

from __future__ import annotations

import re
from collections.abc import Container
from copy import copy as duplicate

from silly_memory.errors import SillyMemoryError
from silly_memory.privacy.redact import redact
from silly_memory.store.bank import layout
from silly_memory.store.bank.scan import Scan
from silly_memory.store.fact import IN_BANK, digest
from silly_memory.store.home import FORMAT, Home, Store
from silly_memory.store.types import LedgerRecord
from silly_memory.system import files, native
from silly_memory.transfer.sync.remote import Blob, Remote

MEGABYTE = 1024**2
GIGABYTE = 1024**3
LARGEST_FILE = 100 * MEGABYTE
LARGEST_TOTAL = GIGABYTE
MOST_FILES = 50_000
PUBLIC_STATUSES = (*IN_BANK, "replaced")
FIXED = (".format", layout.LEDGER, layout.ARCHIVE)
NOTE = re.compile(rf"{layout.BANK}(?:/[^./\\][^/\\]{{0,199}}){{1,12}}(?<=\.[mM][dD])")


def travels(file: str) -> bool:
    if file in FIXED:
        return True
    if not NOTE.fullmatch(file) or file.lower() in layout.NOT_FACTS:
        return False
    return files.is_plain(file) and native.is_storable(file) and redact(file) == file


def _blobs(remote: Remote, folders: Container[str]) -> list[Blob]:
    found = []
    for blob in remote.blobs():
        folder, _, file = blob.path.partition("/")
        if folder in folders and travels(file):
            found.append(blob)
    return found


def fingerprint(remote: Remote, folders: Container[str]) -> str:
    """Changes whenever the facts in these folders do."""
    return digest(" ".join(f"{blob.path} {blob.id}" for blob in _blobs(remote, folders)))


def lay_out(remote: Remote, scratch: Home, copies: list[Store]) -> dict[str, bytes]:
    """Write the remote's files for these stores into `scratch`, and return them. Others are left as they are."""
    blobs = _blobs(remote, {copy.id for copy in copies})
    _check_sizes({blob.path: blob.size for blob in blobs})
    fetched = remote.read(blobs)
    for path, data in fetched.items():
        files.write(scratch.file(path), data, durable=False)
    for copy in copies:
        _open(copy, scratch)
    return fetched


def _open(copy: Store, scratch: Home) -> None:
    try:
        copy.format()
        for file in layout.fact_files(copy):
            files.read_text(copy.file(file))
    except SillyMemoryError as error:
        problem = str(error).replace(scratch.file(""), "")  # the scratch folder means nothing to the user
        raise SillyMemoryError(f"in the remote, {problem}") from None
    files.write(copy.file(".format"), f"{FORMAT}\n", durable=False)


def changes(fetched: dict[str, bytes], copies: list[Store]) -> dict[str, bytes | None]:
    """What the merges did to the files. A store that holds nothing makes no folder."""
    now: dict[str, bytes] = {}
    for copy in copies:
        found = _travelling_files(copy)
        if len(found) > 1:  # more than `.format`
            now.update(found)
    _check_sizes({path: len(data) for path, data in now.items()})
    changed = {}
    for path in fetched | now:
        if now.get(path) != fetched.get(path):
            changed[path] = now.get(path)
    return changed


def _travelling_files(copy: Store) -> dict[str, bytes]:
    """Those that are not empty, by their path in the repository."""
    found = {}
    for file in (*FIXED, *layout.bank_files(copy)):
        if not travels(file):
            continue
        if data := files.read_bytes(copy.file(file)):
            found[f"{copy.id}/{file}"] = data
    return found


def _check_sizes(sizes: dict[str, int]) -> None:
    for path, size in sizes.items():
        if size > LARGEST_FILE:
            raise SillyMemoryError(f"{path} is larger than {LARGEST_FILE // MEGABYTE} MB, too large to sync; split it")
    total = sum(sizes.values())
    if len(sizes) > MOST_FILES or total > LARGEST_TOTAL:
        gigabytes = LARGEST_TOTAL // GIGABYTE
        raise SillyMemoryError(f"sync carries at most {MOST_FILES:,} files and {gigabytes} GB; use export")


def shareable(scan: Scan) -> Scan:
    """`scan` without candidates, rejected ones and their records, or files whose names cannot travel."""
    travelling = {file for file in {fact.file for fact in scan.facts.values()} if travels(file)}
    staying = {fact.id for fact in scan.facts.values() if fact.file not in travelling and fact.status in IN_BANK}
    shared = duplicate(scan)
    shared.history = [record for record in public(scan.history + scan.records) if record["id"] not in staying]
    shared.records = []
    ids = {record["id"] for record in shared.history}
    shared.facts = {fact.id: fact for fact in scan.facts.values() if fact.id in ids and fact.file in travelling}
    shared.documents = [document for document in scan.documents if travels(document.file)]
    return shared


def public(records: list[LedgerRecord]) -> list[LedgerRecord]:
    """Those of the ids that have been in the bank, or were deleted."""
    ids = {record["id"] for record in records if record.get("status") in PUBLIC_STATUSES or "tombstone" in record}
    return [record for record in records if record["id"] in ids]
