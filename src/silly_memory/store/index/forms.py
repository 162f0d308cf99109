"""The other forms of a word in any language, found among the terms that an index holds by what they share with it."""

from __future__ import annotations

from silly_memory.store.index import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from silly_memory.store.index.search import Search

MOST_FORMS = 12
SHORTEST_ROOT = 3
LONGEST_AFFIX = 3
PREFIXING = ("\u0590", "\u0780")  # Hebrew and Arabic script, where "the", "and" and "in" join the word that follows
LAST_CHARACTER = "\U0010ffff"


def of(words: Sequence[str], searches: Sequence[Search]) -> dict[str, list[str]]:
    """For each of these terms, the held ones that look like other forms of it, the nearest in length first."""
    by_range: dict[tuple[str, str], set[str]] = {}
    found = {}
    for word in filter(_may_inflect, words):
        bounds = _bounds(word)
        if bounds not in by_range:
            by_range[bounds] = {held for search in searches for held in _held_between(search, *bounds)}
        runs = [word[start : start + SHORTEST_ROOT] for start in range(min(LONGEST_AFFIX + 1, len(word) - 2))]
        near = {held for run in runs for held in by_range[bounds] if run in held}
        forms = [held for held in near if held != word and _may_inflect(held) and are_forms(word, held)]
        found[word] = sorted(forms, key=lambda form: (abs(len(form) - len(word)), form))[:MOST_FORMS]
    return found


def are_forms(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    if _takes_prefixes(one):
        return _share_a_middle(shorter, longer)
    root = len(_shared_start(one, other))
    if root == len(shorter):  # the longer may go on for as long again, as `Rechnungsnummer` does
        return len(longer) - root <= root - one.isascii()
    ending = min(LONGEST_AFFIX, len(shorter) // 3)
    return root >= max(_shortest_root(one), len(shorter) - ending) and len(longer) - root <= LONGEST_AFFIX + 1


def _share_a_middle(shorter: str, longer: str) -> bool:
    """The shorter lies within the longer: whole, or less a letter or two at one end if enough of it is left."""
    for part in (shorter, shorter[1:], shorter[2:], shorter[:-1]):
        before, found, after = longer.partition(part)
        is_enough = part == shorter or len(part) > SHORTEST_ROOT
        if found and is_enough and len(before) <= LONGEST_AFFIX and len(after) < LONGEST_AFFIX:
            return True
    return False


def _shared_start(one: str, other: str) -> str:
    while not other.startswith(one):
        one = one[:-1]
    return one


def _shortest_root(word: str) -> int:
    """Latin letters need one more, as they also spell every acronym."""
    return SHORTEST_ROOT + word.isascii()


def _may_inflect(word: str) -> bool:
    is_a_word = word.isalpha() or not (word.isascii() or terms.JOINER in word)  # a vowel sign is no letter to Python
    return is_a_word and len(word) >= _shortest_root(word) and not terms.is_unspaced(word)


def _takes_prefixes(word: str) -> bool:
    return PREFIXING[0] <= word < PREFIXING[1]


def _bounds(word: str) -> tuple[str, str]:
    """Where its forms lie in the alphabet."""
    if _takes_prefixes(word):
        return PREFIXING
    start = word[: max(_shortest_root(word), len(word) // 2)]
    return start, start + LAST_CHARACTER


def _held_between(search: Search, low: str, high: str) -> list[str]:
    rows = search.database.rows
    table = search.table
    if search.uses_fts():
        rows(f"CREATE VIRTUAL TABLE IF NOT EXISTS temp.{table}_terms USING fts5vocab(main, {table}_fts, row)")
        return [term for (term,) in rows(f"SELECT term FROM {table}_terms WHERE term >= ? AND term < ?", [low, high])]
    texts = rows(f"SELECT terms FROM {table} WHERE instr(terms, ?)", [" " + _shared_start(low, high)])
    return [term for (text,) in texts for term in text.split() if low <= term < high]
