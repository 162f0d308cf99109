"""The tagged blocks that hosts put in a prompt. `notices.own_words` loads this only for a prompt that has a `<`."""

from __future__ import annotations

import re

from silly_memory.store.log import pastes
from silly_memory.system import jsonl
from silly_memory.tools.call import text
from silly_memory.tools.notices import answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# Context that comes along with a prompt. The user's words may stand before it or after it.
CONTEXT = {
    "hook_context",
    "session_context",
    "environment_context",
    "startup_context",
    "codex_internal_context",
    "in-app-browser-context",
    "system-reminder",
    "system_reminder",
    "system_note",
    "system_instruction",
    "system-instruction",
    "user_instructions",
    "recommended_plugins",
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
    "attached_files",
    "additional_data",
    "code_selection",
    "cursor_commands",
    "image_files",
    "manually_attached_skills",
    "user_info",
    "external_links",
    "user-prompt-submit-hook",
    "local-command-caveat",
    "local-command-stdout",
    "local-command-stderr",
    "bash-input",
    "bash-stdout",
    "bash-stderr",
    "bash-exit-code",
    "command-name",
    "command-message",
    "command-args",
    "command-contents",
    "skill-format",
}
# Messages from someone else. What trails one is the host's advice about it.
MESSAGES = {
    "task-notification",
    "teammate-message",
    "cross-session-message",
    "agent-message",
    "coordinator-relay",
    "slack-ping",
    "slack-tag-message",
    "remote-review",
    "remote-review-progress",
    "fetched-web-content",
    "fork-boilerplate",
    "mcp-resource-update",
    "mcp-polling-update",
    "post-tool-use-hook",
    "subagent_notification",
    "system_notification",
    "turn_aborted",
    "user_shell_command",
    "user_action",
    "codex_delegation",
    "realtime_delegation",
    "hook_prompt",
}
# These are ordinary words too, so they count only where they open a prompt, as does any tag with such an ending.
OPENING_MESSAGES = ("channel", "heartbeat", "skill", "tick")
OPENING_ENDINGS = ("-notification", "_notification", "-notice", "_notice")
# The host's wrapping around the user's own words.
QUERIES = ("user_query", "user-memory-input")
ANSWERS = "send_user_message_question_reply"
TAG = re.compile(r"<(?P<name>[a-z][\w-]{2,40})[ >]")
LONGEST_TAG = 200


def without(prompt: str) -> str:
    if prompt.startswith(("<command-name>", "<command-message>")):
        return _slash_command(prompt)
    kept = []
    has_user_spoken = False
    for before, name, block in _blocks(prompt):
        kept.append(before)
        if before.strip():
            has_user_spoken = True
        if name in QUERIES:
            return _inside(block, name)
        if name == ANSWERS:
            return _answers(_inside(block, name))
        is_in_users_line = has_user_spoken and not before.endswith("\n")
        if name == pastes.TAG:
            kept.append(pastes.marked(_pasted(block)))
        elif name not in CONTEXT and not is_in_users_line:
            break  # a message
    return "".join(kept)


def _blocks(prompt: str) -> Iterator[tuple[str, str, str]]:
    """The text before each block, its name and the block; last, the text that is left. A tag inside a block is text."""
    done = 0
    unclosed: set[str] = set()
    for tag in TAG.finditer(prompt):
        name = tag["name"]
        start = tag.start()
        if start < done or not _is_hosts(name, prompt, start):
            continue
        is_inline = start > done and not prompt.endswith("\n", done, start)
        if is_inline and name in unclosed:
            continue
        end = _end(prompt, name, start)
        if end is None and is_inline:
            unclosed.add(name)  # the user is talking about the tag
            continue
        yield prompt[done:start], name, prompt[start:end]
        done = end or len(prompt)
    yield prompt[done:], "", ""


def _is_hosts(name: str, prompt: str, start: int) -> bool:
    if name in CONTEXT or name in MESSAGES or name == pastes.TAG:
        return True
    if name in QUERIES:
        return prompt.startswith("<")
    if start > 0:
        return False
    return name == ANSWERS or name in OPENING_MESSAGES or name.endswith(OPENING_ENDINGS)


def _end(prompt: str, name: str, start: int) -> int | None:
    """A block may quote its own closing tag, so it runs to the last one before the next block of its kind or paste."""
    closing = _closing_tag(prompt, name, start)
    first = prompt.find(closing, start)
    if first < 0:
        return None
    opening = re.compile(f"<(?:{name}|{pastes.TAG})[ >]")
    following = opening.search(prompt, first)
    limit = following.start() if following else len(prompt)
    last = prompt.rfind(closing, first, limit)
    return last + len(closing)


def _closing_tag(prompt: str, name: str, start: int) -> str:
    """A paste's repeats the id of the opening one."""
    if name != pastes.TAG:
        return f"</{name}>"
    opening, _, _ = prompt[start : start + LONGEST_TAG].partition(">")
    name_and_id = opening.removeprefix("<")
    return f"</{name_and_id}>"


def _pasted(block: str) -> str:
    _, _, content = block.partition(">")
    return _up_to_last(f"</{pastes.TAG}", content)


def _inside(prompt: str, name: str) -> str:
    _, _, content = prompt.partition(f"<{name}>")
    return _up_to_last(f"</{name}>", content).strip()


def _up_to_last(closing: str, content: str) -> str:
    """All of it, if it is never closed."""
    before, found, _ = content.rpartition(closing)
    return before if found else content


def _slash_command(prompt: str) -> str:
    """As it was typed, which is how a hook gets it. The host's own commands, such as /clear, put their name first."""
    arguments = _inside(prompt, "command-args")
    if not arguments and prompt.startswith("<command-name>"):
        return ""
    return f"{_inside(prompt, 'command-name')} {arguments}"


def _answers(listed: str) -> str:
    wrapped = f'{{"answers": {listed}}}'.encode(errors="replace")
    record = next(jsonl.parse([wrapped]), {})
    found = record.get("answers")
    if not isinstance(found, list):
        found = [found]
    answers = [answer(text(each, "question"), text(each, "answer")) for each in found]
    return "\n\n".join(answers)
