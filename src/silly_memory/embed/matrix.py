"""Vector times matrix on Python's big integers, the widest arithmetic that a bare interpreter has.

A row of the matrix is one integer with a 24-bit lane per column, so one addition adds a whole row.
The vector is rounded to small whole numbers, and rows whose numbers have the same size are added
up first and multiplied once: little more than one pass over each row, where multiplying takes two.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence

from silly_memory.embed.packed import ZERO

LANE = 3
HALF = 1 << (8 * LANE - 1)

# The mean size of a rounded element. With up to 1,600 rows no lane can overflow: 127 * 1600 * 40.5 < HALF.
LEVELS = 40


class Matrix:
    def __init__(self, cells: bytes, columns: int) -> None:
        """`cells` holds the rows one after another, each value as a byte above ZERO."""
        self.columns = columns
        self.ones = int.from_bytes(b"\1\0\0" * columns, "little")
        self.signs = self.ones * HALF
        size = columns * LANE
        lanes = bytearray(len(cells) * LANE)
        lanes[::LANE] = cells
        self.rows = [int.from_bytes(lanes[start : start + size], "little") for start in range(0, len(lanes), size)]

    def times(self, vector: Sequence[float]) -> tuple[Sequence[int], float]:
        """The product as whole numbers, and what one of them is worth."""
        step = sum(map(abs, vector)) / (len(vector) * LEVELS) or 1.0
        levels = [(value / step + 0.5).__floor__() for value in vector]
        total = self._weighted_sum(levels) - ZERO * sum(levels) * self.ones
        return self._unpack(total), step / 256

    def _weighted_sum(self, levels: list[int]) -> int:
        groups: dict[int, int] = {}
        for level, row in zip(levels, self.rows):
            if level > 0:
                groups[level] = groups[level] + row if level in groups else row
            elif level:
                groups[-level] = groups.get(-level, 0) - row
        return sum([level * group for level, group in groups.items()])

    def _unpack(self, total: int) -> Sequence[int]:
        """Each lane becomes the top three bytes of a signed word, and so 256 times its value."""
        lanes = ((total + self.signs) ^ self.signs).to_bytes(self.columns * LANE, "little")
        words = bytearray(self.columns * 4)
        for byte in range(LANE):
            words[byte + 1 :: 4] = lanes[byte::LANE]
        return array("i", words)
