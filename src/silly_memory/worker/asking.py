"""Putting batches of history to an agent program, for `distill` and `tidy`."""

from __future__ import annotations

import shutil
from collections.abc import Callable

from silly_memory import tools
from silly_memory.errors import SillyMemoryError, UsageError
from silly_memory.learn.program import Program
from silly_memory.learn.reading import BadAnswerError, Reading, Tally
from silly_memory.pack import publish
from silly_memory.store.home import Home, network_allowed
from silly_memory.system import shells
from silly_memory.tools.headless import HEADLESS

BAD_ANSWERS_IN_A_ROW = 2


def configured_program(home: Home) -> Program | None:
    try:
        words = shells.split(home.settings["extractor_command"])
    except ValueError as error:
        raise SillyMemoryError(f"extractor_command cannot be read: {error}") from None
    return Program("extractor_command", words) if words else None


def agent_program(home: Home, agent: str | None) -> Program:
    """The one that was named, or else the first that is installed, a wired one if any is."""
    wired = home.settings["tools"]
    if agent and agent not in HEADLESS:
        raise UsageError(f"the agent program must be one of {', '.join(HEADLESS)}")
    for name in [agent] if agent else sorted(HEADLESS, key=lambda name: name not in wired):
        headless = HEADLESS[name]()
        if shutil.which(headless.words[0]):
            return Program(tools.load(name).TITLE, headless.words, headless.files, name)
    if agent:
        raise UsageError(f"{HEADLESS[agent]().words[0]} is not on the PATH")
    raise SillyMemoryError(f"none of {', '.join(HEADLESS)} is on the PATH; ask the agent in an open session instead")


def chosen_program(home: Home, agent: str | None) -> Program:
    """For a run by hand, where `extractor_command` comes before the installed agents."""
    configured = None if agent else configured_program(home)
    if configured and not network_allowed():
        raise SillyMemoryError("extractor_command needs MEMORY_ALLOW_NETWORK=1; or name an agent with --with")
    return configured or agent_program(home, agent)


class Job:
    """The requests that it takes to read these prompts. Each is saved as it is answered."""

    def __init__(self, reading: Reading, ids: list[str], most_requests: int | None = None) -> None:
        self.reading = reading
        self.parts: list[list[str]] = []
        self.characters = 0  # of all the requests, with the facts that memory holds now
        self.tally = Tally()
        self.bad_answers: list[str] = []
        while ids and len(self.parts) != most_requests:
            batch = reading.batch(ids, in_session=False)
            self.parts.append(batch.ids)
            self.characters += len(batch.text)
            ids = ids[len(batch.ids) :]

    @property
    def prompts(self) -> int:
        return sum(map(len, self.parts))

    def run(self, program: Program, progress: Callable[[int, Tally], None] = lambda *_: None) -> None:
        """A batch with a bad answer stays unread."""
        in_a_row = 0
        for number, ids in enumerate(self.parts, 1):
            batch = self.reading.batch(ids, in_session=False)  # with what the one before has stored
            try:
                answer = program.ask(batch.text)
                if not answer.strip():
                    raise BadAnswerError("nothing was saved: the answer was empty")
                self.tally.add(self.reading.save(batch.ids, answer))
            except BadAnswerError as error:
                self.bad_answers.append(f"{program.title}: {error}")
                in_a_row += 1
            else:
                in_a_row = 0
                publish.publish(self.reading.project)
            progress(number, self.tally)
            if in_a_row == BAD_ANSWERS_IN_A_ROW:
                return
