"""Putting the page together. Its policy lets only its own style and script run, and allows no request."""

from __future__ import annotations

import base64
import hashlib
import json
import os
from string import Template

from silly_memory import resources
from silly_memory.errors import SillyMemoryError, UsageError
from silly_memory.store.bank import layout
from silly_memory.store.project import Project
from silly_memory.system import files
from silly_memory.system.jsonl import Record
from silly_memory.view import snapshot

SCRIPTS = (
    "data.js",
    "parts.js",
    "commands.js",
    "facts.js",
    "review.js",
    "tasks.js",
    "sessions.js",
    "pack.js",
    "detail.js",
    "graph.js",
    "place.js",
    "keys.js",
    "main.js",
)
TITLE = b"<title>silly-memory</title>"
HEAD_BYTES = 2000  # the title lies within these


def write(project: Project, out: str | None, waiting: Record) -> str:
    """Write the page to `out`, or else into the store, and return its path. `waiting` is what `review` lists."""
    if not out:
        project.create()
    path = os.path.abspath(out or project.store.file(layout.VIEW))
    if os.path.exists(path) and not os.path.isfile(path):
        raise UsageError(f"{path} is not a plain file; name one, such as memory.html")
    if out and os.path.exists(path) and not _may_replace(path):
        raise SillyMemoryError(f"{path} exists and is not a page that `memory view` wrote; name another file")
    html = render(snapshot.of(project, waiting))
    files.write(path, html.encode(errors="replace"), mode=0o600, durable=False)
    return path


def _may_replace(path: str) -> bool:
    with open(path, "rb") as file:
        head = file.read(HEAD_BYTES)
    if not head:
        return True
    return head.startswith(b"<!doctype html>") and TITLE in head


def render(data: Record) -> str:
    style = _asset("page.css")
    script = "\n".join(map(_asset, SCRIPTS))
    allowed = f"style-src {_digest(style)}; script-src {_digest(script)}"
    compact_json = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return Template(_asset("page.html")).substitute(
        policy=f"default-src 'none'; {allowed}; base-uri 'none'; form-action 'none'",
        style=style,
        script=script,
        data=compact_json.replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return resources.read(f"shims/viewer/{name}").decode()


def _digest(source: str) -> str:
    digest = hashlib.sha256(source.encode()).digest()
    encoded = base64.b64encode(digest).decode()
    return f"'sha256-{encoded}'"
