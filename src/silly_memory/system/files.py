"""Reading and atomically writing files."""

from __future__ import annotations

import os

from silly_memory.errors import SillyMemoryError
from silly_memory.system import native

TEMPORARY = ".silly-tmp"
LONGEST_NAME = 100
BOM = "\ufeff"


class ChangedError(SillyMemoryError):
    """Someone saved a file between our reading and our writing it."""


def read_bytes(path: str) -> bytes:
    """A missing file reads as empty."""
    try:
        with native.open_to_read(path) as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return b""


def read_words(path: str) -> list[str]:
    """Of a file that we keep ids or checksums in. A missing file has none."""
    return read_bytes(path).decode(errors="replace").split()


def read_text(path: str) -> str:
    """UTF-8 with its line ends as they are, without a byte order mark. A missing file reads as empty."""
    return decoded(path).removeprefix(BOM)


def decoded(path: str) -> str:
    try:
        return read_bytes(path).decode()
    except UnicodeDecodeError as error:
        raise SillyMemoryError(f"{path} is not UTF-8 text (byte {error.start}); save it as UTF-8") from None


def write(
    path: str, data: str | bytes, *, mode: int | None = None, durable: bool = True, over: str | None = None
) -> str:
    """Replace `path` in one step, keeping its mode, and return its signature. A link is replaced, not followed.

    Derived files pass `durable=False` to skip the wait for the disk. `over` is the signature that it must still have.
    """
    os.makedirs(os.path.dirname(path), exist_ok=True)
    if mode is None and os.path.exists(path):
        mode = os.stat(path).st_mode & 0o7777
    temporary = f"{path}.{os.urandom(4).hex()}{TEMPORARY}"
    try:
        with open(temporary, "xb") as file:
            if mode is not None:
                os.chmod(temporary, mode)
            file.write(data.encode() if isinstance(data, str) else data)
            if durable:
                file.flush()
                native.sync_file(file.fileno())
        written = signature(temporary)
        if over is not None and signature(path) != over:
            raise ChangedError(f"{path} changed meanwhile; run the command again")
        native.replace(temporary, path)
        return written
    except BaseException:
        remove(temporary)
        raise


def update(path: str, text: str) -> bool:
    """Write a derived file if its content differs, and say whether it did."""
    if read_bytes(path) == text.encode():
        return False
    write(path, text, durable=False)
    return True


def append(path: str, data: bytes, *, durable: bool = False) -> None:
    """Add whole lines in one write, first closing a line that a crash left torn."""
    with native.open_to_append(path) as file:
        if file.tell() > 0:
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":
                data = b"\n" + data
        file.write(data)
        if durable:
            file.flush()
            native.sync_file(file.fileno())


def remove(path: str) -> None:
    try:
        native.unlink(path)
    except (FileNotFoundError, NotADirectoryError):
        pass


def names(folder: str, suffix: str = "") -> list[str]:
    """The sorted entries of a folder that may be missing."""
    try:
        return sorted(name for name in os.listdir(folder) if name.endswith(suffix))
    except (FileNotFoundError, NotADirectoryError):
        return []


def signature(path: str) -> str:
    """Changes whenever the file does; empty if it is missing."""
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return ""
    return f"{status.st_mtime_ns}:{status.st_size}:{status.st_ino}"


def size(path: str) -> int:
    """In bytes; 0 if the file is missing."""
    try:
        return os.path.getsize(path)
    except (FileNotFoundError, NotADirectoryError):
        return 0


def is_plain(path: str) -> bool:
    """UTF-8 with no control character. `isprintable` alone refuses the narrow space in a screenshot's name."""
    return path.isprintable() or not any(each < " " or "\ud800" <= each <= "\udfff" for each in path)


def safe_name(text: str) -> str:
    """A file name of its own for any id that a tool may send."""
    is_one_word = text.isascii() and text.replace("-", "a").replace("_", "a").isalnum()
    if is_one_word and len(text) <= LONGEST_NAME and native.is_storable(text):
        return text
    import hashlib

    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
