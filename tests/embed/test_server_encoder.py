"""An embedding server of one's own, played by a small one on loopback."""

import json
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from silly_memory.embed import server_encoder, server_identity
from silly_memory.store.home import Home
from silly_memory.store.index.vector_file import Vectors, model_name, models

CONCEPTS = {"refunds": "money", "remboursement": "money", "tea": "drink", "boisson": "drink"}
FACTS = ["Refunds need two approvals", "Tea is at four"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, asked))
        server.answering.wait()
        data = [{"index": place, "embedding": server.vector(text)} for place, text in enumerate(asked["input"])]
        too_long = any(len(text) > server.longest for text in asked["input"])
        status = 400 if too_long or any("kestrel" in text for text in asked["input"]) else 200
        body = json.dumps({"data": list(reversed(data))})
        if server.fault:
            status, body = server.fault
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *words):
        pass


class Server(ThreadingHTTPServer):
    """Like some real models, it puts all texts close together."""

    model = "first"
    width = 100
    longest = 10_000
    fault = None

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests = []
        self.answering = threading.Event()
        self.answering.set()

    def handle_error(self, *details):
        pass  # a client that has given up

    def vector(self, text):
        concept = next((CONCEPTS[word] for word in text.lower().split() if word in CONCEPTS), text)
        if "osprey" in text:
            return [float("nan")] * self.width
        common = random.Random(self.model)
        own = random.Random(self.model + concept)
        return [2 * common.gauss(0, 1) + own.gauss(0, 1) for _ in range(self.width)]


@pytest.fixture
def server(agent, cli):
    with Server() as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        cli("config", "embedding_url", f"http://127.0.0.1:{running.server_port}")
        cli("config", "embedding_model", "a-model")
        for text in FACTS:
            agent.add(text)
        yield running
        running.answering.set()
        running.shutdown()


def found(cli, query):
    return [hit["text"] for hit in cli("recall", query, "--json").json]


@pytest.mark.parametrize("width", [100, 384, 2560])
def test_a_fact_is_found_by_its_meaning_in_any_dimension(server, cli, width):
    server.width = width
    assert cli("embed", "--json").json == {"embedded": 2, "backend": "server"}
    assert (found(cli, "remboursement")[0], found(cli, "boisson")[0]) == tuple(FACTS)
    assert {(path, asked["model"]) for path, asked in server.requests} == {("/v1/embeddings", "a-model")}


def test_texts_that_a_model_puts_close_together_do_not_all_match(server, cli):
    server.width = 1024
    cli("embed")
    assert (found(cli, "boisson")[0], found(cli, "zebra")) == ("Tea is at four", [])


@pytest.mark.parametrize("change", [{"model": "second"}, {"width": 64}])
def test_another_model_behind_the_same_name_never_meets_the_old_vectors(server, cli, project, change):
    cli("embed")
    before = models(project.store)
    vars(server).update(change)
    assert "another model" in cli("recall", "remboursement").err
    assert cli("embed", "--json").json["embedded"] == 2
    assert found(cli, "remboursement")[0] == FACTS[0]
    assert len(models(project.store)) == 1
    assert models(project.store) != before


@pytest.mark.parametrize(
    "fault",
    [
        (500, "out of memory"),
        (307, ""),
        (200, "<html>"),
        (200, '{"data": []}'),
        (200, '{"data": [1, 2]}'),
        (200, '{"data": [{"embedding": [NaN]}, {"embedding": [0]}]}'),
        (200, '{"data": [{"embedding": "AAAA"}, {"embedding": ["a"]}]}'),
    ],
)
def test_a_bad_answer_is_named_and_recall_goes_by_keywords(server, cli, fault):
    cli("embed")
    server.fault = fault
    result = cli("recall", "approvals for paying back", "--json")
    assert "keywords only: the embedding server" in result.err
    assert result.json[0]["text"] == FACTS[0]
    assert "the embedding server" in cli("embed", check=False).err
    assert "/elsewhere" not in [path for path, _ in server.requests]


def test_a_server_that_is_silent_or_down_is_given_up_on(server, cli, monkeypatch):
    cli("embed")
    monkeypatch.setattr(server_encoder, "QUERY_SECONDS", 0.1)
    server.answering.clear()
    assert "did not answer" in cli("recall", "remboursement").err
    server.shutdown()
    server.socket.close()
    assert "did not answer" in cli("recall", "remboursement").err


def test_a_fact_that_is_too_long_for_the_model_does_not_stop_the_others(server, agent, cli):
    server.longest = 300
    agent.add("Refunds " + "and so on " * 100)
    assert cli("embed", "--json").json["embedded"] == 3


@pytest.mark.parametrize("bird", ["kestrel", "osprey"])
def test_a_text_that_is_always_refused_costs_no_other_its_vector(server, agent, cli, bird):
    agent.add(f"The {bird} job runs at night")
    result = cli("embed", "--json")
    assert (result.json["embedded"], "refused 1 fact" in result.err) == (2, True)
    assert found(cli, "boisson")[0] == FACTS[1]
    assert found(cli, bird) == [f"The {bird} job runs at night"]
    server.requests.clear()
    cli("embed")
    assert FACTS[0] not in str(server.requests)


def test_a_query_is_redacted_before_it_is_sent(server, cli):
    cli("embed")
    cli("recall", "refunds for <private>Zorkcorp last week</private> with DB_PASSWORD=FakeOtter123x")
    sent = str(server.requests[-1])
    assert ("refunds" in sent, "Zorkcorp" in sent, "FakeOtter" in sent) == (True, False, False)


@pytest.mark.parametrize("options", [[], ["--all"]])
def test_a_project_that_is_off_is_not_sent(server, cli, options):
    cli("off")
    cli("embed", *options)
    assert not any(fact in str(server.requests) for fact in FACTS)


def test_no_hook_contacts_the_server(server, agent, cli):
    cli("embed")
    server.requests.clear()
    agent.prompt("remember that the remboursement form is in French")
    agent.start()
    agent.prompt("who approves a remboursement?", "new")
    agent.run("make", failed=True, output="error: no rule")
    agent.fire("Stop", last_assistant_message="Memory note: Invoices round half to even.")
    assert server.requests == []


def test_deleting_a_fact_takes_its_vector(server, agent, cli, project):
    cli("embed")
    cli("delete", agent.listed()[0]["id"], "--confirm")
    assert Vectors(project.store, server_identity.model(Home())).count == 1


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("http://localhost:8080/v1/embeddings", ""),
        ("http://[::1]:8080", ""),
        ("http://localhost.example.invalid/v1", "MEMORY_ALLOW_NETWORK"),
        ("http://127.0.0.1@example.invalid/", "must look like"),
        ("127.0.0.1:8080", "must look like"),
        ("http://127.0.0.1:port", "must look like"),
    ],
)
def test_only_this_machine_needs_no_permission(home, url, reason):
    """This judges the address alone, and connects to nothing."""
    home.settings.stored["embedding_url"] = url
    assert reason in server_identity.obstacle(home)
    assert bool(reason) == bool(server_identity.obstacle(home))


@pytest.mark.parametrize("width", [5, 100, 4096])
def test_the_shortlist_finds_the_nearest_in_any_dimension(project, width):
    chance, model = random.Random(width), model_name("server-test", width)
    vectors = {f"{n:016x}": [chance.choice((-1, 1)) / width**0.5 for _ in range(width)] for n in range(320)}
    Vectors(project.store, model).add(vectors.items())
    assert max(Vectors(project.store, model).nearest(vectors[f"{7:016x}"], 1).values()) == pytest.approx(1)
