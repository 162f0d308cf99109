"""What was removed from a session once stays removed when a later prompt, reply or command repeats it.

Between hooks, the removed words are known only by fingerprints in `live/SESSION.removed`. A fingerprint would let a
weak password be guessed, so the file is emptied when the session is over, and filled again from the tool's own
transcript if the session is resumed.
"""

from __future__ import annotations

import os
import time

from silly_memory.privacy import redact
from silly_memory.privacy.characters import NAME, word_set
from silly_memory.privacy.values import MASK, PRIVATE, is_unwordlike
from silly_memory.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from silly_memory.privacy.characters import Span
    from silly_memory.store.home import Store

SUFFIX = ".removed"
RUNNING_SECONDS = 3600  # since a session's last event
PHRASE_WORDS = 3
MOST_CHARACTERS = 20_000  # of what one text loses, that are remembered
MOST_FINGERPRINTS = 20_000  # the newest
SHORTEST_ALONE = 3
SHORTEST_AMONG_OTHERS = 4
SHORTEST_GLUED = 6
LONGEST_SEARCHED_WORD = 200
# How rare a word must be to give anything away, from 0 to 1.
RARE_NAME = 0.5
RARE_WORD = 0.9
UNKNOWN = 2.0
# A development database's password, which is also what the talk is about.
DEFAULT_PASSWORDS = word_set("postgres mysql mongo redis admin root guest user example local docker neo4j minio")
IN_A_URL = NAME + ".~"
ONLY_WORDS = bytes(byte if chr(byte).isalnum() else ord(" ") for byte in range(256))


class Redactor:
    """Redacts the texts of one session, in order. Without a `path`, it remembers only for as long as it lives."""

    def __init__(self, path: str = "") -> None:
        self.path = path
        self._masks: dict[str, str] = {}  # by fingerprint
        self._lengths: dict[int, set[int]] = {}  # of the phrases that have so many words
        self._unsaved: list[str] = []
        self._met: set[str] = set()
        saved = files.read_bytes(path).decode(errors="replace") if path else ""
        for line in saved.splitlines()[-MOST_FINGERPRINTS:]:
            self._load(line)

    @classmethod
    def of(cls, store: Store, session: str) -> Redactor:
        return cls(store.file("live", files.safe_name(session) + SUFFIX))

    def clean(self, text: str) -> str:
        removed: list[tuple[str, str]] = []
        text = redact.redact(text, removed)
        self._remember(removed)
        return self.without_echoes(text)

    def without_private(self, text: str) -> str:
        """Quick enough for a text of any length, before that is cut."""
        removed: list[tuple[str, str]] = []
        text = redact.without_private(text, removed)
        self._remember(removed)
        return text

    def save(self) -> None:
        if self._unsaved:
            os.makedirs(os.path.dirname(self.path), exist_ok=True)
            files.append(self.path, "".join(self._unsaved).encode())
            self._unsaved.clear()
        elif self._masks:
            os.utime(self.path)

    def wipe(self) -> None:
        """Leave only the sign that the session's transcript must be read before more of it is recorded."""
        files.write(self.path, "", durable=False)

    def knows_any(self) -> bool:
        return bool(self._masks)

    def was_wiped(self) -> bool:
        return not self._masks and os.path.exists(self.path)

    def _load(self, line: str) -> None:
        fields = line.split()
        if len(fields) == 4 and (fields[1] + fields[2]).isdecimal():
            fingerprint, count, length, mask = fields
            self._masks[fingerprint] = PRIVATE if mask == PRIVATE else MASK
            self._lengths.setdefault(int(count), set()).add(int(length))

    def _fingerprint(self, phrase: str) -> str:
        from _blake2 import blake2s  # hashlib takes longer to load than the rest of a hook

        salted = f"{os.path.basename(self.path)} {phrase}"
        return blake2s(_bytes(salted), digest_size=5).hexdigest()

    def _remember(self, removed: list[tuple[str, str]]) -> None:
        room = MOST_CHARACTERS
        for mask, whole in removed:
            value = whole[:room]
            if value in self._met:
                continue
            self._met.add(value)
            room -= len(value)
            for phrase in [phrase for form in _forms(value, mask) for phrase in _telling_phrases(form, mask)]:
                fingerprint = self._fingerprint(phrase)
                if fingerprint not in self._masks:
                    line = f"{fingerprint} {phrase.count(' ') + 1} {len(phrase)} {mask}\n"
                    self._load(line)
                    self._unsaved.append(line)

    def without_echoes(self, text: str) -> str:
        if not self._masks:
            return text
        unmasked = text.replace(MASK, " " * len(MASK)).replace(PRIVATE, " " * len(PRIVATE))
        words = _words(unmasked)
        echoes = list(self._echoes(words))
        if not echoes:
            return text
        places = list(_places(words, unmasked))
        return redact.masked(text, [(places[first][0], places[last][1], mask) for first, last, mask in echoes])

    def _echoes(self, words: list[str]) -> Iterator[tuple[int, int, str]]:
        """The first and last word of each, and its mask."""
        alone = {word: mask for word in set(words) if (mask := self._mask_of_word(word))}
        if alone:
            yield from ((at, at, alone[word]) for at, word in enumerate(words) if word in alone)
        for count, lengths in self._lengths.items():
            if count == 1:
                continue
            phrases = map(" ".join, zip(*(words[skipped:] for skipped in range(count))))
            for at, phrase in enumerate(map(str.lower, phrases)):
                if len(phrase) in lengths and (mask := self._masks.get(self._fingerprint(phrase))):
                    yield at, at + count - 1, mask

    def _mask_of_word(self, word: str) -> str | None:
        """A long one is also found inside another, as in `-pSECRET` and `getSecretId`."""
        lower = word.lower()
        for length in self._lengths.get(1, ()):
            if length == len(lower):
                forms = {word, lower}
            elif SHORTEST_GLUED <= length < len(lower) <= LONGEST_SEARCHED_WORD:
                forms = {lower[at : at + length] for at in range(len(lower) - length + 1)}
            else:
                continue
            for form in forms:
                if mask := self._masks.get(self._fingerprint(form)):
                    return mask
        return None


