import asyncio
import importlib
import json
import os
import random
import subprocess
import sys
import time

import pytest

from tests.recall import support as history
from tests.support import ROOT

PROGRAM = [sys.executable, "-c", "import sys; from silly_memory.mcp import main; sys.exit(main())"]


def request(number, method, **params):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}


def call(name, number=1, **arguments):
    return request(number, "tools/call", name=f"memory_{name}", arguments=arguments)


def hello(version="2025-11-25", **capabilities):
    return [
        request(0, "initialize", protocolVersion=version, capabilities=capabilities),
        {"jsonrpc": "2.0", "method": "notifications/initialized"},
    ]


def environment(**more):
    return {
        **os.environ,
        "PYTHONPATH": str(ROOT / "src"),
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONIOENCODING": "ascii",
        **more,
    }


def converse(*messages, options=(), **variables):
    lines = [m if isinstance(m, bytes) else json.dumps(m, ensure_ascii=False).encode() for m in messages]
    done = subprocess.run(
        [*PROGRAM, *options], input=b"\r\n".join(lines), env=environment(**variables), capture_output=True, check=True
    )
    assert done.stderr == b""
    return [json.loads(line) for line in done.stdout.splitlines()]


def text(reply):
    return reply["result"]["content"][0]["text"]


@pytest.mark.parametrize(
    ("asked", "agreed"), [("2025-06-18", "2025-06-18"), ("2024-11-05", "2024-11-05"), ("2099-01-01", "2025-11-25")]
)
def test_the_probe_then_the_handshake(project, asked, agreed):
    probe, opened, pong = converse(request("p", "server/discover"), *hello(asked), request(1, "ping"))
    assert (probe["error"]["code"], opened["result"]["protocolVersion"], pong["result"]) == (-32602, agreed, {})


def test_three_tools_with_their_hints(project):
    (reply,) = converse(request(1, "tools/list"))
    hints = {tool["name"]: tool["annotations"]["readOnlyHint"] for tool in reply["result"]["tools"]}
    assert hints == {"memory_recall": True, "memory_tasks": True, "memory_add": False}


def test_add_recall_and_tasks_whatever_the_locale(agent, cli):
    cli("tasks", "add", "Renew the domain", "--owner", "Kim")
    added, found, tasks = converse(
        call("add", text="Zoë 部署 token=hunter2pony"), call("recall", query="zoe"), call("tasks", owner="kim")
    )
    assert text(added).startswith("stored")
    assert "Zoë 部署 token=[REDACTED]" in text(found)
    assert "Renew the domain" in text(tasks)
    assert "Zoë" in agent.rule.read_text()


def test_add_names_a_look_alike_and_retires_it_only_when_told(agent):
    old, new = agent.add("Staging listens on port 8443"), "Staging listens on port 9443"
    (reply,) = converse(call("add", text=new))
    assert (old in text(reply), len(agent.facts())) == (True, 2)
    converse(call("add", text=new, replaces=old))
    assert agent.facts() == [new]


def test_add_takes_the_marks(agent):
    (agent.root / "api").mkdir()
    marks = {"rule": True, "before": "git push", "folder": "api", "until": "2099-03-01"}
    converse(call("add", text="Run the tests first", **marks))
    assert [{name: fact[name] for name in marks} for fact in agent.listed()] == [marks]


def test_output_is_capped(agent, cli):
    cli("add", "--lines", "-", stdin="\n".join(f"Tea rule {n} " + "long " * 50 for n in range(60)))
    (reply,) = converse(call("recall", query="tea", limit=500))
    assert 3500 < len(text(reply)) <= 4000


@pytest.mark.parametrize(
    ("message", "code"),
    [
        (b"{", -32700),
        (b"\xff", -32700),
        (b'"' + b"x" * 2_000_000 + b'"', -32700),
        (b"[]", -32600),
        (b"7", -32600),
        ({"id": 1, "method": "ping"}, -32600),
        (request(None, "ping"), -32600),
        (request(1, "nope"), -32601),
        (call("nope"), -32602),
        (call("forget", id="x"), -32602),
        ({**request(1, "ping"), "params": []}, -32602),
        (request(1, "tools/list", cursor="2"), -32602),
    ],
    ids=range(12),
)
def test_protocol_errors_do_not_end_the_connection(project, message, code):
    error, pong = converse(message, request(2, "ping"))
    assert (error["error"]["code"], pong["id"]) == (code, 2)
    assert error.get("id", "absent") is not None


def test_bad_arguments_are_tool_errors_that_name_the_cause(project):
    replies = converse(
        call("recall"), call("recall", query="x", limit="5"), call("add", text="x", scope="up"), call("add", text=" ")
    )
    assert [reply["result"]["isError"] for reply in replies] == [True] * 4
    assert [text(reply).split()[0] for reply in replies] == ["query", "limit", "scope", "nothing"]


