import random

import pytest

from silly_memory.embed import weights
from silly_memory.embed.packed import MAX_TOKENS, Packed
from silly_memory.embed.tokenizer import END, START, Tokenizer
from tests.embed.samples import LONG
from tests.embed.support import PUBLISHED, hub_copy, model_folder, recorded

BLOCKS = [
    (0, 0x7F),
    (0x20, 0x7F),
    (0x80, 0x52F),
    (0x2000, 0x206F),
    (0x3000, 0x30FF),
    (0x4E00, 0x4EFF),
    (0xAC00, 0xAC40),
]


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer(Packed(weights.path(model_folder())).read("vocabulary"))


@pytest.mark.parametrize("row", recorded(), ids=lambda row: ascii(row["text"][:20]))
def test_ids_are_the_recorded_references(tokenizer, row):
    assert tokenizer.encode(row["text"]) == row["ids"]


def test_long_text_is_cut_between_the_marks(tokenizer):
    ids = tokenizer.encode(LONG)
    assert (len(ids), ids[0], ids[-1]) == (MAX_TOKENS, START, END)


def test_random_text_gets_the_references_ids(tokenizer):
    tokenizers = pytest.importorskip("tokenizers")
    reference = tokenizers.Tokenizer.from_file(str(hub_copy(PUBLISHED, "tokenizer.json") / "tokenizer.json"))
    reference.no_padding()
    reference.enable_truncation(MAX_TOKENS)
    rng = random.Random(1)
    words = ["".join(chr(rng.randint(*rng.choice(BLOCKS))) for _ in range(rng.randint(1, 6))) for _ in range(6000)]
    for text in [LONG, *(" ".join(words[start : start + 3]) for start in range(0, len(words), 3))]:
        assert tokenizer.encode(text) == reference.encode(text).ids, ascii(text)
