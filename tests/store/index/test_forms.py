import pytest

from silly_memory.store import lookup
from silly_memory.store.index import forms, terms
from tests.recall.support import remember

PAIRS = [
    ("Rechnung", "Rechnungen"),
    ("Migration", "Migrationen"),
    ("fattura", "fatture"),
    ("faktura", "fakturze"),
    ("fatura", "faturalar"),
    ("lasku", "laskujen"),
    ("миграция", "миграции"),
    ("база", "базы"),
    ("тест", "тестами"),
    ("τιμολόγιο", "τιμολόγια"),
    ("نشر", "النشر"),
    ("الفاتورة", "للفاتورة"),
    ("שרת", "השרתים"),
    ("भुगतान", "भुगतानों"),
]


@pytest.fixture(params=["fts5", "python"])
def engine(request, monkeypatch):
    monkeypatch.setenv("SILLY_MEMORY_KEYWORDS", request.param)


@pytest.mark.parametrize("pairs", [PAIRS, [pair[::-1] for pair in PAIRS]])
def test_each_word_finds_its_other_form_and_no_other(engine, project, pairs):
    remember(project.store, *(f"{held} 7" for _, held in pairs))
    searches = [index.search for index in lookup.indexes(project)]
    for asked, held in pairs:
        (term,) = terms.of(asked)
        assert forms.of([term], searches) == {term: terms.of(held)}


@pytest.mark.parametrize(
    ("asked", "held"), [("Redis", "redirect"), ("api", "apis2"), ("E4102", "E4103"), ("部署", "部分")]
)
def test_names_and_codes_have_no_other_forms(project, asked, held):
    remember(project.store, held)
    found = forms.of(terms.of(asked), [index.search for index in lookup.indexes(project)])
    assert not any(found.values())
