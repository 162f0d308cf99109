"""The model: putting its weights in the home, and making the facts' vectors with it."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable
from typing import NamedTuple

from silly_memory.embed import weights
from silly_memory.errors import SillyMemoryError
from silly_memory.recall import vectors
from silly_memory.store.home import Home, network_allowed
from silly_memory.store.project import Project, projects
from silly_memory.system import files
from silly_memory.worker import model_work

Notice = Callable[[str], None]


class Embedded(NamedTuple):
    backend: str
    left: int  # facts that still have no vector


def embed(project: Project, progress: Callable[[int, int], None], *, everywhere: bool, jobs: int | None) -> Embedded:
    """Do all the work that needs the model, but none for a project that is off."""
    home = project.home
    cores = os.cpu_count() or 1
    stores = home.stores() if everywhere else project.readable_stores()
    cores_to_use = min(jobs or cores, cores)
    vectors.embed_pending(home, stores, jobs=cores_to_use, progress=progress)
    left = vectors.pending(home, stores)
    chosen_projects = projects(home) if everywhere else [project]
    for chosen in chosen_projects:
        if chosen.store.exists() and not chosen.is_off:
            model_work.run(chosen)
    return Embedded(vectors.backend(home), left)


def weights_status(home: Home) -> dict[str, str]:
    state = weights.state(home.weights, deep=True)
    return {"state": state, "path": weights.path(home.weights), "backend": vectors.backend(home)}


def add_weights(home: Home, folder: str, notice: Notice) -> None:
    notice("Checking and converting the model...")
    with tempfile.TemporaryDirectory() as scratch:
        converted = weights.path(scratch)
        weights.convert(folder, converted)
        os.makedirs(home.path, mode=0o700, exist_ok=True)
        weights.install(home.weights, files.read_bytes(converted))


def fetch_weights(home: Home, notice: Notice) -> None:
    if os.environ.get("MEMORY_SKIP_MODEL_DOWNLOAD") == "1":
        raise SillyMemoryError("MEMORY_SKIP_MODEL_DOWNLOAD=1 forbids the download; unset it")
    if not network_allowed():
        raise SillyMemoryError("the download needs MEMORY_ALLOW_NETWORK=1; set it, or use `memory weights add DIR`")
    from silly_memory.embed import fetch  # no network code is loaded before the user allows it

    notice(f"Downloading the model from {fetch.HUB}...")
    with tempfile.TemporaryDirectory() as scratch:
        fetch.download(scratch)
        add_weights(home, scratch, notice)
