"""Bringing a rule up at the moment that its `before` mark names, once for each session and subagent."""

from __future__ import annotations

import os

from silly_memory.pack import guard_list
from silly_memory.privacy import paths
from silly_memory.store.index import mentions
from silly_memory.system import files, native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.pack.guard_list import Entry
    from silly_memory.store.fact import Fact
    from silly_memory.store.home import Home
    from silly_memory.store.project import Project
    from silly_memory.tools.call import Call

HELD_BACK = (
    "silly-memory held this command back so that you see the user's standing wishes about it first. Nothing has run. "
    "Follow them, unless the user now asks otherwise. If the command is still right, run it again: "
    "it is held back only once."
)
ABOUT_FILES = "The user's standing wishes about such files (the present prompt outranks them):"
OFFERED = "offered:"  # before an id in the session's file; a bare id has held a command back
LONGEST_COMMAND = 1_000_000
LONGEST_SEARCH_FOR_FILES = 1000
LONGEST_QUOTE = 150
SAME_OPTIONS = {"--force": "-f", "--recursive": "-r"}
SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "bun")  # in which `run test` is `test`


def for_command(home: Home, call: Call) -> list[Entry]:
    """The guards of any project that name this command and are new to the session. Nearly always there are none."""
    line = call.command[:LONGEST_COMMAND]
    lower = line.lower()
    likely = [entry for entry in guard_list.read(home, guard_list.COMMANDS) if _may_name(entry[2], lower)]
    if not likely:
        return []
    from silly_memory.system import command_lines

    told = _told(home, call)
    commands = list(command_lines.commands(line))
    return [entry for entry in likely if entry[1] not in told and names_any(entry[2], commands)]


def hold_back(project: Project, call: Call, entries: list[Entry]) -> tuple[str, str]:
    """The reason for the model and a line for the user, or nothing if the command may go on."""
    from silly_memory.pack import pack_text
    from silly_memory.store.log import helped

    rules = [rule for rule in _rules(project, entries) if not rule.folder or _works_in(project, call, rule.folder)]
    if not rules:
        return "", ""
    _note(project.home, call, [rule.id for rule in rules])  # if this fails the command runs, or it never would
    lines = [pack_text.fact_line(rule) for rule in rules]
    reason = pack_text.shrunk("\n".join([HELD_BACK, *lines]), pack_text.OFFER_BYTES)
    helped.add(project.store, "held back", size=pack_text.size(reason))
    quoted = pack_text.start_of(lines[0].removeprefix("- "), LONGEST_QUOTE)
    more = f" (and {len(rules) - 1} more)" if len(rules) > 1 else ""
    return reason, f"silly-memory held a command back once, to bring up your rule: {quoted}{more}"


def for_files(project: Project, call: Call) -> str:
    """The rules about the files that a tool has just read or edited."""
    entries = guard_list.read(project.home, guard_list.FILES)
    if not entries:
        return ""
    cwd = _cwd(call)
    named = [*call.edited, *call.read, *mentions.paths(call.command[:LONGEST_SEARCH_FOR_FILES])]
    touched = [_relative(project, cwd, path) for path in named]
    told = _told(project.home, call)
    fresh = [entry for entry in entries if told.isdisjoint((entry[1], OFFERED + entry[1]))]
    matching = [entry for entry in fresh if _covers_any(entry[2], touched)]
    if not matching:
        return ""
    from silly_memory.pack import pack_text
    from silly_memory.store.log import helped

    rules = []
    for rule in _rules(project, matching):
        inside = [path for path in touched if _lies_in(path, rule.folder)]
        if any(_covers_any(pattern, inside) for pattern in guard_list.patterns(rule.before, guard_list.FILES)):
            rules.append(rule)
    if not rules:
        return ""
    _note(project.home, call, [OFFERED + rule.id for rule in rules])
    text = pack_text.under_heading(ABOUT_FILES, [pack_text.fact_line(rule) for rule in rules])
    helped.add(project.store, "offered", len(rules), pack_text.size(text))
    return text


def start_anew(home: Home, call: Call) -> None:
    """A compaction drops what the session was told."""
    files.remove(_told_file(home, call))


