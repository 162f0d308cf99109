"""install, upgrade, rollback and uninstall."""

from __future__ import annotations

import argparse
import os
import sys
from contextlib import nullcontext

from silly_memory import __version__, tools
from silly_memory.actions.handles import Home
from silly_memory.cli import first_steps, shared
from silly_memory.cli.commands import COMMANDS
from silly_memory.cli.export_import import summary
from silly_memory.errors import SillyMemoryError, UsageError
from silly_memory.install import engine, installer, journal, rollback, uninstall
from silly_memory.install.plan import Plan
from silly_memory.transfer import bundles

TOOL_CHOICES = ", ".join(tools.TOOLS)


def _tool_names(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",") if name.strip()]
    for name in names or [text]:
        if name not in tools.TOOLS:
            raise argparse.ArgumentTypeError(f"{name!r} is not a tool; choose from {TOOL_CHOICES}")
    return names


def _dry_run_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="list the changes and write nothing")


def _wiring_options(parser: argparse.ArgumentParser) -> None:
    switch = argparse.BooleanOptionalAction
    which = f"wire these, not every tool that is found: {TOOL_CHOICES}"
    parser.add_argument("--tools", type=_tool_names, metavar="A,B", help=which)
    parser.add_argument("--mcp", action=switch, help="give each project the MCP server (off at first)")
    parser.add_argument("--shell", action=switch, help="put `memory` on the PATH of new terminals (on at first)")
    parser.add_argument("--statusline", action=switch, help="show a badge where you have no status line (off at first)")
    parser.add_argument("--no-torch", action="store_true", help="never load sentence-transformers")
    _dry_run_option(parser)
    first_steps.options(parser)


def _request(args: argparse.Namespace, upgrade: bool = False, from_version: str = "") -> installer.InstallRequest:
    return installer.InstallRequest(
        commands=list(COMMANDS),
        tools=args.tools,
        mcp=args.mcp,
        shell=args.shell,
        statusline=args.statusline,
        allow_reading=args.allow_reading,
        no_torch=args.no_torch,
        upgrade=upgrade,
        from_version=from_version,
    )


def install_options(parser: argparse.ArgumentParser) -> None:
    _wiring_options(parser)
    parser.add_argument(
        "--import", dest="bundle", metavar="BUNDLE", help="then merge this export and relink its projects"
    )


def run_install(args: argparse.Namespace) -> None:
    with nullcontext() if args.bundle is None else bundles.opened(args.bundle) as other:
        _install(args, _request(args), other)


def upgrade_options(parser: argparse.ArgumentParser) -> None:
    _wiring_options(parser)
    parser.add_argument("--from-version", default="", metavar="VERSION", help="the old version, if VERSION is wrong")
    parser.add_argument("--rollback", action="store_true", help="the same as `memory rollback`")
    _rollback_options(parser)


def run_upgrade(args: argparse.Namespace) -> int | None:
    if args.rollback:
        return run_rollback(args)
    if args.target or args.exact:
        raise UsageError("--target and --exact go with --rollback")
    request = _request(args, upgrade=True, from_version=args.from_version)
    _install(args, request)
    return None


def _install(args: argparse.Namespace, request: installer.InstallRequest, imported: Home | None = None) -> None:
    home = Home()
    if args.dry_run:
        _preview_install(home, request)
        if imported:
            print(f"Would import {args.bundle}")
        return
    job = installer.run(home, request, shared.note)
    print(f"Installed silly-memory {__version__} in {home.path}")
    if job.backup:
        print(f"Backup {job.backup.number} is {job.backup.path}; `memory rollback --confirm` returns to it.")
    _print_lines(_wired(job))
    _print_lines(job.plan.notes)
    if imported:
        print(f"\n{summary(bundles.take_in(Home(), imported, relink=True, mappings={}))}")
    first_steps.finish(args, request, job)


def _preview_install(home: Home, request: installer.InstallRequest) -> None:
    job = installer.prepare(home, request)
    if job.backup:
        installed = engine.version(home) or "the home"
        print(f"Would back up {installed} to {job.backup.path}")
    _preview(home, job.plan)
    print(f"Would then compile and try out silly-memory {__version__}, and remove older builds. Nothing was written.")


def _print_lines(lines: list[str]) -> None:
    for line in lines:
        print(line)


def _title(tool_name: str) -> str:
    return tools.load(tool_name).TITLE


def _wired(job: installer.Installation) -> list[str]:
    lines = []
    for name, folder in job.manifest.tools.items():
        lines.append(f"Wired {_title(name)} in {folder}")
    if not lines:
        lines.append(f"No agent tool was found. Name yours with `install --tools`: {TOOL_CHOICES}.")
    for path in job.manifest.blocks:
        lines.append(f"Shell helpers load from {path}")
    return lines


