import random
import re
import shutil
from functools import partial
from itertools import permutations

import pytest

from silly_memory.store.bank import ledger
from silly_memory.store.log import events, sessions
from silly_memory.store.merge import merge
from tests.store.support import DOMAIN, SECRET, Replica, completes

PAGE_FILE = "memory-bank/notes/deploys.md"
PAGE = "---\ntitle: Deploys\n---\n\nTag it.\n\n    make release\n"


@pytest.fixture
def pair(replica):
    return replica(), replica("there")


def meet(*replicas):
    for one, other in permutations(replicas, 2):
        merge(one.store, other.store)


def shared_fact(pair, text="Port 8443", **fields):
    fact = pair[0].add(text, **fields)
    meet(*pair)
    return fact


def both(pair, status="active"):
    assert pair[0].state() == pair[1].state()
    return pair[0].texts(status)


def test_it_is_a_union_that_can_be_repeated_and_only_reads_the_other(pair):
    here, there = pair
    here.add("Ours")
    there.add("Theirs", pinned=True, session="s1")
    there.add("Maybe", status="candidate")
    there.write(there.read() + "- Typed\n")
    theirs = there.truth()
    assert merge(here.store, there.store) == {"added": 2, "changed": 0, "removed": 0}
    truth = here.truth()
    assert not +merge(here.store, there.store)
    assert here.truth() == truth
    assert there.truth() == theirs
    assert here.texts() == ["Ours", "Theirs", "Typed"]
    assert here.texts("candidate") == ["Maybe"]
    assert here.fact("Theirs").pinned
    assert here.fact("Theirs").session == "s1"


def test_edits_made_one_after_another_leave_nothing_replaced(pair):
    fact = shared_fact(pair)
    pair[1].update(pair[1].update(fact, text="Port 1"), text="Port 2")
    meet(*pair)
    assert both(pair) == ["Port 2"]
    assert both(pair, "replaced") == []


def test_of_two_concurrent_edits_the_later_wins_and_the_other_is_kept(pair):
    fact = shared_fact(pair)
    pair[0].update(fact, text="Port 1")
    pair[1].update(fact, text="Port 2")
    meet(*pair)
    assert both(pair) == ["Port 2"]
    assert both(pair, "replaced") == ["Port 1"]
    assert pair[1].fact("Port 1").replaced_by == fact.id


@pytest.mark.parametrize("status", ["done", "archived", "replaced"])
def test_a_change_of_status_travels(pair, status):
    pair[1].update(shared_fact(pair, "Ship it", kind="action-item"), "move", status=status)
    meet(*pair)
    assert both(pair) == []
    assert both(pair, status) == ["Ship it"]


def replace(side, fact, text):
    new = side.add(text)
    side.update(fact, "replace", status="replaced", replaced_by=new.id)
    return new


def flags(pair):
    assert pair[0].state() == pair[1].state()
    texts = {fact.id: fact.text for fact in pair[0].facts()}
    return {fact.text: texts[fact.conflict] for fact in pair[0].facts("active") if fact.conflict}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "change",
    [
        lambda side, fact: replace(side, fact, "Port 1"),
        lambda side, fact: replace(side, replace(side, fact, "Port 0"), "Port 1"),
        lambda side, fact: side.update(fact, text="Port 1"),
    ],
)
def test_rival_replacements_are_flagged_once(pair, change, order):
    fact = shared_fact(pair)
    for side, act in list(zip(pair, (change, partial(replace, text="Port 2"))))[::order]:
        act(side, fact)
    meet(*pair)
    assert flags(pair) == {"Port 1": "Port 2", "Port 2": "Port 1"}
    for kept in pair[0].facts("active"):
        pair[0].update(kept, "accept", conflict="")
    replace(pair[0], pair[0].fact("Port 2"), "Port 3")
    meet(*pair)
    assert (both(pair), flags(pair)) == (["Port 1", "Port 3"], {})


def test_replacements_that_agree_or_follow_each_other_are_no_rivals(pair):
    fact = shared_fact(pair)
    for side in pair:
        replace(side, fact, "Port 1")
    meet(*pair)
    pair[1].update(fact, "restore", status="active", replaced_by="")
    meet(*pair)
    replace(pair[1], pair[1].update(fact, text="Port 80"), "Port 2")
    meet(*pair)
    assert (both(pair), flags(pair)) == (["Port 1", "Port 2"], {})


