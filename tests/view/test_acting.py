"""The page leads to action, and tells the truth about where a fact came from."""

import re
import shlex
import time

import pytest

from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import DAY, TASK, Fact
from silly_memory.store.log import events, helped
from tests.view.texts import MARKUP

NOW = time.time()
HIGHLIGHTED = """[...document.querySelectorAll("#rows .entry")]
    .filter((entry) => getComputedStyle(entry).backgroundColor === "rgb(233, 239, 252)")
    .map((entry) => entry.firstChild.dataset.pick)"""


def offered(page):
    return page.value('[...document.querySelectorAll(".command")].map((node) => node.dataset.action)')


@pytest.fixture
def run_copied(cli, monkeypatch, tmp_path):
    """Runs what the page offers, as a shell would read it, from a folder outside the project."""

    def run(page, action):
        (text,) = page.texts(f'.command[data-action^="{action}"] code')
        with monkeypatch.context() as patch:
            patch.chdir(tmp_path)
            for line in text.splitlines():
                cli(*shlex.split(line)[1:])

    return run


@pytest.mark.parametrize(
    ("fields", "actions", "after"),
    [
        ({}, ["Archive", "Correct", "Pin", "Delete for good"], "archived"),
        ({"status": "candidate"}, ["Accept", "Correct", "Archive", "Delete for good"], "active"),
        ({"status": "archived"}, ["Restore", "Delete for good"], "active"),
        ({"kind": TASK}, ["Finish", "Correct", "Pin", "Archive", "Delete for good"], "done"),
        ({"kind": TASK, "status": "done"}, ["Reopen", "Correct", "Archive", "Delete for good"], "active"),
    ],
)
def test_each_fact_offers_the_commands_that_fit_it(agent, store_all, show, run_copied, fields, actions, after):
    (fact,) = store_all(Fact(text="Send the report", **fields))
    page = show(f"#facts/{fact.id}")
    assert sorted(offered(page)) == sorted(actions)
    run_copied(page, actions[0])
    assert agent.facts(after) == ["Send the report"]


@pytest.mark.parametrize("text", [MARKUP, '--force isn\'t allowed; `rm -rf $HOME` && "no"'])
def test_a_facts_text_stays_text_in_the_command_that_corrects_it(agent, show, run_copied, text):
    page = show(f"#facts/{agent.add(text)}")
    assert shlex.split(page.texts('[data-action="Correct"] code')[0])[-1] == text
    run_copied(page, "Correct")
    assert agent.facts("all") == [text]


def test_several_facts_are_picked_and_changed_at_once(agent, store_all, show, run_copied):
    store_all(*(Fact(text=f"Rule {name}", created=NOW - age) for age, name in enumerate("abc")))
    page = show()
    page.press("j", "x")
    page.click(".entry:last-child input")
    assert page.texts("#detail .statement") == ["2 facts picked"]
    run_copied(page, "Pin")
    assert sorted(fact["text"] for fact in agent.listed() if fact["pinned"]) == ["Rule a", "Rule c"]
    run_copied(page, "Delete")
    assert agent.facts("all") == ["Rule b"]


def test_copy_takes_the_whole_command(agent, show):
    page = show(f"#facts/{agent.add('Tea is at four')}")
    page.click('[data-action="Archive"] button')
    page.wait_for("document.querySelector('[data-action=Archive] button').textContent !== 'Copy'")
    assert [page.value("getSelection().toString()")] == page.texts('[data-action="Archive"] code')


def test_a_team_fact_names_its_file_and_offers_no_command(agent, show):
    (agent.root / "TEAM-MEMORY.md").write_text("- Refunds need two approvals\n")
    page = show()
    page.press("j")
    assert offered(page) == []
    assert str(agent.root / "TEAM-MEMORY.md") in page.texts("#detail code")


@pytest.fixture
def rivals(project, store_all):
    """Friday conflicts with each of the other two, though its own record names only Tuesday."""
    ages = {"Friday": 40, "Monday": 30, "Tuesday": 20}
    friday, monday, tuesday = store_all(*(Fact(text=f"Demos: {day}", created=NOW - ages[day] * DAY) for day in ages))
    flags = [(friday, tuesday), (monday, friday), (tuesday, friday)]
    Bank(project.store).change(lambda edit: [edit.update(a, "conflict", conflict=b.id) for a, b in flags])
    return friday, monday, tuesday


