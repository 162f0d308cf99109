"""What a note changes, and how far it is trusted. A page or file that the agent read could have planted it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from datetime import date
from functools import cached_property

from silly_memory.learn import branches, drafts, phrases, reconcile, recurring
from silly_memory.learn.dates import due_date
from silly_memory.learn.drafts import Marks
from silly_memory.learn.exchanges import Exchange
from silly_memory.learn.note_lines import Note
from silly_memory.learn.proposals import Proposal
from silly_memory.store import likeness, lookup
from silly_memory.store.bank import lines, team
from silly_memory.store.fact import ASKED_FOR, NOTE, TASK, Fact, identity
from silly_memory.store.index import terms
from silly_memory.store.index.fact_index import FactIndex
from silly_memory.store.project import Project
from silly_memory.store.types import Event

# Words that a note adds or leaves out when it retells what the user said.
RETELLING = frozenset(terms.of("user wants prefers asked now use always decided"))
MOST = 0.6  # of a note's words
SHARED_SUBJECT = 2  # words


def words(text: str) -> set[str]:
    return set(terms.of(text)) - RETELLING


def shares_subject(text: str, prompts: Iterable[str]) -> bool:
    own = words(text)
    needed = 1 if len(own) <= SHARED_SUBJECT + 1 else SHARED_SUBJECT
    return any(len(own & words(prompt)) >= needed for prompt in prompts)


def draft_of(note: Note, event: Event, root: str) -> Fact:
    """With the marks that need no trust. One that cannot be read stays in the text, since it may narrow it."""
    said_on = date.fromtimestamp(event["at"])
    marks = note.marks
    folder = drafts.folder_in(root, marks.get("in", "."))
    until = due_date(f"until {marks['until']}", said_on) if "until" in marks else ""
    unread = [f"{name} {marks[name]}" for name, value in (("in", folder), ("until", until)) if value is None]
    text = f"{note.text} ({'; '.join(unread)})" if unread else note.text
    draft = drafts.noted(text, event, TASK if "task" in marks else None)
    if "task" in marks:
        given = {"owner": marks.get("owner"), "due": due_date(f"by {marks.get('due', '')}", said_on)}
        draft = draft.copy_with(tail=lines.with_fields(draft, **{name: it for name, it in given.items() if it}))
    return drafts.marked(draft, Marks(folder=None if "global" in marks else folder, until=until))


def named_by(note: Note, indexes: list[FactIndex]) -> list[Fact]:
    found = (lookup.find(indexes, fact_id) for fact_id in note.ids)
    return [fact for fact in found if fact and fact.kind != NOTE]


class NotedTurn:
    """The notes of one exchange. `indexes` is called for each note, so that it sees what the one before did."""

    def __init__(
        self, project: Project, exchange: Exchange, indexes: Callable[[], list[FactIndex]], is_live: bool
    ) -> None:
        self.project = project
        self.exchange = exchange
        self.indexes = indexes
        self.is_live = is_live  # the agent had the facts before it as it wrote, so they are older, whatever their dates

    @cached_property
    def session_prompts(self) -> list[str]:
        return self.exchange.said_so_far(self.project.store)

    def proposals(self, note: Note, event: Event) -> list[Proposal]:
        named = named_by(note, self.indexes())
        targets = [fact for fact in named if fact.status in reconcile.UNRETIRED]
        draft = draft_of(note, event, self.project.root)
        if note.drops:
            return [self._dropping(old, draft) for old in targets]
        if asked := self._request_retold(draft, bool(targets)):
            draft = drafts.marked(asked, Marks(until=draft.until, folder=draft.folder if targets else None))
        elif "global" in note.marks:
            draft = draft.copy_with(scope="global")
        else:
            draft = drafts.in_their_folder(draft, targets)
        marks = drafts.rule_marks("rule" in note.marks, note.marks.get("before"), targets)
        if marks != Marks() and self._user_spoke_of(f"{draft.text} {marks.before or ''}"):
            draft = drafts.marked(draft, marks)
        if targets:
            return [proposal for old in targets for proposal in self._replacing(old, draft)]
        return [Proposal(draft)] if asked else self._adding(draft)

    def _user_spoke_of(self, text: str) -> bool:
        """In this session, or in the words that the agent was asked about because they recur."""
        if shares_subject(text, [self.exchange.said]) or shares_subject(text, self.session_prompts):
            return True
        return self.is_live and shares_subject(text, recurring.last_asked(self.project))

    def _request_retold(self, draft: Fact, replaces: bool) -> Fact | None:
        """What the prompt asked to remember, if the note only repeats that to mark it or to name what it outdates."""
        own = words(draft.text)
        for asked in drafts.requested(self.exchange.prompt, self.project.root) if self.exchange.prompt else ():
            if own and len(own & words(asked.text)) >= (MOST if replaces else 1) * len(own):
                return asked
        return None

    def _adding(self, draft: Fact) -> list[Proposal]:
        same = [fact for index in self.indexes() for fact in index.with_text(draft.text)]
        same = [fact for fact in same + team.facts(self.project.root) if identity(fact) == identity(draft)]
        if standing := [fact for fact in same if fact.status == "active"]:
            is_here = any(fact.store == self.project.store.id for fact in standing)
            if draft.scope != "global" and not is_here:
                return []  # the agent may repeat what it was told
        elif any(fact.status != "candidate" for fact in same) and not self._user_said(words(draft.text)):
            return []  # even what has been retired since
        if self._was_dropped_since(draft) or (draft.scope == "global" and not self._is_for_all_projects(draft)):
            return [Proposal(draft).waiting()]
        return [Proposal(draft)]

    def _was_dropped_since(self, draft: Fact) -> bool:
        """An old turn may say in other words what has been taken back since."""
        if self.is_live:
            return False
        own = words(draft.text)
        for old, share in likeness.nearest(self.indexes(), draft.text, ("archived", "replaced")):
            held = words(old.text)
            if old.changed > draft.created and (share >= likeness.ALIKE or len(held & own) >= MOST * len(held)):
                return True
        return False

    def _user_said(self, wanted: set[str]) -> bool:
        return bool(wanted) and len(wanted & words(self.exchange.said)) >= MOST * len(wanted)

    def _is_for_all_projects(self, draft: Fact) -> bool:
        said = self.exchange.said
        return phrases.names_all_projects(said) and shares_subject(draft.text, [phrases.ALL_PROJECTS.sub("", said)])

    def _may_retire(self, old: Fact, draft: Fact) -> bool:
        return not reconcile.is_fixed(old) and (self.is_live or reconcile.is_later(draft.created, old.created))

    def _replacing(self, old: Fact, draft: Fact) -> list[Proposal]:
        is_trusted = self._may_retire(old, draft)
        if old.trust == ASKED_FOR and draft.trust < ASKED_FOR:
            is_trusted = is_trusted and self._user_said(words(draft.text) - words(old.text))
        if "global" in (old.scope, draft.scope):
            is_trusted = is_trusted and self._is_for_all_projects(draft)
        if identity(old) == identity(draft) and old.scope == draft.scope:
            return [Proposal(draft)]  # it only adds marks
        if not is_trusted:
            return [Proposal(draft, "replace", old).waiting()]
        if draft.scope == "global" and old.scope != "global":
            return [Proposal(draft), Proposal(draft, "drop", old)]
        return [Proposal(self._with_branch(draft), "replace", old)]

    def _dropping(self, old: Fact, draft: Fact) -> Proposal:
        needs_the_user = old.trust == ASKED_FOR or old.scope == "global"
        was_asked = self._was_told_to_forget(old)
        if not self._may_retire(old, draft) or (needs_the_user and not was_asked):
            return Proposal(draft, "drop", old).waiting()
        on_branch = self._with_branch(draft)
        if on_branch.branch and not was_asked and not old.is_rule and old.kind != TASK:
            reason = on_branch.copy_with(text=draft.text or f"No longer so: {old.text}")
            return Proposal(drafts.tagged(reason, branches.DROP), "replace", old)
        return Proposal(draft, "drop", old)

    def _was_told_to_forget(self, old: Fact) -> bool:
        """In this prompt, or in the one before, since the agent may have asked which fact was meant."""
        for prompt in self.session_prompts[-2:]:
            if found := phrases.SAYS_FORGET.search(prompt):
                what = prompt[found.end() :].split("\n")[0]
                if old.id in what or words(what) & words(old.text):
                    return True
        return False

    def _with_branch(self, draft: Fact) -> Fact:
        if not self.is_live or not self.exchange.prompt:
            return draft
        return branches.marked(draft, self.project.root, self.exchange.prompt.get("branch", ""))
