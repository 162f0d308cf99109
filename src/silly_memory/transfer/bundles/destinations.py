"""Which store here takes each store of a bundle."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping

from silly_memory.errors import SillyMemoryError
from silly_memory.store import checkouts
from silly_memory.store.home import GLOBAL, Home, Store
from silly_memory.store.merge import joining
from silly_memory.store.project import Project, projects
from silly_memory.system import files
from silly_memory.transfer.linking import store_named


def recorded_roots(source: Store) -> list[str]:
    meta = source.meta()
    recorded = [meta.get("workspace_root")]
    if isinstance(meta.get("other_roots"), list):
        recorded += meta["other_roots"]
    roots = []
    for root in recorded:
        if isinstance(root, str) and _is_absolute(root) and files.is_plain(root):
            roots.append(os.path.normpath(root))
    return roots


def _is_absolute(path: str) -> bool:
    """On any system, since the bundle may come from another."""
    after_drive_letter = path[1:]
    return path.startswith(("/", "\\\\")) or after_drive_letter.startswith(":\\")


def checked(other: Home, mappings: Mapping[str, str]) -> dict[str, str]:
    recorded: list[str] = []
    for store in other.stores():
        recorded += recorded_roots(store)
    moves = {}
    for given, new in mappings.items():
        old = os.path.normpath(os.path.expanduser(given))
        if old not in recorded:
            listed = ", ".join(recorded) or "none"
            raise SillyMemoryError(f"the bundle has no project at {old}; it has {listed}")
        moves[old] = os.path.realpath(os.path.expanduser(new))
    return moves


def located(home: Home, source: Store, moves: Mapping[str, str]) -> dict[str, list[str]]:
    """Where each recorded folder is here: as mapped, else at its own path, else in the clones of its repository."""
    seen = {} if checkouts.has_left(source) else checkouts.recorded(source)
    repositories = source.meta().get("repositories")
    found = {}
    for root in recorded_roots(source):
        repository = repositories.get(root, root) if isinstance(repositories, dict) else root
        origins = set(seen.get(str(repository), {}).get("origins", ()))
        if root in moves:
            found[root] = [moves[root]]
        elif os.path.isdir(root) and not _is_another_repository(root, origins):
            found[root] = [root]
        else:
            found[root] = _clones(home, origins)
    return found


def _is_another_repository(root: str, origins: set[str]) -> bool:
    present = checkouts.origins(root)
    return bool(origins and present) and origins.isdisjoint(present)


def _clones(home: Home, origins: set[str]) -> list[str]:
    """Among the known projects, and the one in the current folder."""
    if not origins:
        return []
    found: dict[str, str] = {}
    for project in (Project.at(home, os.curdir), *projects(home)):
        is_parted = checkouts.has_left(project.store)
        if not is_parted and not origins.isdisjoint(checkouts.origins(project.repository)):
            found.setdefault(project.repository, project.root)
    return list(found.values())


def prepare(home: Home, source: Store, roots: list[str], to_mark: Collection[str]) -> list[Store]:
    """The stores that `roots` already have, or else one of the same id. The folders `to_mark` get its marker."""
    if source.id == GLOBAL:
        return [home.global_store]
    here = _projects_by_root(home, roots, to_mark)
    stores = list({each.store.id: each.store for each in here.values() if each.store.exists()}.values())
    if not stores:
        known = _earlier(home, source) or store_named(home, source.meta().get("name"))
        stores = [known or _new(home, source, roots or recorded_roots(source))]
    for root, project in here.items():
        if root not in to_mark:
            continue
        if project.store.exists():
            project.create()
        else:
            joining.adopt(Project(home, project.root, stores[0]))
    _gather(home, source, stores)
    return stores


def _projects_by_root(home: Home, roots: list[str], to_mark: Collection[str]) -> dict[str, Project]:
    """A folder inside a checkout is that checkout only when the user says so."""
    found = {}
    for root in roots:
        if not os.path.isdir(root):
            continue
        project = Project.at(home, root, own_marker_wins=True)
        if root in to_mark or project.root == os.path.realpath(root):
            found[root] = project
    return found


def _earlier(home: Home, source: Store) -> Store | None:
    """The store that an earlier import of this project went to."""
    for store in home.project_stores():
        imported = store.meta().get("imported", ())
        if source.id in (store.id, *imported):
            return store
    return None


def _new(home: Home, source: Store, roots: list[str]) -> Store:
    store = home.store(source.id)
    store.create()
    first, *others = roots or [""]
    meta = source.meta()
    known_as = {key: meta[key] for key in ("name", "left_origin") if isinstance(meta.get(key), str)}
    origins = {name: {"origins": seen["origins"]} for name, seen in checkouts.recorded(source).items()}
    store.save_meta(workspace_root=first, other_roots=others, checkouts=origins, **known_as)
    if os.path.exists(source.file("off")):
        files.write(store.file("off"), "")
    return store


def _gather(home: Home, source: Store, stores: list[Store]) -> None:
    """An import that was first run without its mapping left a store that no folder uses."""
    stray = home.store(source.id)
    if any(store.id == stray.id for store in stores):
        return
    store = stores[0]
    imported = set(store.meta().get("imported", ()))
    imported.add(source.id)
    store.save_meta(imported=sorted(imported))
    missing_roots = {root for root in recorded_roots(source) if not os.path.isdir(root)}
    if stray.exists() and missing_roots.issuperset(stray.roots()):
        joining.absorb(store, stray)
