"""`.installed-artifacts.json`: what we own outside the home, so that nothing else is ever changed or removed."""

from __future__ import annotations

import json
import os
import re
from dataclasses import asdict, dataclass, field, replace

from silly_memory import tools
from silly_memory.install import hook_settings
from silly_memory.install.hook_settings import Fragment
from silly_memory.install.plan import digest, on_disk
from silly_memory.store.home import Home, user_home
from silly_memory.system import files, jsonl, shells
from silly_memory.tools import approvals, templates
from silly_memory.tools.wiring import Wiring

FILE = ".installed-artifacts.json"
VERSION = 2
EDITABLE = (".md", ".mdc", ".toml")  # rules, skills and policies; shims and plugins are always ours to rewrite


@dataclass
class Manifest:
    build: str = ""
    python: str = ""
    shell: bool = True
    statusline: bool = False
    tools: dict[str, str] = field(default_factory=dict)  # name: the config folder that it was wired in
    files: dict[str, dict[str, str]] = field(default_factory=dict)  # path: {sha256, tool}
    fragments: dict[str, Fragment] = field(default_factory=dict)
    blocks: dict[str, str] = field(default_factory=dict)  # a shell's start-up file: our block in it
    folders: list[str] = field(default_factory=list)  # those that we made

    def text(self) -> str:
        record: jsonl.Record = {"version": VERSION, "user": user_home(), **asdict(self)}
        for fragment in record["fragments"].values():
            del fragment["allowed"]  # `load` reads them from the settings file, where the user may remove any
        return json.dumps(record, indent=2) + "\n"

    def owns(self, path: str) -> bool:
        """Whether the file is still as we wrote it."""
        if path not in self.files:
            return False
        return digest(on_disk(path)) == self.files[path]["sha256"]

    def wiring(self, name: str) -> Wiring:
        """A tool stays in its folder, even when the variable that named the folder is not set now."""
        wiring = tools.load(name).wiring()
        folder = self.tools.get(name, "")
        if os.path.isdir(folder) and folder not in (wiring.folder, wiring.unread_folder):
            return _moved(wiring, folder)
        return wiring


def file_entry(data: bytes | None, tool: str) -> dict[str, str]:
    """What `Manifest.files` holds for a file with this content."""
    return {"sha256": str(digest(data)), "tool": tool}


def _moved(wiring: Wiring, folder: str) -> Wiring:
    def move(path: str) -> str:
        if path.startswith(wiring.folder + os.sep):
            return folder + path.removeprefix(wiring.folder)
        return path

    shim = move(wiring.shim)
    old_command = json.dumps(shells.program(wiring.shim))[:-1]  # arguments may follow
    new_command = json.dumps(shells.program(shim))[:-1]
    hooks_text = json.dumps(wiring.hooks).replace(old_command, new_command)
    return replace(
        wiring,
        folder=folder,
        skills=move(wiring.skills),
        shim=shim,
        hooks=json.loads(hooks_text),
        settings=move(wiring.settings),
        files={move(path): name for path, name in wiring.files.items()},
    )


def programs(wiring: Wiring) -> list[str]:
    """The tool's shim or plugin."""
    found = []
    for path in (wiring.shim, *wiring.files):
        if path and not path.endswith(EDITABLE):
            found.append(path)
    return found


def rendered(wiring: Wiring, home: Home) -> dict[str, str]:
    """The text of the tool's rule, plugin and skills."""
    sources = dict(wiring.files)
    for skill in templates.SKILLS:
        path = os.path.join(wiring.skills, skill, "SKILL.md")
        sources[path] = f"skills/{skill}.md"
    return {path: templates.render(name, command=home.command) for path, name in sources.items()}


def is_marked(path: str) -> bool:
    return bool(re.search(rb"(?i)silly.memory", files.read_bytes(path)))


def recorded(home: Home) -> jsonl.Record:
    return jsonl.read_state(home.file(FILE))


def load(home: Home) -> Manifest:
    record = recorded(home)
    try:
        version = record.pop("version", None)
        manifest = _parse(record) if version == VERSION else _parse_version_one(record)
    except (TypeError, KeyError, AttributeError):
        manifest = Manifest()
    for name in tools.TOOLS:
        if name not in manifest.tools:
            _discover(manifest, home, name)
        _find_rules_for_reading(manifest, home, name)
    return manifest


def _find_rules_for_reading(manifest: Manifest, home: Home, name: str) -> None:
    wiring = manifest.wiring(name)
    rules = approvals.reading_rules(name, wiring.folder, home.command).entries
    if rules and (fragment := manifest.fragments.get(wiring.settings)):
        fragment.allowed = [rule for rule in rules if rule not in (fragment.theirs or ())]
        fragment.allowed = hook_settings.as_found(wiring.settings, fragment).allowed


def _parse(record: jsonl.Record) -> Manifest:
    if record.pop("user") != user_home():
        return Manifest()  # the home was copied here, and the paths are another account's
    fragments = {}
    for path, fields in record.pop("fragments").items():
        fragments[path] = Fragment(**fields)
    return Manifest(fragments=fragments, **record)


def _parse_version_one(record: jsonl.Record) -> Manifest:
    wirings = [tools.load(name).wiring() for name in tools.TOOLS]
    folders = tuple(wiring.folder + os.sep for wiring in wirings)
    entries = {}
    for path, entry in record["files"].items():
        if path.startswith(folders):
            tool = entry.get("tool") or ""
            entries[path] = {"sha256": entry["sha256"], "tool": tool}
    return Manifest(files=entries)


def _discover(manifest: Manifest, home: Home, name: str) -> None:
    """Take in wiring that 1.0 left, or whose record was lost, even with the whole home."""
    wiring = manifest.wiring(name)
    found = _our_programs(manifest, home, name, wiring)
    if not found:
        return
    manifest.tools[name] = wiring.folder
    rules = approvals.reading_rules(name, wiring.folder, home.command)
    for path, text in (rendered(wiring, home) | rules.files).items():
        if on_disk(path) == os.fsencode(text):
            found.append(path)
    for path in found:
        manifest.files.setdefault(path, file_entry(on_disk(path), name))
    if wiring.settings:
        assumed = Fragment(wiring.shim, wiring.hooks, wiring.defaults)
        manifest.fragments[wiring.settings] = hook_settings.as_found(wiring.settings, assumed)


def _our_programs(manifest: Manifest, home: Home, name: str, wiring: Wiring) -> list[str]:
    """Those that run this home's command; for a tool that is on record, any that bear our mark."""
    paths = programs(wiring)
    is_in_manifest = any(path in manifest.files for path in paths)
    is_on_record = name in home.settings["tools"] or is_in_manifest
    found = []
    for path in paths:
        if (is_on_record and is_marked(path)) or _names_command(path, home.command):
            found.append(path)
    return found


def _names_command(path: str, command: str) -> bool:
    if not os.access(path, os.R_OK):
        return False
    if path.endswith(".cmd"):
        spellings = [f'"{shells.batch_path(command)}"']
    else:
        spellings = [f"={shells.program(command)}\n", f" {shells.program(command)} ", json.dumps(command)]
    data = files.read_bytes(path)
    return any(spelling.encode(errors="surrogateescape") in data for spelling in spellings)
