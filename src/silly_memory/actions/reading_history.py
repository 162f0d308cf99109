"""Having a model read history, either the agent in an open session or an agent program of its own."""

from __future__ import annotations

from silly_memory.errors import SillyMemoryError
from silly_memory.learn.distill import Distill
from silly_memory.learn.reading import CHARACTERS_PER_TOKEN, Reading, Tally
from silly_memory.learn.tidy import Tidy, runs
from silly_memory.pack import publish
from silly_memory.store.home import Home
from silly_memory.store.project import Project
from silly_memory.system.jsonl import Record
from silly_memory.tools.headless import HEADLESS
from silly_memory.worker import background, process
from silly_memory.worker import tidying as background_tidy
from silly_memory.worker.asking import Job, chosen_program

__all__ = ["AGENTS", "CHARACTERS_PER_TOKEN", "Job", "Reading", "Tally", "chosen_program"]

AGENTS = tuple(HEADLESS)


def distilling(project: Project) -> Reading:
    return Distill(_caught_up(project))


def tidying(project: Project, sends: bool) -> Reading:
    if sends and background_tidy.is_forbidden():
        raise SillyMemoryError("MEMORY_ALLOW_NETWORK=0 forbids sending prompts to a program; unset it")
    return Tidy(_caught_up(project), background_tidy.instruction_files(project))


def tidy_terms(home: Home) -> str:
    return background_tidy.terms(home)


def undo_tidy(project: Project) -> int:
    """Returns how many facts it changed back."""
    count = runs.undo(project)
    finish(project)
    return count


def _caught_up(project: Project) -> Project:
    if project.is_off:
        raise SillyMemoryError("memory is off in this project; `memory on` turns it on")
    project.create()
    process.learn_pending(project)
    return project


def next_batch(reading: Reading, limit: int) -> tuple[Record, str]:
    """As data and as text. It stays unread, and is given again, until it is saved."""
    batch = reading.batch(reading.unread[:limit], in_session=True)
    reading.bookmarks.hand_out(batch)
    left = len(reading.unread) - len(batch.ids)
    return {"batch": batch.name, "left": left, "instructions": batch.instructions, **batch.material}, batch.text


def save_batch(reading: Reading, name: str, answer: str) -> Tally:
    tally = reading.save(reading.bookmarks.handed_out(name), answer)
    finish(reading.project)
    return tally


def finish(project: Project) -> None:
    publish.publish(project)
    background.wake(project)
