import json
import re
import webbrowser
from pathlib import Path

import pytest

from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import Fact
from silly_memory.system.permissions import has_mode
from tests.support import files_holding
from tests.view.texts import MARKUP, PROMPT


def test_the_page_is_private_holds_text_as_data_and_is_not_opened_with_out(cli, stocked, tmp_path, monkeypatch):
    monkeypatch.setattr(webbrowser, "open", pytest.fail)
    path = Path(cli("view", "--out", tmp_path / "new" / "page.html").out.strip())
    page = path.read_text()
    assert has_mode(path, 0o600)
    assert "default-src 'none'" in page
    data = re.search(r'type="application/json">(.*)</script>', page)[1]
    assert "<" not in data
    assert MARKUP in [fact["text"] for fact in json.loads(data)["facts"]]


def test_without_out_it_is_opened_from_the_store_and_delete_reaches_it(cli, project, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    cli("add", "the door code is in the blue drawer")
    result = cli("view")
    assert opened == [Path(project.store.file("view.html")).as_uri()]
    assert "open the file yourself" in result.err
    cli("delete", cli("list", "--json").json[0]["id"], "--confirm")
    assert files_holding(project.home.path, "blue drawer") == []


def test_a_folder_is_no_place_for_the_page(cli, project, tmp_path):
    assert cli("view", "--out", tmp_path, check=False).code == 2


def test_markup_shows_as_text_in_every_view(stocked, show):
    page = show()
    assert MARKUP in page.texts("#rows .text")
    page.press("/", *"escape", "Enter", "g", "2", "3", "5", "6", "7")
    assert page.value("document.images.length") == 0


def test_search_ignores_accents_and_is_never_a_pattern(stocked, show):
    page = show()
    page.press("/", *"zoe BILL")
    assert (page.texts("#rows .text"), page.texts("#rows mark")) == (["Zoë owns billing_worker"], ["bill"])
    page.press(*" (*")
    assert page.texts("#found") == ["0 facts"]


def test_a_filter_says_what_it_hides(stocked, show):
    page = show()
    page.press("/", *"redis")
    assert page.texts("#found") == ["0 facts; the filters hide 1 more"]
    page.value('($("status").value = "replaced", $("status").dispatchEvent(new Event("input", {bubbles: true})))')
    assert page.texts("#rows .text") == ["billing_worker reads from Redis"]


def test_keys_lead_to_a_facts_source_and_to_what_it_replaced(stocked, show):
    page = show()
    page.press("j")
    assert page.texts("#detail blockquote") == [PROMPT]
    page.press("ArrowDown")
    assert page.texts("#detail .statement") == ["billing_worker reads from Kafka"]
    assert page.texts("#detail .row")[0] == "billing_worker reads from Rediswas replaced by this"
    page.press("Enter")
    assert page.value("document.activeElement.id") == "detail"
    page.press("Escape", "k")
    assert page.texts("#detail .statement") == ["Zoë owns billing_worker"]


def test_tasks_sessions_and_the_pack(stocked, show):
    page = show()
    page.press("2")
    assert (page.texts("#tasks h2"), page.texts("#tasks .alert")) == (["Overdue · 1"], ["overdue since 2020-01-01"])
    page.press("3")
    assert page.texts(".session > div:first-child") == ["add the export"]
    assert page.texts(".session .text") == ["Zoë owns billing_worker"]
    page.press("5")
    size = len(page.texts("#pack pre")[0].encode())
    assert page.texts("#pack h2")[0].startswith(f"{size:,} of ")
    assert sum(int(cell.replace(",", "")) for cell in page.texts("#pack td:nth-child(2)")) == size


@pytest.mark.parametrize(("scheme", "dark"), [("light", False), ("dark", True)])
def test_the_theme_follows_the_system_until_it_is_switched(scheme, dark, show):
    page, is_dark = show(scheme=scheme), "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128"
    assert page.value(is_dark) is dark
    page.press("t")
    assert page.value(is_dark) is not dark


@pytest.mark.parametrize("place", ["", "#constructor/%/%"])
def test_an_empty_memory_explains_itself(place, show):
    page = show(place, width=380)
    page.press("2", "3", "4", "5", "6", "7", "1", "j", "Escape")
    assert "Nothing is stored yet" in page.texts("#found")[0]
    assert "Choose a fact" not in page.value("panel.textContent")
    assert page.value("document.documentElement.scrollWidth") == 380


def test_thousands_of_facts_are_drawn_a_page_at_a_time(project, show):
    texts = [f"rule {n} applies to job_{n % 300} in Postgres" for n in range(2000)]
    Bank(project.store).change(lambda edit: [edit.add(Fact(text=text)) for text in texts])
    page = show()
    assert len(page.texts("#rows .row")) == 100
    page.value('$("views").scrollTop = 1e6')
    page.value("0")
    assert len(page.texts("#rows .row")) == 200
    page.press("4")
    assert len(page.texts(".node")) == 32
