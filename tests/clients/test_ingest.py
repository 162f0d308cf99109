import pytest

from tests.clients.test_sessions import CLIENTS


@pytest.mark.parametrize("client", CLIENTS)
def test_a_session_from_before_the_install_is_read_and_a_captured_one_is_not_doubled(agents, client):
    before = 'remember that we deploy from "main"'
    agents.turn(client, before, {"shell": "echo remember that output never teaches"}, {"text": "Noted."})
    agents.machine.install(tools=client)
    agents.turn(client, "add the export", {"text": "Added."})
    agents.memory("ingest")
    turns = [entry["text"] for entry in agents.memory("timeline", "--json").json if entry["type"] != "fact"]
    assert turns == [before, "Noted.", "add the export", "Added."]
    assert agents.machine.facts(agents.app) == ['we deploy from "main"']
