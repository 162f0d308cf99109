"""The system calls of Linux and macOS. `windows.py` offers the same names."""

from __future__ import annotations

import fcntl
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mmap import mmap
    from subprocess import CompletedProcess
    from typing import BinaryIO

SELECT_LIMIT = 1024  # a program that uses the API may hold more files open than `select` can name
KILL = 9  # the signal module imports enum
# How `multiprocessing` starts a process. The system libraries of macOS may crash in a fork.
POOL_START = "spawn" if sys.platform == "darwin" else "fork"
EXIT_SECONDS = 0.5  # for a killed process, which cannot end while it waits for a dead drive
SHELLS_RECODE_OUTPUT = False

replace = os.replace
unlink = os.unlink


def try_lock(descriptor: int, shared: bool) -> bool:
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def close_locked(descriptor: int) -> None:
    os.close(descriptor)


def close_and_remove_locked(descriptor: int, path: str) -> None:
    """One who waited may then hold a file that has no name, and has to check for that."""
    try:
        os.unlink(path)
    except FileNotFoundError:
        pass
    finally:
        os.close(descriptor)


_in_use: dict[str, int] = {}


def mark_in_use(folder: str) -> None:
    """Until this process ends, `is_in_use` says so to others. A folder that cannot be locked goes unmarked."""
    try:
        if folder not in _in_use:
            _in_use[folder] = os.open(folder, os.O_RDONLY)
            fcntl.flock(_in_use[folder], fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError:
        pass


def is_in_use(folder: str) -> bool:
    """By another process."""
    if (own := _in_use.get(os.path.realpath(folder))) is not None:
        fcntl.flock(own, fcntl.LOCK_UN)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    finally:
        os.close(descriptor)
    return False


def detach(command: list[str]) -> None:
    """Start `command` outside our process group and with no streams, so that it outlives the agent.

    This process is not forked, for it may have threads. The shell leaves at once, so we are left no zombie.
    """
    shell = ["/bin/sh", "-c", 'cd / && exec "$@" &', "sh", *command]
    streams = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
    closed = [(os.POSIX_SPAWN_CLOSE, descriptor) for descriptor in range(3, 256) if _is_inherited(descriptor)]
    try:
        child = os.posix_spawn(shell[0], shell, os.environ, file_actions=[*streams, *closed], setsid=True)
    except NotImplementedError:  # built for an old C library, as conda's Pythons are; a group of its own will do
        child = os.posix_spawn(shell[0], shell, os.environ, file_actions=[*streams, *closed], setpgroup=0)
    try:
        os.waitpid(child, 0)
    except ChildProcessError:
        pass  # the program that we run in reaps its children itself


def _is_inherited(descriptor: int) -> bool:
    try:
        return os.get_inheritable(descriptor)
    except OSError:
        return False


def output_of(command: list[str], environment: dict[str, str], timeout: float) -> bytes | None:
    """What `command` prints, or None if it fails. A hook has no time to import `subprocess`."""
    reading, writing = os.pipe()
    streams = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 2)]
    with open(reading, "rb", buffering=0) as pipe:
        try:
            actions = [(os.POSIX_SPAWN_DUP2, writing, 1), *streams]
            child = os.posix_spawnp(command[0], command, environment, file_actions=actions, setpgroup=0)
        finally:
            os.close(writing)
        chunks = []
        status = None
        deadline = time.monotonic() + timeout
        try:
            while (left := deadline - time.monotonic()) > 0 and has_input(reading, left):
                chunks.append(pipe.read(1 << 16))
                if not chunks[-1]:
                    status = _exit_status(child, deadline)
                    break
        finally:
            if status is None:
                _end_group(child)
    if status is None:
        raise TimeoutError(f"{command[0]} did not finish in {timeout} seconds")
    return None if status else b"".join(chunks)


def _exit_status(child: int, deadline: float) -> int | None:
    pause = 0.0001
    while True:
        try:
            ended, status = os.waitpid(child, os.WNOHANG)
        except ChildProcessError:
            return 0  # the program that we run in reaps its children itself
        if ended:
            return status
        if time.monotonic() >= deadline:
            return None
        time.sleep(pause)
        pause = min(2 * pause, 0.02)


def _end_group(child: int) -> None:
    try:
        os.killpg(child, KILL)
    except OSError:
        pass  # it has just ended
    _exit_status(child, time.monotonic() + EXIT_SECONDS)


def run(
    command: list[str] | str, data: bytes, environment: dict[str, str], timeout: float, cwd: str | None = None
) -> CompletedProcess[bytes]:
    """Give `command` this input, and capture its output. Raises `subprocess.TimeoutExpired` on time."""
    import subprocess

    return subprocess.run(command, input=data, env=environment, cwd=cwd, timeout=timeout, capture_output=True)


def find_program(name: str) -> str:
    """What to start for a program that is on the PATH. May raise `FileNotFoundError`."""
    return name


def lower_priority() -> None:
    os.nice(10)


def has_input(descriptor: int, wait: float) -> bool:
    import select

    if descriptor < SELECT_LIMIT:  # on macOS only `select` works for every kind of file
        return bool(select.select([descriptor], [], [], wait)[0])
    waiting = select.poll()
    waiting.register(descriptor, select.POLLIN)
    return bool(waiting.poll(wait * 1000))


def terminal_has_styles() -> bool:
    """Whether a terminal shows escape sequences as bold type."""
    return True


def sync_folder(path: str) -> None:
    """Wait until the names in a folder have reached the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        sync_file(descriptor)
    finally:
        os.close(descriptor)


def sync_file(descriptor: int) -> None:
    """Wait until what was written has reached the disk. On macOS, `fsync` leaves it in the drive's cache."""
    if sys.platform == "darwin":
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError:
            pass  # network and some external file systems lack it
    os.fsync(descriptor)


def remove_tree(folder: str) -> None:
    import shutil

    shutil.rmtree(folder)


def has_writer(path: str) -> bool:
    """Whether any process has the file open for writing. Linux tells, by refusing a lease; macOS does not."""
    if sys.platform != "linux":
        return False
    import signal

    with open(path, "rb") as file:
        try:
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # the usual signal for a broken lease would end us
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError as error:
            return isinstance(error, BlockingIOError)
    return False


def open_to_read(path: str) -> BinaryIO:
    return open(path, "rb")


def open_to_append(path: str) -> BinaryIO:
    """Each write goes whole to the end, whoever else is appending."""
    return open(path, "ab+")


def mapped(file: BinaryIO) -> mmap | bytes:
    """The content of a file that is not empty, held in a way that lets others replace the file."""
    import mmap

    return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def with_slashes(path: str) -> str:
    """The path with `/` between its parts, as stored names, patterns and git have it."""
    return path


def comparable(path: str) -> str:
    """With slashes, and the same for all spellings that the system takes for one path."""
    return path


def usual_form(path: str) -> str:
    """A path that another program gave us, as this system writes it."""
    return path


def within(path: str, root: str) -> str:
    """With slashes, and relative to `root` if it lies there."""
    return path.removeprefix(root + "/")


def with_sh_paths(command: str) -> str:
    """A shell command with its paths as sh would have them."""
    return command


def is_storable(name: str) -> bool:
    """Whether a relative path with slashes, made on another machine, can name the same file here."""
    return True
