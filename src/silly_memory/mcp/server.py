"""Reading a client's messages and answering them, one at a time."""

from __future__ import annotations

from silly_memory.actions.handles import Home, log_failure
from silly_memory.errors import SillyMemoryError
from silly_memory.mcp import catalogue, messages, revisions
from silly_memory.mcp.messages import (
    INTERNAL_ERROR,
    INVALID_PARAMS,
    INVALID_REQUEST,
    NO_SUCH_METHOD,
    PARSE_ERROR,
    ProtocolError,
)
from silly_memory.privacy.inert import inert_lines
from silly_memory.system import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.mcp.messages import Message
    from silly_memory.mcp.stdio import Stdio

ROOTS_SECONDS = 2.0
LONGEST_METHOD_SHOWN = 100  # characters


class Server:
    def __init__(self, stream: Stdio, folder: str, follows_roots: bool) -> None:
        self.stream = stream
        self.folder = folder
        self.follows_roots = follows_roots
        self.client_has_roots = False
        self.roots_asked = 0
        self.held: list[Message] | None = None  # while roots are awaited, the calls that need to know the project

    def run(self) -> None:
        """Answer everything that was read, then return."""
        while True:
            timeout = None if self.held is None else ROOTS_SECONDS
            line = self.stream.receive(timeout)
            if line is not None:
                self._receive(line)
                continue
            self._release()
            if self.stream.closed:
                return

    def _receive(self, line: bytes) -> None:
        try:
            message = quick_json.loads(line.decode())
        except (ValueError, RecursionError):
            self.stream.send(messages.error(None, PARSE_ERROR, "the line is not JSON, or is too long"))
            return
        if self.held is not None and messages.has_method(message, "tools/call"):
            self.held.append(message)
        elif isinstance(message, list) and message:
            self._send(self._answer_batch(message))
        else:
            self._send(self._answer(message))

    def _send(self, answer: Message | list[Message] | None) -> None:
        if answer:
            self.stream.send(answer)

    def _answer_batch(self, batch: list[object]) -> list[Message]:
        """Revision 2025-03-26 allows a list of messages."""
        cancellations = [message for message in batch if messages.has_method(message, messages.CANCELLED)]
        answers = []
        for message in batch:
            if _is_among_cancelled(message, cancellations):
                continue
            if answer := self._answer(message):
                answers.append(answer)
        return answers

    def _release(self) -> None:
        held = self.held or []
        self.held = None
        for call in held:
            self._send(self._answer(call))

    def _answer(self, message: object) -> Message | None:
        if not isinstance(message, dict):
            return messages.error(None, INVALID_REQUEST, "a message must be an object")
        if _is_response(message):
            self._take_roots(message)
            return None
        request_id = _usable_id(message)
        if not _is_well_formed(message):
            return messages.error(request_id, INVALID_REQUEST, "not a JSON-RPC 2.0 request")
        if request_id is None:
            self._take_notification(message)
            return None
        method, params = message["method"], message.get("params")
        answer = self._respond(request_id, method, {} if params is None else params)
        return None if method != "initialize" and self._is_cancelled(request_id) else answer

    def _take_notification(self, message: Message) -> None:
        method = message["method"]
        if method in ("notifications/initialized", "notifications/roots/list_changed"):
            self._ask_for_roots()
        elif method == messages.CANCELLED and self.held:
            self.held = [call for call in self.held if not messages.cancels(message, call.get("id"))]

    def _respond(self, request_id: object, method: str, params: object) -> Message | None:
        try:
            if not isinstance(params, dict):
                raise ProtocolError(INVALID_PARAMS, "params must be an object")
            if revisions.is_stateless(method, params):
                result = revisions.stamped(self._stateless_result(request_id, method, params))
            else:
                result = self._session_result(request_id, method, params)
        except catalogue.CancelledError:
            return None  # the client no longer waits for an answer
        except ProtocolError as error:
            return messages.error(request_id, error.code, str(error), error.data)
        except Exception as error:  # noqa: BLE001  # one failed request must not end the connection
            log_failure(f"mcp {method}", error)
            return messages.error(request_id, INTERNAL_ERROR, str(error))
        return {"jsonrpc": "2.0", "id": request_id, "result": result}

    def _session_result(self, request_id: object, method: str, params: Message) -> Message:
        if method == "initialize":
            capabilities = params.get("capabilities")
            self.client_has_roots = isinstance(capabilities, dict) and "roots" in capabilities
            return revisions.handshake(params.get("protocolVersion"))
        if method == "ping":
            return {}
        if method == "tools/list":
            return _tool_list(params)
        if method == "tools/call":
            return self._call(request_id, params, self.folder)
        raise _no_such_method(method)

    def _stateless_result(self, request_id: object, method: str, params: Message) -> Message:
        if method == "server/discover":
            return revisions.discovery()
        if method == "tools/list":
            return {**_tool_list(params), **revisions.CACHING}
        if method != "tools/call":
            raise _no_such_method(method)
        _tool_and_arguments(params)
        if not (self.follows_roots and revisions.offers_roots(params)):
            return self._call(request_id, params, self.folder)
        answers = params.get("inputResponses")
        if not isinstance(answers, dict):
            return revisions.ASK_FOR_ROOTS  # the client sends the call again, with its roots
        folder = messages.first_folder(answers.get(revisions.ROOTS))
        return self._call(request_id, params, folder or self.folder)

    def _call(self, request_id: object, params: Message, folder: str) -> Message:
        tool, arguments = _tool_and_arguments(params)
        try:
            text = tool.call(folder, arguments, lambda: self._is_cancelled(request_id))
            failed = False
        except (SillyMemoryError, OSError) as error:
            text = str(error)
            failed = True
        shown = catalogue.capped(inert_lines(text))
        return {"content": [{"type": "text", "text": shown}], "isError": failed}

    def _is_cancelled(self, request_id: object) -> bool:
        return any(messages.line_cancels(line, request_id) for line in self.stream.look_ahead())

    def _ask_for_roots(self) -> None:
        if self.follows_roots and self.client_has_roots:
            self.roots_asked += 1
            self.held = self.held or []
            self.stream.send({"jsonrpc": "2.0", "id": self._roots_request_id(), "method": "roots/list"})

    def _roots_request_id(self) -> str:
        return f"roots-{self.roots_asked}"

    def _take_roots(self, response: Message) -> None:
        if response.get("id") == self._roots_request_id():
            self.folder = messages.first_folder(response.get("result")) or self.folder
            self._release()


