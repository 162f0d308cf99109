import json
from collections import Counter
from functools import partial

import pytest

from silly_memory.store import version_one
from silly_memory.store.log import events
from silly_memory.store.merge import merge
from tests.store import one_point_oh
from tests.store.support import DOMAIN, SECRET, Replica, close_indexes, completes
from tests.support import files_holding

BANK = f"""# domainContext

- [2026-01-05] #explicit #decision: Invoices are PDFs
- [2026-01-06] #decision: Demos are on Friday
  - unless it is a holiday
- Push with {SECRET}

Prose about {SECRET}
"""
SAID = {"score": 1.0, "tags": ["explicit"]}


def event(number, hook, **payload):
    named = {"id": f"{number:032x}", "conversation_id": "c1", "source": "cursor"}
    return {**named, "ts": f"2026-01-07T09:00:{number:02}.000000+00:00", "hook": hook, "payload": payload}


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def sidecar(old, records):
    old.write(
        json.dumps({f"domainContext.md:{line}": record for line, record in records.items()}), DOMAIN + ".score.json"
    )


def make_old(old):
    (old.path / ".format").unlink()
    old.write(BANK)
    sidecar(old, {3: SAID, 4: {"score": 0.65, "reinforcements_count": 3}})
    log = [
        event(1, "beforeSubmitPrompt", prompt=f"remember that we use {SECRET}"),
        event(2, "afterShellExecution", command="make", output=SECRET, user_email=SECRET),
        event(3, "stop"),
        event(4, "afterFileEdit", file_path="/app/.env"),
        event(5, "beforeSubmitPrompt", prompt="remember that refunds are manual"),
    ]
    old.write(json_lines(*log[:4]) + '{"torn\n' + json_lines(log[4]), "events.jsonl")
    old.write(json.dumps({"last_event_id": log[2]["id"]}), ".observer_state.json")
    staged = {"category": "preference", "body": "User prompt snippet — I like tabs; source: session-2026-01-07"}
    old.write(json_lines(staged, staged), "staging/pending.jsonl")
    reply = {"id": "r", "ts": "2025-12-01T09:00:00+00:00", "prompt": "an old question", "response_text": SECRET}
    old.write(json_lines(reply), "ai-text-log.jsonl")
    old.write(json_lines({"last_activity": log[4]["ts"], "first_prompt": SECRET}), "sessions.jsonl")
    for name in ("observations.md", "events.jsonl-suppressed.log", "context-pack.md", "memory.sqlite", "handoffs/a.md"):
        old.write(f"- Seen {SECRET}\n", name)
    return old


@pytest.fixture
def old(replica):
    return make_old(replica())


def scores(store):
    return [store.fact(words).score for words in ("Invoices", "Demos", "Push")]


def said(parts):
    return [event.get("text", event["kind"]) for part in parts for event in events.read(part)]


def test_facts_keep_their_scores_dates_and_detail_and_never_fade(old):
    demos = old.fact("Demos")
    assert scores(old) == [1.0, 0.65, 0.5]
    assert demos.origin == "1.0"
    assert demos.reinforced == 3
    assert demos.detail == "- unless it is a holiday"
    assert demos.created == 1767657600
    assert demos.strength(now=1e10) == 0.65
    assert old.store.format() == 2


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ({3: SAID, 4: SAID}, [1.0, 1.0, 0.5]),
        ({4: SAID}, [1.0, 0.5, 0.5]),
        ({3: SAID, 4: SAID, 9: SAID}, [1.0, 0.5, 0.5]),
        ({3: "broken", 4: {"score": "high"}, 6: {"score": 7, "access_count": -1}}, [1.0, 0.5, 1.0]),
    ],
)
def test_an_explicit_score_counts_only_where_the_keys_have_not_drifted(old, records, expected):
    sidecar(old, records)
    assert scores(old) == expected


def test_no_secret_is_left(old):
    old.facts()
    assert files_holding(old.path, SECRET) == []
    assert old.read("observations.md") == "- Seen [REDACTED]\n"


