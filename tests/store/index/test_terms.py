import random

import pytest

from silly_memory.store.index import terms
from silly_memory.store.index.stems import pairs, stem

STEMS = pairs(
    """caresses:caress ponies:poni ties:tie gas:gas gaps:gap agreed:agre feed:feed hopping:hop hoping:hope
    luxuriating:luxuri cry:cri say:say relational:relat generously:generous communication:communic hopefulness:hope
    adoption:adopt opinion:opinion controlling:control skies:sky succeeds:succeed yelling:yell analogies:analog
    formative:format deployments:deploy v2:v2 is:is"""
)


@pytest.mark.parametrize(("word", "expected"), STEMS.items())
def test_stems_are_snowballs(word, expected):
    assert stem(word) == expected


def test_made_up_words_stem_as_in_snowball():
    reference = pytest.importorskip("py_rust_stemmers").SnowballStemmer("english")
    rng = random.Random(1)
    endings = ["", "s", "ed", "ing", "ly", "ation", "ies", "ful", "ness", "ement", "e", "al", "ize", "eed"]
    for _ in range(20_000):
        letters = rng.choices("aeiouybcdlnrstw", k=rng.randint(1, 6))
        word = "".join(letters + rng.choices(endings, k=2))
        assert stem(word) == reference.stem_word(word), word


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("deploying", "Deployments"),
        ("build", "Forms are built"),
        ("user profile", "getUserProfile()"),
        ("minsdk", "minSdk"),
        ("min_sdk", "minSdk"),
        ("precommit", "pre-commit"),
        ("http server", "HTTPServer"),
        ("ulid", "ULIDs"),
        ("routes", "src/api/routes.py"),
        ("zoe", "Zoë"),
        ("strasse lodz soren", "Straße Łódź Søren"),
        ("релиз", "РЕЛИЗ"),
        ("api", "ＡＰＩ"),
        ("部署 redis", "周五不要部署redis集群"),
        ("배포", "금요일에는 배포하지 마세요"),
        ("ภาษา", "ภาษาไทย"),
        ("भुगतान", "भुगतान शुक्रवार को नहीं।"),
        ("نشر", "نَشـــر"),
        ("Rechnung", "Rech\u00adnung"),
        ("c++", "written in C++."),
        ("C#", "c# only"),
    ],
)
def test_a_query_meets_the_text(query, text):
    wanted = set(terms.of(query))
    assert wanted
    assert wanted.issubset(terms.of(text))


@pytest.mark.parametrize(("query", "text"), [("C++", "C#"), ("C++", "plain C"), ("v1.2", "v12"), ("1.2", "2.1")])
def test_look_alikes_differ(query, text):
    assert not set(terms.of(query)) <= set(terms.of(text))


@pytest.mark.parametrize("text", ["भुगतान किया।", "பணம் செலுத்து", "পেমেন্ট করুন।", "გადახდა შესრულდა", "ክፍያው ተፈጸመ"])
def test_words_with_vowel_signs_stay_whole(text):
    assert len(terms.of(text)) == 2


def test_stop_words_and_punctuation_are_no_terms():
    assert terms.of('what is the "*" of it? ___') == []


def test_any_text_gives_short_terms_without_spaces():
    rng = random.Random(2)
    text = ""
    for _ in range(20_000):
        ascii_code = rng.randrange(128)
        any_code = rng.randrange(0x3100)
        text += chr(rng.choice([ascii_code, any_code]))
    for term in terms.of(text + "a" * 9999):
        assert term.split() == [term]
        assert len(term) <= terms.LONGEST_TERM
