#!/bin/sh
# Written by silly-memory. It always exits 0, because an agent takes other codes as a reason to stop.
python={{python}}
memory={{command}}
event=$1

# Cursor refuses a command if the hook before it prints nothing.
give_up() {
  cat >/dev/null 2>&1
  [ "$event" != guard ] || echo '{}'
  exit 0
}

if [ "$event" = guard ]; then
  home=${SILLY_MEMORY_HOME:-${memory%/bin/memory}}
  case $home in "~"/*) home=$HOME${home#?} ;; esac
  set -- "$home"/guards/*.commands
  [ -e "$1" ] || give_up
fi
[ -x "$python" ] || python=python3
"$python" -I -S "$memory" hook --tool {{tool}} 2>/dev/null || give_up
exit 0
