"""Replacements made on a side branch. They say so until git shows that work merged, or a tidy confirms them."""

from __future__ import annotations

from silly_memory.store.bank import lines
from silly_memory.store.bank.edit import Edit
from silly_memory.store.fact import TASK, Fact
from silly_memory.system import files, git, jsonl

DROP = "branch-drop"  # the tag of a fact that only says why another was dropped on its branch
TIPS = ".branches.json"  # the last commit of each marked branch that the main line lacked
USUAL_NAMES = ("main", "master", "trunk", "develop")


def marked(draft: Fact, root: str, branch: str) -> Fact:
    """The user's wishes, and tasks, do not depend on the code."""
    if not branch or branch in USUAL_NAMES or draft.is_rule or draft.kind == TASK or draft.scope == "global":
        return draft
    main_lines = _main_lines(root)
    if not main_lines or f"refs/remotes/origin/{branch}" in main_lines:
        return draft
    return draft.copy_with(tail=lines.with_fields(draft, branch=branch))


def confirm(edit: Edit, fact: Fact) -> Fact:
    if DROP in fact.tags.split():
        return edit.update(fact, "merge", status="archived")
    return edit.update(fact, "merge", tail=lines.with_fields(fact, branch=None))


def confirm_merged(edit: Edit, root: str) -> None:
    """A branch with no commit of its own looks merged, so only a commit that was once seen outside counts."""
    facts = [fact for fact in edit.index.marked() if fact.branch]
    if not facts:
        return
    main_lines = _main_lines(root)
    seen = jsonl.read_state(edit.store.file(TIPS))
    tips = {}
    for branch in {fact.branch for fact in facts}:
        tip = (git.ask(root, "rev-parse", "--verify", "--quiet", f"refs/heads/{branch}^{{commit}}") or "").strip()
        if tip and not _is_merged(root, tip, main_lines):
            tips[branch] = tip
        elif branch in seen and _is_merged(root, str(seen[branch]), main_lines):
            for fact in facts:
                if fact.branch == branch:
                    confirm(edit, fact)
        elif branch in seen:
            tips[branch] = seen[branch]
    if tips != seen:
        files.write(edit.store.file(TIPS), jsonl.dump([tips]), durable=False)


def _main_lines(root: str) -> list[str]:
    patterns = [f"refs/{place}/{name}" for place in ("heads", "remotes/origin") for name in USUAL_NAMES]
    listed = git.ask(root, "for-each-ref", "--format=%(refname) %(symref)", "refs/remotes/origin/HEAD", *patterns)
    return (listed or "").split()


def _is_merged(root: str, commit: str, main_lines: list[str]) -> bool:
    return bool(main_lines) and git.ask(root, "rev-list", "-1", commit, "--not", *main_lines, "--") == ""
