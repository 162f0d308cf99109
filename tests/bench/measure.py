"""A throwaway installation, and what its commands cost."""

import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
from collections import namedtuple
from pathlib import Path

from silly_memory.system import interpreters
from tests.support import ROOT, Machine, Result

# A child's peak counts its parent's memory at the fork, so a small interpreter stands between.
WATCH = """import os, sys
_, status, used = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print("", used.ru_utime + used.ru_stime, used.ru_maxrss, end="", file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))"""
Cost = namedtuple("Cost", "seconds megabytes result")
MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


@contextlib.contextmanager
def installed(tools="claude-code,cursor", python=None):
    """Yields the machine and a project on it."""
    with tempfile.TemporaryDirectory() as folder:
        machine = Machine(
            ROOT / "dist" / "silly-memory.pyz", Path(folder).resolve(), python or Path(interpreters.lasting())
        )
        yield machine, machine.install(tools=tools).project()


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def bare_starts(machine, action, runs=25):
    """The median time of `action` over that of an empty interpreter, the two interleaved."""
    pairs = [
        (seconds(action), seconds(lambda: machine.run(machine.python, "-I", "-S", "-c", "pass"))) for _ in range(runs)
    ]
    return statistics.median(a for a, _ in pairs) / statistics.median(b for _, b in pairs)


def cost(machine, *command, cwd=None, stdin="", **env):
    """CPU time and peak memory of one run, with the processes that it waited for."""
    words = [machine.python, "-I", "-S", "-c", WATCH, *command]
    options = {"cwd": cwd or machine.home, "env": {**machine.env, **env}, "input": stdin, "encoding": "utf-8"}
    done = subprocess.run(words, capture_output=True, check=False, **options)
    err, cpu, peak = done.stderr.rsplit(" ", 2)
    return Cost(float(cpu), int(peak) / MEGABYTE, Result(done.returncode, done.stdout, err))


def peak_megabytes(machine, *command, **options):
    _, megabytes, result = cost(machine, *command, **options)
    assert result.code == 0, result
    return megabytes


def add_facts(machine, root, count):
    """Returns the facts' text."""
    lines = [f"The service{number} worker retries job kind {number % 97}" for number in range(count)]
    machine.memory("add", "--lines", "--scope", "workspace", "-", cwd=root, stdin="\n".join(lines))
    return lines
