"""Text as search terms: stems, the parts of identifiers and paths, and pairs of unspaced characters.

Every prompt passes through here, so it does without `re`, which would cost the hook half a Python start.
"""

from __future__ import annotations

from silly_memory.store.index.stems import pairs, stem

VERSION = 4  # raise it when the terms change, and every index is built again
JOINER = "·"  # FTS5's ascii tokenizer keeps anything outside ASCII in one token
LONGEST_TERM = 64
STOP_WORDS = frozenset(
    """a about am an and any are as at be been being but by can could d did do does doing for from had has have having
    he her him his how i if in into is it its ll m me my of on or our re s she should so t that the their them then
    there these they this those to us ve was we were what when where which who whom why will with would you
    your""".split()  # noqa: SIM905
)
MOST_CACHED = 50_000
UNSPACED = "\u0e00"  # Thai, and most of the scripts after it
SPACED_AGAIN = ("\u10a0", "\u1780")  # from Georgian up to Khmer
SYMBOLS = "\u2000"  # from here on, marks belong to emoji and the like
AROUND_WORDS = ".,;:!?()[]\"'`*"
LINKS = str.maketrans("._-/+#", "      ")
# The last three only shape a word: the soft hyphen, Arabic's stretching stroke and the zero-width joiner.
PLAIN_LETTERS = pairs("ß:ss æ:ae œ:oe ø:o ł:l đ:d ð:d þ:th ı:i \u00ad \u0640 \u200d")
BASE_FORMS = pairs(
    """ate:eat became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring built:build
    came:come caught:catch children:child chose:choose chosen:choose drawn:draw drew:draw driven:drive drove:drive
    felt:feel flew:fly forgot:forget forgotten:forget found:find froze:freeze frozen:freeze gave:give given:give goes:go
    gone:go got:get grew:grow grown:grow heard:hear held:hold hidden:hide indices:index kept:keep knew:know known:know
    lost:lose made:make meant:mean met:meet paid:pay ran:run rebuilt:rebuild rewritten:rewrite rewrote:rewrite said:say
    saw:see seen:see sent:send shown:show sold:sell spent:spend spoke:speak taken:take taught:teach thought:think
    threw:throw thrown:throw told:tell took:take undone:undo went:go written:write wrote:write"""
)


_cached: dict[str, list[str]] = {}
_stems: dict[str, str] = {}


def of(text: str) -> list[str]:
    found = []
    for word in text.split():
        known = _cached.get(word)
        found += _of_word(word) if known is None else known
    return found


def compounds(text: str) -> list[str]:
    """Its words without their accents. `src/pay.py`, `pre-commit`, `C++` and `C#` are one each."""
    found = []
    for word in folded(text).split():
        bare = word.strip(AROUND_WORDS)
        found += [bare] if bare.isalnum() else _compounds_in(bare)
    return found


def folded(text: str) -> str:
    """Without accents, and with plain letters for wide and joined ones."""
    if text.isascii():
        return text
    import unicodedata

    letters = []
    for char in unicodedata.normalize("NFKD", text):
        if not unicodedata.combining(char):
            letters.append(PLAIN_LETTERS.get(char.lower(), char))
    return unicodedata.normalize("NFC", "".join(letters))


def _of_word(word: str) -> list[str]:
    found = []
    for compound in compounds(word):
        known = _cached.get(compound)
        found += _kept(compound, _of_compound(compound)) if known is None else known
    return _kept(word, found)


def _kept(word: str, found: list[str]) -> list[str]:
    if len(_cached) > MOST_CACHED:
        _cached.clear()
    if len(word) <= LONGEST_TERM:
        _cached[word] = found
    return found


def _compounds_in(word: str) -> list[str]:
    """Its shape has `w` for each character of a word, and `-` for one that may link two words."""
    shape = word.translate(ASCII_SHAPES) if word.isascii() else "".join(map(_shape_of, word))
    joined = shape.replace("w-w", "www").replace("w-w", "www")  # twice, since the matches may overlap
    found = []
    end = 0
    for run in joined.replace("-", " ").split():
        start = joined.index(run, end)
        end = start + len(run)
        is_sharp = word.startswith("#", end) and not shape.startswith("w", end + 1)
        found.append(word[start:end] + ("++" if word.startswith("++", end) else "#" if is_sharp else ""))
    return found


def _shape_of(char: str) -> str:
    return "w" if _is_in_words(char) else "-" if char in ".-/" else " "


def _is_in_words(char: str) -> bool:
    """The vowel signs of Hindi, Tamil or Thai are marks, not letters."""
    if char.isalnum() or char.isascii():
        return char.isalnum() or char == "_"
    import unicodedata

    return char < SYMBOLS and unicodedata.category(char).startswith("M")


ASCII_SHAPES = "".join(_shape_of(chr(code)) for code in range(128))


def _of_compound(compound: str) -> list[str]:
    """An identifier counts whole as well as by its parts, so that `minSdk`, `min_sdk` and `minsdk` meet."""
    parts = _parts(compound)
    found = []
    if len(parts) > 1 and compound.isascii():
        found.append(_stem("".join([JOINER + part if part.isdigit() else part for part in parts])))
    for part in parts:
        for word in _words_in(part):
            if word not in STOP_WORDS:
                found.append(_stems.get(word) or _stem(word))
    return found


def _stem(word: str) -> str:
    """Stems are kept apart from whole words, which paths and punctuation soon crowd out."""
    if len(_stems) > MOST_CACHED:
        _stems.clear()
    word = word[:LONGEST_TERM]
    found = _stems[word] = _stems.get(word) or stem(BASE_FORMS.get(word, word))
    return found


def _parts(compound: str) -> list[str]:
    parts = []
    for piece in compound.translate(LINKS).split():
        if piece.isascii() and (piece.isdigit() or (piece.isalpha() and piece[1:].islower())):
            parts.append(piece.lower())
            continue
        starts = [place for place in range(1, len(piece)) if _starts_a_part(piece, place)]
        parts += [piece[start:end].casefold() for start, end in zip([0, *starts], [*starts, None])]
    if parts and compound.endswith("++"):
        parts[-1] += "plusplus"
    elif parts and compound.endswith("#"):
        parts[-1] += "sharp"
    return parts


def _starts_a_part(piece: str, place: int) -> bool:
    before, char = piece[place - 1], piece[place]
    if not (before.isascii() and char.isascii()):
        return before.isascii() or char.isascii()
    if before.isdigit():
        return not char.isdigit()
    if not char.isupper() or before.islower():
        return char.isupper()
    following = piece[place + 1 : place + 3]  # `HTTPServer` has two parts, and `ULIDs` one
    is_plural = following[:1] == "s" and not "a" <= following[1:] <= "z"
    return "a" <= following[:1] <= "z" and not is_plural


def is_unspaced(word: str) -> bool:
    """Whether it is in a script that puts no spaces between words. Korean counts, as it joins particles to them."""
    first_spaced, after_spaced = SPACED_AGAIN
    return word >= UNSPACED and not first_spaced <= word < after_spaced


def _words_in(part: str) -> list[str]:
    """In a script that has no spaces, every pair of neighbouring characters counts as a word."""
    if part.isascii() or len(part) == 1 or not is_unspaced(part):
        return [part]
    return [part[start : start + 2] for start in range(len(part) - 1)]