@pytest.mark.parametrize("seed", range(6))
def test_a_journal_keeps_every_entry_once_and_in_order(replica, seed):
    pick = random.Random(seed)
    sides = [replica(name) for name in "abc"]
    file = "memory-bank/daily/2026-03-04.md"
    written = []
    for minute in range(24):
        one, other = pick.sample(sides, 2)
        if pick.random() < 0.4:
            merge(one.store, other.store)
            continue
        written.append(f"- 09:{minute:02} Entry {minute}\n" + pick.choice(["", "  and more\n"]))
        page = one.read(file) if (one.path / file).exists() else f"---\ntype: daily\nsummary: {minute}\n---\n\n"
        one.write(page + written[-1], file)
        one.facts()
    for _ in range(2):
        meet(*pick.sample(sides, 3))
    assert {side.read(file).partition("\n\n")[2] for side in sides} == {"".join(written)}
    assert sides[0].state() == sides[1].state() == sides[2].state()
    assert sides[0].texts("replaced") == []


@pytest.mark.parametrize("seed", range(6))
def test_no_statement_is_lost_unless_someone_retired_it(replica, seed):
    pick = random.Random(seed)
    sides = [replica(name) for name in "abc"]
    said = set()
    for step in range(40):
        one, other = pick.sample(sides, 2)
        active = one.facts("active")
        chance = pick.random()
        if chance < 0.35:
            merge(one.store, other.store)
        elif chance < 0.6 and (own := [fact for fact in active if not fact.folder]):
            fact = pick.choice(own)
            said.discard((fact.text, fact.folder))
            said.add((replace(one, fact, f"Successor {step}").text, ""))
        else:
            folder = pick.choice(["", "api", "web"])
            text = f"Fact {pick.randrange(3) if folder else step}"
            if not any((fact.text, fact.folder) == (text, folder) for fact in active):
                one.add(text, tail=f" — in: {folder}" if folder else "")
                said.add((text, folder))
    for _ in range(2):
        meet(*pick.sample(sides, 3))
    assert sides[0].state() == sides[1].state() == sides[2].state()
    assert sorted((fact.text, fact.folder) for fact in sides[0].facts("active")) == sorted(said)


def test_a_deletion_beats_an_edit_and_an_old_copy(pair):
    fact = shared_fact(pair)
    pair[0].delete(fact)
    pair[1].update(fact, text="Port 8443 or so")
    meet(*pair)
    assert pair[0].facts() == pair[1].facts() == []
    assert b"8443 " not in b"".join(pair[1].truth().values())


def test_deleted_text_goes_under_any_id(pair):
    pair[1].update(pair[1].add("Something else"), text="port 8443!")
    pair[0].delete(pair[0].add("Port 8443"))
    meet(*pair)
    assert both(pair) == []


@pytest.mark.parametrize(("origin", "left"), [("explicit", ["Port 8443"]), ("learned", [])])
def test_only_saying_it_again_on_purpose_lifts_a_tombstone(pair, origin, left):
    stone = pair[0].delete(pair[0].add("Port 8443"))
    pair[1].add("Port 8443", origin=origin, created=stone.at + 1)
    meet(*pair)
    assert both(pair) == left
    assert bool(ledger.tombstones(pair[0].ledger())) != bool(left)


def test_one_text_under_two_ids_counts_once_at_its_best(pair):
    pair[0].update(pair[0].add("Port 80", origin="learned", score=0.6), text="Port 8443")
    pair[1].add("Port 8443")
    meet(*pair)
    assert both(pair) == ["Port 8443"]
    assert [(fact.origin, fact.score) for fact in pair[0].facts("active")] == [("explicit", 1.0)]


def test_a_candidate_does_not_demote_a_fact(pair):
    pair[0].add("Port 8443")
    pair[1].add("Port 8443", status="candidate", date="2026-05-05")
    meet(*pair)
    assert both(pair) == ["Port 8443"]


def test_a_file_that_we_lack_arrives_as_it_was_typed(pair):
    here, there = pair
    there.write(
        "---\ncss: wide\n---\n# Mine\n\nWhy\nand how.\n\n* One\n    * deep\n\n```\n- a\n\n- b\n```\n## Next\n- Two\n"
    )
    there.facts()
    merge(here.store, there.store)
    assert here.read() == there.read()


def test_prose_is_added_once_and_stays_away_when_removed(pair):
    here, there = pair
    here.write("# Notes\r\n\r\nOurs.\r\n- One\r\n")
    there.write("# Notes\n\nTheirs.\n\n## More\n\n- Two\n")
    meet(*pair)
    one = here.fact("One").id
    two = here.fact("Two").id
    expected = f"# Notes\n\nOurs.\n- One ^{one}\n\nTheirs.\n\n## More\n\n- Two ^{two}\n"
    assert here.read() == expected.replace("\n", "\r\n")
    here.write(here.read().replace("Theirs.", ""))
    meet(*pair)
    assert "Theirs." not in here.read()


