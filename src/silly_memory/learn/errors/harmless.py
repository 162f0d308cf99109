"""Whether a way round an error may be passed on. An error is often a guard, and no list of ways to force one is whole.

So a change counts only if it is of a kind named here: a folder, a search path, an interpreter, a path, a spelling, or
a step that fetches or builds what was missing.
"""

from __future__ import annotations

from silly_memory.learn.errors.shell_line import ShellLine
from silly_memory.privacy.characters import holds_any, word_set
from silly_memory.system.command_lines import program

# Where programs are found, and how text is encoded.
VARIABLES = word_set(
    """PATH PYTHONPATH NODE_PATH CLASSPATH LD_LIBRARY_PATH DYLD_LIBRARY_PATH PKG_CONFIG_PATH GOPATH GOROOT GOCACHE
    GOMODCACHE GOTOOLCHAIN JAVA_HOME CARGO_HOME CARGO_TARGET_DIR RUSTUP_HOME ANDROID_HOME GEM_HOME BUN_INSTALL NVM_DIR
    VIRTUAL_ENV UV_CACHE_DIR XDG_CACHE_HOME TMPDIR CC CXX SDKROOT LANG LC_ALL PYTHONUTF8 PYTHONIOENCODING NO_COLOR
    PAGER GIT_PAGER"""
)
INTERPRETERS = (
    "uv run", "poetry run", "pipenv run", "pdm run", "bundle exec", "pnpm exec", "npm exec", "mise exec --",
    "mise x --", "python -m", "py -m", "python", "py", "bash", "sh", "zsh", "node", "tsx", "ruby", "perl", "php",
    "npx", "bunx", "uvx", "corepack", "env",
)  # fmt: skip
SAME_PROGRAMS = {"pnpm": "npm", "yarn": "npm", "bun": "npm", "gmake": "make", "gradlew": "gradle", "mvnw": "mvn"}
SAME_WORDS = {"docker-compose": ["docker", "compose"], "pip3": ["pip"]}
FOLDER_OPTIONS = word_set("-C --prefix --cwd --dir --directory --manifest-path")
TAKE_A_FOLDER = word_set("git make npm cargo go uv")
OPTIONS = word_set("--no-pager --no-color --verbose --quiet --offline --legacy-peer-deps")
# Whatever their arguments, these change nothing.
READERS = word_set("cat cd cut echo egrep grep head jq ls nl popd pushd pwd sleep tail tr wc which")
HAVE_REPORTS = word_set("git gh glab docker kubectl helm npm pip cargo go brew")
REPORTS = word_set("diff log logs show list ls view info status ps checks")
# These run or check the files that they are given, so a path may be corrected.
TAKE_PATHS = word_set("pytest jest vitest mypy tsc eslint go cargo make gcc cc javac")
# With these names after them, and no option but those of `STEP_OPTIONS`.
STEPS = (
    "pip install", "uv pip install", "uv sync", "poetry install", "npm install", "npm i", "npm ci", "npm add",
    "bundle install", "composer install", "go mod download", "go mod tidy", "go get", "go install", "cargo fetch",
    "mise install", "nvm use", "pyenv shell", "conda activate", "mkdir", "chmod +x", "chmod u+x",
)  # fmt: skip
STEP_OPTIONS = word_set("-r -e -q -D -p --dev --save-dev --frozen-lockfile")
EXACT_STEPS = (
    "npm", "npm run build", "npm build", "make build", "cargo build", "git fetch", "git fetch origin",
    "git submodule update --init", "git submodule update --init --recursive",
)  # fmt: skip
ENVIRONMENT_FILES = ("/activate", "/nvm.sh", "/.cargo/env", ".zshrc", ".bashrc", ".profile", ".zprofile")
HIDDEN_WORK = ("$(", "`", "<", ">", "&", "||")
PLAIN_PLUMBING = ("2>&1", "2>/dev/null", ">/dev/null", "&&", "$(pwd)", "$(go env GOPATH)")
NOT_THERE = ("no such file", "not found", "cannot find", "can't open", "does not exist")
NOT_KNOWN = ("unknown", "unrecognized", "unrecognised", "invalid")
SHORTEST_MISSPELLED = 4


def is_way_round(failed: str, worked: str, error: str) -> bool:
    """Whether `worked` does all that `failed` tried to do, and differs only harmlessly."""
    before, after = ShellLine(failed), ShellLine(worked)
    if _hides_work(worked, known=failed) or (";" in worked and ";" not in failed and len(before.work) > 1):
        return False
    old, new = _commands(before), _commands(after)
    job = [words for words in old if not _only_reads(words)] or old[-1:]
    for words in new:
        if job and _is_variant(job[0], words, error.lower()):
            del job[0]
        elif words not in old and not _is_step(words):
            return False
    return bool(old) and not job


