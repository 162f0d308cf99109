"""Knowing a repository again without its marker: by when git made it, and by the address of its `origin`."""

from __future__ import annotations

import os

from silly_memory.system import files, git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.store.home import Store
    from silly_memory.system.jsonl import Record

URL = r"[\w+]+://(?:[^/]*@)?(?P<host>[^/:]+)(?::\d*)?/(?P<path>.*)"
SCP_ADDRESS = r"(?:[^/:]*@)?(?P<host>[^/:]+):(?!//)(?P<path>.*)"


def origins(repository: str) -> list[str]:
    """The address as it was written, and as git resolves it if that differs: other clones may have either."""
    config = _git_file(repository, "config")
    if not config:
        return []
    # Given the file, git reads it even in a checkout that it refuses.
    written = git.ask(repository, "config", "--file", config, "--includes", "--get-all", "remote.origin.url")
    if not written or not written.strip():
        return []
    first, *_ = written.strip().splitlines()  # git only pushes to the others
    resolved = git.ask(repository, "remote", "get-url", "origin") or first
    return list(dict.fromkeys(map(plain_address, (first, resolved))))


def plain_address(url: str) -> str:
    """What the ssh, scp and https addresses of one repository have in common."""
    import re

    url = url.strip()
    if address := re.fullmatch(URL, url) or re.fullmatch(SCP_ADDRESS, url):
        place = f"{address['host']}/{address['path'].lstrip('/')}".lower()
    else:
        place = re.sub(r"(?<=://)[^/]*@", "", url.removeprefix("file://"))
    return place.rstrip("/").removesuffix(".git").rstrip("/")


def _git_file(repository: str, name: str) -> str:
    """Empty outside a repository. A bare one is its own git folder."""
    folder = git.shared_folder(repository) or repository
    return os.path.join(folder, name) if os.path.isfile(os.path.join(folder, "HEAD")) else ""


def _made(repository: str) -> str:
    """`git init` and `git clone` write this file, and git never touches it again."""
    description = _git_file(repository, "description")
    return str(os.stat(description).st_mtime_ns) if os.path.isfile(description) else ""


def recorded(store: Store) -> dict[str, Record]:
    """What was last seen of each of its repositories. A sync of an earlier release noted only one `origin`."""
    meta = store.meta()
    found = meta.get("checkouts")
    if isinstance(found, dict):
        return {name: seen for name, seen in found.items() if _is_whole(seen)}
    root, origin = meta.get("workspace_root"), meta.get("origin")
    return {root: {"origins": [origin]}} if isinstance(root, str) and isinstance(origin, str) and origin else {}


def _is_whole(seen: object) -> bool:
    addresses = seen.get("origins") if isinstance(seen, dict) else None
    return isinstance(addresses, list) and all(isinstance(address, str) for address in addresses)


def news(store: Store, repository: str, ask_again: bool = False) -> dict[str, Record] | None:
    """`recorded` with the repository as it is now, or None if that is no news. Git is asked only after a change."""
    known = recorded(store)
    before = known.get(repository, {})
    now: Record = {"made": _made(repository), "config": files.signature(_git_file(repository, "config"))}
    if not ask_again and now.items() <= before.items():
        return None
    now["origins"] = origins(repository) or before.get("origins", [])
    if now == before:
        return None
    # One that has gone is kept, so that a new clone finds its memory, unless this is where it went.
    addresses = set(now["origins"])
    others = {name: seen for name, seen in known.items() if os.path.isdir(name) or set(seen["origins"]) - addresses}
    return {**others, repository: now}


def is_same(store: Store, repository: str) -> bool:
    """Whether the folder that the store knew by this path is still there, or a new clone of it."""
    seen = recorded(store).get(repository)
    if not seen or (seen.get("made") and seen["made"] == _made(repository)):
        return True
    addresses = origins(repository)
    if addresses and (seen["origins"] or "made" in seen):
        return not set(addresses).isdisjoint(seen["origins"])
    return not seen.get("made")


def has_left(store: Store) -> bool:
    """Whether it is a copy that was parted from its original, and so is not known by their `origin`."""
    left = store.meta().get("left_origin")
    return bool(left) and any(left in seen["origins"] for seen in recorded(store).values())


def missing_origins(store: Store) -> set[str]:
    """The addresses of its repositories that have no clone here."""
    listed = {*store.roots(), *store.meta().get("repositories", {}).values()}
    missing: set[str] = set()
    present: set[str] = set()
    for repository, seen in recorded(store).items():
        is_here = repository in listed and os.path.isdir(repository) and is_same(store, repository)
        (present if is_here else missing).update(seen["origins"])
    return set() if has_left(store) else missing - present
