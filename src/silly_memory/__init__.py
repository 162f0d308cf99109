"""One local, automatic memory for coding agents."""

from __future__ import annotations

__version__ = "2.2.0"
__all__ = ["Memory", "SillyMemoryError"]

from silly_memory.errors import SillyMemoryError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.api import Memory
else:

    def __getattr__(name: str) -> object:
        """`Memory` is loaded on first use, because every hook imports this package."""
        if name != "Memory":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from silly_memory.api import Memory

        return Memory
