"""The program inside the home: one folder under lib/ for each build, and the launchers that name the current one."""

from __future__ import annotations

import json
import os
import re
import shutil
import site
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from silly_memory import __version__, resources, tools
from silly_memory.embed import weights
from silly_memory.errors import SillyMemoryError
from silly_memory.install import manifest, shell
from silly_memory.install.plan import Content, Plan, digest, files_under
from silly_memory.store.home import Home
from silly_memory.system import files, interpreters, jsonl, native, shells
from silly_memory.system.permissions import mode_of
from silly_memory.tools import templates

Program = dict[str, Content]  # by path within the home
BUILD_NAME_LENGTH = 16
BUILD_NAME = re.compile(rf"[0-9a-f]{{{BUILD_NAME_LENGTH}}}")
SITE_DIRS = "lib/site-dirs"
LAUNCHERS = {"bin/memory": "cli", "bin/memory-mcp": "mcp"}  # name: the package whose `main` it runs
BATCH_FILES = tuple(f"{name}.cmd" for name in LAUNCHERS)
PARTS = (SITE_DIRS, *LAUNCHERS, *BATCH_FILES, shell.HELPERS, "memory.zsh", "VERSION", manifest.FILE)
VERSION_ONE_PARTS = ("lib", "bin", "tests", "hooks", "cursor-extras", "install-zsh.sh", "README.md")
RUN_SECONDS = 300


@dataclass(frozen=True)
class Build:
    """The package that is running: in the archive, in a home, or wherever a wheel or a checkout put it."""

    name: str
    package: dict[str, bytes]
    archive: str = ""

    @classmethod
    def running(cls) -> Build:
        parent = os.path.dirname(resources.PACKAGE)
        if not os.path.isdir(resources.PACKAGE):
            return cls._from_archive(os.path.dirname(parent))
        package = _read_folder(resources.PACKAGE)
        folder_name = os.path.basename(parent)
        is_in_a_home = BUILD_NAME.fullmatch(folder_name)
        name = folder_name if is_in_a_home else _name_from_contents(package)
        return cls(name, package)

    @classmethod
    def _from_archive(cls, path: str) -> Build:
        prefix = _name_in(path, resources.PACKAGE) + "/"
        members = []
        for member in _members(path):
            if member.startswith(prefix) and not member.endswith("/"):
                members.append(member)
        build_name, *contents = _unpack(path, ["BUILD", *members])
        package = {}
        for member, data in zip(members, contents):
            package[member.removeprefix(prefix)] = data
        return cls(build_name.decode(), package, archive=path)

    def model(self) -> bytes | None:
        member = f"model/{weights.FILE_NAME}"
        if not self.archive or member not in _members(self.archive):
            return None
        (data,) = _unpack(self.archive, [member])
        return data


def _name_from_contents(package: dict[str, bytes]) -> str:
    listing = ""
    for name, data in sorted(package.items()):
        listing += f"{name} {digest(data)}\n"
    whole_digest = str(digest(listing.encode()))
    return whole_digest[:BUILD_NAME_LENGTH]


def _members(path: str) -> list[str]:
    with zipfile.ZipFile(path) as archive:
        return archive.namelist()


def _unpack(path: str, names: list[str]) -> list[bytes]:
    try:
        with zipfile.ZipFile(path) as archive:
            return [archive.read(name) for name in names]
    except (zipfile.BadZipFile, zlib.error) as error:
        raise SillyMemoryError(f"{path} is damaged ({error}); get a fresh copy of it") from None


def _read_folder(package: str) -> dict[str, bytes]:
    found = {}
    for folder, folders, names in os.walk(package, followlinks=True):  # a checkout links shims/ and weights/ in
        folders[:] = [name for name in folders if name != "__pycache__"]
        for name in names:
            if not name.startswith("."):
                path = os.path.join(folder, name)
                found[_name_in(package, path)] = files.read_bytes(path)
    return found


def site_dirs(home: Home, recorded_python: str) -> str:
    """Run by a launcher, we cannot see the environment that we were installed from, so its record stands."""
    if sys.flags.no_site and recorded_python == interpreters.lasting():
        return files.read_text(home.file(SITE_DIRS))
    folders = [*site.getsitepackages(), site.getusersitepackages()]
    return "".join(f"{folder}\n" for folder in dict.fromkeys(folders))


def program(home: Home, build: Build, sites: str, commands: list[str]) -> Program:
    """The code comes first, so that a hook that starts meanwhile finds a whole build, the old or the new."""
    wanted = {}
    for name, data in sorted(build.package.items()):
        wanted[f"lib/{build.name}/silly_memory/{name}"] = Content(data)
    wanted[SITE_DIRS] = Content(os.fsencode(sites))
    for name, entry in LAUNCHERS.items():
        wanted.update(_launchers(home, build, name, entry))
    bin_folder = shells.sh_word(home.file("bin"))
    helpers = templates.render("shell.sh", command=home.command, bin=bin_folder, commands=" ".join(commands))
    wanted[shell.HELPERS] = _text(helpers)
    helpers_path = shells.sh_word(home.file(shell.HELPERS))
    wanted["memory.zsh"] = _text(f". {helpers_path}\n")  # 1.0's name for it
    wanted["VERSION"] = _text(f"{__version__}\n")
    return wanted


