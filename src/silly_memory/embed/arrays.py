"""The same packed weights, run by numpy. Import this module only after `libraries.load("numpy")`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from silly_memory.embed import weights
from silly_memory.embed.packed import HEADS, LAYERS, MODEL, WIDTH, ZERO, Packed
from silly_memory.embed.tokenizer import Tokenizer

Array = Any  # numpy is optional, and so are its types


class Arrays:
    model = MODEL
    batch = 2000

    def __init__(self, folder: str) -> None:
        self.packed = Packed(weights.path(folder))
        self.tokenizer = Tokenizer(self.packed.read("vocabulary"))

    def encode(self, texts: Sequence[str]) -> list[Sequence[float]]:
        """The texts' tokens are stacked, without padding: only attention needs them apart."""
        if not texts:
            return []
        pieces = [self.tokenizer.encode(text) for text in texts]
        cuts = list(accumulate(map(len, pieces)))[:-1]
        tokens = self._norm("embedded", np.concatenate([self._embed(ids) for ids in pieces]))
        for layer in range(LAYERS):
            tokens = self._layer(layer, tokens, cuts)
        pooled = np.stack([part.sum(axis=0) for part in np.split(tokens, cuts)])
        return list((pooled / np.linalg.norm(pooled, axis=1, keepdims=True)).tolist())

    def _floats(self, name: str) -> Array:
        return np.frombuffer(self.packed.view(name), np.float32).copy()  # a section may be unaligned

    def _cells(self, name: str, width: int) -> Array:
        return np.frombuffer(self.packed.view(name), np.uint8).reshape(-1, width)

    def _embed(self, ids: list[int]) -> Array:
        words = (self._cells("words", WIDTH)[ids] - np.float32(ZERO)) * self._floats("words.scales")[ids, None]
        return words + self._floats("positions").reshape(-1, WIDTH)[: len(ids)]

    def _layer(self, number: int, tokens: Array, cuts: list[int]) -> Array:
        parts = np.split(self._linear(f"{number}.attend", tokens), cuts)
        contexts = np.concatenate([_attention(part) for part in parts])
        tokens = self._norm(f"{number}.merged", tokens + self._linear(f"{number}.merge", contexts))
        hidden = _gelu(self._linear(f"{number}.expand", tokens))
        return self._norm(f"{number}.reduced", tokens + self._linear(f"{number}.reduce", hidden))

    def _linear(self, name: str, tokens: Array) -> Array:
        """The matrix is widened for this use only: that costs little beside the product, and saves 40 MB."""
        bias, spiky = self._floats(f"{name}.bias"), np.frombuffer(self.packed.view(f"{name}.spiky"), np.uint16)
        matrix = self._cells(f"{name}.cells", len(bias)).astype(np.float32)
        matrix -= ZERO
        inputs = np.hstack([tokens, tokens[:, spiky]]) * self._floats(f"{name}.gains")
        return inputs @ matrix * self._floats(f"{name}.scales") + bias

    def _norm(self, name: str, tokens: Array) -> Array:
        level = (tokens - tokens.mean(axis=1, keepdims=True)) / np.sqrt(tokens.var(axis=1, keepdims=True) + 1e-12)
        return level * self._floats(f"{name}.weight") + self._floats(f"{name}.bias")


def _attention(tokens: Array) -> Array:
    queries, keys, values = tokens.reshape(len(tokens), 3, HEADS, -1).transpose(1, 2, 0, 3)
    scores = queries @ keys.transpose(0, 2, 1) * (WIDTH // HEADS) ** -0.5
    shares = np.exp(scores - scores.max(axis=2, keepdims=True))
    return (shares / shares.sum(axis=2, keepdims=True) @ values).transpose(1, 0, 2).reshape(-1, WIDTH)


def _gelu(values: Array) -> Array:
    """The usual approximation by tanh, since numpy has no error function."""
    return 0.5 * values * (1 + np.tanh(0.7978845608 * (values + 0.044715 * values * values * values)))
