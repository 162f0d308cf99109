"""Helpers for driving the product as its users do."""

import json
import os
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

import pytest

from silly_memory.system import shells

ROOT = Path(__file__).resolve().parent.parent
ON_WINDOWS = sys.platform == "win32"
SHIM = f"silly-memory-hook{shells.SCRIPT_SUFFIX}"


def posix_only(what):
    return pytest.mark.skipif(ON_WINDOWS, reason=f"POSIX only: {what}")


class Result(namedtuple("Result", "code out err")):
    @property
    def json(self):
        return json.loads(self.out)


def shared(*parts):
    """A path in the reference material beside the checkout; the test skips without it."""
    path = ROOT.parent.joinpath("shared", *parts)
    if not path.exists():
        pytest.skip(f"../shared/{'/'.join(parts)} is absent")
    return path


def write_program(path, source):
    """A Python program that the system can start by the name `path`."""
    path.write_text(f"#!{sys.executable}\n{source}")
    path.chmod(0o755)
    if ON_WINDOWS:
        path.with_suffix(".cmd").write_text(f'@"{sys.executable}" -X utf8 "{path}" %*\r\n')


def git(folder, *words):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    done = subprocess.run(["git", *identity, "-C", folder, *words], check=True, capture_output=True, text=True)
    return done.stdout


def files_holding(folder, text):
    assert text.lower().strip("0123456789abcdef"), "a time or an id could hold this by chance"
    found = (path for path in Path(folder).rglob("*") if path.is_file())
    holding = (path for path in found if text.lower().encode() in path.read_bytes().lower())
    return sorted(path.relative_to(folder).as_posix() for path in holding)


class Machine:
    def __init__(self, pyz, home, python):
        self.file, self.home, self.python = pyz, home, python
        self.store = home / ".silly-memory"
        self.env = {"HOME": str(home), "LANG": "C.UTF-8", "SILLY_MEMORY_WORKER": "off"}
        self.env["PATH"] = f"{python.parent}:/usr/bin:/bin"
        if ON_WINDOWS:
            self.env.update({name: os.environ[name] for name in ("SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP")})
            self.env.update(USERPROFILE=str(home), PATH=f"{python.parent};{os.environ['PATH']}")

    @property
    def command(self):
        return self.store / "bin" / "memory"

    def run(self, *words, cwd=None, stdin="", check=True, **env):
        words = [str(word) for word in words]
        is_ours = os.path.basename(words[0]).startswith(("memory", "silly-memory"))
        done = subprocess.run(
            shells.command_line(*words) if is_ours else words,
            cwd=cwd or self.home,
            env={**self.env, **env},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        result = Result(done.returncode, done.stdout, done.stderr)
        assert not check or result.code == 0, result
        return result

    def pyz(self, *words, **options):
        return self.run(self.python, self.file, *words, **options)

    def install(self, *words, tools="claude-code,cursor", **options):
        self.pyz("install", "--tools", tools, *words, **options)
        return self

    def memory(self, *words, **options):
        return self.run(self.command, *words, **options)

    def project(self, name="app"):
        root = self.home / "work" / name
        root.mkdir(parents=True)
        git(root, "init", "-q", "-b", "main")
        return root

    def facts(self, root, status="active"):
        return [fact["text"] for fact in self.memory("list", "--status", status, "--json", cwd=root).json]

    def claude(self, root, event, session="s1", **fields):
        """Fire a Claude Code event at the installed shim, and return the context that it adds."""
        payload = json.dumps({"hook_event_name": event, "session_id": session, "cwd": str(root), **fields})
        shim = self.home / ".claude" / "hooks" / SHIM
        out = self.run(shim, cwd=root, stdin=payload, CLAUDE_PROJECT_DIR=str(root)).out
        return json.loads(out or "{}").get("hookSpecificOutput", {}).get("additionalContext", "")


class Agent:
    def __init__(self, cli, root):
        self.cli, self.root = cli, root
        self.rule = root / ".claude" / "rules" / "_memory-context.md"

    def reply(self, payload, tool="claude-code"):
        return json.loads(self.cli("hook", "--tool", tool, stdin=json.dumps(payload)).out or "{}")

    def fire(self, event, session="s1", tool="claude-code", **fields):
        """Returns the context that the hook adds."""
        reply = self.reply({"hook_event_name": event, "session_id": session, "cwd": str(self.root), **fields}, tool)
        return reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    def start(self, session="new", source="startup", tool="claude-code"):
        return self.fire("SessionStart", session, tool, source=source)

    def prompt(self, text, session="s1"):
        return self.fire("UserPromptSubmit", session, prompt=text)

    def say(self, text, session="s1"):
        """A prompt, and the work that follows it."""
        self.prompt(text, session)
        self.cli("process")

    def turn(self, prompt, *notes, session="s1"):
        """A prompt whose reply ends with these notes, each given from after the words "Memory note"."""
        self.prompt(prompt, session)
        lines = "\n".join(f"Memory note{note}" for note in notes)
        self.fire("Stop", session, last_assistant_message=f"Done.\n\n{lines}")
        self.cli("process")

    def id_of(self, words):
        (found,) = [fact["id"] for fact in self.listed("all") if words in fact["text"]]
        return found

    def run(self, command, failed=False, session="s1", output=""):
        event = "PostToolUseFailure" if failed else "PostToolUse"
        return self.fire(event, session, tool_name="Bash", tool_input={"command": command}, error=output)

    def touch(self, path, name="Edit", session="s1"):
        return self.fire("PostToolUse", session, tool_name=name, tool_input={"file_path": str(self.root / path)})

    def add(self, text, *options):
        return self.cli("add", "--json", *options, "--", text).json["id"]

    def listed(self, status="active"):
        return self.cli("list", "--status", status, "--json").json

    def facts(self, status="active"):
        return [fact["text"] for fact in self.listed(status)]

    def events(self):
        return self.cli("show", "events", "--json").json
