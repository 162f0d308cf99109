"""Our entries in a settings file that we share with the user. All else in the file stays as it is."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from typing import Any

from silly_memory.errors import SillyMemoryError
from silly_memory.install.plan import Plan
from silly_memory.system import files, jsonl, shells
from silly_memory.system.permissions import is_writable
from silly_memory.system.text_file import TextFile
from silly_memory.tools.settings_files import commented_json, json_edits

Hooks = dict[str, list[Any]]
STATUS_LINE = "statusLine"
BLANK = "(blank)"  # in `Fragment.theirs`: the file held no JSON value
EMPTY_ALLOW = "permissions.allow"  # in `Fragment.theirs`: the file had that list, with nothing in it
LARGEST = 10_000_000  # bytes


@dataclass
class Fragment:
    shim: str  # a handler is ours if its command runs this file
    hooks: Hooks = field(default_factory=dict)
    defaults: jsonl.Record = field(default_factory=dict)
    statusline: jsonl.Record | None = None
    theirs: list[str] | None = None  # the keys, events and rules that the file had before us; None if we made it
    allowed: list[str] = field(default_factory=list)  # what we added to `permissions.allow`


def read(path: str, *, strict: bool = False) -> jsonl.Record:
    """`strict` refuses comments and trailing commas."""
    if os.path.isfile(path) and os.path.getsize(path) > LARGEST:
        raise SillyMemoryError(f"{path} is larger than {LARGEST:,} bytes; fix or move it")
    settings = commented_json.read_object(files.read_text(path), path, strict=strict)
    if not isinstance(settings.get("hooks", {}), dict):
        raise SillyMemoryError(f'{path}: "hooks" must be a JSON object; fix or move it')
    return settings


def save(plan: Plan, path: str, settings: jsonl.Record, *, was_blank: bool = False) -> None:
    """Only what differs is rewritten. A file that `was_blank` before us is blank again once nothing is left."""
    old = TextFile(path)
    text = json_edits.edited(old.text, settings)
    if was_blank and not settings:
        text = json_edits.without_object(text)
    plan.write(path, old.mark + text)


def ours(path: str, shim: str) -> Hooks:
    """Our entries as they stand in the file."""
    found = {}
    hooks = read(path).get("hooks", {})
    for event, entries in hooks.items():
        if not isinstance(entries, list):
            continue
        if our_entries := _only(entries, shim, path, our_side=True):
            found[event] = our_entries
    return found


def as_found(path: str, recorded: Fragment) -> Fragment:
    """The fragment with our entries as they stand, or as they were recorded if the file cannot be read now."""
    try:
        present = allowed_in(read(path))
        allowed = [rule for rule in recorded.allowed if rule in present]
        return replace(recorded, hooks=ours(path, recorded.shim), allowed=allowed)
    except (SillyMemoryError, OSError):
        return replace(recorded, allowed=[])


def names(path: str) -> list[str] | None:
    """What `Fragment.theirs` is for a file that we are about to edit for the first time."""
    if not os.path.lexists(path):
        return None
    settings = read(path)
    if os.path.exists(path) and commented_json.is_blank(files.read_text(path)):
        return [BLANK]
    hooks = settings.get("hooks", {})
    empty_events = [event for event in hooks if not hooks[event]]
    has_empty_allow = isinstance(settings.get("permissions"), dict) and settings["permissions"].get("allow") == []
    rules = [rule for rule in allowed_in(settings) if isinstance(rule, str) and "memory" in rule]
    return [*settings, *empty_events, *rules, *([EMPTY_ALLOW] if has_empty_allow else [])]


def allowed_in(settings: jsonl.Record) -> list[Any]:
    permissions = settings.get("permissions")
    allowed = permissions.get("allow") if isinstance(permissions, dict) else None
    return allowed if isinstance(allowed, list) else []


def put(plan: Plan, path: str, wanted: Fragment, installed: Fragment) -> None:
    """Replace the `installed` fragment by the `wanted` one, which may be empty."""
    plan.read(path)
    before = read(path)
    theirs = installed.theirs or []
    hooks = _merged(before.get("hooks", {}), wanted, path, theirs)
    settings = dict(before)
    for key, value in wanted.defaults.items():
        settings.setdefault(key, value)
    they_had_hooks = "hooks" in theirs
    if hooks or (they_had_hooks and "hooks" in before):
        settings["hooks"] = hooks
    else:
        settings.pop("hooks", None)
    # Hooks that the user has added to an object of our making still need the keys that came with it.
    needs_defaults = wanted.hooks or (hooks and not they_had_hooks)
    if not needs_defaults:
        for key in installed.defaults:
            if key not in theirs:
                settings.pop(key, None)
    _put_status_line(plan, path, settings, wanted, installed)
    _put_allowed(path, settings, wanted, installed)
    if not settings and _is_ours_to_remove(path, installed):
        plan.remove(path)
    elif settings != before:
        _check_writable(path)
        save(plan, path, settings, was_blank=BLANK in theirs)


def _is_ours_to_remove(path: str, installed: Fragment) -> bool:
    we_made_it = installed.theirs is None
    return we_made_it and not os.path.islink(path) and not _has_comments(path)


def _has_comments(path: str) -> bool:
    text = files.read_text(path)
    return commented_json.without_comments(text) != text


def _check_writable(path: str) -> None:
    if os.path.exists(path) and not is_writable(path):
        raise SillyMemoryError(f"{path} is read-only; make it writable and run again")


def _put_status_line(plan: Plan, path: str, settings: jsonl.Record, wanted: Fragment, installed: Fragment) -> None:
    is_their_own = settings.get(STATUS_LINE) not in (None, installed.statusline, wanted.statusline)
    if is_their_own:
        if wanted.statusline:
            plan.notes.append(f"Left your own status line in {path}.")
    elif wanted.statusline:
        settings[STATUS_LINE] = wanted.statusline
    elif installed.statusline:
        settings.pop(STATUS_LINE, None)


def _put_allowed(path: str, settings: jsonl.Record, wanted: Fragment, installed: Fragment) -> None:
    before = allowed_in(settings)
    rules = [rule for rule in before if rule in wanted.allowed or rule not in installed.allowed]
    rules += [rule for rule in wanted.allowed if rule not in before]
    if rules == before:
        return
    permissions = settings.get("permissions", {})
    if not isinstance(permissions, dict) or not isinstance(permissions.get("allow", []), list):
        raise SillyMemoryError(f'{path}: "permissions" must be an object with a list under "allow"; fix or move it')
    theirs = installed.theirs or []
    settings["permissions"] = {**permissions, "allow": rules}
    if not rules and EMPTY_ALLOW not in theirs:
        del settings["permissions"]["allow"]
    if not settings["permissions"] and "permissions" not in theirs:
        del settings["permissions"]


def _merged(hooks: jsonl.Record, wanted: Fragment, path: str, theirs: list[str]) -> jsonl.Record:
    every_event = dict(hooks)
    for event in wanted.hooks:
        every_event.setdefault(event, [])
    merged = {}
    for event, entries in every_event.items():
        if isinstance(entries, list):
            entries = _replaced(entries, wanted.hooks.get(event, []), wanted.shim, path)
        elif event in wanted.hooks:
            raise SillyMemoryError(f'{path}: "hooks" must hold a list for {event}; fix or move it')
        stays_if_empty = event in theirs or hooks.get(event) == []
        if entries != [] or stays_if_empty:
            merged[event] = entries
    return merged


def _replaced(entries: list[Any], wanted: list[Any], shim: str, path: str) -> list[Any]:
    """Ours keep their place, because a tool may remember the user's approval of a hook by its position."""
    place = len(entries)
    for number, entry in enumerate(entries):
        is_ours = not _only([entry], shim, path, our_side=False)
        if is_ours:
            place = number
            break
    others = _only(entries, shim, path, our_side=False)
    return [*others[:place], *wanted, *others[place:]]


