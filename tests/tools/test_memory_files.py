import random

import pytest

from silly_memory.store.fact import LONGEST_TEXT
from silly_memory.tools.memory_files import memories

INDEX = """# Project memory

- Never push
  directly to main
- [Debugging](debugging.md) — traps
- Builds need Java

## Testing
- **Runner**: vitest
- Slow suites:
  - billing takes an hour
- [Describe the fixtures]
<!--
- a comment
-->

Reset them with:
```sh
make reset
```
"""


def texts(name, text):
    return [memory.text for memory in memories(name, text)]


@pytest.mark.parametrize("bullet", ["- ", "* ", "1. "])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_index_gives_its_sections_and_its_loose_entries(bullet, line_end):
    assert texts("MEMORY.md", INDEX.replace("- ", bullet).replace("\n", line_end)) == [
        "Never push directly to main",
        "Builds need Java",
        "Testing: Runner: vitest; Slow suites (billing takes an hour). Reset them with: `make reset`",
    ]


def test_a_file_is_told_by_its_description_and_its_fact_and_keeps_its_reasons():
    text = "---\nname: x\ndescription: Where to donate\n---\n\nThe link is on Ko-fi.\n\n**Why:** it is in no file.\n"
    assert memories("x.md", text) == [
        ("Where to donate. The link is on Ko-fi. …", "The link is on Ko-fi.\nWhy: it is in no file.")
    ]


def test_a_description_that_the_fact_repeats_is_not_told_twice():
    text = "---\ndescription: Refunds need two approvals\n---\nRefunds always need two approvals.\n"
    assert memories("x.md", text) == [("Refunds always need two approvals.", "")]


LEAD_INS = [
    "Never do these:\n",
    "**Never**\n",
    "Never do these.\n\n",
    "# Never\n## On production\n",
    "- Never\n",
]


@pytest.mark.parametrize("name", ["MEMORY.md", "topic.md"])
@pytest.mark.parametrize("seed", range(40))
def test_no_item_is_lost_or_told_without_its_lead_in(name, seed):
    rng = random.Random(seed)
    items = [f"item{number}x" + " word" * rng.randrange(20) for number in range(rng.randrange(1, 60))]
    before = rng.choice(["", "Some prose.\n\n", "- A bullet\n\n", "## Setup\n- A bullet\n"])
    found = memories(name, before + rng.choice(LEAD_INS) + "".join(f"  - {item}\n" for item in items))
    lines = [line for memory in found for line in (memory.text, *memory.detail.splitlines())]
    assert all(len(memory.text) <= LONGEST_TEXT for memory in found)
    assert all(any(item in line for line in lines) for item in items)
    assert all("Never" in line[: line.index("item")] for line in lines if "item" in line)


def test_a_list_of_any_depth_is_read():
    assert len(memories("x.md", "".join(f"{' ' * depth}- a\n" for depth in range(1200)))) == 1
