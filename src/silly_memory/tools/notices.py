"""Who is speaking: the user's own words, apart from what a host adds. Hooks and transcripts both ask here."""

from __future__ import annotations

# Gemini appends the files that a prompt names with `@`, and OpenCode those given with `--file`.
REFERENCES = ("\n--- Content from referenced files ---", "\n--- Content from referenced context ---")
FILE_START = '\n\n<file name="'
FILE_END = "\n</file>"
# Codex's editors describe the open files first, under headings of their own.
REQUEST_HEADINGS = ("## My request for Codex:", "## My request:")
# A prompt that opens so is the host's, from end to end.
HOSTS_OPENINGS = (
    "This session is being continued from a previous conversation",
    "Caveat: The messages below were generated",
    "Base directory for this skill:",
    "Another Claude session sent a message",
    "A peer session sent a message",
    "Stop hook feedback:",
    "Operation stopped by hook:",
    "Unknown skill:",
    "Unknown slash command:",
    "[Image: source:",
    "System: Please continue.",
    "# AGENTS.md instructions for ",
    "<conversation-checkpoint>",
    "The following shell command was executed by the user:",
    "The following tool was executed by the user",
)
# Gemini reports a command that the user ran with `!`, and its output, in the user's voice.
SHELL_ESCAPE = "\nI ran the following shell command:\n```sh\n"
FENCE = "\n```"
FENCES_IN_ESCAPE = 3  # after its opening: one ends the command, and two stand round the output
INTERRUPTIONS = ("[Request interrupted by user]", "[Request interrupted by user for tool use]")
# The host hands the agent its own plan back, under one of these lines.
PLAN_OPENINGS = ("Implement the following plan:\n", "PLEASE IMPLEMENT THIS PLAN:\n")
AFTER_PLAN = "\nUser feedback on this plan:"


def own_words(prompt: str) -> str:
    """What the user typed. What they pasted stays too, marked as `store/log/pastes.py` describes."""
    prompt = _after_preamble(before_attachments(_without_shell_escapes(prompt)))
    if "<" in prompt:
        from silly_memory.tools import host_blocks

        prompt = _after_preamble(host_blocks.without(prompt))
    for interruption in INTERRUPTIONS:
        prompt = prompt.removeprefix(interruption).lstrip()
    if prompt.startswith(HOSTS_OPENINGS) or _is_task_record(prompt):
        return ""
    if prompt.startswith(PLAN_OPENINGS):
        return _with_plan_marked(prompt)
    return prompt


def answer(question: str, reply: str) -> str:
    """An answer means little alone. The question is the agent's, so it goes in a quotation, which teaches nothing."""
    if not reply.strip() or not question.strip():
        return reply
    one_line = " ".join(question.split())
    return f"{reply}\n\n> In answer to: {one_line}"


def before_attachments(prompt: str) -> str:
    """These come off first, since a file can hold any tag or heading."""
    prompt = "\n\n" + prompt.removeprefix("\ufeff")
    if prompt.rstrip().endswith(FILE_END):
        prompt, _, _ = prompt.partition(FILE_START)
    for opening in REFERENCES:
        prompt, _, _ = prompt.partition(opening)
    return prompt.strip()


def _without_shell_escapes(prompt: str) -> str:
    """The output can hold a fence, so it runs to the last one, or to the end if it was cut short."""
    lines = "\n" + prompt.removeprefix("\ufeff").replace("\r\n", "\n")
    before, found, rest = lines.partition(SHELL_ESCAPE)
    if not found:
        return prompt
    is_closed = rest.count(f"{FENCE}\n") + rest.endswith(FENCE) >= FENCES_IN_ESCAPE * (1 + rest.count(SHELL_ESCAPE))
    _, _, after = rest.rpartition(FENCE)
    return before + after if is_closed else before


def _is_task_record(prompt: str) -> bool:
    """Claude Code queues a line of JSON for each task that it starts in the background."""
    return prompt.startswith("{") and prompt.endswith("}") and '"task_id"' in prompt and '"task_type"' in prompt


def _after_preamble(prompt: str) -> str:
    prompt = prompt.strip()
    if prompt.startswith("#"):
        for heading in REQUEST_HEADINGS:
            _, _, request = f"\n{prompt}".rpartition(f"\n{heading}")
            prompt = request.strip()
    return prompt


def _with_plan_marked(prompt: str) -> str:
    from silly_memory.store.log import pastes

    opening, _, rest = prompt.partition("\n")
    plan, _, feedback = rest.partition(AFTER_PLAN)
    parts = [opening, pastes.marked(plan), feedback.strip()]
    return "\n".join(parts).strip()
