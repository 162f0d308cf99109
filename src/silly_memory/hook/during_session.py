"""What a session is told along the way: with a prompt, and when the agent has touched a file or run a command."""

from __future__ import annotations

import os

from silly_memory.errors import BusyError
from silly_memory.store.index import mentions
from silly_memory.system import files, native
from silly_memory.tools import call as kinds
from silly_memory.tools.notices import own_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.store.project import Project
    from silly_memory.tools.call import Call
    from silly_memory.tools.protocol import Tool

MOST_PATHS = 20
MOST_FOR_PATHS = 3
LONGEST_COMMAND = 1000
ROOM_AFTER_PACK = 700  # bytes, for offers with a first prompt that brings the pack
ROOM_BESIDE_BRIEF = 6000
HANDOFF = "handoff"


def answer(project: Project, call: Call, recording: bool, tool: Tool) -> tuple[str, str]:
    """The context for the model and a line for the user."""
    if call.kind == kinds.TOOL:
        return _for_tool(project, tool, call)
    return _for_prompt(project, tool, call, recording)


def _for_prompt(project: Project, tool: Tool, call: Call, recording: bool) -> tuple[str, str]:
    from silly_memory.hook import note_request
    from silly_memory.hook.offering import Offering
    from silly_memory.hook.session_state import Session
    from silly_memory.pack.pack_text import OFFER_BYTES, cut, joined, size

    prompt = own_words(call.text)
    if not prompt:
        return "", ""
    session = Session(project.store, call.session)
    # Some editors send no start. A tool with a rule file has the pack all the same.
    needs_pack = recording and not tool.RULE and not call.agent and not session.has_begun()
    context = message = request = ""
    if recording and not call.agent:
        context, message = _acknowledged(project, prompt)
        request = note_request.with_prompt(project, call, prompt)
    try:
        offering = Offering(project, tool, call)
        handoff = _handoff(project, call, prompt)
        context = joined(offering.changes(), context, handoff)
        if needs_pack:
            from silly_memory.hook import session_start

            room = OFFER_BYTES - ROOM_AFTER_PACK - size(context + request)
            context = joined(session_start.late(project, tool, call, room, has_handoff=bool(handoff)), context)
        if not handoff and project.home.settings["prompt_recall"]:
            from silly_memory.hook import briefing
            from silly_memory.recall.offer import offers

            chosen = offers(offering.indexes, prompt, offering.seen())
            context = joined(context, offering.offer(chosen, OFFER_BYTES - size(context + request)))
            brief, notice = briefing.for_prompt(project, tool, call, prompt, OFFER_BYTES - size(context + request) - 1)
            context, message = joined(context, brief), joined(message, notice)
    except BusyError:
        pass
    return joined(cut(context, OFFER_BYTES - size(request)), request), message


def _acknowledged(project: Project, prompt: str) -> tuple[str, str]:
    from silly_memory.hook.session_state import has_untold_news
    from silly_memory.pack.pack_text import joined
    from silly_memory.store.log import requests

    may_ask = requests.may_be_for_memory(prompt)
    if not may_ask and not has_untold_news(project.store):
        return "", ""
    from silly_memory.hook import acknowledge

    try:
        advice, message = acknowledge.request(project, prompt) if may_ask else ("", "")
        return advice, joined(acknowledge.earlier_turns(project), message)
    except BusyError:
        return "", ""


def _handoff(project: Project, call: Call, prompt: str) -> str:
    """For a prompt that asks to go on, once a session. Later on in one, a plain "continue" means its own work."""
    from silly_memory.store.log import requests

    looks_back = requests.looks_back(prompt)
    if call.agent or not (looks_back or requests.goes_on(prompt)):
        return ""
    from silly_memory.hook.session_state import Session
    from silly_memory.store.log import trails

    session = Session(project.store, call.session)
    own = trails.current(project.store, call.session)
    has_own_work = any(request.get("text") != prompt for request in trails.real_requests(own))
    if session.was_told(HANDOFF) or (has_own_work and not looks_back):
        return ""
    from silly_memory.pack import handoff, pack_text
    from silly_memory.store import lookup
    from silly_memory.store.log import helped

    earlier, text = handoff.whole(project, lookup.as_indexed(project), [call.session], session.follows())
    if text:
        session.told([HANDOFF, f"session:{earlier}"])
        helped.add(project.store, "briefed", size=pack_text.size(text))
    return text


def _for_tool(project: Project, tool: Tool, call: Call) -> tuple[str, str]:
    if call.failed is not False and call.command and call.output:
        from silly_memory.hook import error_help

        if known := error_help.context(project, tool, call):
            return known, ""
    if not project.home.settings["file_recall"]:
        return "", ""
    from silly_memory.hook import briefing

    paths = _touched_paths(project, call)
    facts = _for_files(project, tool, call, paths)
    if len(facts.encode(errors="replace")) > ROOM_BESIDE_BRIEF:
        return facts, ""
    brief, notice = briefing.for_files(project, tool, call, paths)
    return f"{facts}\n{brief}".strip(), notice


def _for_files(project: Project, tool: Tool, call: Call, paths: list[str]) -> str:
    places = mentions.named_places(files.read_bytes(project.store.file(mentions.NAMED)), paths) if paths else []
    if not places:
        return ""  # the usual case, settled without opening an index
    from silly_memory.hook.session_state import Session
    from silly_memory.store.bank.layout import LEDGER

    # So is further work in a folder whose facts have all been told.
    session = Session(project.store, call.session, call.agent)
    version = "".join(files.signature(store.file(LEDGER)) for store in (project.store, project.home.global_store))
    if session.has_exhausted(places, version):
        return ""
    from silly_memory.hook.offering import Offering

    try:
        offering = Offering(project, tool, call)
        seen = offering.seen()
        text = offering.offer([fact for fact in offering.about(places) if fact.id not in seen], most=MOST_FOR_PATHS)
    except BusyError:
        return ""
    if not text:
        session.exhausted(places, version)
    return text


def _touched_paths(project: Project, call: Call) -> list[str]:
    """Relative to the project, where they lie in it. The folder that a command ran in is one."""
    cwd = native.usual_form(call.cwd or call.folder)
    touched = [*call.edited, *call.read, *mentions.paths(call.command[:LONGEST_COMMAND])][:MOST_PATHS]
    absolute = [os.path.normpath(os.path.join(cwd, native.usual_form(given))) for given in touched]
    if call.command and os.path.normpath(cwd) != project.root:
        absolute.append(os.path.normpath(cwd))
    return [native.within(path, project.root) for path in absolute]
