"""From a call to redacted events on disk."""

from __future__ import annotations

import os

from silly_memory import tools
from silly_memory.privacy import paths
from silly_memory.privacy.redact import OPEN, redact
from silly_memory.store.home import user_home
from silly_memory.store.log import events
from silly_memory.system import git, native
from silly_memory.tools import call as kinds
from silly_memory.tools.notices import own_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from silly_memory.store.project import Project
    from silly_memory.store.types import EventFields, EventKind
    from silly_memory.tools.call import Call

MOST_EDITS = 100
LONGEST_SESSION = 200
# Redaction reads this far past a field's limit, so that a secret which straddles the limit is still recognised.
LOOK_AHEAD = 8000


def record(project: Project, tool: str, call: Call) -> None:
    session = redact(call.session[:LONGEST_SESSION])
    found = []
    for kind, fields in _happenings(project, call):
        found.append(events.new(kind, tool, session, **fields))
    if found:
        events.append(project.store, found)


def _happenings(project: Project, call: Call) -> Iterator[tuple[EventKind, EventFields]]:
    if call.kind == kinds.TOOL:
        yield from activity(project, call)
    elif call.agent:
        return  # a subagent's brief and report are not the user's conversation
    elif call.kind == kinds.START:
        yield "start", {}
    elif call.kind == kinds.END:
        yield "end", {}
    elif call.kind == kinds.PROMPT and (prompt := own_words(call.text)):
        yield "prompt", {"text": prompt_text(prompt), **_place(project, call)}
    elif call.kind in (kinds.REPLY, kinds.STOP) and call.text.strip():
        yield "reply", {"text": reply_text(call.text)}


def _place(project: Project, call: Call) -> EventFields:
    """Where a prompt was given, and whether by a script."""
    fields: EventFields = {"checkout": project.root}
    folder = native.within(os.path.realpath(call.folder), project.root)
    if folder not in ("", ".") and not os.path.isabs(folder):
        fields["folder"] = folder
    if branch := git.branch(project.root):
        fields["branch"] = _clean("path", branch)
    if call.unattended:
        fields["unattended"] = True
    return fields


def activity(project: Project, call: Call) -> Iterator[tuple[EventKind, EventFields]]:
    """The edits and the command of a tool call, from a hook or a transcript: redacted, and without denied paths."""
    cwd = native.usual_form(call.cwd or call.folder)
    edited = [absolute(path, cwd) for path in call.edited[:MOST_EDITS]]
    command = call.command[: events.LONGEST["command"] + LOOK_AHEAD]
    touched = " ".join([cwd, command, *edited, *map(paths.resolved, edited)])
    denylist = [*project.home.settings["path_denylist"], project.home.path, *tools.denied_paths(touched)]
    for path in edited:
        if not paths.denied(path, denylist, user_home()):
            yield "edit", {"path": _clean("path", native.within(path, project.root))}
    if command.strip() and not paths.mentions_denied(command, cwd, denylist, user_home()):
        fields: EventFields = {"command": _clean("command", command), "failed": call.failed}
        if call.failed is not False:  # the output of a command that worked teaches nothing
            fields["output"] = _both_ends(call.output, events.LONGEST["output"])
        yield "command", fields
    if not call.agent:
        for step, text in call.plan:
            yield "plan", {"text": _clean("text", text), "step": _step_name(step)}


def absolute(given: str, cwd: str) -> str:
    return os.path.normpath(os.path.join(cwd, native.usual_form(given)))


def _step_name(step: str) -> str:
    """An id may be made of the step's words, and only the text of an event is scrubbed."""
    from zlib import crc32

    return f"{crc32(step.encode(errors='replace')):08x}" if step else ""


def prompt_text(text: str) -> str:
    limit = events.LONGEST["text"]
    if len(text) > limit:
        from silly_memory.hook.long_prompt import with_short_pastes

        text = with_short_pastes(text, limit, redacted)
    return redacted(text, limit)


def reply_text(text: str) -> str:
    """Redacted, and with both ends of a long reply: its notes and its conclusion come last."""
    return _both_ends(text, events.LONGEST["text"])


def _both_ends(text: str, limit: int) -> str:
    if len(text) <= limit:
        return redact(text)[:limit]
    from silly_memory.store.log.code_blocks import both_ends

    if OPEN not in text.lower():  # a private span may open in the middle and run to the end
        text = both_ends(text, limit + 4 * LOOK_AHEAD)
    return both_ends(redact(text), limit)


def _clean(field: str, text: str) -> str:
    return redacted(text, events.LONGEST[field])


def redacted(text: str, limit: int) -> str:
    if len(text) > limit + LOOK_AHEAD:
        # Masks shorten the text, which could bring a token that was cut in two back within the limit.
        head = text[: limit + LOOK_AHEAD]
        last_gap = max(head.rfind(" "), head.rfind("\n"))
        text = head[: max(limit, last_gap)]
    return redact(text)[:limit]
