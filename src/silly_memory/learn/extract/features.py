"""What the scorer sees of a clause: its wording, its grammar and its place in the prompt."""

from __future__ import annotations

from bisect import bisect

from silly_memory.learn.extract.words import plain_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from silly_memory.learn.extract.clauses import Clause

_SKIPPED_AT_THE_START = ("PLEASE", "AND", "NOW")


def features(clauses: list[Clause], at: int) -> set[str]:
    return {*_wording(clauses[at]), *_grammar(clauses[at]), *_setting(clauses, at)}


def _pairs(items: list[str]) -> list[str]:
    return [f"{first} {second}" for first, second in zip(["^", *items], [*items, "$"])]


def _wording(clause: Clause) -> list[str]:
    return [*clause.words, *_pairs(clause.words), "^ " + " ".join(clause.words[:2])]


def _grammar(clause: Clause) -> list[str]:
    """Which classes occur, under which mood and opening, and in which order."""
    tags = clause.tags
    opening = next((tag for tag in tags if tag not in _SKIPPED_AT_THE_START), "")
    present = set(tags)
    # Without its open-class words, "the staging db is never reset" has the same frame as "the cache is never warm".
    frame = [tag for tag in tags if tag not in ("word", "THE", "A", "-s", "<name>")]
    return [
        f"mood:{clause.mood}",
        f"length:{bisect((3, 5, 8, 13, 21, 34), len(tags))}",
        "opens:" + " ".join(tags[:2]),
        "opens:" + " ".join(tags[:3]),
        *(f"has:{tag}" for tag in present),
        *(f"{clause.mood}:{tag}" for tag in present),
        *(f"{opening}…{tag}" for tag in present),
        *(f"tags:{pair}" for pair in _pairs(tags)),
        *(f"frame:{pair}" for pair in _pairs(frame)),
    ]


def _setting(clauses: list[Clause], at: int) -> list[str]:
    """A rule-like clause among many is usually one line of a feature's specification."""
    clause = clauses[at]
    nearby = [*clauses[max(at - 3, 0) : at], *clauses[at + 1 : at + 4]]
    size = bisect((2, 4, 8), len(clauses))
    found = [f"among:{size}", f"among:{size} {clause.mood}", f"joint:{clause.joint}"]
    found += [f"lead:{word}" for word in plain_words(clause.lead)]
    found += [f"near:{tag}" for other in nearby for tag in other.tags if tag in ("SHOULD", "SCREEN", "FAULT", "RULE")]
    if at:
        found.append(f"after:{clauses[at - 1].mood} {clause.mood}")
    if clause.line.listed:
        found.append("listed")
    return found
