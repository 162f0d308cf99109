"""Where, when and to whom a fact is told."""

import re
import time

import pytest

from silly_memory.pack import pack_text, published
from tests.pack.support import bank, set_fields
from tests.support import Agent, git

FACT = "The quokka exporter needs a warm wombat cache"
QUESTION = "why does the quokka exporter miss the wombat cache?"
PORTS = [
    f"The dev server listens on port {port} — in: packages/{name}" for name, port in (("api", 4000), ("web", 5173))
]


@pytest.fixture(autouse=True)
def settled(monkeypatch):
    monkeypatch.setattr(published, "UNREAD_SECONDS", 0)


def crowd(agent):
    agent.cli("add", "--lines", "-", stdin="\n".join(f"Unit{n} batches t{n * 79}" for n in range(400)))


def ask(agent, prompt=QUESTION, session="s1", tool="codex"):
    return agent.fire("UserPromptSubmit", session, tool, prompt=prompt)


def test_a_rule_is_offered_as_a_wish_ahead_of_the_facts(agent):
    agent.start("s1")
    bank(agent, FACT, "#rule: Profile the quokka exporter before touching any wombat code")
    wishes, _, rest = agent.prompt(QUESTION).partition(pack_text.OFFERED)
    assert ("standing wishes" in wishes, "Profile the" in wishes, FACT in rest) == (True, True, True)


def test_an_offer_comes_after_its_newer_look_alike(agent):
    agent.start("s1")
    bank(agent, "Builds of src/quince.py go through the slow runner")
    bank(agent, "Builds of the quince go through the fast runner", date="[2026-02-01] ")
    told = agent.touch("src/quince.py")
    assert 0 < told.index("fast runner") < told.index("slow runner")


def test_the_copy_in_another_store_is_not_offered(agent):
    agent.add(FACT, "--scope", "global")
    bank(agent, FACT)
    assert (agent.start("s1", tool="codex") + ask(agent)).count(FACT) == 1


def test_work_in_a_folder_brings_its_facts_once_and_with_their_folder(agent):
    bank(agent, *PORTS)
    crowd(agent)
    assert "dev server" not in agent.start("s1", tool="codex")
    assert agent.touch("packages/website/a.ts") == agent.touch("old/packages/web/a.ts") == ""
    assert "(in packages/web) The dev server listens on port 5173" in agent.touch("packages/web/src/a.ts")
    assert agent.touch("packages/web/b.ts") == agent.touch("packages/web/c.ts") == ""
    bank(agent, "Styles are plain CSS — in: packages/web")
    assert "plain CSS" in agent.touch("packages/web/c.ts")
    command = {"tool_name": "Bash", "tool_input": {"command": "ls"}, "cwd": str(agent.root / "packages" / "api")}
    assert "4000" in agent.fire("PostToolUse", **command)


@pytest.mark.parametrize("is_crowded", [True, False])
def test_a_folders_facts_lead_for_a_session_that_starts_there(agent, cli, is_crowded):
    bank(agent, "#rule: Open pull requests as drafts", *PORTS)
    if is_crowded:
        crowd(agent)
    inside = Agent(cli, agent.root / "packages" / "web" / "src")
    inside.root.mkdir(parents=True)
    told = inside.start(tool="codex")
    assert (told.count(" 5173"), told.index(" 5173") < told.index("as drafts")) == (1, True)
    assert len(told.encode()) <= 9500
    assert (agent.rule.read_text() + inside.start("other")).count(" 5173") == 1


def test_a_fact_is_told_on_its_last_day_and_not_on_the_next_with_no_worker(agent, monkeypatch):
    now, localtime = time.time(), time.localtime
    last_day = time.strftime("%Y-%m-%d", localtime(now + 2 * 86400))
    bank(agent, f"{FACT} — until: {last_day}")
    (fact_id,) = pack_text.ids(agent.rule.read_text())
    monkeypatch.setattr(time, "localtime", lambda moment: localtime(now + 2 * 86400))
    assert f"{FACT} (until {last_day})" in agent.start(tool="codex")
    monkeypatch.setattr(time, "localtime", lambda moment: localtime(now + 3 * 86400))
    assert f"disregard: {fact_id}" in agent.start("claude")
    assert FACT not in agent.start("s1", tool="codex") + ask(agent)


