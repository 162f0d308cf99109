"""The shape that docs/internals/architecture.md describes."""

import ast
import re
from collections import Counter

from silly_memory.cli import dispatch
from silly_memory.cli.commands import COMMANDS
from silly_memory.store.settings import KNOWN
from tests.support import ROOT

PACKAGE = ROOT / "src" / "silly_memory"
SOURCES = [path for path in PACKAGE.rglob("*.py") if "shims" not in path.parts]
LAYERS = [
    "cli", "mcp", "api", "install", "transfer", "actions", "view", "hook", "worker", "pack",
    "tools", "learn", "recall", "embed", "store", "privacy", "system",
]  # fmt: skip
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "shims" / "README.md",
    *sorted((ROOT / "docs").rglob("*.md")),
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def layer(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def test_imports_point_down():
    used = {(layer(p), name.split(".")[1]) for p in SOURCES for name in imports(p) if name.startswith("silly_memory.")}
    assert [(a, b) for a, b in used if a in LAYERS and b in LAYERS and LAYERS.index(a) > LAYERS.index(b)] == []


def test_front_ends_leave_the_store_to_the_actions():
    front_ends = [path for path in SOURCES if layer(path) in ("cli", "mcp", "api")]
    reaching = [path.name for path in front_ends for name in imports(path) if name.startswith("silly_memory.store")]
    assert reaching == []


def test_no_two_modules_share_a_file_name_and_no_two_classes_a_name():
    modules = [path.name for path in SOURCES if path.name != "__init__.py"]
    portable = [path for path in SOURCES if layer(path) != "system"]  # it has one interface, twice over
    classes = [name for path in portable for name in re.findall(r"(?m)^class ([A-Z]\w+)", path.read_text("utf-8"))]
    assert [name for name, uses in Counter(modules + classes).items() if uses > 1] == []


def test_only_one_module_takes_locks():
    assert [path.name for path in SOURCES if "fcntl" in imports(path)] == ["posix.py"]


def test_every_command_option_and_setting_is_documented():
    manual = (ROOT / "docs" / "commands.md").read_text()
    commands, _, _ = manual.partition("\n## Settings")
    rows = {name: row for row in commands.splitlines() for name in re.findall(r"^\| `([a-z-]+)", row)}
    assert set(COMMANDS) | set(KNOWN) <= set(rows) | set(re.findall(r"(?m)^\| `(\w+)`", manual))
    options = ((name, action.option_strings) for name in COMMANDS for action in dispatch.parser_for(name)._actions)
    common = {"--help", "--json", "--workspace"}
    assert [(n, flags) for n, flags in options if flags and not any(f in common or f in rows[n] for f in flags)] == []


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.+)$", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links():
    """Each link within the repository, as its page, its target and its anchor."""
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([\w./-]*)#?([^):]*)\)", prose(page)):
            target = (page.parent / path).resolve() if path else page
            yield page, target, anchor


def test_links_between_the_pages_lead_somewhere():
    found = list(links())
    assert len(found) > 10
    assert [(page, target) for page, target, _ in found if not target.exists()] == []
    assert [(page, anchor) for page, target, anchor in found if anchor and anchor not in anchors(target)] == []


def test_every_page_is_linked_from_another():
    linked = {target for page, target, _ in links() if target != page}
    assert [page for page in PAGES if page.resolve() not in linked] == [ROOT / "README.md"]
