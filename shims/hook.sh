#!/bin/sh
# Written by silly-memory. It always exits 0, because an agent takes other codes as a reason to stop.
python={{python}}
[ -x "$python" ] || python=python3
"$python" -I -S {{command}} hook --tool {{tool}} 2>/dev/null || cat >/dev/null
exit 0
