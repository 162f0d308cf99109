"""The ways in which a path is spelled on Windows. `posix.py` says what each function promises."""

from __future__ import annotations

import ntpath

HOME_VARIABLES = ("%userprofile%", "$env:userprofile", "${env:userprofile}", "$userprofile", "$home", "${home}")
FORBIDDEN = '<>:"|?*\\' + "".join(map(chr, range(32)))
PORTS = [port + number for port in ("com", "lpt") for number in "0123456789¹²³"]
DEVICES = {"con", "prn", "aux", "nul", "conin$", "conout$", *PORTS}


def with_slashes(path: str) -> str:
    return path.replace("\\", "/")


def comparable(path: str) -> str:
    return with_slashes(path).lower()


def usual_form(path: str) -> str:
    """Editors write `/c:/work`, Git Bash `/c/work`, and Rust programs `\\\\?\\C:\\work`."""
    slashed = with_slashes(path)
    if slashed.startswith("//?/"):
        slashed = slashed.removeprefix("//?/")
        slashed = "/" + slashed.removeprefix("UNC") if slashed.startswith("UNC/") else slashed
    if not slashed.startswith("/") and slashed[1:3] != ":/":
        return path  # it is relative
    drive, _, rest = slashed.removeprefix("/").partition("/")
    letter = drive.removesuffix(":")
    if len(letter) == 1 and letter.isalpha():
        slashed = f"{letter.upper()}:/{rest}"
    return ntpath.abspath(slashed)


def within(path: str, root: str) -> str:
    start = ntpath.join(root, "")
    if comparable(path[: len(start)]) == comparable(start):
        return with_slashes(path[len(start) :])
    return with_slashes(path)


def with_sh_paths(command: str) -> str:
    """Drives are written as Git Bash writes them, since a colon would part a word. Letter case is lost."""
    command = comparable(command)
    for variable in HOME_VARIABLES:
        command = command.replace(variable, "~")
    *befores, last = command.split(":/")
    parts = []
    for before in befores:
        is_drive = before[-1:].isalpha() and not before[-2:-1].isalnum()
        if is_drive:
            parts.append(f"{before[:-1]}/{before[-1]}/")
        else:
            parts.append(f"{before}:/")
    command = "".join([*parts, last])
    for letter in {before[-1:] for before in befores}:
        command = command.replace(f'/{letter}/"', f'"/{letter}/')  # as `shells.program` quotes
    return command


def is_storable(name: str) -> bool:
    if any(character in name for character in FORBIDDEN):
        return False
    for part in name.lower().split("/"):
        if part == ".":
            continue
        if part.endswith((".", " ")) or part.partition(".")[0].rstrip(" ") in DEVICES:
            return False
    return True
