"""What a session is told as it starts, resumes, compacts or starts a subagent."""

from __future__ import annotations

import os

from silly_memory.errors import BusyError
from silly_memory.hook import catching_up, note_request
from silly_memory.hook.session_state import Session, has_untold_news
from silly_memory.pack import last_session, pack_text, published
from silly_memory.pack.pack_text import HOOK_BYTES, joined, size
from silly_memory.pack.published import Published
from silly_memory.store import failures
from silly_memory.store.log import helped
from silly_memory.system import files, git, native
from silly_memory.tools import call as kinds
from silly_memory.tools import rule_owner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.store.project import Project
    from silly_memory.tools.call import Call
    from silly_memory.tools.protocol import Tool

ENVELOPE_BYTES = 400  # the JSON around the text, and its escapes
FOLDER_BYTES = 2500
MOST_FOR_FOLDER = 30


def answer(project: Project, tool: Tool, call: Call, recording: bool) -> tuple[str, str]:
    """The context for the model and a line for the user."""
    if call.kind == kinds.SUBAGENT:
        context = _for_subagent(project, tool, call)
        helped.add(project.store, "told", 0, size(context))
        return context, ""
    if call.kind == kinds.COMPACT:
        from silly_memory.pack import handoff

        if project.store.exists():
            handoff.write_before_compaction(project, call.session)
        return "", ""
    request = note_request.at_start(project, tool, call) if recording else ""
    session = Session(project.store, call.session)
    if call.source == "resume" and tool.REPLAYS_CONTEXT:
        return joined(_resumed(project, tool, call), request), _for_the_user(project, call, recording)
    before = Published(project)
    pack, latest = _current_pack(before, tool, may_learn=True)
    message = _for_the_user(project, call, recording)
    session.begin()
    after = joined(_handoff(latest, call), request)
    room = HOOK_BYTES - ENVELOPE_BYTES - size(message)
    return _opening(before, tool, call, pack, after, room), message


def late(project: Project, tool: Tool, call: Call, room: int, *, has_handoff: bool) -> str:
    """The same with a first prompt, in a session that had no start. That prompt is the worker's to learn from."""
    session = Session(project.store, call.session)
    session.read_rule(())
    if not session.has_begun():
        return ""  # it could not be noted, and every prompt would bring the pack
    before = Published(project)
    pack, latest = _current_pack(before, tool, may_learn=False)
    after = joined("" if has_handoff else _last_session(latest, call), note_request.at_start(project, tool, call))
    return _opening(before, tool, call, pack, after, room)


def _current_pack(last: Published, tool: Tool, *, may_learn: bool) -> tuple[str, Published]:
    """The text for this tool, and the rendering that it is from."""
    project = last.project
    if not project.store.exists():
        from silly_memory.pack import builder

        return builder.build(project).text, last
    if catching_up.run(last, tool, may_learn=may_learn):
        fresh = Published(project)
        return fresh.text(tool.NAME), fresh
    if getattr(tool, "TELLS_GIT_STATUS", False):
        return last.text(tool.NAME), last
    from silly_memory.pack import work_state

    return work_state.brought_up_to_date(last.text(tool.NAME), project), last


def _opening(before: Published, tool: Tool, call: Call, pack: str, after: str, room: int) -> str:
    """Only what the tool's rule file lacks or has wrong, and all of the pack if there is none."""
    project = before.project
    session = Session(project.store, call.session)
    rule = published.rule(project, tool)
    in_rule = set(pack_text.ids(rule))
    if rule and pack:
        read = pack_text.without(rule, _too_new_to_be_read(pack, before, tool))
        pack = _update(project, pack, in_rule, read)
    lead = _for_folder(project, tool, call, in_rule)
    pack = pack_text.without(pack, {*pack_text.ids(lead), *(session.seen() or ())})
    context = joined(lead, pack_text.shrunk(pack, room - size(lead + after) - 2), after)
    told = set(pack_text.ids(context))
    session.read_rule(in_rule - told)
    session.saw((in_rule | told).difference(pack_text.disregarded(context)))
    count = 0 if call.source in ("compact", "resume") else len(in_rule | told)
    helped.add(project.store, "told", count, size(rule) + size(context))
    return context