def test_review_shows_what_the_command_lists(cli, rivals, store_all, show):
    store_all(
        Fact(text="Maybe use tabs", status="candidate", origin="proposed"),
        Fact(text="No code yet", origin="learned", created=NOW - 60 * DAY),
        Fact(text="The staging database is refreshed every night", created=NOW - 50 * DAY),
        Fact(text="The staging database is refreshed every week", created=NOW - DAY),
    )
    page = show()
    assert page.texts("#summary a") == ["To review: 4", "Learned this week: 1"]
    page.click("#summary a")
    assert page.texts("#review h2") == ["Candidates · 1", "Conflicts · 2", "Much alike · 1"]
    shown = page.value('[...document.querySelectorAll("#review .row")].map((row) => row.dataset.id)')
    assert shown == re.findall(r"\[(\w{6})\]", cli("review", "--list").out)


@pytest.mark.parametrize("kept", [1, 2])
def test_keep_both_settles_its_own_pair_alone(cli, rivals, show, kept):
    page = show("#review")
    commands = page.texts('#review [data-action="Keep both"] code')
    (command,) = [text for text in commands if rivals[kept].id in text]
    cli(*shlex.split(command)[1:])
    assert show("#review").texts(".pair .text") == [rivals[0].text, rivals[3 - kept].text]


def test_the_panel_acts_on_the_highlighted_rows_alone(store_all, show):
    task, other = store_all(Fact(text="Send the report", kind=TASK), Fact(text="Tea is at four"))
    page = show("#tasks")
    page.click("#tasks input")
    page.press("1")
    page.click("#rows .row", "Tea")
    assert page.texts('[data-action^="Delete"] code')[0].endswith(f"--confirm {other.id}")
    assert page.value("picked.size") == 0
    page.click(f'[data-pick="{task.id}"]')
    assert page.texts('[data-action^="Delete"] code')[0].endswith(f"--confirm {task.id}")
    assert page.value(HIGHLIGHTED) == [task.id]
    page.click("#rows .row", "Tea")
    assert page.texts('[data-action^="Delete"] code')[0].endswith(f"--confirm {other.id}")
    assert page.value(HIGHLIGHTED) == [other.id]
    page.click("#ticks button")
    assert page.texts("#detail li") == [task.text]


def test_pinning_a_task_that_was_left_out_puts_it_in_the_pack(store_all, show, run_copied):
    store_all(*(Fact(text=f"Task {n} " + "is rather long " * 9, kind=TASK, created=NOW - n) for n in range(90)))
    page = show("#pack")
    page.click("#pack .row")
    (text,) = page.texts("#detail .statement")
    run_copied(page, "Pin")
    assert text in show("#pack").texts("#pack pre bdi")


def test_a_habit_shows_its_guard_and_the_prompts_behind_it(project, store_all, show):
    said = [events.new("prompt", "codex", f"s{n}", text=text) for n, text in enumerate(["as a draft", MARKUP])]
    store_all(Fact(text="Tea is at four"))
    events.keep(project.store, said)
    evidence = " ".join([*(event["id"] for event in said), "expired"])
    store_all(Fact(text="Open drafts", tags="rule habit", tail=" — before: gh pr create", evidence=evidence))
    page = show()
    page.click("#summary button", "Rules: 1")
    assert page.texts("#rows .text, #rows .badge") == ["Open drafts", "habit", "guard"]
    page.click("#rows .row")
    assert page.texts("#detail blockquote") == ["as a draft", MARKUP]
    assert "History no longer holds 1 prompt that showed it." in page.texts("#detail .quiet")
    assert "that command is held back" in page.texts("#detail .condition")[1]


@pytest.mark.parametrize(
    ("mark", "label"),
    [
        ("in: packages/api", "only in packages/api"),
        ("until: 2999-01-01", "until 2999-01-01"),
        ("until: 2020-01-01", "ended 2020-01-01"),
        ("branch: spike", "on branch spike"),
        ("before: *.sql", "before *.sql"),
    ],
)
def test_a_row_says_where_and_when_its_fact_holds(store_all, show, mark, label):
    (fact,) = store_all(Fact(text="The port is 4000", tail=f" — {mark}"))
    page = show(f"#facts/{fact.id}")
    assert label in page.texts("#rows .meta > span")
    assert mark.split()[-1] in page.texts("#detail .condition")[-1]


