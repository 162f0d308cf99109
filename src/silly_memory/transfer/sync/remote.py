"""One branch of a git remote, read and written through a throwaway repository with no working tree."""

from __future__ import annotations

import io
import os
import re
import subprocess
import tempfile
import time
from typing import NamedTuple

from silly_memory.errors import SillyMemoryError
from silly_memory.privacy.redact import redact
from silly_memory.store.home import network_allowed
from silly_memory.system import native

SECONDS = 300
SHA1 = "sha1"
SHA256 = "sha256"
SHA256_DIGITS = 64
REGULAR_FILE = "100"  # how its mode starts
COMMITTER = "silly-memory <sync@silly-memory.invalid>"
COMMIT_MESSAGE = "Sync memory"
LONGEST_COMPLAINT = 1500  # characters of what git says, which often ends with its remedy
# How to reach and trust a host is the user's to set; which repository we work in is not.
KEPT_VARIABLES = ("GIT_SSH", "GIT_ASKPASS", "GIT_SSL", "GIT_CONFIG", "GIT_PROXY", "GIT_TERMINAL", "GIT_EXEC_PATH")


class OvertakenError(SillyMemoryError):
    """Another machine pushed first."""


class Blob(NamedTuple):
    path: str
    id: str
    size: int


def checked(url: str) -> str:
    if _is_path(url):
        return os.path.abspath(os.path.expanduser(url))
    if not url.startswith("file://") and not network_allowed():
        raise SillyMemoryError(f"{shown(url)} is not on this machine; set MEMORY_ALLOW_NETWORK=1 to sync with it")
    return url


def _is_path(url: str) -> bool:
    """As git reads it: a path, unless a colon comes before the first slash and is not a drive's."""
    before_slash, _, _ = url.partition("/")
    drive, _ = os.path.splitdrive(url)
    return ":" not in before_slash or drive.endswith(":")


def shown(text: str) -> str:
    """Without the user and password of any address in it."""
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


class Remote:
    def __init__(self, url: str, scratch: str, branch: str) -> None:
        self.url = url
        self.branch = f"refs/heads/{branch}"
        self.scratch = scratch
        self._start(SHA1)
        self.head = self._tip()
        if len(self.head) == SHA256_DIGITS:
            self._start(SHA256)
        self._is_fetched = not self.head
        self._blobs: list[Blob] | None = None

    def _fetch(self) -> None:
        if not self._is_fetched:
            self._git("fetch", "--quiet", "--no-tags", "--depth=1", "--", self.url, f"{self.branch}:{self.branch}")
            if self._git("rev-parse", self.branch).decode().strip() != self.head:
                raise OvertakenError  # what was decided by the earlier head no longer holds
            self._is_fetched = True

    def _start(self, algorithm: str) -> None:
        """Git cannot fetch or push between repositories that name their objects by different hashes."""
        self.algorithm = algorithm
        self.folder = tempfile.mkdtemp(dir=self.scratch)
        self._git("init", "--quiet", "--bare", "--template=")

    def blobs(self) -> list[Blob]:
        """Regular files only: no links or submodules."""
        if self._blobs is None:
            self._fetch()
            self._blobs = self._list() if self.head else []
        return self._blobs

    def _list(self) -> list[Blob]:
        found = []
        listing = self._git("ls-tree", "-r", "-l", "-z", self.head)
        *rows, _ = listing.split(b"\0")  # each row ends with one
        for row in rows:
            details, _, path = os.fsdecode(row).partition("\t")
            mode, _, blob_id, size = details.split()
            if mode.startswith(REGULAR_FILE):
                found.append(Blob(path, blob_id, int(size)))
        return found

    def read(self, blobs: list[Blob]) -> dict[str, bytes]:
        wanted = "".join(f"{blob.id}\n" for blob in blobs)
        output = self._git("cat-file", "--batch", data=wanted.encode())
        stream = io.BytesIO(output)
        contents = {}
        for blob in blobs:
            stream.readline()  # its id, type and size
            contents[blob.path] = stream.read(blob.size)
            stream.read(1)  # the line end after it
        return contents

    def push(self, changes: dict[str, bytes | None]) -> None:
        """Commit these files, or remove those that are None."""
        if not changes:
            return
        self._fetch()
        try:
            self._send(changes)
        except SillyMemoryError as error:
            if self._tip() != self.head:
                raise OvertakenError from None
            if self.head or "hash algorithm" not in str(error):
                raise
            self._start(SHA256)  # a remote without our branch shows its hash only by refusing the other
            self._send(changes)

    def _send(self, changes: dict[str, bytes | None]) -> None:
        """fast-import needs no identity and runs no hook."""
        self._git("fast-import", "--quiet", data=_commit_script(self.branch, self.head, changes))
        self._git("push", "--quiet", "--no-verify", "--no-signed", "--", self.url, f"{self.branch}:{self.branch}")
        self.head = self._git("rev-parse", self.branch).decode().strip()
        self._blobs = None

    def _tip(self) -> str:
        listing = self._git("ls-remote", "--", self.url, self.branch)
        for line in listing.decode(errors="replace").splitlines():
            if line.endswith(f"\t{self.branch}"):
                commit, *_ = line.split()
                return commit
        return ""

    def _git(self, *arguments: str, data: bytes = b"") -> bytes:
        try:
            command = [native.find_program("git"), f"--git-dir={self.folder}", *arguments]
            done = native.run(command, data, self._environment(), SECONDS)
        except FileNotFoundError:
            raise SillyMemoryError("sync needs git; install it") from None
        except subprocess.TimeoutExpired:
            raise SillyMemoryError(f"{shown(self.url)} took over {SECONDS} seconds; try again") from None
        if done.returncode:
            complaint = " ".join(redact(shown(done.stderr.decode(errors="replace"))).split())
            if len(complaint) > LONGEST_COMPLAINT:
                complaint = f"{complaint[: LONGEST_COMPLAINT // 2]} … {complaint[-LONGEST_COMPLAINT // 2 :]}"
            raise SillyMemoryError(f"git {arguments[0]} failed for {shown(self.url)} ({complaint})")
        return done.stdout

    def _environment(self) -> dict[str, str]:
        environment = {}
        for name, value in os.environ.items():
            if not name.startswith("GIT_") or name.startswith(KEPT_VARIABLES):
                environment[name] = value
        # Git enforces this too, since its configuration can turn a local address into another.
        environment["GIT_ALLOW_PROTOCOL"] = "file:ssh:https:http:git" if network_allowed() else "file"
        environment["GIT_DEFAULT_HASH"] = self.algorithm
        environment["LANGUAGE"] = "en"  # `push` reads one of its messages
        return environment


def _commit_script(branch: str, parent: str, changes: dict[str, bytes | None]) -> bytes:
    """In the language of `git fast-import`."""
    header = [
        f"commit {branch}",
        f"committer {COMMITTER} {int(time.time())} +0000",
        f"data {len(COMMIT_MESSAGE)}",
        COMMIT_MESSAGE,
    ]
    if parent:
        header.append(f"from {parent}")
    lines = [line.encode() for line in header]
    for path, data in changes.items():
        if data is None:
            lines.append(b"D " + os.fsencode(path))
        else:
            lines.append(b"M 644 inline " + os.fsencode(path))
            lines.append(b"data %d" % len(data))
            lines.append(data)
    return b"".join(line + b"\n" for line in lines)
