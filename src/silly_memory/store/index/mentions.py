"""The files and folders that a fact names."""

from __future__ import annotations

NAMED = ".pack-paths"  # a file of the last part of every path that a fact names or holds in, one to a line
EDGES = "`'\"()[]{}<>,;:!?*@"
LONGEST_EXTENSION = 8
BARE_FILES = ("Makefile", "Dockerfile", "Justfile", "Gemfile", "Procfile", "Jenkinsfile")


def paths(text: str) -> list[str]:
    found = []
    for word in text.split():
        without_full_stop = word.strip(EDGES).rstrip(".")
        bare = without_full_stop.strip(EDGES).removeprefix("./")
        if _is_path(bare):
            found.append(bare)
    return list(dict.fromkeys(found))


def _is_path(word: str) -> bool:
    if "/" in word:
        return "://" not in word and any(map(str.isalpha, word))
    if "." not in word:
        return word in BARE_FILES
    stem, _, extension = word.rpartition(".")
    if len(stem) == 1:
        return False  # as in "e.g"
    if len(extension) > LONGEST_EXTENSION:
        return False
    return extension.isalnum() and extension[0].isalpha()


def last_part(path: str) -> str:
    _, _, name = path.rstrip("/").rpartition("/")
    return name


def covers(mention: str, path: str) -> bool:
    """Whether `path` is the file that `mention` names, or lies in the folder that it names."""
    return f"/{mention.strip('/')}/" in f"/{path}/"


def named_places(listing: bytes, touched: list[str]) -> list[str]:
    """Those of these paths, and of the folders above them, whose last part stands in the file `NAMED`."""
    known = listing.decode(errors="replace")
    found = []
    for path in touched:
        parts = path.split("/")
        found += ["/".join(parts[: end + 1]) for end, part in enumerate(parts) if part and f"\n{part}\n" in known]
    return list(dict.fromkeys(found))
