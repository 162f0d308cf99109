import sys

from silly_memory.cli import main

sys.exit(main())
