"""The Porter2 (Snowball English) stemmer, for lower-case words without apostrophes.

A suffix is removed only if it lies inside a region: the first begins after the word's first vowel and consonant, and
the second after the next such pair. `Y` stands for a `y` that is a consonant.
"""

from __future__ import annotations

SHORTEST_STEMMED = 3
VOWELS = "aeiouy"
CONSONANTS = "bcdfghjklmnpqrstvwxzY"
NEVER_END_SHORT = VOWELS + "wxY"
DOUBLES = ("bb", "dd", "ff", "gg", "mm", "nn", "pp", "rr", "tt")
WHOLE_PREFIXES = ("gener", "commun", "arsen")
KEPT_AFTER_PLURAL = ("inning", "outing", "canning", "herring", "earring", "proceed", "exceed", "succeed")


def pairs(text: str) -> dict[str, str]:
    found = {}
    for pair in text.split():
        old, _, new = pair.partition(":")
        found[old] = new
    return found


IRREGULAR = pairs(
    """skis:ski skies:sky dying:die lying:lie tying:tie idly:idl gently:gentl ugly:ugli early:earli only:onli
    singly:singl sky:sky news:news howe:howe atlas:atlas cosmos:cosmos bias:bias andes:andes"""
)
DOUBLE_SUFFIXES = pairs(
    """tional:tion enci:ence anci:ance abli:able entli:ent izer:ize ization:ize ational:ate ation:ate ator:ate alism:al
    aliti:al alli:al fulness:ful ousli:ous ousness:ous iveness:ive iviti:ive biliti:ble bli:ble ogi:og fulli:ful
    lessli:less li"""
)
ADJECTIVE_SUFFIXES = pairs("tional:tion ational:ate alize:al icate:ic iciti:ic ical:ic ful ness ative")
LAST_SUFFIXES = pairs("al ance ence er ic able ible ant ement ment ent ism ate iti ous ive ize ion")
ANY_SUFFIX = (*DOUBLE_SUFFIXES, *ADJECTIVE_SUFFIXES, *LAST_SUFFIXES)
LONGEST_SUFFIX = 7
ONLY_AFTER = {"ogi": "l", "li": "cdeghkmnrt", "ion": "st"}  # a suffix, and the letters that may stand before it


def stem(word: str) -> str:
    is_plain = word.isascii() and word.isalpha()
    if not is_plain or len(word) < SHORTEST_STEMMED:
        return word
    if word in IRREGULAR:
        return IRREGULAR[word]
    word = _mark_consonant_y(word)
    first_region = _first_region(word)
    second_region = _next_region(word, first_region)
    word = _without_plural(word)
    if word in KEPT_AFTER_PLURAL:
        return word
    word = _without_tense(word, first_region)
    if word.endswith(("y", "Y")) and len(word) > 2 and word[-2] not in VOWELS:
        word = word[:-1] + "i"
    if word.endswith(ANY_SUFFIX):
        word = _replace_suffix(word, DOUBLE_SUFFIXES, first_region)
        adjective_region = second_region if word.endswith("ative") else first_region
        word = _replace_suffix(word, ADJECTIVE_SUFFIXES, adjective_region)
        word = _replace_suffix(word, LAST_SUFFIXES, second_region)
    word = _without_last_letter(word, first_region, second_region)
    return word.lower()


def _mark_consonant_y(word: str) -> str:
    if "y" not in word:
        return word
    marked = ""
    for letter in word:
        if letter == "y" and (not marked or marked[-1] in VOWELS):
            marked += "Y"
        else:
            marked += letter
    return marked


def _first_region(word: str) -> int:
    for prefix in WHOLE_PREFIXES:
        if word.startswith(prefix):
            return len(prefix)
    return _next_region(word, 0)


def _next_region(word: str, start: int) -> int:
    """Where the part after the next vowel and consonant begins."""
    for place in range(start + 1, len(word)):
        if word[place] not in VOWELS and word[place - 1] in VOWELS:
            return place + 1
    return len(word)


def _has_vowel(part: str) -> bool:
    return bool(part.strip(CONSONANTS))


def _ends_short(word: str) -> bool:
    """Whether its last syllable is a short one, as in `at` and `hop`."""
    if len(word) < 2 or word[-2] not in VOWELS:
        return False
    if len(word) == 2:
        return word[-1] not in VOWELS
    return word[-3] not in VOWELS and word[-1] not in NEVER_END_SHORT


def _without_plural(word: str) -> str:
    if word.endswith("sses"):
        return word.removesuffix("es")
    if word.endswith(("ied", "ies")):
        root = word[: -len("ies")]
        if len(root) > 1:
            return root + "i"  # cries
        return root + "ie"  # ties
    if not word.endswith("s") or word.endswith(("us", "ss")):
        return word
    singular = word.removesuffix("s")
    if _has_vowel(singular[:-1]):  # `gaps`, but not `gas`
        return singular
    return word


def _without_tense(word: str, first_region: int) -> str:
    if word.endswith(("eed", "eedly")):
        root, _, _ = word.rpartition("eed")
        if len(root) >= first_region:
            return root + "ee"
        return word
    root = ""
    for ending in ("ed", "edly", "ing", "ingly"):
        if word.endswith(ending):
            root = word.removesuffix(ending)
            break
    if not _has_vowel(root):
        return word
    if root.endswith(DOUBLES):
        return root[:-1]  # hopping
    if root.endswith(("at", "bl", "iz")):
        return root + "e"  # sized
    if len(root) <= first_region and _ends_short(root):
        return root + "e"  # hoping
    return root


def _replace_suffix(word: str, suffixes: dict[str, str], region: int) -> str:
    """Only the longest suffix that fits is tried."""
    earliest = max(1, len(word) - LONGEST_SUFFIX)
    for start in range(earliest, len(word) - 1):
        suffix = word[start:]
        if suffix not in suffixes:
            continue
        if start < region:
            return word
        root = word[:start]
        if suffix in ONLY_AFTER and root[-1] not in ONLY_AFTER[suffix]:
            return word
        return root + suffixes[suffix]
    return word


def _without_last_letter(word: str, first_region: int, second_region: int) -> str:
    """A silent `e` goes, and the second of two `l`s."""
    root = word[:-1]
    if word.endswith(("e", "ll")) and len(root) >= second_region:
        return root
    if word.endswith("e") and len(root) >= first_region and not _ends_short(root):
        return root
    return word
