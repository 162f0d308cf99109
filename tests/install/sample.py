"""A small build, other people's settings, and 1.0's wiring, for the tests of install and its kin."""

import hashlib
import json
import os
import zipfile
from pathlib import Path

from silly_memory.install.engine import Build

MINE = {"model": "x", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}
ANSWERS = """
import json, sys

def main():
    print(json.dumps({"probe": sys.argv[-1]}) if sys.argv[1] == "hook" else NAME)
"""


def use_build(monkeypatch, letter="a", code=ANSWERS, model=None):
    """Make install copy a package of three files, which says its name and answers probes."""
    package = {"__init__.py": "", "precompiled.py": "def use(): pass", "cli.py": f"NAME = {letter!r}\n{code}"}
    build = Build(letter * 16, {name: text.encode() for name, text in package.items()})
    monkeypatch.setattr(Build, "running", lambda: build)
    monkeypatch.setattr(Build, "model", lambda self: model)


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, (str, bytes)) else json.dumps(content, indent=2) + "\n"
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def read(path):
    return json.loads(Path(path).read_bytes())


def picture(folder, without=()):
    """Every file's mode and bytes, and every folder, by relative path."""
    found = {}
    for path in Path(folder).rglob("*"):
        name = str(path.relative_to(folder))
        if not any(part in name for part in ("__pycache__", *without)):
            found[name] = (path.stat().st_mode, path.read_bytes()) if path.is_file() else path.is_symlink()
    return found


def commands(settings, event):
    entries = read(settings)["hooks"][event]
    return [handler["command"] for entry in entries for handler in entry.get("hooks", [entry])]


def backups_in(user_home):
    return sorted(user_home.glob(".silly-memory.upgrade-backup-*"), key=lambda path: int(path.name.split("-")[3]))


def version_one(user_home):
    """A machine as 1.0's installer left it, beside a hook of the user's own."""
    home, claude, cursor = user_home / ".silly-memory", user_home / ".claude", user_home / ".cursor"
    script = '#!/bin/bash\npython3 "${SILLY_MEMORY_HOME:-$HOME/.silly-memory}/bin/memory" hook\n'
    own = {
        claude / "hooks" / "silly-memory-hook.sh": script,
        cursor / "hooks" / "memory-hook.sh": script,
        claude / "rules" / "memory-recall.md": "The old rule\n",
        claude / "skills" / "add-memory" / "SKILL.md": "The old skill\n",
        claude / "skills" / "add-memory" / "examples.md": "Old examples\n",
        cursor / "rules" / "memory-recall.mdc": "The old rule\n",
    }
    for path, text in own.items():
        os.chmod(write(path, text), 0o755 if path.suffix == ".sh" else 0o644)
    listed = {str(p): {"sha256": hashlib.sha256(t.encode()).hexdigest(), "kind": "file"} for p, t in own.items()}
    write(home / ".installed-artifacts.json", {"version": 1, "files": listed, "fragments": {}})
    ours = {"hooks": [{"type": "command", "command": "~/.claude/hooks/silly-memory-hook.sh"}]}
    after_tools = [{"matcher": "Edit|Write", **ours}, {"matcher": "Bash", **ours}]
    write(
        claude / "settings.json",
        {**MINE, "hooks": {"Stop": [*MINE["hooks"]["Stop"], ours], "PostToolUse": after_tools}},
    )
    write(cursor / "hooks.json", {"version": 1, "hooks": {"stop": [{"command": "./hooks/memory-hook.sh"}]}})
    write(user_home / ".zshrc", "# >>> silly-memory >>>\nsource ~/.silly-memory/memory.zsh\n# <<< silly-memory <<<\n")
    write(home / "config.json", {"tools": ["cursor", "claude-code"], "mcp": False, "events_max_lines": 5000})
    write(home / "VERSION", "1.0.0\n")
    for name in ("bin/memory", "lib/memory_system/cli.py", "tests/test_old.py", "memory.zsh", "README.md"):
        write(home / name, "# 1.0\n")
    write(home / "_global" / "memory-bank" / "profile.md", "# Profile\n")
    write(home / "_global" / "memory-bank" / "conventions.md", "# conventions\n\n- Commits are signed\n")
    home.chmod(0o700)


def rebuilt(pyz, target, with_model=False, **edits):
    """Another build: each keyword names a member by the end of its name, and gives an (old, new) pair."""
    with zipfile.ZipFile(pyz) as source, zipfile.ZipFile(target, "w") as archive:
        for name in (name for name in source.namelist() if with_model or not name.startswith("model/")):
            data = b"f" * 16 if name == "BUILD" else source.read(name)
            for old, new in (pair for ending, pair in edits.items() if name.endswith(ending)):
                assert old.encode() in data
                data = data.replace(old.encode(), new.encode())
            archive.writestr(name, data)
    return target
