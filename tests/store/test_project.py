import shutil
from pathlib import Path

import pytest

from silly_memory.store.project import MARKER, Project, projects
from silly_memory.system import native
from silly_memory.system.permissions import has_mode
from tests.support import git


def opened(home, folder):
    Path(folder).mkdir(parents=True, exist_ok=True)
    project = Project.at(home, str(folder))
    project.create()
    return project


def test_a_subfolder_belongs_to_its_checkout_which_stays_clean(home, project):
    assert opened(home, f"{project.root}/src/deep").store.id == project.store.id
    assert git(project.root, "status", "--porcelain") == ""
    assert has_mode(Path(home.path), 0o700)


def test_looking_creates_nothing(home, user_home):
    (user_home / "app").mkdir()
    assert not Project.at(home, str(user_home / "app")).store.exists()
    assert [path.name for path in user_home.rglob("*")] == ["app"]


def test_memory_follows_a_moved_project(home, project, user_home, monkeypatch):
    monkeypatch.chdir(user_home)  # Windows does not move the current folder
    shutil.move(project.root, user_home / "moved")
    assert opened(home, user_home / "moved").store.id == project.store.id
    assert [each.root for each in projects(home)] == [str(user_home / "moved")]
    assert opened(home, project.root).store.id != project.store.id


def test_a_copied_project_shares_its_store(home, project, user_home):
    shutil.copytree(project.root, user_home / "copy")
    assert opened(home, user_home / "copy").store.roots() == [project.root, str(user_home / "copy")]


def test_a_cleaned_marker_comes_back(home, project):
    git(project.root, "clean", "-qfdx")
    opened(home, project.root)
    assert Path(project.root, MARKER).read_text() == project.store.id + "\n"


def test_a_marker_that_came_with_a_clone_is_ignored(home, project, user_home):
    git(project.root, "add", "-f", MARKER)
    git(project.root, "commit", "-qm", "Oops")
    git(user_home, "clone", "-q", project.root, "clone")
    clone = opened(home, user_home / "clone")
    assert opened(home, clone.root).store.id == clone.store.id != project.store.id
    assert git(clone.root, "status", "--porcelain") == ""


@pytest.mark.parametrize(
    "spoil",
    [
        lambda marker: marker.write_text("../../elsewhere\n"),
        lambda marker: marker.write_text("_global"),
        lambda marker: marker.write_bytes(b"\xff\xfe"),
        lambda marker: marker.mkdir(),
        lambda marker: (marker.parent.rmdir(), marker.parent.write_text("a file")),
    ],
)
def test_a_project_with_a_bad_marker_is_known_by_its_path(home, user_home, spoil):
    marker = user_home / "app" / MARKER
    marker.parent.mkdir(parents=True)
    spoil(marker)
    first = opened(home, user_home / "app")
    assert [store.id for store in home.project_stores()] == [first.store.id] == [opened(home, first.root).store.id]


def test_a_marker_saved_on_windows_is_read(home, user_home):
    marker = user_home / "app" / MARKER
    marker.parent.mkdir(parents=True)
    marker.write_bytes(b"\xef\xbb\xbf0123456789abcdef\r\n")
    assert opened(home, user_home / "app").store.id == "0123456789abcdef"


def test_nothing_is_written_through_a_link(home, user_home, tmp_path):
    (user_home / "app").mkdir()
    (user_home / "app" / ".silly-memory").symlink_to(tmp_path)
    opened(home, user_home / "app")
    assert list(tmp_path.iterdir()) == []


def test_a_link_to_a_project_is_that_project(home, project, user_home):
    (user_home / "short").symlink_to(project.root)
    assert opened(home, user_home / "short").root == project.root


def test_the_user_home_claims_no_subfolder(home, user_home):
    git(user_home, "init", "-q")
    own = opened(home, user_home)
    assert opened(home, user_home).store.id == own.store.id != opened(home, user_home / "notes").store.id
    assert not (user_home / MARKER).exists()


APP = "git@example.com:acme/app.git"
OTHER = "git@example.com:acme/site.git"


def made(folder, origin):
    """A new repository, in place of anything that was there."""
    if folder.exists():
        native.remove_tree(str(folder))
    folder.mkdir()
    if origin != "plain":
        git(folder, "init", "-q")
    if origin not in (None, "plain"):
        git(folder, "remote", "add", "origin", origin)
    return folder


@pytest.mark.parametrize(
    ("first", "second"), [(APP, OTHER), (APP, None), (None, OTHER), (None, None), (APP, "plain"), ("plain", OTHER)]
)
def test_another_repository_at_a_deleted_one_s_path_starts_empty(home, user_home, first, second):
    old = opened(home, made(user_home / "app", first))
    made(user_home / "app", second)
    assert projects(home) == []
    assert opened(home, old.root).store.id != old.store.id
    assert old.store.roots() == []


@pytest.mark.parametrize("name", ["app", "elsewhere"])
def test_a_new_clone_finds_the_memory_of_a_deleted_one(home, user_home, name):
    old = opened(home, made(user_home / "app", None))
    git(old.root, "remote", "add", "origin", APP)
    old.note_checkout()
    opened(home, made(user_home / "app", OTHER))
    assert opened(home, made(user_home / name, "https://example.com/acme/app")).store.id == old.store.id
    assert opened(home, made(user_home / "second", APP)).store.id != old.store.id


def test_a_cleaned_checkout_is_known_whatever_its_origin_and_without_starting_git(home, user_home, monkeypatch):
    old = opened(home, made(user_home / "app", APP))
    git(old.root, "remote", "set-url", "origin", OTHER)
    git(old.root, "clean", "-qfdx")
    monkeypatch.delattr(native, "output_of")
    assert opened(home, old.root).store.id == old.store.id
