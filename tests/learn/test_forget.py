import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from silly_memory.store.bank.bank import Bank
from silly_memory.store.index.turn_index import TurnIndex
from silly_memory.store.log import events
from silly_memory.system import files
from tests.support import ROOT, Agent, files_holding, git

FACT = "the vendor codename is bluequokka"


def test_a_deleted_fact_leaves_every_file_and_the_rest_stays(agent, cli, user_home):
    agent.start("s1", tool="codex")
    agent.say(f"remember that {FACT}")
    agent.fire("Stop", last_assistant_message="Fine. I will call the vendor BlueQuokka.\nThe pangolin build is next.")
    agent.prompt("So the Vendor codename is: BlueQuokka. Carry on", "s2")
    agent.fire("PreCompact", "s2")
    agent.start("s3", tool="codex")
    cli("delete", agent.listed()[0]["id"], "--confirm")
    assert files_holding(user_home, "bluequokka") == []
    assert "pangolin build is next" in cli("recall", "pangolin").out


def test_earlier_wordings_go_with_it(agent, cli, user_home):
    fact_id = agent.add(FACT)
    cli("edit", fact_id, "Our supplier goes by redwombat")
    assert len(cli("delete", fact_id, "--confirm", "--json").json["ids"]) == 2
    assert files_holding(user_home, "bluequokka") + files_holding(user_home, "redwombat") == []


def test_the_same_words_in_another_folder_stay_until_they_are_deleted_too(agent, cli, user_home):
    api, web = (agent.add(FACT, "--in", folder) for folder in ("api", "web"))
    agent.prompt(f"as you know, {FACT}")
    result = cli("delete", api, "--confirm", "--json").json
    assert (result["ids"], [alike["id"] for alike in result["look_alikes"]]) == ([api], [web])
    assert [fact["id"] for fact in agent.listed()] == [web]
    assert FACT in agent.start("s2", tool="codex")
    cli("delete", web, "--confirm")
    assert files_holding(user_home, "bluequokka") == []


def test_a_global_fact_leaves_every_project(agent, cli, user_home):
    other = user_home / "other"
    other.mkdir()
    fact_id = agent.add(FACT, "--scope", "global")
    agent.fire("Stop", cwd=str(other), last_assistant_message=f"As you know, {FACT}.")
    cli("process", "--workspace", other)
    cli("delete", fact_id, "--confirm")
    assert files_holding(user_home, "bluequokka") == []


def test_an_agent_repeating_it_afterwards_is_scrubbed_and_saying_it_on_purpose_lifts_that(agent, cli, user_home):
    cli("delete", agent.add(FACT), "--confirm")
    agent.fire("Stop", last_assistant_message=f'I deleted "{FACT}".')
    cli("process")
    assert files_holding(user_home, "bluequokka") == []
    agent.say(f"remember that {FACT}")
    assert agent.facts() == [FACT]


def test_it_names_the_backups_that_it_cannot_reach(agent, cli, home):
    backup = Path(f"{home.path}.upgrade-backup-1-20260101")
    backup.mkdir()
    assert str(backup) in cli("delete", agent.add(FACT), "--confirm").out


def test_nothing_goes_without_confirmation(agent, cli):
    fact_id = agent.add(FACT)
    assert cli("delete", fact_id, check=False).code == 2
    assert FACT in cli("memdelete", fact_id, "--dry-run", "--confirm").out
    assert cli("delete", "nosuch", "--confirm", check=False).code == 1
    assert agent.facts() == [FACT]


@pytest.mark.parametrize("removed", [False, True])
def test_it_leaves_a_worktree_that_was_told_it(agent, cli, user_home, removed):
    fact = agent.add(FACT)
    git(agent.root, "commit", "-qm", "start", "--allow-empty")
    git(agent.root, "worktree", "add", "-q", user_home / "tree")
    there = Agent(cli, user_home / "tree")
    assert FACT in there.start(tool="codex")
    there.fire("Stop", last_assistant_message=f"I know that {FACT}.")
    if removed:
        git(agent.root, "worktree", "remove", "--force", user_home / "tree")
    cli("delete", fact, "--confirm")
    assert files_holding(user_home, "bluequokka") == []


