import os
from pathlib import Path

import pytest

from silly_memory.cli import shared
from tests.support import files_holding, git

NPM, PNPM = "We use npm for packages", "We switched from npm to pnpm for packages"


def test_add_reports_stored_repeated_and_replaced(agent, cli):
    results = [cli("add", text, "--json").json for text in (NPM, NPM.lower())]
    results.append(cli("add", PNPM, "--replaces", results[0]["id"], "--json").json)
    assert [result["status"] for result in results] == ["stored", "repeated", "replaced"]
    assert results[2]["replaced"] == [results[0]["id"]]
    assert [hit["text"] for hit in cli("recall", "packages", "--json").json] == [PNPM]
    assert NPM in cli("inspect", results[2]["id"]).out


@pytest.mark.parametrize(
    ("kind", "file"), [("convention", "conventions.md"), ("milestone", "progress.md"), ("decision", "domainContext.md")]
)
def test_a_fact_is_routed_by_kind(agent, cli, project, kind, file):
    assert cli("add", "Tea is at four", "--kind", kind, "--json").json["file"] == file
    assert f"#explicit #{kind}: Tea is at four ^" in Path(project.store.file("memory-bank", file)).read_text()


@pytest.mark.parametrize(
    "text",
    [
        "[x] done",
        "#tag: text",
        "ends like an id ^abc123",
        "$(touch x) `y` <b>",
        "a; source: b",
        "- - -x",
        "[2020-01-01] then",
    ],
)
def test_text_comes_back_word_for_word(agent, cli, text):
    agent.add(text)
    cli("reindex")
    assert agent.facts() == [text]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" ", "empty"), ("<private>x", "private"), ("word " * 500, "2,000 characters"), ("x" * 200_000, "2,000")],
    ids=range(4),
)
def test_text_that_cannot_be_a_fact_is_refused_by_cause(agent, cli, text, cause):
    result = cli("add", "-", stdin=text, check=False)
    assert (result.code, cause in result.err, agent.facts("all")) == (1, True, [])


def test_lines_as_people_save_them(agent, cli, user_home):
    text = f"\ufeff# Facts\r\n\r\n- {NPM}\r\n2. {PNPM}\r\n<private>\r\nwombat\r\n</private>\r\n* {NPM}\r\n"
    assert cli("add", "--lines", "-", stdin=text).out == "stored 2, repeated 1\n"
    assert (agent.facts(), files_holding(user_home, "wombat")) == ([NPM, PNPM], [])


def test_one_bad_line_stops_the_batch(agent, cli):
    assert "nothing was stored" in cli("add", "--lines", "-", stdin="Fine\n" + "word " * 500, check=False).err
    assert agent.facts() == []


def test_replace_and_restore(agent, cli):
    old = agent.add("Tea is at four", "--scope", "global")
    agent.add("We have no breaks", "--replaces", old)
    assert [(fact["text"], fact["scope"]) for fact in agent.listed()] == [("We have no breaks", "global")]
    cli("restore", old)
    assert "Tea is at four" in agent.rule.read_text()
    assert "already active" in cli("restore", old, check=False).err


def test_edit_keeps_the_id_and_the_old_wording(agent, cli):
    fact_id, other = agent.add("Tea is at four"), agent.add("The wifi is slow")
    assert cli("edit", fact_id, "Tea is at five", "--json").json["id"] == fact_id
    assert agent.facts("replaced") == ["Tea is at four"]
    assert f"{other} already says that" in cli("edit", fact_id, "the wifi is slow", check=False).err


def test_a_line_number_works_as_an_id(agent, cli):
    fact_id = agent.add("Tea is at four")
    found = cli("meminspect", "domainContext.md:3", "--json").json
    assert (found["id"], found["line_no"], found["content"]) == (fact_id, 3, "Tea is at four")


def test_in_a_read_only_home_add_says_why_it_did_not_save(agent, cli, monkeypatch):
    def refuse(*_):
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr(os, "open", refuse)
    result = cli("add", "Tea is at four", check=False)
    assert (result.code, "not saved" in result.err, "read-only" in result.err) == (1, True, True)


def test_lines_are_read_as_markdown(agent, cli):
    text = "#### Notes\n```sh\n- [ ] Ship it — owner: Omar\n- [x] Tag it\n* [2026-01-02] #decision: Use tabs ^abc123\n"
    cli("add", "--lines", "-", stdin=text)
    found = {fact["text"]: fact for fact in agent.listed("all")}
    assert {text: (fact["kind"], fact["status"]) for text, fact in found.items()} == {
        "Ship it": ("action-item", "active"),
        "Tag it": ("action-item", "done"),
        "Use tabs": ("decision", "active"),
    }
    assert found["Use tabs"]["date"] == "2026-01-02"


def test_options_may_stand_between_the_words(agent, cli):
    added = cli("add", "I", "--scope", "global", "like", "--json", "tea").json
    assert (added["text"], added["scope"]) == ("I like tea", "global")
    assert cli("add", "use", "--force", check=False).code == 2


def test_composed_and_decomposed_accents_are_one_fact(agent, cli):
    assert cli("add", "--lines", "-", stdin="Zo\u00eb is away\nZoe\u0308 is away").out == "stored 1, repeated 1\n"


@pytest.mark.parametrize(("text", "kind"), [("Invoicing shipped on Tuesday", "fact"), ("Standup is on Monday", "fact")])
def test_a_weekday_alone_makes_neither_a_task_nor_a_person(agent, cli, text, kind):
    assert cli("add", text, "--json").json["kind"] == kind


