import random
import shutil

import pytest

from silly_memory.store import checkouts
from silly_memory.store.bank.scan import Scan
from silly_memory.store.log import events
from silly_memory.transfer.sync import remote, tree
from tests.store.support import DOMAIN, SECRET
from tests.support import files_holding, git, posix_only
from tests.transfer.people import ORIGIN, Person

MANY = [f"Service {n} listens on port {8000 + n}" for n in range(10, 22)]


@pytest.fixture
def bare(tmp_path):
    git(tmp_path, "init", "-q", "--bare", "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def person(tmp_path, cli, monkeypatch):
    return lambda name, **options: Person(tmp_path / name, cli, monkeypatch, **options)


@pytest.fixture
def pair(person, bare):
    desk = person("desk")
    laptop = person("laptop", origin="https://someone@Example.com/acme/app/")
    desk.add(*MANY)
    for each in (desk, laptop):
        each.run("sync", "--remote", bare)
    return desk, laptop


def sync(*people, flags=()):
    return [each.run("sync", *flags, "--json").json for each in people]


def pushed(bare):
    return git(bare, "log", "--all", "-p")


def by_hand(bare, change):
    """Edit the remote as someone with a clone could."""
    clone = bare.parent / "clone"
    git(bare.parent, "clone", "-qb", "silly-memory", bare, clone)
    change(next(clone.glob("*/ledger.jsonl")).parent)
    git(clone, "add", "-A")
    git(clone, "commit", "-qm", "By hand")
    git(clone, "push", "-q")


def test_facts_edits_and_deletions_travel(pair):
    desk, laptop = pair
    events.keep(desk.store().store, [events.new("prompt", "codex", "s1", text=f"so {MANY[0]}")])
    laptop.add("I like tabs", scope="global")
    laptop.run("delete", laptop.id(MANY[0]), "--confirm")
    laptop.run("edit", laptop.id(MANY[1]), "Exports run at dawn")
    there, here = sync(laptop, desk)
    assert there["sent"] == here["received"] == {"added": 1, "changed": 1, "removed": 1}
    assert desk.facts() == sorted(["Exports run at dawn", "I like tabs", *MANY[2:]])
    assert files_holding(desk.home, MANY[0]) == []


def test_with_nothing_new_nothing_is_pushed(pair, bare):
    head = git(bare, "rev-parse", "silly-memory")
    sync(*pair)
    assert git(bare, "rev-parse", "silly-memory") == head


def test_only_banks_and_ledgers_travel_redacted(pair, bare):
    desk, _ = pair
    store = desk.store()
    events.keep(store.store, [events.new("prompt", "codex", "s1", text="HIDDEN history")])
    maybe = store.add("HIDDEN candidate", status="candidate")
    store.update(store.add("HIDDEN and rejected", status="candidate"), "archive", status="archived")
    store.write(f"Prose {SECRET}\n\n- Push with {SECRET}\n\n<private>\n- HIDDEN\n</private>\n", "memory-bank/mine.md")
    desk.global_store().write("## Identity\n- HIDDEN name\n", "memory-bank/profile.md")
    desk.run("profile-sync")
    sync(desk)
    assert [text for text in ("HIDDEN", SECRET, maybe.id, str(desk.app), "Prose") if text in pushed(bare)] == ["Prose"]


def test_a_project_that_is_off_stays_here(pair, bare):
    pair[0].add("HIDDEN")
    pair[0].run("off")
    sync(pair[0])
    assert "HIDDEN" not in pushed(bare)


def test_other_repositories_keep_apart_and_survive_a_machine_that_lacks_them(pair, person, bare):
    other = person("other", origin="git@example.com:acme/site.git")
    other.add("The site is static")
    other.run("sync", "--remote", bare)
    late = person("late")
    late.run("sync", "--remote", bare)
    assert (other.facts(), late.facts()) == (["The site is static"], MANY)


def test_two_clones_on_one_machine_meet(pair):
    desk = pair[0]
    second = desk.checkout("second", "ssh://git@example.com:22/acme/app")
    desk.add("From the second clone", at=second)
    sync(desk)
    assert desk.facts() == desk.facts(at=second) == ["From the second clone", *MANY]


def test_a_linked_name_joins_projects_with_no_origin(person, bare):
    desk = person("desk", origin=None)
    laptop = person("laptop", origin=None)
    desk.add("Demos are on Friday")
    for each in (desk, laptop):
        each.run("link", "notes")
        each.run("sync", "--remote", bare)
    assert laptop.facts() == ["Demos are on Friday"]


def test_a_large_loss_stops_on_each_side_until_it_is_allowed(pair, bare):
    desk, laptop = pair
    laptop.store().write("")
    before = pushed(bare)
    stopped = laptop.run("sync", check=False)
    assert (stopped.code, pushed(bare)) == (1, before)
    assert f"12 facts of {laptop.app} in the remote; pass --allow-deletions" in stopped.err
    sync(laptop, flags=["--allow-deletions"])
    assert (desk.run("sync", check=False).code, desk.facts()) == (1, MANY)
    sync(desk, flags=["--allow-deletions"])
    assert (desk.facts(), desk.facts("archived")) == ([], MANY)


@pytest.mark.parametrize("restorer", [0, 1])
def test_a_wiped_bank_is_restored_from_either_side(pair, restorer):
    pair[1].store().write("")
    if restorer == 0:
        sync(pair[1], flags=["--allow-deletions"])
    sync(pair[restorer], flags=["--restore"])
    sync(*pair)
    assert pair[0].facts() == pair[1].facts() == MANY


def test_a_lost_store_fills_again(pair):
    shutil.rmtree(pair[1].store().path)
    sync(pair[1], pair[0])
    assert pair[0].facts() == pair[1].facts() == MANY


def test_a_machine_that_is_overtaken_tries_again(pair, monkeypatch):
    desk, laptop = pair
    desk.add("From the desk")
    laptop.add("From the laptop")
    push = remote.Remote.push

    def late(*arguments):
        monkeypatch.setattr(remote.Remote, "push", push)
        sync(laptop)
        push(*arguments)

    monkeypatch.setattr(remote.Remote, "push", late)
    sync(desk, laptop)
    assert desk.facts() == laptop.facts() == ["From the desk", "From the laptop", *MANY]


def test_a_fact_deleted_in_one_folder_stays_in_the_other_on_both_machines(pair):
    desk, laptop = pair
    text = "The dev server takes port 5173"
    api, web = (desk.run("add", "--json", "--in", folder, text).json["id"] for folder in ("api", "web"))
    sync(desk, laptop)
    desk.run("delete", api, "--confirm")
    sync(desk, laptop, desk)
    for machine in pair:
        listed = machine.run("list").out
        assert web in listed and api not in listed


def test_the_remote_is_data(pair, bare, tmp_path):
    def spoil(folder):
        (tmp_path / "outside.md").write_text("- Outside\n")
        (folder / "memory-bank/link.md").symlink_to(tmp_path / "outside.md")
        for name in ("memory-bank/profile.md", "candidates.md", "events.jsonl", "memory-bank/.hidden.md", "off"):
            (folder / name).write_text("- Outside\n")
        with (folder / "ledger.jsonl").open("a") as file:
            file.write('<<<<<<< HEAD\n{"at":1,"id":"../x","op":"add","file":"../x","tool":"\\ud800"}\n')
        (folder / DOMAIN).write_text((folder / DOMAIN).read_text().replace("8010", "9010") + "- Typed there\n")

    by_hand(bare, spoil)
    sync(*pair)
    assert pair[0].facts() == pair[1].facts() == [MANY[0].replace("8010", "9010"), *MANY[1:], "Typed there"]
    assert files_holding(pair[0].home, "Outside") == []


@pytest.mark.parametrize(
    "file", ["memory-bank/../../a.md", "memory-bank/a/../b.md", "memory-bank//a.md", "memory-bank/a\nb.md", "/a.md"]
)
def test_a_path_that_could_leave_the_bank_does_not_travel(file):
    assert not tree.travels(file)


def test_a_newer_format_in_the_remote_is_refused(pair, bare):
    by_hand(bare, lambda folder: (folder / ".format").write_text("9\n"))
    assert "from a newer silly-memory" in pair[0].run("sync", check=False).err


@pytest.mark.parametrize(
    ("url", "code", "cause"),
    [
        (None, 2, "no remote is set"),
        ("https://me:hunter2@example.invalid/m.git", 1, "https://example.invalid/m.git is not on this machine"),
        ("git@example.invalid:m.git", 1, "MEMORY_ALLOW_NETWORK=1"),
        ("missing.git", 1, "git ls-remote failed"),
    ],
)
def test_a_remote_that_cannot_be_used_is_named_and_not_remembered(person, monkeypatch, url, code, cause):
    desk = person("desk")
    if url and ":" in url:
        monkeypatch.delattr(remote.Remote, "_git")
    result = desk.run("sync", *(["--remote", url] if url else []), check=False)
    assert result.code == code
    assert cause in result.err
    assert not (desk.home / "sync.json").exists()


def test_the_addresses_of_one_repository_agree():
    urls = ["git@Host.com:a/b.git", "https://u:p@host.com/a/b", "ssh://git@host.com:2222/a/b.git/", "host.com:/a/b\n"]
    assert {checkouts.plain_address(url) for url in urls} == {"host.com/a/b"}


@pytest.mark.parametrize("seed", range(2))
def test_three_machines_converge_in_any_order(person, bare, seed):
    pick = random.Random(seed)
    people = [person(name) for name in "abc"]
    for _ in range(24):
        each = pick.choice(people)
        store = each.store()
        text = f"Fact {pick.randrange(15)}"
        fact = pick.choice([None, *store.facts()])
        chance = pick.random()
        if chance < 0.25:
            each.run("sync", "--remote", bare, "--allow-deletions")
        elif not fact or chance < 0.5:
            store.add(text, kind=pick.choice(["decision", "action-item"]))
        elif chance < 0.6:
            store.delete(fact)
        else:
            store.update(fact, **pick.choice([{"text": text}, {"status": "archived"}, {"status": "active"}]))
    for each in pick.sample(people, 3) + pick.sample(people, 3):
        each.run("sync", "--remote", bare, "--allow-deletions")
    assert people[0].store().state() == people[1].store().state() == people[2].store().state() != {}
    assert "<<<<" not in pushed(bare)


@posix_only("a backslash in a file name")
def test_a_fact_in_a_file_that_cannot_travel_is_not_taken_for_removed(pair):
    desk, laptop = pair
    desk.store().write("- Stays here\n", "memory-bank/back\\slash.md")
    sync(desk, laptop, laptop, desk)
    assert "Stays here" in desk.facts()
    assert "Stays here" not in laptop.facts()


def test_a_deletion_takes_the_wordings_that_the_fact_had_elsewhere(pair, bare):
    desk, laptop = pair
    desk.add("The code word is marmot")
    sync(desk, laptop)
    fact_id = desk.id("The code word is marmot")
    for text in ("We now say marmot twice", "Just say marmot"):
        laptop.run("edit", fact_id, text)
    desk.run("delete", fact_id, "--confirm")
    sync(laptop, desk, laptop)
    assert [files_holding(each.home, "marmot") for each in pair] == [[], []]
    assert "marmot" not in git(bare, "archive", "silly-memory")


@pytest.mark.parametrize(
    ("written", "setting"),
    [
        (ORIGIN, ("remote.origin.url", "git@mirror.example.com:acme/app.git")),
        ("work:app", ("url.git@example.com:acme/.insteadOf", "work:")),
        (ORIGIN, ("url.git@alias:.insteadOf", "git@example.com:")),
    ],
)
def test_a_clone_is_known_by_the_address_that_git_gives(pair, person, bare, written, setting):
    third = person("third", origin=written)
    git(third.app, "config", "--add", *setting)
    third.add("From the third")
    third.run("sync", "--remote", bare)
    sync(pair[0])
    assert pair[0].facts() == third.facts() == ["From the third", *MANY]


def test_a_deleted_repository_s_facts_do_not_go_to_the_one_at_its_path(pair, person, bare, monkeypatch):
    desk = pair[0]
    desk.add("Unsent")
    monkeypatch.chdir(desk.folder)
    desk.app.rename(desk.folder / "gone")
    desk.checkout("app", "git@example.com:acme/site.git")
    desk.run("sync", at=desk.folder)
    other = person("other", origin="git@example.com:acme/site.git")
    other.run("sync", "--remote", bare)
    sync(pair[1])
    assert (other.facts(), desk.facts(), pair[1].facts()) == ([], [], [*MANY, "Unsent"])


def test_git_s_whole_complaint_is_passed_on(person, bare):
    hook = bare / "hooks" / "pre-receive"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh\necho Refused.; echo; echo To mend it, call:; echo; echo the remedy; exit 1\n")
    hook.chmod(0o755)
    desk = person("desk")
    desk.add("One")
    assert "the remedy" in desk.run("sync", "--remote", bare, check=False).err


def test_while_nothing_changes_no_bank_is_read_and_nothing_is_fetched(pair, monkeypatch):
    desk, laptop = pair
    desk.add("One more")
    sync(desk, laptop)
    with monkeypatch.context() as patch:
        patch.delattr(remote.Remote, "_fetch")
        patch.delattr(Scan, "__init__")
        assert not any(count for done in sync(desk, laptop) for count in done["received"].values())
    laptop.store().write(laptop.store().read() + "- By hand\n")
    sync(laptop, desk)
    assert "By hand" in desk.facts()


def test_a_remote_that_was_emptied_fills_again(pair, bare, person):
    git(bare, "branch", "-D", "silly-memory")
    sync(pair[0])
    late = person("late")
    late.run("sync", "--remote", bare)
    assert late.facts() == MANY


def test_marks_and_ledger_fields_travel_and_two_folders_keep_two_facts(pair):
    desk, laptop = pair
    fields = {"checked": 5.0, "evidence": "0123456789abcdef fedcba9876543210", "covered": "AGENTS.md\nCLAUDE.md"}
    fields |= {"source": "~/.claude/memory/a.md", "session": "7f3c9a52-1e4b-4c8d-9a6f-2b5e8d1c4f70"}
    marks = " — before: gh pr create; in: api; until: 2099-03-01; branch: spike"
    desk.store().add("Open drafts", tags="rule", tail=marks, **fields)
    laptop.store().add("Open drafts", tail=" — in: web")
    sync(desk, laptop, desk)
    assert desk.store().state() == laptop.store().state()
    rule, plain = [fact for fact in laptop.store().facts("active") if fact.text == "Open drafts"]
    assert (rule.is_rule, rule.tail, plain.folder) == (True, marks, "web")
    assert fields.items() <= vars(rule).items()


def test_rival_replacements_wait_in_review_on_both_machines(pair):
    for each, port in zip(pair, (1, 2)):
        each.run("add", "--replaces", each.id(MANY[0]), f"Service 10 is on port {port}")
    sync(pair[0])
    assert "memory review" in pair[1].run("sync").out
    sync(pair[0])
    assert [each.run("review", "--list").out.count("is on port") for each in pair] == [2, 2]


def test_two_machines_keep_one_journal(pair):
    for each, entry in [(0, "Alpha"), (1, "Beta"), (0, "Gamma <private>aside</private>")]:
        pair[each].run("daily", entry)
    sync(*pair, pair[0])
    pages = [each.run("daily").out for each in pair]
    assert pages[0] == pages[1]
    assert [pages[0].count(word) for word in ("Beta", "Gamma")] == [1, 1]
    assert "Alpha" in pages[0].rpartition("---")[2]
    assert pair[0].facts("replaced") == []


def test_no_secret_leaves_in_a_record_or_a_file_s_name(pair, bare):
    store = pair[0].store()
    store.update(store.fact(MANY[0]), "check", covered=SECRET)
    store.write("- In a file\n", f"memory-bank/{SECRET}.md")
    sync(*pair)
    assert SECRET not in pushed(bare)