def test_secrets_and_private_text_do_not_arrive(pair):
    here, there = pair
    private = "<private>\npay 90k\n\n- bonus 9k\n</private>\n\nPublic.\n\n<private> open\n\nstill 9k\n"
    there.write(f"Use {SECRET}\n- Push with {SECRET}\n- Pay is <private>90k\n\n")
    there.write(private, "memory-bank/pay.md")
    there.write(PAGE + SECRET, PAGE_FILE)
    merge(here.store, there.store)
    written = b"".join(data for name, data in here.truth().items() if name.endswith(".md")).decode()
    assert [text for text in (SECRET, "90k", " 9k", "Public.") if text in written] == ["Public."]
    assert here.texts() == ["Deploys", "Pay is [private]", "Push with [REDACTED]"]


@pytest.mark.parametrize(("opened", "block"), [("```", "```\nmake\n```"), ("<!-- todo", "<!-- note -->")])
def test_arriving_prose_hides_no_fact_behind_something_left_open(pair, opened, block):
    pair[0].write(f"{opened}\n\n- Ours\n")
    pair[1].write(f"- Theirs\n\n{block}\n")
    merge(pair[0].store, pair[1].store)
    assert pair[0].texts() == ["Ours", "Theirs"]


def test_an_indented_line_does_not_become_our_detail(pair):
    pair[0].write("- Ours\n")
    pair[1].write("    - Theirs\n")
    merge(pair[0].store, pair[1].store)
    assert pair[0].texts() == ["Ours", "Theirs"]


def test_a_page_travels_whole_and_a_concurrent_version_is_kept(pair):
    here, there = pair
    there.write(PAGE, PAGE_FILE)
    meet(*pair)
    assert here.read(PAGE_FILE) == PAGE
    for side, line in [(here, "Earlier.\n"), (there, "Later.\n")]:
        side.write(PAGE + line, PAGE_FILE)
        side.facts()
    meet(*pair)
    assert here.read(PAGE_FILE) == PAGE + "Later.\n"
    assert both(pair, "replaced") == ["Deploys"]
    assert "Earlier." in there.read("archive.md")


def test_a_page_edited_elsewhere_keeps_what_never_left(pair):
    here, there = pair
    typed = f"{PAGE}\n<private>\npay 90k\n\nbonus 9k\n</private>\n\nPush with {SECRET}\nLast.\n"
    here.write(typed, PAGE_FILE)
    here.facts()
    meet(*pair)
    there.write(there.read(PAGE_FILE).replace("Tag it.", "Sign it."), PAGE_FILE)
    there.facts()
    meet(*pair)
    assert here.read(PAGE_FILE) == typed.replace("Tag it.", "Sign it.")
    assert "90k" not in there.read(PAGE_FILE)
    assert both(pair, "replaced") == []


def test_a_line_removed_while_there_was_no_index_does_not_come_back(pair):
    shared_fact(pair)
    pair[0].write("")
    pair[0].lose_index()
    meet(*pair)
    assert both(pair) == []
    assert both(pair, "archived") == ["Port 8443"]


def test_a_bare_copy_is_not_adopted_when_an_earlier_id_is_freed(pair):
    here, there = pair
    first = here.update(here.add("Port 3"), text="Port 8")
    here.add("Port 3")
    here.write("- Port 3\n", "memory-bank/mine.md")
    meet(*pair)
    there.delete(first)
    meet(*pair)
    assert both(pair) == ["Port 3"]


