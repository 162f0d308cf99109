"""The README's path, through the built file and the installed shims."""

from tests.support import files_holding, git


def test_from_install_to_uninstall(machine):
    app = machine.install().project()
    machine.claude(app, "UserPromptSubmit", prompt="remember that we undo a bad release with `just rollback`")
    machine.claude(app, "UserPromptSubmit", prompt="good. from now on always use npm in this repo. now fix the footer")
    opening = machine.claude(app, "SessionStart", "s2", source="startup")
    assert ("just rollback" in opening, "always use npm" in opening.lower()) == (True, True)

    (outdated,) = machine.memory("add", "--json", "We switched from npm to pnpm", cwd=app).json["similar"]
    machine.memory("add", "We switched from npm to pnpm", "--replaces", outdated["id"], cwd=app)
    machine.memory("embed", cwd=app)
    found = machine.memory("recall", "how do I revert a broken deployment?", "--json", cwd=app).json[0]
    assert "just rollback" in found["text"]

    machine.memory("delete", found["id"], "--confirm", cwd=app)
    assert [name for name in files_holding(machine.home, "bad release with") if "/lib/" not in name] == []
    machine.pyz("upgrade")
    assert machine.memory("doctor", "--json").json["status"] == "healthy"
    assert machine.facts(app) == ["We switched from npm to pnpm"]

    machine.pyz("uninstall", "--confirm")
    assert (files_holding(app, "pnpm"), git(app, "status", "--porcelain")) == ([], "")
    assert not (machine.store / "errors.log").exists()
