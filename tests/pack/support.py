from pathlib import Path

from silly_memory.store import lookup
from silly_memory.store.bank.bank import Bank
from silly_memory.store.home import Home
from silly_memory.store.project import Project


def bank(agent, *lines, file="domainContext.md", date="[2026-01-01] "):
    """Type these lines into the project's bank."""
    path = Path(Project.at(Home(), str(agent.root)).store.file("memory-bank", file))
    with path.open("a", encoding="utf-8") as page:
        page.writelines(f"- {date}{line}\n" for line in lines)
    agent.cli("process")


def set_fields(agent, words, **fields):
    """Change what the ledger knows of the fact with these words, and return its id."""
    project = Project.at(Home(), str(agent.root))
    (fact,) = [fact for fact in lookup.facts(project) if words in fact.text]
    Bank(project.store).change(lambda edit: edit.update(fact, "edit", **fields))
    agent.cli("process")
    return fact.id