def _launchers(home: Home, build: Build, name: str, entry: str) -> Program:
    python = interpreters.lasting()
    path = _path(home, name)
    script = templates.render("launcher", command=path, python=python, build=build.name, entry=entry)
    launchers = {name: _text(script, mode=0o755)}
    if shells.ON_WINDOWS:
        batch_file = templates.render("launcher.cmd", command=path, python=python)
        launchers[f"{name}.cmd"] = _text(batch_file)
    return launchers


def _text(text: str, mode: int | None = None) -> Content:
    return Content(text.encode(errors="surrogateescape"), mode)


def _name_in(folder: str, path: str) -> str:
    return native.with_slashes(os.path.relpath(path, folder))


def _path(home: Home, name: str) -> str:
    return home.file(*name.split("/"))


def version(home: Home) -> str:
    text = files.read_bytes(home.file("VERSION")).decode(errors="replace")
    return text.strip("\ufeff \r\n")


def is_version_one(home: Home) -> bool:
    return _has_version_one_code(home) or version(home).startswith("1.")


def _has_version_one_code(home: Home) -> bool:
    return os.path.isdir(home.file("lib", "memory_system"))


def builds(home: Home) -> list[str]:
    names = files.names(home.file("lib"))
    return [name for name in names if BUILD_NAME.fullmatch(name)]


def parts(home: Home) -> list[str]:
    """The files and folders of the program that is there. No other name in a home is ever removed or replaced."""
    found = [f"lib/{name}" for name in builds(home)]
    if _has_version_one_code(home):
        found += VERSION_ONE_PARTS
    found += PARTS
    return found


def installed(home: Home) -> Program:
    program = {}
    for part in parts(home):
        for path in files_under(_path(home, part)):
            name = _name_in(home.path, path)
            program[name] = Content(files.read_bytes(path), mode_of(path))
    return program


def put(plan: Plan, home: Home, wanted: Program) -> None:
    for name, content in wanted.items():
        plan.write(_path(home, name), content.data, content.mode)


def remove_rest(plan: Plan, home: Home, wanted: Program) -> None:
    """Where one program replaces another, the old build waits for `remove_old_builds`."""
    kept = []
    if wanted:
        kept += [home.file("lib", name, "") for name in builds(home)]
        kept += [_path(home, name) for name in wanted]
    for part in parts(home):
        plan.remove_tree(_path(home, part), keep=tuple(kept))
    plan.spare_folders.add(home.file("bin"))
    plan.spare_folders.add(home.file("lib"))


def remove_old_builds(home: Home, current: str) -> None:
    """One that a hook, a worker or an MCP server is running stays until the next time."""
    for name in builds(home):
        folder = home.file("lib", name)
        if name != current and not native.is_in_use(folder):
            shutil.rmtree(folder, ignore_errors=True)


def compile_build(home: Home, build: str, python: str) -> None:
    """Whatever goes wrong here shows when the program is tried."""
    command = [python, "-I", "-S", "-m", "compileall", "-f", "-qq", home.file("lib", build)]
    native.run(command, b"", dict(os.environ), RUN_SECONDS)


def run(home: Home, *command: str, stdin: str = "", **variables: str) -> subprocess.CompletedProcess[bytes]:
    """Run an installed file against this home, as an agent or a person would."""
    environment = {**os.environ, "SILLY_MEMORY_HOME": home.path, **variables}
    folder = os.path.dirname(sys.executable)
    try:
        return native.run(shells.command_line(*command), stdin.encode(), environment, RUN_SECONDS, folder)
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(command, returncode=1, stdout=b"", stderr=os.fsencode(str(error)))


def try_out(home: Home, *arguments: str) -> None:
    done = run(home, home.command, *arguments)
    if done.returncode:
        words = " ".join(arguments)
        raise SillyMemoryError(f"`{home.command} {words}` failed: {_cause(done)}")


def hook_problems(home: Home, installed: manifest.Manifest, names: Iterable[str]) -> list[str]:
    """Send each tool's shim a real event. The hook parses it, stores nothing and answers with the tool's name."""

    def problem(name: str) -> str:
        shim = installed.wiring(name).shim  # a plugin needs its tool to run, so for one we run what it would
        command = [shim] if shim else [home.command, "hook", "--tool", name]
        done = run(home, *command, stdin=json.dumps(tools.load(name).PROBE), SILLY_MEMORY_PROBE="1")
        if list(jsonl.parse([done.stdout])) == [{"probe": name}]:
            return ""
        return f"{command[0]} did not answer a test event" + (f" ({_cause(done)})" if done.returncode else "")

    with ThreadPoolExecutor() as pool:
        return list(filter(None, pool.map(problem, names)))


def _cause(done: subprocess.CompletedProcess[bytes]) -> str:
    _, _, last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")
    return last_line or f"exit code {done.returncode}"
