"""What we need to know of a git checkout. Most of it is read from files, since a hook has no time to start git."""

from __future__ import annotations

import os

from silly_memory.system import files, native

TIMEOUT_SECONDS = 5
REFTABLE_HEAD = "ref: refs/heads/.invalid"  # stands in HEAD when the real one is in a reftable
PLAIN_INDEXES = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")  # version 4 shortens the paths
INDEX_ELSEWHERE = (b"link\0", b"sdir\0")  # the extensions of a split index and a sparse one

# A checkout may come from anyone, and its configuration can name programs for git to start.
NO_PROGRAMS = (
    "core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false", "diff.autoRefreshIndex=false",
    "gpg.program=", "gpg.ssh.program=", "gpg.x509.program=", "diff.submodule=short", "status.submoduleSummary=false",
)  # fmt: skip
NO_DIFF_PROGRAMS = ("--no-ext-diff", "--no-textconv")
NO_WORK_IN_SUBMODULES = "--ignore-submodules=dirty"  # each has a configuration of its own
SAFE_OPTIONS = {
    "status": (NO_WORK_IN_SUBMODULES,),
    "diff": (*NO_DIFF_PROGRAMS, NO_WORK_IN_SUBMODULES),
    "log": NO_DIFF_PROGRAMS,
    "show": NO_DIFF_PROGRAMS,
    "blame": ("--no-textconv",),
}
# These pass no file through a filter, which spares us asking what filters there are.
UNFILTERED = ("config", "remote", "symbolic-ref", "rev-parse", "rev-list", "merge-base", "for-each-ref", "log")
# A partial clone fetches what it lacks. Before git 2.45, only the ban on every protocol stops that.
OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_TERMINAL_PROMPT": "0"}


def ask(root: str, subcommand: str, *arguments: str, timeout: float = TIMEOUT_SECONDS) -> str | None:
    """Git's output in `root`, or None if it fails, is slow or is not installed. It fetches and starts nothing."""
    words = (subcommand, *SAFE_OPTIONS.get(subcommand, ()), *arguments)
    try:
        settings = [] if subcommand in UNFILTERED else _without_filters(root, timeout)
        output = None if settings is None else _run(root, words, timeout, settings)
    except TimeoutError:
        return None
    return None if output is None else output.decode(errors="replace")


def _without_filters(root: str, timeout: float) -> list[str] | None:
    """The settings that turn every filter off, or None if that cannot be done. Git has no one switch for it."""
    listing = _run(root, ("config", "--list", "--name-only", "-z"), timeout, [])
    if listing is None:
        return None
    filters = {name.rpartition(".")[0] for name in os.fsdecode(listing).split("\0") if name.startswith("filter.")}
    if any("=" in name for name in filters):
        return None  # `-c` would end the name there
    return [f"{name}.{part}=" for name in filters for part in ("clean", "smudge", "process", "required")]


def _run(root: str, words: tuple[str, ...], timeout: float, settings: list[str]) -> bytes | None:
    command = ["git", "--no-optional-locks", "-C", root]
    for setting in (*NO_PROGRAMS, *settings):
        command += ["-c", setting]
    # A hook may inherit another repository's variables.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        return native.output_of([*command, *words], {**environment, **OFFLINE}, timeout)
    except TimeoutError:
        raise
    except OSError:
        return None


def tracks(root: str, relative: str) -> bool | None:
    """Whether the checkout nearest to this file tracks it, or None if that cannot be told."""
    path = os.path.join(root, relative)
    checkout = enclosing(path)
    if not checkout:
        return False
    name = native.with_slashes(os.path.relpath(path, checkout))
    try:
        listed = _run(checkout, ("--literal-pathspecs", "ls-files", "--", name), TIMEOUT_SECONDS, [])
    except TimeoutError:
        return None
    return _index_names(checkout, name) if listed is None else bool(listed)


def _index_names(checkout: str, name: str) -> bool | None:
    """For when git is not installed, or refuses the checkout because another user owns it."""
    index = os.path.join(folder(checkout) or checkout, "index")
    try:
        with open(index, "rb") as file:
            data = file.read()
    except FileNotFoundError:
        return False
    except OSError:
        return None
    if os.fsencode(name) + b"\0" in data:
        return True
    if data.startswith(PLAIN_INDEXES) and not any(extension in data for extension in INDEX_ELSEWHERE):
        return False
    return None


