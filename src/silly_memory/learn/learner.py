"""Learning from events: what the user asks for, what the agent notes, and what the user states unmistakably."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from silly_memory.learn import drafts, exchanges, news, notes, phrases, reconcile, shown_notes, statements
from silly_memory.learn.exchanges import Exchange
from silly_memory.learn.note_lines import Note, notes_in
from silly_memory.learn.proposals import Proposal, carry_out
from silly_memory.learn.reconcile import Outcome
from silly_memory.learn.spellings import Names
from silly_memory.store import failures
from silly_memory.store.bank.bank import Bank
from silly_memory.store.bank.edit import Edit
from silly_memory.store.home import HeldLock
from silly_memory.store.index.fact_index import FactIndex
from silly_memory.store.project import Project
from silly_memory.store.types import Event

MOST_NOTES = 20  # of one turn


class Learner:
    """Learns into a project's store, whose lock is `held`, and into the others that it reads.

    Proposals are gathered and saved together, since each save waits for the disk.
    """

    def __init__(self, project: Project, held: HeldLock) -> None:
        self.project = project
        self.held = held
        self.wait = held.wait
        self.mode = project.home.settings["learning"]
        self.names = Names(project.home)
        self.done: list[tuple[Proposal, Outcome]] = []
        self._unsaved: dict[str, list[Proposal]] = {}  # by store
        self._indexes: list[FactIndex] | None = None

    def learn(self, happened: list[Event], only_requested: bool = False) -> set[str]:
        """Returns the ids of the events that stated a fact."""
        for exchange in exchanges.in_part(self.project.store, happened):
            try:
                self._learn_from(exchange, only_requested or self.mode == "explicit")
            except (ValueError, LookupError, ArithmeticError) as error:  # one odd turn must not hold up all later ones
                failures.failure(self.project.home, "learning from a turn", error)
        self.save()
        news.record(self.project.store, self.done)
        return {proposal.draft.event for proposal, _ in self.done if proposal.draft.status == "active"}

    def _learn_from(self, exchange: Exchange, only_requested: bool) -> None:
        was_request = self._follow_requests(exchange)
        if only_requested:
            return
        written = self._notes_of(exchange)
        if not was_request:
            self._take_statements(exchange, [note for note, _ in written])
        self.take_notes(exchange, written, is_live=all("speaker" not in reply for reply in exchange.replies))

    def _follow_requests(self, exchange: Exchange) -> bool:
        """Says whether the prompt held any."""
        prompt = exchange.new_prompt
        if not prompt:
            return False
        forgetting = phrases.to_forget(prompt["text"], self.indexes)
        for fact in forgetting.named if forgetting else ():
            if reconcile.is_later(prompt["at"], fact.created):
                request = fact.copy_with(created=prompt["at"], event=prompt["id"])
                self.propose([Proposal(request, "forget", fact)], requested=True)
        asked = drafts.requested(prompt, self.project.root)
        self.propose([Proposal(draft) for draft in asked], requested=True)
        return bool(asked or forgetting)

    def _notes_of(self, exchange: Exchange) -> list[tuple[Note, Event]]:
        """Each with its reply, and none that the session was shown."""
        written = [(note, reply) for reply in exchange.replies for note in notes_in(reply["text"])]
        if not written or self.project.home.settings["notes"] == "off":
            return []
        shown = shown_notes.recorded(self.project.store, exchange.replies[0]["session"])
        earlier: Exchange | None = exchange
        while earlier:
            if earlier.prompt and "\n" in earlier.prompt["text"]:  # not every tool marks a paste
                shown |= shown_notes.marks_in(earlier.prompt["text"])
            earlier = earlier.previous
        return [(note, reply) for note, reply in written if shown_notes.mark_of(note.written) not in shown]

    def _take_statements(self, exchange: Exchange, written: list[Note]) -> None:
        """One is left out only where a note of its turn has every word of it."""
        prompt = exchange.new_prompt
        if not prompt or prompt.get("unattended"):
            return
        noted = [notes.words(note.text) for note in written if not note.drops]
        for text in statements.lasting(exchange.said):
            if not any(notes.words(text) <= words for words in noted):
                self.propose([Proposal(drafts.stated(text, prompt))])

    def take_notes(self, exchange: Exchange, written: list[tuple[Note, Event]], is_live: bool) -> None:
        turn = notes.NotedTurn(self.project, exchange, self.indexes, is_live)
        for note, event in written[:MOST_NOTES]:
            self.propose(turn.proposals(note, event))

    def propose(self, found: list[Proposal], requested: bool = False) -> None:
        for proposal in found:
            if self.mode != "auto" and not requested:
                proposal = proposal.waiting()
            draft = proposal.draft
            if proposal.action in ("drop", "forget") or drafts.has_content(draft.text):
                named = draft.copy_with(text=self.names.normalise(draft.text), tail=self.names.normalise(draft.tail))
                self._unsaved.setdefault(self._store_for(proposal), []).append(replace(proposal, draft=named))

    def _store_for(self, proposal: Proposal) -> str:
        if proposal.target:
            return proposal.target.store
        if proposal.draft.scope == "global":
            return self.project.home.global_store.id
        return self.project.store.id

    def save(self) -> None:
        unsaved = self._unsaved
        self._unsaved = {}
        for store_id, found in unsaved.items():
            for index in self._indexes or ():
                index.database.close()
            self._indexes = None
            bank = Bank(self.project.home.store(store_id), self.wait)
            work = partial(_carry_out_all, found=found)
            outcomes = bank.change_under(self.held, work) if store_id == self.project.store.id else bank.change(work)
            self.done += zip(found, outcomes)

    def indexes(self) -> list[FactIndex]:
        """With all that has been proposed so far."""
        self.save()
        if self._indexes is None:
            Bank(self.project.store, self.wait).refresh(self.held)
            stores = [store for store in self.project.readable_stores() if store.exists()]
            self._indexes = [Bank(store, self.wait).read() for store in stores]
        return self._indexes


def _carry_out_all(edit: Edit, found: list[Proposal]) -> list[Outcome]:
    return [carry_out(edit, proposal) for proposal in found]
