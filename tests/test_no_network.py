import ast
import json
import shutil
import subprocess
import time

import pytest

from silly_memory.cli.commands import COMMANDS
from tests.install.sample import rebuilt, write
from tests.support import ROOT, SHIM, git

PACKAGE = ROOT / "src" / "silly_memory"
NETWORK = {
    *("socket", "socketserver", "ssl", "http", "urllib.request", "ftplib", "smtplib", "imaplib", "poplib", "xmlrpc"),
    *("asyncio", "requests", "httpx", "aiohttp", "urllib3", "huggingface_hub"),
    *("openai", "anthropic", "transformers", "langchain"),
}
OPT_IN = {"embed/fetch.py", "embed/server_encoder.py"}
WATCH = """
import sys
def _watch(event, arguments):
    if event.startswith("socket.") and event != "socket.gethostname":
        open({log!r}, "a").write(event + " in " + " ".join(sys.argv) + "\\n")
sys.addaudithook(_watch)
__version__"""


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_only_the_opt_in_modules_import_a_network_or_model_api_library():
    banned = tuple(f"{name}." for name in NETWORK)
    guilty = (path for path in PACKAGE.rglob("*.py") if any(f"{name}.".startswith(banned) for name in imports(path)))
    assert {path.relative_to(PACKAGE).as_posix() for path in guilty} == OPT_IN


def tour(machine, *prefix):
    """Use every command, the hook, its worker and the MCP server."""
    root, used = machine.project(), {"hook", "worker"}

    def memory(*words, **options):
        used.add(words[0])
        return machine.run(*prefix, machine.store / "bin/memory", *words, cwd=root, **options)

    machine.run(*prefix, machine.python, machine.file, "install", "--tools", "claude-code", "--mcp")
    shim, session = machine.home / ".claude/hooks" / SHIM, {"session_id": "s", "cwd": str(root)}
    for event in ("SessionStart", "UserPromptSubmit", "Stop"):
        payload = {**session, "hook_event_name": event, "prompt": "remember that staging listens on port 8443"}
        machine.run(*prefix, shim, stdin=json.dumps(payload))
    memory("worker")
    memory("add", "--scope", "workspace", "Refunds need two approvals")
    port, refunds = (fact["id"] for fact in sorted(memory("list", "--json").json, key=lambda f: "Refunds" in f["text"]))
    git(machine.home, "init", "-q", "--bare", "remote.git")
    write(root / "cases.jsonl", json.dumps({"query": "refunds", "expect": [refunds]}))
    write(
        root / "past.jsonl",
        json.dumps({"session": "p", "ref": "1", "time": time.time(), "speaker": "user", "text": "hi"}),
    )
    for line in (
        *("process", "embed", "render", "reindex", "observe", "reflect", "status", "statusline", "paths", "workspaces"),
        *("tasks", "why", "learn-status", "review", "prune-review", "profile-sync", "config", "off", "on", "show pack"),
        *("recall money back", "context port", "timeline", "daily a note", "weights", "bench cases.jsonl", "link app"),
        *("ingest past.jsonl", "view --out page.html", "mcp-config claude-desktop", "agents", "export --out all.tgz"),
        *("handoff", "recap", "tidy --next"),
        "distill --next",
        *(f"{command} {port}" for command in ("get", "inspect", "pin", "share", "graph connected")),
        *(
            f"graduate {port} --to AGENTS.md --confirm",
            f"archive {port}",
            f"restore {port}",
            f"edit {port} Staging is on port 9443",
        ),
        *(
            f"delete {refunds} --confirm",
            "import all.tgz --confirm-import YES-IMPORT",
            "sync --remote ../../remote.git",
        ),
        *("install", "upgrade", "rollback --confirm"),
    ):
        memory(*line.split())
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    call["params"] = {"name": "memory_recall", "arguments": {"query": "staging"}}
    assert "9443" in machine.run(*prefix, machine.store / "bin/memory-mcp", cwd=root, stdin=json.dumps(call) + "\n").out
    assert "MEMORY_ALLOW_NETWORK" in memory("weights", "fetch", check=False).err
    assert memory("doctor", check=False).code < 2
    memory("uninstall", "--confirm")
    assert set(COMMANDS) - used == {"selftest"}  # it only runs the others


def test_no_default_path_creates_a_socket(machine, tmp_path):
    log = tmp_path / "sockets.log"
    watched = {"silly_memory/__init__.py": ("\n__version__", WATCH.format(log=str(log)))}
    machine.file = rebuilt(machine.file, tmp_path / "watched.pyz", with_model=True, **watched)
    tour(machine)
    assert not log.exists(), log.read_text()
    opens_one = "import sys; sys.path[0] = sys.argv[1] + '/site-packages'; import silly_memory, socket; socket.socket()"
    machine.run(machine.python, "-c", opens_one, machine.file)
    assert "socket.__new__" in log.read_text()


def test_everything_works_in_a_namespace_with_nothing_but_loopback(machine):
    unshare = [shutil.which("unshare"), "--map-root-user", "--net"]
    if not unshare[0] or subprocess.run([*unshare, "true"], capture_output=True, check=False).returncode:
        pytest.skip("network namespaces are not available")
    tour(machine, *unshare)
