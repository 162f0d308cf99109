"""What one tool saves its own way reaches the others."""

import json
import time

from tests.tools.transcripts.samples import claude_folder

MEMORY = """---
name: refund-approvals
description: Who must approve a refund
metadata:
  type: project
---

Refunds above 500 euro need the walrus desk.
"""


def wait_for_worker(agents, facts):
    for _ in range(120):
        if len(agents.machine.facts(agents.app)) == facts:
            return
        time.sleep(0.5)
    raise AssertionError(agents.machine.facts(agents.app))


def test_a_memory_that_claude_code_saved_reaches_codex_and_goes_when_it_is_deleted(agents):
    agents.machine.install(tools="claude-code,codex")
    agents.variables = []  # the worker runs, as it does for a user
    folder = claude_folder(agents.machine.home, agents.app) / "memory"
    memory, index = folder / "refund-approvals.md", folder / "MEMORY.md"
    saving = [
        {"write": str(memory), "content": MEMORY},
        {"write": str(index), "content": "- [Refund approvals](refund-approvals.md) — who signs\n"},
    ]
    first_request = agents.turn("claude-code", "note who signs", *saving, {"text": "Saved."})[0]
    assert json.dumps(str(folder))[1:-1] in first_request  # Claude Code itself names this folder
    saved = memory.read_text()
    wait_for_worker(agents, facts=1)
    assert agents.turn("codex", "add the export")[0].count("walrus desk") == 1

    told_to_claude = agents.turn("claude-code", "add the import")[0]
    assert ("who signs" in told_to_claude, "walrus desk" in told_to_claude) == (True, False)
    assert memory.read_text() == saved

    agents.turn("claude-code", "that no longer holds", {"shell": f"rm {memory}"}, {"text": "Removed."})
    assert not memory.exists()
    wait_for_worker(agents, facts=0)
    assert "walrus desk" not in agents.turn("codex", "add the report")[0]


def test_claude_codes_folder_is_found_for_a_project_with_a_long_name(agents):
    agents.machine.install(tools="claude-code")
    agents.app = agents.app.rename(agents.app.with_name("é😀 " + "long" * 50))
    agents.turn("claude-code", "hello")
    [folder] = (agents.machine.home / ".claude" / "projects").iterdir()
    (folder / "memory").mkdir(exist_ok=True)
    (folder / "memory" / "refunds.md").write_text(MEMORY)
    agents.memory("process")
    assert "walrus desk" in agents.machine.facts(agents.app)[0]


def test_a_memory_that_gemini_saved_reaches_codex_and_gemini_hears_it_once(agents):
    agents.machine.install(tools="gemini,codex")
    index = agents.machine.home / ".gemini" / "tmp" / agents.app.name / "memory" / "MEMORY.md"
    agents.turn("gemini", "note the build", {"write": str(index), "content": "- The walrus build needs Node 22\n"})
    agents.memory("process")
    for client in ("codex", "gemini"):
        assert agents.turn(client, "add the export")[0].count("walrus build") == 1
