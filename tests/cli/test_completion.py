import re

import pytest

from silly_memory.cli.commands import COMMANDS
from silly_memory.cli.help_text import EVERYDAY


@pytest.fixture
def complete(cli):
    return lambda *words: cli("help", "--complete", *words).out.split()


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["reca"], ["recall", "recap"]),
        (["help", "reca"], ["recall", "recap"]),
        (["recall", "--li"], ["--limit"]),
        (["search", "--in", ""], ["all", "facts", "history"]),
        (["recall", "--tool", "cla"], ["claude-code"]),
        (["list", "--json", "--status", "ar"], ["archived"]),
        (["show", "--limit", "3", "p"], ["pack"]),
        (["config", "prompt"], ["prompt_recall"]),
        (["config", "learning", ""], ["auto", "review", "explicit"]),
        (["config", "prompt_recall", ""], ["on", "off"]),
        (["config", "no_such_setting", ""], []),
        (["tasks", ""], ["add", "done", "reopen"]),
        (["ingest", ""], []),
        (["no-such-command", ""], []),
    ],
)
def test_commands_options_values_and_settings_complete(complete, project, words, expected):
    assert sorted(complete(*words)) == sorted(expected)


def test_ids_complete_with_the_facts_that_the_command_applies_to(agent, cli, complete):
    kept, archived = agent.add("Tea is green"), agent.add("Demos are on Friday")
    cli("archive", archived)
    assert complete("pin", "") == complete("add", "--replaces", "") == complete("graph", "connected", "") == [kept]
    assert complete("restore", "") == complete("forget", kept, "") == [archived]
    assert complete("edit", kept, "") == []
    task = cli("tasks", "add", "Renew the certificate", "--json").json["id"]
    assert (complete("tasks", "done", ""), complete("tasks", "reopen", "")) == ([task], [])


def test_the_first_help_screen_is_short_and_the_full_one_has_every_command(cli):
    def listed(*words):
        return re.findall(r"(?m)^  (\S+)", cli(*words).out)

    assert listed("--help") == listed("help") == list(EVERYDAY)
    assert len(EVERYDAY) < 15
    assert listed("help", "--all") == list(COMMANDS)


def test_memory_alone_gives_the_status_and_a_next_step(agent, cli):
    assert "Next: `memory ingest`" in cli().out
    agent.add("Tea is green")
    assert "1 active" in cli().out
    cli("off")
    assert "Next: `memory on`" in cli().out


def test_the_everyday_words_work_as_their_commands(agent, cli):
    added = cli("remember", "Tea is green", "--json").json
    assert cli("search", "tea", "--json").json[0]["id"] == added["id"]
    assert cli("forget", added["id"], "--confirm", "--json").json["ids"] == [added["id"]]
