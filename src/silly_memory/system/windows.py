"""The system calls of Windows. `posix.py` offers the same names, and says what each one promises."""

from __future__ import annotations

import _winapi
import errno
import mmap
import msvcrt
import os
import stat
import sys
import time

from silly_memory.system import windows_paths

assert sys.platform == "win32"  # the type checker reads on only when it checks for Windows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from subprocess import CompletedProcess
    from typing import BinaryIO, TypeVar

    Result = TypeVar("Result")

POOL_START = "spawn"
SHELLS_RECODE_OUTPUT = True  # PowerShell may pass what a program prints through the console's code page
PATIENCE_SECONDS = 2.0
RETRY_SECONDS = 0.005
LOCKED_BYTE = 0x7FFF_FFF0  # a lock keeps readers from the bytes that it covers, so it lies far past the end

with_slashes = windows_paths.with_slashes
comparable = windows_paths.comparable
usual_form = windows_paths.usual_form
within = windows_paths.within
with_sh_paths = windows_paths.with_sh_paths
is_storable = windows_paths.is_storable


def try_lock(descriptor: int, shared: bool) -> bool:
    """The C runtime has no shared lock, so those who could share one take turns."""
    os.lseek(descriptor, LOCKED_BYTE, os.SEEK_SET)
    try:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    except OSError:
        return False
    return True


def close_locked(descriptor: int) -> None:
    """Windows may take its time over a lock that is merely closed."""
    try:
        os.lseek(descriptor, LOCKED_BYTE, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)
    finally:
        os.close(descriptor)


def close_and_remove_locked(descriptor: int, path: str) -> None:
    close_locked(descriptor)
    try:
        os.unlink(path)
    except OSError:
        pass  # one who waits has it open, and will remove it in turn


