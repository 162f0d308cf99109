"""Removing private text and secrets, before any byte is written."""

from __future__ import annotations

from silly_memory.privacy import clues, programs, tokens
from silly_memory.privacy.characters import folded, held, plain
from silly_memory.privacy.values import MASK, PRIVATE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from silly_memory.privacy.characters import Span

OPEN = "<private>"
CLOSE = "</private>"
# Masking one secret can lay bare another that was glued to it. The cap keeps the time linear.
PASSES = 5


def redact(text: str, removed: list[tuple[str, str]] | None = None) -> str:
    """`text` with `<private>` spans as `[private]` and secrets as `[REDACTED]`. `removed` gets each mask and value."""
    text = without_private(text, removed)
    for _ in range(PASSES):
        spans = _secret_spans(plain(text))
        if not spans:
            break
        if removed is not None:
            removed += [(MASK, text[start:end]) for start, end in spans]
        before, text = text, masked(text, [(start, end, MASK) for start, end in spans])
        if text == before:
            break
    return text


def without_private(text: str, removed: list[tuple[str, str]] | None = None) -> str:
    if "<" not in text:
        return text
    lower = folded(text)
    spans = list(_private_spans(lower))
    if removed is not None:
        for start, end in spans:
            inner = text[start + len(OPEN) : end]
            if lower.endswith(CLOSE, start, end):
                removed.append((PRIVATE, inner[: -len(CLOSE)]))
            else:  # the logs of macOS are full of such tags, so only the first line is taken for a secret
                removed.append((PRIVATE, inner.lstrip().partition("\n")[0]))
    return masked(text, [(start, end, PRIVATE) for start, end in spans])


def _secret_spans(text: str) -> list[Span]:
    lower = folded(text)
    found = [*tokens.find(text), *programs.find(text, lower)]
    if needles := held(lower, clues.NEEDLES):
        from silly_memory.privacy import named

        found += named.find(text, lower, needles)
        if "\n" in text:
            from silly_memory.privacy import tables

            found += tables.find(text, needles)
    if clues.has_login(lower):
        from silly_memory.privacy import logins

        found += logins.find(text, lower)
    if clues.has_mention(text, lower):
        from silly_memory.privacy import prose

        found += prose.find(text, lower)
    # What only looks like a secret waits for a pass of its own, and so is sought only where nothing else was found.
    if not found and clues.may_have_lookalike(lower):
        from silly_memory.privacy import lookalikes

        found += lookalikes.find(text, lower)
    return found


def _private_spans(lower: str) -> Iterator[Span]:
    """Tags nest, and a span that is never closed runs to the end."""
    start = lower.find(OPEN)
    while start >= 0:
        depth = 1
        at = start + len(OPEN)
        while depth:
            closing = lower.find(CLOSE, at)
            if closing < 0:
                yield start, len(lower)
                return
            depth += lower.count(OPEN, at, closing) - 1
            at = closing + len(CLOSE)
        yield start, at
        start = lower.find(OPEN, at)


def masked(text: str, spans: Iterable[tuple[int, int, str]]) -> str:
    """With each span replaced by its mask. Spans that overlap share one."""
    pieces: list[str] = []
    done = 0
    for start, end, mask in sorted(spans):
        if start >= done:
            pieces += [text[done:start], mask]
        done = max(done, end)
    return "".join(pieces) + text[done:]
