"""These run on every system, with Windows' own path rules put in."""

import ntpath
from types import SimpleNamespace

import pytest

from silly_memory.privacy import paths
from silly_memory.system import windows_paths

HOME = r"C:\Users\Ann Lee"
DENYLIST = [*paths.DEFAULT_DENYLIST, r"D:\Clients", r"~\Taxes", r"build\private"]


@pytest.fixture(autouse=True)
def windows_rules(monkeypatch):
    monkeypatch.setattr(paths, "native", windows_paths)
    monkeypatch.setattr(paths, "os", SimpleNamespace(path=ntpath, sep="\\"))


@pytest.mark.parametrize(
    "path", [r"C:\Work\app", r"c:\Work\app", "c:/Work/app/", "/c:/Work/app", "/c/Work/app", r"\\?\C:\Work\app"]
)
def test_each_programs_spelling_gives_one_path(path):
    assert windows_paths.usual_form(path) == r"C:\Work\app"


def test_shares_and_relative_paths_keep_their_meaning():
    assert windows_paths.usual_form(r"\\?\UNC\server\share\app") == r"\\server\share\app"
    assert [windows_paths.usual_form(path) for path in ("", "a/b", r"..\b")] == ["", "a/b", r"..\b"]


def test_a_path_in_the_project_is_relative_in_any_letter_case():
    assert windows_paths.within(r"c:\work\APP\src\Main.py", r"C:\Work\app") == "src/Main.py"
    assert windows_paths.within(r"C:\Work\app2\Main.py", r"C:\Work\app") == "C:/Work/app2/Main.py"


@pytest.mark.parametrize(
    ("path", "is_denied"),
    [
        (r"E:\app\.ENV", True),
        (r"E:\app\Secrets\db.txt", True),
        (r"E:\app\build\private\a.txt", True),
        (r"d:\clients\acme\plan.md", True),
        (r"c:\users\ann lee\taxes\2025.csv", True),
        (r"E:\Clients\acme\plan.md", False),
        (r"E:\app\environment.py", False),
    ],
)
def test_the_denylist_knows_drives_backslashes_and_case(path, is_denied):
    assert paths.denied(path, DENYLIST, HOME) == is_denied


@pytest.mark.parametrize(
    ("command", "is_denied"),
    [
        (r"type .\config\.env", True),
        (r"Get-Content D:\Clients\acme\plan.md", True),
        ("cat /d/Clients/acme/plan.md", True),
        (r'type "C:\Users\Ann Lee\Taxes\2025.csv"', True),
        (r"type %USERPROFILE%\Taxes\2025.csv", True),
        (r'gc "$env:UserProfile\Taxes\2025.csv"', True),
        (r"gc ~\Taxes\2025.csv", True),
        ('C:/"Users/Ann Lee/.silly-memory/bin/memory" add "a fact"', True),
        (r"dir E:\Clients", False),
        ("curl https://example.com/clients", False),
    ],
)
def test_a_command_is_denied_in_any_shells_spelling(command, is_denied):
    assert paths.mentions_denied(command, r"E:\app", DENYLIST, HOME) == is_denied


ELSEWHERE = [r"a/..\..\b.md", "C:/b.md", "a/b.md:stream", "a./b.md", "a/why?.md", "a/tab\t.md"]
DEVICES = ["a/NUL.md", "a/nul .md", "a/CONIN$.md", "conout$/a.md", "a/COM¹.md", "a/lpt³.tar.gz"]


@pytest.mark.parametrize("name", ELSEWHERE + DEVICES)
def test_a_name_that_windows_would_put_elsewhere_is_not_storable(name):
    assert not windows_paths.is_storable(name)
    assert windows_paths.is_storable("./memory-bank/console notes.md")
