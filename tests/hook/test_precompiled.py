import compileall
import shutil
import subprocess
import sys

from tests.support import ROOT

PROGRAM = """
import sys
sys.path.insert(0, sys.argv[1])
from silly_memory import precompiled
precompiled.use()
from silly_memory import store, tools
from silly_memory.store import fact, settings
assert store.__path__ and fact.__file__.endswith("fact.py") and fact.key("A  b.") == "a b"
print(*(type(module.__loader__).__name__ for module in (store, fact, settings, tools)))
"""


def test_compiled_files_are_used_and_a_damaged_or_missing_one_is_left_to_python(tmp_path):
    package = tmp_path / "silly_memory"
    shutil.copytree(ROOT / "src" / "silly_memory", package, ignore=shutil.ignore_patterns("__pycache__", "weights"))
    compileall.compile_dir(package / "store", maxlevels=0, quiet=2)
    next((package / "store" / "__pycache__").glob("settings.*")).write_bytes(b"")
    done = subprocess.run([sys.executable, "-I", "-S", "-c", PROGRAM, tmp_path], capture_output=True, text=True)
    assert done.stdout.split() == ["CompiledFinder"] * 2 + ["SourceFileLoader"] * 2, done.stderr