def _patiently(action: Callable[[], Result]) -> Result:
    """A file cannot be replaced or removed while a reader or a virus scanner has it open, which is never for long."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return action()
        except PermissionError as error:
            if time.monotonic() >= deadline or os.path.isdir(error.filename2 or error.filename or ""):
                raise
            time.sleep(RETRY_SECONDS)


def _allow_writing(path: str) -> None:
    """Windows neither replaces nor removes a file that is marked read-only."""
    if os.path.isfile(path) and not os.access(path, os.W_OK):
        os.chmod(path, stat.S_IWRITE)


def replace(source: str, target: str) -> None:
    _allow_writing(target)
    _patiently(lambda: os.replace(source, target))


def unlink(path: str) -> None:
    _allow_writing(path)
    _patiently(lambda: os.unlink(path))


def remove_tree(folder: str) -> None:
    """Git marks its objects read-only. A removed file that is still open keeps its folder, which is left empty."""
    import shutil

    for above, _, names in os.walk(folder):
        for name in names:
            _allow_writing(os.path.join(above, name))
    try:
        _patiently(lambda: shutil.rmtree(folder))
    except OSError as error:
        if error.errno != errno.ENOTEMPTY:
            raise
        shutil.rmtree(folder, ignore_errors=True)


def has_writer(path: str) -> bool:
    """Asked of a file that was just replaced, which Windows allows only once nobody has it open."""
    return False


def open_to_read(path: str) -> BinaryIO:
    """Opening is refused in the moment that another process replaces the file."""
    return _patiently(lambda: open(path, "rb"))


def open_to_append(path: str) -> BinaryIO:
    """The C runtime appends by seeking and then writing, so writers take turns until they close the file."""
    file = open(path, "ab+")  # noqa: SIM115
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not try_lock(file.fileno(), shared=False) and time.monotonic() < deadline:
        time.sleep(RETRY_SECONDS)
    file.seek(0, os.SEEK_END)
    return file


def mapped(file: BinaryIO) -> mmap.mmap | bytes:
    """A mapping would keep the file from being replaced for as long as an MCP server runs."""
    return file.read()


def sync_file(descriptor: int) -> None:
    os.fsync(descriptor)


def sync_folder(path: str) -> None:
    """A folder cannot be opened for this, and NTFS keeps a journal of its names."""


_in_use: dict[str, mmap.mmap] = {}


def _mark_name(folder: str) -> str:
    return "silly-memory:" + comparable(os.path.realpath(folder))[-200:]


def mark_in_use(folder: str) -> None:
    """The mark is a named piece of memory, since an open file would be in the way of an uninstall."""
    name = _mark_name(folder)
    if name not in _in_use:
        try:
            _in_use[name] = mmap.mmap(-1, 1, tagname=name)
        except OSError:
            pass


def is_in_use(folder: str) -> bool:
    name = _mark_name(folder)
    if name in _in_use:
        _in_use.pop(name).close()
    try:
        _winapi.CloseHandle(_winapi.OpenFileMapping(_winapi.FILE_MAP_READ, False, name))
    except OSError:
        return False
    return True


def detach(command: list[str]) -> None:
    """It gets a hidden console: with none at all, each program that it starts would open a window."""
    import subprocess

    def start(flags: int) -> None:
        nothing = subprocess.DEVNULL
        folder = os.path.dirname(sys.executable)  # the project's folder could not be removed while it is current
        subprocess.Popen(command, stdin=nothing, stdout=nothing, stderr=nothing, cwd=folder, creationflags=flags)

    apart = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    try:
        start(apart | subprocess.CREATE_BREAKAWAY_FROM_JOB)
    except PermissionError:  # the agent's job lets no process leave it
        start(apart)


def output_of(command: list[str], environment: dict[str, str], timeout: float) -> bytes | None:
    import subprocess

    try:
        done = run([find_program(command[0]), *command[1:]], b"", environment, timeout, hidden=True)
    except subprocess.TimeoutExpired:
        raise TimeoutError(f"{command[0]} did not finish in {timeout} seconds") from None
    return None if done.returncode else done.stdout


def run(
    command: list[str] | str,
    data: bytes,
    environment: dict[str, str],
    timeout: float,
    cwd: str | None = None,
    hidden: bool = False,
) -> CompletedProcess[bytes]:
    """Its streams are files. With pipes, `subprocess` waits for every process that holds one, even after a kill."""
    import subprocess
    from tempfile import TemporaryFile

    with TemporaryFile() as given, TemporaryFile() as out, TemporaryFile() as err:
        given.write(data)
        given.seek(0)
        flags = subprocess.CREATE_NO_WINDOW if hidden else 0
        child = subprocess.Popen(
            command, stdin=given, stdout=out, stderr=err, env=environment, cwd=cwd, creationflags=flags
        )
        try:
            code = child.wait(timeout)
        except BaseException:
            _end_tree(child.pid)
            child.kill()
            raise
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(command, code, out.read(), err.read())


def _end_tree(process_id: int) -> None:
    """The `git.exe` on the PATH only starts the real one."""
    import subprocess

    nothing = subprocess.DEVNULL
    try:
        subprocess.run(
            [find_program("taskkill"), "/F", "/T", "/PID", str(process_id)],
            stdin=nothing, stdout=nothing, stderr=nothing, timeout=PATIENCE_SECONDS,
            creationflags=subprocess.CREATE_NO_WINDOW, check=False,
        )  # fmt: skip
    except (OSError, subprocess.TimeoutExpired):
        pass


def find_program(name: str) -> str:
    """Windows would look in the current folder first, where a cloned project could keep a `git.exe` of its own."""
    if os.path.dirname(name):
        return name
    for folder in filter(os.path.isabs, os.get_exec_path()):
        for suffix in (".exe", ".cmd", ".bat", ""):
            path = os.path.join(folder, name + suffix)
            if os.path.splitext(path)[1] and os.path.isfile(path):
                return path
    raise FileNotFoundError(f"{name} is not on the PATH")


def terminal_has_styles() -> bool:
    """The old console window would print the sequences as they are. Newer terminals name themselves."""
    return any(name in os.environ for name in ("WT_SESSION", "TERM_PROGRAM", "TERM"))


def lower_priority() -> None:
    import ctypes

    this_process = ctypes.c_void_p(_winapi.GetCurrentProcess())
    ctypes.windll.kernel32.SetPriorityClass(this_process, _winapi.BELOW_NORMAL_PRIORITY_CLASS)


def has_input(descriptor: int, wait: float) -> bool:
    """`select` takes only sockets here, so a pipe is polled."""
    handle = msvcrt.get_osfhandle(descriptor)
    deadline = time.monotonic() + wait
    try:
        while not _winapi.PeekNamedPipe(handle)[0]:
            if time.monotonic() >= deadline:
                return False
            time.sleep(RETRY_SECONDS)
    except OSError:
        pass  # it has ended, or it is a file: either way a read will not wait
    return True
