"""What a tool's own instructions and its own memory already tell it, so that the pack need not."""

from __future__ import annotations

import os

from silly_memory import tools
from silly_memory.store.fact import TASK
from silly_memory.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.store.fact import Fact
    from silly_memory.store.project import Project
    from silly_memory.tools.protocol import Tool

LONGEST = 32 * 1024  # bytes of a file that every tool is sure to read
MOST_FILES = 40
USUAL_FILE = "AGENTS.md"
OUR_RULES = ("_memory-context.", "memory-recall.")
# These are compiled on first use: most projects have no such file.
NOT_PROSE = r"(?ms)^\s*```.*?(?:^\s*```|\Z)|<!--.*?(?:-->|\Z)"
IMPORT = r"(?<!\S)@([\w./~-]+\.md)\b"
STATEMENT_BREAK = r"(?m)^[ \t]*(?:[-*+•]|\d+[.)])[ \t]|^#.*|\n[ \t]*\n|[.!?](?:\*\*)?(?=\s|\Z)|:\*\*|\*\*:"
WORD = r"[^\s`*\\\"'’,;:()]+"
FILLERS = ("a", "an", "the")


class Instructions:
    def __init__(self, tool: Tool, root: str) -> None:
        self.tool = tool.NAME
        self.root = root
        self.paths: set[str] = set()  # of the files that it reads, links followed
        self.watched: list[str] = []  # a change to any of these files or folders may change what the tool is told
        self.texts: list[str] = []
        self.follows_imports = tool.FOLLOWS_IMPORTS
        for choices in tool.INSTRUCTIONS:
            for name in choices.split("|"):
                path = os.path.join(root, name.format(folder=tool.folder()))
                self._read(path)
                if os.path.exists(path):
                    break
        self.statements = "".join(map(_statements, self.texts))

    def tell(self, fact: Fact) -> bool:
        """By its own words only as whole sentences: "never use npm" does not tell "use npm"."""
        if self._is_in_own_memory(fact):
            return True
        for name in fact.covered.splitlines():
            if os.path.realpath(os.path.join(self.root, os.path.expanduser(name))) in self.paths:
                return True
        if not self.statements or fact.kind == TASK or fact.conflict or fact.branch or fact.until:
            return False
        said = _statements(fact.text)
        return said != "|" and said in self.statements

    def _is_in_own_memory(self, fact: Fact) -> bool:
        """Not once the user has corrected it, nor if it came from the same tool on another machine."""
        is_mirrored = bool(fact.source) and fact.tool == self.tool and fact.author == "agent"
        return is_mirrored and os.path.exists(os.path.expanduser(fact.source))

    def _read(self, path: str, is_rule: bool = False) -> None:
        if path in self.watched or len(self.watched) >= MOST_FILES:
            return
        self.watched.append(path)
        if os.path.isdir(path):
            for name in files.names(path):
                if name.endswith((".md", ".mdc")) and not name.startswith(OUR_RULES):
                    self._read(os.path.join(path, name), is_rule=True)
            return
        text = _text(path)
        if not text or (is_rule and not _always_applies(path, text)):
            return
        import re

        prose = re.sub(NOT_PROSE, "\n\n", text)
        self.texts.append(prose)
        self.paths.add(os.path.realpath(path))
        if self.follows_imports:
            for name in re.findall(IMPORT, prose):
                imported = os.path.join(os.path.dirname(path), os.path.expanduser(name))
                self._read(os.path.normpath(imported))


def _text(path: str) -> str:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return ""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read(LONGEST)


def _always_applies(path: str, text: str) -> bool:
    """A rule's front matter can keep it for some files, or for when it is asked for."""
    front_matter = ""
    if text.startswith("---"):
        block, _, _ = text.removeprefix("---").partition("\n---")
        front_matter = block.replace(" ", "")
    if path.endswith(".mdc"):
        return "alwaysApply:true" in front_matter
    return "\npaths:" not in front_matter


def _statements(text: str) -> str:
    """Their words, with a bar before and after each statement."""
    import re

    found = []
    for statement in re.split(STATEMENT_BREAK, text.casefold()):
        if words := [word for word in re.findall(WORD, statement) if word not in FILLERS]:
            found.append(" ".join(words) + "|")
    return "|" + "".join(found)


class Readers:
    """Which of the wired tools read a file of instructions in a project."""

    def __init__(self, project: Project) -> None:
        self.root = project.root
        self.read: dict[str, list[str]] = {}  # by a tool's title: the paths at which it looks, links followed
        for tool in tools.wired(project.home.settings["tools"]):
            watched = Instructions(tool, project.root).watched
            self.read[tool.TITLE] = [os.path.realpath(path) for path in watched]

    def missing(self, path: str) -> list[str]:
        """The tools that do not read `path`."""
        folder = os.path.dirname(path)
        return [title for title, paths in self.read.items() if path not in paths and folder not in paths]

    def reading_another(self, path: str) -> list[str]:
        """Of those, the tools that are plainly in use here, since the project has a file for them."""
        if not self._is_inside(path):
            return []
        return [title for title in self.missing(path) if self._files_of(title)]

    def best_file(self) -> str:
        """`AGENTS.md`, unless a file that the project already has serves its tools better."""
        choices = [os.path.join(self.root, USUAL_FILE)]
        for title in self.read:
            for path in self._files_of(title):
                if path.endswith(".md") and ".local." not in path:
                    choices.append(path)
        return min(choices, key=lambda path: len(self.reading_another(os.path.realpath(path))))

    def _files_of(self, title: str) -> list[str]:
        return [path for path in self.read[title] if self._is_inside(path) and os.path.isfile(path)]

    def _is_inside(self, path: str) -> bool:
        return path.startswith(os.path.join(self.root, ""))
