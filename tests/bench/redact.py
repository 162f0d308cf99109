"""Cost of `redact` on ordinary lines, and its growth on dense input."""

from silly_memory.privacy.redact import redact
from tests.bench.compare import seconds, start
from training.pairs.evaluate import HERE, lines

DENSE = ("key ", "password=a1b2c3 ", "://a:b@", "<private>", "ghp_", 'token="\\')


def main():
    print(f"import: {start('import silly_memory.privacy.redact') / start('pass'):.2f} bare starts")
    facts = lines(HERE / "bank.txt") * 250
    print(f"{len(facts)} facts: {seconds(lambda: [redact(fact) for fact in facts], repeats=3):.2f} s")
    for unit in DENSE:
        small, large = (seconds(lambda text=unit * count: redact(text), repeats=3) for count in (5000, 20000))
        print(f"four times as much {unit!r}: {large / small:.1f} times the time")
