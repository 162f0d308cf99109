"""Cold `status` and `doctor` against a bare start, with five tools: `python -m tests.bench.doctor [FILE]`."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from silly_memory import tools
from silly_memory.setup.engine import interpreter
from tests.support import ROOT, Machine

FACTS, RUNS = 5000, 15
BUDGETS = {"status": 8, "doctor": 40}


def seconds(machine, root, *command):
    start = time.perf_counter()
    machine.run(*command, cwd=root, check=False)
    return time.perf_counter() - start


def main(pyz=ROOT / "dist" / "silly-memory.pyz"):
    with tempfile.TemporaryDirectory() as folder:
        machine = Machine(Path(pyz).resolve(), Path(folder).resolve(), Path(interpreter()))
        root = machine.install(tools=",".join(tools.TOOLS)).project()
        lines = (f"The unit{number} worker retries exports for tenant t{number * 7919}" for number in range(FACTS))
        machine.memory("add", "--lines", "--scope", "workspace", "-", cwd=root, stdin="\n".join(lines))
        commands = {name: [machine.store / "bin" / "memory", name] for name in BUDGETS}
        commands["bare"] = [machine.python, "-I", "-S", "-c", "pass"]
        rounds = [{name: seconds(machine, root, *words) for name, words in commands.items()} for _ in range(RUNS)]
    median = {name: statistics.median(times[name] for times in rounds) for name in commands}
    for name, budget in BUDGETS.items():
        ratio = median[name] / median["bare"]
        print(f"{name}, {FACTS:,} facts: {1000 * median[name]:.0f} ms, {ratio:.1f} bare starts (budget {budget})")


if __name__ == "__main__":
    main(*sys.argv[1:])
