"""Which files of a store hold facts, and which kind goes where."""

from __future__ import annotations

import os

from silly_memory.system import files, native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.store.fact import Fact
    from silly_memory.store.home import Store
    from silly_memory.store.types import Kind

Write = tuple[str, str, str]  # a file, with its signatures before and after
BANK = "memory-bank"
ARCHIVE = "archive.md"
CANDIDATES = "candidates.md"
LEDGER = "ledger.jsonl"
PACK = "context-pack.md"
PACKS = "packs"  # what each checkout was last told; derived, but it quotes facts and prompts
SESSIONS = "sessions.jsonl"
SCRUBBED = ".scrubbed"  # the names of the tombstones whose words are known to be out of history
PROFILE = f"{BANK}/profile.md"
VIEW = "view.html"  # derived, but it quotes facts and prompts
RECURRING = "live/recurring"  # the words that the next prompt's hook asks the agent about; it quotes prompts
OTHER_PROFILE = "profile-imported.md"
NOT_FACTS = (f"{BANK}/readme.md", PROFILE)

ROUTES: dict[Kind, str] = {
    "convention": "conventions.md",
    "stakeholder": "audienceContext.md",
    "action-item": "actionItems.md",
    "active-focus": "activeContext.md",
    "milestone": "progress.md",
    "scope": "projectbrief.md",
}
OTHERS = {"workspace": "domainContext.md", "global": "learned-memories.md"}
KIND_BY_FILE = {f"{BANK}/{name.lower()}": kind for kind, name in ROUTES.items()}
USUAL_FILES = set(KIND_BY_FILE) | {f"{BANK}/{name.lower()}" for name in OTHERS.values()}


def file_for(fact: Fact, scope: str) -> str:
    """Where a fact belongs, given its status. One that is already in the bank stays in its file."""
    if fact.status == "candidate":
        return CANDIDATES
    if fact.status in ("replaced", "archived"):
        return ARCHIVE
    if in_bank(fact.file):
        return fact.file
    name = ROUTES.get(fact.kind, OTHERS[scope])
    return f"{BANK}/{name}"


def in_bank(file: str) -> bool:
    return file.startswith(BANK + "/")


def bank_files(store: Store) -> list[str]:
    found = []
    for folder, folders, names in os.walk(store.file(BANK)):
        folders[:] = [name for name in folders if not name.startswith(".")]
        prefix = native.within(folder, store.path)
        for name in names:
            file = f"{prefix}/{name}"
            is_markdown = name.lower().endswith(".md") and not name.startswith(".")
            if is_markdown and file.lower() not in NOT_FACTS and files.is_plain(file):
                found.append(file)
    return sorted(found)


def fact_files(store: Store) -> list[str]:
    """When an id stands in two places the first counts: so the bank leads, and a file precedes its `copy`."""
    shortest_first = sorted(bank_files(store), key=len)
    return [*shortest_first, ARCHIVE, CANDIDATES]


def signature(store: Store) -> str:
    """Changes whenever the truth does."""
    signed = []
    for file in (*fact_files(store), LEDGER):
        if file_signature := files.signature(store.file(file)):
            signed.append(f"{file} {file_signature}")
    return "\n".join(sorted(signed))


def after_writes(truth: str, writes: list[Write]) -> str:
    """A store's signature after our own `writes`. What anyone else has changed is left to stand out."""
    signed = {line for line in truth.split("\n") if line}
    for file, before, after in writes:
        as_found = f"{file} {before}"
        if before and as_found not in signed:
            continue
        signed.discard(as_found)
        if after:
            signed.add(f"{file} {after}")
    return "\n".join(sorted(signed))
