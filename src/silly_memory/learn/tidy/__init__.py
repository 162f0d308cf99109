"""`tidy`: a model reads the user's prompts for their habits, and the facts for repeats and for what no longer holds."""

from __future__ import annotations

from silly_memory.learn.reading import Batch, Bookmarks, Tally
from silly_memory.learn.tidy import findings, question, runs
from silly_memory.store.index.prompts import Prompts
from silly_memory.store.index.turn_index import TurnIndex
from silly_memory.store.project import Project


class Tidy:
    """`files` are the texts of the project's instruction files, by name."""

    def __init__(self, project: Project, files: dict[str, str], is_automatic: bool = False) -> None:
        self.project = project
        self.files = files
        self.is_automatic = is_automatic
        self.bookmarks = Bookmarks(project.store, runs.READ)
        self.history = Prompts(TurnIndex(project.store).read())
        read = self.bookmarks.read()
        self.unread = [name for name in self.history.typed_ids() if name not in read]

    def batch(self, unread: list[str], in_session: bool) -> Batch:
        return question.batch(self.project, self.history, unread, self.files, in_session)

    def save(self, ids: list[str], answer: str) -> Tally:
        """The batch is marked last, so that a kill in between only has it read again."""
        with self.project.store.lock() as held:
            found = findings.Findings(self.project, self.history, self.files, answer)
            run = runs.Run(held, self.is_automatic)
            tally = found.carry_out(run)
            newly_read = set(ids).intersection(self.unread)
            self.unread = [name for name in self.unread if name not in newly_read]
            run.close(sorted(newly_read), goes_on=bool(self.unread))
            self.bookmarks.mark_read(ids)
        tally.turns = len(ids)
        return tally
