"""The commands that a shell would run for a line of text. Quoted text, comments and here-documents are not commands.

Nothing is expanded, so a command that a variable, an alias or a script holds is not seen. Light enough for a hook.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

KEYWORDS = ("!", "{", "if", "then", "elif", "else", "while", "until", "do")
SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell", "cmd")
# Programs that run the command which follows their own options, and those that do so after one of the `RUN_WORDS`.
WRAPPERS = (
    "sudo", "doas", "env", "time", "timeout", "nohup", "nice", "exec", "command", "xargs", "stdbuf", "setsid", "watch",
    "npx", "bunx", "uvx", "pnpm", "yarn", "python", "node", "source", ".", "cross-env", "dotenv", "rtk", *SHELLS,
)  # fmt: skip
RUNNERS = ("uv", "poetry", "pipenv", "pdm", "pipx", "hatch", "conda", "bundle", "npm", "pnpm", "yarn", "bun", "mise")
RUN_WORDS = ("run", "exec", "dlx", "x")
DEEPEST = 8  # shells within shells, and wrappers round wrappers
BACKSLASH_IN_PATHS = os.name == "nt"


def commands(line: str, depth: int = 0) -> Iterator[list[str]]:
    """The words of each, from its program on. `sudo make` gives both itself and `make`."""
    for words in simple_commands(line):
        yield from _unwrapped(words, depth)


def simple_commands(line: str) -> list[list[str]]:
    """The words of each, without quotes, redirections, or the keywords and variables in front."""
    reader = _Reader(line.replace("\r\n", "\n"))
    reader.read_commands()
    return [words for words in map(_from_program, reader.found) if words]


def program(word: str) -> str:
    """`git` for `/usr/bin/git` and `Git.exe`, `python` for `python3.12`, and `vite` for `vite@5`."""
    name = word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe").removesuffix(".cmd")
    name = name.partition("@")[0]
    return "python" if name.rstrip("0123456789.") == "python" else name


def operands(arguments: list[str]) -> Iterator[int]:
    """Where the first word that is no option may stand: an option may or may not take the next word as its value."""
    previous = ""
    for place, word in enumerate(arguments):
        if not word.startswith("-") and previous != "-C":
            yield place
            if not _may_take_value(previous):
                return
        previous = word


def _may_take_value(word: str) -> bool:
    return word.startswith("-") and word != "--" and "=" not in word and not word.startswith("--no-")


def _from_program(words: list[str]) -> list[str]:
    for place, word in enumerate(words):
        name, is_assignment, _ = word.partition("=")
        if word not in KEYWORDS and not (is_assignment and name.isidentifier()):
            return words[place:]
    return []


def _unwrapped(words: list[str], depth: int) -> Iterator[list[str]]:
    if not words:
        return
    yield words
    if depth == DEEPEST:
        return
    name = program(words[0])
    arguments = words[1:]
    if script := _script(name, arguments):
        yield from commands(script, depth + 1)
        return
    for inner in _wrapped(name, arguments):
        yield from _unwrapped(_from_program(inner), depth + 1)


def _script(name: str, arguments: list[str]) -> str:
    """The text that this command hands to a shell."""
    if name == "eval":
        return " ".join(arguments)
    if name not in SHELLS:
        return ""
    for place, word in enumerate(arguments):
        if word.lower() in ("/c", "-command"):
            return " ".join(arguments[place + 1 :])
        if word.startswith("-") and word[1:].isalpha() and word.islower() and "c" in word:
            return "".join(arguments[place + 1 : place + 2])
    return ""


def _wrapped(name: str, arguments: list[str]) -> list[list[str]]:
    if name == "find" and "-exec" in arguments:
        return [arguments[arguments.index("-exec") + 1 :]]
    if name in RUNNERS and arguments and arguments[0] in RUN_WORDS:
        arguments = arguments[1:]
    elif name not in WRAPPERS or (name == "command" and arguments[:1] in (["-v"], ["-V"])):
        return []
    after_duration = 1 if name == "timeout" else 0
    starts = list(operands(arguments))[-3:]
    return [arguments[start + after_duration :] for start in starts]


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.found: list[list[str]] = []
        self.documents: list[tuple[str, bool]] = []  # the last line of each that is due, and whether a shell reads it

    def read_commands(self, closing: str = "") -> None:
        words: list[str] = []
        while character := self.text[self.at : self.at + 1]:
            if character in " \t":
                self.at += 1
            elif self.text.startswith("\\\n", self.at):
                self.at += 2
            elif character == "#":
                self.at = self._find("\n")
            elif self.text.startswith(("<", ">", "&>"), self.at) and not self.text.startswith("(", self.at + 1):
                self._skip_redirection(words, closing)
            elif character in ";&|()<>\n" or character == closing:
                self.at += 1
                self.found.append(words)
                words = []
                if character == closing:
                    return
                if character == "(":
                    self.read_commands(")")
                elif character == "\n":
                    self._pass_documents()
            else:
                word = self._word(closing)
                is_descriptor = word.isdigit() and self.text.startswith(("<", ">"), self.at)
                if not is_descriptor:
                    words.append(word)
        self.found.append(words)

    def _find(self, mark: str) -> int:
        place = self.text.find(mark, self.at)
        return place if place >= 0 else len(self.text)

    def _skip_redirection(self, words: list[str], closing: str) -> None:
        start = self.at
        while self.text.startswith(("<", ">", "&"), self.at):
            self.at += 1
        opens_document = self.text[start : self.at] == "<<"
        while self.text.startswith((" ", "\t", "-"), self.at):
            self.at += 1
        target = self._word(closing)
        if opens_document and target:
            is_script = bool(words) and program(words[0]) in SHELLS and not list(operands(words[1:]))
            self.documents.append((target, is_script))

    def _pass_documents(self) -> None:
        documents, self.documents = self.documents, []
        for last_line, is_script in documents:
            while not is_script and self.at < len(self.text):
                end = self._find("\n")
                line = self.text[self.at : end]
                self.at = end + 1
                if line.strip() == last_line:
                    break

    def _word(self, closing: str) -> str:
        parts = []
        is_quoted = False
        while character := self.text[self.at : self.at + 1]:
            if not is_quoted and (character in " \t\n;&|()<>" or character == closing):
                break
            self.at += 1
            if character == '"':
                is_quoted = not is_quoted
            elif character == "'" and not is_quoted:
                parts.append(self._single_quoted())
            elif character == "\\":
                parts.append(self._escaped())
            elif character == "`":
                self.read_commands("`")
            elif character == "$" and self.text.startswith("((", self.at):
                self.at = self._find("))") + 2  # a sum
                parts.append("$")
            elif character == "$" and self.text.startswith("(", self.at):
                self.at += 1
                self.read_commands(")")
                parts.append("$")
            else:
                parts.append(character)
        return "".join(parts)

    def _single_quoted(self) -> str:
        start = self.at
        has_escapes = self.text.endswith("$'", 0, start)
        end = self._find("'")
        while has_escapes and self.text.endswith("\\", start, end) and end < len(self.text):
            self.at = end + 1
            end = self._find("'")
        self.at = end + 1
        return self.text[start:end]

    def _escaped(self) -> str:
        character = self.text[self.at : self.at + 1]
        if BACKSLASH_IN_PATHS and character not in '"`$\n':
            return "\\"
        self.at += 1
        return character.strip("\n")