def _tool_list(params: Message) -> Message:
    if params.get("cursor"):
        raise ProtocolError(INVALID_PARAMS, "no such cursor: the list has one page")
    offered = catalogue.offered(Home())
    return {"tools": [tool.description(name) for name, tool in offered.items()]}


def _tool_and_arguments(params: Message) -> tuple[catalogue.McpTool, Message]:
    tool, arguments = catalogue.offered(Home()).get(str(params.get("name"))), params.get("arguments")
    if not tool:
        raise ProtocolError(INVALID_PARAMS, "no such tool")
    if not isinstance(arguments, (dict, type(None))):
        raise ProtocolError(INVALID_PARAMS, "arguments must be an object")
    return tool, arguments or {}


def _is_response(message: Message) -> bool:
    if message.get("method") is not None:
        return False
    return "result" in message or "error" in message


def _usable_id(message: Message) -> object:
    request_id = message.get("id")
    return request_id if type(request_id) in (str, int) else None  # to isinstance, True is an int


def _is_well_formed(message: Message) -> bool:
    if message.get("jsonrpc") != "2.0":
        return False
    if "id" in message and _usable_id(message) is None:
        return False
    return isinstance(message.get("method"), str)


def _is_among_cancelled(message: object, cancellations: list[object]) -> bool:
    if not isinstance(message, dict) or "id" not in message:
        return False
    return messages.cancels(cancellations, message["id"])


def _no_such_method(method: str) -> ProtocolError:
    return ProtocolError(NO_SUCH_METHOD, f"method not found: {method[:LONGEST_METHOD_SHOWN]}")
