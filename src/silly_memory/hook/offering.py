"""Telling a session single facts: each once, and none that its tool already gives it."""

from __future__ import annotations

from silly_memory.hook.session_state import Session
from silly_memory.pack import pack_text
from silly_memory.store import lookup
from silly_memory.store.index import mentions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.pack.present import Present
    from silly_memory.store.fact import Fact
    from silly_memory.store.project import Project
    from silly_memory.tools.call import Call
    from silly_memory.tools.protocol import Tool


class Offering:
    """Its methods may raise `BusyError`."""

    def __init__(self, project: Project, tool: Tool, call: Call) -> None:
        self.project = project
        self.tool = tool
        self.session_id = call.session
        self.session = Session(project.store, call.session, call.agent)
        self.indexes = lookup.as_indexed(project)

    def present(self) -> Present:
        from silly_memory.pack.present import Present

        return Present(self.project, self.indexes)

    def seen(self) -> set[str]:
        """A subagent, or a session whose start was missed, is taken to have the pack."""
        seen = self.session.seen()
        if seen is None:
            from silly_memory.pack.published import Published

            return set(pack_text.ids(Published(self.project).text(self.tool.NAME)))
        return seen

    def offer(
        self, facts: list[Fact], room: int = pack_text.OFFER_BYTES, most: int | None = None, *, again: bool = False
    ) -> str:
        """With `again`, even those that the session has seen."""
        if not facts:
            return ""
        seen = self.seen()
        text = pack_text.cut(self.wording(facts, set() if again else seen, most), room)
        if told := pack_text.ids(text):
            from silly_memory.store.log import helped

            self.session.saw(seen.union(told))
            helped.add(self.project.store, "offered", len(told), pack_text.size(text))
        return text if told else ""

    def wording(self, facts: list[Fact], seen: set[str], most: int | None = None) -> str:
        """The first `most` that are news, with their look-alikes. Rules lead."""
        from silly_memory.pack.instructions import Instructions

        present = self.present()
        instructions = Instructions(self.tool, self.project.root)
        told = set(seen)

        def is_news(fact: Fact) -> bool:
            return not fact.has_ended() and told.isdisjoint(present.copies(fact)) and not instructions.tell(fact)

        chosen: list[Fact] = []
        for fact in facts:
            if most and len(chosen) >= most:
                break
            for member in present.with_look_alikes(fact) if is_news(fact) else ():
                if is_news(member):
                    chosen.append(member)
                    told.add(member.id)
        wishes = [present.line(fact) for fact in chosen if fact.is_rule]
        return pack_text.offer(wishes, [present.line(fact) for fact in chosen if not fact.is_rule])

    def about(self, places: list[str]) -> list[Fact]:
        """The facts that hold in one of these files or folders, or name one."""
        parts = list({mentions.last_part(place) for place in places})
        found = [fact for index in self.indexes for fact in index.naming(parts) if _is_about(fact, places)]
        return sorted(found, key=lambda fact: (not fact.is_rule, not fact.folder, -fact.strength(), -fact.created))

    def changes(self) -> str:
        """What has become of the facts that the session was told, since it last heard."""
        if not self.session.may_have_missed([index.database.path for index in self.indexes]):
            return ""
        since = self.session.last_heard()
        self.session.heard()
        seen = self.session.seen() or set()
        if not seen:
            return ""
        present = self.present()
        reworded = seen & present.reworded_since(since)
        gone = present.gone(seen)
        if not gone and not reworded:
            return ""
        successors = {fact_id: new for fact_id in gone | reworded if (new := present.successor(fact_id))}
        own_doing = {fact_id for fact_id in gone & set(successors) if successors[fact_id].session == self.session_id}
        news = [new for fact_id, new in sorted(successors.items()) if fact_id not in own_doing]
        lines = self.wording(news, seen - gone - reworded) if news else ""
        text = pack_text.cut(pack_text.update(present.untrue(gone - own_doing), lines), pack_text.CHANGES_BYTES)
        self.session.saw([*pack_text.ids(text), *(successors[fact_id].id for fact_id in own_doing)], without=gone)
        return text


def _is_about(fact: Fact, places: list[str]) -> bool:
    if fact.folder:
        return fact.folder in places
    return any(mentions.covers(mention, place) for mention in mentions.paths(fact.text) for place in places)
