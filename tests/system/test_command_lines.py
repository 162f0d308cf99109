import random
import shlex

import pytest

from silly_memory.system.command_lines import commands, simple_commands


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("A=1 B='x y' make test 2>&1 >out <in | tail -1 &", [["make", "test"], ["tail", "-1"]]),
        ("a&&b||c;d\r\ne # f; g", [["a"], ["b"], ["c"], ["d"], ["e"]]),
        ("if ! a; then (b && { c; }); fi", [["a"], ["b"], ["c"], ["}"], ["fi"]]),
        ("a \\\n  b\\ c 'd\\' \"e\\\"\" $'f\\'g'", [["a", "b c", "d\\", 'e"', "$f\\'g"]]),
        ('a "$(b "c)")" `d` <(e)', [["b", "c)"], ["d"], ["a", "$", ""], ["e"]]),
        ("a <<-'END' && b\n\tc; it's\n\tEND\nd", [["a"], ["b"], ["d"]]),
        ("a -m \"$(cat <<'END'\nb) it's\nEND\n)\" && c", [["cat"], ["a", "-m", "$"], ["c"]]),
        ("bash <<END\na\nEND", [["bash"], ["a"], ["END"]]),
        ("a <<< 'b'\nc", [["a"], ["c"]]),
        ("a $((1 << 2))\nb", [["a", "$"], ["b"]]),
        ("a 'never closed; b", [["a", "never closed; b"]]),
    ],
)
def test_a_line_is_read_as_the_shell_reads_it(line, expected):
    assert simple_commands(line) == expected


def test_quoted_words_come_back_as_they_were():
    for seed in range(300):
        chance = random.Random(seed)
        words = ["x", *("".join(chance.choices("ab '\"$`\\;&|<>()#\n", k=5)) for _ in range(3))]
        assert simple_commands(f"{shlex.join(words)} && y") == [words, ["y"]]


def test_any_text_is_read_to_its_end():
    pieces = [*"'\"`\\$()<>&|;#-\n ", "<<", "$(", "sudo ", "bash -c ", "eval ", "END"]
    for seed in range(2000):
        line = "".join(random.Random(seed).choices(pieces, k=14))
        assert all(commands(line))
