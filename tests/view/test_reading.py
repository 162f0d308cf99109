"""The page can be read and moved through: the graph, other scripts, the keyboard and narrow windows."""

import itertools

import pytest

from silly_memory.store.fact import TASK, Fact

ARABIC = ["يجب استخدام pnpm في هذا المشروع وليس npm", "pnpm هو مدير الحزم في هذا المشروع"]
BOXES = '[...document.querySelectorAll(".node")].map((node) => node.getBoundingClientRect().toJSON())'
LINES_BEHIND_NODES = """[...document.querySelectorAll(".canvas path")].filter((line) => {
    const points = [...Array(49).keys()].map((step) => line.getPointAtLength(line.getTotalLength() * (step + 1) / 50));
    const covers = (node, { x, y }) => x > node.offsetLeft + 1 && x < node.offsetLeft + node.offsetWidth - 1
        && y > node.offsetTop && y < node.offsetTop + node.offsetHeight;
    return [...document.querySelectorAll(".node")].some((node) => points.some((point) => covers(node, point)));
}).length"""
BROKEN_WORDS = """[...document.querySelectorAll(".node .text")].flatMap((label) => [...label.childNodes])
    .flatMap((part) => [...part.textContent.matchAll(/[a-z]+/gi)].filter((word) => {
        const range = new Range();
        range.setStart(part, word.index);
        range.setEnd(part, word.index + word[0].length);
        return range.getClientRects().length > 1;
    }))"""


@pytest.fixture
def many(store_all):
    return store_all(
        *(
            Fact(text=f"Job {n} writes its rows to Postgres before the nightly export begins", created=n + 1)
            for n in range(130)
        )
    )


@pytest.mark.parametrize("width", [1200, 380])
def test_the_graphs_labels_are_whole_apart_and_as_large_in_a_narrow_window(many, show, width):
    page = show("#graph/name/Postgres", width=width)
    assert set(page.texts(".card")) <= {fact.text for fact in many}
    assert page.value(
        '[...document.querySelectorAll(".node .text")].every((n) => n.scrollHeight <= n.clientHeight + 1)'
    )
    assert page.value('getComputedStyle(document.querySelector(".card")).fontSize') == "13px"
    boxes = page.value(BOXES)
    assert len(boxes) == 14
    assert all(box["left"] >= 0 and box["right"] <= width for box in boxes)
    for one, other in itertools.combinations(boxes, 2):
        beside = one["right"] <= other["left"] or other["right"] <= one["left"]
        assert beside or one["bottom"] <= other["top"] or other["bottom"] <= one["top"]


@pytest.mark.parametrize("width", [1200, 380])
@pytest.mark.parametrize("start", ["", "/name/Priya%20Sharma", "/{}"])
def test_no_line_passes_behind_a_node_and_no_word_is_broken(store_all, show, width, start):
    people, files = (
        ["Priya Sharma", "Omar Haddad", "Konstantin"],
        ["billing/invoice_reconciliation.py", "getUserProfile"],
    )
    texts = [f"Ask {people[n % 3]} about {files[n % 2]} and job_{n % 5} in case {n}" for n in range(20)]
    facts = store_all(*(Fact(text=text) for text in texts))
    page = show("#graph" + start.format(facts[0].id), width=width)
    assert "Priya Sharma" in page.texts(".name .text")
    assert len(page.texts(".canvas path[d]")) > 5
    assert page.value(LINES_BEHIND_NODES) == 0
    assert page.value(BROKEN_WORDS) == []


@pytest.mark.parametrize("keys", [("j", "g"), ("5", "j")])
def test_enter_reaches_the_panel_from_the_graph_and_the_pack(agent, show, keys):
    agent.add("Tea is at four")
    page = show()
    page.press(*keys, "Enter")
    assert page.value("document.activeElement.id") == "detail"
    page.press("Escape")
    assert page.value("document.activeElement.dataset.id === route.fact.id")


def test_in_a_narrow_window_the_panel_opens_under_its_row_and_a_search_closes_it(many, show):
    page = show(width=380)
    for text in ("Job 128 ", "Job 127 "):
        page.click("#rows .row", text)
        row = page.value('document.querySelector(".row[aria-current]").getBoundingClientRect().toJSON()')
        assert 0 < row["top"] < row["bottom"] <= page.value("panel.getBoundingClientRect().top") < row["bottom"] + 20
    assert page.value('$("views").getBoundingClientRect().bottom === innerHeight')
    page.press("/", "5")
    assert page.value("panel.offsetHeight") == 0


