"""A trained table of weights: one row of signed bytes for each named feature.

The file is a line with the row width and the scale, a line of tab-separated names, and then the rows.
"""

from __future__ import annotations

from silly_memory import resources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

BIAS = "<bias>"


class Table:
    def __init__(self, data: bytes) -> None:
        header, names, rows = data.split(b"\n", 2)
        width, scale = header.split()
        self._width = int(width)
        self._scale = float(scale)
        self._rows = memoryview(rows).cast("b")
        self._start = dict(zip(names.decode().split("\t"), range(0, len(rows), self._width)))

    def __contains__(self, name: str) -> bool:
        return name in self._start

    def row(self, name: str) -> list[float]:
        start = self._start[name]
        return [weight * self._scale for weight in self._rows[start : start + self._width]]

    def total(self, features: Iterable[str]) -> list[float]:
        """The bias plus the rows of the features that the table knows."""
        starts = [start for start in map(self._start.get, (BIAS, *features)) if start is not None]
        rows = [self._rows[start : start + self._width] for start in starts]
        return [sum(column) * self._scale for column in zip(*rows)]


_loaded: dict[str, Table] = {}


def table(name: str) -> Table:
    if name not in _loaded:
        _loaded[name] = Table(resources.read(f"weights/{name}.table"))
    return _loaded[name]
