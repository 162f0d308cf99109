"""The facts that a project can see, across its stores."""

from __future__ import annotations

from silly_memory.errors import NotFoundError, SillyMemoryError
from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import succession
from silly_memory.store.index.database import IN_MEMORY
from silly_memory.store.index.fact_index import FactIndex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from silly_memory.store.fact import Fact
    from silly_memory.store.home import Store
    from silly_memory.store.index.search import Filter
    from silly_memory.store.project import Project

HOOK_WAIT = 0.05
LONGEST_CHAIN = 20  # of replacements; a merge of two ledgers can make one a circle


def indexes(project: Project) -> list[FactIndex]:
    return [Bank(store).read() for store in project.readable_stores() if store.exists()]


def team_indexes(project: Project) -> list[FactIndex]:
    """One or none. The repository's team file is small and changes with git, so its index is made on each use."""
    from silly_memory.store.bank import team

    shared = team.facts(project.root)
    if shared:
        shared = team.standing(shared, indexes(project))
    if not shared:
        return []
    store = project.home.store(team.SCOPE)  # never on disk
    store.scope = team.SCOPE
    index = FactIndex(store, IN_MEMORY, wait=0)
    index.build()
    index.put(shared)
    return [index]


def as_indexed(project: Project) -> list[FactIndex]:
    """The indexes as they stand, for a hook: it neither brings them up to date nor waits long for a writer."""
    found = []
    for store in project.readable_stores():
        if index := Bank(store, HOOK_WAIT).as_indexed():
            found.append(index)
    return found


def facts(project: Project, statuses: Sequence[str] = ("active",), only: Filter | None = None) -> list[Fact]:
    found = []
    for index in indexes(project):
        found += index.all(statuses, only)
    return found


def find(among: Sequence[FactIndex], fact_id: str) -> Fact | None:
    return next((found for index in among if (found := index.get(fact_id))), None)


def holding(among: Sequence[FactIndex], fact_id: str) -> Fact | None:
    """The fact, or what has replaced it in the end, if that is active."""
    last = find(among, succession(fact_id, lambda name: find(among, name))[-1])
    return last if last and last.status == "active" else None


def before_the_branch(among: Sequence[FactIndex], fact: Fact) -> list[Fact]:
    """What it has replaced on its branch, and what may still hold on the others."""
    found = []
    waiting = [fact]
    for _ in range(LONGEST_CHAIN):
        replaced = [old for new in waiting for index in among for old in index.replaced_by(new.id)]
        found += [old for old in replaced if old.branch != fact.branch and not old.is_earlier_wording]
        waiting = [old for old in replaced if old.branch == fact.branch]
    return found


def fact(project: Project, name: str) -> Fact:
    """`name` is an id as any output shows it, or 1.0's `file:line`."""
    _, found = locate(project, name)
    return found


def locate(project: Project, name: str) -> tuple[FactIndex, Fact]:
    """A fact with the index that holds it, be that the project's, the global one or the team file's."""
    return _locate_in(indexes(project) + team_indexes(project), name)


def own_facts(project: Project, names: Sequence[str]) -> list[Fact]:
    """The facts to change, each once. A team's facts are changed in its file, through git."""
    among = indexes(project) + team_indexes(project)
    found = {}
    for name in names:
        _, named = _locate_in(among, name)
        if named.scope == "team":
            raise SillyMemoryError(f"{named.id} is in the repository's {named.file}; change it there")
        found[named.store, named.id] = named
    return list(found.values())


def _locate_in(among: Sequence[FactIndex], name: str) -> tuple[FactIndex, Fact]:
    for index in among:
        fact_id = _id_in(index.store, name)
        if fact_id and (found := index.get(fact_id)):
            return index, found
    raise NotFoundError(f"no fact has the id {name!r}; `memory list --status all` shows them")


def _id_in(store: Store, name: str) -> str | None:
    if ":" in name:
        return _by_line(store, name)
    return name.strip("[]^ ").lower()


def _by_line(store: Store, name: str) -> str | None:
    """An id that 1.0 gave out keeps its fact wherever the line has moved; any other names the line as it stands."""
    from silly_memory.store import version_one
    from silly_memory.store.bank import layout
    from silly_memory.store.bank.document import Document

    if fact_id := version_one.by_line(store, name):
        return fact_id
    file, _, line_number = f"{layout.BANK}/{name}".rpartition(":")
    if file not in layout.bank_files(store):
        return None
    for entry in Document(store, file).entries():
        if str(entry.start + 1) == line_number:
            return entry.fact.id
    return None


def rival(fact: Fact, among: Sequence[FactIndex]) -> Fact | None:
    """The fact that this one is flagged as conflicting with, while that one still stands."""
    if not fact.conflict:
        return None
    for index in among:
        if index.store.id != fact.store:
            continue
        other = index.get(fact.conflict)
        if other and other.status == "active":
            return other
    return None
