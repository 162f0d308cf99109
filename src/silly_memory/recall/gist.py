"""What a session was asked about one matter, and the passages that settle it."""

from __future__ import annotations

import math

from silly_memory.recall.subject import PASTED, is_prose, rarity
from silly_memory.store.index import terms
from silly_memory.store.log import code_blocks, pastes, requests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from silly_memory.store.index.turn_index import Turn

REACH = 20  # turns on each side of the one that matched
MOST_READ = 8000  # characters; past them, of the less promising turns only the short ones are read
ON_TOPIC = 0.2  # the share of an exchange's words, by their rarity, that belong to the matter
SHORT_EXCHANGE = 12  # terms; it stays with the matter, since "yes, seven" shares no word with anything
LONGEST_PASSAGE = 700  # characters
SHORTEST_PARAGRAPH = 90  # a heading, a title or a lead-in stays with what follows
LINE_COST = 12  # bytes around a passage
SHORT_PASSAGE = 150  # characters; being shorter still is no merit
EARLIEST = 0.5  # the worth of the first turn's words, against the last one's
PROPOSAL = 0.5  # and of an agent's words before its last reply, which the user may have turned down
IN_FOCUS = 2
OFF_FOCUS = 0.4  # the worth of an exchange that has nothing of the focus, against the one that has most
SAID_ALREADY = 0.25  # what is left of a word's weight
LEAST_GAIN = 0.1  # of the best passage's
NOTE = "memory note"


class Passage:
    def __init__(self, speaker: str, text: str, place: tuple[int, int], worth: float) -> None:
        self.speaker = speaker
        self.text = text
        self.place = place  # its turn's, and its own in that
        self.worth = worth
        self.terms = set(terms.of(text))
        self.answer: Passage | None = None  # what the user said to it, without which it may mislead


def episode(turns: list[Turn], anchor: Turn) -> list[Turn]:
    """The run of exchanges around `anchor` that keep to its matter. One exchange may stray and come back."""
    exchanges = _exchanges(turns)
    middle = next(place for place, exchange in enumerate(exchanges) if anchor in exchange)
    matter = _terms_of(exchanges[middle])
    before = _keeping_to(matter, exchanges[:middle][::-1])
    after = _keeping_to(matter, exchanges[middle + 1 :])
    return [turn for exchange in (*reversed(before), exchanges[middle], *after) for turn in exchange]


def _exchanges(turns: list[Turn]) -> list[list[Turn]]:
    exchanges: list[list[Turn]] = []
    for turn in turns:
        if turn.speaker == "user" or not exchanges:
            exchanges.append([])
        exchanges[-1].append(turn)
    return exchanges


def _terms_of(exchange: list[Turn]) -> set[str]:
    return {term for turn in exchange for term in turn.said()}


def _keeping_to(matter: set[str], exchanges: list[list[Turn]]) -> list[list[Turn]]:
    kept = 0
    strays = 0
    for place, exchange in enumerate(exchanges, start=1):
        said = _terms_of(exchange)
        if len(said) <= SHORT_EXCHANGE:
            if not strays and matter & said:
                kept = place
        elif sum(map(rarity, said & matter)) >= ON_TOPIC * sum(map(rarity, said)):
            kept, strays = place, 0
            matter = matter | set(exchange[0].said())
        elif strays:
            break
        else:
            strays = 1
    return exchanges[:kept]


def request(turns: list[Turn], anchor: Turn, focus: set[str]) -> Turn | None:
    """The prompt that raised the matter: of those up to `anchor`, the first with the most of `focus`."""
    prompts = [turn for turn in turns[: turns.index(anchor) + 1] if turn.speaker == "user"]
    real = [turn for turn in prompts if requests.is_real(turn.text)]
    return max(real, key=lambda turn: sum(map(rarity, focus.intersection(turn.said()))), default=None)


