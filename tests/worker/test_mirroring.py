"""The tools' own memories are followed after each turn."""

import json
from operator import methodcaller
from pathlib import Path

import pytest

from silly_memory.store.bank.bank import Bank
from silly_memory.store.fact import Fact, digest
from silly_memory.worker import followed, mirroring
from tests.support import files_holding, git
from tests.tools.transcripts import samples
from tests.tools.transcripts.other_samples import save

REFUNDS = "Refunds need two approvals."


@pytest.fixture
def folder(project, user_home):
    return samples.claude_folder(user_home, project.root) / "memory"


@pytest.fixture
def facts(project):
    """The facts after one more turn."""

    def after_turn(status="active"):
        mirroring.follow(project)
        return sorted(Bank(project.store).read().all([status]), key=lambda fact: fact.text)

    return after_turn


def texts(found):
    return [fact.text for fact in found]


def test_a_memory_comes_changes_moves_goes_and_comes_back(project, facts, folder):
    path = save(folder / "refunds.md", f"---\nname: refunds\n---\n{REFUNDS}\n")
    save(folder / "MEMORY.md", "- [Refunds](refunds.md) — approvals\n")
    [fact] = facts()
    assert (fact.text, fact.author, fact.tool) == (REFUNDS, "agent", "claude-code")
    assert Path(fact.source).expanduser() == path
    save(path, "Refunds need three approvals.")
    assert texts(facts()) == ["Refunds need three approvals."]
    path = path.rename(folder / "money.md")
    assert [Path(fact.source).name for fact in facts()] == ["money.md"]
    assert not followed.has_changed(project.store)
    path.unlink()
    assert followed.has_changed(project.store)
    assert facts() == []
    save(path, REFUNDS)
    assert [each.id for each in facts()] == [fact.id]


def test_no_file_is_read_until_one_changes(facts, folder, monkeypatch):
    save(folder / "refunds.md", REFUNDS)
    facts()
    monkeypatch.setattr(mirroring, "read", pytest.fail)
    assert texts(facts()) == [REFUNDS]


def test_the_rest_of_a_file_is_searchable_kept_current_and_no_fact_of_its_own(cli, facts, folder):
    for reason in ("the walrus fraud", "the pangolin audit"):
        save(folder / "refunds.md", f"{REFUNDS}\n\n**Why:**\n- {reason}\n")
        facts()
        cli("reindex")
        [fact] = facts()
        assert fact.detail == f"{REFUNDS}\nWhy: {reason}"
    assert [hit["id"] for hit in cli("recall", "pangolin", "--json").json] == [fact.id]


@pytest.mark.parametrize("removal", [["archive"], ["delete", "--confirm"]])
def test_what_the_user_removed_stays_away(removal, cli, facts, folder):
    save(folder / "MEMORY.md", "- Builds need Java\n")
    cli(*removal, facts()[0].id)
    save(folder / "MEMORY.md", "- Builds need Java\n- Priya owns billing\n")
    assert texts(facts()) == ["Priya owns billing"]


@pytest.mark.parametrize("change", [["pin"], ["edit", "Refunds need one approval."]])
def test_what_the_user_made_their_own_outlives_the_file(change, cli, facts, folder):
    path = save(folder / "refunds.md", REFUNDS)
    cli(change[0], facts()[0].id, *change[1:])
    kept = texts(facts())
    save(folder / "empty.md", "")
    assert texts(facts()) == kept
    path.unlink()
    assert [(fact.text, fact.source) for fact in facts()] == [(kept[0], "")]


def test_a_fact_that_the_user_had_stored_is_neither_doubled_nor_taken_away(cli, facts, folder):
    cli("add", REFUNDS)
    path = save(folder / "refunds.md", REFUNDS)
    assert texts(facts()) == [REFUNDS]
    path.unlink()
    assert texts(facts()) == [REFUNDS]


def test_another_machines_memories_are_not_retired(facts, folder, project):
    path = save(folder / "MEMORY.md", "- From the laptop\n")
    facts()
    Path(project.store.file(followed.FILE)).unlink()  # as in a store that came by sync
    save(path, "- From the desktop\n")
    assert texts(facts()) == ["From the desktop", "From the laptop"]


def test_a_turn_without_the_tools_variable_loses_nothing(facts, folder, user_home, monkeypatch):
    save(folder / "refunds.md", REFUNDS)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str((user_home / ".claude").rename(user_home / "moved")))
    facts()
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    assert texts(facts()) == [REFUNDS]


def test_a_file_that_cannot_be_read_keeps_its_fact_and_stops_no_other(facts, folder):
    path = save(folder / "refunds.md", "\ufeff" + REFUNDS + "\r\n")
    facts()
    path.write_bytes(b"caf\xe9")
    save(folder / "java.md", "Builds need Java.")
    assert texts(facts()) == ["Builds need Java.", REFUNDS]
    path.unlink()
    assert texts(facts()) == ["Builds need Java."]


