"""Keeping machines in step through a git remote. Git only carries files; every merge is ours, by id."""

from __future__ import annotations

import os
import tempfile
from collections import Counter
from dataclasses import dataclass, field

from silly_memory import __version__
from silly_memory.errors import BusyError, SillyMemoryError, UsageError
from silly_memory.learn.forget import readers, scrub
from silly_memory.pack.publish import publish_each
from silly_memory.recall import vectors
from silly_memory.store import checkouts, leftovers
from silly_memory.store.bank import layout
from silly_memory.store.bank.scan import Scan
from silly_memory.store.fact import IN_BANK, digest
from silly_memory.store.home import GLOBAL, Home, Store
from silly_memory.store.merge import LOCK_SECONDS, refresh, settled, worktrees, writing
from silly_memory.store.merge.merge_plan import IN_CONFLICT as IN_CONFLICT
from silly_memory.store.merge.merge_plan import MergePlan
from silly_memory.store.project import OFF, projects
from silly_memory.system import Lock, files, jsonl
from silly_memory.transfer.sync import tree
from silly_memory.transfer.sync.remote import OvertakenError, Remote, checked, shown
from silly_memory.transfer.sync.turns import TurnExchange

BRANCH = "silly-memory"
HISTORY_BRANCH = "silly-memory-history"  # apart, so that only the machines that want it download it
ADDRESS = "sync.json"  # it may hold a password, so it stays out of config.json and bundles
IN_STEP = ".in-step.json"  # in a store: how it and the remote stood when they last agreed
ATTEMPTS = 3
# A loss of facts is large if it is of more than many, or of at least a few that are over this share of their store.
MANY_FACTS = 50
FEW_FACTS = 5
LARGE_SHARE = 0.25
# What to do about a large loss.
ASK = "ask"
ALLOW = "allow"
RESTORE = "restore"


class LargeLossError(SillyMemoryError):
    """The sync would take away an unusual number of facts."""


@dataclass
class Synced:
    remote: str
    sent: Counter[str] = field(default_factory=lambda: Counter(added=0, changed=0, removed=0))
    received: Counter[str] = field(default_factory=lambda: Counter(added=0, changed=0, removed=0))


def sync(home: Home, url: str | None = None, on_loss: str = ASK) -> Synced:
    """Merge every store with its folder in the remote. `url` is remembered once it has worked."""
    url = url or jsonl.read_state(home.file(ADDRESS)).get("remote")
    if not isinstance(url, str):
        raise UsageError("no remote is set; give one with `memory sync --remote URL`")
    url = checked(url)
    home.global_store.create()
    worktrees.gather(home)
    with Lock(home.file(leftovers.SYNC_LOCK), LOCK_SECONDS):
        leftovers.remove_clones(home)
        run = _Run(home, url, on_loss)
        run.until_pushed()
        if on_loss == RESTORE:  # what was restored on the way in goes out with a second round
            run.until_pushed()
        files.write(home.file(ADDRESS), jsonl.pretty({"remote": url}), mode=0o600)
    told = {project.root: project for store_id in run.merged for project in readers(home, store_id)}
    publish_each(list(told.values()))
    return run.done


def _folders(home: Home) -> dict[Store, list[str]]:
    """Each store that is switched on, and its folders in the remote: by its linked name, its origin or its own id."""
    origins: dict[str, list[str]] = {}
    for project in sorted(projects(home), key=lambda project: not os.path.isdir(project.root)):
        project.note_checkout(ask_again=project.root == project.repository)
        if seen := checkouts.recorded(project.store).get(project.repository):
            origins[project.store.id] = origins.get(project.store.id) or seen["origins"]
    folders = {}
    for store in home.stores():
        if name := store.meta().get("name"):
            names = [f"name {name}"]
        elif checkouts.has_left(store):
            names = []
        else:
            names = origins.get(store.id) or sorted(checkouts.missing_origins(store))
        if not os.path.exists(store.file(OFF)):
            folders[store] = [digest(name) for name in names] or [store.id]
    return folders


