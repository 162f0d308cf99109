"""Every command, hook, MCP tool and API call, cold, at 5,000 facts and 50,000 turns and at ten times that."""

import argparse
import itertools
import json
import re
import shlex
import shutil
import sys
import tempfile
from collections import namedtuple
from pathlib import Path

from silly_memory.cli.commands import COMMANDS
from silly_memory.system import interpreters
from tests.bench import homes, measure
from tests.support import ROOT, SHIM, Machine, git

RUNS, LONG_SECONDS = 3, 1.5  # a row's best run counts; a long one is run once
QUERY = " ".join(homes.WORDS[rank] for rank in (30, 900, 7000))
# In a row, <fact> is another stored fact each time, <new> a new statement and <batch> the batch that `after` printed.
# `after` is run first, and is not timed.
Row = namedtuple("Row", "name words stdin after runs", defaults=("", "", RUNS))


def command(line, name=None, **more):
    return Row(name or line, ["<memory>", *shlex.split(line)], **more)


def hook(name, event, *arguments, **fields):
    payload = {"hook_event_name": event, "session_id": "<session>", "cwd": "<root>", **fields}
    return Row(f"hook: {name}", ["<shim>", *arguments], json.dumps(payload))


def before_a_command(which, line):
    return hook(f"before a command {which}", "PreToolUse", "guard", tool_name="Bash", tool_input={"command": line})


def mcp(tool, **arguments):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
    calls = [("initialize", hello), ("tools/call", {"name": tool, "arguments": arguments})]
    lines = (json.dumps({"jsonrpc": "2.0", "id": name, "method": name, "params": given}) for name, given in calls)
    return Row(f"mcp: {tool}", ["<server>"], "\n".join(lines))


def api(call):
    code = f"import sys; sys.path.insert(0, '<lib>'); from silly_memory import Memory; Memory().{call}"
    return Row(f"api: {call.partition('(')[0]}", ["<python>", "-I", "-S", "-c", code])


FILLING = [
    command("ingest", runs=1),
    command("add --lines --scope workspace -", "add --lines", stdin="<lines>", runs=1),
]
ROWS = [
    command("process", "process, nothing waiting", after="process"),
    hook("session start", "SessionStart", source="startup"),
    hook("prompt", "UserPromptSubmit", prompt="why does this fail? <new>"),
    hook("edit", "PostToolUse", tool_name="Edit", tool_input={"file_path": f"<root>/{homes.FILES[0]}"}),
    hook("command", "PostToolUse", tool_name="Bash", tool_input={"command": "pytest -q"}),
    before_a_command("with no guard", "ls"),
    before_a_command("that no guard is about", "ls")._replace(after="add --before 'git push' 'Run the tests first'"),
    before_a_command("that is held back", "git push")._replace(after="add --before 'git push' 'Run the tests first'"),
    hook("prompt that says to remember", "UserPromptSubmit", prompt="remember that <new>"),
    hook(
        "1 MB of output with private text",
        "PostToolUseFailure",
        tool_name="Bash",
        tool_input={"command": "make"},
        error="<private>a word</private>\n" + "compiling one more part of the program\n" * 26_000,
    ),
    hook("end of a turn", "Stop", last_assistant_message="Done.\n\nMemory note: <new>."),
    command("process", "process, after those hooks", runs=1),
    *map(command, ["status", "statusline", "workspaces", "paths", "config", "handoff", "why", "learn-status"]),
    command("recall '<query>'", "recall"),
    command("recall '<query>' --in facts", "recall --in facts"),
    command("recall '<query>' --in history", "recall --in history"),
    command("context '<query>'", "context"),
    command("bench <cases>", "bench"),
    *map(command, ["get <fact>", "inspect <fact>", "list", "tasks", "show pack", "show bank", "show events"]),
    *map(command, ["timeline", "timeline <file>", "recap", "recap 'last month'", "graph connected <fact>"]),
    *map(command, ["graph path <fact> <fact>", "view --out <out>", "review --list", "prune-review --dry-run"]),
    *map(command, ["add '<new>'", "edit <fact> '<new>'", "pin <fact>", "archive <fact>", "tasks add '<new>'"]),
    command("restore <same>", "restore <fact>", after="archive <fact>"),
    *map(command, ["daily '<new>'", "share <fact>", "graduate <fact> --to AGENTS.md --confirm", "profile-sync"]),
    *map(command, ["delete <fact> --confirm", "delete <fact> <fact> <fact> --confirm"]),
    command("recall '<query>'", "recall, first after a delete", after="delete <fact> --confirm", runs=1),
    command("distill --next"),
    command("distill --save <batch>", after="distill --next --json"),
    command("tidy --next"),
    command("tidy --save <batch>", after="tidy --next --json"),
    command("ingest", "ingest, nothing new"),
    mcp("memory_recall", query="<query>"),
    mcp("memory_tasks"),
    mcp("memory_add", text="<new>"),
    mcp("memory_get", id="<fact>"),
    mcp("memory_update", id="<fact>", text="<new>"),
    mcp("memory_forget", id="<fact>"),
    mcp("memory_timeline", anchor="<file>"),
    mcp("memory_graph", id="<fact>"),
    mcp("memory_status"),
    *map(
        api,
        [
            "recall('<query>')",
            "recap('last month')",
            "context('<query>')",
            "tasks()",
            "add('<new>')",
            "forget('<fact>')",
        ],
    ),
    *map(command, ["render", "observe", "reflect --force", "worker", "reindex", "weights", "agents"]),
    command("off", after="on"),
    command("on", after="off"),
    command("export --out <bundle>", runs=1),
    command("import <bundle> --confirm-import YES-IMPORT", "import, nothing new", runs=1),
    command("sync --remote <remote>", "sync, the first", runs=1),
    command("sync", "sync, no changes"),
    command("sync", "sync, one new fact", after="add '<new>'"),
    command("link shop", runs=1),
    *map(command, ["mcp-config generic", "doctor", "doctor --deep", "install"]),
    *(command(line, runs=1) for line in ["selftest", "upgrade", "rollback --confirm", "uninstall --confirm"]),
]
TIMED_ELSEWHERE = {"hook", "embed"}  # through the shim above, and by the benchmark `encoder`


