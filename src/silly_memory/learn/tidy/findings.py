"""A model's answer to `tidy`: which of its lines count, and what they change."""

from __future__ import annotations

import re
import time
from collections.abc import Iterable
from functools import cached_property, partial

from silly_memory.learn import branches, drafts, exchanges, notes, reading, reconcile, typed_lines
from silly_memory.learn.drafts import Marks
from silly_memory.learn.note_lines import MARKER, Note, ids_in, line_pattern, says_something
from silly_memory.learn.own_prompts import without_templates
from silly_memory.learn.proposals import Proposal, carry_out
from silly_memory.learn.reading import BadAnswerError, Tally
from silly_memory.learn.spellings import Names
from silly_memory.learn.tidy import runs
from silly_memory.privacy.redact import redact
from silly_memory.store import likeness, lookup
from silly_memory.store.bank import ledger, tombstones
from silly_memory.store.bank.bank import Bank
from silly_memory.store.bank.edit import Edit
from silly_memory.store.bank.tombstones import Tombstone
from silly_memory.store.fact import ASKED_FOR, HABIT, NOTE, Fact, day, key
from silly_memory.store.index.prompts import PastPrompt, Prompts
from silly_memory.store.log import events
from silly_memory.store.project import Project, projects

LINE = line_pattern(f"{MARKER}|habit|rule|covered|hold")
SESSIONS = 2  # that must show a habit
MOST_EVIDENCE = 6
SAME_HABIT = 0.5  # the likeness of two wordings of one habit
LONGEST_QUOTED = 120
PROMPTS_SEARCHED = 3000


