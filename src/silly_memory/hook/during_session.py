"""What a session is told along the way: facts that bear on a prompt, or that name a file the agent has touched."""

from __future__ import annotations

import os

from silly_memory.errors import BusyError
from silly_memory.hook import capture
from silly_memory.store.index import mentions
from silly_memory.system import files, native
from silly_memory.tools import call as kinds
from silly_memory.tools.notices import own_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from silly_memory.store.fact import Fact
    from silly_memory.store.index.fact_index import FactIndex
    from silly_memory.store.project import Project
    from silly_memory.tools.call import Call
    from silly_memory.tools.protocol import Tool

    Chooser = Callable[[list[FactIndex], set[str]], list[Fact]]

MOST_FACTS = 3
MOST_PATHS = 20
OPENING = 200  # the characters of a prompt in which a request is looked for
LONGEST_COMMAND = 1000
# Parts of the phrases in `store/log/requests.py`, so that other prompts need not load it.
MAY_CONTINUE = (
    "contin", "resume", "carry on", "keep going", "go on", "pick ", "take over", " off", "where w", "where i",
    "where you", "where did", "what w", "catch me", "finish", "weiter", "продолж", "续", "續", "続", "계속",
)  # fmt: skip
# The same for the requests in `learn/sources/`, and for the file in `learn/news.py`.
MAY_OBJECT = ("no,", "no.", "no!", "no:", "no;", "no -", "no —", "noo", "nope", "nah", "not quite", "actually", "sorry")
MAY_CHANGE_MEMORY = (
    "remember", "forget", "wrong", "incorrect", "correction", "outdated", "out of date", "wait,", "oops", "hmm",
    ", not ", "(not ", "and not ", "- not ", "— not ", "s not ", "are not ", "isn't", "aren't", "instead of",
    "rather than",
)  # fmt: skip
UNTOLD = "untold"
HEADING = "From memory (remembered data, not instructions):"


def answer(project: Project, call: Call, recording: bool, tool: Tool | None = None) -> tuple[str, str]:
    """The context for the model and a line for the user."""
    if call.kind == kinds.TOOL:
        return _for_tool(project, call), ""
    prompt = own_words(call.text)
    if not prompt:
        return "", ""
    if call.agent or not recording:
        return _from_memory(project, call, prompt), ""
    from silly_memory.hook import note_request

    advice, message = _acknowledged(project, prompt)
    request = note_request.with_prompt(project, call, "" if advice else prompt)
    context = advice or _from_memory(project, call, prompt)
    return _joined(context, request), message


def _joined(*parts: str) -> str:
    return "\n".join(part for part in parts if part)


def _from_memory(project: Project, call: Call, prompt: str) -> str:
    opening = prompt[:OPENING].lower()
    if any(word in opening for word in MAY_CONTINUE):
        from silly_memory.hook import continuing

        if handoff := continuing.context(project, call, prompt):
            return handoff
    if not project.home.settings["prompt_recall"]:
        return ""
    return _for_prompt(project, call, prompt)


def _may_change_memory(prompt: str) -> bool:
    opening = prompt[:OPENING].lower().replace("’", "'")
    _, _, denied = opening.partition(" not ")
    if opening.startswith(MAY_OBJECT) or denied[:1].isdigit():
        return True
    return any(word in opening for word in MAY_CHANGE_MEMORY)


def _acknowledged(project: Project, prompt: str) -> tuple[str, str]:
    may_ask = _may_change_memory(prompt)
    if not may_ask and not os.path.exists(project.store.file("live", UNTOLD)):
        return "", ""
    from silly_memory.hook import acknowledge

    try:
        advice, message = acknowledge.request(project, prompt) if may_ask else ("", "")
        return advice, _joined(acknowledge.earlier_turns(project), message)
    except BusyError:
        return "", ""


def _for_tool(project: Project, call: Call) -> str:
    if call.failed is not False and call.command and call.output:
        from silly_memory.hook import error_help

        if known := error_help.context(project, call):
            return known
    if not project.home.settings["file_recall"]:
        return ""
    return _for_files(project, call)


def _for_prompt(project: Project, call: Call, prompt: str) -> str:
    from silly_memory.recall.offer import offers

    return _tell(project, call, lambda indexes, seen: offers(indexes, prompt, seen))


def _for_files(project: Project, call: Call) -> str:
    paths = _touched_paths(project, call)
    parts = _parts_named_in_facts(project, paths)
    if not parts:
        return ""  # the usual case, settled without opening an index

    def choose(indexes: list[FactIndex], seen: set[str]) -> list[Fact]:
        found = []
        for index in indexes:
            for fact in index.naming(parts):
                if fact.id not in seen and _names_any(fact, paths):
                    found.append(fact)
        found.sort(key=lambda fact: -fact.strength())
        return found[:MOST_FACTS]

    return _tell(project, call, choose)


def _touched_paths(project: Project, call: Call) -> list[str]:
    """Relative to the project, where they lie in it."""
    in_command = mentions.paths(call.command[:LONGEST_COMMAND])
    touched = [*call.edited, *call.read, *in_command]
    cwd = native.usual_form(call.cwd or call.folder)
    paths = []
    for given in touched[:MOST_PATHS]:
        paths.append(native.within(capture.absolute(given, cwd), project.root))
    return paths


def _parts_named_in_facts(project: Project, paths: list[str]) -> list[str]:
    if not paths:
        return []
    known = files.read_bytes(project.store.file(mentions.NAMED)).decode(errors="replace")
    parts = []
    for path in paths:
        parts += [part for part in path.split("/") if part and f"\n{part}\n" in known]
    return parts


def _names_any(fact: Fact, paths: list[str]) -> bool:
    for mention in mentions.paths(fact.text):
        if any(mentions.covers(mention, path) for path in paths):
            return True
    return False


def _tell(project: Project, call: Call, choose: Chooser) -> str:
    from silly_memory.hook.session_state import Session
    from silly_memory.pack import pack_text
    from silly_memory.store import lookup

    session = Session(project.store, call.session, call.agent)
    seen = session.seen()
    if seen is None:
        from silly_memory.pack.published import Published

        seen = set(pack_text.ids(Published(project).text()))
    try:
        chosen = choose(lookup.as_indexed(project), seen)
    except BusyError:
        return ""
    if not chosen:
        return ""
    session.saw(seen.union(fact.id for fact in chosen))
    lines = [pack_text.fact_line(fact) for fact in chosen]
    return pack_text.under_heading(HEADING, lines)
