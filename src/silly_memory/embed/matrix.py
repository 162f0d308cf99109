"""Vector times matrix on Python's big integers, the widest arithmetic that a bare interpreter has.

A row of the matrix is one integer with a 24-bit lane per column, so one addition adds a whole row.
The vector is rounded to whole levels. From the largest size of level down, rows are added to a running
sum (or taken from it, where the level is negative), and the running sum is added to the total once per
size. So a row costs one addition and no multiplication.
"""

from __future__ import annotations

import math
from array import array
from collections import defaultdict
from collections.abc import Sequence
from operator import mul

from silly_memory.embed.packed import ZERO

LANE = 3
HALF = 1 << (8 * LANE - 1)

# The mean size of a level. With up to 1,600 rows no lane can overflow: 127 * 1600 * 40.5 < HALF.
LEVELS = 40


class Matrix:
    def __init__(self, cells: bytes, columns: int) -> None:
        """`cells` holds the rows one after another, each value as a byte above ZERO."""
        self.columns = columns
        self.ones = int.from_bytes(b"\1\0\0" * columns, "little")
        self.signs = self.ones * HALF
        self.rows = []
        lanes = bytearray(columns * LANE)
        for start in range(0, len(cells), columns):
            lanes[::LANE] = cells[start : start + columns]
            self.rows.append(int.from_bytes(lanes, "little"))

    def times(self, vector: Sequence[float]) -> tuple[Sequence[int], float]:
        """The product as whole numbers, and what one of them is worth."""
        floor, gain = math.floor, len(vector) * LEVELS / (sum(map(abs, vector)) or 1.0)
        groups = defaultdict(list)
        for value, row in zip(vector, self.rows):
            groups[floor(value * gain + 0.5)].append(row)
        offset = ZERO * sum(map(mul, groups, map(len, groups.values())))
        return self._unpack(_weighted_sum(groups) + (HALF - offset) * self.ones), 1 / (256 * gain)

    def _unpack(self, total: int) -> Sequence[int]:
        """Each lane, HALF above its value, becomes the top three bytes of a signed word: 256 times that value."""
        lanes = (total ^ self.signs).to_bytes(self.columns * LANE, "little")
        words = bytearray(self.columns * 4)
        for byte in range(LANE):
            words[byte + 1 :: 4] = lanes[byte::LANE]
        return array("i", words)


def _weighted_sum(groups: dict[int, list[int]]) -> int:
    sizes = sorted({*map(abs, groups)} - {0}, reverse=True)
    running = total = 0
    for size, below in zip(sizes, [*sizes[1:], 0]):
        for row in groups.get(size, ()):
            running += row
        for row in groups.get(-size, ()):
            running -= row
        total += running if size - below == 1 else running * (size - below)
    return total