def _only(entries: list[Any], shim: str, path: str, *, our_side: bool) -> list[Any]:
    """An entry is a handler, or a group of handlers that may hold both ours and the user's."""
    kept = []
    for entry in entries:
        if _is_group(entry):
            handlers = _only(entry["hooks"], shim, path, our_side=our_side)
            if handlers:
                kept.append({**entry, "hooks": handlers})
        elif _runs(entry, shim, os.path.dirname(path)) == our_side:
            kept.append(entry)
    return kept


def _is_group(entry: object) -> bool:
    if not isinstance(entry, dict):
        return False
    handlers = entry.get("hooks")
    return isinstance(handlers, list) and len(handlers) > 0


def _runs(handler: object, shim: str, folder: str) -> bool:
    if not isinstance(handler, dict):
        return False
    try:
        words = shells.split(str(handler.get("command")))
    except ValueError:
        return False
    for word in words:
        if os.path.basename(word) != os.path.basename(shim):
            continue
        expanded = os.path.expanduser(os.path.expandvars(word))
        path = os.path.join(folder, expanded)
        # A shim with our name in its own is ours in any folder, as in dotfiles brought from another machine.
        bears_our_name = "silly-memory" in os.path.basename(path)
        if bears_our_name or os.path.realpath(path) == os.path.realpath(shim):
            return True
    return False
