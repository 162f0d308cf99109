import pytest

from silly_memory.learn.extract.clauses import clauses
from silly_memory.learn.extract.prose import own_lines


def cut(prompt):
    return clauses(own_lines(prompt))


@pytest.mark.parametrize(
    "marked",
    [
        "[we use Go], [fix the build]",
        "ok so [we use Go] and [can you fix the build]",
        "[looks good], [we use Go]",
        "[we use Go] btw",
        "[we use Go because the binary is small]",
        "[when you commit, run the linter]",
        "[in this repo, we use tabs, not spaces]",
        "[don't mock the database, start a real one]",
        "[always lint and run the tests]",
        "[we work on branches and merge through PRs]",
        "[the board is a Pi Zero, which has little memory]",
        "[Sofia (VP sales) is the sponsor]",
        "[we now have a build server]",
        "[we use a linter, e.g. ruff]",
        "[the api is at api.example.org:8443]. [Call it]",
        "[run `make a, b. c` first]",
        "[You pushed to main. Never do that again]",
        "[we use Vitest], [you can drop the shim]",
        "[don't edit that], [the folder is generated]",
        "[if it fails, we roll back]",
        "[always run docker ps first]",
        "[wait for CI before merging]",
        "[we give support a heads up before a deploy]",
        "[list the pros and cons of caching things]",
    ],
)
def test_a_point_keeps_its_reason_and_loses_the_request(marked):
    expected = [part.partition("]")[0] for part in marked.split("[")[1:]]
    assert [clause.text for clause in cut(marked.replace("[", "").replace("]", ""))] == expected


@pytest.mark.parametrize(
    ("prompt", "mood"),
    [
        ("do we use tabs?", "question"),
        ("how does the cache work", "question"),
        ("is the server up", "question"),
        ("can you add a test?", "request"),
        ("please wrap the call", "request"),
        ("rip out the cache", "request"),
        ("never use tabs", "rule"),
        ("do not use tabs", "rule"),
        ("can you stop adding comments?", "rule"),
        ("if the build fails", "condition"),
        ("port 5000 is taken", "statement"),
        ("weve moved", "statement"),
        ("blue header", "fragment"),
    ],
)
def test_mood(prompt, mood):
    assert [clause.mood for clause in cut(prompt)] == [mood]


def test_spellings_of_one_phrase_are_read_alike():
    assert cut("we're sure you do not")[0].words == cut("We are sure u dont")[0].words
