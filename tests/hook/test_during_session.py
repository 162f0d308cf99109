import pytest

QUESTION = "why does the quokka exporter miss the wombat cache?"
CACHE = "The quokka exporter needs a warm wombat cache"


@pytest.fixture
def running(agent, cli):
    """A session that started before these facts were stored."""
    agent.start("s1")
    others = [f"Service number {n} is deployed by pipeline p{n * 37}" for n in range(30)]
    files = ["Never reformat src/legacy.py", "Everything in db/migrations/ is append-only"]
    cli("add", "--lines", "-", stdin="\n".join([CACHE, *files, *others]))
    return agent


def test_a_relevant_fact_is_offered_once(running):
    assert CACHE in running.prompt(QUESTION)
    assert running.prompt(QUESTION) == ""


def test_an_ordinary_prompt_and_a_host_notice_bring_up_nothing(running):
    assert (
        running.prompt("rename this variable") == running.prompt(f"<system-reminder>{QUESTION}</system-reminder>") == ""
    )


def test_what_the_pack_held_is_not_offered(running):
    running.start("s2")
    assert running.prompt(QUESTION, "s2") == running.prompt(QUESTION, "never started") == ""


def test_touching_a_named_file_or_folder_brings_its_fact_once(running):
    assert "Never reformat" in running.touch("src/legacy.py", "Read")
    assert running.touch("src/legacy.py") == running.touch("other/legacy.py") == ""
    assert "append-only" in running.run("cat db/migrations/001.sql")


def test_both_can_be_turned_off(running, cli):
    cli("config", "prompt_recall", "off")
    cli("config", "file_recall", "false")
    assert running.prompt(QUESTION) == running.touch("src/legacy.py") == ""