def _for_folder(project: Project, tool: Tool, call: Call, in_rule: set[str]) -> str:
    """The facts of the folder that the session starts in, if that is below the root."""
    if call.folder == project.root:
        return ""
    from silly_memory.store.index import mentions

    folder = native.within(os.path.realpath(call.folder), project.root)
    places = mentions.named_places(files.read_bytes(project.store.file(mentions.NAMED)), [folder])
    if not places:
        return ""
    from silly_memory.hook.offering import Offering
    from silly_memory.privacy.inert import inert

    try:
        offering = Offering(project, tool, call)
        own = [fact for fact in offering.about(places) if fact.folder and not fact.has_ended()]
        lines = offering.wording(own, in_rule, MOST_FOR_FOLDER)
    except BusyError:
        return ""
    if held := sorted(in_rule.intersection(fact.id for fact in own)):
        lines = joined(f"These, in the Memory Context Pack, hold here: {', '.join(held)}", lines)
    heading = "# " + inert(f"Memory for {folder}, where this session starts")
    return pack_text.cut(joined(heading, lines), FOLDER_BYTES) if lines else ""


def _resumed(project: Project, tool: Tool, call: Call) -> str:
    """It still has what it was told, and has read its rule file again."""
    from silly_memory.hook.offering import Offering

    in_rule = pack_text.ids(published.rule(project, tool))
    session = Session(project.store, call.session)
    if in_rule:
        session.saw(in_rule)
    try:
        return Offering(project, tool, call).changes()
    except BusyError:
        return ""
    finally:
        session.read_rule(in_rule)


def _too_new_to_be_read(pack: str, last: Published, tool: Tool) -> set[str]:
    """The ids that reached the tool's rule so recently that the tool may have read it without them."""
    gained = last.unread()
    owner = rule_owner(tool).NAME
    return {fact_id for fact_id in pack_text.ids(pack) if f"{owner} {fact_id}" in gained} if gained else set()


def _for_subagent(project: Project, tool: Tool, call: Call) -> str:
    pack = Published(project).text(tool.NAME)
    held = Session(project.store, call.session).in_rule()
    if held is None:
        held = set(pack_text.ids(published.rule(project, tool)))
    if not held:
        return pack
    read = pack_text.without(pack, set(pack_text.ids(pack)) - held)
    return pack_text.shrunk(_update(project, pack, held, read), HOOK_BYTES - ENVELOPE_BYTES)


def _update(project: Project, pack: str, in_rule: set[str], read: str) -> str:
    """`read` is the text that the model has. A fact that only lost its place in the pack still holds."""
    untrue = []
    if left_the_pack := in_rule.difference(pack_text.ids(pack)):
        from silly_memory.pack.present import Present
        from silly_memory.store import lookup

        try:
            present = Present(project, lookup.as_indexed(project))
            untrue = present.untrue(present.gone(left_the_pack))
        except BusyError:
            pass
    return pack_text.update(untrue, pack_text.lacking(pack, pack_text.without(read, set(untrue))))


def _handoff(latest: Published, call: Call) -> str:
    if call.source == "compact":
        from silly_memory.pack import handoff

        return handoff.take_after_compaction(latest.project.store, call.session)
    return "" if call.source == "resume" else _last_session(latest, call)


def _last_session(latest: Published, call: Call) -> str:
    stops = last_session.recent(latest.stops, call.session, scripted_too=call.unattended)
    branch = git.branch(latest.project.root) if stops else ""
    stop = last_session.best(stops, branch, after_clear=call.source == "clear")
    if not stop:
        return ""
    if call.source == "clear":
        Session(latest.project.store, call.session).follow(stop["session"])
    return last_session.text(stop, stops, branch)


def _for_the_user(project: Project, call: Call, recording: bool) -> str:
    """Each thing is said once, so not to a script."""
    news = ""
    if recording and not call.unattended and has_untold_news(project.store):
        from silly_memory.hook import acknowledge

        try:
            news = acknowledge.earlier_turns(project)
        except BusyError:
            pass
    health = failures.health(project.store.path)
    if not health.get("failed") or health.get("warned"):
        return news
    failures.save_health(project.store.path, {**health, "warned": True})
    cause = str(health.get("cause"))[:200]
    return joined(f"silly-memory has stopped learning here ({cause}). Run `memory doctor`.", news)
