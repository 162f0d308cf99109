"""What we need to know of a git checkout."""

from __future__ import annotations

import os
import time

from silly_memory.store import files

TIMEOUT_SECONDS = 5


def ask(root: str, *arguments: str, timeout: float = TIMEOUT_SECONDS) -> str | None:
    """Git's output in `root`, or None if it fails, is slow or is not installed."""
    import subprocess

    # A checkout's own configuration must not start programs, and a hook may inherit another repository's variables.
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", root, *arguments]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout.decode(errors="replace") if done.returncode == 0 else None


def tracks(root: str, relative: str) -> bool | None:
    """None if git took too long to say."""
    started = time.monotonic()
    listed = ask(root, "ls-files", "--", relative, timeout=TIMEOUT_SECONDS) if folder(root) else ""
    return None if listed is None and time.monotonic() - started >= TIMEOUT_SECONDS else bool(listed)


def folder(root: str) -> str | None:
    """The checkout's git folder, which a worktree or submodule names in a `.git` file."""
    path = os.path.join(root, ".git")
    if os.path.isfile(path):
        return os.path.normpath(os.path.join(root, os.fsdecode(files.read_bytes(path)).removeprefix("gitdir:").strip()))
    return path if os.path.isdir(path) else None


def shared_folder(root: str) -> str | None:
    """The git folder that all worktrees of this checkout share."""
    own = folder(root)
    relative = os.fsdecode(files.read_bytes(os.path.join(own, "commondir"))).strip() if own else ""
    return os.path.normpath(os.path.join(own, relative)) if own else None


def main_checkout(root: str) -> str | None:
    """For a linked worktree, the checkout that it was made from."""
    shared = shared_folder(root)
    if shared and shared != folder(root) and os.path.basename(shared) == ".git":
        return os.path.dirname(shared)
    return None


def branch(root: str) -> str:
    """The current branch or short commit, read without starting git; empty outside a checkout."""
    own = folder(root)
    head = files.read_bytes(os.path.join(own, "HEAD")).decode(errors="replace").strip() if own else ""
    return head.removeprefix("ref: refs/heads/") if head.startswith("ref:") else head[:12]
