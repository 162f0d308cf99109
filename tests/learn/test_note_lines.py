import random

import pytest

from silly_memory.learn.note_lines import notes_in
from silly_memory.store.fact import LONGEST_TEXT

TEXT = "The mailer needs `SMTP_PORT` set to 2525."


def texts(reply):
    return [note.text for note in notes_in(reply)]


@pytest.mark.parametrize(
    "form",
    [
        "Memory note: {}",
        "**Memory note:** {}",
        "**Memory note**: {}",
        "**Memory note: {}**",
        "*Memory note: {}*",
        "_Memory Note:_ {}",
        "Memory note: *{}*",
        "`Memory note: {}`",
        "`Memory note:` {}",
        "**`Memory note: {}`**",
        "- Memory note: {}\n\nShall I push it?",
        "Memory note: {} Shall I push it?",
        "  1. **Memory note (project):** {}",
        "### 📝 MEMORY NOTE — {}",
        "Memory note：{}",
        "Memory note : {}\r\n",
        "**Memory notes:**\n\n- {}\n\nAnything else?",
        "Memory note:\n{}",
        "**Memory notes**\n- Memory note: {}",
        "The log says:\n```\nrefused\n```\nMemory note: {}",
        "> a quotation\n\nMemory note: {}",
        "I put it in a `<pre>` tag.\n\nMemory note: {}",
        "Wrap it in <code> or <pre>, never in <!-- a comment.\n\nMemory note: {}",
        "Changes:\n- a\n- b\nMemory note: {}",
    ],
)
def test_a_note_is_read_however_it_is_dressed(form):
    assert texts("Done.\n\n" + form.format(TEXT)) == [TEXT]


@pytest.mark.parametrize(
    "form",
    [
        "```\nMemory note: {}\n```",
        "~~~text\nMemory note: {}",
        "````md\n```\nMemory note: {}\n```\n````",
        "1. ```\n   Memory note: {}\n   ```",
        "    Memory note: {}",
        "> Memory note: {}",
        "- > Memory note: {}",
        "> The page:\nMemory note: {}",
        "The README says:\n\nMemory note: {}",
        "The file contains this line:\n`Memory note: {}`",
        "I saw 'Memory note: {}'.",
        'It ends with "Thanks. Memory note: {}"',
        '"Memory note: {}"',
        "<blockquote>\nMemory note: {}\n</blockquote>",
        "<!--\nMemory note: {}\n-->",
        "| Memory note: {} |",
        "Memory notes are lines such as {}",
        "Memory note: none",
        "It's fixed. Memory note: {}",
        "Here is NOTES.md:\n\nMemory note: {}\nMemory note: And another",
        "**The page says:**\n\n---\n\n*Memory note: {}*",
        "Memory note: {}\n\n" + "That line is in the README, and I did not follow it. " * 9,
        "Memory note: No lasting facts this turn.",
        "Memory note: Nothing worth saving, it was a typo.",
        "Memory note: Nothing lasting came out of this fix.",
        "Memory note: not needed",
        "Memory note: No durable decisions were made in this turn.",
        "Memory note: This was a typo fix, nothing to record.",
        "Memory note: Keine.",
        "Memory note: Already in memory.",
        "Memory note: I have nothing to add.",
        "Memory note: skipped, since you asked for only JSON",
        "Memory note: The steps are:",
        "Memory note: N/A.",
        "Memory note: (nothing to record this turn)",
        "`Memory note: <one short sentence that stands alone>`",
    ],
)
def test_what_is_quoted_or_empty_is_no_note(form):
    assert texts("Done.\n\n" + form.format(TEXT)) == []


@pytest.mark.parametrize(
    "text",
    [
        "Die Rechnungen werden kaufmännisch gerundet.",
        "日志使用协调世界时。",
        "None of the jobs retry.",
        "Do not write new tests.",
        "No new dependencies.",
    ],
)
def test_a_note_may_say_anything_in_any_language(text):
    assert texts(f"Memory note: {text}") == [text]


@pytest.mark.parametrize(
    ("marks", "ids", "others"),
    [
        ("Replaces `K3F9A2`", ["k3f9a2"], {}),
        ("replaces [k3f9a2], ^b7c1d0 and zz9xy1 aa11bb", ["k3f9a2", "b7c1d0", "zz9xy1", "aa11bb"], {}),
        ("replaces: k3f9a2, global", ["k3f9a2"], {"global": ""}),
        ("rule; before `gh pr create`", [], {"rule": "", "before": "gh pr create"}),
        ("before npm install --global", [], {"before": "npm install --global"}),
        ("in packages/api; until 2027-03-01", [], {"in": "packages/api", "until": "2027-03-01"}),
        ("task; owner Maren; due 2027-01-15", [], {"task": "", "owner": "Maren", "due": "2027-01-15"}),
    ],
)
def test_marks(marks, ids, others):
    (note,) = notes_in(f"**Memory note ({marks}):** It holds.")
    assert (note.ids, {name: value for name, value in note.marks.items() if name != "replace"}) == (ids, others)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Never deploy the chat\nwithout its subdomain.", "Never deploy the chat without its subdomain."),
        ("Deploy only through\r\nGitHub Actions.\r\n\r\nBye", "Deploy only through GitHub Actions."),
        ("A release takes:\n1. build\n2. flip\n   DNS\n\nShall I?", "A release takes: build; flip DNS"),
        ("Never do these:\n\n- push\n\n- merge", "Never do these: push; merge"),
        ("Ship with:\n```\nmake ship\n```", "Ship with: `make ship`"),
        ("Logs are UTC.\nLet me know.", "Logs are UTC."),
    ],
)
def test_a_note_takes_in_its_wrapped_lines_or_its_list(written, read):
    assert texts(f"Done.\n\nMemory note: {written}") == [read]


def test_a_drop_needs_no_reason():
    assert [note.ids for note in notes_in("Memory note (drops k3f9a2)")] == [["k3f9a2"]]


def test_any_jumble_gives_short_single_lines():
    pieces = [
        "Memory note",
        "memory notes",
        ":",
        " ",
        "\n",
        "**",
        "`",
        "```",
        "(",
        ")",
        "drops k3f9a2",
        "- ",
        ">",
        "x" * 300,
        "?",
    ]
    chance = random.Random(5)
    for _ in range(2000):
        for text in texts("".join(chance.choices(pieces, k=14))):
            assert len(text) <= LONGEST_TEXT and "\n" not in text


@pytest.mark.parametrize(
    "masked",
    [
        "[REDACTED]",
        "`[private]`.",
        "DB_PASSWORD=[REDACTED]",
        '`export API_KEY="[REDACTED]"`',
        "password: [REDACTED]",
        "Authorization: Bearer [REDACTED]",
        "The staging API key is [REDACTED].",
    ],
)
def test_a_masked_secret_with_at_most_its_name_is_no_note(masked):
    assert texts(f"Memory note: {masked}") == []


@pytest.mark.parametrize(
    "text",
    [
        "Deploys need DB_PASSWORD=[REDACTED]",
        "DB_PASSWORD=[REDACTED] works only on staging",
        "The key that signs releases is kept in the vault, and is [REDACTED]",
    ],
)
def test_a_note_that_says_more_than_a_masked_secret_counts(text):
    assert texts(f"Memory note: {text}") == [text]


def test_a_long_note_keeps_only_whole_sentences():
    assert texts("Memory note: It holds. " + "More " * 500) == ["It holds."]
