"""All that we put outside the home. Install, rollback and uninstall each name the footprint they want."""

from __future__ import annotations

import os
from dataclasses import asdict, dataclass, field, replace

from silly_memory.errors import SillyMemoryError
from silly_memory.install import hook_settings, manifest, shell
from silly_memory.install.hook_settings import Fragment
from silly_memory.install.manifest import EDITABLE, Manifest
from silly_memory.install.plan import Plan, missing_folders
from silly_memory.store.home import Home
from silly_memory.system import files, jsonl, shells
from silly_memory.system.permissions import is_writable, mode_of
from silly_memory.tools import templates
from silly_memory.tools.approvals import ReadingRules
from silly_memory.tools.wiring import Wiring


@dataclass
class OwnFile:
    tool: str
    text: str
    mode: int | None = None

    @property
    def data(self) -> bytes:
        return self.text.encode(errors="surrogateescape")


@dataclass
class Footprint:
    files: dict[str, OwnFile] = field(default_factory=dict)
    fragments: dict[str, Fragment] = field(default_factory=dict)
    blocks: dict[str, str] = field(default_factory=dict)

    def record(self) -> jsonl.Record:
        """The rules for reading stand apart, where an earlier version that is asked to roll back passes over them."""
        record = asdict(self)
        record["allowed"] = {path: fields.pop("allowed") for path, fields in record["fragments"].items()}
        return record

    @classmethod
    def of(cls, record: jsonl.Record) -> Footprint:
        footprint = cls(blocks=record["blocks"])
        for path, fields in record["files"].items():
            footprint.files[path] = OwnFile(**fields)
        for path, fields in record["fragments"].items():
            footprint.fragments[path] = Fragment(**fields, allowed=record.get("allowed", {}).get(path, []))
        return footprint

    def add_tool(self, name: str, wiring: Wiring, home: Home, python: str, statusline: bool) -> None:
        for path, text in manifest.rendered(wiring, home).items():
            self.files[path] = OwnFile(name, text)
        if wiring.shim:
            text = templates.render(f"hook{shells.SCRIPT_SUFFIX}", command=home.command, python=python, tool=name)
            self.files[wiring.shim] = OwnFile(name, text, mode=0o755)
        if wiring.settings:
            fragment = Fragment(wiring.shim, wiring.hooks, wiring.defaults)
            if statusline and wiring.statusline:
                program = shells.program(home.command)
                fragment.statusline = {"type": "command", "command": f"{program} statusline"}
            self.fragments[wiring.settings] = fragment

    def allow(self, name: str, wiring: Wiring, rules: ReadingRules) -> None:
        """After `add_tool`."""
        for path, text in rules.files.items():
            self.files[path] = OwnFile(name, text)
        if rules.entries:
            self.fragments[wiring.settings].allowed = rules.entries

    def allows(self, wiring: Wiring, rules: ReadingRules) -> ReadingRules:
        """The rules for reading that this footprint has, where `rules` would go."""
        fragment = self.fragments.get(wiring.settings)
        present = {path: self.files[path].text for path in rules.files if path in self.files}
        return ReadingRules(fragment.allowed if fragment else [], present)

    def keep_tool(self, name: str, wiring: Wiring, found: Footprint) -> None:
        """Take in the tool's part of another footprint."""
        for path, file in found.files.items():
            if file.tool == name:
                self.files[path] = file
        if wiring.settings in found.fragments:
            self.fragments[wiring.settings] = found.fragments[wiring.settings]


def observe(installed: Manifest) -> Footprint:
    """The footprint as it is on disk, without the rules and skills that the user has made their own."""
    found = Footprint(blocks=blocks_on_disk(installed))
    for path, entry in installed.files.items():
        is_always_ours = os.path.isfile(path) and not path.endswith(EDITABLE)
        if is_always_ours or installed.owns(path):
            text = files.read_bytes(path).decode(errors="surrogateescape")
            found.files[path] = OwnFile(entry["tool"], text, mode_of(path))
    for path, fragment in installed.fragments.items():
        found.fragments[path] = hook_settings.as_found(path, fragment)
    return found


def blocks_on_disk(installed: Manifest) -> dict[str, str]:
    found = {}
    for path in (*installed.blocks, *shell.startup_files()):
        if block := shell.block_in(path):
            found[path] = block
    return found


def converge(plan: Plan, installed: Manifest, wanted: Footprint) -> Manifest:
    """Plan the way from what is installed to `wanted`, and return the manifest that would then be true.

    A shim is there before any entry names it, and stays until none does.
    """
    owned = {}
    for path, file in wanted.files.items():
        if _put_file(plan, installed, path, file):
            owned[path] = file
    fragments = _put_fragments(plan, installed, wanted)
    still_named = {fragment.shim for fragment in fragments.values()}
    for path in sorted(installed.files):
        if path not in wanted.files and path not in still_named:
            _remove_file(plan, installed, path, wanted)
    blocks = _put_blocks(plan, installed, wanted)
    plan.spare_folders.update(installed.folders)
    entries = {}
    for path, file in owned.items():
        entries[path] = manifest.file_entry(plan.read(path), file.tool)
    folders = _folders_made(installed, [*owned, *fragments])
    return replace(installed, files=entries, fragments=fragments, blocks=blocks, folders=folders)