def test_another_branchs_replacement_is_told_beside_what_it_replaced(agent):
    git(agent.root, "commit", "--allow-empty", "-qm", "Start")
    old = agent.add("Jobs queue in Redis")
    agent.start("s1", tool="codex")
    bank(agent, "Jobs queue in Postgres — branch: spike")
    new = next(fact["id"] for fact in agent.listed() if "Postgres" in fact["text"])
    assert set_fields(agent, "Redis", status="replaced", replaced_by=new) == old
    both = "Postgres (Only on branch spike, unless that was merged. It replaced: Jobs queue in Redis)"
    heard = ask(agent, "hello")
    assert (both in heard, "disregard" in heard, both in agent.start(tool="codex")) == (True, False, True)
    git(agent.root, "switch", "-qc", "spike")
    told = agent.start(tool="codex")
    assert ("Postgres" in told, "Redis" in told) == (True, False)


def test_a_covered_fact_is_kept_from_the_tools_that_read_that_file_while_it_exists(agent, project):
    project.home.settings.save("tools", ["claude-code", "codex"])
    (agent.root / "CLAUDE.md").write_text("Warm the cache before an export.\n")
    bank(agent, FACT)
    set_fields(agent, FACT, covered="CLAUDE.md")
    assert FACT not in agent.rule.read_text() + agent.start("s1") + agent.prompt(QUESTION)
    assert FACT in agent.start(tool="codex")
    (agent.root / "CLAUDE.md").unlink()
    assert FACT in agent.start()


def test_a_tool_is_not_told_its_own_memory_but_one_that_reads_its_rule_is(agent, project, user_home):
    project.home.settings.save("tools", ["claude-code", "copilot"])
    agent.start("early")
    folder = user_home / ".claude" / "projects" / re.sub("[^A-Za-z0-9]", "-", str(agent.root)) / "memory"
    folder.mkdir(parents=True)
    (folder / "cache.md").write_text(f"---\nname: cache\ndescription: {FACT}\n---\n\n{FACT}.\n")
    agent.cli("ingest")
    assert FACT not in agent.rule.read_text() + agent.start("s1") + agent.prompt(QUESTION, "early")
    start = {"hook_event_name": "SessionStart", "session_id": "c", "cwd": str(agent.root)}
    assert FACT in agent.reply(start, "copilot")["additionalContext"]


@pytest.mark.parametrize("moment", ["prompt", "resume"])
@pytest.mark.parametrize("change", ["replace", "edit", "archive", "delete"])
def test_a_session_hears_once_what_became_of_a_fact_that_it_was_told(agent, cli, moment, change):
    old = agent.add("Staging listens on port 8443")
    agent.add("Tea is at four")
    agent.start("s1", tool="codex")
    assert ask(agent, "hello") == ""
    new = "Staging moved to port 9443"
    words = {"replace": ("add", new, "--replaces", old), "edit": ("edit", old, new), "archive": ("archive", old)}
    cli(*words.get(change, ("delete", old, "--confirm")))
    heard = ask(agent, "hello") if moment == "prompt" else agent.start("s1", "resume", "codex")
    assert (f"disregard: {old}\n" in f"{heard}\n", new in heard) == (change != "edit", change in ("replace", "edit"))
    assert " 8443" not in heard
    time.sleep(0.02)
    agent.add("Lunch is at one")
    assert ask(agent, "hello") == ""


def test_a_session_is_not_told_of_its_own_replacement_nor_that_a_team_fact_has_gone(agent):
    (agent.root / "TEAM-MEMORY.md").write_text("- Lunch is at one\n")
    agent.prompt("which port?", "first")
    agent.fire("Stop", "first", last_assistant_message="Ok.\n\nMemory note: Staging listens on port 8443.")
    agent.cli("process")
    (old,) = [fact["id"] for fact in agent.listed() if "8443" in fact["text"]]
    assert "Lunch" in agent.start("s1", tool="codex")
    ask(agent, "move staging to 9443")
    note = f"Ok.\n\nMemory note (replaces {old}): Staging listens on port 9443."
    agent.fire("Stop", "s1", "codex", last_assistant_message=note)
    agent.cli("process")
    assert ask(agent, "hello") == ""


def test_a_session_with_no_start_gets_the_pack_with_its_first_prompt_alone(agent):
    bank(agent, FACT)
    crowd(agent)
    first, second = (agent.fire("BeforeAgent", "acp", "gemini", prompt=QUESTION) for _ in range(2))
    assert ("Context Pack" in first, first.count(FACT), "Memory note" in first, second) == (True, 1, True, "")
    assert len(first.encode()) <= 9500
