import gzip
import hashlib
import io
import json
import os
import random
import tarfile
import threading
from pathlib import Path

import pytest

from silly_memory.learn import forget
from silly_memory.store.home import Home
from silly_memory.store.log import events, unrecorded
from silly_memory.system.permissions import has_mode
from silly_memory.transfer.bundles import unpack
from tests.store import one_point_oh
from tests.store.support import SECRET
from tests.support import ON_WINDOWS, files_holding, git
from tests.transfer.people import Person

CONFIRM = ("--confirm-import", "YES-IMPORT")
FACTS = {"_global/memory-bank/learned-memories.md": b"- I like tabs\n"}


@pytest.fixture
def old(tmp_path, cli, monkeypatch):
    person = Person(tmp_path / "old", cli, monkeypatch)
    person.add("Refunds need two approvals")
    return person


@pytest.fixture
def new(tmp_path, cli, monkeypatch):
    return Person(tmp_path / "new", cli, monkeypatch)


def exported(person):
    return Path(person.run("export", "--out", person.folder / "all.tgz").out.strip())


def move(old, new, bundle=None):
    return new.run("import", bundle or exported(old), *CONFIRM, f"--map-workspace={old.app}={new.app}", "--json").json


def forged(path, contents, special=None, **manifest):
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()}
    listing = json.dumps({"schema": "silly-memory-export/v1", "sha256s": digests, **manifest}).encode()
    with tarfile.open(path, "w:gz") as archive:
        for name, data in {**contents, "manifest.json": listing}.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
        if special:
            archive.addfile(special)
    return path


def member(name, kind=tarfile.REGTYPE, **fields):
    made = tarfile.TarInfo(name)
    made.type = kind
    for field, value in fields.items():
        setattr(made, field, value)
    return made


def test_a_bundle_is_private_and_holds_the_truth_with_its_manifest_last(old, tmp_path):
    (tmp_path / "outside.txt").write_text("not ours")
    (old.store().path / "memory-bank" / "link.txt").symlink_to(tmp_path / "outside.txt")
    path = Path(old.run("export").out.strip())
    with tarfile.open(path) as archive:
        names = archive.getnames()
        manifest = json.load(archive.extractfile("manifest.json"))
    assert (path.parent, has_mode(path, 0o600)) == (old.folder, True)
    assert names == [*manifest["files"], "manifest.json"]
    assert not [name for name in names if name.endswith((".sqlite", ".lock", ".txt"))]
    assert manifest["project_markers"] == {str(old.app): old.store().store.id}


def test_there_must_be_something_to_export(new):
    assert "nothing to export" in new.run("export", check=False).err
    assert "has no memory" in new.run("export", "--project", new.app, check=False).err


def test_a_project_that_has_moved_is_recorded_where_it_is(old, new, monkeypatch):
    monkeypatch.chdir(old.folder)  # Windows does not move the current folder
    old.app = old.app.rename(old.folder / "moved")
    move(old, new, old.run("export", "--project", old.app).out.strip())
    assert new.facts() == ["Refunds need two approvals"]


def test_an_export_is_consistent_while_facts_are_written(old, new):
    store = old.store()
    stop = threading.Event()

    def write():
        while not stop.wait(0.005):
            fact = store.add(f"Fact {random.random()}")
            store.update(fact, "archive", status="archived")

    writer = threading.Thread(target=write)
    writer.start()
    try:
        for _ in range(3):
            move(old, new)
            assert {record["id"] for record in new.store().ledger()} == set(new.store().state())
    finally:
        stop.set()
        writer.join()


def test_everything_moves_to_an_empty_machine(old, new):
    old.add("I like tabs", scope="global")
    old.store().write("A picture", "memory-bank/files/plan.png")
    events.keep(old.store().store, [events.new("prompt", "codex", "s1", text="why is the pangolin slow?")])
    unrecorded.add(Home(str(old.home)), "private-session")
    done = move(old, new)
    assert [path.name for path in (new.home / "unrecorded").iterdir()] == ["private-session"]
    assert (done["facts"]["added"], done["projects"], done["snapshot"]) == (2, [str(new.app)], None)
    assert (new.store().state(), new.global_store().state()) == (old.store().state(), old.global_store().state())
    assert new.store().read("memory-bank/files/plan.png") == "A picture"
    assert new.run("recall", "pangolin", "--in", "history", "--json").json