def test_a_renamed_page_does_not_double(pair):
    here, there = pair
    there.write(PAGE, PAGE_FILE)
    meet(*pair)
    (there.path / PAGE_FILE).rename(there.path / "memory-bank/releases.md")
    there.facts()
    meet(*pair)
    assert [fact.file for fact in here.facts("active")] == ["memory-bank/releases.md"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_page_and_a_list_of_one_name_are_both_kept(pair, order):
    pair[0].write("Some prose.\n\n- A line\n", PAGE_FILE)
    pair[1].write(PAGE, PAGE_FILE)
    for side in pair:
        side.facts()
    meet(*pair[::order])
    assert both(pair) == ["A line", "Deploys"]
    assert all(b"".join(side.truth().values()).count(b"Some prose.") == 1 for side in pair)


def test_history_arrives_once_and_only_pending_events_wait(pair):
    here, there = pair
    old, pending = (events.new("prompt", "codex", "s1", text=text) for text in (f"old {SECRET}", "pending"))
    events.keep(there.store, [old])
    events.append(there.store, [pending])
    with there.store.lock() as held:
        sessions.summarise(held, [old], ())
    for _ in range(2):
        merge(here.store, there.store)
    assert [event["text"] for event in events.latest(here.store, 9)] == ["old [REDACTED]", "pending"]
    assert [events.read(part) for part in events.waiting(here.store)] == [[pending]]
    assert [session["first_prompt"] for session in sessions.read(here.store)] == ["old [REDACTED]"]


@pytest.mark.parametrize(
    ("ours", "file"), [("## Role\n> Fill in\n", "memory-bank/profile.md"), ("Sam\n", "profile-imported.md")]
)
def test_a_profile_replaces_only_the_template(pair, ours, file):
    here, there = pair
    here.write(ours, "memory-bank/profile.md")
    there.write("- I am Robin\n", "memory-bank/profile.md")
    there.write("<!-- profile:start -->\n- I am Robin\n<!-- profile:end -->\n")
    for _ in range(2):
        merge(here.store, there.store)
    assert here.read(file) == "- I am Robin\n"
    assert here.read() == there.read()


def test_a_crash_at_any_write_loses_nothing(replica, monkeypatch):
    for allowed in range(100):
        here = replica(f"here{allowed}")
        there = replica(f"there{allowed}")
        pair = (here, there)
        edited = here.add("Port 80")
        archived = here.add("Old")
        deleted = here.add("Secret")
        merge(there.store, here.store)
        here.update(edited, text="Port 1")
        there.update(edited, text="Port 2")
        there.update(archived, status="archived")
        there.delete(deleted)
        there.add("New")
        if completes(partial(merge, here.store, there.store), monkeypatch, allowed):
            break
        meet(here, there)
        assert both(pair) == ["New", "Port 2"]
        assert {*both(pair, "archived"), *both(pair, "replaced")} == {"Old", "Port 1"}
    assert 3 < allowed < 99


def edit_by_hand(pick, side, text):
    file = pick.choice([DOMAIN, "memory-bank/mine.md"])
    old = side.read(file) if (side.path / file).exists() else ""
    new_bullet = f"- {text}\n"
    old_bullets = [line for line in old.splitlines(keepends=True) if line.startswith("-")]
    line = pick.choice([new_bullet, *old_bullets])
    reworded = re.sub(r"Fact \d+", text, line)
    outcomes = [new_bullet, old + line, old + reworded, old.replace(line, reworded), old.replace(line, "")]
    side.write(pick.choice(outcomes), file)
    if pick.random() < 0.2:
        side.lose_index()


def act(pick, side):
    lines = [fact for fact in side.facts() if fact.kind != "note"]
    fact = pick.choice([None, *lines])
    text = f"Fact {pick.randrange(12)}"
    if not fact or pick.random() < 0.2:
        fields = pick.choice(
            [{}, {"tail": " — in: api"}, {"kind": "action-item"}, {"status": "candidate", "origin": "learned"}]
        )
        side.add(text, **fields)
    elif pick.random() < 0.15:
        side.delete(fact)
    elif pick.random() < 0.15:
        replace(side, fact, text)
    elif pick.random() < 0.15:
        side.write(PAGE + text, PAGE_FILE)
    elif pick.random() < 0.3:
        edit_by_hand(pick, side, text)
    else:
        change = pick.choice([{"text": text}, {"status": "archived"}, {"status": "active"}, {"uses": 2}])
        side.update(fact, **change)
    side.facts()


@pytest.mark.parametrize("seed", range(12))
def test_three_replicas_converge_in_any_order(replica, tmp_path, seed):
    pick = random.Random(seed)
    sides = [replica(name) for name in "abc"]
    for _ in range(40):
        one, other = pick.sample(sides, 2)
        if pick.random() < 0.3:
            merge(one.store, other.store)
        else:
            act(pick, one)
    copies = []
    for number, side in enumerate(sides):
        path = tmp_path / f"copy{number}" / side.store.id
        shutil.copytree(side.path, path)
        copies.append(Replica(path))
    merge(copies[0].store, sides[1].store)
    merge(copies[1].store, sides[0].store)
    assert copies[0].state() == copies[1].state()
    for _ in range(2):
        meet(*pick.sample(sides, 3))
    truths = [side.truth() for side in sides]
    meet(*sides)
    assert sides[0].state() == sides[1].state() == sides[2].rebuilt_state()
    assert [side.truth() for side in sides] == truths
    active = [(fact.text, fact.kind, fact.folder) for fact in sides[0].facts("active")]
    assert len(active) == len(set(active))
