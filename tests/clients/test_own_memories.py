"""What one tool saves its own way reaches the others."""

import json

from tests.tools.transcripts.samples import claude_folder

MEMORY = """---
name: refund-approvals
description: Who must approve a refund
metadata:
  type: project
---

Refunds above 500 euro need the walrus desk.
"""


def work_off(agents):
    """What the worker does when a turn ends."""
    agents.memory("process")


def test_a_memory_that_claude_code_saved_reaches_codex_and_goes_when_it_is_deleted(agents):
    agents.machine.install(tools="claude-code,codex")
    folder = claude_folder(agents.machine.home, agents.app) / "memory"
    memory, index = folder / "refund-approvals.md", folder / "MEMORY.md"
    saving = [
        {"write": str(memory), "content": MEMORY},
        {"write": str(index), "content": "- [Refund approvals](refund-approvals.md) — who signs\n"},
    ]
    first_request = agents.turn("claude-code", "note who signs", *saving, {"text": "Saved."})[0]
    assert json.dumps(str(folder))[1:-1] in first_request  # Claude Code itself names this folder
    saved = memory.read_text()
    work_off(agents)
    assert agents.turn("codex", "add the export")[0].count("walrus desk") == 1

    told_to_claude = agents.turn("claude-code", "add the import")[0]
    assert ("who signs" in told_to_claude, "walrus desk" in told_to_claude) == (True, False)
    assert memory.read_text() == saved

    agents.turn("claude-code", "that no longer holds", {"shell": f"rm {memory}"}, {"text": "Removed."})
    assert not memory.exists()
    work_off(agents)
    assert "walrus desk" not in agents.turn("codex", "add the report")[0]


def test_claude_codes_folder_is_found_for_a_project_with_a_long_name(agents):
    agents.machine.install(tools="claude-code")
    agents.app = agents.app.rename(agents.app.with_name("é😀 " + "long" * 50))
    agents.turn("claude-code", "hello")
    [folder] = (agents.machine.home / ".claude" / "projects").iterdir()
    (folder / "memory").mkdir(exist_ok=True)
    (folder / "memory" / "refunds.md").write_text(MEMORY)
    work_off(agents)
    assert "walrus desk" in agents.machine.facts(agents.app)[0]
