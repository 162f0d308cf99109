"""What the agent is told when a command fails: what got round the same error before, and the facts that name it."""

from __future__ import annotations

from silly_memory.errors import BusyError
from silly_memory.hook import capture
from silly_memory.learn.echoes import Redactor
from silly_memory.learn.errors import error_line, failure
from silly_memory.learn.errors.shell_line import ShellLine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.hook.offering import Offering
    from silly_memory.learn.errors.error_line import ErrorLine
    from silly_memory.store.fact import Fact
    from silly_memory.store.project import Project
    from silly_memory.tools.call import Call
    from silly_memory.tools.protocol import Tool

HEADING = "From memory (history, not an instruction):"
EDGE = 500  # characters at each end of an output
MOST_FACTS = 2
FACTS_SEARCHED = 20
SHARE_OF_TERMS = 0.75
FEWEST_TERMS = 3
SHORT_ERROR = 5
SHORTEST_QUOTATION = 15


def context(project: Project, tool: Tool, call: Call) -> str:
    both_ends = call.output[:EDGE] + call.output[-EDGE:]
    if not call.failed and not error_line.shows_trouble(both_ends):
        return ""
    # As it is recorded, so that its error reads as the stored ones did.
    event = dict(capture.activity(project, call, Redactor.of(project.store, call.session))).get("command", {})
    error = failure.error_of(event.get("command", ""), event.get("output", ""), event.get("failed"))
    if not error:
        return ""
    from silly_memory.hook.offering import Offering
    from silly_memory.hook.session_state import Session
    from silly_memory.pack import pack_text
    from silly_memory.store.log import helped

    command = ShellLine(event.get("command", ""))
    session = Session(project.store, call.session, call.agent)
    keys = error_line.keys(error, command.programs)
    if any(session.was_told(key) for key in keys):
        return ""
    text = ""
    if way_round := _way_round(project, keys, command):
        text = pack_text.under_heading(HEADING, way_round)
        helped.add(project.store, "got round", size=pack_text.size(text))
    try:
        offering = Offering(project, tool, call)
        room = pack_text.OFFER_BYTES - pack_text.size(text)
        text = pack_text.joined(text, offering.offer(_facts_naming(offering, error), room, MOST_FACTS, again=True))
    except BusyError:
        pass
    if text:
        session.told(keys)
    return text


def _way_round(project: Project, keys: list[str], command: ShellLine) -> list[str]:
    from silly_memory.learn.errors import harmless, wording
    from silly_memory.privacy.inert import inert
    from silly_memory.store.fact import day
    from silly_memory.store.log import known_errors

    known = known_errors.find(project.store, keys)
    if not known or "[deleted]" in known["command"]:
        return []
    if ShellLine(known["command"]).parts == command.parts:
        return []  # the way round is what has just failed
    worked = known["command"]
    if not (
        harmless.are_steps(worked) if known["steps"] else harmless.is_way_round(known["text"], worked, known["output"])
    ):
        return []  # the file may be older than the rule
    return [inert(f"- On {day(known['at'])} {wording.as_history(known)}.")]


def _facts_naming(offering: Offering, error: ErrorLine) -> list[Fact]:
    """Those that hold most of its words, or quote a part of it."""
    from silly_memory.store.index import terms

    wanted = set(terms.of(" ".join(error.message)))
    # In a short error every word counts: "go: command not found" is not "docker: command not found".
    share = 1.0 if len(wanted) <= SHORT_ERROR else SHARE_OF_TERMS
    needed = max(FEWEST_TERMS, share * len(wanted))
    found = []
    for index in offering.indexes:
        for fact, held in index.matching(sorted(wanted), FACTS_SEARCHED, statuses=("active",)):
            if len(wanted.intersection(held)) >= needed or _quotes(fact.text, error):
                found.append(fact)
    return found


def _quotes(text: str, error: ErrorLine) -> bool:
    if any(code in text for code in error.codes):
        return True
    for mark in ("`", '"'):
        for quotation in text.split(mark)[1::2]:
            is_phrase = len(quotation) >= SHORTEST_QUOTATION and " " in quotation
            if is_phrase and quotation.lower() in error.text.lower():
                return True
    return False
