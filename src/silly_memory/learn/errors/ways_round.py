"""Finding what got round an error: the same job done another way, or a step after which the same command worked."""

from __future__ import annotations

from silly_memory.learn.errors import failure, harmless
from silly_memory.learn.errors.shell_line import LOOKERS, ShellLine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from silly_memory.learn.errors.error_line import ErrorLine
    from silly_memory.store.types import Event

REACH = 8  # commands after a failure that may be its way round
MOST_STEPS = 2


class WayRound:
    """`steps` is true where `command` prepares for the failed one, and does not take its place."""

    def __init__(self, error: ErrorLine, failed: Event, ended: Event, command: str, steps: bool) -> None:
        self.error = error
        self.failed = failed
        self.ended = ended
        self.command = command
        self.steps = steps


def find(happened: list[Event]) -> Iterator[WayRound]:
    """In the events of one session."""
    activity = [event for event in happened if event["kind"] in ("command", "edit")]
    for number, event in enumerate(activity):
        command = event.get("command", "")
        output = event.get("output", "")
        error = failure.error_of(command, output, event.get("failed", False))
        if not error:
            continue
        start = number + 1
        if way := _after(event, error, activity[start : start + REACH]):
            yield way


def _after(failed: Event, error: ErrorLine, following: list[Event]) -> WayRound | None:
    tried = ShellLine(failed.get("command", ""))
    steps: list[str] = []
    for event in following:
        if event["kind"] == "edit":
            return None  # from here on, the edit may be what mended it
        if not failure.worked(event.get("output", ""), event.get("failed")):
            continue
        command = ShellLine(event.get("command", ""))
        if _is_rerun(tried, command):
            preparation = " && ".join(steps)
            is_mended = 0 < len(steps) <= MOST_STEPS and not _newly_hides_failure(tried, command)
            if is_mended and harmless.are_steps(preparation):
                return WayRound(error, failed, event, preparation, steps=True)
            return None
        is_sure = not _newly_hides_failure(tried, command) or command.words[:1] != tried.words[:1]
        if is_sure and harmless.is_way_round(tried.text, command.text, error.text):
            return WayRound(error, failed, event, command.text, steps=False)
        if command.work:
            steps.append(command.text)
    return None


def same_change(first: tuple[str, str], second: tuple[str, str]) -> bool:
    """Whether two pairs of a failed and a working command have a word in common that both dropped, or both added."""
    first_failed, first_worked = first
    second_failed, second_worked = second
    if first_worked == second_worked:
        return True
    return bool(_changes(first_failed, first_worked) & _changes(second_failed, second_worked))


def _changes(failed: str, worked: str) -> set[str]:
    before = _plain(_without_filters(ShellLine(failed)))
    after = _plain(_without_filters(ShellLine(worked)))
    added = after - before
    dropped = {f"not {word}" for word in before - after}
    return added | dropped


def _is_rerun(tried: ShellLine, command: ShellLine) -> bool:
    """A filter, a pause or a look around makes no other command of it."""
    if command.parts == tried.parts:
        return True
    if not tried.work:
        return False
    return _without_filters(command) == _without_filters(tried)


def _without_filters(command: ShellLine) -> list[list[str]]:
    if not command.work:
        return command.parts
    return [part for part in command.parts if part[0] not in LOOKERS]


def _newly_hides_failure(tried: ShellLine, command: ShellLine) -> bool:
    return command.hides_failure and not tried.hides_failure


def _plain(parts: list[list[str]]) -> set[str]:
    """A program counts by its name, wherever it lies."""
    words = set()
    for part in parts:
        for word in part:
            unquoted = word.lower().strip("'\"")
            _, _, name = unquoted.rpartition("/")
            words.add(name or word)
    return words