def test_a_batch_gets_a_batch(project):
    assert converse([request(1, "ping"), hello()[1]]) == [[{"jsonrpc": "2.0", "id": 1, "result": {}}]]


def test_a_call_waits_for_the_clients_root(project, cli, tmp_path):
    root = tmp_path / "my app"
    root.mkdir()
    roots = {"jsonrpc": "2.0", "id": "roots-1", "result": {"roots": [{"uri": root.as_uri()}]}}
    _, asked, _ = converse(*hello(roots={}), call("add", text="Tea is at four"), roots)
    assert asked["method"] == "roots/list"
    assert len(cli("list", "--workspace", root, "--json").json) == 1


def test_without_an_answer_about_roots_the_clients_variable_names_the_project(project, cli, tmp_path):
    converse(
        *hello(roots={}),
        call("add", text="Tea is at four"),
        options=["--client", "claude-code"],
        CLAUDE_PROJECT_DIR=str(tmp_path),
    )
    assert len(cli("list", "--workspace", tmp_path, "--json").json) == 1


def test_the_extra_tools(agent, cli):
    cli("config", "mcp_extra_tools", "true")
    owner, retries = agent.add("Priya owns billing_worker"), agent.add("billing_worker retries three times")
    calls = [call("get", id=owner), call("graph", id=owner), call("timeline"), call("status")]
    replies = converse(*calls, call("update", id=owner, text="Kim took over"), call("forget", id=retries))
    expected = ["Priya owns", "retries three times", "Priya owns", "2 active", "replaced", "deleted"]
    assert [part for part, reply in zip(expected, replies) if part in text(reply)] == expected
    assert agent.facts() == ["Kim took over"]


def test_every_request_of_any_shape_is_answered_and_none_is_an_internal_error(project, cli):
    cli("config", "mcp_extra_tools", "true")
    chance = random.Random(5)
    odd = [None, -7, 1.5, "", "\0", "tea", "9999-99-99", "a:1", [], [{}], {"roots": 1}, True]
    names = ["recall", "tasks", "add", "get", "update", "forget", "timeline", "graph"]
    fields = [
        "query",
        "limit",
        "scope",
        "status",
        "tag",
        "all",
        "text",
        "id",
        "anchor",
        "replaces",
        "before",
        "folder",
        "until",
    ]
    messages = [
        call(chance.choice(names), n, **{f: chance.choice(odd) for f in chance.sample(fields, 4)}) for n in range(400)
    ]
    messages += [request(400 + n, "initialize", protocolVersion=item, capabilities=item) for n, item in enumerate(odd)]
    replies = converse(*messages)
    assert [reply["id"] for reply in replies if "result" in reply] == list(range(len(messages)))


@pytest.fixture
def sdk():
    if sys.version_info < (3, 10):
        pytest.skip("the official SDK needs Python 3.10")
    return importlib.import_module("mcp")


def test_the_official_sdk_as_the_client(sdk, machine):
    app = machine.install().project()
    server = sdk.StdioServerParameters(command=str(machine.store / "bin" / "memory-mcp"), cwd=app, env=machine.env)

    async def session():
        async with sdk.stdio_client(server) as streams, sdk.ClientSession(*streams) as client:
            await client.initialize()
            listed = await client.list_tools()
            await client.call_tool("memory_add", {"text": "Refunds need two approvals"})
            return listed.tools, await client.call_tool("memory_recall", {"query": "refunds"})

    offered, found = asyncio.run(session())
    assert (len(offered), "two approvals" in found.content[0].text) == (3, True)


def stateless(message, version="2026-07-28", **capabilities):
    meta = {"protocolVersion": version, "clientCapabilities": capabilities}
    message["params"]["_meta"] = {f"io.modelcontextprotocol/{name}": value for name, value in meta.items()}
    return message