def of_running_sessions(store: Store) -> Callable[[str], str]:
    """What redacts a text that an agent may have written, but whose session is not known."""
    paths = [store.file("live", name) for name in files.names(store.file("live"), SUFFIX)]
    running = [Redactor(path) for path in paths if time.time() - os.path.getmtime(path) < RUNNING_SECONDS]

    def clean(text: str) -> str:
        text = Redactor().clean(text)
        for redactor in running:
            text = redactor.without_echoes(text)
        return text

    return clean


def _words(text: str) -> list[str]:
    if text.isascii():
        return text.encode().translate(ONLY_WORDS).decode().split()
    from silly_memory.store.bank.tombstones import WORD

    return WORD.findall(text.replace("_", " "))


def _places(words: list[str], text: str) -> Iterator[Span]:
    end = 0
    for word in words:
        start = text.index(word, end)
        end = start + len(word)
        yield start, end


def _forms(value: str, mask: str) -> set[str]:
    """A secret may come back encoded or decoded, and what was masked may hold several, as a cookie header does."""
    if mask != MASK:
        return {value}
    from binascii import b2a_base64

    parts = value.replace(";", " ").replace("=", " ").replace(":", " ").split()
    forms = {value, *filter(is_unwordlike, parts)}
    for form in list(forms):
        if " " not in form:
            forms.add("".join(chr(byte) if chr(byte) in IN_A_URL else f"%{byte:02x}" for byte in _bytes(form)))
            forms.update(b2a_base64(_bytes(form + end)).decode() for end in ("", "\n"))  # `echo` adds a line end
        if "%" in form:
            from urllib.parse import unquote

            forms.add(unquote(form))
    return forms


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")


def _telling_phrases(value: str, mask: str) -> Iterator[str]:
    """What would give `value` away: any few of its words in a row, and each that is no everyday word."""
    for mark in (MASK, PRIVATE, redact.OPEN, redact.CLOSE):
        value = value.replace(mark, " ")
    words = _words(value)
    if not words:
        return
    if len(words) == 1:
        word = words[0].lower()
        is_everyday = word in DEFAULT_PASSWORDS or _rarity(word) < RARE_NAME
        if len(word) >= SHORTEST_ALONE and not is_everyday:
            yield word
        elif mask == PRIVATE and words[0] != word:
            yield words[0]  # a name such as Will, known by its capital
        return
    for at in range(max(1, len(words) - PHRASE_WORDS + 1)):
        yield " ".join(words[at : at + PHRASE_WORDS]).lower()
    for word in dict.fromkeys(words):
        lower = word.lower()
        shortest = SHORTEST_GLUED if mask == MASK else SHORTEST_AMONG_OTHERS if word == lower else SHORTEST_ALONE
        if len(word) < shortest or lower in DEFAULT_PASSWORDS:
            continue
        rarity = _rarity(lower)
        if rarity >= (UNKNOWN if mask == MASK else RARE_WORD):  # what was taken for a secret may be a message
            yield lower
        elif mask == PRIVATE and rarity >= RARE_NAME and word.istitle():
            yield word


def _rarity(word: str) -> float:
    if not word.isalpha():
        return UNKNOWN
    from silly_memory.recall import related
    from silly_memory.store.index import terms

    return max((related.rarity(term) if related.is_known(term) else UNKNOWN for term in terms.of(word)), default=0.0)
