"""Writing the files that `silly_memory.learn.extract.table` reads."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from training.corpus import HERE

WEIGHTS = HERE.parent / "weights"


def write_table(name: str, names: Sequence[str], rows: np.ndarray) -> None:
    rows = rows.reshape(len(names), -1)
    scale = float(f"{np.abs(rows).max() / 127:.4g}")
    small = np.round(rows / scale).clip(-127, 127).astype(np.int8)
    used = small.any(axis=1)
    header = f"{rows.shape[1]} {scale}\n" + "\t".join(name for name, kept in zip(names, used) if kept) + "\n"
    (WEIGHTS / f"{name}.table").write_bytes(header.encode() + small[used].tobytes())