def _preview(home: Home, plan: Plan) -> None:
    """One line for each file, but one for a whole build."""
    if journal.is_pending(home):
        print("Would first undo an interrupted run, so the list may differ.")
    lib = os.path.realpath(home.file("lib")) + os.sep
    lines = []
    for path in plan.changes:
        shown = _build_or_file(path, lib)
        line = f"Would {plan.verb(path)} {shown}"
        if line not in lines:
            lines.append(line)
    _print_lines(lines or ["No file would change."])
    _print_lines(plan.notes)


def _build_or_file(path: str, lib: str) -> str:
    """The folder of the build that the file belongs to, or else the file itself."""
    if not path.startswith(lib):
        return path
    name, separator, _ = path.removeprefix(lib).partition(os.sep)
    return lib + name + separator


def _rollback_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--confirm", action="store_true", help="roll back; without it the changes are only listed")
    parser.add_argument("--target", type=shared.positive, metavar="N", help="the backup's number (default: the newest)")
    parser.add_argument(
        "--exact", action="store_true", help="return memory to the backup too; deleted facts stay deleted"
    )


def rollback_options(parser: argparse.ArgumentParser) -> None:
    _rollback_options(parser)
    _dry_run_option(parser)


def run_rollback(args: argparse.Namespace) -> int | None:
    home = Home()
    if args.dry_run or not args.confirm:
        planned = rollback.prepare(home, args.target, args.exact)
        print(f"Would return to {_destination(planned)}")
        _preview(home, planned.plan)
        return _unconfirmed(args, "roll back")
    if job := rollback.run(home, args.target, args.exact, shared.note):
        print(f"Returned to {_destination(job)}")
        memory = "Memory is as it was then." if args.exact else "Memory is kept."
        if os.path.isdir(job.discard):
            memory += f" A copy of the home as it was until now is in {job.discard}"
        print(memory)
        _print_lines(job.plan.notes)
    return None


def _destination(job: rollback.Rollback) -> str:
    version = job.version or "no program"
    return f"{version}, from {job.backup.path}"


def _unconfirmed(args: argparse.Namespace, action: str) -> int:
    if args.dry_run:
        return 0
    shared.note(f"Nothing was changed. Add --confirm to {action}.")
    return UsageError.exit_code


def uninstall_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--confirm", action="store_true", help="uninstall; without it the changes are only listed")
    _dry_run_option(parser)
    parser.add_argument(
        "--remove-shell", "--remove-zsh-helper", action="store_true", help="also remove the shell block"
    )
    parser.add_argument("--remove-backups", action="store_true", help="also delete the backups beside the home")
    parser.add_argument("--remove-cache", action="store_true", help="also delete the model")
    extent = parser.add_mutually_exclusive_group()
    extent.add_argument("--tools", type=_tool_names, metavar="A,B", help="only unwire these tools")
    extent.add_argument("--purge", action="store_true", help="also delete all memory, once you type the home's path")


def run_uninstall(args: argparse.Namespace) -> int | None:
    home = Home()
    request = uninstall.UninstallRequest(
        tools=args.tools,
        shell=args.remove_shell,
        backups=args.remove_backups,
        cache=args.remove_cache,
        purge=args.purge,
    )
    if args.dry_run or not args.confirm:
        planned = uninstall.prepare(home, request)
        _preview(home, planned.plan)
        for tree in planned.trees:
            print(f"Would delete {tree}")
        return _unconfirmed(args, "uninstall")
    if args.purge:
        _confirm_purge(home)
    job = uninstall.run(home, request, shared.note)
    print(_farewell(home, request, job))
    _print_lines(job.plan.notes)
    for tree in job.trees:
        print(f"Deleted {tree}")
    return None


def _farewell(home: Home, request: uninstall.UninstallRequest, job: uninstall.Removal) -> str:
    if not job.plan.changes:
        return "Nothing of ours was installed."
    if request.tools:
        titles = ", ".join(map(_title, request.tools))
        return f"Unwired {titles}."
    if request.purge:
        return "Uninstalled."
    return f"Uninstalled. Your memory stays in {home.path}; install again to use it."


def _confirm_purge(home: Home) -> None:
    shared.note(f"This deletes all memory and its backups for good. To go on, type {home.path}")
    typed = sys.stdin.readline().strip()
    if typed.rstrip(os.sep) != home.path:
        raise SillyMemoryError("that is not the home's path; nothing was changed")