class _Run:
    def __init__(self, home: Home, url: str, on_loss: str) -> None:
        self.home = home
        self.url = url
        self.on_loss = on_loss
        self.folders = _folders(home)
        self.done = Synced(shown(url))
        self.merged: set[str] = set()  # the ids of the stores that may have changed

    def until_pushed(self) -> None:
        for _ in range(ATTEMPTS):
            try:
                with tempfile.TemporaryDirectory(files.TEMPORARY, leftovers.CLONE, dir=self.home.path) as folder:
                    self._round(Remote(self.url, folder, BRANCH), Home(os.path.join(folder, "tree")))
                    if self.home.settings["sync_history"]:
                        exchange = TurnExchange(self.home, Remote(self.url, folder, HISTORY_BRANCH), self.folders)
                        self.done.sent.update(turns=exchange.send())
                        self.done.received.update(turns=exchange.receive())
                return
            except OvertakenError:
                continue
        raise BusyError(f"other machines keep pushing to {self.done.remote}; try again")

    def _round(self, remote: Remote, scratch: Home) -> None:
        states = {store: jsonl.read_state(store.file(IN_STEP)) for store in self.folders}
        due = [store for store, state in states.items() if not self._is_in_step(store, state, remote)]
        due_folders = {folder for store in due for folder in self.folders[store]}
        due = [store for store, folders in self.folders.items() if due_folders.intersection(folders)]
        if due:
            uses = Counter(folder for store in due for folder in self.folders[store])
            alone = [store for store in due if all(uses[folder] == 1 for folder in self.folders[store])]
            sending = [store for store in alone if self._is_as_left(store, states[store], remote)]
            agreed = self._merge(due, set(due).difference(sending), remote, scratch)
            for store in due:
                states[store] = {"here": agreed[store], "there": tree.fingerprint(remote, self.folders[store])}
        for store, state in states.items():
            files.update(
                store.file(IN_STEP), jsonl.pretty({**state, "head": remote.head, "folders": self.folders[store]})
            )

    def _standing(self, store: Store) -> list[str]:
        return [__version__, layout.signature(store)]

    def _is_in_step(self, store: Store, state: jsonl.Record, remote: Remote) -> bool:
        return state.get("here") == self._standing(store) and self._is_as_left(store, state, remote)

    def _is_as_left(self, store: Store, state: jsonl.Record, remote: Remote) -> bool:
        """Whether the remote's copy is the one that it last agreed with. While nobody pushes, that takes no fetch."""
        if not state.get("here") or state.get("folders") != self.folders[store]:
            return False
        return state.get("head") == remote.head or state.get("there") == tree.fingerprint(remote, self.folders[store])

    def _merge(
        self, stores: list[Store], expecting: set[Store], remote: Remote, scratch: Home
    ) -> dict[Store, list[str] | None]:
        """Returns how each store stands, if it now agrees with the remote. Nothing changes here before the push.

        The remote may have news for those that are `expecting`. The others only send, unless their merge makes some.
        """
        pairs = [(store, folder) for store in stores for folder in self.folders[store]]
        copies = {folder: scratch.store(folder) for _, folder in pairs}  # several stores may share one
        fetched = tree.lay_out(remote, scratch, list(copies.values()))
        ours = {}
        as_read = {}
        for store in stores:
            with store.lock(LOCK_SECONDS) as held:
                refresh(held)
                as_read[store] = self._standing(store)
                ours[store] = Scan(store)

        sent: Counter[str] = Counter()
        merged = {}
        for store, folder in pairs:
            copy = copies[folder]
            before = layout.signature(copy)
            outgoing = MergePlan(Scan(copy, copy=True), tree.shareable(ours[store]))
            self._guard_against_loss(outgoing, store, "in the remote")
            writing.apply(outgoing)
            sent.update(outgoing.tally() if folder == self.folders[store][0] else {})
            merged[folder] = outgoing.ours if layout.signature(copy) == before else None
            if len(outgoing.records) > len(outgoing.theirs.history):
                expecting.update(other for other, shared in pairs if shared == folder)

        scans = {
            folder: merged[folder] or Scan(copies[folder], copy=True) for store, folder in pairs if store in expecting
        }
        incoming = [(store, MergePlan(ours[store], scans[folder])) for store, folder in pairs if store in expecting]
        for store, plan in incoming:
            self._guard_against_loss(plan, store, "here")

        remote.push(tree.changes(fetched, list(copies.values())))
        self.done.sent.update(sent)
        self.merged.update(store.id for store in stores)
        agreed: dict[Store, list[str] | None] = {store: as_read[store] for store in stores if store not in expecting}
        for store, plan in incoming:
            standing = self._receive(store, plan, as_read[store])
            agreed[store] = standing if agreed.get(store, standing) == standing else None
        return agreed

    def _receive(self, store: Store, plan: MergePlan, as_read: list[str]) -> list[str] | None:
        """Returns how the store stands, unless it has more to send."""
        with store.lock(LOCK_SECONDS) as held:
            has_changed = self._standing(store) != as_read
            if has_changed:
                plan = MergePlan(settled(held), plan.theirs)
                self._guard_against_loss(plan, store, "here")
            writing.apply(plan)
            standing = self._standing(store)
            refresh(held)
        if plan.brings_deletions():
            gone = [fact for fact in plan.before.values() if fact.id not in plan.facts]
            scrub(store, gone)
            vectors.forget(store, [fact.text for fact in gone])
        self.done.received.update(plan.tally())
        has_news = len(tree.public(plan.records)) > len(tree.public(plan.theirs.history + plan.theirs.records))
        return None if has_changed or has_news else standing

    def _guard_against_loss(self, plan: MergePlan, store: Store, where: str) -> None:
        if self.on_loss == RESTORE and _is_large_loss(plan):
            plan.restore_archived()
        if self.on_loss != ALLOW and _is_large_loss(plan):
            how = "delete" if self.on_loss == RESTORE else "delete or archive"
            whose = "global memory" if store.id == GLOBAL else next(iter(store.roots()), store.id)
            raise LargeLossError(f"this would {how} {len(plan.losses()):,} facts of {whose} {where}")


def _is_large_loss(plan: MergePlan) -> bool:
    lost = len(plan.losses())
    if lost > MANY_FACTS:
        return True
    live = [fact for fact in plan.before.values() if fact.status in IN_BANK]
    return lost >= FEW_FACTS and lost > len(live) * LARGE_SHARE