def enclosing(path: str) -> str | None:
    """The nearest checkout above `path`."""
    above = os.path.dirname(path)
    while above != path:
        if os.path.exists(os.path.join(above, ".git")):
            return above
        path = above
        above = os.path.dirname(above)
    return None


def _content(path: str) -> str:
    """Empty unless it is a plain file: a pipe in its place would keep us waiting."""
    return os.fsdecode(files.read_bytes(path)) if os.path.isfile(path) else ""


def _pointer(path: str) -> str:
    """The folder that a one-line file of git's names, or nothing if the file is missing."""
    named = _content(path).removeprefix("gitdir:").strip()
    if not named:
        return ""
    return os.path.normpath(os.path.join(os.path.dirname(path), named))


def folder(root: str) -> str | None:
    """The checkout's git folder, which a worktree or submodule names in a `.git` file."""
    path = os.path.join(root, ".git")
    if os.path.isdir(path):
        return path
    if os.path.isfile(path):
        return _pointer(path) or None
    return None


def shared_folder(root: str) -> str | None:
    """The git folder that all worktrees of this checkout share."""
    own = folder(root)
    if not own:
        return None
    return _pointer(os.path.join(own, "commondir")) or own


def repository(root: str) -> str:
    """The folder that stands for all checkouts of a repository: the main one, or else the shared git folder."""
    if not os.path.isfile(os.path.join(root, ".git")):
        return root
    shared = shared_folder(root)
    if not shared or not os.path.isdir(shared):
        return root
    shared = _outside_worktree(os.path.realpath(shared))
    return os.path.dirname(shared) if os.path.basename(shared) == ".git" else shared


def _outside_worktree(shared: str) -> str:
    """Each worktree clones a submodule again, in `worktrees/NAME/modules/`. It is the one in `modules/`."""
    parts = shared.split(os.sep)
    for number in range(len(parts) - 3):
        record = os.sep.join(parts[: number + 2])
        is_module = parts[number] == "worktrees" and parts[number + 2] == "modules"
        if is_module and os.path.isfile(os.path.join(record, "commondir")):
            return os.sep.join(parts[:number] + parts[number + 2 :])
    return shared


def worktrees(root: str) -> list[str]:
    """The linked worktrees that git has on record, whether or not their folders still exist."""
    shared = shared_folder(root)
    if not shared:
        return []
    records = os.path.join(shared, "worktrees")
    found = []
    for name in files.names(records):
        if link := _pointer(os.path.join(records, name, "gitdir")):
            found.append(os.path.realpath(os.path.dirname(link)))
    return found


def superproject(root: str) -> str | None:
    """The checkout that has this one as a submodule."""
    above = enclosing(root)
    if above and native.with_slashes(os.path.relpath(root, above)) in _submodule_paths(above):
        return above
    main, in_modules, _ = repository(root).partition(os.path.join(os.sep + ".git", "modules", ""))
    return main if in_modules else None  # a submodule's worktree may lie anywhere


def _submodule_paths(root: str) -> list[str]:
    paths = []
    for line in _content(os.path.join(root, ".gitmodules")).splitlines():
        name, _, value = line.partition("=")
        if name.strip().lower() == "path":
            paths.append(value.strip().strip('"'))
    return paths


def head_file(root: str) -> str | None:
    """A file that changes when the checkout changes branch."""
    own = folder(root)
    if not own:
        return None
    tables = os.path.join(own, "reftable", "tables.list")
    return tables if os.path.exists(tables) else os.path.join(own, "HEAD")


def branch(root: str) -> str:
    """The current branch or short commit; empty outside a checkout, or if it cannot be told."""
    own = folder(root)
    if not own:
        return ""
    head = os.fsencode(_content(os.path.join(own, "HEAD"))).decode(errors="replace").strip()
    if head == REFTABLE_HEAD:
        name = ask(root, "symbolic-ref", "--quiet", "HEAD")
        head = f"ref: {name}" if name else ask(root, "rev-parse", "HEAD") or ""
    if head.startswith("ref:"):
        return head.removeprefix("ref: refs/heads/").strip()
    return head[:12]