class Findings:
    def __init__(self, project: Project, history: Prompts, instructions: dict[str, str], answer: str) -> None:
        self.project = project
        self.history = history
        self.instructions = instructions
        self.indexes = lookup.indexes(project)
        self.names = Names(project.home)
        self.proposals: list[Proposal] = []
        self.evidence: dict[str, list[PastPrompt]] = {}  # by a habit's key
        self.rules: list[tuple[Fact, Marks]] = []
        self.covered: list[tuple[Fact, str, Tombstone]] = []
        self.holding: list[Fact] = []
        self.tally = Tally()
        self._read(answer)

    def _read(self, answer: str) -> None:
        readers = {MARKER: self._note, "habit": self._habit, "rule": self._rule, "covered": self._covered}
        understood = 0
        for entry in re.split(r"\n(?![ \t]+[a-z])", answer.replace(reading.AT_SIGN, "@")):
            found = LINE.match(" ".join(entry.split()))
            if not found or found["marks"] is None:
                self.tally.stray += bool(found and found["text"].strip())
                continue
            note = Note.of(found)
            note.text = self.names.normalise(redact(note.text))
            if "before" in note.marks:
                note.marks["before"] = redact(note.marks["before"])
            if readers.get(found["name"].lower(), self._holds)(note):
                understood += 1
            else:
                self.tally.stray += 1
        if not understood and (self.tally.stray or not reading.says_none(answer)):
            raise BadAnswerError(
                "nothing was saved: the answer must be NONE, or lines that name stored prompts or facts"
            )

    def _draft(self, note: Note, replaced: list[Fact]) -> Fact:
        draft = drafts.in_their_folder(notes.draft_of(note, events.new("reply"), self.project.root), replaced)
        marks = drafts.rule_marks(
            False, note.marks.get("before") if any(old.is_rule for old in replaced) else "", replaced
        )
        return drafts.marked(draft, marks).copy_with(event="")

    def _active(self, names: Iterable[str]) -> list[Fact]:
        found = (lookup.find(self.indexes, fact_id) for fact_id in ids_in(" ".join(names)))
        return [fact for fact in found if fact and fact.status == "active" and fact.kind != NOTE]

    def _habit(self, note: Note) -> bool:
        """A line that cites real prompts was understood, even if they are no evidence."""
        names = re.findall(r"[^\s,\[\]`]+", " ".join(note.others))
        cited = [prompt for name in names if (prompt := self.history.find(name.removeprefix("+")))]
        if not cited or not says_something(note.text):
            return False
        own = [prompt for prompt in without_templates(cited) if _is_evidence(prompt)]
        own = self._since_removal(note.text, own)[:MOST_EVIDENCE]
        if len({prompt.session for prompt in own}) < SESSIONS:
            self.tally.stray += 1
            return True
        replaced = self._active(note.ids)
        last = max(own, key=lambda prompt: prompt.at)
        draft = drafts.marked(self._draft(note, replaced), Marks(rule=True, before=note.marks.get("before")))
        evidence = " ".join(dict.fromkeys(prompt.id for prompt in own))
        draft = drafts.tagged(draft, HABIT).copy_with(
            evidence=evidence, session=last.session, tool=last.tool, event=last.id
        )
        self.evidence[key(draft.text)] = own
        self._propose(draft, replaced)
        if "global" in note.marks or self._is_habit_elsewhere(draft):
            self.proposals.append(Proposal(draft.copy_with(scope="global")).waiting())
        return True

    def _since_removal(self, text: str, cited: list[PastPrompt]) -> list[PastPrompt]:
        """A habit that the user removed needs new evidence."""
        for old in self._archived_habits:
            if likeness.likeness(notes.words(text), notes.words(old.text)) >= SAME_HABIT:
                cited = [prompt for prompt in cited if prompt.at > old.changed]
            elif len({prompt.id for prompt in cited}.intersection(old.evidence.split())) >= SESSIONS:
                cited = [prompt for prompt in cited if prompt.id not in old.evidence]
        return [prompt for prompt in cited if prompt.id not in self._evidence_of_deleted]

    @cached_property
    def _archived_habits(self) -> list[Fact]:
        archived = (fact for index in self.indexes for fact in index.all(("archived",)))
        return [fact for fact in archived if fact.is_habit and fact.scope != "global"]

    @cached_property
    def _evidence_of_deleted(self) -> str:
        """Of a deleted habit, only the ledger's ids are left."""
        records = ledger.read(self.project.store, ("evidence", "tombstone"))
        deleted = {record["id"] for record in records if "tombstone" in record}
        return " ".join(record.get("evidence", "") for record in records if record["id"] in deleted)

    def _is_habit_elsewhere(self, draft: Fact) -> bool:
        def has_it(facts: Iterable[tuple[Fact, float]]) -> bool:
            return any(fact.is_rule and share >= SAME_HABIT for fact, share in facts)

        own = [index for index in self.indexes if index.store.scope == "global"]
        if draft.folder or has_it(likeness.nearest(own, draft.text, ("active", "candidate", "archived"))):
            return False
        stores = {other.store.id: other.store for other in projects(self.project.home) if not other.is_off}
        stores.pop(self.project.store.id, None)
        indexes = (index for store in stores.values() if (index := Bank(store).as_indexed()))
        return has_it(likeness.nearest(indexes, draft.text))

    def _note(self, note: Note) -> bool:
        named = self._active(note.ids)
        if not named:
            return any(lookup.find(self.indexes, fact_id) for fact_id in note.ids)  # as when it is saved twice
        draft = self._draft(note, named)
        if note.drops:
            for old in named:
                proposal = Proposal(draft, "drop", old)
                self.proposals.append(proposal.waiting() if _needs_the_user(old) else proposal)
            return True
        if not says_something(note.text) or len({(old.folder, old.store) for old in named}) > 1:
            return False
        newest = max(named, key=lambda old: old.created)
        if len(named) > 1:  # a merge says nothing new
            draft = drafts.marked(
                draft, Marks(until=min(old.until for old in named) and max(old.until for old in named))
            )
            draft = draft.copy_with(date=newest.date, created=newest.created, touched=newest.touched)
            draft = draft.copy_with(session=newest.session, tool=newest.tool, event=newest.event)
        if evidence := [name for old in named for name in old.evidence.split()]:
            draft = drafts.tagged(draft, HABIT).copy_with(evidence=" ".join(evidence[:MOST_EVIDENCE]))
        self._propose(draft, named)
        return True

    def _propose(self, draft: Fact, replaced: list[Fact]) -> None:
        going = [old for old in replaced if key(old.text) != key(draft.text)]
        proposals = [Proposal(draft, "replace", old) for old in going] or [Proposal(draft)]
        must_wait = any(map(_needs_the_user, going))
        self.proposals += [proposal.waiting() if must_wait else proposal for proposal in proposals]

    def _rule(self, note: Note) -> bool:
        """What the agent noted is the user's wish only if the user has spoken of it."""
        named = self._active(note.others)
        for fact in named:
            if fact.author == "user" or notes.shares_subject(fact.text, self._prompts_about(fact)):
                self.rules.append((fact, Marks(rule=True, before=note.marks.get("before"))))
        return bool(named)

    def _prompts_about(self, fact: Fact) -> list[str]:
        wanted = notes.words(fact.text)
        about = (prompt for prompt in self._latest_prompts if not wanted.isdisjoint(prompt.terms.split()))
        return [exchanges.own_words(prompt.text) for prompt in about]

    @cached_property
    def _latest_prompts(self) -> list[PastPrompt]:
        return self.history.typed(PROMPTS_SEARCHED)

    def _covered(self, note: Note) -> bool:
        """Only if the file does hold the words that the model quotes."""
        named = self._active(note.others[:1])
        name = note.others[-1].strip("`\"'") if note.others else ""
        quote = Tombstone.of(note.text)
        text = self.instructions.get(name, "")
        if tombstones.scrub(text, [quote]) != text:
            self.covered += [(fact, name, quote) for fact in named if not _needs_the_user(fact)]
        return bool(named)

    def _holds(self, note: Note) -> bool:
        named = self._active(note.others)
        self.holding += named
        return bool(named)

    def carry_out(self, run: runs.Run) -> Tally:
        if self.project.home.settings["learning"] != "auto":
            self.proposals = [proposal.waiting() for proposal in self.proposals]
            self.rules = []
            self.covered = []
        touched = {self._store_of(proposal) for proposal in self.proposals}
        touched.update(fact.store for fact in (*self.holding, *(fact for fact, _ in self.rules)))
        for store_id in sorted(touched | {self.project.store.id}):
            run.change(self.project.home.store(store_id), partial(self._change, run=run))
        return self.tally

    def _store_of(self, proposal: Proposal) -> str:
        if proposal.target:
            return proposal.target.store
        return (self.project.home.global_store if proposal.draft.scope == "global" else self.project.store).id

    def _change(self, edit: Edit, run: runs.Run) -> None:
        def standing(fact: Fact) -> Fact | None:
            now = edit.index.get(fact.id) if fact.store == edit.store.id else None
            return now if now and now.status == "active" and now.origin != "profile" else None

        told: set[str] = set()
        for proposal in self.proposals:
            if self._store_of(proposal) == edit.store.id:
                self._report(proposal, carry_out(edit, proposal), told)
        for fact, marks in self.rules:
            if (now := standing(fact)) and (marked := drafts.marked(now, marks)) is not now:
                edit.update(now, "mark", tags=marked.tags, tail=marked.tail)
                self.tally.changes.append(f"Now a rule: {_line(marked)}")
        for fact, name, quote in self.covered:
            if (now := standing(fact)) and name not in now.covered.splitlines():
                edit.update(now, "cover", covered=f"{now.covered}\n{name}".strip())
                runs.keep_quote(run.held.store, now.id, name, quote)
                self.tally.changes.append(f"Already in {name}, so not told to the tools that read it: {_line(now)}")
        for now in filter(None, map(standing, self.holding)):
            edit.update(now, "hold", checked=time.time())
            self.tally.confirmed += 1
            if now.branch:
                branches.confirm(edit, now)

    def _report(self, proposal: Proposal, outcome: reconcile.Outcome, told: set[str]) -> None:
        fact = outcome.fact
        changes = self.tally.changes
        self.tally.retired += len(outcome.retired)
        if outcome.status == reconcile.DROPPED:
            changes.append(f"Dropped {_line(outcome.retired[0])} ({fact.text or 'it no longer holds'})")
        elif outcome.status in (reconcile.STORED, reconcile.REPLACED) and fact.id not in told:
            told.add(fact.id)
            if proposal.draft.status == "candidate":
                self.tally.waiting += 1
                place = ", for all your projects" if fact.scope == "global" else ""
                changes.append(f"Waiting for your yes in `memory review`{place}: {_line(fact)}")
            else:
                self.tally.stored += 1
                changes.append(f"{'Habit' if key(fact.text) in self.evidence else 'Now'}: {_line(fact)}")
            changes += [f"    you said on {day(it.at)}: {_quoted(it)}" for it in self.evidence.get(key(fact.text), ())]
        if outcome.status == reconcile.REPLACED:
            changes.append(f"    in place of {_line(outcome.retired[0])}")


def _is_evidence(prompt: PastPrompt) -> bool:
    said = exchanges.own_words(prompt.text)
    return bool(said) and not typed_lines.is_written_for_a_model(said)


def _needs_the_user(fact: Fact) -> bool:
    """A copy of a tool's own memory would come back with the next edit of its file."""
    return fact.trust == ASKED_FOR or bool(fact.pinned) or fact.scope == "global" or bool(fact.source)


def _line(fact: Fact) -> str:
    return f"[{fact.id}] {fact.text}" + (f" (before {fact.before})" if fact.before else "")


def _quoted(prompt: PastPrompt) -> str:
    text = " ".join(exchanges.own_words(prompt.text).split())
    return f'"{text[:LONGEST_QUOTED]}…"' if len(text) > LONGEST_QUOTED else f'"{text}"'
