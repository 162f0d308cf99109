"""Which files someone other than the user has committed. A chat in one is not the user speaking."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from silly_memory.system import git

UNKNOWN = "someone"
LOG_SECONDS = 60


def other_authors(paths: Iterable[Path]) -> dict[Path, str]:
    """By file, the name of one such person. Where git cannot tell who committed a file, it is not the user's."""
    by_folder: dict[Path, list[Path]] = {}
    for path in paths:
        by_folder.setdefault(path.resolve().parent, []).append(path)
    found = {}
    for folder, its_files in by_folder.items():
        if root := git.enclosing(str(folder / "file")):
            authors = _in_folder(root, str(folder), {path.resolve().name for path in its_files})
            found.update({path: author for path in its_files if (author := authors.get(path.resolve().name))})
    return found


def _in_folder(root: str, folder: str, names: set[str]) -> dict[str, str]:
    listed = git.ask(folder, "ls-files", "-z")
    if listed is None:
        return {name: UNKNOWN for name in names if git.tracks(folder, name) is not False}
    tracked = names.intersection(listed.split("\0"))
    if not tracked:
        return {}
    options = ("-z", "--name-only", "--no-renames", "--relative", "--format=/%P%n%aE%n%aN")  # no path starts with /
    log = git.ask(folder, "log", *options, "--", ".", timeout=LOG_SECONDS)
    if log is None:
        return dict.fromkeys(tracked, UNKNOWN)
    me = {(git.ask(folder, "config", "--get", f"user.{part}") or "").strip().lower() for part in ("email", "name")}
    is_shallow = os.path.exists(os.path.join(git.shared_folder(root) or root, "shallow"))
    found = {}
    author = ""
    for field in log.split("\0"):
        if field.startswith("/"):
            parents, email, name = field[1:].split("\n", 2)
            author = "" if (me - {""}) & {email.lower(), name.lower()} else name or UNKNOWN
            if is_shallow and not parents:
                author = UNKNOWN  # this commit stands for all the history that the clone lacks
        elif author and (file := field.removeprefix("\n")) in tracked:
            found[file] = author
    return found
