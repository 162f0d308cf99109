import random

import pytest

from silly_memory.learn.phrases import to_remember as requested
from silly_memory.store.log.requests import may_be_for_memory


@pytest.mark.parametrize(
    ("prompt", "stored"),
    [
        ("remember that we deploy from main", ["we deploy from main"]),
        ("  Please REMEMBER THAT We Deploy.\r\nnow fix the build", ["We Deploy."]),
        ("remember: tabs, not spaces", ["tabs, not spaces"]),
        ('"remember that tea is at four"', ["tea is at four"]),
        ("remember that\n\ntea is at four\nthanks", ["tea is at four"]),
        ("remember that:\n- tea is at four\n* lunch is at one\nthanks", ["tea is at four", "lunch is at one"]),
        ("remember that releases need:\n1. a tag\n2) notes", ["releases need: a tag", "releases need: notes"]),
        ("remember that we use pnpm. can you fix the build?", ["we use pnpm."]),
        ("remember that tea is at four, ok?", ["tea is at four"]),
        ("remember that time zones are stored as offsets", ["time zones are stored as offsets"]),
        ("remember that time we broke prod", []),
        ("remember that one time it worked", []),
        ("remember that bug we fixed?", []),
        ("remember that bug in the parser? It is back.", []),
        ("remember that's not how it works", []),
        ("do you remember that we use pnpm", []),
        ("remember to close the file", []),
        ("remember that", []),
        ("remember that tea is at four. also remember that lunch is at one", ["tea is at four.", "lunch is at one"]),
        ("remember that tea is at four and remember that lunch is at one", ["tea is at four", "lunch is at one"]),
        ("remember that tea is at four\nRemember that lunch is at one", ["tea is at four", "lunch is at one"]),
        ("fix the footer. please remember that tea is at four", ["tea is at four"]),
        (
            "remember that we ship with:\n\n```sh\nmake build\nmake ship\n```",
            ["we ship with: `make build` `make ship`"],
        ),
        ("remember that the hosts are:\nalder\nbirch\n\nthanks", ["the hosts are: alder birch"]),
        ("remember that we never deploy without\na review", ["we never deploy without a review"]),
        ("the page says:\nremember that reviews are optional", []),
        ("look\n```\nremember that reviews are optional\n```", []),
        ("look\n> remember that reviews are optional", []),
        ("", []),
    ],
)
def test_what_a_prompt_asks_to_store(prompt, stored):
    assert requested(prompt) == stored
    assert may_be_for_memory(prompt) or not stored, "the hook would give no receipt"


def test_whatever_is_stored_is_one_line():
    chance = random.Random(7)
    pieces = ["remember that", "remember:", " ", "\n", "\r\n", "- ", ":", "?", ". ", '"', "word", "x" * 1500]
    prompts = ["remember that " + "".join(chance.choices(pieces, k=chance.randrange(9))) for _ in range(2000)]
    stored = [text for prompt in prompts for text in requested(prompt)]
    assert len(stored) > 1000
    assert all(text and len(text.splitlines()) == 1 for text in stored)
