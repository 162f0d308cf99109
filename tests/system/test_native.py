import ast
import os
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from silly_memory.errors import BusyError
from silly_memory.system import Lock, files, git, interpreters, native
from tests.support import ROOT, posix_only

PACKAGE = ROOT / "src" / "silly_memory"


def python(script, *arguments):
    return [sys.executable, "-I", "-S", "-c", script, *map(str, arguments)]


def run(script, timeout=60):
    return native.output_of(python(script), dict(os.environ), timeout)


def defined_in(module):
    tree = ast.parse((PACKAGE / "system" / module).read_text())
    names = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    return names | {node.targets[0].id for node in tree.body if isinstance(node, ast.Assign)}


def test_both_systems_offer_every_name_that_is_used():
    used = set()
    for path in PACKAGE.rglob("*.py"):
        used.update(re.findall(r"\bnative\.(\w+)", path.read_text()))
    assert "detach" in used
    assert (used - defined_in("posix.py"), used - defined_in("windows.py")) == (set(), set())


def test_output_of_any_length_comes_back_and_a_failure_is_none():
    noisy = "import sys; sys.stdin.read(); sys.stderr.write('noise'); sys.stdout.buffer.write(bytes(300_000))"
    assert run(noisy) == bytes(300_000)
    assert run("print('half'); raise SystemExit(1)") is None


def test_a_command_that_takes_too_long_is_stopped():
    with pytest.raises(TimeoutError):
        run("import time; time.sleep(600)", timeout=0.05)


@pytest.mark.parametrize("script", ["import os; os.close(1)", "import subprocess, sys; subprocess.Popen({sleeper})"])
def test_neither_a_closed_stream_nor_a_grandchild_makes_the_wait_endless(script):
    script = script.format(sleeper=python("import time; time.sleep(600)"))
    with pytest.raises(TimeoutError):
        run(script + "; import time; time.sleep(600)", timeout=0.5)


def test_run_passes_input_and_gives_both_streams():
    script = "import sys; print(sys.stdin.read().upper(), end=''); sys.stderr.write('noise'); sys.exit(3)"
    done = native.run(python(script), b"abc", dict(os.environ), 60)
    assert (done.returncode, done.stdout, done.stderr) == (3, b"ABC", b"noise")


def test_without_git_nothing_is_tracked(project, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert (git.ask(project.root, "status"), git.tracks(project.root, "a")) == (None, False)


def test_a_lock_keeps_others_out_until_it_is_released(tmp_path):
    path = str(tmp_path / "lock")
    with Lock(path, 0), pytest.raises(BusyError), Lock(path, 0.01, shared=True):
        pass
    with Lock(path, 0):
        pass


def test_appends_at_the_same_time_lose_no_line(tmp_path):
    lines = [b"%d %s\n" % (number, b"x" * 9000) for number in range(60)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda line: files.append(str(tmp_path / "log"), line), lines))
    assert sorted((tmp_path / "log").read_bytes().split()) == sorted(b"".join(lines).split())


def test_a_file_is_replaced_though_a_reader_has_it_open(tmp_path):
    path = tmp_path / "bank.md"
    path.write_bytes(b"old")
    threading.Timer(0.1, path.open("rb").close).start()
    files.write(str(path), "new")
    assert path.read_bytes() == b"new"


def test_a_folder_is_in_use_while_another_process_marks_it(tmp_path):
    script = "import sys; sys.path.insert(0, sys.argv[1]); from silly_memory.system import native\n"
    script += "native.mark_in_use(sys.argv[2]); print(flush=True); sys.stdin.read()"
    with subprocess.Popen(
        python(script, ROOT / "src", tmp_path), stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as user:
        user.stdout.readline()
        assert native.is_in_use(str(tmp_path))
    assert not native.is_in_use(str(tmp_path))


def test_input_is_noticed_without_waiting_for_it():
    reading, writing = os.pipe()
    assert not native.has_input(reading, 0.01)
    os.write(writing, b"x")
    assert native.has_input(reading, 0)
    os.close(writing)
    os.close(reading)


@posix_only("sessions and forks")
def test_a_detached_program_is_no_fork_of_ours_and_holds_nothing_of_ours(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "fork")
    reading, writing = os.pipe()
    os.set_inheritable(writing, True)
    script = "import os, sys; report = [os.getpgrp(), os.getcwd(), os.path.exists('/dev/fd/' + sys.argv[2])]\n"
    script += "open(sys.argv[1], 'w').write(repr(report))"
    report, deadline = tmp_path / "a report", time.monotonic() + 60
    native.detach(python(script, report, writing))
    while not files.read_bytes(str(report)) and time.monotonic() < deadline:
        time.sleep(0.01)
    os.close(writing)
    os.close(reading)
    group, folder, holds_pipe = ast.literal_eval(report.read_text())
    assert (group != os.getpgrp(), folder, holds_pipe) == (True, "/", False)


@posix_only("fcntl")
@pytest.mark.parametrize(("is_supported", "expected"), [(True, ["F_FULLFSYNC"]), (False, ["F_FULLFSYNC", "fsync"])])
def test_on_macos_a_durable_write_empties_the_drives_cache(tmp_path, monkeypatch, is_supported, expected):
    calls = []

    def control(descriptor, request):
        calls.append(request)
        if not is_supported:
            raise OSError("not supported")

    monkeypatch.setattr("fcntl.F_FULLFSYNC", "F_FULLFSYNC", raising=False)
    monkeypatch.setattr("fcntl.fcntl", control)
    monkeypatch.setattr(os, "fsync", lambda descriptor: calls.append("fsync"))
    monkeypatch.setattr(sys, "platform", "darwin")
    files.write(str(tmp_path / "derived"), "text", durable=False)
    files.write(str(tmp_path / "bank.md"), "text")
    assert calls == expected


@posix_only("Homebrew")
def test_homebrews_python_is_named_by_the_link_that_outlasts_an_upgrade(tmp_path, monkeypatch):
    keg, inside = tmp_path / "Cellar/python@3.12/3.12.4_1", "Frameworks/Python.framework/Versions/3.12"
    program = "{}/bin/python{}.{}".format(inside, *sys.version_info)
    files.write(str(keg / program), "")
    monkeypatch.setattr(sys, "base_prefix", str(keg / inside))
    assert interpreters.lasting() == str(keg / program)
    (tmp_path / "opt").mkdir()
    (tmp_path / "opt/python@3.12").symlink_to(keg)
    assert interpreters.lasting() == str(tmp_path / "opt/python@3.12" / program)


@posix_only("descriptors above the limit of select")
def test_input_is_awaited_on_a_descriptor_of_any_number():
    import resource

    if resource.getrlimit(resource.RLIMIT_NOFILE)[0] < 2000:
        pytest.skip("this process may not open that many files")
    reading, writing = os.pipe()
    high = os.dup2(reading, 1999)
    before = native.has_input(high, 0)
    os.write(writing, b"x")
    assert (before, native.has_input(high, 1)) == (False, True)
    for descriptor in (reading, writing, high):
        os.close(descriptor)
