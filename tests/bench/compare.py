"""Cost of comparing statements, in bare Python starts and in microseconds."""

import itertools
import resource
import subprocess
import sys
import time

from tests.support import ROOT
from training.pairs.evaluate import HERE, lines, relate

FIRST_USE = "from silly_memory.learn.compare.relation import relate; relate('we use npm', 'we use pnpm')"


def processor_time():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def seconds(work, repeats=1):
    def once():
        start = processor_time()
        work()
        return processor_time() - start

    return min(once() for _ in range(repeats))


def start(code):
    command = [sys.executable, "-I", "-S", "-c", f"import sys; sys.path.insert(0, {str(ROOT / 'src')!r}); {code}"]
    return seconds(lambda: subprocess.run(command, check=True), repeats=10)


def main():
    print(f"first comparison, with imports and tables: {start(FIRST_USE) / start('pass'):.1f} bare starts")
    facts = lines(HERE / "bank.txt")
    relate("we use npm", "we use pnpm")
    reading = seconds(lambda: [relate(fact, "we use pnpm") for fact in facts]) / len(facts)
    pairs = list(itertools.permutations(facts, 2))
    comparing = seconds(lambda: [relate(old, new) for old, new in pairs]) / len(pairs)
    print(f"a pair with one unread statement: {reading * 1e6:.0f} us; with both read: {comparing * 1e6:.0f} us")
