"""From a call to redacted events on disk."""

from __future__ import annotations

import os
import time

from silly_memory import tools
from silly_memory.learn.echoes import Redactor
from silly_memory.privacy import paths
from silly_memory.privacy.characters import holds_any
from silly_memory.privacy.redact import CLOSE, redact
from silly_memory.store.home import user_home
from silly_memory.store.log import events
from silly_memory.system import files, git, native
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
LONGEST_SEARCHED = 32_000  # for secrets that may be repeated, in a text that is not kept whole
SETTING_NAMES = ("PASSWORD=", "SECRET=", "TOKEN=", "KEY=", CLOSE)
READING_SECONDS = 3
MOST_PASTES = 100
SPARE = 200  # a mask can be longer than the secret that it hides


def record(project: Project, tool: str, call: Call) -> None:
    session = redact(call.session[:LONGEST_SESSION])
    redactor = Redactor.of(project.store, call.session)
    if call.source == "resume" and not redactor.knows_any() and _is_unknown(project, call):
        redactor.wipe()  # it may be a fork, which has all that its parent was told
    if call.kind != kinds.END and redactor.was_wiped():
        _read_again(project, call.transcript, redactor)
    found = [events.new(kind, tool, session, **fields) for kind, fields in _happenings(project, call, redactor)]
    if call.kind == kinds.END and redactor.knows_any() and os.path.isfile(call.transcript):
        redactor.wipe()
    else:
        redactor.save()
    if found:
        events.append(project.store, found)


def _is_unknown(project: Project, call: Call) -> bool:
    from silly_memory.store.log import trails

    return bool(call.transcript) and not trails.read(project.store, call.session)


def _read_again(project: Project, transcript: str, redactor: Redactor) -> None:
    """Learn from a resumed session's transcript what was removed from it before."""
    if not os.path.isfile(transcript):
        return
    from pathlib import Path

    from silly_memory.tools import transcripts
    from silly_memory.tools.transcripts.base import ToolUse

    files.remove(redactor.path)  # so that a transcript which yields nothing is read only once
    deadline = time.monotonic() + READING_SECONDS
    reader = transcripts.reader_for(Path(transcript))
    for conversation in reader.read(Path(transcript), lambda warning: None) if reader else ():
        for step in conversation.steps:
            if time.monotonic() > deadline:
                return
            if isinstance(step, ToolUse):
                list(activity(project, step.call, redactor))
            else:
                prompt_text(step.text, redactor)


def _happenings(project: Project, call: Call, redactor: Redactor) -> Iterator[tuple[EventKind, EventFields]]:
    if call.kind == kinds.TOOL:
        yield from activity(project, call, redactor)
    elif call.agent:
        return  # a subagent's brief and report are not the user's conversation
    elif call.kind == kinds.START:
        yield "start", {}
    elif call.kind == kinds.END:
        yield "end", {}
    elif call.kind == kinds.PROMPT and (prompt := own_words(call.text)):
        yield "prompt", {"text": prompt_text(prompt, redactor), **_place(project, call), **_branch(project, redactor)}
    elif call.kind in (kinds.REPLY, kinds.STOP) and call.text.strip():
        yield "reply", {"text": reply_text(call.text, redactor), **_branch(project, redactor)}


def _place(project: Project, call: Call) -> EventFields:
    """Where a prompt was given, and whether by a script."""
    fields: EventFields = {"checkout": project.root}
    folder = native.within(os.path.realpath(call.folder), project.root)
    if folder not in ("", ".") and not os.path.isabs(folder):
        fields["folder"] = redact(folder)
    if call.unattended:
        fields["unattended"] = True
    return fields


def _branch(project: Project, redactor: Redactor) -> EventFields:
    branch = git.branch(project.root)
    return {"branch": redacted(branch, events.LONGEST["path"], redactor)} if branch else {}


