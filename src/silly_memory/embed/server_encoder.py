"""An embedding server of the user's own as the encoder: an OpenAI-compatible `/v1/embeddings`.

No redirect is followed, and no proxy is used.
"""

from __future__ import annotations

import http.client
import json
import math
import os
import time
from collections.abc import Sequence
from contextlib import closing
from operator import mul
from urllib.parse import urlsplit

from silly_memory.embed import server_identity
from silly_memory.embed.server_identity import ServerIdentity
from silly_memory.errors import SillyMemoryError
from silly_memory.privacy.redact import redact
from silly_memory.store.home import Home
from silly_memory.store.index.vector_file import model_name

PATH = "/v1/embeddings"
LONGEST_ANSWER = 64_000_000  # bytes
CHUNK = 1024 * 1024  # bytes
LONGEST_QUOTED = 200  # bytes of a refusal
WIDEST = 16_384
QUERY_SECONDS = 10.0
BATCH_SECONDS = 120.0
FINGERPRINT = "The nightly build copies each invoice to the archive."
SAME_MODEL = 0.99  # one model's answers differ a little from run to run
CHARACTERS_ANY_MODEL_READS = 250
# Some models put all texts close together. Taking away the mean of these makes a cosine say what it says with MiniLM.
UNRELATED = (
    "Run the linter before each commit.", "Who owns the billing service?", "The cache expires after ten minutes.",
    "Fonts are served from our own domain.", "Why does the upload hang?", "Maren prefers short meetings.",
    "Timestamps are stored in UTC.", "The mobile app supports dark mode.", "Never push on a Friday.",
    "Logs rotate weekly.", "How do I reset a test database?", "The compiler needs eight gigabytes.",
    "Prices include tax.", "The sensor drifts in cold weather.", "Write errors in plain words.",
    "Where is the design guide?", "Images are resized in the browser.", "The parser rejects empty files.",
    "Support tickets close after a month.", "Feature flags live in one file.", "The train leaves at noon.",
    "Translations come from an agency.", "Which port does the proxy use?", "Passwords are hashed.",
)  # fmt: skip


class RefusedTextError(SillyMemoryError):
    """The server is up, and gave an error or no usable vector. One of the texts may be the cause."""


def identify(home: Home) -> None:
    """Ask the server which model it runs. One that it did not run before gets a new name, and so new vectors."""
    known = server_identity.read(home)
    (fingerprint,) = _ask(home, [FINGERPRINT], BATCH_SECONDS)
    if known and _is_same(fingerprint, known.fingerprint):
        return
    samples = _ask(home, UNRELATED, BATCH_SECONDS)
    centre = [sum(column) / len(column) for column in zip(*samples)]
    random_tag = os.urandom(4).hex()
    model = model_name(f"server-{random_tag}", len(fingerprint))
    server_identity.save(home, ServerIdentity(model, fingerprint, centre))


class ServerEncoder:
    batch = 4000

    def __init__(self, home: Home, seconds: float) -> None:
        identity = server_identity.read(home)
        if not identity:
            raise SillyMemoryError("the embedding server has made no vectors yet; run `memory embed`")
        self.home = home
        self.seconds = seconds
        self.identity = identity
        self.model = identity.model

    def encode(self, texts: Sequence[str]) -> list[Sequence[float]]:
        """The fingerprint goes with every request, since the server may be restarted with another model at any time."""
        texts = [redact(text) for text in texts]
        try:
            fingerprint, *vectors = _ask(self.home, [FINGERPRINT, *texts], self.seconds)
        except RefusedTextError:
            if not texts:
                raise
            if len(texts) > 1:
                half = len(texts) // 2
                return self.encode(texts[:half]) + self.encode(texts[half:])
            if len(texts[0]) > CHARACTERS_ANY_MODEL_READS:
                return self.encode([texts[0][:CHARACTERS_ANY_MODEL_READS]])
            self.encode([])  # raises if the fault is the server's and not this text's
            return [()]
        if not _is_same(fingerprint, self.identity.fingerprint):
            raise SillyMemoryError("the embedding server now runs another model; run `memory embed`")
        return [self._centred(vector) for vector in vectors]

    def _centred(self, vector: list[float]) -> list[float]:
        centred = [value - mean for value, mean in zip(vector, self.identity.centre)]
        return _unit(centred) if any(centred) else vector


def _is_same(first: list[float], second: list[float]) -> bool:
    if len(first) != len(second):
        return False
    cosine = sum(map(mul, first, second))
    return cosine >= SAME_MODEL


def _ask(home: Home, texts: Sequence[str], seconds: float) -> list[list[float]]:
    """A vector of length 1 for each text."""
    url = home.settings["embedding_url"]
    try:
        body = json.dumps({"model": home.settings["embedding_model"], "input": list(texts)})
        status, answer = _post(url, body.encode(), seconds)
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise SillyMemoryError(f"the embedding server at {url} did not answer ({error})") from None
    if status != http.client.OK:
        opening = answer[:LONGEST_QUOTED].decode(errors="replace")
        said = " ".join(opening.split())
        raise RefusedTextError(f"the embedding server at {url} answered {status} {said!r}")
    try:
        return _vectors(json.loads(answer)["data"], len(texts))
    except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError):
        raise RefusedTextError(f"the embedding server at {url} did not answer with a vector for each text") from None


def _post(url: str, body: bytes, seconds: float) -> tuple[int, bytes]:
    address = urlsplit(url)
    target = address.path
    if target.rstrip("/") in ("", "/v1"):
        target = PATH
    if address.query:
        target += f"?{address.query}"
    connect = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
    deadline = time.monotonic() + seconds
    with closing(connect(address.netloc, timeout=seconds)) as connection:
        connection.request("POST", target, body, {"Content-Type": "application/json"})
        with connection.getresponse() as response:
            answer = bytearray()
            while chunk := response.read1(CHUNK):
                answer += chunk
                if len(answer) > LONGEST_ANSWER or time.monotonic() > deadline:
                    raise TimeoutError("the answer did not end")
            return response.status, bytes(answer)


def _vectors(data: list[dict[str, object]], expected: int) -> list[list[float]]:
    """The entries may come in any order; each says which text it belongs to."""
    by_text = {}
    for place, entry in enumerate(map(dict, data)):
        text_number = entry.get("index", place)
        by_text[text_number] = entry["embedding"]
    vectors = [_unit(by_text[place]) for place in range(expected)]
    widths = {len(vector) for vector in vectors}
    if len(widths) != 1 or max(widths) > WIDEST:
        raise ValueError("the vectors differ in length, or are too long")
    return vectors


def _unit(values: object) -> list[float]:
    if not isinstance(values, list):
        raise ValueError("not a vector")
    length = math.hypot(*values)
    if length == 0 or not math.isfinite(length):
        raise ValueError("not a vector")
    return [value / length for value in values]