class Trial:
    """An installation with one project, on which rows are run."""

    def __init__(self, pyz, folder, scale):
        self.machine = Machine(pyz, folder, Path(interpreters.lasting()))
        self.root, self.scale, self.numbers = folder / "work" / "app", scale, itertools.count()
        self.ids, self.last_id, self.batch = [], "", ""

    def fact(self):
        self.ids = self.ids or [fact["id"] for fact in self.machine.memory("list", "--json", cwd=self.root).json][::7]
        self.last_id = self.ids.pop()
        return self.last_id

    def filled(self, text):
        home, store = self.machine.home, self.machine.store
        values = {
            "fact": self.fact,
            "same": lambda: self.last_id,
            "new": lambda: "The {} {} waits for the {} {}".format(*homes.WORDS[500 + 4 * next(self.numbers) :]),
            "session": lambda: f"live{next(self.numbers)}",
            "lines": lambda: homes.fact_lines(self.scale),
            "lib": lambda: max((store / "lib").glob("?" * 16), key=lambda path: path.stat().st_mtime),
            "batch": self.batch,
            "query": QUERY,
            "file": homes.FILES[0],
            "root": self.root,
            "python": self.machine.python,
            "memory": self.machine.command,
            "server": store / "bin" / "memory-mcp",
            "shim": home / ".claude" / "hooks" / SHIM,
            "out": home / "page.html",
            "bundle": home / "bundle.tgz",
            "remote": home / "remote.git",
            "cases": home / "cases.jsonl",
        }

        def value(match):
            found = values.get(match[1], match[0])
            return str(found() if callable(found) else found)

        return re.sub(r"<(\w+)>", value, text)

    def once(self, row):
        if row.after:
            out = self.machine.memory(*shlex.split(self.filled(row.after)), cwd=self.root, check=False).out
            self.batch = json.loads(out)["batch"] if out.startswith("{") else ""
        words = [self.filled(word) for word in row.words]
        return measure.cost(self.machine, *words, cwd=self.root, stdin=self.filled(row.stdin))

    def report(self, row):
        """Prints and returns the row's bare starts and megabytes; None if it failed."""
        costs = [self.once(row)]
        while len(costs) < row.runs and costs[0].seconds < LONG_SECONDS:
            costs.append(self.once(row))
        best = min(costs)
        bare = min(measure.cost(self.machine, self.machine.python, "-I", "-S", "-c", "pass") for _ in range(RUNS))
        failure = next(filter(None, (_failure(row, cost.result) for cost in costs)), "")
        figures = f"{best.seconds:8.3f} s {best.seconds / bare.seconds:8.1f} starts {best.megabytes:6.0f} MB"
        print(f"{row.name:46}{f'FAILED: {failure}' if failure else figures}", flush=True)
        return None if failure else (best.seconds / bare.seconds, best.megabytes)


