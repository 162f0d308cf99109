"""The archive's entry. It imports from the archive in place, so nothing is unpacked or left behind."""

import os
import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("silly-memory needs Python 3.9 or later")

if any(name in os.environ for name in ("SHIV_INTERPRETER", "SHIV_ENTRY_POINT")):
    from _bootstrap import bootstrap

    bootstrap()

archive = os.path.dirname(os.path.abspath(__file__))
code = os.path.join(archive, "site-packages")
if sys.argv[1:2] == ["hook"]:
    # A hook has no time to compile, so it takes the installed copy of this very build if there is one.
    home = os.path.expanduser(os.environ.get("SILLY_MEMORY_HOME") or "~/.silly-memory")
    installed = os.path.join(home, "lib", __spec__.loader.get_data("BUILD").decode())
    code = installed if os.path.isdir(installed) else code
sys.path.insert(0, code)

from silly_memory.cli import main  # noqa: E402

sys.exit(main())
