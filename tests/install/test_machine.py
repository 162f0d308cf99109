"""The built file, through real processes."""

import json
import os
import shutil
import subprocess
import zipfile

import pytest

from silly_memory import __version__
from silly_memory.system import interpreters, shells
from tests.install.sample import commands, picture, read, rebuilt, write
from tests.support import ON_WINDOWS, SHIM, files_holding, posix_only

LITE = {"MEMORY_SKIP_MODEL_DOWNLOAD": "1"}


def remembers(machine, root, **variables):
    """Say a fact through the command in Claude Code's settings, and ask whether it was kept."""
    (command,) = commands(machine.home / ".claude/settings.json", "UserPromptSubmit")
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": str(root)}
    prompt = json.dumps({**event, "prompt": "remember that staging listens on port 8443"})
    machine.run(*(shells.split(command) if ON_WINDOWS else ["sh", "-c", command]), cwd=root, stdin=prompt, **variables)
    machine.memory("process", cwd=root)
    return any("8443" in text for text in machine.facts(root))


def test_a_full_install_is_healthy_and_leaves_no_trace_of_doctors_events(machine):
    machine.install(tools="cursor,claude-code,opencode,copilot,gemini")  # Codex would wait for approval
    before = picture(machine.home)
    checks = machine.memory("doctor", "--deep", "--json", check=False).json["checks"]
    assert {check["name"] for check in checks if check["level"] != "info"} <= {"embedding_weights", "recall_p95"}
    assert picture(machine.home) == before
    assert not (machine.home / ".shiv").exists()
    assert machine.run(machine.python, machine.store / "bin/memory", "--version").out == f"silly-memory {__version__}\n"
    with zipfile.ZipFile(machine.file) as archive:
        assert (machine.store / "_embeddings").exists() == any(n.startswith("model/") for n in archive.namelist())


@posix_only("sh, or paths that Windows forbids")
def test_any_home_path_works(machine):
    machine.home = machine.home / 'Zoë\'s "odd" $HOME \\n `x` [a]*: 日本'
    machine.home.mkdir()
    machine.store, machine.env["HOME"] = machine.home / ".silly-memory", str(machine.home)
    machine.install(SHELL="bash", **LITE)
    assert remembers(machine, machine.project())
    assert __version__ in machine.run("bash", "-c", ". ~/.bashrc; memory --version").out
    machine.memory("upgrade")
    machine.memory("rollback", "--confirm")
    machine.memory("uninstall", "--confirm", "--purge", stdin=str(machine.store))
    assert os.listdir(machine.home) == ["work"]


def test_a_custom_home_needs_no_variable_and_no_working_python3(machine):
    machine.store = machine.home / "elsewhere"
    machine.install(SILLY_MEMORY_HOME=str(machine.store), **LITE)
    root = machine.project()
    write(root / "bin/python3", "#!/bin/sh\nexit 2\n").chmod(0o755)
    write(root / "json.py", "raise SystemExit(2)")
    assert remembers(machine, root, PATH=f"{root}/bin:/usr/bin:/bin", PYTHONPATH=str(root), PYTHONHOME="/nowhere")
    assert not (machine.home / ".silly-memory").exists()


@posix_only("sh, or paths that Windows forbids")
def test_a_virtual_environment_may_go_after_the_install(machine, tmp_path):
    subprocess.run([machine.python, "-m", "venv", "--without-pip", "--copies", tmp_path / "venv"], check=True)
    machine.run(tmp_path / "venv/bin/python", machine.file, "install", "--tools", "claude-code", **LITE)
    machine.memory("install")
    assert str(tmp_path / "venv") in (machine.store / "lib/site-dirs").read_text()
    shutil.rmtree(tmp_path / "venv")
    assert os.path.exists(read(machine.store / ".installed-artifacts.json")["python"])
    assert remembers(machine, machine.project())


def test_hooks_outlive_the_interpreter_and_doctor_records_a_new_one(machine):
    machine.install(**LITE)
    record = machine.store / ".installed-artifacts.json"
    python = read(record)["python"]
    write(record, {**read(record), "python": "/gone/python3"})
    for path in (*machine.store.glob("bin/*"), machine.home / ".claude/hooks" / SHIM):
        path.write_bytes(path.read_bytes().replace(python.encode(), b"/gone/python3"))
    assert remembers(machine, machine.project())
    assert "/gone/python3 is gone" in machine.memory("doctor", check=False).out
    if not ON_WINDOWS:  # where only a real .exe could stand in
        old = write(machine.home / "old" / "python3", "#!/bin/sh\necho 3.8\n")
        old.chmod(0o755)
        assert "is Python 3.8 and too old" in machine.pyz("doctor", check=False, PATH=str(old.parent)).out
    run = machine.pyz if ON_WINDOWS else machine.memory  # Wine's cmd holds memory.cmd open, so it cannot be replaced
    fixed = run("doctor", "--fix", check=False)
    assert "is gone" not in fixed.out, fixed.err


