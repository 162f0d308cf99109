"""JSON-RPC's errors, and reading the few messages of a client that more than one part needs."""

from __future__ import annotations

import os

from silly_memory.system import native, quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Message = dict[str, Any]

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
NO_SUCH_METHOD = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
UNSUPPORTED_VERSION = -32022
CANCELLED = "notifications/cancelled"


class ProtocolError(Exception):
    def __init__(self, code: int, message: str, data: Message | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.data = data


def error(request_id: object, code: int, message: str, data: Message | None = None) -> Message:
    details: Message = {"code": code, "message": message}
    if data:
        details["data"] = data
    if request_id is None:
        return {"jsonrpc": "2.0", "error": details}  # unlike plain JSON-RPC, MCP allows no null id
    return {"jsonrpc": "2.0", "id": request_id, "error": details}


def has_method(message: object, method: str) -> bool:
    return isinstance(message, dict) and message.get("method") == method


def cancels(message: object, request_id: object) -> bool:
    if isinstance(message, list):
        return any(_is_cancellation(part, request_id) for part in message)
    return _is_cancellation(message, request_id)


def _is_cancellation(message: object, request_id: object) -> bool:
    if not isinstance(message, dict) or message.get("method") != CANCELLED:
        return False
    params = message.get("params")
    return isinstance(params, dict) and params.get("requestId") == request_id


def line_cancels(line: bytes, request_id: object) -> bool:
    if b"cancelled" not in line:
        return False
    try:
        return cancels(quick_json.loads(line.decode()), request_id)
    except (ValueError, RecursionError):
        return False


def first_folder(result: object) -> str | None:
    """Of the roots in a client's answer to `roots/list`."""
    from urllib.parse import unquote

    roots = result.get("roots") if isinstance(result, dict) else None
    if not isinstance(roots, list):
        return None
    for root in roots:
        uri = str(root.get("uri")) if isinstance(root, dict) else ""
        quoted_path = uri.removeprefix("file://").removeprefix("localhost")
        path = native.usual_form(unquote(quoted_path))
        if os.path.isabs(path) and os.path.isdir(path):
            return path
    return None
