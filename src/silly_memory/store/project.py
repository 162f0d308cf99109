"""Which project a folder belongs to, and which store holds its memory."""

from __future__ import annotations

import os

from silly_memory.errors import BusyError
from silly_memory.store.home import Home, Store, is_store_id, new_store_id, user_home
from silly_memory.system import Lock, files, git, native

MARKER = os.path.join(".silly-memory", "memory-id")
OFF = "off"
CREATE_SECONDS = 2.0


class Project:
    """A checkout or plain folder, and the store that it shares with the other worktrees of its `repository`.

    The store is not on disk until `create` is called.
    """

    def __init__(self, home: Home, root: str, store: Store | None = None) -> None:
        self.home = home
        self.root = root
        self.repository = git.repository(root)
        known_store = store or _store_for(home, root, self.repository)
        self.store = known_store or home.store(new_store_id())

    @classmethod
    def at(cls, home: Home, folder: str, *, own_marker_wins: bool = False) -> Project:
        folder = os.path.realpath(native.usual_form(folder))
        if own_marker_wins and read_marker(folder):
            return cls(home, folder)
        return cls(home, find_root(folder))

    @property
    def is_off(self) -> bool:
        return any(os.path.exists(store.file(OFF)) for store in self.own_stores())

    def switch(self, *, on: bool) -> None:
        """Turn memory on or off in every worktree."""
        for store in self.own_stores():
            if on:
                files.remove(store.file(OFF))
            else:
                files.write(store.file(OFF), "")

    def own_stores(self) -> list[Store]:
        """Its store, and the repository's too while this worktree still has one from an earlier release."""
        if self.repository != self.root:
            shared = store_of_repository(self.home, self.repository)
            if shared and shared.exists() and shared.id != self.store.id:
                return [self.store, shared]
        return [self.store]

    def readable_stores(self) -> list[Store]:
        """Its own, those of the checkouts that hold it as a submodule, and the global one."""
        stores = self.own_stores()
        above = git.superproject(self.root)
        while above:
            parent = Project(self.home, above)
            if parent.store.exists() and not parent.is_off:
                stores += parent.own_stores()
            above = git.superproject(above)
        distinct = {store.id: store for store in stores}
        return [*distinct.values(), self.home.global_store]

    def create(self) -> None:
        """Make the store and the marker, or follow a project that has moved."""
        if not _is_registered(self.store, self.root, self.repository):
            os.makedirs(self.home.path, mode=0o700, exist_ok=True)
            with Lock(self.home.file(".projects.lock"), CREATE_SECONDS):
                self.store = _store_for(self.home, self.root, self.repository) or self.store
                self.register()
        if not os.path.lexists(os.path.join(self.root, MARKER)):
            write_marker(self.root, self.store.id)

    def register(self) -> None:
        """List this folder in its store, and drop those that have gone. The caller holds the projects' lock."""
        from silly_memory.store import checkouts

        self.store.create()
        self.store.format()
        recorded = recorded_repositories(self.store)
        listed = {root: repository for root, repository in recorded.items() if self._is_still_here(root)}
        if git.folder(self.repository):
            listed[self.repository] = self.repository
        listed[self.root] = self.repository
        save_repositories(self.store, listed)
        marker = read_marker(self.root)
        if marker and marker != self.store.id:
            self.store.save_meta(ignored_marker=marker)
        if not os.path.lexists(os.path.join(self.repository, MARKER)):
            write_marker(self.repository, self.store.id)
        if seen := checkouts.news(self.store, self.repository):
            self.store.save_meta(checkouts=seen)
        for other in self.home.project_stores():
            if other.id != self.store.id and _serves(other, self.repository) and not _knows(other, self.repository):
                unlist(other, roots_of(other, self))

    def note_checkout(self, ask_again: bool = False) -> None:
        """Keep what is known of the repository current, for the day when its marker is gone."""
        from silly_memory.store import checkouts

        if not self.store.exists() or not os.path.isdir(self.repository):
            return
        if checkouts.news(self.store, self.repository, ask_again):
            with Lock(self.home.file(".projects.lock"), CREATE_SECONDS):
                if seen := checkouts.news(self.store, self.repository, ask_again):
                    self.store.save_meta(checkouts=seen)

    def _is_still_here(self, root: str) -> bool:
        ignored_marker = self.store.meta().get("ignored_marker", self.store.id)
        if read_marker(root) in (self.store.id, ignored_marker):
            return True
        # A checkout of this repository may only have lost its marker to `git clean`.
        return bool(git.folder(root)) and git.repository(root) == self.repository


def projects(home: Home) -> list[Project]:
    """Every known project folder, whether or not it still exists, unless another repository has taken its place."""
    found = []
    for store in home.project_stores():
        for root, repository in recorded_repositories(store).items():
            project = Project(home, root, store)
            is_as_it_was = not os.path.isdir(root) or read_marker(root) == store.id
            if is_as_it_was or (repository in ("", project.repository) and _knows(store, project.repository)):
                found.append(project)
    return found


def holds_user_home(folder: str) -> bool:
    """The user's home and the folders above it claim no subfolder and get no generated file."""
    if os.path.dirname(folder) == folder:
        return True  # the top folder; on Windows, that of another drive too
    home = os.path.realpath(user_home())
    return _as_prefix(home).startswith(_as_prefix(folder))


