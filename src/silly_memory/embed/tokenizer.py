"""BERT's uncased WordPiece tokenizer."""

from __future__ import annotations

import re
import unicodedata

from silly_memory.embed.packed import MAX_TOKENS

UNKNOWN, START, END = 100, 101, 102
LONGEST_WORD = 100
SPECIAL = r"(\[(?:PAD|UNK|CLS|SEP|MASK)\])"
IDEOGRAPHS = (
    (0x3400, 0x4DBF),
    (0x4E00, 0x9FFF),
    (0xF900, 0xFAFF),
    (0x20000, 0x2A6DF),
    (0x2A700, 0x2B81F),
    (0x2B920, 0x2CEAF),
    (0x2F800, 0x2FA1F),
)


class Spelling(dict[int, str]):
    """A table for `str.translate` that works each character out when it is first met."""

    def __missing__(self, code: int) -> str:
        self[code] = spelling = _spell(chr(code))
        return spelling


def _spell(character: str) -> str:
    """Lower case, without accents, and spaced if it is a word by itself."""
    if character in "\t\n\r":
        return " "
    if character == "\ufffd" or unicodedata.category(character) in ("Cc", "Cf", "Co", "Cs"):
        return ""
    parts = unicodedata.normalize("NFD", character)
    kept = (part.lower() for part in parts if unicodedata.category(part) != "Mn")
    return "".join(f" {part} " if _stands_alone(part) else part for part in kept)


def _stands_alone(character: str) -> bool:
    if character.isascii():
        return not character.isalnum()
    code = ord(character)
    return unicodedata.category(character)[0] == "P" or any(low <= code <= high for low, high in IDEOGRAPHS)


class Tokenizer:
    def __init__(self, vocabulary: bytes) -> None:
        pieces = vocabulary.decode().removesuffix("\n").split("\n")
        self.ids = dict(zip(pieces, range(len(pieces))))
        self.spelling = Spelling()

    def encode(self, text: str) -> list[int]:
        """The model's input: the text's first pieces, between the start and end marks."""
        ids = [START]
        for word in self._words(text)[:MAX_TOKENS]:
            ids += self.pieces(word)
        return [*ids[: MAX_TOKENS - 1], END]

    def _words(self, text: str) -> list[str]:
        words: list[str] = []
        for number, part in enumerate(re.split(SPECIAL, text) if "[" in text else [text]):
            words += [part] if number % 2 else part.translate(self.spelling).split()
        return words

    def pieces(self, word: str) -> list[int]:
        """Split one normalised word, always taking the longest piece that fits."""
        if len(word) > LONGEST_WORD:
            return [UNKNOWN]
        ids, prefix = [], ""
        while word:
            end = next((end for end in range(len(word), 0, -1) if prefix + word[:end] in self.ids), 0)
            if not end:
                return [UNKNOWN]
            ids.append(self.ids[prefix + word[:end]])
            word, prefix = word[end:], "##"
        return ids
