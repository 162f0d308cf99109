"""Peak memory of one `recall` from the installed file, by keyword and by meaning."""

import random
import sys
import tempfile
from pathlib import Path

from silly_memory.embed.packed import MODEL, WIDTH
from silly_memory.store.fact import digest
from silly_memory.store.home import Home
from silly_memory.store.vectors import Vectors
from tests.support import ROOT, Machine

# A child's peak counts its parent's memory at the fork, so a small interpreter stands between.
MEASURE = "import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2].ru_maxrss)"
MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10
QUESTION = "how do I get a failed release back to how it was?"
CASES = [("keyword", "service4242 retries", "auto"), ("meaning", QUESTION, "builtin"), ("meaning", QUESTION, "numpy")]


def fill(machine, root, count):
    """The vectors are random: their values do not change what a search holds in memory."""
    lines = [f"The service{number} worker retries job kind {number % 97}" for number in range(count)]
    machine.memory("add", "--lines", "--scope", "workspace", "-", cwd=root, stdin="\n".join(lines))
    rng = random.Random(0)
    some = [[rng.gauss(0, 1) for _ in range(WIDTH)] for _ in range(500)]
    (store,) = Home(str(machine.store)).project_stores()
    Vectors(store, MODEL).add((digest(line), rng.choice(some)) for line in lines)


def main(pyz=ROOT / "dist" / "silly-memory.pyz"):
    for count in (5_000, 50_000):
        with tempfile.TemporaryDirectory() as folder:
            machine = Machine(pyz, Path(folder).resolve(), Path(sys.executable)).install()
            root = machine.project()
            fill(machine, root, count)
            for name, query, asked in CASES:
                options = {"cwd": root, "MEMORY_EMBEDDING_BACKEND": asked}
                used = machine.memory("weights", "--json", **options).json["backend"]
                command = [machine.store / "bin" / "memory", "recall", query]
                peak = int(machine.run(sys.executable, "-I", "-S", "-c", MEASURE, *command, **options).out.split()[-1])
                print(f"{count:6,} facts, by {name}{f' ({used})' * (name == 'meaning')}: {peak / MEGABYTE:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