def test_it_merges_with_a_project_that_has_memory_behind_a_snapshot(old, new, cli, monkeypatch):
    new.add("The CDN purges hourly")
    snapshot = move(old, new)["snapshot"]
    assert not any(move(old, new)["facts"].values())
    assert new.facts() == ["Refunds need two approvals", "The CDN purges hourly"]
    assert len(Home(str(new.home)).project_stores()) == 1
    third = Person(new.folder / "third", cli, monkeypatch)
    move(new, third, snapshot)
    assert third.facts() == ["The CDN purges hourly"]


def test_a_deleted_fact_does_not_come_back_even_as_history(old, new):
    move(old, new)
    new.run("delete", new.id("Refunds need two approvals"), "--confirm")
    events.append(
        old.store().store, [events.new("prompt", "codex", "s1", text="remember that refunds need two approvals")]
    )
    move(old, new)
    new.run("process")
    assert files_holding(new.home, "two approvals") == []


def test_history_is_read_again_only_for_a_new_deletion(old, new, monkeypatch):
    text = "Refunds need two approvals"
    move(old, new)
    new.run("delete", new.id(text), "--confirm")
    with monkeypatch.context() as patch:
        patch.setattr(forget, "_scrub_store", None)
        move(old, new)
    new.add(text)
    events.keep(new.store().store, [events.new("reply", "codex", "s1", text=f"Yes: {text}.")])
    move(new, old)
    old.run("delete", old.id(text), "--confirm")
    move(old, new)
    assert files_holding(new.home, "two approvals") == []


@pytest.mark.parametrize("own", [[], ["The CDN purges hourly"]])
def test_a_project_that_was_not_found_can_be_mapped_later(old, new, own, monkeypatch):
    bundle = exported(old)
    git(new.app, "remote", "remove", "origin")
    monkeypatch.chdir(old.folder)  # Windows does not move the current folder
    old.app.rename(old.folder / "gone")
    for text in own:
        new.add(text)
    assert f"Not found: {old.app}" in new.run("import", bundle, *CONFIRM, "--relink").out
    move(old, new, bundle)
    new.run("import", bundle, *CONFIRM, "--relink")
    assert new.facts() == ["Refunds need two approvals", *own]
    assert [store.roots() for store in Home(str(new.home)).project_stores()] == [[str(new.app)]]


def left_behind(old, monkeypatch):
    """Its bundle, with the checkout gone."""
    bundle = exported(old)
    monkeypatch.chdir(old.folder)  # Windows does not move the current folder
    old.app.rename(old.folder / "gone")
    return bundle


@pytest.mark.parametrize("where", ["in the clone", "elsewhere", "elsewhere, and the clone has memory"])
def test_a_clone_is_known_by_its_origin(old, new, where, monkeypatch):
    own = ["The CDN purges hourly"] if "has memory" in where else []
    for text in own:
        new.add(text)
    other = new.checkout("other", "git@example.com:acme/site.git")
    git(new.app, "remote", "set-url", "origin", "https://example.com/acme/app")
    bundle = left_behind(old, monkeypatch)
    for _ in range(2):
        done = new.run("import", bundle, *CONFIRM, "--json", at=new.app if where == "in the clone" else other).json
        assert done["projects"] == ([] if where == "elsewhere" else [str(new.app)])
    assert (new.facts(), new.facts(at=other)) == (["Refunds need two approvals", *own], [])
    assert len(Home(str(new.home)).project_stores()) == 1


def test_another_repository_at_the_recorded_path_is_not_the_project(old, new, monkeypatch):
    bundle = left_behind(old, monkeypatch)
    old.checkout("app", "git@example.com:acme/site.git")
    assert f"Not found: {old.app}" in new.run("import", bundle, *CONFIRM, "--relink", at=old.app).out
    assert (new.facts(at=old.app), new.facts()) == ([], ["Refunds need two approvals"])


