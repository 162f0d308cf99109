"""The encoders' one protocol, and which of them to use."""

from __future__ import annotations

import os

from silly_memory.embed import libraries, server_identity, weights
from silly_memory.embed.packed import MODEL
from silly_memory.embed.stand_ins import FastEmbed, SentenceTransformers
from silly_memory.errors import SillyMemoryError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol

    from silly_memory.store.home import Home

    class Encoder(Protocol):
        model: str  # only vectors of one model are ever compared
        batch: int  # about how many characters to give it at once

        def encode(self, texts: Sequence[str]) -> list[Sequence[float]]:
            """A vector of length 1 for each text, or an empty one for a text that a server refuses."""


VARIABLE = "MEMORY_EMBEDDING_BACKEND"
SERVER = "server"
BUILTIN = "builtin"
NOOP = "noop"
# backend: the library that it needs. numpy's import is repaid within a few tokens; the stand-ins take seconds to load.
QUICKEST_FIRST = {
    SERVER: "",  # only where the user has named one
    "numpy": "numpy",
    BUILTIN: "",
    "fastembed": "fastembed",
    "sentence-transformers": "sentence_transformers",
    NOOP: "",
}
STAND_INS: dict[str, type[FastEmbed | SentenceTransformers]] = {
    "fastembed": FastEmbed,
    "sentence-transformers": SentenceTransformers,
}
WEIGHTS_REMEDY = "run `memory weights add DIR` or `memory weights fetch`, or install the full file again"


def asked() -> str:
    name = os.environ.get(VARIABLE, "").strip().lower()
    return "" if name == "auto" else name


def choose(home: Home) -> str:
    """The backend that was asked for if it can run, and otherwise the quickest that can."""
    for name in (asked(), *QUICKEST_FIRST):
        if name and not obstacle(home, name):
            return name
    return NOOP


def obstacle(home: Home, name: str) -> str:
    """Why a backend cannot run; empty if it can."""
    if name not in QUICKEST_FIRST:
        return f"it is not one of auto, {', '.join(QUICKEST_FIRST)}"
    if name == SERVER:
        return server_identity.obstacle(home)
    if name == "sentence-transformers" and home.settings["no_torch"]:
        return "the setting no_torch is on"
    if name == NOOP:
        return ""
    library = QUICKEST_FIRST[name]
    if library and not libraries.is_present(home, library):
        return f"{name} is not installed"
    if name in STAND_INS:
        if STAND_INS[name].find(home.weights):
            return ""
        return f"{name} has no copy of {MODEL} on this machine"
    state = weights.state(home.weights)
    if state != "ok":
        return f"the model's weights are {state}; {WEIGHTS_REMEDY}"
    return ""


def why_none(home: Home) -> str:
    return f"{VARIABLE} is {NOOP}" if asked() == NOOP else obstacle(home, BUILTIN)


def trouble(home: Home) -> str:
    """What the user should hear about the choice. A build without weights is no trouble."""
    chosen = choose(home)
    wanted = asked()
    fell_back_to_none = chosen == NOOP and wanted != NOOP
    if fell_back_to_none and weights.state(home.weights) == "damaged":
        return f"Searching by keywords only: {why_none(home)}."
    if chosen != SERVER and not wanted and home.settings["embedding_url"]:
        return f"Not using the embedding server: {obstacle(home, SERVER)}."
    if wanted and wanted != chosen:
        return f"Using {chosen} in place of {VARIABLE}={wanted}: {obstacle(home, wanted)}."
    return ""


def model_of(home: Home, name: str) -> str:
    if name == SERVER:
        return server_identity.model(home)
    return STAND_INS[name].model if name in STAND_INS else MODEL


def prepare(home: Home) -> None:
    """Before making many vectors: a server is asked which model it runs now."""
    if choose(home) == SERVER:
        from silly_memory.embed import server_encoder

        server_encoder.identify(home)


def load(home: Home, name: str, threads: int = 1, is_awaited: bool = False) -> Encoder:
    """`is_awaited` says that a person waits for the answer, so that a silent server is given up on soon."""
    if name == SERVER:
        from silly_memory.embed.server_encoder import BATCH_SECONDS, QUERY_SECONDS, ServerEncoder

        return ServerEncoder(home, QUERY_SECONDS if is_awaited else BATCH_SECONDS)
    if name in STAND_INS:
        return _stand_in(home, name, threads)
    if name == "numpy":
        try:
            libraries.load(home, name, threads)
        except ImportError:  # built for another Python; the same weights run without it
            return load(home, BUILTIN)
        from silly_memory.embed.arrays import Arrays

        return Arrays(home.weights)
    from silly_memory.embed.builtin import Builtin

    return Builtin(home.weights)


def _stand_in(home: Home, name: str, threads: int) -> Encoder:
    try:
        library = libraries.load(home, QUICKEST_FIRST[name], threads)
        stand_in = STAND_INS[name]
        folder = stand_in.find(home.weights) or ""
        return stand_in(library, folder, threads)
    except Exception as error:  # these libraries' failures share no other base
        raise SillyMemoryError(f"{name} could not load its model ({error}); set {VARIABLE}={BUILTIN}") from error
