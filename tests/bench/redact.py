"""Cost of `redact` on ordinary lines, and its growth on dense input."""

import time
import timeit

from silly_memory.privacy.redact import redact
from tests.support import ROOT

DENSE = ("key ", "password=a1b2c3 ", "://a:b@", "<private>", "ghp_", 'token="\\')


def seconds(texts):
    return min(timeit.repeat(lambda: [redact(text) for text in texts], timer=time.process_time, repeat=3, number=1))


def main():
    facts = (ROOT / "tests" / "recall" / "data" / "facts.txt").read_text("utf-8").splitlines() * 450
    print(f"{len(facts):,} facts: {seconds(facts):.2f} s")
    for unit in DENSE:
        print(f"four times as much {unit!r}: {seconds([unit * 20_000]) / seconds([unit * 5000]):.1f} times the time")