def _as_prefix(folder: str) -> str:
    with_separator = os.path.join(folder, "")
    return native.comparable(with_separator)


def find_root(folder: str) -> str:
    ancestors = []
    current = folder
    while not holds_user_home(current):
        ancestors.append(current)
        current = os.path.dirname(current)
    for sign in (".git", MARKER):
        for ancestor in ancestors:
            if os.path.exists(os.path.join(ancestor, sign)):
                return ancestor
    return folder


def inside(root: str, relative: str) -> str | None:
    """The path of a file that we generate in a project, or None if writing it would not be safe."""
    path = os.path.join(root, relative.replace("/", os.sep))
    real_path = os.path.realpath(path)
    if native.comparable(real_path) != native.comparable(path):
        return None  # it leads through a link
    if not os.path.isfile(path) and os.path.exists(path):
        return None
    if not os.path.isdir(root) or holds_user_home(root):
        return None
    return path


def read_marker(root: str) -> str | None:
    path = inside(root, MARKER)
    if not path or not os.path.isfile(path):
        return None
    data = files.read_bytes(path)
    text = data.decode(errors="replace").strip("\ufeff \t\r\n")
    return text if is_store_id(text) else None


def write_marker(root: str, store_id: str) -> None:
    """A folder that cannot take a marker is still known by its path."""
    marker = inside(root, MARKER)
    ignore = inside(root, os.path.join(".silly-memory", ".gitignore"))
    if not marker or not ignore:
        return
    marker_folder = os.path.dirname(marker)
    if not os.access(root, os.W_OK) or os.path.isfile(marker_folder):
        return
    if not os.path.exists(ignore):
        files.write(ignore, "*\n")
    files.write(marker, store_id + "\n")


def recorded_repositories(store: Store) -> dict[str, str]:
    """The repository of each of a store's folders. It is empty for one that an earlier release registered."""
    meta = store.meta()
    recorded = meta.get("repositories", {})
    roots = (meta.get("workspace_root"), *meta.get("other_roots", ()))
    return {root: recorded.get(root, "") for root in roots if root}


def save_repositories(store: Store, listed: dict[str, str]) -> None:
    first, *others = listed or [""]
    recorded = {root: repository for root, repository in listed.items() if repository}
    store.save_meta(workspace_root=first, other_roots=others, repositories=recorded)


def roots_of(store: Store, project: Project) -> list[str]:
    """The folders in `store` that belong to the project's repository."""
    own = (project.root, project.repository)
    listed = recorded_repositories(store)
    return [root for root, repository in listed.items() if root in own or repository == project.repository]


def unlist(store: Store, roots: list[str]) -> None:
    listed = recorded_repositories(store)
    save_repositories(store, {root: repository for root, repository in listed.items() if root not in roots})


def _knows(store: Store, repository: str) -> bool:
    from silly_memory.store import checkouts

    return read_marker(repository) == store.id or checkouts.is_same(store, repository)


def _is_registered(store: Store, root: str, repository: str) -> bool:
    return recorded_repositories(store).get(root) in (repository, "")


def _serves(store: Store, repository: str) -> bool:
    served = [recorded or root for root, recorded in recorded_repositories(store).items()]
    return repository in served


def _store_for(home: Home, root: str, repository: str) -> Store | None:
    if repository == root:
        return store_of_repository(home, root) or _left_by_a_clone(home, root)
    marker = read_marker(root)
    if marker and _is_registered(home.store(marker), root, repository):
        return home.store(marker)
    for store in home.project_stores():
        if recorded_repositories(store).get(root) == "":
            return store  # an earlier release gave this worktree one of its own
    return store_of_repository(home, repository) or _marked_store(home, root) or _left_by_a_clone(home, repository)


def store_of_repository(home: Home, repository: str) -> Store | None:
    marker = read_marker(repository)
    if marker and _serves(home.store(marker), repository):
        return home.store(marker)
    by_path = _store_serving(home, repository)
    if by_path and by_path.meta().get("ignored_marker") == marker:
        return by_path
    return _marked_store(home, repository) or by_path


def _store_serving(home: Home, repository: str) -> Store | None:
    for store in home.project_stores():
        if _serves(store, repository) and _knows(store, repository):
            return store
    return None


def _left_by_a_clone(home: Home, repository: str) -> Store | None:
    """The store of a clone of this repository that was deleted, or whose memory was imported from elsewhere."""
    from silly_memory.store import checkouts

    if not git.folder(repository):
        return None
    waiting = {origin: store for store in home.project_stores() for origin in checkouts.missing_origins(store)}
    origins = checkouts.origins(repository) if waiting else []
    return next((waiting[origin] for origin in origins if origin in waiting), None)


def _marked_store(home: Home, root: str) -> Store | None:
    """A marker that came with a clone could name any of this user's stores, so it names none."""
    marker = read_marker(root)
    if not marker:
        return None
    cloned = git.tracks(root, MARKER)
    if cloned is None:
        raise BusyError(f"git did not say whether it tracks {MARKER} in {root}; `git status` there may show why")
    return None if cloned else home.store(marker)