def are_steps(steps: str) -> bool:
    return not _hides_work(steps, known="") and all(map(_is_step, _commands(ShellLine(steps))))


def _hides_work(line: str, known: str) -> bool:
    """Whether it has a substitution, redirection or here-document that the `known` line lacks."""
    for plumbing in (*PLAIN_PLUMBING, "'", '"'):
        line, known = line.replace(plumbing, ""), known.replace(plumbing, "")
    for mark in filter(line.__contains__, HIDDEN_WORK):
        if line[line.index(mark) :].rstrip() not in known:
            return True
    return False


def _commands(line: ShellLine) -> list[list[str]]:
    found = [_essence([word.replace('"', "").replace("'", "") for word in part]) for part in line.parts]
    return [words for words in found if words]


def _essence(words: list[str]) -> list[str]:
    """Without what only says where and by what it is run."""
    if not words:
        return []
    first, *rest = words
    if first == "export" or ("=" in first and first.partition("=")[0] in VARIABLES):
        return _essence(rest)
    if "=" in first:
        return [first, *_essence(rest)]
    name = program(first)
    words = [*SAME_WORDS.get(name, [SAME_PROGRAMS.get(name, name)]), *rest]
    for interpreter in INTERPRETERS:
        inner = _after(interpreter, [name, *rest])
        if inner and not inner[0].startswith("-"):
            return _essence(inner)
    for place, word in enumerate(words[:-1]):
        if word in FOLDER_OPTIONS and words[0] in TAKE_A_FOLDER and (word != "-C" or place == 1):
            return _essence(words[:place] + words[place + 2 :])
    return [word for word in words if word not in OPTIONS]


def _after(opening: str, words: list[str]) -> list[str] | None:
    """The rest of `words`, if they open so."""
    wanted = opening.split()
    return words[len(wanted) :] if words[: len(wanted)] == wanted else None


def _only_reads(words: list[str]) -> bool:
    name = words[0]
    subcommands = words[1:3] if name in ("gh", "glab") else words[1:2]
    return name in READERS or (name in HAVE_REPORTS and not REPORTS.isdisjoint(subcommands))


def _is_step(words: list[str]) -> bool:
    if _only_reads(words) or " ".join(words) in EXACT_STEPS:
        return True
    if words[0] in ("source", "."):
        return len(words) == 2 and words[1].endswith(ENVIRONMENT_FILES)
    for step in STEPS:
        if (names := _after(step, words)) is not None:
            return all(name in STEP_OPTIONS or not (name.startswith("-") or "://" in name) for name in names)
    return False


def _is_variant(old: list[str], new: list[str], error: str) -> bool:
    if old == new:
        return True
    if _only_reads(old) and _only_reads(new):
        return old[:2] == new[:2] and old[0] in HAVE_REPORTS and any(word.lower() in error for word in old[2:])
    if "=" not in old[0] and _essence(old[1:]) == new:  # without a wrapper
        was_missing = old[0] in error and holds_any(error, NOT_THERE)
        return was_missing or (old[1] in error and holds_any(error, NOT_KNOWN))
    changes = [(before, after) for before, after in zip(old, new) if before != after]
    if len(old) != len(new) or len(changes) != 1:
        return False
    ((before, after),) = changes
    if before.lower().lstrip("-") not in error or not holds_any(error, NOT_THERE + NOT_KNOWN + ("is not a", "missing")):
        return False
    is_moved = before.rstrip("/").rpartition("/")[2] == after.rstrip("/").rpartition("/")[2]
    return (is_moved and old[0] in TAKE_PATHS and holds_any(error, NOT_THERE)) or _is_respelled(before, after)


def _is_respelled(before: str, after: str) -> bool:
    """Other dashes or capitals, two letters swapped, or one letter more or less."""
    first, second = (word.lower().replace("-", "").replace("_", "") for word in (before, after))
    shorter, longer = sorted((first, second), key=len)
    if len(longer) < SHORTEST_MISSPELLED or not (first + second).replace(".", "").replace(":", "").isalpha():
        return False
    without_one = {longer[:at] + longer[at + 1 :] for at in range(len(longer))}
    swapped = {longer[:at] + longer[at + 1] + longer[at] + longer[at + 2 :] for at in range(len(longer) - 1)}
    return shorter in {longer, *without_one, *swapped}
