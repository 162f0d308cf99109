"""The harness in ../shared/clients, with each program's default permissions. Takes the arguments of its `run` command.

Nobody is there to approve a command, so one that needs approval is refused.
"""

import dataclasses
import importlib
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "shared" / "clients"))
drive = importlib.import_module("drive")
GRANTS = {"--permission-mode", "acceptEdits", "--allowedTools", "Bash", "--auto", "--yolo", "--allow-all-tools"}


def asking(launch):
    def without_grants(*given):
        arguments, variables = launch(*given)
        return [word for word in arguments if word not in GRANTS], variables

    return without_grants


for name, client in drive.CLIENTS.items():
    drive.CLIENTS[name] = dataclasses.replace(client, launch=asking(client.launch))
drive.__file__ = __file__  # it starts itself again, in a network namespace that has only loopback
sys.exit(drive.main())
