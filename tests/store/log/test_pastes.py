import random

from silly_memory.store.log import pastes

PIECES = ["a", " ", "\n", "<", ">", "<pasted_contents>", "</pasted_content>", '</pasted_content id="1">']


def test_a_paste_ends_where_it_was_closed_whatever_it_holds():
    chance = random.Random(1)
    for _ in range(500):
        pasted = "".join(chance.choices([*PIECES, "<pasted_content>"], k=chance.randrange(8)))
        before, after = ("".join(chance.choices(PIECES, k=chance.randrange(4))) for _ in range(2))
        assert pastes.split(before + pastes.marked(pasted) + after)[::2] == [before, after]


def test_a_tag_may_have_attributes_and_a_paste_that_was_cut_runs_to_the_end():
    assert pastes.split('see <pasted_content id="7">the log') == ["see ", "the log", ""]