def activity(project: Project, call: Call, redactor: Redactor | None = None) -> Iterator[tuple[EventKind, EventFields]]:
    """The edits and the command of a tool call, from a hook or a transcript: redacted, and without denied paths."""
    redactor = redactor or Redactor()
    cwd = native.usual_form(call.cwd or call.folder)
    edited = [absolute(path, cwd) for path in call.edited[:MOST_EDITS]]
    command = call.command[: events.LONGEST["command"] + LOOK_AHEAD]
    targets = [paths.resolved(path) for path in edited]
    touched = " ".join([cwd, command, *edited, *targets])
    denylist = [*project.home.settings["path_denylist"], project.home.path, *tools.denied_paths(touched)]
    for path, target in zip(edited, targets):
        if not paths.denied(path, denylist, user_home(), target):
            yield "edit", {"path": redacted(native.within(path, project.root), events.LONGEST["path"], redactor)}
    if command.strip():
        # What is not kept is still searched for secrets, since the reply may repeat them.
        head = call.output[:LOOK_AHEAD]
        if paths.mentions_denied(command, cwd, denylist, user_home()):
            redactor.clean(f"{command}\n{head}")
        else:
            yield "command", _command(call, command, head, redactor)
    if not call.agent:
        for step, text in call.plan:
            yield "plan", {"text": redacted(text, events.LONGEST["text"], redactor), "step": _step_name(step)}


def _command(call: Call, command: str, head: str, redactor: Redactor) -> EventFields:
    fields: EventFields = {"command": redacted(command, events.LONGEST["command"], redactor), "failed": call.failed}
    if call.failed is not False:  # the output of a command that worked teaches nothing
        fields["output"] = _both_ends(call.output, events.LONGEST["output"], redactor)
    elif holds_any(head, SETTING_NAMES):
        redactor.clean(head)
    return fields


def absolute(given: str, cwd: str) -> str:
    return os.path.normpath(os.path.join(cwd, native.usual_form(given)))


def _step_name(step: str) -> str:
    """An id may be made of the step's words, and only the text of an event is scrubbed."""
    from zlib import crc32

    return f"{crc32(step.encode(errors='replace')):08x}" if step else ""


def prompt_text(text: str, redactor: Redactor | None = None) -> str:
    redactor = redactor or Redactor()
    limit = events.LONGEST["text"]
    if len(text) > limit:
        text = redactor.without_private(text)
        if len(text) > limit:
            redactor.clean(text[:LONGEST_SEARCHED])
            text = _with_short_pastes(text, limit, redactor)
    return redacted(text, limit, redactor)


def _with_short_pastes(prompt: str, limit: int, redactor: Redactor) -> str:
    """So that the words after a long paste survive."""
    from silly_memory.store.log import pastes

    parts = pastes.split(prompt)
    count = len(parts) // 2
    if not 0 < count <= MOST_PASTES:
        return prompt
    room = limit - SPARE - sum(map(len, parts[::2]))
    share = max(0, room // count - len(pastes.marked("")))
    parts[1::2] = [pastes.marked(redacted(pasted, share, redactor)) for pasted in parts[1::2]]
    return "".join(parts)


def reply_text(text: str, redactor: Redactor | None = None) -> str:
    """Redacted, and with both ends of a long reply: its notes and its conclusion come last."""
    return _both_ends(text, events.LONGEST["text"], redactor or Redactor())


def _both_ends(text: str, limit: int, redactor: Redactor) -> str:
    if len(text) <= limit:
        return redactor.clean(text)[:limit]
    from silly_memory.store.log.code_blocks import both_ends

    public = redactor.without_private(text)  # first, since a span may open in the middle
    return both_ends(redactor.clean(both_ends(public, limit + 4 * LOOK_AHEAD)), limit)


def redacted(text: str, limit: int, redactor: Redactor | None = None) -> str:
    if len(text) > limit + LOOK_AHEAD:
        # Masks shorten the text, which could bring a token that was cut in two back within the limit.
        head = text[: limit + LOOK_AHEAD]
        last_gap = max(head.rfind(" "), head.rfind("\n"))
        text = head[: max(limit, last_gap)]
    return (redactor or Redactor()).clean(text)[:limit]
