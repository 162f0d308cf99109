"""How near facts are to a query by their sentence vectors."""

from __future__ import annotations

from silly_memory.embed import encoders
from silly_memory.errors import SillyMemoryError
from silly_memory.store.index import terms
from silly_memory.store.index.fact_index import RECALLED
from silly_memory.store.index.vector_file import Vectors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from silly_memory.recall.request import RecallRequest
    from silly_memory.store.fact import Fact
    from silly_memory.store.home import Home
    from silly_memory.store.index.fact_index import FactIndex

LONGEST_ENCODED = 300  # characters of a query; without numpy, two seconds of English
SPARE = 30
# Each word costs the pure-Python encoder two bare starts. Without these, questions find their facts as well.
UNREAD = terms.STOP_WORDS - {"how", "what", "when", "where", "which", "who", "why"}


class Meaning:
    def __init__(self, vector: Sequence[float], by_store: dict[str, Vectors], indexes: Sequence[FactIndex]) -> None:
        self.indexes = {index.store.id: index for index in indexes}
        self.vector = vector
        self.by_store = by_store

    def nearest(self, index: FactIndex, request: RecallRequest) -> list[Fact]:
        among = index.digests(RECALLED, request.only) if request.only else None
        vectors = self.by_store[index.store.id]
        cosines = vectors.nearest(self.vector, request.limit + SPARE, among)
        return index.with_digests(list(cosines), RECALLED, request.only)

    def cosine(self, fact: Fact) -> float | None:
        vectors = self.by_store[fact.store]
        key = self.indexes[fact.store].digest_of(fact.id)
        return vectors.cosine(key, self.vector) if key in vectors.places else None


def shortened(query: str) -> str:
    """What the model reads of a query."""
    opening = query[:LONGEST_ENCODED]
    words = opening.rstrip("?.! ").split()
    read = [word for word in words if _is_read(word)]
    return " ".join(read) or opening


def _is_read(word: str) -> bool:
    is_acronym = word.isupper() and len(word) > 1  # IT, US
    return is_acronym or word.lower() not in UNREAD


def of(home: Home, indexes: Sequence[FactIndex], request: RecallRequest) -> Meaning | None:
    """The query's meaning, unless there is no encoder or nothing to compare it with."""
    name = encoders.choose(home)
    model = encoders.model_of(home, name)
    by_store = {index.store.id: Vectors(index.store, model) for index in indexes}
    if trouble := encoders.trouble(home):
        request.notice(trouble)
    has_vectors = any(vectors.count for vectors in by_store.values())
    if name == encoders.NOOP or not has_vectors:
        expects_meaning = request.mode == "semantic" or name == encoders.SERVER
        if expects_meaning and not trouble:
            request.notice(f"Searching by keywords only: {_why_no_meaning(home, name)}.")
        return None
    text = request.subject if name == encoders.SERVER else shortened(request.subject)
    try:
        encoder = encoders.load(home, name, is_awaited=True)
        (vector,) = encoder.encode([text])
    except SillyMemoryError as error:
        request.notice(f"Searching by keywords only: {error}.")
        return None
    if not vector:
        request.notice("Searching by keywords only: the embedding server refused this query.")
        return None
    return Meaning(vector, by_store, indexes)


def _why_no_meaning(home: Home, backend: str) -> str:
    if backend == encoders.NOOP:
        return encoders.why_none(home)
    return "no fact has a vector; run `memory embed`"