def test_no_secret_arrives_beside_the_facts(old, new):
    store = old.store()
    store.update(store.fact("Refunds"), "check", covered=SECRET, session=SECRET)
    store.write(f"Push with {SECRET}\n", "memory-bank/README.md")
    old.global_store().write(
        f"## Identity\n- Robin, {SECRET}\n- <private>90k a year</private>\n", "memory-bank/profile.md"
    )
    move(old, new)
    assert files_holding(new.home, SECRET) == files_holding(new.home, "90k a year") == []
    assert "Robin" in new.global_store().read("memory-bank/profile.md")


@pytest.mark.parametrize("flags", [[], ["--relink"]])
def test_only_relinking_writes_a_marker_but_the_path_is_enough(old, new, flags):
    bundle = exported(old)
    marker = old.app / ".silly-memory" / "memory-id"
    marker.unlink()
    new.run("import", bundle, *CONFIRM, *flags)
    assert marker.exists() == bool(flags)
    assert new.facts(at=old.app) == ["Refunds need two approvals"]


def test_settings_that_start_programs_or_lose_history_stay_behind(new, tmp_path):
    theirs = {"tools": ["codex"], "mcp": True, "extractor_command": "sh", "history_days": 1, "learning": "review"}
    config = json.dumps({**theirs, "path_denylist": ["**/payroll/**"], "ask_agent": "maybe"}).encode()
    bundle = forged(
        tmp_path / "b.tgz", {**FACTS, "config.json": config, "name-normalization.md": b"- `Al` -> `Alma`\n"}
    )
    for _ in range(2):
        new.run("import", bundle, *CONFIRM)
    stored = Home(str(new.home)).settings.stored
    assert (sorted(stored), stored["learning"]) == (["learning", "path_denylist"], "review")
    assert {".env", "**/payroll/**"} < set(stored["path_denylist"])
    assert (new.home / "name-normalization.md").read_text() == "- `Al` -> `Alma`\n"


def test_only_memory_is_taken_from_a_bundle(new, tmp_path):
    extra = {"bin/memory": b"#!/bin/sh", "bin/.meta.json": b"{}", "_classifier/tfidf.pkl": b"x", "_global/run.py": b"x"}
    new.run("import", forged(tmp_path / "b.tgz", {**FACTS, **extra}), *CONFIRM)
    assert new.facts() == ["I like tabs"]
    assert [name for name in extra if (new.home / name).exists()] == []


@pytest.mark.parametrize(
    ("contents", "options", "cause"),
    [
        ({"../escape": b"x"}, {}, "'../escape' is an unsafe path"),
        ({"/escape": b"x"}, {}, "'/escape' is an unsafe path"),
        ({}, {"special": member("_global/l", tarfile.SYMTYPE, linkname="memory-bank")}, "'_global/l' is a link"),
        ({}, {"special": member("_global/h", tarfile.LNKTYPE, linkname="manifest.json")}, "'_global/h' is a link"),
        ({}, {"special": member("./manifest.json")}, "is in it twice"),
        ({}, {"special": member("_global/extra")}, "'_global/extra' is missing from the manifest"),
        ({}, {"special": member("x", pax_headers={"comment": "x" * 2 * 10**6})}, "a header is too long"),
        ({"_global/big": b"x" * 5000}, {}, "'_global/big' is larger than"),
        ({}, {"sha256s": dict.fromkeys(FACTS, "0")}, "learned-memories.md' does not match its digest"),
        ({}, {"sha256s": {"_global/gone": "0"}}, "'_global/gone' is missing from it"),
        ({}, {"sha256s": None}, "no readable manifest.json"),
        ({}, {"schema": "silly-memory-export/v9"}, "a newer silly-memory"),
        ({"ffffffffffffffff/.format": b"9"}, {}, ": ffffffffffffffff has format 9"),
        ({"ffffffffffffffff/memory-bank/a.md": b"\xff"}, {}, "a.md is not UTF-8"),
    ],
)
def test_a_bad_bundle_is_refused_by_name_with_nothing_changed(old, tmp_path, monkeypatch, contents, options, cause):
    monkeypatch.setattr(unpack, "LARGEST_MEMBER", 4000)
    before = old.everything()
    result = old.run("import", forged(tmp_path / "b.tgz", {**FACTS, **contents}, **options), *CONFIRM, check=False)
    assert (result.code, old.everything()) == (1, before)
    assert cause in result.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "--confirm-import YES-IMPORT"),
        (["--confirm-import", "yes"], "--confirm-import YES-IMPORT"),
        ([*CONFIRM, "--map-workspace", "/only"], "takes OLD=NEW"),
        ([*CONFIRM, "--map-workspace", "/typo=/x"], f"{os.sep}typo; it has"),
    ],
)
def test_a_bad_request_changes_nothing(old, new, words, cause):
    result = new.run("import", exported(old), *words, check=False)
    assert result.code == 1
    assert cause in result.err
    assert not new.home.exists()