def test_several_facts_are_archived_or_deleted_at_once(agent, cli):
    first, second, third = (agent.add(text) for text in ("Tea is green", "Demos are on Friday", "Logs are in UTC"))
    assert [fact["status"] for fact in cli("archive", first, second, first, "--json").json] == ["archived"] * 2
    assert agent.facts() == ["Logs are in UTC"]
    assert cli("delete", first, third, "--dry-run", "--json").json["ids"] == [first, third]
    assert cli("delete", first, third, first, "--confirm", "--json").json["ids"] == [first, third]
    assert agent.facts("all") == ["Demos are on Friday"]


@pytest.mark.parametrize("words", [["archive"], ["delete", "--confirm"]])
def test_one_wrong_id_among_several_changes_nothing(agent, cli, words):
    assert cli(*words, agent.add("Tea is green"), "zzzzzz", check=False).code == 1
    assert agent.facts() == ["Tea is green"]


def test_editing_a_replaced_fact_says_that_no_session_is_told_it(agent, cli):
    old = agent.add("Demos are on Friday")
    new = agent.add("Demos are on Monday", "--replaces", old)
    assert f"replaced by {new}" in cli("edit", old, "Demos were on Friday").err
    assert cli("edit", new, "Demos are on Tuesday").err == ""


def test_a_team_fact_is_known_to_every_command_that_reads_and_refused_by_those_that_write(agent, cli):
    (agent.root / "TEAM-MEMORY.md").write_text("# Team\n\n- Refunds need two approvals\n")
    (hit,) = cli("recall", "refunds", "--json").json
    inspected = cli("inspect", hit["id"], "--json").json
    assert (inspected["path"], inspected["line_no"]) == (str(agent.root / "TEAM-MEMORY.md"), 3)
    assert cli("graph", "connected", hit["id"], "--json").json["nodes"][0]["id"] == hit["id"]
    assert cli("get", hit["id"], "--json").json["text"] == "Refunds need two approvals"
    for words in (["pin"], ["archive"], ["graduate"], ["delete", "--confirm"]):
        assert "TEAM-MEMORY.md; change it there" in cli(*words, hit["id"], check=False).err


def test_add_names_look_alikes_and_retires_only_what_it_is_told_to(agent, cli):
    olds = [agent.add(f"Staging listens on port {port}", "--in", "api", "--rule") for port in (80, 81)]
    agent.add("The office wifi is slow")
    added = cli("add", "--json", "Staging listens on port 90").json
    assert (sorted(fact["id"] for fact in added["similar"]), len(agent.facts())) == (sorted(olds), 4)
    said = cli("add", "Staging is on 91", "--replaces", olds[0], "--replaces", olds[1]).out
    assert [(fact["folder"], fact["rule"]) for fact in agent.listed() if "91" in fact["text"]] == [("api", True)]
    for command in said.partition("To undo: ")[2].splitlines()[0].split("; "):
        cli(*command.split()[1:])
    assert sorted(fact["id"] for fact in agent.listed() if fact["folder"]) == sorted(olds)


def test_on_a_terminal_add_asks_about_each_look_alike(agent, cli, monkeypatch):
    agent.add("Staging listens on port 80")
    monkeypatch.setattr(shared, "is_terminal", lambda: True)
    assert "Does it replace" in cli("add", "Staging listens on port 90", stdin="y\n").err
    assert agent.facts() == ["Staging listens on port 90"]


@pytest.mark.parametrize("marks", ["--in ../x", "--until someday", "--before a;b", "--in api --scope global"])
def test_a_mark_that_cannot_hold_is_refused(agent, cli, marks):
    assert (cli("add", "Logs are UTC", *marks.split(), check=False).code, agent.facts("all")) == (2, [])


def test_words_that_look_like_marks_stay_words(agent):
    agent.add("Run the check — before: git push")
    assert [(fact["text"], fact["before"]) for fact in agent.listed()] == [("Run the check - before: git push", None)]


def test_the_receipt_gives_the_marks_and_the_folder_of_a_look_alike(agent):
    agent.cli("add", "--in", "api", "The dev server listens on port 4000")
    receipt = agent.cli("add", "--in", "web", "--rule", "--until", "2020-01-01", "Use port 4000 for the dev server").out
    assert "(workspace, rule, in web, until 2020-01-01, " in receipt
    assert "That day has passed" in receipt
    assert "listens on port 4000 (in api)" in receipt


def test_a_replacement_on_a_branch_says_so_wherever_it_is_shown(agent):
    git(agent.root, "commit", "-q", "--allow-empty", "-m", "Start")
    old = agent.add("Jobs queue in Redis")
    git(agent.root, "checkout", "-q", "-b", "spike")
    mark = "only on branch spike unless merged"
    assert mark in agent.cli("add", "--replaces", old, "Jobs queue in Kafka").out
    git(agent.root, "checkout", "-q", "main")
    (hit,) = agent.cli("recall", "jobs", "--json").json
    assert (hit["branch"], hit["replaced"]) == ("spike", ["Jobs queue in Redis"])
    assert "[on other branches: Jobs queue in Redis]" in agent.cli("recall", "jobs").out
    assert [mark in agent.cli(*words).out for words in (["list"], ["get", hit["id"]])] == [True, True]
