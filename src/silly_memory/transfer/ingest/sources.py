"""Finding what there is to read, and the project that each transcript belongs to."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from silly_memory.errors import SillyMemoryError, UsageError
from silly_memory.store.project import Project, projects
from silly_memory.system import files, git, native
from silly_memory.tools import transcripts
from silly_memory.tools.transcripts.base import Transcript, Warn
from silly_memory.transfer.ingest.authors import other_authors

PASSED_OVER = re.compile(r"\..*|archive|node_modules|subagents|[\W\d_]*templates?", re.IGNORECASE)  # folders


class FoundTranscript(NamedTuple):
    source: Path
    transcript: Transcript
    checkout: str = ""  # the root of the worktree that it ran in, if that is still here
    folder: str = ""  # where it started, if that is below the root
    author: str = ""  # who committed the file, if that was someone else


class Page(NamedTuple):
    source: Path
    name: str  # where its copy goes, below `markdown.FOLDER`


@dataclass
class ProjectBatch:
    project: Project
    transcripts: list[FoundTranscript] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)
    has_commits: bool = False  # their messages are to be read too


class Sources:
    def __init__(self, project: Project, everywhere: bool, warn: Warn) -> None:
        self.router = Router(project, everywhere)
        self.warn = warn
        self._seen: set[Path] = set()

    def discover(self) -> None:
        found = self._read_all(transcripts.on_this_machine())
        self.router.route(found)
        for batch in self.router.batches():
            batch.has_commits = bool(git.ask(batch.project.root, "rev-parse", "--verify", "--quiet", "HEAD"))
            self._discover_in(batch.project.root, batch)
            if batch.project.repository != batch.project.root:
                self._discover_in(batch.project.repository, batch)

    def name(self, paths: Sequence[str]) -> None:
        project = self.router.here.project
        home = Path(project.home.path).resolve()
        for given in paths:
            path = Path(os.path.abspath(given))
            if path.resolve().is_relative_to(home):
                raise UsageError(f"{path} is inside the memory home; name something outside it")
            if path.is_dir():
                self._add_folder(path)
            elif path.is_file():
                self._add_file(path)
            else:
                raise SillyMemoryError(f"{path} is not a file or a folder")

    def _discover_in(self, root: str, batch: ProjectBatch) -> None:
        batch.transcripts += self._with_authors(self._read_all(transcripts.in_project(root)))
        memory_bank = Path(root, "memory-bank")
        if not memory_bank.is_symlink():  # a link in a cloned repository could name any folder
            batch.pages += self._pages(memory_bank, memory_bank.name)

    def _add_file(self, path: Path) -> None:
        if not self._is_new(path):
            return
        if _is_page(path):
            self.router.here.pages.append(Page(path, path.name))
        else:
            self.router.route_file(self._with_authors(self._read(path)))

    def _add_folder(self, folder: Path) -> None:
        self.router.here.pages += self._pages(folder, folder.name.lstrip("."))
        candidates = [path for path in _walk(folder) if _may_be_transcript(path)]
        candidates += transcripts.in_project(str(folder))
        self.router.route_named(self._with_authors(self._read_all(candidates)))

    def _with_authors(self, found: list[FoundTranscript]) -> list[FoundTranscript]:
        authors = other_authors({each.source for each in found})
        if authors:
            self.warn(f"Chats that others committed are searchable, and teach nothing: {len(authors)} of them.")
        return [each._replace(author=authors.get(each.source, "")) for each in found]

    def _pages(self, folder: Path, name: str) -> list[Page]:
        pages = []
        for path in _walk(folder):
            if _is_page(path) and self._is_new(path):
                relative = path.relative_to(folder).as_posix()
                pages.append(Page(path, f"{name}/{relative}"))
        return pages

    def _is_new(self, path: Path) -> bool:
        """A file counts once, by however many ways it is named."""
        resolved = path.resolve()
        is_new = resolved not in self._seen
        self._seen.add(resolved)
        return is_new

    def _read_all(self, paths: Iterable[Path]) -> list[FoundTranscript]:
        """A file that nobody named must not stop the others from being read."""
        found = []
        for path in filter(self._is_new, paths):
            try:
                found += self._read(path)
            except (SillyMemoryError, OSError) as error:
                self.warn(f"skipped a transcript: {error}")
        return found

    def _read(self, path: Path) -> list[FoundTranscript]:
        reader = transcripts.reader_for(path)
        if not reader:
            raise SillyMemoryError(f"{path} is {transcripts.what_it_is(path)}")
        found = [FoundTranscript(path, transcript) for transcript in reader.read(path, self.warn)]
        if not found:
            self.warn(f"{path} holds no conversation with the user")
        return found


def _is_page(path: Path) -> bool:
    return path.suffix.lower() == ".md" and not _is_known(path)


def _may_be_transcript(path: Path) -> bool:
    """A compressed one counts, so that the user hears why it is not read."""
    if path.suffix.lower() in transcripts.OTHER_SUFFIXES:
        return _is_known(path)
    last_suffixes = path.suffixes[-2:]  # as in `.jsonl.gz`
    return any(suffix.lower() in transcripts.SUFFIXES for suffix in last_suffixes)


def _is_known(path: Path) -> bool:
    try:
        return transcripts.reader_for(path) is not None
    except (SillyMemoryError, OSError):
        return False


def _walk(folder: Path) -> Iterator[Path]:
    """Plain files, in order. Links are not followed: one in a cloned vault could name any file."""
    for parent, folders, names in os.walk(folder):
        wanted = [name for name in folders if not PASSED_OVER.fullmatch(name)]
        folders[:] = sorted(wanted)  # os.walk enters only those left in its list
        for name in sorted(names):
            if name.startswith("."):
                continue
            path = Path(parent, name)
            if path.is_file() and not path.is_symlink():
                yield path


class Router:
    """Other projects get a batch only if `everywhere`."""

    def __init__(self, project: Project, everywhere: bool) -> None:
        self.here = ProjectBatch(project)
        self.everywhere = everywhere
        self.elsewhere = 0  # transcripts of other projects that were left unread
        self.unplaced = 0  # and those whose project is not on this machine
        self._batches = {project.repository: self.here}
        self._projects: dict[str, Project] = {}
        self._folders_by_clue: dict[str, str] = {}
        self._learn_clues(project.root)
        self._learn_clues(project.repository)
        for known in projects(project.home):
            if os.path.isdir(known.root):
                self._learn_clues(known.root)
                self._batch(known)

    def batches(self) -> list[ProjectBatch]:
        """The current project's comes first."""
        return list(self._batches.values())

    def route(self, found: list[FoundTranscript]) -> None:
        self.unplaced += len(self._place(found))

    def route_named(self, found: list[FoundTranscript]) -> None:
        """What has no project on this machine comes here, unless it is in one file with other projects'."""
        clues: dict[Path, set[str]] = {}
        for each in found:
            if _has_only_clue(each.transcript):
                clues.setdefault(each.source, set()).add(each.transcript.clue)
        for each in self._place(found):
            if _has_only_clue(each.transcript) and len(clues[each.source]) > 1:
                self.unplaced += 1
            else:
                self.here.transcripts.append(each)

    def route_file(self, found: list[FoundTranscript]) -> None:
        """Naming one conversation says where it belongs."""
        if len(found) == 1 and not self.everywhere:
            self.here.transcripts += found
        else:
            self.route_named(found)

    def _place(self, found: list[FoundTranscript]) -> list[FoundTranscript]:
        """Returns those whose project is unknown."""
        folders = dict.fromkeys(each.transcript.folder for each in found)
        for folder in folders:
            if project := self._project(folder):
                self._learn_clues(project.root)
        unknown = []
        for each in found:
            folder = self._folder_of(each.transcript)
            project = self._project(folder)
            if not project:
                unknown.append(each)
            elif batch := self._batch(project):
                batch.transcripts.append(each._replace(checkout=project.root, folder=_below(project.root, folder)))
            else:
                self.elsewhere += 1
        return unknown

    def _folder_of(self, transcript: Transcript) -> str:
        return transcript.folder or self._folders_by_clue.get(transcript.clue, "")

    def _learn_clues(self, root: str) -> None:
        for clue in transcripts.clues(root):
            self._folders_by_clue.setdefault(clue, root)

    def _project(self, folder: str) -> Project | None:
        folder = native.usual_form(folder)
        if not os.path.isabs(folder) or not files.is_plain(folder):
            return None
        if folder not in self._projects:
            self._projects[folder] = Project.at(self.here.project.home, folder)
        project = self._projects[folder]
        return project if os.path.isdir(project.root) else None

    def _batch(self, project: Project) -> ProjectBatch | None:
        if project.store.id == self.here.project.store.id:
            return self.here
        if self.everywhere:
            return self._batches.setdefault(project.repository, ProjectBatch(project))
        return self._batches.get(project.repository)


def _below(root: str, folder: str) -> str:
    relative = native.within(os.path.realpath(native.usual_form(folder)), root)
    return "" if os.path.isabs(relative) else relative


def _has_only_clue(transcript: Transcript) -> bool:
    return bool(transcript.clue) and not transcript.folder
