import random
from pathlib import Path

import pytest

from silly_memory.errors import SillyMemoryError
from silly_memory.store import lookup
from silly_memory.store.bank import team, team_edit
from silly_memory.store.fact import Fact
from tests.store.support import SECRET, Replica

OLD = "Releases are cut on Tuesdays"
NEW = "Releases are cut on Thursdays"


@pytest.fixture
def file(project):
    return Path(project.root, team.FILE)


@pytest.fixture
def own(project):
    return Replica(project.store.path)


def share(project, *facts):
    return [row["change"] for row in team_edit.share(project, facts)]


def in_file(project):
    return [fact.text for fact in team.facts(project.root)]


def told(project):
    return [fact.text for fact in team.standing(team.facts(project.root), lookup.indexes(project))]


def replace(own, fact, text=NEW, **fields):
    new = own.add(text, **fields)
    own.update(fact, "replace", status="replaced", replaced_by=new.id)
    return new


CHANGES = {
    "replaced": (replace, [NEW]),
    "replaced twice": (lambda own, fact: replace(own, replace(own, fact, "Mondays")), [NEW]),
    "by a note": (lambda own, fact: replace(own, fact, origin="agent"), [NEW]),
    "by hand": (lambda own, fact: own.write(own.read().replace(OLD, NEW)), [NEW]),
    "archived": (lambda own, fact: own.update(fact, "archive", status="archived"), []),
    "deleted": (lambda own, fact: own.delete(fact), []),
}


def test_a_fact_is_shared_once_under_an_id_of_its_own(project, own):
    fact = own.add("Use Redis", kind="decision", detail="for jobs")
    assert share(project, fact) + share(project, fact) == ["added", "unchanged"]
    (shared,) = team.facts(project.root)
    assert (shared.text, shared.kind, shared.detail, shared.scope) == ("Use Redis", "decision", "for jobs", "team")
    assert shared.id != fact.id


@pytest.mark.parametrize("change", CHANGES)
def test_a_line_that_was_shared_from_here_follows_its_fact(project, own, file, change):
    fact = own.add(OLD)
    share(project, fact)
    file.write_text(file.read_text() + "\nProse.\n\n- A teammate's\n")
    act, left = CHANGES[change]
    act(own, fact)
    assert told(project) == ["A teammate's"]
    team_edit.keep_current(project)
    assert in_file(project) == [*left, "A teammate's"]
    assert "Prose." in file.read_text()


@pytest.mark.parametrize("change", CHANGES)
def test_any_other_line_is_not_told_and_changes_only_when_asked(project, own, file, change):
    file.write_text(f"- {OLD}\n")
    act, left = CHANGES[change]
    act(own, own.add(OLD))
    share(project, own.add("Unrelated"))
    team_edit.keep_current(project)
    assert (in_file(project), told(project)) == ([OLD, "Unrelated"], ["Unrelated"])
    assert share(project) == ["updated" if left else "removed"]
    assert in_file(project) == [*left, "Unrelated"]


@pytest.mark.parametrize("text", ["Import @types/node first", "Wrap it in <b> tags", "# starts a comment"])
def test_words_that_the_file_spells_otherwise_are_known_too(project, own, text):
    fact = own.add(text)
    share(project, fact)
    replace(own, fact)
    assert told(project) == []


def test_an_agent_s_change_to_its_own_note_waits_to_be_shared(project, own):
    fact = own.add(OLD, origin="agent")
    share(project, fact)
    new = replace(own, fact, origin="agent")
    team_edit.keep_current(project)
    assert (in_file(project), told(project)) == ([OLD], [])
    assert (share(project, new), in_file(project)) == (["updated"], [NEW])