def test_the_week_says_what_status_says(cli, project, show):
    cli("add", "Tea is at four")
    helped.add(project.store, "told", 12, 900)
    page = show("#week")
    lines = page.texts("#week li")
    assert len(lines) == 3
    assert all(line in cli("status").out for line in lines)
    assert page.texts("#week .text") == ["Tea is at four"]


def test_the_pack_lists_the_facts_that_it_left_out(store_all, show):
    store_all(*(Fact(text=f"Rule {n} " + "is rather long " * 20, created=NOW) for n in range(60)))
    page = show("#pack")
    page.click("#pack .more")
    left_out, told = page.texts("#pack .row .text"), page.texts("#pack pre bdi")
    assert left_out and told
    assert len({*left_out, *told}) == len(left_out) + len(told) == 60


def test_a_rewording_is_credited_to_the_user_and_the_prompt_to_the_old_words(agent, cli, show):
    agent.say("remember that demos are on Friday")
    (fact,) = agent.listed()
    cli("edit", fact["id"], "Demos are on Monday")
    page = show(f"#facts/{fact['id']}")
    assert page.texts("#detail .origin")[0].startswith("Reworded by you on ")
    assert "Its first wording came from this prompt" in page.texts("#detail .quiet")
    assert page.texts("#detail dl:last-of-type dd") == ["Stored", "Reworded by you"]
    page.click("#detail .row", "Friday")
    assert page.texts("#detail .origin")[0].startswith("An earlier wording")
    assert page.texts("#detail blockquote") == ["remember that demos are on Friday"]
    assert "First said" in cli("inspect", fact["id"]).out


def test_a_note_shows_its_prompt_and_reply_and_each_holds_the_point(agent, show):
    trace = "".join(f"  File app_{n}.py, line {n}, in handle\n" for n in range(40))
    agent.prompt(f"{trace}The chat hangs behind the proxy, why?\n{trace}")
    agent.fire("Stop", last_assistant_message=f"{trace}\nMemory note: The proxy buffers the chat.")
    agent.cli("process")
    prompt, reply = show(f"#facts/{agent.listed()[0]['id']}").texts("#detail blockquote")
    assert "The chat hangs behind the proxy" in prompt
    assert "Memory note: The proxy buffers the chat." in reply
    assert max(len(prompt), len(reply)) < 610


def test_sessions_go_past_200_are_searched_and_are_linked_from_their_facts(agent, project, show):
    said = [(f"s{n}", f"please rename the module number{n}", n) for n in range(230)]
    said += [("s3", "now look at the pangolin build", 3.01), ("s0", "remember that demos are on Friday", 0.01)]
    made = [events.new("prompt", "codex", name, text=text, at=NOW - (300 - age) * DAY) for name, text, age in said]
    events.append(project.store, sorted(made, key=lambda event: event["at"]))
    agent.cli("process")
    page = show("#sessions")
    assert page.texts("#sessions-found")[0].startswith("230 sessions")
    page.press("/", *"pangolin")
    assert page.texts(".session > div:first-child") == ["please rename the module number3"]
    page.press("Escape", "1", "j")
    page.click("#detail a[href^='#sessions']")
    assert page.texts(".session.named .text") == ["demos are on Friday"]
    assert page.value('document.querySelector(".named").getBoundingClientRect().top < innerHeight')


def test_a_task_falls_due_by_the_readers_clock(cli, show):
    cli("tasks", "add", "Renew the certificate", "--due", time.strftime("%Y-%m-%d", time.localtime(NOW + 2 * DAY)))
    page = show("#tasks")
    assert page.texts("#tasks h2") == ["Open · 1"]
    assert [text.split()[0] for text in page.texts("#tasks .meta span")][1:3] == ["added", "due"]
    page.value("void (Date = class extends Date { constructor(at) { super(at ?? Date.now() + 5 * 86400000) } })")
    page.press("1", "2")
    assert page.texts("#tasks h2") == ["Overdue · 1"]