def test_the_graph_zooms_has_a_key_and_is_walked_by_mouse_and_keyboard(many, show):
    page = show("#graph/name/Postgres")
    assert page.texts(".key .kind") == ["fact"]
    page.press("-", "-")
    assert len(page.value(BOXES)) > 20
    page.press("+", "+", "j")
    first = page.value("document.activeElement.textContent")
    page.press("ArrowDown")
    second = page.value("document.activeElement.textContent")
    page.press("Enter")
    assert page.texts("#detail .statement") == page.texts(".node[aria-current]") == [second] != [first]
    page.click(".node.name .text")
    assert page.value("location.hash") == "#graph/name/Postgres"


@pytest.mark.parametrize("owner", ["Omar", "omar", "عمر"])
def test_a_person_is_looked_up_and_linked_to_the_task_that_they_own(store_all, show, owner):
    store_all(
        Fact(text="Send the report", kind=TASK, tail=f" — owner: {owner}"), Fact(text="Zoë reviewed the importer")
    )
    page = show("#graph")
    page.press("/", *owner[:3], "Enter")
    assert (page.texts(".name .text"), page.texts(".card")) == ([owner], ["Send the report"])
    assert len(page.texts(".canvas path")) == 1
    page.press("/", *"zoe", "Enter")
    assert page.texts(".card") == ["Zoë reviewed the importer"]


@pytest.mark.parametrize("text", ARABIC)
def test_arabic_runs_from_right_to_left_everywhere(agent, show, text):
    page = show(f"#facts/{agent.add(text)}")
    for keys, selector in [("1", "#rows .text"), ("j", ".statement"), ("g", ".card .text"), ("5", "#pack bdi")]:
        page.press(keys)
        assert page.value(f"getComputedStyle(document.querySelector({selector!r})).direction") == "rtl", selector


def test_stepping_goes_on_past_the_rows_that_are_drawn(many, show):
    page = show(f"#facts/{many[-100].id}")
    page.press("j", "ArrowDown")
    assert page.texts("#detail .statement") == [many[-102].text]


def test_the_pack_scrolls_by_keyboard(many, show):
    page = show()
    page.press("5", "ArrowDown")
    page.wait_for('$("views").scrollTop > 0')


def test_escape_leaves_the_search_box_and_keeps_the_search(many, show):
    page = show()
    page.press("/", *"job 12", "Escape")
    assert page.value('[document.activeElement.id, $("search").value]') == ["views", "job 12"]


@pytest.mark.parametrize("close", [lambda page: page.click(".close"), lambda page: page.press("Escape")])
def test_the_panel_closes_in_a_narrow_window(many, show, close):
    page = show(f"#facts/{many[-1].id}", width=380)
    assert page.value('$("detail").offsetHeight') > 0
    close(page)
    assert page.value('$("detail").offsetHeight') == 0


def test_back_returns_to_the_place_and_a_reload_keeps_the_search_and_theme(many, show):
    page = show()
    page.press("t", "/", *"postgres", "Escape")
    page.value('document.querySelector("#rows .more").scrollIntoView()')  # which shows the rest by itself
    page.wait_for('document.querySelector("#rows .more").hidden')
    page.click("#rows .row", "Job 5 ")
    scrolled = page.value('$("views").scrollTop')
    page.press("3")
    page.value("history.back()")
    page.wait_for('!$("facts").hidden')
    place = '[$("views").scrollTop, $("search").value, document.documentElement.dataset.theme, route.fact.text]'
    assert page.value(place) == [scrolled, "postgres", "dark", many[5].text]
    page.reload()
    assert page.value(place) == [scrolled, "postgres", "dark", many[5].text]


def test_a_long_fact_leaves_its_source_in_sight(agent, show):
    agent.say("remember that " + "the importer retries slowly and " * 60)
    page = show(f"#facts/{agent.listed()[0]['id']}")
    assert page.value('document.querySelector("#detail blockquote").getBoundingClientRect().top < innerHeight / 2')
    assert "Stronger facts come first in the pack" in page.texts("#detail dd")[0]
