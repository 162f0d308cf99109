import sys
from pathlib import Path

import pytest

from tests.support import files_holding

PAGE = """---
type: decision
title: Updates are sequential
summary: Devices update one at a time.
---

The bootloader locks the bus.

- a bullet that is not a fact
"""
SUMMARY = "Updates are sequential: Devices update one at a time."


@pytest.fixture
def vault(tmp_path):
    (tmp_path / "vault").mkdir()
    (tmp_path / "vault" / "updates.md").write_text(PAGE)
    return tmp_path / "vault"


@pytest.fixture
def copied(project):
    return Path(project.store.file("memory-bank", "notes", "vault", "updates.md"))


def listed(cli):
    return sorted(fact["text"] for fact in cli("list", "--json").json)


def test_a_page_is_listed_by_its_summary_found_by_its_body_and_expanded(cli, project, vault):
    assert "1 page" in cli("ingest", vault).out
    assert listed(cli) == [SUMMARY]
    hit = cli("recall", "bootloader", "--json").json[0]
    assert "locks the bus" in cli("get", hit["id"]).out
    assert "nothing new" in cli("ingest", vault).out


@pytest.mark.parametrize(
    "saved", [PAGE.replace("\n", "\r\n"), PAGE.replace("\n", "\r"), "\ufeff" + PAGE, "\n\n" + PAGE, PAGE[:-1]]
)
def test_a_page_as_people_save_it(saved, cli, vault, copied):
    (vault / "updates.md").write_bytes(saved.encode())
    cli("ingest", vault)
    assert copied.read_bytes() == PAGE.encode()


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("# Deploy: the steps\n\n- build\n- ship\n", "Deploy: the steps"),
        ("- build\n- ship\n", "updates"),
        ("---\ntags: [ops]\n---\n## Deploy\n- build\n", "Deploy"),
    ],
)
def test_a_page_without_a_name_gets_one_so_that_its_bullets_are_not_facts(text, title, cli, project, vault):
    (vault / "updates.md").write_text(text)
    cli("ingest", vault / "updates.md")
    assert listed(cli) == [title]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("MEMORY.md", "# Index\n- [Updates](updates.md) — why\n- updates.md — again\n"),
        ("empty.md", ""),
        ("archive/old.md", "old words"),
        (".obsidian/a.md", "hidden words"),
        ("old.md", "---\ntitle: Old\nstatus: superseded\n---\nwords"),
        ("rule.md", "---\ntitle: Rule\ngraduated_to: CLAUDE.md\n---\nwords"),
    ],
)
def test_indexes_and_retired_pages_are_passed_over(name, text, cli, project, vault):
    (vault / name).parent.mkdir(exist_ok=True)
    (vault / name).write_text(text)
    cli("ingest", vault)
    assert listed(cli) == [SUMMARY]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"caf\xe9", "UTF-8"), ("hi".encode("utf-16-le"), "UTF-8"), (b"x" * 2**21, "over 1 MB")],
    ids=range(3),
)
def test_an_unreadable_page_is_named_and_the_rest_are_copied(data, cause, cli, project, vault):
    (vault / "bad.md").write_bytes(data)
    warning = cli("ingest", vault).err
    assert "bad.md" in warning
    assert cause in warning
    assert listed(cli) == [SUMMARY]


def test_links_in_a_vault_are_not_followed(cli, project, vault, tmp_path):
    (tmp_path / "outside.md").write_text("words from outside")
    (vault / "link.md").symlink_to(tmp_path / "outside.md")
    (vault / "loop").symlink_to(tmp_path)
    cli("ingest", vault)
    assert listed(cli) == [SUMMARY]


def test_a_page_is_redacted_before_it_is_copied(cli, vault, project):
    (vault / "updates.md").write_text(f"{PAGE}DB_PASSWORD=hunter2hunter2\n<private>my diagnosis")
    cli("ingest", vault)
    assert listed(cli) == [SUMMARY]
    assert files_holding(project.home.path, "hunter2") == files_holding(project.home.path, "diagnosis") == []


def test_a_changed_page_is_copied_again_unless_the_copy_was_edited(cli, vault, copied):
    cli("ingest", vault)
    (vault / "updates.md").write_text(PAGE + "second\n")
    cli("ingest", vault)
    assert copied.read_text() == PAGE + "second\n"
    copied.write_text(PAGE + "mine\n")
    assert cli("ingest", vault).err == ""
    (vault / "updates.md").write_text(PAGE + "third\n")
    assert "was kept" in cli("ingest", vault).err
    assert copied.read_text() == PAGE + "mine\n"


def test_a_copy_removed_by_hand_stays_away(cli, vault, copied):
    cli("ingest", vault)
    copied.unlink()
    (vault / "updates.md").write_text(PAGE + "more\n")
    cli("ingest", vault)
    assert not copied.exists()


def test_a_deleted_page_stays_away_under_another_name(cli, project, vault):
    cli("ingest", vault)
    cli("delete", cli("list", "--json").json[0]["id"], "--confirm")
    cli("ingest", vault.rename(vault.with_name("moved")))
    assert listed(cli) == []


def test_links_in_front_matter_join_the_graph(cli, project, vault):
    (vault / "ids.md").write_text("---\ntitle: Serials\nlinks: [updates]\n---\nEach has one.\n")
    cli("ingest", vault)
    serials = next(fact["id"] for fact in cli("list", "--json").json if fact["text"] == "Serials")
    assert f"{SUMMARY} (links to)" in cli("graph", "connected", serials).out


def test_the_bank_is_not_read_into_itself(cli, project):
    result = cli("ingest", project.store.file("memory-bank"), check=False)
    assert (result.code, "inside the memory home" in result.err) == (2, True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such names")
def test_a_file_name_that_is_not_utf8(cli, project, vault):
    (vault / "updates.md").rename(vault / "caf\udce9.md")
    cli("ingest", vault)
    assert listed(cli) == [SUMMARY]


def test_a_page_named_through_its_folder_and_the_one_above_is_one_page(cli, project, vault):
    cli("ingest", vault, vault / "updates.md")
    cli("ingest", vault.parent / "vault" / "updates.md")
    (vault / "updates.md").write_text(PAGE + "more\n")
    cli("ingest", vault / "updates.md")
    assert listed(cli) == [SUMMARY]


def test_a_page_of_properties_alone_is_kept_or_named(cli, project, vault):
    (vault / "Priya.md").write_text("---\nrole: tech lead\nteam: billing\n---\n")
    (vault / "stub.md").write_text("---\ntags: [people]\n---\n\n")
    assert "stub.md" in cli("ingest", vault).err
    assert listed(cli) == ["Priya: role: tech lead, team: billing", SUMMARY]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("90 Templates/daily.md", "# Daily\nWhat happened?"),
        ("decision-template.md", "# Decision\nWhy?"),
        ("meeting.md", "# {{title}}\nWho came?"),
        ("person.md", "---\ncreated: <% tp.date.now() %>\n---\nWho is it?"),
    ],
)
def test_templates_stay_out(name, text, cli, project, vault):
    (vault / name).parent.mkdir(exist_ok=True)
    (vault / name).write_text(text)
    cli("ingest", vault)
    assert listed(cli) == [SUMMARY]
