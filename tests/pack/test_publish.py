import os

from tests.support import files_holding, git

FACT = "Staging listens on port 8443"


def test_rules_follow_every_change_and_stay_out_of_git(agent):
    agent.add(FACT)
    cursor_rule = (agent.root / ".cursor" / "rules" / "_memory-context.mdc").read_text()
    assert FACT in agent.rule.read_text()
    assert cursor_rule.startswith("---\n")
    assert "alwaysApply: true" in cursor_rule
    assert git(agent.root, "status", "--porcelain") == ""


def test_an_unchanged_pack_is_not_written_again(agent, cli):
    agent.add(FACT)
    before = os.stat(agent.rule).st_ino, os.stat(agent.rule).st_mtime_ns
    cli("render")
    assert (os.stat(agent.rule).st_ino, os.stat(agent.rule).st_mtime_ns) == before


def test_the_users_own_ignore_file_is_left_alone(agent):
    ignore = agent.rule.with_name(".gitignore")
    ignore.parent.mkdir(parents=True)
    ignore.write_text("*.bak\n")
    git(agent.root, "add", ".")
    git(agent.root, "commit", "-qm", "Ignore backups")
    agent.add(FACT)
    assert (ignore.read_text(), git(agent.root, "status", "--porcelain")) == ("*.bak\n", "")


def test_a_rule_that_git_tracks_is_not_filled_with_memory(agent):
    agent.rule.parent.mkdir(parents=True)
    agent.rule.write_text("theirs\n")
    git(agent.root, "add", ".")
    agent.add(FACT)
    assert agent.rule.read_text() == "theirs\n"
    assert FACT in agent.start()


def test_nothing_is_written_through_a_link(agent, tmp_path):
    (agent.root / ".claude").symlink_to(tmp_path)
    agent.add(FACT)
    assert list(tmp_path.iterdir()) == []
    assert FACT in agent.start()


def test_a_file_where_the_rules_folder_should_be_does_not_stop_saving(agent):
    (agent.root / ".claude").write_text("")
    agent.add(FACT)
    assert FACT in agent.start()


def test_only_wired_tools_get_a_rule(agent, project):
    project.home.settings.save("tools", ["codex"])
    agent.add(FACT)
    assert files_holding(agent.root, FACT) == []


def test_a_worktree_has_a_rule_of_its_own_with_the_repositorys_facts(agent, cli):
    agent.add(FACT)
    git(agent.root, "commit", "--allow-empty", "-qm", "Start")
    tree = agent.root.with_name("tree")
    git(agent.root, "worktree", "add", "-q", tree)
    cli("add", "--workspace", tree, "Only on this branch")
    assert FACT in (tree / ".claude" / "rules" / "_memory-context.md").read_text()
    assert agent.facts() == [FACT, "Only on this branch"]
    assert git(tree, "status", "--porcelain") == ""


def test_a_rule_of_a_tool_that_is_no_longer_wired_does_not_go_stale(agent, project, cli):
    fact = agent.add(FACT)
    project.home.settings.save("tools", [])
    cli("delete", fact, "--confirm")
    assert files_holding(agent.root, " 8443") == []


def test_a_half_written_rule_is_cleared_away(agent):
    agent.add(FACT)
    agent.rule.with_name(f"{agent.rule.name}.00ff00ff.silly-tmp").write_text(FACT)
    agent.add("Tea is at four")
    assert git(agent.root, "status", "--porcelain") == ""


def test_no_rule_is_written_while_git_cannot_say_whether_it_tracks_it(agent, monkeypatch):
    monkeypatch.setattr("silly_memory.system.git.TIMEOUT_SECONDS", 0)
    agent.add(FACT)
    assert not agent.rule.exists()


def test_a_change_in_one_worktree_reaches_the_rule_of_another_which_keeps_its_own_branch(agent, cli):
    git(agent.root, "commit", "--allow-empty", "-qm", "Start")
    tree = agent.root.with_name("tree")
    git(agent.root, "worktree", "add", "-q", "-b", "topic", tree)
    cli("add", "--workspace", tree, "Tea is at four")
    agent.add(FACT)
    rule = (tree / ".claude" / "rules" / "_memory-context.md").read_text()
    assert (FACT in rule, "Branch: topic" in rule, "Branch: main" in agent.rule.read_text()) == (True, True, True)
