"""The part of a long text that answers a query."""

from __future__ import annotations

import re

from silly_memory.store import sentences
from silly_memory.store.index import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

LEAD_IN = 60  # characters before a match whose sentence starts too far back
LATER_START = 1.25  # how much more a later passage must hold than the opening, which most often has the point


def best(text: str, phrase: str, weights: Mapping[str, float], longest: int) -> str:
    """Whole sentences where it can, from the one that has `phrase`, or else the most weight of terms, onwards."""
    if len(text) <= longest:
        return text
    phrase_pattern = r"\s+".join(re.escape(word) for word in phrase.split())
    if found := re.search(phrase_pattern, text, re.IGNORECASE):
        match_start, match_end = found.span()
    else:
        match_start, match_end = _richest(text, weights, longest)
    shortest = longest * 3 // 4
    if match_end <= shortest:
        start = 0
    else:
        longest_lead = longest // 3
        earliest_start = max(match_end - longest, match_start - longest_lead)
        start = _sentence_start(text, match_start, earliest_start)
    earliest_end = max(match_end, start + shortest)
    end = _sentence_end(text, earliest_end, start + longest)
    passage = text[start:end].strip()
    if start > 0:
        passage = "…" + passage
    if end < len(text):
        passage += "…"
    return passage


def _richest(text: str, weights: Mapping[str, float], longest: int) -> tuple[int, int]:
    """The span of matches that holds the most. It leaves room for what follows, which is often the answer."""
    matches = []
    for word in re.finditer(r"\S+", text):
        for term in terms.of(word.group()):
            if term in weights:
                matches.append((word.start(), term))
    best_start = 0
    best_end = 0
    best_worth = 0.0
    reach = longest * 2 // 3
    for number, (start, _) in enumerate(matches):
        first_places: dict[str, int] = {}
        for place, term in matches[number : number + reach]:
            if place >= start + reach:
                break
            first_places.setdefault(term, place)
        worth = sum(weights[term] for term in first_places)
        best_is_opening = best_start < reach
        to_beat = best_worth * LATER_START if best_is_opening else best_worth
        if worth > to_beat:
            best_start = start
            best_end = max(first_places.values()) + 1
            best_worth = worth
    return best_start, best_end


def _sentence_start(text: str, place: int, earliest: int) -> int:
    earliest = min(max(0, earliest), place)
    if gap := _last_sentence_gap(text, earliest, place):
        return gap.end()
    if earliest == 0:
        return 0
    nearby = max(earliest, place - LEAD_IN)
    space = text.find(" ", nearby, place)
    return space + 1 if space >= 0 else nearby


def _sentence_end(text: str, earliest: int, latest: int) -> int:
    if latest >= len(text):
        return len(text)
    if gap := _last_sentence_gap(text, earliest, latest):
        return gap.start()
    space = text.rfind(" ", earliest, latest)
    return space if space > 0 else latest


def _last_sentence_gap(text: str, start: int, end: int) -> re.Match[str] | None:
    gaps = list(re.compile(sentences.BREAK).finditer(text, start, end))
    return gaps[-1] if gaps else None
