"""Proving this program from end to end, in a throwaway home that shares nothing with the real one."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator

from silly_memory import resources, tools
from silly_memory.errors import SillyMemoryError
from silly_memory.install import engine, manifest
from silly_memory.install.plan import files_under
from silly_memory.store.home import Home
from silly_memory.system import files, interpreters, native, shells

START = "import sys; sys.path.insert(0, sys.argv.pop(1)); from silly_memory.cli import main; sys.exit(main())"
SECRET = "tangerine-otter"
NEEDED_BY_WINDOWS = ("SYSTEMROOT", "COMSPEC", "TEMP")


class Trial:
    def __init__(self, folder: str) -> None:
        self.user = os.path.realpath(folder)
        self.home = Home(os.path.join(self.user, ".silly-memory"))
        self.project = os.path.join(self.user, "project")
        os.makedirs(os.path.join(self.project, ".git"))
        # Built from nothing, so that no variable can point a step at a real tool's folder.
        self.environment = {
            "HOME": self.user,
            "USERPROFILE": self.user,
            "PATH": os.defpath,
            "SILLY_MEMORY_WORKER": "off",
            "MEMORY_SKIP_MODEL_DOWNLOAD": "1",
        }
        for name in NEEDED_BY_WINDOWS:
            if name in os.environ:
                self.environment[name] = os.environ[name]

    def run(self, *command: str, stdin: str = "", worst_code: int = 0) -> str:
        """`command` begins with an installed shim or launcher."""
        return self.output(shells.command_line(*command), stdin, worst_code)

    def output(self, command: list[str] | str, stdin: str = "", worst_code: int = 0) -> str:
        try:
            done = native.run(command, stdin.encode(), self.environment, engine.RUN_SECONDS, self.project)
        except subprocess.TimeoutExpired as error:
            raise SillyMemoryError(str(error)) from None
        if not 0 <= done.returncode <= worst_code:
            complaint = (done.stderr or done.stdout).decode(errors="replace")
            raise SillyMemoryError(f"exit code {done.returncode}: {complaint.strip()}")
        return done.stdout.decode(errors="replace")

    def memory(self, *words: str, worst_code: int = 0) -> str:
        return self.run(self.home.command, *words, worst_code=worst_code)

    def texts(self, *words: str) -> list[str]:
        output = self.memory(*words, "--json")
        return [found["text"] for found in json.loads(output)]


def _expect(condition: object, problem: str) -> None:
    if not condition:
        raise SillyMemoryError(problem)


def _install(trial: Trial) -> None:
    source = os.path.dirname(resources.PACKAGE)
    program = [interpreters.lasting(), "-I", "-S", "-c", START, source]
    trial.output([*program, "install", "--tools", ",".join(tools.TOOLS)])


def _capture(trial: Trial) -> None:
    for number, name in enumerate(tools.TOOLS):
        prompt = f"remember that unit{number} runs in {name} <private>{SECRET}</private>"
        event = json.dumps({**tools.load(name).PROBE, "prompt": prompt})
        event = event.replace('"/"', json.dumps(trial.project))  # a probe is a prompt in the root folder
        trial.run(*_hook_command(trial, name), stdin=event)
    trial.memory("process")
    learned = trial.texts("list")
    for name in tools.TOOLS:
        was_learned = any(f"runs in {name}" in text for text in learned)
        _expect(was_learned, f"a prompt from {name} did not become a fact")


def _hook_command(trial: Trial, name: str) -> list[str]:
    """The tool's shim, or else the command that its plugin would run."""
    own_files = manifest.recorded(trial.home)["files"]
    for path, entry in own_files.items():
        if entry["tool"] == name and path.endswith(shells.SCRIPT_SUFFIX):
            return [path]
    return [trial.home.command, "hook", "--tool", name]


def _privacy(trial: Trial) -> None:
    folders = [store.path for store in trial.home.stores()]
    holding = []
    for folder in (*folders, trial.project):
        for path in files_under(folder):
            if SECRET.encode() in files.read_bytes(path):
                holding.append(path)
    _expect(not holding, "private text reached " + ", ".join(holding))


def _recall(trial: Trial) -> None:
    fact = "Refunds need two approvals"
    trial.memory("add", fact)
    hits = trial.texts("recall", "refund approval")
    _expect(hits and hits[0] == fact, "recall missed a fact")
    pack = trial.memory("show", "pack")
    _expect(fact in pack, "the pack lacks a fact")


def _mcp(trial: Trial) -> None:
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "selftest", "version": "1"}}
    recall = {"name": "memory_recall", "arguments": {"query": "refunds"}}
    requests = [
        {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello},
        {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": recall},
    ]
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    answer = trial.run(trial.home.file("bin", "memory-mcp"), stdin=lines)
    _expect("two approvals" in answer, "the server did not recall a fact")


def _doctor(trial: Trial) -> None:
    trial.memory("doctor", worst_code=1)  # it warns of the model, which is left out, and of hooks that nobody approved


def _upgrade(trial: Trial) -> None:
    before = trial.texts("list")
    trial.memory("upgrade")
    trial.memory("rollback", "--confirm")
    _expect(trial.texts("list") == before, "facts changed")


def _uninstall(trial: Trial) -> None:
    own = manifest.recorded(trial.home)
    trial.memory("uninstall", "--confirm")
    written = [*own["files"], *own["fragments"], trial.home.command]
    left = [path for path in written if os.path.exists(path)]
    _expect(not left, "left behind: " + ", ".join(left))


STEPS: dict[str, Callable[[Trial], None]] = {
    "install": _install,
    "capture a prompt from each tool": _capture,
    "keep private text off the disk": _privacy,
    "add, recall and pack": _recall,
    "answer over MCP": _mcp,
    "doctor": _doctor,
    "upgrade and roll back": _upgrade,
    "uninstall": _uninstall,
}


def run() -> Iterator[tuple[str, str]]:
    """Each step's name and what went wrong in it, up to the first that fails."""
    with tempfile.TemporaryDirectory(prefix="silly-memory-selftest-") as folder:
        trial = Trial(folder)
        for name, step in STEPS.items():
            try:
                step(trial)
            except (SillyMemoryError, OSError) as error:
                yield name, str(error)
                return
            yield name, ""
