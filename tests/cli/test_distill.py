import json
import os
import time

import pytest

from silly_memory.learn import distill
from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import DAY, Fact, day
from tests.support import write_program

THEN = time.time() - 9 * DAY
# Notes each turn that speaks of a quirk. The file named `mode` makes it misbehave from its second request on.
PROGRAM = """
import json, os, pathlib, sys
here, question = pathlib.Path(__file__).parent, sys.stdin.read()
asked = len(list(here.glob("question*")))
(here / f"question{asked}").write_text(question)
mode = (here / "mode").read_text() if (here / "mode").exists() and asked else ""
if mode == "fail":
    sys.exit("not logged in")
turns = json.loads(question[question.index("\\n{"):])["turns"]
notes = [f"[{turn['id']}] Memory note: {turn['reply']}" for turn in turns if "quirk" in turn["reply"]]
print("I cannot help" if mode == "ramble" else "\\n".join(notes) or "NONE")
"""


@pytest.fixture
def past(agent, cli, tmp_path):
    def ingest(*turns):
        texts = [text for turn in turns for text in turn]
        speakers = ["user", "assistant"] * len(turns)
        rows = [{"session": "old", "time": THEN + n, "speaker": speakers[n], "text": t} for n, t in enumerate(texts)]
        (tmp_path / "past.jsonl").write_text("\n".join(map(json.dumps, rows)))
        cli("ingest", tmp_path / "past.jsonl")

    return ingest


