import pytest

OLD = "Releases are cut on Tuesdays"
NEW = "Releases are cut on Thursdays"


@pytest.fixture
def file(agent):
    agent.cli("share", agent.cli("add", OLD, "--json").json["id"])
    return agent.root / "TEAM-MEMORY.md"


def candidates(agent):
    agent.cli("process")
    return agent.cli("list", "--status", "candidate", "--json").json


@pytest.mark.parametrize(("answer", "left"), [("--accept", NEW), ("--reject", OLD)])
def test_a_teammate_s_correction_of_a_shared_fact_is_asked_about_once(agent, file, answer, left):
    corrected = file.read_text().replace(OLD, NEW)
    file.write_text(corrected)
    (candidate,) = candidates(agent)
    assert candidate["text"] == NEW
    assert OLD in [fact["text"] for fact in agent.listed()]
    agent.cli("review", answer, candidate["id"])
    assert candidates(agent) == []
    assert {fact["text"] for fact in agent.listed()} == {left}
    assert file.read_text() == corrected


@pytest.mark.parametrize("line", ["- The cache is Redis", f"- [2020-01-01] {NEW}", f"- {OLD}\n- {NEW}"])
def test_an_unrelated_older_or_added_line_is_no_correction(agent, file, line):
    file.write_text(f"{line}\n")
    assert candidates(agent) == []
