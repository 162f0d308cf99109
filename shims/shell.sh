# silly-memory's helpers for zsh and bash. `memory install` writes this file; edits to it are lost.

_silly_memory_bin={{bin}}
case ":$PATH:" in
  *":$_silly_memory_bin:"*) ;;
  *) case "$_silly_memory_bin" in
       *:*) function memory { mem "$@"; } ;;  # a folder with a colon in its name cannot be on the PATH
       *) export PATH="$_silly_memory_bin:$PATH" ;;
     esac ;;
esac

function mem {
  if [ -n "${MEMORY_PY:-}${MEMORY_BIN:-}" ]; then
    "${MEMORY_PY:-python3}" "${MEMORY_BIN:-$_silly_memory_bin/memory}" "$@"
  else
    "$_silly_memory_bin/memory" "$@"
  fi
}

function memadd { mem add "$@"; }
function membank { mem show bank "$@"; }
function memdelete { mem delete "$@"; }
function memdoctor { mem doctor "$@"; }
function memevents { mem show events "$@"; }
function memimport { mem import "$@"; }
function meminspect { mem inspect "$@"; }
function memlearn-status { mem learn-status "$@"; }
function memobs { mem show observations "$@"; }
function memobserve { mem observe "$@"; }
function mempack { mem show pack "$@"; }
function mempaths { mem paths "$@"; }
function memprocess { mem process "$@"; }
function memprofile-sync { mem profile-sync "$@"; }
function memprune-review { mem prune-review "$@"; }
function memrecall { mem recall "$@"; }
function memreflect { mem reflect "$@"; }
function memreindex { mem reindex "$@"; }
function memrender { mem render "$@"; }
function memshow { mem show "$@"; }
function memstage { mem show staging "$@"; }
function memstatus { mem status "$@"; }
function memtasks { mem tasks "$@"; }
function memtest { mem selftest "$@"; }
function memwhy { mem why "$@"; }
function memws { mem workspaces "$@"; }

function memexport {
  case "${1:--}" in
    -*) mem export --out "$HOME/silly-memory-export-$(date +%Y-%m-%d).tgz" "$@" ;;
    *) mem export --out "$@" ;;
  esac
}

function memhelp {
  mem --help
  cat <<'HELP'

shell helpers:
  mem COMMAND   the same as memory COMMAND
  memadd memdelete memdoctor memimport meminspect memlearn-status memobserve mempaths memprocess
  memprofile-sync memprune-review memrecall memreflect memreindex memrender memshow memstatus memtasks memwhy
                the command of that name
  mempack memobs memstage membank memevents
                show pack, observations, staging, bank, events
  memexport [FILE]   export, by default to ~/silly-memory-export-DATE.tgz
  memws         workspaces
  memtest       selftest
HELP
}

# What may follow: the commands, or the options of command $1, taken from its own help.
function _silly_memory_words {
  if [ -z "$1" ]; then
    echo {{commands}}
  else
    mem "$1" --help 2>/dev/null | command grep -E '^ +-' | command grep -oE -e '--[a-z][a-z-]*' | command sort -u
  fi
}

function _silly_memory_zsh {
  if [ "$CURRENT" -eq 2 ]; then
    compadd -- $(_silly_memory_words "")
  elif [ "${PREFIX#-}" != "$PREFIX" ]; then
    compadd -- $(_silly_memory_words "${words[2]}")
  else
    _files
  fi
}

function _silly_memory_bash {
  local word="${COMP_WORDS[COMP_CWORD]}"
  COMPREPLY=()
  if [ "$COMP_CWORD" -eq 1 ]; then
    COMPREPLY=($(compgen -W "$(_silly_memory_words "")" -- "$word"))
  elif [ "${word#-}" != "$word" ]; then
    COMPREPLY=($(compgen -W "$(_silly_memory_words "${COMP_WORDS[1]}")" -- "$word"))
  fi
}

if [ -n "${BASH_VERSION:-}" ]; then
  complete -o default -F _silly_memory_bash memory mem
elif command -v compdef >/dev/null 2>&1; then
  compdef _silly_memory_zsh memory mem
fi