def test_random_damage_is_refused_or_harmless(old, new):
    pick = random.Random(0)
    bundle = exported(old)
    packed = bundle.read_bytes()
    for number in range(150):
        is_inside_gzip = number % 2 == 1
        data = bytearray(gzip.decompress(packed) if is_inside_gzip else packed)
        at = pick.randrange(len(data))
        data[at : at + pick.choice([1, 1, 600, 10**6])] = pick.randbytes(pick.randint(0, 1))
        bundle.write_bytes(gzip.compress(data) if is_inside_gzip else data)
        result = new.run("import", bundle, *CONFIRM, check=False)
        assert result.code == 0 or str(bundle) in result.err, result
    assert new.facts("all", at=old.app) in ([], ["Refunds need two approvals"])


def test_a_bundle_of_version_one_imports_whole_and_once(new, tmp_path):
    roots = {store_id: new.checkout(store_id) for store_id in one_point_oh.ROOTS}
    mappings = [f"--map-workspace={one_point_oh.ROOTS[store_id]}={root}" for store_id, root in roots.items()]
    bundle = one_point_oh.write_bundle(tmp_path / "old.tgz")
    for _ in range(2):
        new.run("import", bundle, *CONFIRM, *mappings)
        for root in roots.values():
            new.run("process", at=root)
    stored = {store_id: new.facts("all", at=root) for store_id, root in {**roots, "_global": new.app}.items()}
    for entry in (*one_point_oh.ENTRIES, one_point_oh.PENDING):
        assert stored[entry.store].count(entry.text) == 1, entry
    assert files_holding(new.home, SECRET) == []


def test_names_with_unusual_spaces_move_too(old, new):
    shot = "memory-bank/Screenshot 9.00\u202fAM.png"
    page = "memory-bank/my\xa0notes.md"
    names = [shot, page] if ON_WINDOWS else [shot, page, "memory-bank/Icon\r"]
    for name in names:
        old.store().write("- Demos are on Friday\n", name)
    move(old, new)
    assert new.store().read(shot) == "- Demos are on Friday\n"
    assert new.store().fact("Demos").file == page


def test_a_store_that_version_one_named_freely_moves_too(old, new):
    old.store().path.rename(old.home / "my-app")
    (old.app / ".silly-memory/memory-id").write_text("my-app\n")
    assert old.facts() == ["Refunds need two approvals"]
    move(old, new)
    assert new.facts() == ["Refunds need two approvals"]


def test_a_closing_slash_names_a_folder(old):
    assert Path(old.run("export", "--out", f"{old.folder}/backups/").out.strip()).parent == old.folder / "backups"


@pytest.mark.parametrize("odd", [[], {"a": 1}, "\ud800", 1e308, None])
def test_odd_values_in_a_bundle_stop_neither_the_import_nor_learning(new, tmp_path, odd):
    session = {"source": "codex", "conversation_id": "s", "last_activity": "2026-03-04T09:00:00+00:00", "prompts": 1}
    sessions = "".join(json.dumps({**session, name: odd}) + "\n" for name in session)
    contents = {
        "config.json": json.dumps({"path_denylist": [odd]}),
        "0123456789abcdef/.meta.json": json.dumps({"workspace_root": str(new.app), "name": odd}),
        "0123456789abcdef/sessions.jsonl": sessions,
    }
    new.run("import", forged(tmp_path / "odd.tgz", {name: text.encode() for name, text in contents.items()}), *CONFIRM)
    events.append(new.store().store, [events.new("prompt", "codex", "s", text="remember that demos are on Friday")])
    new.run("process")
    assert new.facts() == ["demos are on Friday"]
