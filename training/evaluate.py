"""Score the shipped extractor on marked-up prompts. Run as `PYTHONPATH=src python -m training.evaluate`."""

from __future__ import annotations

import argparse
from datetime import date
from pathlib import Path

from silly_memory.learn.extract.hint import worth_asking
from silly_memory.learn.extract.prompts import extract
from silly_memory.learn.extract.statement import Statement
from training.corpus import HERE, Prompt, load

SAID_ON = date(2026, 3, 4)


def found(prompt: Prompt, sure: bool) -> list[Statement]:
    """What was extracted; from a lasting prompt, only what matches a label."""
    statements = [statement for statement in extract(prompt.text, SAID_ON) if statement.sure or not sure]
    return [statement for statement in statements if not prompt.labels or prompt.verdict(statement.text)]


def figures(prompts: list[Prompt]) -> dict[str, tuple[int, int]]:
    """Each figure as a count and what it is out of."""
    lasting = [prompt for prompt in prompts if prompt.labels]
    others = [prompt for prompt in prompts if not prompt.labels]
    outcomes = {
        "lasting: fact": [found(prompt, sure=True) for prompt in lasting],
        "lasting: fact or candidate": [found(prompt, sure=False) for prompt in lasting],
        "lasting: agent asked": [worth_asking(prompt.text) for prompt in lasting],
        "others: fact": [found(prompt, sure=True) for prompt in others],
        "others: fact or candidate": [found(prompt, sure=False) for prompt in others],
        "others: agent asked": [worth_asking(prompt.text) for prompt in others],
    }
    return {name: (sum(map(bool, results)), len(results)) for name, results in outcomes.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted((HERE / "held-out").glob("*.txt")))
    parser.add_argument("--misses", action="store_true", help="also print each prompt that was judged wrongly")
    args = parser.parse_args()
    for path in args.files:
        prompts = load(path)
        print(path.name)
        for name, (count, total) in figures(prompts).items():
            print(f"  {name:28}{count:4} of {total:<5}{count / max(total, 1):6.1%}")
        for prompt in prompts if args.misses else []:
            if bool(found(prompt, sure=True)) != bool(prompt.labels):
                print("  missed" if prompt.labels else "  junk  ", repr(prompt.text))


if __name__ == "__main__":
    main()