def cancel(number):
    return {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": number}}


def test_the_newest_revision_needs_no_handshake(agent):
    asked = [request(1, "server/discover"), request(2, "tools/list"), call("add", 3, text="Tea is at four")]
    discovered, listed, added = (reply["result"] for reply in converse(*map(stateless, asked)))
    assert discovered["supportedVersions"][:2] == ["2026-07-28", "2025-11-25"]
    assert [result["resultType"] for result in (discovered, listed, added)] == ["complete"] * 3
    assert (listed["ttlMs"], listed["cacheScope"], len(listed["tools"])) == (0, "private", 3)
    assert agent.facts() == ["Tea is at four"]


def test_an_unknown_revision_is_told_the_known_ones(project):
    (reply,) = converse(stateless(request(1, "tools/list"), "2099-01-01"))
    assert (reply["error"]["code"], reply["error"]["data"]["requested"]) == (-32022, "2099-01-01")
    assert "2026-07-28" in reply["error"]["data"]["supported"]


@pytest.mark.parametrize("name", ["protocolVersion", "clientCapabilities"])
@pytest.mark.parametrize("value", [None, 7, []])
def test_without_a_handshake_a_request_must_give_its_revision_and_capabilities(agent, name, value):
    message = stateless(call("add", text="Tea is at four"))
    message["params"]["_meta"][f"io.modelcontextprotocol/{name}"] = value
    assert [reply["error"]["code"] for reply in converse(message)] == [-32602]
    assert agent.facts() == []


def test_no_cancelled_request_is_answered(project):
    asked = [call("tasks", 1), request(2, "tools/list"), call("nope", 3), call("tasks", 4)]
    assert [reply["id"] for reply in converse(*map(stateless, asked), cancel(1), cancel(2), cancel(3))] == [4]


def test_without_a_handshake_the_roots_come_with_a_second_call(agent, cli, tmp_path):
    again = stateless(call("add", 2, text="Tea is at four"), roots={})
    again["params"]["inputResponses"] = {"roots": {"roots": [{"uri": tmp_path.as_uri()}]}}
    asked, _ = converse(stateless(call("add", 1, text="Tea is at four"), roots={}), again)
    assert asked["result"]["inputRequests"] == {"roots": {"method": "roots/list"}}
    assert (agent.facts(), len(cli("list", "--workspace", tmp_path, "--json").json)) == ([], 1)


@pytest.mark.parametrize("opening", [[], hello(roots={})], ids=["queued", "waiting for roots"])
def test_a_cancelled_call_writes_nothing_and_gets_no_answer(agent, opening):
    replies = converse(*opening, call("add", 7, text="Tea is at four"), call("add", 8, text="Logs are UTC"), cancel(7))
    assert [reply["id"] for reply in replies if reply["id"] in (7, 8)] == [8]
    assert agent.facts() == ["Logs are UTC"]


def test_a_call_cancelled_within_its_batch_writes_nothing(agent):
    assert converse([call("add", 7, text="Tea is at four"), cancel(7)]) == []
    assert agent.facts() == []


def test_a_call_cancelled_while_the_store_is_locked_writes_nothing(agent, project):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(PROGRAM, env=environment(), **pipes) as server:
        with project.store.lock():
            for message in (request(1, "ping"), call("add", 7, text="Tea is at four")):
                print(json.dumps(message), file=server.stdin, flush=True)
            server.stdout.readline()
            time.sleep(0.3)
            print(json.dumps(cancel(7)), file=server.stdin, flush=True)
        assert server.communicate()[0] == ""
    assert agent.facts() == []


def test_what_retires_or_deletes_a_fact_is_marked_destructive(project, cli):
    cli("config", "mcp_extra_tools", "true")
    (reply,) = converse(request(1, "tools/list"))
    destructive = [tool["name"] for tool in reply["result"]["tools"] if tool["annotations"].get("destructiveHint")]
    assert destructive == ["memory_add", "memory_update", "memory_forget"]


def test_the_official_sdk_on_the_newest_revision(sdk, project, cli, tmp_path):
    server = sdk.StdioServerParameters(command=PROGRAM[0], args=PROGRAM[1:], env=environment())

    async def roots(context):
        return sdk.types.ListRootsResult(roots=[sdk.types.Root(uri=tmp_path.as_uri())])

    async def session():
        async with sdk.Client(sdk.stdio_client(server), list_roots_callback=roots) as client:
            await client.list_tools()
            await client.call_tool("memory_add", {"text": "Refunds need two approvals"})
            return client.protocol_version

    assert asyncio.run(session()) == "2026-07-28"
    assert len(cli("list", "--workspace", tmp_path, "--json").json) == 1


def test_recall_narrows_by_place_and_date_and_shows_the_answer_whole(project):
    answer = "The proxy buffered the stream. " + "More was checked. " * 40 + "Set `buffering off`."
    history.converse(project, "why does the proxy stall?", answer, at=time.time() - 40 * 86400)
    history.remember(project.store, "The proxy is nginx")
    old, recent, facts, wrong = converse(
        call("recall", query="proxy", until="7d"),
        call("recall", query="proxy", since="yesterday"),
        call("recall", query="proxy stall", within="facts"),
        call("recall", query="proxy", since="soon"),
    )
    assert answer in text(old).splitlines()[0]
    assert "nginx" not in text(old)
    assert all("nginx" in text(reply) and "buffer" not in text(reply) for reply in (recent, facts))
    assert wrong["result"]["isError"]
