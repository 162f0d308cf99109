from pathlib import Path

import pytest

PROFILE = """# Profile
Ignored.
<!-- The copy stands between
<!-- profile:start --> and the end mark. -->
## Identity
- I am Robin, token=hunter2pony
> a hint
## Hobbies
- Ignored too
## Hard preferences
Short answers
"""


def write(home, text):
    path = Path(home.global_store.file("memory-bank", "profile.md"))
    home.global_store.create()
    path.write_bytes(text.encode())


@pytest.mark.parametrize(
    "text", [PROFILE, "\ufeff" + PROFILE.replace("\n", "\r\n").replace("- I", "* I").replace("Identity", "IDENTITY")]
)
def test_known_sections_become_global_facts_once(agent, cli, home, text):
    write(home, text)
    assert agent.facts() == []
    assert cli("profile-sync").json["sections"] == ["identity", "hard preferences"]
    assert cli("profile-sync").json["written"] == []
    assert sorted(agent.facts()) == ["I am Robin, token=[REDACTED]", "Short answers"]
    assert "Short answers" in agent.rule.read_text()


def test_the_block_is_replaced_and_the_facts_around_it_stay(agent, cli, home):
    write(home, PROFILE)
    cli("profile-sync")
    agent.add("Tea is at four", "--scope", "global")
    write(home, "## Hard preferences\n- Long answers\n")
    cli("profile-sync")
    assert sorted(agent.facts("all")) == ["Long answers", "Tea is at four"]


def test_without_a_profile_it_says_so(cli):
    assert cli("profile-sync").json["status"] == "no-profile"


def test_the_profile_keeps_its_place_in_a_full_pack(agent, cli, home):
    many = "\n".join(f"Service {n} is deployed by pipeline p{n * 37}" for n in range(250))
    cli("add", "--lines", "--scope", "global", "--kind", "fact", "-", stdin=many)
    Path(home.global_store.file("memory-bank", "profile.md")).write_text("## Hard preferences\n- Never force-push\n")
    cli("profile-sync")
    assert "Never force-push" in agent.rule.read_text()
