"""Measures `relate` on the model-labelled pairs and on every pair of the bank in this folder."""

from __future__ import annotations

import argparse
import itertools
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parents[1] / "src"))

from silly_memory.learn.compare.relation import CONFLICTS, REPEATS, REPLACES, UNRELATED, relate  # noqa: E402

Pair = tuple[str, str, str]
Similarity = Callable[[str, str], "float | None"]


def lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#")]


def pairs(path: Path) -> list[Pair]:
    """Rows of (label, older, newer). A file without labels is a bank, in which no fact bears on another."""
    rows = lines(path)
    if not rows[0].startswith("["):
        return [(UNRELATED, old, new) for old, new in itertools.permutations(rows, 2)]
    found, label = [], ""
    for row in rows:
        if row.startswith("["):
            label = row.strip("[]")
        else:
            old, new = row.split(" | ")
            found.append((label, old, new))
    return found


def cosines(model: str, rows: list[Pair]) -> Similarity:
    from sentence_transformers import SentenceTransformer

    texts = sorted({text for _, old, new in rows for text in (old, new)})
    vectors = dict(zip(texts, SentenceTransformer(model).encode(texts, normalize_embeddings=True)))
    return lambda old, new: float(vectors[old] @ vectors[new])


def report(title: str, rows: list[Pair], similarity: Similarity, show: bool) -> None:
    print(title)
    counts: dict[str, Counter[str]] = {}
    for label, old, new in rows:
        verdict = relate(old, new, similarity(old, new))
        counts.setdefault(label, Counter())[verdict] += 1
        if show and verdict != label:
            print(f"    {label} taken as {verdict}: {old} | {new} ({similarity(old, new)})")
    for label, found in counts.items():
        cells = ", ".join(f"{verdict} {found[verdict]}" for verdict in (REPLACES, REPEATS, CONFLICTS, UNRELATED))
        total = sum(found.values())
        print(f"  {label}: {found[label] / total:.2f} of {total} ({cells})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(HERE.glob("*.txt")))
    parser.add_argument("--model", help="all-MiniLM-L6-v2, as a folder or a name, to measure with similarity too")
    parser.add_argument("--show", action="store_true", help="print each pair that is not judged as labelled")
    options = parser.parse_args()
    for path in options.files:
        rows = pairs(path)
        report(f"{path.name}, without similarity", rows, lambda old, new: None, options.show and not options.model)
        if options.model:
            report(f"{path.name}, with similarity", rows, cosines(options.model, rows), options.show)


if __name__ == "__main__":
    main()