def test_private_text_goes_and_takes_no_fact_with_it(old):
    block = "<!-- profile:start -->\n- Pay is <private>90k\n- I am Robin\n<!-- profile:end -->\n"
    old.write(f"- One <private>\n- 90k\n</private>\n- Two\n{block}")
    assert old.texts() == ["I am Robin", "One [private]", "Pay is [private]", "Two"]
    assert "90k" not in old.read()


def test_the_output_of_a_command_on_a_denied_path_goes(old):
    old.write(json_lines(event(1, "afterShellExecution", command="cat .env", output="REGION=quokka")), "events.jsonl")
    old.facts()
    assert files_holding(old.path, "quokka") == []
    assert said(events.waiting(old.store)) == ["command"]


def test_only_events_past_the_cursor_wait_with_those_of_new_hooks(old):
    events.append(old.store, [events.new("prompt", text="from a new hook")])
    old.facts()
    assert said(events.days(old.store)) == [
        "an old question",
        "[REDACTED]",
        "remember that we use [REDACTED]",
        "command",
    ]
    assert said(events.waiting(old.store)) == ["remember that refunds are manual", "from a new hook"]


def test_staged_lines_become_candidates(old):
    assert [(fact.text, fact.kind, fact.date) for fact in old.facts("candidate")] == [
        ("I like tabs", "preference", "2026-01-07")
    ]


def test_an_old_id_follows_its_fact(old):
    demos = old.fact("Demos")
    old.delete(old.fact("Invoices"))
    found = [version_one.by_line(old.store, f"domainContext.md:{line}") for line in (4, 5, 1, 99)]
    assert found == [demos.id, demos.id, None, None]


def test_a_crash_at_any_write_is_made_good(replica, monkeypatch):
    whole = make_old(replica("whole"))
    expected = whole.state(), whole.truth(), said(events.parts(whole.store))
    for allowed in range(100):
        old = make_old(replica(f"crash{allowed}"))
        with old.store.lock() as held:
            if completes(partial(version_one.migrate, held), monkeypatch, allowed):
                break
        assert (old.state(), old.truth(), said(events.parts(old.store))) == expected
    assert 10 < allowed < 99


def test_merging_the_old_store_again_undoes_nothing(old, replica):
    original = make_old(replica("backup"))
    old.delete(old.fact("Push"))
    old.update(old.fact("Demos"), text="Demos are on Monday")
    state = old.state()
    merge(old.store, original.store)
    assert old.state() == state
    assert original.store.format() == 1


def test_a_folder_with_nothing_of_the_old_format_is_just_marked(bank):
    bank.add("One")
    events.append(bank.store, [events.new("prompt", text="hello")])
    (bank.path / ".format").unlink()
    truth = bank.truth()
    close_indexes()
    with bank.store.lock() as held:
        version_one.migrate(held)
    assert bank.truth() == truth
    assert bank.store.format() == 2
    assert said([events.live(bank.store)]) == ["hello"]


def test_a_whole_home_opens(tmp_path):
    one_point_oh.write_home(tmp_path)
    for entry in one_point_oh.ENTRIES:
        fact = Replica(tmp_path / entry.store).fact(entry.text)
        assert (fact.text, fact.kind, fact.status, fact.score) == (entry.text, entry.kind, entry.status, entry.score)
        assert (fact.date, fact.tags, fact.field("owner"), fact.field("due")) == entry[-4:]
    for store_id, count in Counter(entry.store for entry in one_point_oh.ENTRIES).items():
        assert len(Replica(tmp_path / store_id).facts("active", "done")) == count
    assert files_holding(tmp_path, SECRET) == []


def test_the_profile_and_the_readme_are_redacted_too(old):
    for name in ("profile.md", "README.md"):
        old.write(f"Use <private> for asides.\nPush with {SECRET}\nLast.\n", f"memory-bank/{name}")
    old.facts()
    assert files_holding(old.path, SECRET) == []
    assert old.read("memory-bank/profile.md").endswith("Last.\n")


def test_a_repeated_line_keeps_its_old_id_and_lends_its_score(old):
    old.write("- [2026-01-05] #decision: Demos are on Friday\n- [2026-02-05] #explicit: Demos are on Friday\n")
    sidecar(old, {2: SAID})
    fact = old.fact("Demos")
    assert version_one.by_line(old.store, "domainContext.md:2") == fact.id
    assert fact.score == 1.0
