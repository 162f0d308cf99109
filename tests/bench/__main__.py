"""Run the benchmarks that are named, or all of them."""

import importlib
import platform
import sys

NAMES = ["hooks", "encoder", "scan", "memory", "doctor", "redact", "compare", "extract", "ingest", "seeing", "year"]

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"no such benchmark: {', '.join(sorted(unknown))}; choose from {', '.join(NAMES)}")
print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
for name in sys.argv[1:] or NAMES:
    benchmark = importlib.import_module(f"tests.bench.{name}")
    print(f"\n== {name}: {benchmark.__doc__.splitlines()[0]}", flush=True)
    benchmark.main()
