"""Files shipped inside the package: the templates in shims/ and the tables in weights/."""

from __future__ import annotations

import os

PACKAGE = os.path.dirname(__file__)


def read(name: str) -> bytes:
    """The loader reads from a folder and from the archive alike."""
    data: bytes = __spec__.loader.get_data(os.path.join(PACKAGE, name))  # type: ignore[union-attr]
    return data
