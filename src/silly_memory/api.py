"""The Python API. Each method calls the action that the command line and the MCP server call too."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from silly_memory.actions import connections, handles, listing, prompt_context, searching
from silly_memory.actions.changing import adding, deleting
from silly_memory.recall.recap import SessionRecord
from silly_memory.records import Added, Context, Forgotten, Hit, Task

__all__ = ["Memory"]


class Memory:
    """The memory of the project that `workspace` lies in, together with the user's global memory.

    `home` defaults to `SILLY_MEMORY_HOME`, then `~/.silly-memory`. `on_notice` is told what is worth knowing but is no
    failure, such as recall falling back to keywords. Failures raise `SillyMemoryError`.
    """

    def __init__(
        self,
        workspace: str | os.PathLike[str] = ".",
        *,
        home: str | os.PathLike[str] | None = None,
        on_notice: Callable[[str], None] | None = None,
    ) -> None:
        self._folder = handles.existing_folder(workspace)
        self._home = handles.Home(os.fspath(home) if home else None).path
        self._notice = on_notice or (lambda message: None)

    @contextmanager
    def _opened(self) -> Iterator[handles.Project]:
        """Looked up on each use, since a hook may create the store or change a setting at any time."""
        with connections.closed_afterwards():
            yield handles.open_project(self._folder, self._home)

    def add(
        self,
        text: str,
        *,
        scope: str = "auto",
        kind: str | None = None,
        replaces: str | Sequence[str] | None = None,
        rule: bool = False,
        before: str | None = None,
        folder: str | None = None,
        until: str | None = None,
    ) -> Added:
        """Store one fact at full confidence, without its secrets and private text. It is searchable at once.

        `scope` is "auto", "workspace" or "global". Only the ids in `replaces` are retired; the result's `similar` lists
        others that may be outdated. A `rule` says how the agent should work, and is brought up `before` a command or
        files. `folder` is relative to the project's root, and `until` is the last day on which the fact holds.
        """
        marks = adding.Marks(rule=rule, before=before, folder=folder, until=until)
        with self._opened() as project:
            return adding.add(project, text, scope, kind, replaces, marks)

    def recall(
        self,
        query: str,
        *,
        within: str = "all",
        limit: int = 10,
        mode: str = "hybrid",
        kind: str | None = None,
        tag: str | None = None,
        tool: str | None = None,
        since: float | None = None,
        until: float | None = None,
        everywhere: bool = False,
        explain: bool = False,
    ) -> list[Hit]:
        """The best matches among facts and past turns. The query may name a time, such as "last week".

        `within` is "all", "facts" or "history"; `mode` is "hybrid", "keyword", "semantic" or "exact"; `since` and
        `until` are Unix times. `everywhere` searches every project, and `explain` adds `why` to each hit.
        """
        with self._opened() as project:
            return searching.recall(
                project,
                query,
                self._notice,
                within=within,
                limit=limit,
                mode=mode,
                kind=kind,
                tag=tag,
                tool=tool,
                since=since,
                until=until,
                everywhere=everywhere,
                explain=explain,
            )

    def recap(self, when: str = "", *, everywhere: bool = False, limit: int | None = None) -> list[SessionRecord]:
        """The sessions of a period such as "last week", oldest first. With no period, the latest few."""
        with self._opened() as project:
            return searching.recap(project, when, self._notice, everywhere=everywhere, limit=limit)

    def context(self, query: str | None = None, *, budget: int | None = None) -> Context:
        """Text for a model's prompt.

        With no query it is the pack that opens a session. With a query it is the facts, at most three, that the prompt
        hook would offer. With both a query and a `budget` in bytes it is a whole pack, led by the relevant facts.
        """
        with self._opened() as project:
            return prompt_context.context(project, query, budget, self._notice)

    def tasks(
        self, status: str = "open", *, tag: str | None = None, owner: str | None = None, everywhere: bool = False
    ) -> list[Task]:
        """Action items, soonest first. `status` is "open", "done" or "all"; `owner` may be part of a name."""
        with self._opened() as project:
            return listing.action_items(project, status, tag, owner, everywhere)

    def forget(self, id: str) -> Forgotten:
        """Delete a fact for good, from the bank, history, indexes and packs. This cannot be undone."""
        with self._opened() as project:
            return deleting.delete(project, [id])