def settling(turns: list[Turn], focus: set[str], room: int, cleaned: Callable[[str], str]) -> list[Passage]:
    """In their order, within `room` bytes. Each is chosen for the words that those chosen before it lack.

    A word counts by its rarity, and more if the talk kept returning to it or it is in `focus`.
    The user's words and the last reply lead.
    """
    weights = _weights(turns, focus)
    waiting = _passages(turns, focus, cleaned)
    chosen: list[Passage] = []
    least = 0.0
    while waiting := [
        passage for passage in waiting if passage not in chosen and _cost(_with_answer(passage, chosen)) <= room
    ]:
        best = max(waiting, key=lambda passage: _gain(passage, weights))
        gain = _gain(best, weights)
        if gain <= least:
            break
        least = least or LEAST_GAIN * gain
        new = _with_answer(best, chosen)
        chosen += new
        room -= _cost(new)
        for term in best.terms:
            weights[term] = weights.get(term, 0.0) * SAID_ALREADY
    return sorted(chosen, key=lambda passage: passage.place)


def _weights(turns: list[Turn], focus: set[str]) -> dict[str, float]:
    counts: dict[str, int] = {}
    for turn in turns:
        for term in set(turn.said()):
            counts[term] = counts.get(term, 0) + 1
    return {
        term: rarity(term) * math.sqrt(count) * (IN_FOCUS if term in focus else 1) for term, count in counts.items()
    }


def _with_answer(passage: Passage, chosen: list[Passage]) -> list[Passage]:
    return [passage, passage.answer] if passage.answer and passage.answer not in chosen else [passage]


def _cost(passages: list[Passage]) -> int:
    return sum(len(passage.text.encode(errors="replace")) + LINE_COST for passage in passages)


def _gain(passage: Passage, weights: dict[str, float]) -> float:
    held = sum(weights.get(term, 0.0) for term in passage.terms)
    return passage.worth * held / math.sqrt(max(SHORT_PASSAGE, len(passage.text)))


def _passages(turns: list[Turn], focus: set[str], cleaned: Callable[[str], str]) -> list[Passage]:
    replies = [turn for turn in turns if turn.speaker == "assistant"]
    while len(replies) > 1 and len(replies[-1].said()) <= SHORT_EXCHANGE:
        replies.pop()  # it only acknowledges
    nearness: dict[Turn, float] = {}
    for exchange in _exchanges(turns):
        nearness.update(dict.fromkeys(exchange, sum(map(rarity, focus & _terms_of(exchange)))))
    nearest = max(nearness.values()) or 1.0
    worths = {}
    for place, turn in enumerate(turns, start=1):
        lateness = EARLIEST + (1 - EARLIEST) * place / len(turns)
        focused = OFF_FOCUS + (1 - OFF_FOCUS) * nearness[turn] / nearest
        worths[turn] = lateness * focused * (PROPOSAL if turn in replies[:-1] else 1)
    found = []
    read = 0
    for turn in sorted(turns, key=lambda turn: -worths[turn]):
        if read > MOST_READ and len(turn.text) > LONGEST_PASSAGE:
            continue
        for number, text in enumerate(paragraphs(turn.text)):
            read += len(text)
            if kept := cleaned(text):
                worth = worths[turn] * (1 if is_prose(kept) else PASTED)
                found.append(Passage(turn.speaker, kept, (turns.index(turn), number), worth))
    found.sort(key=lambda passage: passage.place)
    answer = None
    for passage in reversed(found):
        if passage.speaker == "user":
            answer = passage
        elif turns[passage.place[0]] in replies[:-1]:
            passage.answer = answer
    return found


def paragraphs(text: str) -> list[str]:
    """Each on one line, without code blocks, pastes and notes. A long one is parted between sentences."""
    found = [""]
    fence = ""
    for line in "\n\n".join(pastes.split(text)[::2]).splitlines():
        was_fenced, fence = fence, code_blocks.fence_after(line, fence)
        is_prose = not was_fenced and not fence and not line.lstrip("-*> ").lower().startswith(NOTE)
        if is_prose and line.strip():
            found[-1] += f" {line.strip().lstrip('#')}"
        elif len(found[-1]) > SHORTEST_PARAGRAPH:
            found.append("")
    return [piece for paragraph in found for piece in _pieces(paragraph)]


def _pieces(paragraph: str) -> list[str]:
    if len(paragraph) <= LONGEST_PASSAGE:
        return [paragraph.strip()] if paragraph.strip() else []
    from silly_memory.store import sentences  # it loads `re`, which a hook can mostly do without

    pieces: list[str] = []
    for sentence in sentences.split(paragraph):
        if pieces and len(pieces[-1]) + len(sentence) < LONGEST_PASSAGE:
            pieces[-1] += f" {sentence}"
        else:
            pieces.append(sentence)
    return pieces
