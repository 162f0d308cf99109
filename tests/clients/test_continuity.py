import pytest

from tests.support import write_program

FAILING, WORKING = "quincetool --all", "PATH=$PATH:./tools quincetool --all"


@pytest.mark.parametrize("client", ["claude-code", "codex", "gemini", "opencode", "copilot"])
def test_the_next_session_gets_the_handoff_and_what_got_round_an_error(agents, client):
    agents.machine.install(tools=client)
    (agents.app / "tools").mkdir()
    write_program(agents.app / "tools" / "quincetool", "")
    steps = [{"shell": FAILING}, {"shell": WORKING}, {"text": "Streaming still hits the tamarind timeout."}]
    agents.turn(client, "export the orders as CSV and stream the large ones", *steps)
    agents.memory("process")
    first, *later = agents.turn(client, "continue where I left off", {"shell": "quincetool list"}, {"text": "Done."})
    assert "Goal: export the orders" in first
    assert "tamarind" in first
    assert "PATH=$PATH:./tools" in later[-1]
