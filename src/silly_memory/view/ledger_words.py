"""A fact's ledger records in words that need no manual."""

from __future__ import annotations

from silly_memory.store.types import LedgerRecord

BY_OPERATION = {
    "accept": "Confirmed",
    "archive": "Archived",
    "correct": "Weakened by a correction",
    "conflict": "Flagged as conflicting with another fact",
    "cover": "Compared with the project's instruction files",
    "finish": "Finished",
    "graduate": "Moved into a file of instructions",
    "hold": "Checked against the code, and found to hold",
    "mark": "Marked by tidy",
    "merge": "Settled when a branch was merged",
    "promote": "Accepted as a fact",
    "reinforce": "Said again",
    "remove": "Removed from its file by hand, and archived",
    "replace": "Replaced by another fact",
    "restore": "Brought back",
    "use": "Found by a search",
}
ADDED_AS = {"candidate": "Proposed for review", "replaced": "Kept as an earlier wording"}
MOVED_TO = {"active": "Made active", "done": "Finished", "archived": "Archived", "candidate": "Made a candidate"}


def described(record: LedgerRecord) -> str:
    """Empty for bookkeeping that says nothing to a reader."""
    operation = record["op"]
    status = record.get("status", "")
    if operation == "add":
        return ADDED_AS.get(status, "Stored")
    if operation == "edit":
        return reworded_by(record)
    if operation == "pin":
        return "Pinned" if record.get("pinned") else "Unpinned"
    if operation == "check":
        return _file_check(record)
    if operation in BY_OPERATION:
        return BY_OPERATION[operation]
    return MOVED_TO.get(status, "")


def reworded_by(record: LedgerRecord) -> str:
    if "origin" not in record:
        return "Edited by hand in its file"
    return "Reworded by you" if record["origin"] == "explicit" else "Reworded by the agent"


def _file_check(record: LedgerRecord) -> str:
    if "stale" not in record:
        return ""
    return "A file that it names went missing" if record["stale"] else "The missing file came back"