def test_a_line_is_rewritten_once_and_follows_an_undo(project, own, file):
    fact = own.add(OLD)
    share(project, fact)
    on_another_branch = file.read_text()
    new = replace(own, fact)
    team_edit.keep_current(project)
    rewritten = file.read_text()
    file.write_text(on_another_branch)
    team_edit.keep_current(project)
    assert (file.read_text(), told(project)) == (on_another_branch, [])
    file.write_text(rewritten)
    own.update(new, "archive", status="archived")
    team_edit.keep_current(project)
    own.update(fact, "restore", status="active", replaced_by="")
    team_edit.keep_current(project)
    assert in_file(project) == [OLD]


def test_a_teammate_s_edit_and_a_later_line_stand(project, own, file):
    share(project, own.add("Use Redis"))
    replace(own, own.add(OLD))
    edited = f"- Use Redis\n  for jobs only\n- [2099-01-01] {OLD}\n"
    file.write_text(edited)
    team_edit.keep_current(project)
    assert (file.read_text(), told(project)) == (edited, ["Use Redis", OLD])


def test_a_line_keeps_its_place_and_end_but_is_no_rule_or_guard(project, own, file):
    share(project, own.add("Open drafts", tags="rule habit", tail=" — before: gh pr create; in: api; branch: spike"))
    assert file.read_text().endswith("- [2026-03-04] #fact: Open drafts — in: api\n")
    lines = ["#Rule #habit: Open drafts — Before: git push; in: web", "Gone — until: 2020-01-01"]
    file.write_text(file.read_text() + "".join(f"- {line}\n" for line in lines))
    found = team.facts(project.root)
    assert [(fact.text, fact.tail) for fact in found] == [("Open drafts", " — in: api"), ("Open drafts", " — in: web")]
    assert not any(fact.is_rule or fact.is_habit or fact.before for fact in found)


def test_the_file_is_redacted_and_capped(project, file):
    lines = [f"- Push with {SECRET}", "- [x] Finished", *(f"* Rule {n}" for n in range(300))]
    file.write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert in_file(project)[:2] == ["Push with [REDACTED]", "Rule 0"]
    assert len(in_file(project)) == team.MOST_FACTS
    with pytest.raises(SillyMemoryError, match="is full"):
        share(project, Fact(text="One more"))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.symlink_to("other.md"), "not a link"),
        (lambda path: path.write_bytes(b"- caf\xe9"), "not UTF-8"),
        (lambda path: path.write_text("- big\n" * 20_000), "larger than"),
    ],
)
def test_a_bad_file_holds_no_facts_and_is_not_written(project, file, spoil, cause):
    file.with_name("other.md").write_text("- Elsewhere\n")
    spoil(file)
    assert in_file(project) == []
    with pytest.raises(SillyMemoryError, match=cause):
        share(project, Fact(text="One"))


def test_sharing_keeps_the_way_that_the_file_was_saved(project, file):
    file.write_bytes("- One\r\n".encode("utf-8-sig"))
    share(project, Fact(text="Two", date="2026-03-04"))
    assert file.read_bytes() == "- One\r\n- [2026-03-04] #fact: Two\r\n".encode("utf-8-sig")


@pytest.mark.parametrize("seed", range(4))
def test_the_file_always_holds_what_became_of_the_shared_facts(project, own, seed):
    pick = random.Random(seed)
    shared = set()
    for step in range(30):
        fact = pick.choice(own.facts("active") or [None])
        text = f"Fact {step} {pick.choice(['', '@a/b', '<i>'])}"
        action = pick.choice(["add", "share", "share", "replace", "edit", "archive", "delete"]) if fact else "add"
        if action == "add":
            own.add(text)
        elif action == "share":
            share(project, fact)
            shared.add(fact.id)
        elif action == "replace":
            new = replace(own, fact, text)
            shared.update([new.id] if fact.id in shared else [])
        elif action == "edit":
            own.update(fact, text=text)
        elif action == "archive":
            own.update(fact, status="archived")
        else:
            own.delete(fact)
        team_edit.keep_current(project)
        expected = sorted(fact.text.split()[1] for fact in own.facts("active") if fact.id in shared)
        assert sorted(text.split()[1] for text in in_file(project)) == expected
