"""Earlier releases gave each worktree a store of its own. Here those are merged into their repository's."""

from __future__ import annotations

import os
from pathlib import PurePath

from silly_memory.errors import SillyMemoryError
from silly_memory.store import failures, snapshots
from silly_memory.store.home import Home, Store
from silly_memory.store.merge import LOCK_SECONDS, joining
from silly_memory.store.project import OFF, Project, projects, recorded_repositories, store_of_repository
from silly_memory.system import Lock, git

WORKTREE_FOLDERS = ("worktrees", ".worktrees")


def gather(home: Home, repository: str | None = None) -> bool:
    """Merge those of one repository, or of all, and say whether there were any."""
    if not _waiting(home, repository):
        return False
    with Lock(home.file(".worktrees.lock"), LOCK_SECONDS):
        _merge(home, _waiting(home, repository))
    return True


def gather_for(project: Project) -> None:
    """A store that cannot be merged stays in use, and must not stop the project's other work."""
    try:
        if gather(project.home, project.repository):
            project.store = Project(project.home, project.root).store
        project.note_checkout()
    except (SillyMemoryError, OSError) as error:
        failures.failure(project.home, "merging the stores of worktrees", error)


def _merge(home: Home, waiting: list[Project]) -> None:
    stores = {project.store.id: project.store for project in waiting}
    snapshots.take_before(home, "worktrees", list(stores.values()))
    for project in waiting:
        if not project.store.exists():
            continue  # it went with another of its folders
        if os.path.isdir(project.root):
            shared = store_of_repository(home, project.repository)
            joining.join(project, shared or project.store)
        else:
            joining.absorb(_store_made_for(home, project.repository), project.store)


def _store_made_for(home: Home, repository: str) -> Store:
    if known := store_of_repository(home, repository):
        return known
    project = Project(home, repository)
    project.create()
    return project.store


def _waiting(home: Home, repository: str | None) -> list[Project]:
    """The worktrees that an earlier release registered, live ones first, each with its `repository`."""
    known = projects(home)
    earlier = [project for project in known if _is_from_earlier_release(project)]
    live = [project for project in earlier if project.repository != project.root]
    removed = [project for project in earlier if not _has_any_folder(project.store)]
    worktrees = live + _traced(removed, known)
    if repository is not None:
        worktrees = [project for project in worktrees if project.repository == repository]
    return [project for project in worktrees if not _is_off_alone(project)]


def _is_from_earlier_release(project: Project) -> bool:
    return not recorded_repositories(project.store).get(project.root)


def _has_any_folder(store: Store) -> bool:
    return any(os.path.isdir(root) for root in store.roots())


def _traced(removed: list[Project], known: list[Project]) -> list[Project]:
    """Give each removed folder the `repository` that it was a worktree of, and return those that had one."""
    if not removed:
        return []
    on_record = _on_record(known)
    traced = []
    for project in removed:
        root = project.root
        project.repository = on_record.get(root) or _holder(root) or root
        if project.repository != root:
            traced.append(project)
    return traced


def _on_record(known: list[Project]) -> dict[str, str]:
    """The repository of each worktree that git still lists."""
    found = {}
    for project in known:
        for worktree in git.worktrees(project.root):
            found[worktree] = project.repository
    return found


def _holder(root: str) -> str | None:
    """Agents keep their worktrees in a folder of that name inside the checkout."""
    checkout = git.enclosing(root)
    if not checkout:
        return None
    folders_between = PurePath(root).relative_to(checkout).parent.parts
    if any(folder in WORKTREE_FOLDERS for folder in folders_between):
        return git.repository(checkout)
    return None


def _is_off_alone(project: Project) -> bool:
    """Merging it would either turn the whole repository off, or sync what was kept back. It waits for `memory on`."""
    if not _is_off(project.store):
        return False
    shared = store_of_repository(project.home, project.repository)
    return not _is_off(shared)


def _is_off(store: Store | None) -> bool:
    return store is not None and os.path.exists(store.file(OFF))
