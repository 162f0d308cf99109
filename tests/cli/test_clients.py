from pathlib import Path

import pytest


@pytest.mark.parametrize("before", [b"# Ours\n", b"\xef\xbb\xbf# Ours\r\n\r\ntext\r\n", b"no line end"])
def test_the_agents_block_is_kept_once_and_leaves_no_trace(project, cli, user_home, before):
    path = Path("AGENTS.md")
    path.write_bytes(before)
    cli("agents")
    path.write_bytes(path.read_bytes().replace(b"show pack", b"outdated"))
    cli("agents")
    assert "No change" in cli("agents").out
    assert (path.read_bytes().count(b"memory show pack"), str(user_home) in path.read_text()) == (1, False)
    cli("agents", "--remove")
    assert path.read_bytes() == before


def test_a_file_that_held_only_the_block_goes_with_it(project, cli):
    cli("agents")
    cli("agents", "--remove")
    assert not Path("AGENTS.md").exists()


def test_unpaired_marks_are_refused(project, cli):
    Path("AGENTS.md").write_text("<!-- silly-memory:start -->\nMine\n")
    assert "do not pair up" in cli("agents", check=False).err


def test_the_entry_for_a_client_without_hooks_starts_a_server_for_this_project(machine):
    app = machine.install().project()
    machine.memory("add", "Tea is at four", cwd=app)
    entry = machine.memory("mcp-config", "claude-desktop", cwd=app).json["mcpServers"]["silly-memory"]
    call = (
        '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"memory_recall","arguments":{"query":"tea"}}}'
    )
    assert "Tea is at four" in machine.run(entry["command"], *entry["args"], stdin=call).out
