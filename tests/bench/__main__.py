"""Run the benchmarks that are named, or all of them."""

import platform
import subprocess
import sys

NAMES = ["commands", "hooks", "recall", "encoder", "scan", "memory", "redact", "ingest"]
RUN = "import tests.bench.{0} as it; print('\\n== {0}:', it.__doc__.splitlines()[0], flush=True); it.main()"

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"no such benchmark: {', '.join(sorted(unknown))}; choose from {', '.join(NAMES)}")
print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}", flush=True)
for name in sys.argv[1:] or NAMES:
    # Each in a process of its own, or one's memory would count in the next one's peak.
    subprocess.run([sys.executable, "-c", RUN.format(name)], check=True)