@pytest.fixture
def program(tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    folder.mkdir()
    write_program(folder / "claude", PROGRAM)
    monkeypatch.setenv("PATH", os.pathsep.join([str(folder), "/usr/bin", "/bin"]))
    monkeypatch.setattr(distill, "FOR_A_PROGRAM", 1)  # one turn to a request
    return folder


def next_batch(cli, *options):
    return cli("distill", "--next", "--json", *options).json


def test_a_batch_is_given_until_it_is_saved_and_its_notes_keep_the_turns_date(agent, cli, past):
    past(("why does the chat hang?", "The proxy buffers replies."), ("thanks", "Memory note: Logs are UTC"))
    batch = next_batch(cli)
    (turn,) = batch["turns"]
    assert (next_batch(cli), batch["left"]) == (batch, 0)
    cli(
        "distill",
        "--save",
        batch["batch"],
        stdin=f"Here:\r\n- **[{turn['id']}]** Memory note: Chat bypasses the proxy\r\n",
    )
    assert [(fact["text"], fact["date"]) for fact in agent.listed()] == [
        ("Chat bypasses the proxy", day(THEN)),
        ("Logs are UTC", day(THEN)),
    ]
    assert next_batch(cli)["turns"] == []


def test_a_batch_may_have_no_notes(cli, past):
    past(("hello", "Hello."))
    cli("distill", "--save", next_batch(cli)["batch"])
    assert next_batch(cli)["batch"] is None


@pytest.mark.parametrize(
    "answer", ["[nowhere] Memory note: Logs are UTC", "Memory note: Logs are UTC", "[{}] Logs are UTC", "Sorry, no."]
)
def test_answers_that_cannot_be_read_lose_nothing(agent, cli, past, answer):
    past(("hello", "Hello."))
    batch = next_batch(cli)
    assert cli("distill", "--save", batch["batch"], stdin=answer.format(batch["turns"][0]["id"]), check=False).code == 1
    assert cli("distill", "--save", "../other", check=False).code == 1
    assert (next_batch(cli), agent.facts("all")) == (batch, [])


def test_new_turns_come_first_with_what_they_answer(cli, past):
    past(("from now on always use pnpm in this repo", "Fine."), ("fix it", "Option 1 or 2?"), ("yes, 2", "Done."))
    turns = next_batch(cli, "--limit", "2")["turns"]
    assert [turn["prompt"][:6] for turn in turns] == ["fix it", "yes, 2"]
    assert turns[1]["end_of_previous_reply"] == "Option 1 or 2?"


def test_the_model_sees_nearby_facts_but_an_old_turn_cannot_retire_a_newer_one(agent, cli, past):
    fact_id = agent.add("Production runs Python 3.12")
    past(("which Python does production run?", "It runs 3.11."))
    batch = next_batch(cli)
    assert [fact["id"] for fact in batch["facts"]] == [fact_id]
    note = f"[{batch['turns'][0]['id']}] Memory note (replaces {fact_id}): Production runs Python 3.11"
    cli("distill", "--save", batch["batch"], stdin=note)
    assert agent.facts() == ["Production runs Python 3.12"]


def test_the_model_sees_a_fact_that_only_the_end_of_a_long_reply_is_about(agent, cli, past):
    fact_id = agent.add("The quince importer retries twice")
    past(("go on", "Reading. " * 200 + "So the quince importer never retried."))
    assert [fact["id"] for fact in next_batch(cli)["facts"]] == [fact_id]


def test_a_full_batch_fits_in_the_output_of_an_agents_shell_tool(agent, cli, past, project):
    facts = [Fact(text=f"Importer {n} reads queue{n % 20}", origin="explicit") for n in range(600)]
    Bank(project.store).change(lambda edit: [edit.add(fact) for fact in facts])
    past(*[(f"why is queue{n} slow? " * 20, "It waits for a lock. " * 40) for n in range(20)])
    batch = next_batch(cli)
    assert len(batch["facts"]) > 80
    assert len(cli("distill", "--next").out) < 30_000


def test_nothing_is_sent_without_a_yes(cli, past, program):
    past(("hello", "Hello."))
    result = cli("distill", check=False)
    assert (result.code, list(program.glob("question*"))) == (1, [])
    assert all(words in result.err for words in ("1 past turn", "Claude Code", "tokens"))
    assert "Read 1 turn" in cli("distill", stdin="y\n").out


def test_a_program_is_sent_no_secret_and_no_file_mention(agent, cli, past, program):
    past(("see @notes.txt, token=hunter2pony", "A quirk of @scope/pkg"))
    cli("distill", "--confirm")
    question = (program / "question0").read_text()
    assert ("hunter2pony" in question, "@" in question, agent.facts()) == (False, False, ["A quirk of @scope/pkg"])


@pytest.mark.parametrize(("mode", "complaint"), [("fail", "not logged in"), ("ramble", "still unread")])
def test_a_run_that_goes_wrong_keeps_what_it_had_and_is_resumed(agent, cli, past, program, mode, complaint):
    past(("one", "Alder has a quirk"), ("two", "The quirk of birches"), ("three", "Nothing."), ("four", "Cedar quirk"))
    (program / "mode").write_text(mode)
    result = cli("distill", "--confirm", check=False)
    assert (result.code, complaint in result.err, agent.facts()) == (1, True, ["Cedar quirk"])
    (program / "mode").unlink()
    assert cli("distill", "--confirm", "--json").json["turns"] == 3
    assert len(agent.facts()) == 3 and "Nothing to distill" in cli("distill").out


def test_only_the_turn_whose_line_cannot_be_read_stays_unread(cli, past):
    past(("one", "A."), ("two", "B."), ("three", "C."))
    batch = next_batch(cli)
    one, two, _ = (turn["id"] for turn in batch["turns"])
    cli("distill", "--save", batch["batch"], stdin=f"[{one}] Memory note: Logs are UTC\n[{two}] Fonts are local")
    assert [turn["id"] for turn in next_batch(cli)["turns"]] == [two]


@pytest.mark.parametrize("way", [("archive",), ("delete", "--confirm")])
def test_an_old_turn_does_not_bring_back_what_was_dropped_since(agent, cli, past, way):
    past(("set up the Procfile", "Added it."))
    cli(*way, agent.add("The API is hosted on Heroku"))
    batch = next_batch(cli)
    note = f"[{batch['turns'][0]['id']}] Memory note: The API is hosted on Heroku, with a Procfile."
    cli("distill", "--save", batch["batch"], stdin=note)
    assert agent.facts() == []
