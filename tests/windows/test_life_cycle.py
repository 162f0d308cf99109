import json
import subprocess

import pytest

from silly_memory.install import shell
from silly_memory.install.plan import Plan
from silly_memory.system import interpreters, permissions, user_environment
from tests.install.sample import rebuilt


def test_a_fact_is_found_by_meaning(installed, monkeypatch):
    """Slow, since the model runs in plain Python. No other test here embeds."""
    monkeypatch.delitem(installed.env, "MEMORY_EMBEDDING_BACKEND")
    root = installed.project()
    facts = ["Invoices are sent to customers on the first of each month", "The cat sleeps on the router"]
    facts += [f"Step {number} of the release checklist " + "is long and " * 20 for number in range(3)]
    installed.memory("add", "--lines", "-", stdin="\n".join(facts), cwd=root)
    installed.memory("embed", "--jobs", "2", cwd=root)
    assert installed.memory("recall", "billing schedule", "--json", cwd=root).json[0]["text"] == facts[0]


def test_facts_outlast_upgrade_and_rollback_and_uninstall_leaves_no_wiring(machine, tmp_path):
    root = machine.install(tools="claude-code").project()
    assert permissions.openness(str(machine.store)) == ""
    facts = ["Invoices are sent on the first of each month", "The cat sleeps on the router"]
    machine.memory("add", "--lines", "-", stdin="\ufeff" + "\r\n".join(facts), cwd=root)

    (first,) = (machine.store / "lib").glob("?" * 16)
    with running_server(machine, root):
        machine.run(machine.python, rebuilt(machine.file, tmp_path / "next.pyz"), "upgrade")
        assert first.exists()  # the server may yet import from it
    assert "f" * 16 in machine.command.read_text()
    machine.memory("rollback", "--confirm")
    assert list((machine.store / "lib").glob("?" * 16)) == [first]
    assert sorted(machine.facts(root)) == facts

    assert machine.memory("uninstall", "--confirm").err == ""
    assert [*machine.home.glob(".c*"), *machine.command.parent.glob("*")] == []


def running_server(machine, root):
    command = interpreters.starting(str(machine.command.with_name("memory-mcp")))
    server = subprocess.Popen(command, cwd=root, env=machine.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    call = {"name": "memory_recall", "arguments": {"query": "invoices"}}
    server.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}).encode() + b"\n")
    server.stdin.flush()
    assert b"first of each month" in server.stdout.readline()
    return server


def test_a_folder_that_others_can_read_is_made_private(tmp_path):
    folder = tmp_path / "home"
    folder.mkdir()
    if not permissions.openness(str(folder)):
        pytest.skip("new folders are private here already")
    permissions.make_private(str(folder))
    assert permissions.openness(str(folder)) == ""


def test_the_accounts_path_gains_and_loses_only_our_folder(home, monkeypatch):
    assert not user_environment.is_editable()  # so no other test changes it
    monkeypatch.setattr(user_environment, "is_editable", lambda: True)
    before = user_environment.variable("Path")
    try:
        for _ in range(2):
            shell.set_account_path(Plan(), home, wanted=True)
        assert user_environment.variable("Path").rstrip(";") == f"{home.file('bin')};{before}".rstrip(";")
    finally:
        shell.set_account_path(Plan(), home, wanted=False)
    assert user_environment.variable("Path") == before