def _failure(row, result):
    warns = row.name.startswith("doctor") and result.code == 1  # of the model, if the build lacks it
    if (result.code and not warns) or re.search(r'"(isError": ?true|error": ?\{)', result.out):
        return (result.err or result.out).strip()[-200:]
    return ""


def run(options, folder, scale):
    trial = Trial(options.pyz.resolve(), folder, scale)
    print(f"\n{homes.FACTS * scale:,} facts and {homes.TURNS * scale:,} turns: CPU time, and peak memory", flush=True)
    if options.copy:
        shutil.copytree(options.copy, folder, dirs_exist_ok=True, symlinks=True)
    trial.machine.install("--no-shell").memory("config", "mcp_extra_tools", "true")
    rows = [row for row in ROWS if re.search(options.only, row.name)]
    if not options.copy:
        homes.write_commits(trial.machine.project(), scale)
        homes.write_transcripts(folder, trial.root, scale)
        rows = FILLING + rows
    git(folder, "init", "-q", "--bare", "remote.git")
    (folder / "cases.jsonl").write_text(json.dumps({"query": QUERY, "expect": [homes.WORDS[7000]]}))
    if options.copy:
        trial.machine.memory("process", cwd=trial.root)
    figures = {row.name: trial.report(row) for row in rows}
    size = sum(path.stat().st_size for path in trial.machine.store.glob("[0-9a-f]" * 16 + "/**/*"))
    print(f"the project's store takes {size / 1e6:.0f} MB")
    return figures


def print_table(usual, larger, times):
    """As docs/performance.md has it."""
    print(
        f"\n| | Bare starts | Peak MB | Bare starts, {times} times the size | Peak MB | Growth |\n" + "|---" * 6 + "|"
    )
    for name in (name for name in usual if usual[name] and larger[name]):
        (starts, peak), (more_starts, more_peak) = usual[name], larger[name]
        cells = [f"{number:,.{int(number < 10)}f}" for number in (starts, peak, more_starts, more_peak)]
        print(f"| `{name}` | {' | '.join(cells)} | {more_starts / starts:.1f} |")


def main(words=()):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="PATTERN", help="run the rows whose names match")
    parser.add_argument("--scale", type=int, nargs="+", default=[1, 10], metavar="N", help="times the usual size")
    parser.add_argument("--pyz", type=Path, default=ROOT / "dist" / "silly-memory.pyz")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in this new folder, and leave it")
    parser.add_argument("--copy", type=Path, metavar="DIR", help="start from a copy of a kept home")
    options = parser.parse_args(words)
    if untimed := set(COMMANDS) - TIMED_ELSEWHERE - {row.words[1] for row in ROWS if row.words[1:]}:
        print(f"no row for: {', '.join(sorted(untimed))}")
    figures = []
    for scale in options.scale[: 1 if options.keep or options.copy else None]:
        with tempfile.TemporaryDirectory() as temporary:
            folder = (options.keep or Path(temporary)).resolve()
            folder.mkdir(parents=True, exist_ok=True)
            figures.append(run(options, folder, scale))
    if len(figures) > 1:
        print_table(figures[0], figures[-1], options.scale[-1] // options.scale[0])
    if not all(all(found.values()) for found in figures):
        sys.exit("some rows failed")


if __name__ == "__main__":
    main(sys.argv[1:])
