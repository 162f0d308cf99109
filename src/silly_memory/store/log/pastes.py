"""Pasted text in a prompt. It stays in the history, between `<pasted_content>` tags, and teaches nothing."""

from __future__ import annotations

TAG = "pasted_content"
LONGEST_ATTRIBUTES = 200
BARE_REQUEST = r"(?i)\s*(?:please[,\s]+)?remember(?: that| this)?[\s:,]*"


def marked(pasted: str) -> str:
    content = pasted.strip("\r\n")
    content = content.replace(f"</{TAG}", f"<\\/{TAG}")
    return f"<{TAG}>\n{content}\n</{TAG}>"


def split(prompt: str) -> list[str]:
    """Typed text and pasted text by turns. The first and the last are typed."""
    parts = []
    done = 0
    while opening := _tag(prompt, f"<{TAG}", done):
        closing = _tag(prompt, f"</{TAG}", opening[1]) or (len(prompt), len(prompt))
        parts += [prompt[done : opening[0]], prompt[opening[1] : closing[0]]]
        done = closing[1]
    return [*parts, prompt[done:]]


def _tag(text: str, start_of_tag: str, at: int) -> tuple[int, int] | None:
    """Where the next one starts and ends. A hook reads pastes, and does without `re`."""
    while (start := text.find(start_of_tag, at)) >= 0:
        at = start + len(start_of_tag)
        attributes, is_closed, _ = text[at : at + LONGEST_ATTRIBUTES + 1].partition(">")
        if is_closed and "<" not in attributes and not attributes[:1].strip():
            return start, at + len(attributes) + 1
    return None


def typed_parts(prompt: str) -> list[str]:
    """Each stretch that the user typed. A paste counts as typed only after a bare "remember that:"."""
    import re

    parts = split(prompt)
    if len(parts) > 1 and re.fullmatch(BARE_REQUEST, parts[0]):
        request, paste, after_paste, *rest = parts
        parts = [request + paste + after_paste, *rest]
    *before_pastes, last = parts[::2]
    # The colon introduced the paste, and must not seem to introduce what follows it.
    introductions = [part.strip().removesuffix(":") for part in before_pastes]
    return [*introductions, last.strip()]


def typed(prompt: str) -> str:
    return "\n\n".join(typed_parts(prompt)).strip()
