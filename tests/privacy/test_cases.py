"""Redaction on lines as people and programs write them."""

from pathlib import Path

import pytest

from silly_memory.privacy.redact import redact

DATA = Path(__file__).with_name("data")
VALUES = {
    "word": "Tr0ub" + "4dor9",
    "plain": "mango" + "lantern",
    "random": "Zq7xK2vT" + "3mB9wLr5" + "YhN2cD8f" + "J4gS6pAe",
    "hex": "9f86d081" + "884c7d65" + "9a2feaa0" + "c55ad015",
    "digits": "4829" + "17",
}


def lines(name):
    return [line for line in (DATA / name).read_text("utf-8").splitlines() if not line.startswith("#")]


@pytest.mark.parametrize("line", lines("secrets.txt"))
def test_no_secret_is_left(line):
    redacted = redact(line.format(**VALUES))
    assert [value for value in VALUES.values() if value in redacted] == []
    assert redact(redacted) == redacted


@pytest.mark.parametrize("line", lines("ordinary.txt"))
def test_an_ordinary_line_is_left_alone(line):
    assert redact(line) == line


TABLES = [
    "| user | password |\n|---|---|\n| admin | {word} |\n| bob | `{plain}` |",
    "| Service | API key (live) |\n|:--|--:|\n| mail | {random} |",
    "user,password,host\nadmin,{plain},db\nbob,{word},db",
    "name\tapi_key\nprod\t{word}",
    "USER     PASSWORD      HOST\nadmin    {word}    db1",
    " id | password\n----+---------\n  1 | {plain}\n(1 row)",
    "+----+-------+\n| id | token |\n+----+-------+\n|  1 | {word} |",
    "password\n--------\n{word}",
    "## Passwords\n\n- admin: {word}",
    "seed phrase:\nblue {plain} runs far",
]
HARMLESS_TABLES = [
    "| Field | Password |\n|--|--|\n| login | required |\n| reset | sent by mail |",
    "| Model | Tokens |\n|--|--|\n| large2 | 12000 |",
    "| Secret | Purpose |\n|--|--|\n| `NPM_TOKEN` | publishing |\n| db-creds | tests |",
    "| password | see the vault |\n| username | maren |",
    "\tPassword    string\n\tAddress2    string",
    "connect(\n  user, password, host,\n  port, database, timeout,\n)",
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("table", TABLES)
def test_a_value_under_a_secrets_name_goes_and_the_rest_stays(table, line_end):
    table = table.replace("\n", line_end)
    masked = table.replace("blue {plain} runs far", "{plain}").format(**dict.fromkeys(VALUES, "[REDACTED]"))
    assert redact(table.format(**VALUES)) == masked


@pytest.mark.parametrize("table", HARMLESS_TABLES)
def test_a_table_that_only_speaks_of_secrets_stays(table):
    assert redact(table) == table


SEED = "apple river stone cloud tiger lemon piano window garden rocket silver honey"
NUMBERED_SEED = "\r\n".join(f"{number}. {word}" for number, word in enumerate(SEED.split(), 1))


@pytest.mark.parametrize(
    ("before", "secret", "after"),
    [
        ("HOST=db\r\nDB_PASSWORD=", "purple otter dances home", "\r\nPORT=5432"),
        ("DB_PASSWORD=", "swordfish", " npm run db:migrate"),
        ("PGPASSWORD=", "swordfish", " psql shop"),
        ('nmcli dev wifi connect Home password "', "purple otter dances", '"'),
        ("recovery words: ", SEED, ". Restore it"),
        ("my wallet's seed is\n", NUMBERED_SEED, "\r\n\r\nIs that safe?"),
        ("Backup codes for GitHub:\n- ", "a1b2c-3d4e5\n- 9f8e7-6d5c4", "\n\nStore them"),
    ],
)
def test_a_secret_of_several_words_goes_whole(before, secret, after):
    assert redact(before + secret + after) == f"{before}[REDACTED]{after}"
