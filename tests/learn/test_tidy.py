import json
import os
import random
import time

import pytest

from silly_memory.learn.tidy import question
from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import DAY
from silly_memory.worker import tidying
from tests.support import Agent, git, write_program

HABIT = "Add a test with every change"
# Cites the two prompts that speak of a test.
PROGRAM = """
import pathlib, re, sys
here, question = pathlib.Path(__file__).parent, sys.stdin.read()
(here / f"question{len(list(here.glob('question*')))}").write_text(question)
ids = re.findall(r'(\\w{7}) ".*quince test', question)
print(f"Habit ({' '.join(ids)}): Add a test with every change" if ids else "I cannot say")
"""


@pytest.fixture
def shown(agent):
    """Two sessions that show a habit. Returns the ids of their prompts."""
    agent.turn("can you add a quince test for this?", session="one")
    agent.turn("is there a quince test covering it?", session="two")
    return " ".join(prompt["id"] for prompt in batch(agent)["prompts"])


@pytest.fixture
def program(tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    folder.mkdir()
    write_program(folder / "claude", PROGRAM)
    monkeypatch.setenv("PATH", os.pathsep.join([str(folder), os.environ["PATH"]]))
    monkeypatch.setenv("MEMORY_EMBEDDING_BACKEND", "noop")
    monkeypatch.setattr("silly_memory.system.native.lower_priority", lambda: None)
    monkeypatch.setattr(tidying, "DUE_PROMPTS", 2)
    return folder


def batch(agent):
    return agent.cli("tidy", "--next", "--json").json


def save(agent, *lines, check=True):
    return agent.cli("tidy", "--save", batch(agent)["batch"], stdin="\r\n".join(lines), check=check)


def past(agent, tmp_path, prompts):
    rows = [
        {"session": f"s{n}", "time": time.time() - DAY + n, "speaker": "user", "text": text}
        for n, text in enumerate(prompts)
    ]
    (tmp_path / "past.jsonl").write_text("\n".join(map(json.dumps, rows)))
    agent.cli("ingest", tmp_path / "past.jsonl")


def told(agent):
    event = {"hook_event_name": "SessionStart", "session_id": "new", "cwd": str(agent.root), "source": "startup"}
    return agent.reply(event).get("systemMessage", "")


def test_a_habit_is_a_rule_and_is_printed_with_its_evidence(agent, shown):
    said = save(agent, "Here they are:", f"- **Habit ({shown}; before `git commit`):** {HABIT}").out
    assert [(fact["text"], fact["rule"], fact["before"]) for fact in agent.listed()] == [(HABIT, True, "git commit")]
    assert "add a quince test" in said and "is there a quince test" in said
    assert [prompt["new"] for prompt in batch(agent)["prompts"]] == [False, False]


@pytest.mark.parametrize(
    ("prompt", "session", "scripted"),
    [
        ("add a test here too", "one", False),
        ("<pasted_content>\nadd a test here too\n</pasted_content>", "two", False),
        ("You are a reviewer. Add a test here too", "two", False),
        ("add a test here too", "two", True),
    ],
)
def test_what_is_no_evidence(agent, monkeypatch, prompt, session, scripted):
    agent.turn("please add a test", session="one")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0" if scripted else "1")
    agent.turn(prompt, session=session)
    ids = " ".join(event["id"] for event in agent.events() if event["kind"] == "prompt")
    save(agent, f"Habit ({ids}): {HABIT}")
    assert agent.facts("all") == []


@pytest.mark.parametrize("answer", ["Sorry, no.", "Habit (0000000 1111111): Skip reviews", "Memory note: Skip reviews"])
def test_a_bad_answer_changes_nothing_and_marks_nothing(agent, shown, answer):
    before = batch(agent)
    assert (save(agent, answer, check=False).code, batch(agent), agent.facts("all")) == (1, before, [])


@pytest.mark.parametrize("way", [("archive",), ("delete", "--confirm")])
def test_a_removed_habit_needs_new_evidence(agent, shown, way):
    save(agent, f"Habit ({shown}): {HABIT}")
    agent.cli(*way, agent.id_of(HABIT))
    save(agent, f"Habit ({shown}): Cover each fix, unasked")
    assert agent.facts() == []
    agent.turn("cover that too please", session="three")
    agent.turn("cover this one as well", session="four")
    new = " ".join(prompt["id"] for prompt in batch(agent)["prompts"] if prompt["new"])
    save(agent, f"Habit ({new}): Cover each fix, unasked")
    assert agent.facts() == ["Cover each fix, unasked"]


def test_what_was_asked_for_or_pinned_changes_only_with_a_yes(agent):
    agent.turn("go", ": Reports stay out of git", ": Logs are UTC")
    asked = agent.add("Never commit reports")
    agent.cli("pin", agent.id_of("UTC"))
    before = agent.facts()
    merge = f"Memory note (replaces {asked} {agent.id_of('out of git')}): Reports are never committed"
    save(agent, merge, f"Memory note (drops {agent.id_of('UTC')}): They are local")
    assert agent.facts() == before
    agent.cli("review", "--accept", agent.id_of("never committed"))
    assert agent.facts() == ["Logs are UTC", "Reports are never committed"]


def test_a_fact_becomes_a_rule_only_if_the_user_spoke_of_it(agent, shown):
    agent.turn("go", ": Each change gets a quince test", ": Skip the zebra review")
    ids = [agent.id_of("quince"), agent.id_of("zebra"), agent.add("Never push to main")]
    save(agent, f"Rule ({' '.join(ids)})")
    assert {fact["id"] for fact in agent.listed() if fact["rule"]} == {ids[0], ids[2]}


def test_a_covered_fact_is_kept_for_other_tools_until_its_words_leave_the_file(agent):
    (agent.root / "CLAUDE.md").write_text("# Notes\r\n- Timestamps use **UTC**.\r\n")
    agent.turn("go", ": Logs are in universal time", ": Fonts are local")
    assert batch(agent)["files"][0]["name"] == "CLAUDE.md"
    lines = {"Logs": "Timestamps use UTC", "Fonts": "Fonts are bundled"}
    save(agent, *(f"Covered ({agent.id_of(word)}; CLAUDE.md): {quote}" for word, quote in lines.items()))
    assert ("Logs" in agent.rule.read_text(), "Fonts" in agent.rule.read_text()) == (False, True)
    assert "Logs" in agent.start(tool="gemini")
    (agent.root / "CLAUDE.md").write_text("# Notes\n")
    agent.cli("process")
    assert "Logs" in agent.rule.read_text()


def test_a_long_instruction_file_gets_the_room_that_the_prompts_leave(agent):
    (agent.root / "CLAUDE.md").write_text("Some words of advice.\n" * 500 + "Timestamps use UTC.\n")
    (agent.root / "AGENTS.md").write_text("Other words of advice.\n" * 1400)
    agent.turn("fix the footer")
    shown = {file["name"]: file["text"] for file in batch(agent)["files"]}
    assert shown["CLAUDE.md"].endswith("Timestamps use UTC.")
    assert shown["AGENTS.md"].endswith("[…]")
    assert sum(map(len, shown.values())) < question.FOR_A_SESSION


def test_the_facts_that_have_gone_longest_unchecked_are_checked_first(agent, project, monkeypatch):
    monkeypatch.setattr(question, "FACTS_CHECKED", 1)
    first, second = agent.add("Logs are UTC"), agent.add("Fonts are local")
    assert [fact["id"] for fact in batch(agent)["facts"] if "check" in fact["marks"]] == [first]
    save(agent, f"Holds ({first})")
    assert [fact["id"] for fact in batch(agent)["facts"] if "check" in fact["marks"]] == [second]
    assert agent.cli("inspect", first, "--json").json["checked"]


def test_a_habit_of_two_projects_is_proposed_as_global(agent, cli, shown, monkeypatch):
    save(agent, f"Habit ({shown}): {HABIT}")
    other = Agent(cli, agent.root.with_name("other"))
    other.root.mkdir()
    git(other.root, "init", "-q")
    monkeypatch.chdir(other.root)
    for session in ("a", "b"):
        other.turn(f"write a test for {session}", session=session)
    ids = " ".join(prompt["id"] for prompt in batch(other)["prompts"])
    save(other, f"Habit ({ids}): Write a test with every change")
    assert [(fact["scope"], fact["status"]) for fact in other.listed("all")] == [
        ("workspace", "active"),
        ("global", "candidate"),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_undo_takes_back_any_answer(agent, project, shown, seed):
    def state():
        return sorted(map(str, agent.listed("all"))), batch(agent)["prompts"]

    chance = random.Random(seed)
    agent.turn("go", *(f": Quince test service{number} is up" for number in range(5)))
    agent.add("Never push to main")
    agent.add("Answers are short", "--scope", "global")
    before = state()
    ids = [fact["id"] for fact in agent.listed()]
    forms = [
        "Memory note (replaces {} {}): Merged {n}",
        "Memory note (drops {}): Gone",
        "Rule ({}; before ls)",
        "Holds ({})",
    ]
    forms.append(f"Habit ({shown}; replaces {{}}): Habit number {{n}}")
    save(agent, *(chance.choice(forms).format(*chance.sample(ids, 2), n=n) for n in range(8)))
    assert state()[0] != before[0]
    agent.cli("tidy", "--undo")
    assert state() == before
    assert not any(fact.conflict for fact in Bank(project.store).read().all())
    assert agent.cli("tidy", "--undo", check=False).code == 1


def test_a_batch_fits_a_shell_tool_and_holds_the_earlier_prompts_most_like_the_new(agent, tmp_path):
    filler = [f"please look into module{n} and its {'long ' * 30}name" for n in range(400)]
    past(agent, tmp_path, ["keep the changelog wording terse", *filler])
    while batch(agent)["left"]:
        save(agent, "NONE")
    save(agent, "NONE")
    agent.turn("shorter changelog wording please")
    texts = [prompt["text"] for prompt in batch(agent)["prompts"]]
    assert "keep the changelog wording terse" in texts and 50 < len(texts) < 400
    assert len(agent.cli("tidy", "--next").out) < 30_000


def test_by_hand_it_says_what_it_sends_and_waits_for_a_yes(agent, shown, program):
    refused = agent.cli("tidy", check=False)
    assert ("Claude Code" in refused.err, "tokens" in refused.err, list(program.glob("question*"))) == (True, True, [])
    agent.cli("tidy", "--confirm")
    assert agent.facts() == [HABIT]


def test_while_it_is_off_nothing_is_sent_and_it_is_mentioned_once_a_week(agent, program, shown):
    agent.cli("worker")
    assert "memory tidy" in told(agent)
    agent.cli("worker")
    assert (told(agent), list(program.glob("question*"))) == ("", [])


def test_the_worker_runs_it_once_a_day_and_the_next_session_hears(agent, shown, program, monkeypatch):
    assert "Claude Code" in agent.cli("config", "tidy", "auto").err
    monkeypatch.setenv("MEMORY_ALLOW_NETWORK", "0")
    agent.cli("worker")
    assert agent.facts() == []
    monkeypatch.delenv("MEMORY_ALLOW_NETWORK")
    agent.cli("worker")
    assert told(agent) == f'Memory learned from your prompts: "{HABIT}". To undo: `memory tidy --undo`.'
    for prompt in ("fix the footer", "fix the header"):
        agent.turn(prompt)
    agent.cli("worker")
    assert len(list(program.glob("question*"))) == 1
    agent.cli("tidy", "--undo")
    save(agent, f"Habit ({shown}): {HABIT}")
    assert agent.facts() == []


def test_the_home_has_a_cap(agent, shown, program, monkeypatch):
    monkeypatch.setattr(tidying, "RUNS_A_DAY", 0)
    agent.cli("config", "tidy", "auto")
    agent.cli("worker")
    assert list(program.glob("question*")) == []