def _folders_made(installed: Manifest, paths: list[str]) -> list[str]:
    """Those from earlier installs that are still there, and those that writing `paths` will make."""
    folders = {folder for folder in installed.folders if os.path.isdir(folder)}
    for path in paths:
        folders.update(missing_folders(path))
    return sorted(folders)


def check(installed: Manifest, wanted: Footprint) -> None:
    """Raise if `wanted` could not be written beside what is installed."""
    plan = Plan()
    for path, file in wanted.files.items():
        _put_file(plan, installed, path, file)
    for path, fragment in wanted.fragments.items():
        _put_fragment(plan, installed, path, fragment)
    plan.check()


def _put_file(plan: Plan, installed: Manifest, path: str, file: OwnFile) -> bool:
    """Returns whether the file will be ours."""
    has_other_text = plan.read(path) not in (None, file.data)
    if has_other_text and not _owned(installed, path):
        if path.endswith(EDITABLE):
            plan.notes.append(f"Left {path} alone: it has your own text. Delete it and install again to get ours.")
            return False
        if path not in installed.files and not manifest.is_marked(path):
            raise SillyMemoryError(f"{path} belongs to another program; rename it and run again")
    plan.write(path, file.data, file.mode)
    return True


def _owned(installed: Manifest, path: str) -> bool:
    """Under any name, since tools may share a folder through a link."""
    real = os.path.realpath(path)
    its_names = [name for name in installed.files if os.path.realpath(name) == real]
    return any(installed.owns(name) for name in its_names)


def _remove_file(plan: Plan, installed: Manifest, path: str, wanted: Footprint) -> None:
    if os.path.realpath(path) in map(os.path.realpath, wanted.files):
        return
    if installed.owns(path) and not os.path.islink(path):
        plan.remove(path)
        if os.path.basename(path) == "SKILL.md":
            plan.spare_folders.add(os.path.dirname(path))  # 1.0 did not record the folders that it made
        if path.endswith(".py"):
            plan.remove_tree(os.path.join(os.path.dirname(path), "__pycache__"))
    elif os.path.exists(path):
        plan.notes.append(f"Left {path}: you changed it.")


def _put_fragments(plan: Plan, installed: Manifest, wanted: Footprint) -> dict[str, Fragment]:
    """Returns the fragments that will be there. A file that cannot be read or changed keeps the one that it has."""
    staying = {os.path.realpath(path) for path in wanted.fragments}
    leaving = {}
    for path, old in installed.fragments.items():
        if os.path.realpath(path) not in staying:
            leaving[path] = Fragment(old.shim)
    kept = {}
    for path, new in (leaving | wanted.fragments).items():
        try:
            written = _put_fragment(plan, installed, path, new)
            if path not in leaving:
                kept[path] = written
        except (SillyMemoryError, OSError) as error:
            kept[path] = installed.fragments.get(path, new)
            if new != kept[path]:
                plan.notes.append(f"Left our hooks as they were: {error}.")
    return kept


def _put_fragment(plan: Plan, installed: Manifest, path: str, new: Fragment) -> Fragment:
    old = installed.fragments.get(path)
    if old is None:
        old = Fragment(new.shim, theirs=hook_settings.names(path))
    their_rules = [rule for rule in hook_settings.allowed_in(hook_settings.read(path)) if rule not in old.allowed]
    new = replace(new, theirs=old.theirs, allowed=[rule for rule in new.allowed if rule not in their_rules])
    hook_settings.put(plan, path, new, old)
    return new


def _put_blocks(plan: Plan, installed: Manifest, wanted: Footprint) -> dict[str, str]:
    """Returns the blocks that will be there."""
    paths = [*wanted.blocks, *blocks_on_disk(installed)]
    blocks = {}
    for path in dict.fromkeys(paths):
        if block := _put_block(plan, path, wanted.blocks):
            blocks[path] = block
    return blocks


def _put_block(plan: Plan, path: str, blocks: dict[str, str]) -> str:
    """Returns the block that the file will hold. A read-only file is no reason to stop, as hooks need no shell."""
    wanted = _block_for(path, blocks)
    if not os.path.exists(path) or is_writable(path):
        shell.set_block(plan, path, wanted)
        return wanted
    present = shell.block_in(path)
    if wanted and present != wanted:
        plan.notes.append(f"{path} is read-only; add this to it yourself:\n{wanted.rstrip()}")
    elif present and not wanted:
        plan.notes.append(f"{path} is read-only; remove our block from it yourself.")
    return present


def _block_for(path: str, blocks: dict[str, str]) -> str:
    for name, text in blocks.items():
        if os.path.realpath(name) == os.path.realpath(path):
            return text
    return ""
