"""Telling the user's own words from what a host puts in a prompt."""

from __future__ import annotations

# Hosts wrap their notices, and our own context when they echo it, in these tags.
WRAPPERS = (
    *("hook_context", "task-notification", "system-reminder", "teammate-message", "ide_opened_file", "ide_selection"),
    *("local-command-stdout", "local-command-stderr", "local-command-caveat", "command-name", "command-message"),
    *("command-args", "bash-input", "bash-stdout", "bash-stderr", "user-prompt-submit-hook", "environment_context"),
    *("user_instructions", "turn_aborted", "subagent_notification", "user_shell_command", "session_context"),
)


def own_words(prompt: str) -> str:
    for tag in WRAPPERS if "<" in prompt else ():
        prompt = _without(prompt, tag)
    return prompt.strip()


def _without(prompt: str, tag: str) -> str:
    """A notice may quote its own closing tag, so it runs to the last one. One that opens a prompt needs none."""
    starts = [at for at in (prompt.find(f"<{tag}>"), prompt.find(f"<{tag} ")) if at >= 0]
    if not starts:
        return prompt
    before = prompt[: min(starts)]
    _, closed, after = prompt[min(starts) :].rpartition(f"</{tag}>")
    if closed:
        return before + after
    return prompt if before.strip() else ""
