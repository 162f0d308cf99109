"""MiniLM in pure Python."""

from __future__ import annotations

import math
from array import array
from collections.abc import Sequence
from itertools import repeat
from operator import add, mul

from silly_memory.embed import weights
from silly_memory.embed.matrix import Matrix
from silly_memory.embed.packed import HEADS, LAYERS, MODEL, WIDTH, ZERO, Packed
from silly_memory.embed.tokenizer import Tokenizer

HEAD = WIDTH // HEADS
Vector = list[float]


class Builtin:
    model = MODEL
    batch = 1

    def __init__(self, folder: str) -> None:
        self.packed = Packed(weights.path(folder))
        self.tokenizer = Tokenizer(self.packed.read("vocabulary"))
        self.scales = self.packed.floats("words.scales")
        self.norm = Norm(self.packed, "embedded")
        self.layers = [Layer(self.packed, number) for number in range(LAYERS)]

    def encode(self, texts: Sequence[str]) -> list[Sequence[float]]:
        return [self._encode(text) for text in texts]

    def _encode(self, text: str) -> Vector:
        tokens = [self._embed(piece, position) for position, piece in enumerate(self.tokenizer.encode(text))]
        for layer in self.layers:
            tokens = layer(tokens)
        pooled = list(map(sum, zip(*tokens)))
        length = math.hypot(*pooled)
        return [value / length for value in pooled]

    def _embed(self, piece: int, position: int) -> Vector:
        scale = self.scales[piece]
        word = [(cell - ZERO) * scale for cell in self.packed.row("words", piece, WIDTH)]
        return self.norm(word, array("f", self.packed.row("positions", position, WIDTH * 4)))


class Layer:
    def __init__(self, packed: Packed, number: int) -> None:
        self.attend = Linear(packed, f"{number}.attend")
        self.merge = Linear(packed, f"{number}.merge")
        self.merged = Norm(packed, f"{number}.merged")
        self.expand = Linear(packed, f"{number}.expand")
        self.reduce = Linear(packed, f"{number}.reduce")
        self.reduced = Norm(packed, f"{number}.reduced")

    def __call__(self, tokens: list[Vector]) -> list[Vector]:
        """Each step takes every token in turn, so that its matrix stays in the processor's cache."""
        contexts = _attention([self.attend(token) for token in tokens])
        tokens = list(map(self.merged, tokens, map(self.merge, contexts)))
        hidden = [_gelu(self.expand(token)) for token in tokens]
        return list(map(self.reduced, tokens, map(self.reduce, hidden)))


class Linear:
    def __init__(self, packed: Packed, name: str) -> None:
        self.spiky = array("H", packed.read(f"{name}.spiky"))
        self.gains = packed.floats(f"{name}.gains").tolist()
        self.scales = packed.floats(f"{name}.scales").tolist()
        self.bias = packed.floats(f"{name}.bias").tolist()
        self.matrix = Matrix(packed.read(f"{name}.cells"), len(self.bias))

    def __call__(self, vector: Vector) -> Vector:
        inputs = vector + [vector[number] for number in self.spiky]
        sums, unit = self.matrix.times(list(map(mul, inputs, self.gains)))
        return [unit * total * scale + bias for total, scale, bias in zip(sums, self.scales, self.bias)]


class Norm:
    def __init__(self, packed: Packed, name: str) -> None:
        self.weight = packed.floats(f"{name}.weight").tolist()
        self.bias = packed.floats(f"{name}.bias").tolist()

    def __call__(self, vector: Sequence[float], change: Sequence[float]) -> Vector:
        """Layer normalisation of the sum of the two."""
        values = list(map(add, vector, change))
        mean = sum(values) / WIDTH
        gain = (math.hypot(*values) ** 2 / WIDTH - mean * mean + 1e-12) ** -0.5
        return [(value - mean) * gain * weight + bias for value, weight, bias in zip(values, self.weight, self.bias)]


def _gelu(vector: Vector) -> Vector:
    erfc, slope = math.erfc, -math.sqrt(0.5)
    return [0.5 * value * erfc(value * slope) for value in vector]


def _attention(tokens: list[Vector]) -> list[Vector]:
    """Each token comes as its query, key and value, end to end."""
    contexts: list[Vector] = [[] for _ in tokens]
    for head in range(0, WIDTH, HEAD):
        queries, keys, values = (
            [tuple(token[start : start + HEAD]) for token in tokens] for start in (head, head + WIDTH, head + 2 * WIDTH)
        )
        by_key, by_value = Products(keys), Products(list(zip(*values)))
        for query, context in zip(queries, contexts):
            context += by_value(_softmax(by_key(query)))
    return contexts


def _softmax(scores: Vector) -> tuple[float, ...]:
    exp, top, gain = math.exp, max(scores), HEAD**-0.5
    shares = [exp((score - top) * gain) for score in scores]
    total = sum(shares)
    return tuple([share / total for share in shares])


class Products:
    """Dot products with fixed rows, by way of `math.dist`, which loops in C: 2ab = a² + b² - (a - b)²."""

    def __init__(self, rows: list[tuple[float, ...]]) -> None:
        self.rows = rows
        self.squares = [math.hypot(*row) ** 2 for row in rows]

    def __call__(self, vector: tuple[float, ...]) -> Vector:
        own = math.hypot(*vector) ** 2
        distances = map(math.dist, self.rows, repeat(vector))
        return [(own + square - distance * distance) * 0.5 for square, distance in zip(self.squares, distances)]
