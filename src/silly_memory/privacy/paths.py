"""The path denylist: files whose names and content are never captured.

A pattern that starts with `/`, `~` or a drive is anchored there; others match at any depth. `*` and `?` stay within
one name, `**` crosses folders, and a folder that matches denies all that is in it. Case is ignored, as macOS does.
"""

from __future__ import annotations

import os

from silly_memory.system import native

DEFAULT_DENYLIST = [
    "~/.silly-memory",
    ".env",
    ".env.*",
    "**/secrets/**",
    "**/credentials*",
    "**/*.pem",
    "**/*.key",
    "**/id_rsa*",
]
SHELL_PUNCTUATION_AS_SPACES = str.maketrans(dict.fromkeys("\"'`;|&<>(){},=:@", " "))

_globs: dict[tuple[str, ...], list[tuple[str, list[str]]]] = {}  # `functools` is slow to load


def denied(path: str, patterns: list[str], user_home: str, target: str | None = None) -> bool:
    """Whether an absolute path, or the file that it links to, is on the list. `target` is that file, if known."""
    return _any_denied({path, target or resolved(path)}, patterns, user_home)


def mentions_denied(command: str, cwd: str, patterns: list[str], user_home: str) -> bool:
    """Whether a shell command names a denied path. Any word may be one: doubt costs only that command's output."""
    paths = set()
    for name in _possible_paths(command):
        paths.add(os.path.join(cwd, _expanded(name, user_home)))
    return _any_denied(paths, patterns, user_home)


def _possible_paths(command: str) -> set[str]:
    command = native.with_sh_paths(command)
    command = command.replace("${HOME}", "~").replace("$HOME", "~")
    command = command.replace('~"/', "~/")
    words = command.translate(SHELL_PUNCTUATION_AS_SPACES).split()
    # A glob such as `.env*` names at least what it spells out.
    names = {word.rstrip("*") for word in words}
    for quote in "\"'":
        between_quotes = command.split(quote)[1::2]
        names.update(text for text in between_quotes if text.startswith(("/", "~")))
    return names


def _any_denied(paths: set[str], patterns: list[str], user_home: str) -> bool:
    key = (user_home, *patterns)
    if key not in _globs:
        _globs[key] = [_glob(pattern, user_home) for pattern in patterns if pattern.strip("/ ")]
    for path in paths:
        path = _plain(path)
        for clue, glob in _globs[key]:
            if clue in path and _matches(glob, _names(path)):
                return True
    return False


def _glob(pattern: str, user_home: str) -> tuple[str, list[str]]:
    """The pattern's names, after a stretch of text that every match holds, which rules most paths out cheaply."""
    pattern = _plain(_expanded(pattern, user_home))
    names = _names(pattern)
    if not os.path.isabs(pattern):
        names.insert(0, "**")
    literal_parts = pattern.replace("?", "/").replace("*", "/").split("/")
    return max(literal_parts, key=len), names


def _matches(glob: list[str], names: list[str]) -> bool:
    """Follows every position that the glob can have reached, so nothing is ever tried twice."""
    reached = {0}
    for part in glob:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and _name_matches(part, names[at])}
        if not reached:
            return False
    return True


def _name_matches(pattern: str, name: str) -> bool:
    """`fnmatch` would import `re`."""
    reached = {0}
    for character in pattern:
        if character == "*":
            reached = set(range(min(reached), len(name) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(name) and character in ("?", name[at])}
        if not reached:
            return False
    return len(name) in reached


def _plain(path: str) -> str:
    return native.with_slashes(os.path.normpath(path)).lower()


def _names(path: str) -> list[str]:
    return [name for name in path.split("/") if name]


def _expanded(path: str, user_home: str) -> str:
    if path == "~" or path.startswith(("~/", "~" + os.sep)):
        return user_home + path[1:]
    return native.usual_form(path)


def resolved(path: str) -> str:
    try:
        return os.path.realpath(path)
    except (OSError, ValueError):
        return path
