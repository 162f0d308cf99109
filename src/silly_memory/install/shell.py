"""Putting `memory` on the PATH: by a marked block in a shell's start-up file, or on Windows in the account."""

from __future__ import annotations

import os
import re
import shutil
import sys

from silly_memory.errors import SillyMemoryError
from silly_memory.install.plan import Plan, on_disk
from silly_memory.store.home import Home, user_home
from silly_memory.system import shells, user_environment

START = "# >>> silly-memory >>>"
END = "# <<< silly-memory <<<"
MARKER_LINE = re.compile(f"^({START}|{END})", re.MULTILINE)
BLOCK = re.compile(
    rf"^{START}[ \t\r]*\n"
    rf"(?:(?!{START}).*\n)*?"  # whole lines, none of which starts another block
    rf"{END}[ \t\r]*(?:\n|\Z)",
    re.MULTILINE,
)
HELPERS = "memory.sh"
BASH_LOGIN_FILES = (".bash_profile", ".bash_login", ".profile")  # it reads the first that exists, and no other


def startup_files() -> list[str]:
    """Wherever a block of ours may be."""
    return [_zshrc(), _bashrc(), *_bash_login_files()]


def _zshrc() -> str:
    folder = os.environ.get("ZDOTDIR") or user_home()
    return os.path.join(folder, ".zshrc")


def _bashrc() -> str:
    return os.path.join(user_home(), ".bashrc")


def _bash_login_files() -> list[str]:
    return [os.path.join(user_home(), name) for name in BASH_LOGIN_FILES]


def _read_by_new_bash() -> str:
    """On macOS, Terminal starts a login shell, and such a bash does not read .bashrc."""
    is_macos = sys.platform == "darwin"
    if not is_macos:
        return _bashrc()
    login_files = _bash_login_files()
    for path in login_files:
        if os.path.exists(path):
            return path
    return login_files[0]


def files_in_use() -> list[str]:
    """The login shell's and those that exist; failing both, those of the shells that are installed."""
    by_shell = {"zsh": _zshrc(), "bash": _read_by_new_bash()}
    used = set()
    for path in (*by_shell.values(), _bashrc()):
        if os.path.exists(path) and os.path.basename(path) != ".profile":
            used.add(path)
    login_shell = os.path.basename(os.environ.get("SHELL", ""))
    if login_shell in by_shell:
        used.add(by_shell[login_shell])
    if used or login_shell or shells.ON_WINDOWS:  # there, a bash on the PATH may be that of a Linux system
        return sorted(used)
    return [path for name, path in by_shell.items() if shutil.which(name)]


def is_default(home: Home) -> bool:
    return home.path == Home("~/.silly-memory").path


def block(home: Home) -> str:
    lines = [START]
    if not is_default(home):
        lines.append(f"export SILLY_MEMORY_HOME={shells.sh_word(home.path)}")
    helpers = shells.sh_word(home.file(HELPERS))
    lines.append(f"if [ -f {helpers} ]; then . {helpers}; fi")
    lines.append(END)
    return "\n".join(lines) + "\n"


def block_in(path: str) -> str:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return ""
    found = BLOCK.search(_text(on_disk(path)))
    return found.group() if found else ""


def set_block(plan: Plan, path: str, wanted: str) -> None:
    """Leave exactly one block, or none if `wanted` is empty. The rest of the file keeps its bytes."""
    data = plan.read(path)
    before, *after_each_block = BLOCK.split(_text(data))
    has_block = bool(after_each_block)
    after = "".join(after_each_block)
    if not wanted:
        if has_block:
            _remove_block(plan, path, before, after)
        return
    if MARKER_LINE.search(before + after):
        raise SillyMemoryError(f"{path} has half a silly-memory block; remove its marker line and run again")
    if not has_block and data is not None:
        before = _with_blank_line(before)
    plan.write(path, before + wanted + after)


def _with_blank_line(text: str) -> str:
    if text and not text.endswith("\n"):
        text += "\n"
    return text + "\n"


def _without_blank_line(text: str) -> str:
    if text == "\n" or text.endswith("\n\n"):
        return text.removesuffix("\n")
    return text


def _remove_block(plan: Plan, path: str, before: str, after: str) -> None:
    if before or after or os.path.islink(path):
        plan.write(path, _without_blank_line(before) + after)
    else:
        plan.remove(path)


def _text(data: bytes | None) -> str:
    return (data or b"").decode(errors="surrogateescape")


def set_account_path(plan: Plan, home: Home, wanted: bool) -> None:
    """After the plan has been applied. Hooks need no PATH, so a failure is only noted."""
    if not user_environment.is_editable():
        return
    try:
        if not wanted:
            user_environment.remove_from_path(home.file("bin"))  # the variable stays, as the memory does
            return
        user_environment.add_to_path(home.file("bin"))
        if not is_default(home):
            user_environment.set_variable("SILLY_MEMORY_HOME", home.path)
    except OSError as error:
        plan.notes.append(f"Your PATH was not changed: {error}.")
