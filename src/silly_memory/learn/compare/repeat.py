"""Whether a statement only says again what an older one said.

Sentence vectors cannot decide this: "run the linter before committing" is nearer to "run the formatter before
committing" than to most of its own paraphrases. So the words must match, and similarity only excuses the light ones.
"""

from __future__ import annotations

from silly_memory.learn.compare import rivals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.learn.compare.clause import Clause
    from silly_memory.learn.compare.statement import Statement

CLOSE = 0.7


def repeats(old: Statement, new: Statement, similarity: float | None) -> bool:
    if old.doubtful != new.doubtful or not new.clauses or new.reasons - old.terms:
        return False
    close = similarity is not None and similarity >= CLOSE
    return all(any(_says_again(a, b, close) for a in old.clauses) for b in new.clauses)


def _says_again(old: Clause, new: Clause, close: bool) -> bool:
    if old.negated != new.negated or old.has("history") != new.has("history") or not old.telling & new.telling:
        return False
    if rivals.disputed(old, new)[0] or _swapped(old, new) or not _rejects_the_same(old, new):
        return False
    implied = old.implied & new.implied
    if new.telling - old.terms - implied or old.telling - new.terms - implied:
        return False
    only_new = new.terms - old.terms
    return close or not (only_new - implied)


def _rejects_the_same(old: Clause, new: Clause) -> bool:
    """ "Use pnpm, not npm" adds nothing to "use pnpm"."""
    known = {word.term for word in old.dropped}
    return all(
        word.term in known or not word.telling or any(rivals.are_rivals(word, value) for value in new.values)
        for word in new.dropped
    )


def _swapped(old: Clause, new: Clause) -> bool:
    """ "A calls B" is not "B calls A", though "B is called by A" is."""
    for index, pivot in enumerate(old.words):
        place = next((at for at, word in enumerate(new.words) if word.text == pivot.text), None)
        if place is not None and (pivot.has("directed") or pivot.text.endswith("s")) and not pivot.has("copula"):
            left, right = _terms(old, 0, index), _terms(old, index + 1, None)
            if left & _terms(new, place + 1, None) and right & _terms(new, 0, place):
                return True
    return False


def _terms(clause: Clause, start: int, end: int | None) -> set[str]:
    return {word.term for word in clause.words[start:end] if word.telling}
