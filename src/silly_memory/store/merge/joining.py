"""Making two stores of one home into one."""

from __future__ import annotations

from silly_memory.store import checkouts
from silly_memory.store.home import Store
from silly_memory.store.index.closing import closed_afterwards
from silly_memory.store.merge import LOCK_SECONDS, merge, refresh
from silly_memory.store.project import (
    CREATE_SECONDS,
    MARKER,
    Project,
    recorded_repositories,
    roots_of,
    save_repositories,
    unlist,
    write_marker,
)
from silly_memory.system import Lock, git, native


def join(project: Project, store: Store) -> Project:
    """Move a repository to `store` with all that it knows. Its old store goes if no other folder uses it."""
    joined = Project(project.home, project.root, store)
    earlier = [old for old in project.own_stores() if old.exists() and old.id != store.id]
    for old in earlier:
        _take_in(store, old)
    adopt(joined)
    for old in earlier:
        if not old.roots():
            absorb(store, old)  # with whatever a hook wrote meanwhile
    return joined


def adopt(project: Project) -> None:
    """Make the project's store that of its repository and all its worktrees, whichever they had before."""
    project.store.create()
    with Lock(project.home.file(".projects.lock"), CREATE_SECONDS):
        others = [store for store in project.home.project_stores() if store.id != project.store.id]
        leaving = {store: roots_of(store, project) for store in others}
        moving = {root: project.repository for roots in leaving.values() for root in roots}
        save_repositories(project.store, recorded_repositories(project.store) | moving)
        for root in {project.root, project.repository, *moving}:
            if git.tracks(root, MARKER) is False:
                write_marker(root, project.store.id)
        project.register()
        for store, roots in leaving.items():
            if roots:
                unlist(store, roots)
                seen = checkouts.recorded(store)
                store.save_meta(checkouts={name: seen[name] for name in seen if name != project.repository})


def absorb(store: Store, old: Store) -> None:
    """The old id is kept on record, so that a backup or bundle of that store finds this one."""
    _take_in(store, old)
    imported = set(store.meta().get("imported", ()))
    imported.add(old.id)
    store.save_meta(imported=sorted(imported))
    native.remove_tree(old.path)


def _take_in(store: Store, old: Store) -> None:
    with old.lock(LOCK_SECONDS) as held, closed_afterwards():
        refresh(held)
        merge(store, old)
