"""A trained linear scorer for one or more outcomes.

Its file has three lines of tab-separated text (the scale and each outcome's bias, the outcomes, the features), and then
for each outcome a signed byte per feature.
"""

from __future__ import annotations

from silly_memory import resources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection


class Table:
    def __init__(self, data: bytes) -> None:
        *lines, weights = data.split(b"\n", 3)
        numbers, outcomes, names = (line.decode().split("\t") for line in lines)
        self._scale, *biases = map(float, numbers)
        self._places = dict(zip(names, range(len(names))))
        signed = memoryview(weights).cast("b")
        columns = [signed[start : start + len(names)].tolist() for start in range(0, len(signed), len(names))]
        self._outcomes = list(zip(outcomes, biases, columns))

    def scores(self, features: Collection[str]) -> dict[str, float]:
        """The log odds of each outcome. Each feature counts for less the more there are, known or not."""
        places = [place for place in map(self._places.get, features) if place is not None]
        scale = self._scale / len(features) ** 0.5
        return {name: bias + scale * sum(map(column.__getitem__, places)) for name, bias, column in self._outcomes}


_loaded: dict[str, Table] = {}


def table(name: str) -> Table:
    if name not in _loaded:
        _loaded[name] = Table(resources.read(f"weights/{name}.table"))
    return _loaded[name]