def _rules(project: Project, entries: list[Entry]) -> list[Fact]:
    """Those that hold in this project today. The list may be behind the index."""
    from silly_memory.store import lookup

    if not project.home.settings["guards"]:
        return []
    listed = dict.fromkeys((store_id, fact_id) for store_id, fact_id, _ in entries)
    rules = {}
    for index in lookup.as_indexed(project):
        for store_id, fact_id in listed:
            fact = index.get(fact_id) if store_id == index.store.id else None
            if fact and fact.status == "active" and fact.before and not fact.has_ended():
                rules[fact.id] = fact
    return list(rules.values())


def _told_file(home: Home, call: Call) -> str:
    name = f"{call.session}_{call.agent}" if call.agent else call.session
    return home.file(guard_list.FOLDER, guard_list.TOLD, files.safe_name(name))


def _told(home: Home, call: Call) -> set[str]:
    return set(files.read_words(_told_file(home, call)))


def _note(home: Home, call: Call, marks: list[str]) -> None:
    path = _told_file(home, call)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    files.append(path, f"{' '.join(marks)}\n".encode())


def _may_name(pattern: str, lower_line: str) -> bool:
    """Settles most commands without reading them as a shell would."""
    plain = [word for word in pattern.lower().split() if word.isalpha() and word != "run"]
    return all(word in lower_line for word in plain)


def names_any(pattern: str, commands: list[list[str]]) -> bool:
    """Whether one of the commands has the pattern's program, its other words next, and its options anywhere."""
    from silly_memory.system.command_lines import program, simple_commands

    for name, *wanted in simple_commands(pattern.strip("\"'"))[-1:]:
        for first, *given in commands:
            if program(first) == program(name) and _has_arguments(program(name), given, wanted):
                return True
    return False


def _has_arguments(program: str, given: list[str], wanted: list[str]) -> bool:
    from silly_memory.system.command_lines import operands

    if "--help" in given or not _options(wanted) <= _options(given):
        return False
    if program in SCRIPT_RUNNERS:
        given = [word for word in given if word != "run"]
        wanted = [word for word in wanted if word != "run"]
    for pattern in (word for word in wanted if not word.startswith("-")):
        places = (place for place in operands(given) if _is_word(pattern, given[place]))
        place = next(places, None)
        if place is None:
            return False
        given = given[place + 1 :]
    return True


def _is_word(pattern: str, word: str) -> bool:
    if "*" not in pattern:
        return pattern.removeprefix("./") == word.removeprefix("./")
    from fnmatch import fnmatchcase

    return fnmatchcase(word, pattern)


def _options(arguments: list[str]) -> set[str]:
    """`-rf` is `-r` and `-f`, and `--message=x` is `--message` too."""
    found = set()
    for word in arguments:
        if word.startswith("--"):
            name, _, _ = word.partition("=")
            found.update([SAME_OPTIONS[name]] if name in SAME_OPTIONS else [name, word])
        elif word.startswith("-") and word[1:].isalpha():
            found.update(f"-{letter}" for letter in word[1:])
        elif word.startswith("-"):
            found.add(word)
    return found


def _works_in(project: Project, call: Call, folder: str) -> bool:
    """Whether the command runs in the folder, moves there or names something in it."""
    from silly_memory.system.command_lines import simple_commands

    cwd = _cwd(call)
    for name, *arguments in simple_commands(call.command[:LONGEST_COMMAND]):
        if name in ("cd", "pushd") and arguments:
            cwd = os.path.normpath(os.path.join(cwd, os.path.expanduser(arguments[-1])))
        elif any(_lies_in(_relative(project, cwd, word.rpartition("=")[2]), folder) for word in [name, *arguments]):
            return True
    return False


def _cwd(call: Call) -> str:
    return paths.resolved(native.usual_form(call.cwd or call.folder))


def _relative(project: Project, cwd: str, path: str) -> str:
    whole = os.path.join(cwd, native.usual_form(path))
    return native.within(os.path.normpath(whole), project.root)


def _lies_in(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def _covers_any(pattern: str, touched: list[str]) -> bool:
    """Patterns are read as those of the denylist are, with the project's root as the top folder."""
    return any(paths.denied(f"/{path}", [pattern.removeprefix("./")], "") for path in touched)