def test_upgrading_to_another_build_and_back_while_hooks_fire(machine, tmp_path):
    edits = {"silly_memory/__init__.py": (__version__, "9.0.0"), "add-memory.md": ("# Save a fact", "# Keep a fact")}
    newer = rebuilt(machine.file, tmp_path / "newer.pyz", **edits)
    root, skill = machine.install(**LITE).project(), machine.home / ".claude/skills/add-memory/SKILL.md"
    said = []
    with subprocess.Popen([machine.python, newer, "upgrade"], env=machine.env, stdout=subprocess.DEVNULL) as upgrade:
        while upgrade.poll() is None:
            said.append(f"Unit{len(said)} serves tenant t{len(said)}")
            machine.claude(root, "UserPromptSubmit", prompt=f"remember that {said[-1]}")
    assert (machine.memory("--version").out, "# Keep" in skill.read_text()) == ("silly-memory 9.0.0\n", True)
    assert ["upgrade-backup-1" in machine.memory("status", cwd=root).out for _ in range(2)] == [True, False]
    machine.memory("rollback", "--confirm")
    assert (machine.memory("--version").out, "# Save" in skill.read_text()) == (f"silly-memory {__version__}\n", True)
    machine.memory("process", cwd=root)
    assert sorted(machine.facts(root, "all")) == sorted(said)


@pytest.mark.parametrize(("words", "version"), [("upgrade", "9.0.0"), ("rollback --confirm", __version__)])
def test_the_launcher_of_a_killed_upgrade_can_recover_from_it(machine, tmp_path, words, version):
    dies = (
        "        yield\n        files",
        "        yield\n        os.environ.get('DIE') and os._exit(9)\n        files",
    )
    edits = {"silly_memory/__init__.py": (__version__, "9.0.0"), "install/journal.py": dies}
    newer = rebuilt(machine.file, tmp_path / "newer.pyz", **edits)
    assert machine.install(**LITE).run(machine.python, newer, "upgrade", check=False, DIE="1").code == 9
    assert "interrupted" in machine.memory(*words.split()).err
    assert version in machine.memory("--version").out


def test_an_old_build_stays_only_while_a_server_runs_it(machine, tmp_path):
    root, newer = machine.install(**LITE).project(), rebuilt(machine.file, tmp_path / "newer.pyz")
    machine.memory("add", "Refunds need two approvals", cwd=root)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = interpreters.starting(str(machine.store / "bin/memory-mcp"))
    with subprocess.Popen(command, cwd=root, env=machine.env, **pipes) as server:

        def ask(method, **params):
            print(
                json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}),
                file=server.stdin,
                flush=True,
            )
            return server.stdout.readline()

        ask("initialize", protocolVersion="2025-06-18", capabilities={})
        ask("tools/list")
        machine.run(machine.python, newer, "upgrade")
        assert "two approvals" in ask("tools/call", name="memory_recall", arguments={"query": "refunds"})
    machine.run(machine.python, newer, "install")
    assert {path.name for path in (machine.store / "lib").iterdir()} == {"f" * 16, "site-dirs"}
    machine.memory("rollback", "--confirm")
    assert not (machine.store / "lib" / ("f" * 16)).exists()


def test_a_damaged_file_is_refused(machine, tmp_path):
    damaged = rebuilt(machine.file, tmp_path / "damaged.pyz")
    damaged.write_bytes(damaged.read_bytes().replace(b"# Save a fact", b"# Save a fict"))
    assert "is damaged" in machine.run(machine.python, damaged, "install", check=False).err
    assert not picture(machine.home)


def test_install_can_import_a_bundle(machine, tmp_path):
    root = machine.install(**LITE).project()
    machine.memory("add", "Refunds need two approvals", cwd=root)
    machine.memory("export", "--out", tmp_path / "all.tgz")
    machine.memory("uninstall", "--confirm", "--purge", stdin=str(machine.store))
    assert files_holding(machine.home, "two approvals") == []
    machine.install("--import", tmp_path / "all.tgz", **LITE)
    assert machine.facts(root) == ["Refunds need two approvals"]


def test_a_bad_bundle_stops_install_before_it_starts(machine, tmp_path):
    (tmp_path / "bad.tgz").write_text("not a bundle")
    assert machine.pyz("install", "--import", tmp_path / "bad.tgz", check=False).code == 1
    assert not picture(machine.home)


@pytest.mark.parametrize("is_broken", [False, True])
def test_selftest_passes_only_a_working_program_and_touches_nothing(machine, tmp_path, is_broken):
    edits = {f"shims/hook{shells.SCRIPT_SUFFIX}": ("hook --tool", "hock --tool")} if is_broken else {}
    program = rebuilt(machine.file, tmp_path / "tested.pyz", **edits)
    elsewhere = {"CLAUDE_CONFIG_DIR": str(machine.home / "claude"), "SILLY_MEMORY_HOME": str(machine.home / "memory")}
    done = machine.run(machine.python, program, "selftest", "--json", check=False, **elsewhere)
    assert (done.code, done.json["steps"][-1]["name"]) == (
        (1, "capture a prompt from each tool") if is_broken else (0, "uninstall")
    )
    assert not picture(machine.home)
