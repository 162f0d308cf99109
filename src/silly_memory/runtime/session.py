"""What one running session has been told."""

from __future__ import annotations

import os
import time

from silly_memory.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from silly_memory.store.home import Store


class Session:
    """Its files are conveniences: where one cannot be written, a fact may be told twice, and that is all."""

    def __init__(self, store: Store, session: str, agent: str = "") -> None:
        self.store = store
        self.name = files.safe_name(f"{session}_{agent}" if agent else session)

    def _path(self, part: str) -> str:
        return self.store.file("live", f"{self.name}.{part}")

    def _read(self, part: str) -> str:
        return files.read_bytes(self._path(part)).decode(errors="replace")

    def _write(self, part: str, text: str) -> None:
        try:
            if self.store.exists():
                files.write(self._path(part), text, durable=False)
        except OSError:
            pass

    def begin(self, opening: str, ids: Iterable[str]) -> None:
        self._write("opening", opening)
        self._write("seen", "".join(f"{fact_id}\n" for fact_id in ids))

    def opening(self) -> str:
        return self._read("opening")

    def seen(self) -> set[str] | None:
        """None for a session whose start we missed."""
        return set(self._read("seen").split()) if os.path.exists(self._path("seen")) else None

    def saw(self, ids: Iterable[str]) -> None:
        self._write("seen", "".join(f"{fact_id}\n" for fact_id in {*ids, *(self.seen() or ())}))

    def seconds_since_asked(self) -> float:
        path = self._path("asked")
        return abs(time.time() - (os.path.getmtime(path) if os.path.exists(path) else 0))

    def asked(self) -> None:
        self._write("asked", "")
