import itertools
import random
import subprocess
import sys

import pytest

import silly_memory
from silly_memory.learn.compare.relation import CONFLICTS, REPEATS, REPLACES, UNRELATED, relate, search_words
from training.pairs.evaluate import HERE, pairs

TUNING = pairs(HERE / "tuning.txt")
WORDS = sorted({word for _, old, new in TUNING for word in f"{old} {new}".split()})
ODDITIES = [*",;:()?!.`'-$€%²٣İ\n\t\ud800", "", "9" * 40, "1.2.3.4.5", "v", "25:99", "0th", "²nd", "2027-13-40", "n't"]


def share(rows, label):
    verdicts = [relate(old, new) for wanted, old, new in rows if wanted == label]
    return verdicts.count(label) / len(verdicts)


def retired(rows):
    return [row for row in rows if row[0] == UNRELATED and relate(*row[1:]) in (REPLACES, REPEATS)]


def test_no_tuning_pair_loses_a_true_fact():
    assert retired(TUNING) == []


def test_most_tuning_pairs_are_recognised():
    assert share(TUNING, REPLACES) >= 0.85
    assert share(TUNING, REPEATS) >= 0.8
    assert share(TUNING, UNRELATED) >= 0.95


def test_a_change_is_never_taken_for_a_repeat():
    assert [row for row in TUNING if row[0] == REPLACES and relate(*row[1:]) == REPEATS] == []


def test_the_facts_of_a_realistic_bank_leave_each_other_alone():
    assert share(pairs(HERE / "bank.txt"), UNRELATED) == 1


def test_lines_that_differ_only_in_their_numbers_are_unrelated():
    lines = [f"The shard{n} mailer signs receipts for account a{n * 37}." for n in range(30)]
    lines += [f"Worker {n} listens on port {9000 + n}" for n in range(30)]
    assert {relate(old, new) for old, new in itertools.permutations(lines, 2)} == {UNRELATED}


@pytest.mark.parametrize(
    "retype",
    [lambda text: f"  {text}.\r\n", lambda text: text.replace("'", "’"), lambda text: text.replace(" ", "\u00a0")],
    ids=["stop and line end", "curly apostrophes", "no-break spaces"],
)
def test_typing_habits_change_no_verdict(retype):
    assert [row for row in TUNING if relate(*map(retype, row[1:])) != relate(*row[1:])] == []


def test_any_two_texts_get_a_verdict():
    chance = random.Random(1)

    def text():
        pieces = [chance.choice(WORDS if chance.random() < 0.7 else ODDITIES) for _ in range(chance.randint(0, 12))]
        return "".join(piece + chance.choice(("", " ", " ", " ")) for piece in pieces)

    for _ in range(3000):
        old, new = text(), text()
        assert relate(old, new) in (REPEATS, REPLACES, CONFLICTS, UNRELATED)
        assert relate(old, f"{old} {new}") in (REPEATS, REPLACES, CONFLICTS, UNRELATED)
        assert relate(new, new) == REPEATS
        assert all(search_words(new))


def test_comparing_pays_for_no_heavy_import():
    code = (
        f"import sys; sys.path.insert(0, {silly_memory.__path__[0] + '/..'!r})\n"
        "from silly_memory.learn.compare.relation import relate\n"
        "assert relate('we use npm', 'we use pnpm') == 'replaces'\n"
        "assert not {'typing', 'dataclasses', 'pathlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-I", "-S", "-c", code], check=True)