def test_it_leaves_the_error_log_and_files_that_are_not_text(agent, cli, project, user_home):
    fact = agent.add(FACT)
    Path(project.home.file("errors.log")).write_text(f"ValueError: {FACT}\n")
    Path(project.store.file("observations.md")).write_bytes(b"\xff " + FACT.encode())
    cli("delete", fact, "--confirm")
    assert files_holding(user_home, "bluequokka") == []


def test_a_deletion_that_was_interrupted_can_be_asked_for_again(agent, cli, user_home, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    agent.say(f"remember that {FACT}")
    fact = agent.listed()[0]["id"]
    with monkeypatch.context() as patch:
        patch.setattr(TurnIndex, "purge", interrupt)
        assert cli("delete", fact, "--confirm", check=False).code == 130
    cli("delete", fact, "--confirm")
    assert files_holding(user_home, "bluequokka") == []


def test_a_dry_run_shows_every_wording_that_would_go(agent, cli):
    fact = agent.add(FACT)
    cli("edit", fact, "the vendor goes by redwombat")
    shown = cli("delete", fact, "--dry-run").out
    assert FACT in shown
    assert "redwombat" in shown


@pytest.mark.parametrize("engine", ["fts5", "python"])
def test_the_index_is_purged_in_place_under_those_who_have_it_open(agent, cli, project, monkeypatch, engine):
    monkeypatch.setenv("SILLY_MEMORY_KEYWORDS", engine)
    fact = agent.add(FACT)
    cli("add", "--lines", "-", stdin="\n".join(f"Service {n} is deployed by pipeline p{n}" for n in range(200)))
    reader = Bank(project.store).read()
    cli("delete", fact, "--confirm")
    assert reader.get(fact) is None
    assert files_holding(project.home.path, "quokka") == []
    assert "p137" in cli("recall", "--mode", "keyword", "p137").out


@pytest.mark.parametrize(
    ("fact", "reply", "kept"),
    [
        (FACT, "Fine. I will call the vendor BlueQuokka.", "Fine. [deleted]."),
        (FACT, "Bluequokka is the vendor's codename, so I renamed it", "[deleted], so I renamed it"),
        (FACT, "The vendor sent an invoice under the wrong codename.", None),
        ("we use npm", "How do I use npm workspaces?", None),
        ("staging runs on port 5432", "Grafana runs on port 3000.", None),
        ("the billing worker uses Redis", "I restarted the billing worker.", None),
    ],
)
def test_the_turn_that_taught_it_loses_what_says_it_in_other_words(agent, cli, fact, reply, kept):
    agent.prompt(f"remember that {fact}")
    agent.fire("Stop", last_assistant_message=reply)
    cli("process")
    fact_id = agent.listed()[0]["id"]
    announced = cli("delete", fact_id, "--dry-run", "--json").json["retellings"]
    assert cli("delete", fact_id, "--confirm", "--json").json["retellings"] == announced
    assert (agent.events()[-1]["text"], len(announced)) == (kept or reply, int(bool(kept)))


@pytest.mark.parametrize("session", ["s1", "s2"])
def test_a_look_alike_is_listed_and_goes_only_when_it_is_named(agent, cli, user_home, session):
    agent.turn("why does it crash", f": {FACT}.")
    agent.prompt("Bluequokka is that vendor's codename, so please rename the billing folder", session)
    result = cli("delete", agent.listed()[0]["id"], "--confirm", "--json").json
    (alike,) = result["look_alikes"]
    assert (alike["text"], result["retellings"]) == ("Bluequokka is that vendor's codename", [])
    assert "Bluequokka is" in cli("recall", "bluequokka").out
    assert "deleted from history: Bluequokka is" in cli("delete", alike["id"], "--confirm").out
    assert agent.events()[-1]["text"] == "[deleted], so please rename the billing folder"
    assert files_holding(user_home, "bluequokka") == []
    assert cli("delete", alike["id"], "--confirm", check=False).code == 1


def test_the_code_block_that_was_remembered_with_it_goes_too(agent, cli, user_home):
    agent.say("remember that the vendor is reached like this:\n```sh\nssh gate\nconnect --to bluequokka\n```")
    assert "bluequokka" in cli("get", agent.listed()[0]["id"]).out
    cli("delete", agent.listed()[0]["id"], "--confirm")
    assert files_holding(user_home, "bluequokka") == []


def test_several_go_at_once_from_commands_commits_and_a_title_that_was_cut(agent, cli, project, user_home):
    ids = [agent.add(FACT), agent.add("Müller führt die Zählung")]
    agent.say("Please look at the failing invoice export. " * 2 + f"Also, mind: {FACT}-ish, and so on")
    agent.run(f"echo '{FACT}' > notes", failed=True, output="müller führt\ndie Zählung")
    events.keep(project.store, [events.new("commit", "git", "abc", text=f"Rename it\n\n{FACT}")])
    cli("process")
    assert cli("delete", *ids, "--confirm", "--json").json["ids"] == ids
    assert files_holding(user_home, "bluequo") + files_holding(user_home, "hlung") == []
    assert "invoice export" in cli("recall", "invoice").out


def test_it_leaves_fields_that_are_new_or_nested(agent, cli, project, user_home):
    fact = agent.add(FACT)
    events.append(project.store, [{**events.new("plan", "codex", "s1"), "later": [{"words": f"Mind: {FACT}"}]}])
    cli("delete", fact, "--confirm")
    assert files_holding(user_home, "bluequokka") == []


def test_it_leaves_the_backups_of_editors_which_keep_the_rest(agent, cli, project, user_home):
    fact = agent.add(FACT, "--kind", "fact")
    agent.add("Tea is at four", "--kind", "fact")
    bank = Path(project.store.file("memory-bank"))
    text = (bank / "domainContext.md").read_bytes()
    copies = ["a.md~", "a.md.bak", "#a.md#", "sub/a.md.orig", "a.bak", ".trash/a.md", "../archive.md~"]
    saved = dict.fromkeys(copies, text)
    saved[".a.md.swp"] = b"b0VIM\0\xff" + text
    saved["sub/a.md.00ff.silly-tmp"] = text
    for name, data in saved.items():
        files.write(str(bank / name), data)
    assert cli("delete", fact, "--confirm", "--json").json["unreached"] == []
    assert files_holding(user_home, "bluequokka") == []
    for name in (*copies, ".a.md.swp"):
        assert b"Tea is at four" in (bank / name).read_bytes(), name


def test_it_names_the_users_own_files_in_the_bank_that_hold_it(agent, cli, project):
    fact = agent.add(FACT)
    own = Path(project.store.file("memory-bank", "meeting.txt"))
    own.write_text(f"We said that {FACT}.")
    assert cli("delete", fact, "--confirm", "--json").json["unreached"] == [str(own)]
    assert FACT in own.read_text()


def test_it_removes_the_clone_of_a_sync_that_was_killed(agent, cli, user_home):
    fact = agent.add(FACT)
    git(user_home, "init", "-q", "--bare", "remote.git")
    killed = "from silly_memory.transfer import sync; import os; sync.Remote.push = lambda *_: os._exit(9); "
    script = f"{killed}sync.sync(sync.Home(), 'remote.git')"
    subprocess.run([sys.executable, "-c", script], cwd=user_home, env={**os.environ, "PYTHONPATH": str(ROOT / "src")})
    assert any(".sync-clone" in path for path in files_holding(user_home, "bluequokka"))
    cli("delete", fact, "--confirm")
    assert files_holding(user_home, "bluequokka") == []


def test_a_large_index_keeps_no_trace_though_it_is_not_written_anew(agent, cli, project, user_home):
    chance = random.Random(7)
    words = [f"word{number}" for number in range(500)]
    fact = agent.add(FACT)
    for _ in range(4):
        texts = [" ".join(chance.choices(words, k=chance.choice([5, 60, 900]))) for _ in range(60)]
        texts[::20] = [f"{text} {FACT} {text}" for text in texts[::20]]
        events.keep(project.store, [events.new("reply", "codex", "s1", text=text) for text in texts])
        cli("process")
    cli("delete", fact, "--confirm")
    assert files_holding(user_home, "quokka") == []
    assert TurnIndex(project.store).read().search.size() == 240
