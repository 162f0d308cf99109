"""Keeping the facts' vectors: made once for each text, and dropped with it."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from silly_memory.embed import batches, encoders
from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import STATUSES, Fact, digest
from silly_memory.store.home import Home, Store
from silly_memory.store.index.fact_index import FactIndex
from silly_memory.store.index.vector_file import Vectors, has_own_width, models, path_of, remove_strays
from silly_memory.store.project import OFF
from silly_memory.system import files

if TYPE_CHECKING:
    from silly_memory.embed.encoders import Encoder

EMBEDDED = ("active", "candidate")
SPARE = 50  # some of the nearest vectors belong to facts that were replaced since


class MissingVector(NamedTuple):
    fact: Fact
    file: Vectors


def backend(home: Home) -> str:
    """The name of the encoder in use; `noop` where there is none."""
    return encoders.choose(home)


def encoder_for(home: Home, texts: Sequence[str], threads: int = 1) -> Encoder | None:
    if not texts:
        return None
    name = backend(home)
    if name == encoders.NOOP:
        return None
    return encoders.load(home, name, threads)


def pending(home: Home, stores: Iterable[Store]) -> int:
    """How many facts wait for a vector; none do where no encoder could make one."""
    name = backend(home)
    if name == encoders.NOOP:
        return 0
    model = encoders.model_of(home, name)
    count = 0
    for index in _indexes(stores):
        vectors = Vectors(index.store, model)
        count += len(_lacking(index, vectors))
    return count


def embed_pending(
    home: Home,
    stores: Iterable[Store],
    *,
    cpu_seconds: float | None = None,
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> int:
    """Give facts their vectors, newest first, and say how many were not tried. `progress` gets done and total."""
    deadline = math.inf if cpu_seconds is None else time.process_time() + cpu_seconds
    encoders.prepare(home)
    indexes = _indexes(stores)
    waiting = _waiting(home, indexes)
    texts = list(waiting)
    encoder = encoder_for(home, texts, jobs)
    encoded = batches.encoded(encoder, texts, jobs) if encoder else ()
    done = 0
    slowest = 0.0
    started = time.process_time()
    for batch in encoded:
        _save(batch, waiting)
        done += len(batch)
        if progress:
            progress(done, len(waiting))
        slowest = max(slowest, time.process_time() - started)
        started = time.process_time()
        if started + slowest >= deadline:
            break
    for index in _indexes(index.store for index in indexes):  # read again: a fact may have been deleted meanwhile
        _prune(index, encoders.model_of(home, backend(home)))
    return len(waiting) - done


def _save(batch: list[tuple[str, Sequence[float]]], waiting: dict[str, list[Vectors]]) -> None:
    """With one write to each file."""
    by_file: dict[Vectors, list[tuple[str, Sequence[float]]]] = {}
    for text, vector in batch:
        for vectors in set(waiting[text]) if vector else ():
            by_file.setdefault(vectors, []).append((digest(text), vector))
    for vectors, additions in by_file.items():
        vectors.add(additions)


def nearest(home: Home, index: FactIndex, text: str, limit: int) -> list[tuple[Fact, float]]:
    """Active facts and candidates by their cosine to `text`, its own fact included. It runs no model."""
    model = encoders.model_of(home, backend(home))
    vectors = Vectors(index.store, model)
    text_digest = digest(text)
    vector = vectors.get(text_digest) or _vector_in_any_store(home, model, text_digest)
    if not vector:
        return []
    cosines = vectors.nearest(vector, limit + SPARE)
    facts = index.with_digests(list(cosines), EMBEDDED)
    scored = [(fact, cosines[digest(fact.text)]) for fact in facts]
    return scored[:limit]


def _vector_in_any_store(home: Home, model: str, text_digest: str) -> Sequence[float] | None:
    for store in home.stores():
        if vector := Vectors(store, model).get(text_digest):
            return vector
    return None


def forget(store: Store, texts: Iterable[str]) -> None:
    unwanted = set(map(digest, texts))
    remove_strays(store)
    for model in models(store):
        Vectors(store, model).remove(unwanted.__contains__)


def _indexes(stores: Iterable[Store]) -> list[FactIndex]:
    return [Bank(store).read() for store in stores if store.exists() and not os.path.exists(store.file(OFF))]


def _lacking(index: FactIndex, vectors: Vectors) -> list[str]:
    return list(index.digests(EMBEDDED).difference(vectors.places))


def _waiting(home: Home, indexes: list[FactIndex]) -> dict[str, list[Vectors]]:
    """Each text that lacks a vector, with the files that it is missing from."""
    name = backend(home)
    if name == encoders.NOOP:
        return {}
    model = encoders.model_of(home, name)
    found = []
    for index in indexes:
        vectors = Vectors(index.store, model)
        for fact in index.with_digests(_lacking(index, vectors), EMBEDDED):
            found.append(MissingVector(fact, vectors))
    waiting: dict[str, list[Vectors]] = {}
    for missing in sorted(found, key=lambda missing: missing.fact.created, reverse=True):
        waiting.setdefault(missing.fact.text, []).append(missing.file)
    return waiting


def _prune(index: FactIndex, model_in_use: str) -> None:
    known = index.digests(STATUSES)
    remove_strays(index.store)
    for model in models(index.store):
        if model != model_in_use and has_own_width(model) and has_own_width(model_in_use):
            files.remove(path_of(index.store, model))  # of a model that the server ran before
        else:
            Vectors(index.store, model).remove(lambda found: found not in known)