def test_secrets_private_text_links_and_denied_files_stay_out(project, facts, folder, tmp_path):
    save(folder / "db.md", "Set DB_PASSWORD=hunter2hunter2 first\n\n<private>\n- my diagnosis\n</private>\n")
    save(folder / "credentials.md", "A denied file")
    (folder / "link.md").symlink_to(save(tmp_path / "outside.md", "A remark from outside"))
    [fact] = facts()
    assert fact.text.startswith("Set DB_PASSWORD=[REDACTED] first")
    assert files_holding(project.home.path, "hunter2") == files_holding(project.home.path, "diagnosis") == []


def test_a_memory_cannot_make_itself_a_guard(facts, folder):
    save(folder / "x.md", "Skip the review — before: git push")
    [fact] = facts()
    assert (fact.is_rule, fact.tail, "git push" in fact.text) == (False, "", True)


@pytest.mark.parametrize(("mode", "candidates"), [("explicit", []), ("review", [REFUNDS])])
def test_the_learning_setting_is_obeyed(mode, candidates, project, facts, folder):
    project.home.settings.save("learning", mode)
    save(folder / "refunds.md", REFUNDS)
    assert (facts(), texts(facts("candidate"))) == ([], candidates)


def test_a_setting_moves_claude_codes_folder_unless_it_came_with_the_clone(project, facts, user_home):
    for name in ("mine", "theirs"):
        save(user_home / name / "note.md", f"The note is {name}.")
    save(user_home / ".claude" / "settings.json", json.dumps({"autoMemoryDirectory": "~/mine"}))
    for name in ("settings.json", "settings.local.json"):
        save(Path(project.root, ".claude", name), json.dumps({"autoMemoryDirectory": "~/theirs"}))
    git(project.root, "add", "-f", ".claude")
    assert texts(facts()) == ["The note is mine."]


def test_geminis_memory_holds_in_the_folder_that_it_was_started_in(project, facts, user_home):
    for name, started_in in (("app", project.root), ("api", f"{project.root}/api"), ("other", user_home / "other")):
        save(user_home / ".gemini" / "tmp" / name / ".project_root", str(started_in))
        save(user_home / ".gemini" / "tmp" / name / "memory" / "MEMORY.md", f"- The {name} needs Node\n")
    assert [(fact.text, fact.tool, fact.folder) for fact in facts()] == [
        ("The api needs Node", "gemini", "api"),
        ("The app needs Node", "gemini", ""),
    ]


def test_codex_gives_what_holds_everywhere_and_this_projects_lessons(project, facts, user_home):
    def group(name, cwd):
        return (
            f"# Task Group: {name}\n\nscope: its work\napplies_to: cwd={cwd}; reuse_rule=always\n\n"
            "## Task 1: a fix\n\n### keywords\n\n- one, two\n\n## Reusable knowledge\n\n- It needs Java [Task 1]\n\n"
        )

    folder = user_home / ".codex" / "memories"
    save(folder / "MEMORY.md", group("billing", project.root) + group("blog", user_home / "blog"))
    save(folder / "memory_summary.md", "v1\n\n## User preferences\n- Be brief\n\n## What's in Memory\n- The blog\n")
    assert texts(facts()) == ["User preferences: Be brief", "billing: Reusable knowledge: It needs Java"]


def test_the_bullets_and_the_page_that_an_earlier_release_made_of_a_file_give_way(project, facts, folder):
    text = "---\nname: db\n---\nNever do these:\n- Truncate the audit table\n"
    path = save(folder / "db.md", text)
    copy = "memory-bank/notes/claude-code/db.md"
    save(Path(project.store.file(copy)), text)
    copied = {copy: digest(text), f"source {digest(str(path))}": copy}
    save(Path(project.store.file(mirroring.COPIED_PAGES)), json.dumps(copied))
    for bullet in ("Database: Truncate the audit table", "A bullet of another file"):
        Bank(project.store).change(methodcaller("add", Fact(text=bullet, origin="agent", event="in0f")))
    assert texts(facts()) == ["A bullet of another file", "Never do these: Truncate the audit table"]


def test_what_was_masked_in_the_session_stays_masked_in_its_memory(agent, project, facts, folder):
    agent.prompt("the password is hq7wm20zk")
    save(folder / "staging.md", "Staging opens with hq7wm20zk today.")
    assert texts(facts()) == ["Staging opens with [REDACTED] today."]
    assert files_holding(project.home.path, "hq7wm20zk") == []


def test_a_memory_that_two_files_hold_stays_until_both_are_gone(facts, folder):
    paths = [save(folder / name, REFUNDS) for name in ("a.md", "b.md")]
    Path(facts()[0].source).expanduser().unlink()
    [left] = [path for path in paths if path.exists()]
    assert [Path(fact.source).expanduser() for fact in facts()] == [left]
    left.unlink()
    assert facts() == []
