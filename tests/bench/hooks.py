"""Cold hooks through the installed shim, over 1,000 facts, in bare Python starts and megabytes."""

import json
import time

from silly_memory.pack.published import UNREAD_SECONDS
from silly_memory.store.fact import day
from tests.bench import measure

EVENTS = {
    "tool event": ("PostToolUse", {"tool_name": "Bash", "tool_input": {"command": "pytest tests/test_api.py"}}),
    "session start": ("SessionStart", {"source": "startup"}),
    "prompt": ("UserPromptSubmit", {"prompt": "why does the service42 worker drop jobs when the queue is full?"}),
}


def costs(machine, root):
    """{event: (bare starts, peak megabytes)}"""
    time.sleep(UNREAD_SECONDS)  # as in use, the rule was not written a moment ago
    shim, found = machine.home / ".claude" / "hooks" / "silly-memory-hook.sh", {}
    for name, (event, fields) in EVENTS.items():
        payload = json.dumps({"hook_event_name": event, "session_id": "s1", "cwd": str(root), **fields})
        ratio = measure.bare_starts(machine, lambda payload=payload: machine.run(shim, stdin=payload))
        found[name] = ratio, measure.peak_megabytes(machine, shim, stdin=payload)
    assert not (machine.store / "errors.log").exists(), "a hook that fails is no fast hook"
    return found


def catching_up(machine, root, prepare, runs=15):
    """Bare starts for a session's start that follows `prepare`."""
    pairs = []
    for number in range(runs):
        prepare(number)
        start = measure.seconds(lambda: machine.claude(root, "SessionStart", source="startup"))
        pairs.append((start, measure.seconds(lambda: machine.run(machine.python, "-I", "-S", "-c", "pass"))))
    return min(start for start, _ in pairs) / min(bare for _, bare in pairs)


def catching_up_costs(machine, root):
    def rendered_on(first, last):
        def prepare(_):
            for path in machine.store.glob("*/packs/*.json"):
                path.write_text(json.dumps({**json.loads(path.read_text()), "days": [first, last]}))

        return prepare

    def after(prompt):
        return lambda number: machine.claude(root, "UserPromptSubmit", f"p{number}", prompt=prompt.format(number))

    cases = {
        "on a new day": rendered_on("2020-01-01", day()),
        "after a week away": rendered_on("2020-01-01", "2020-01-08"),
        "during another turn": after("add paging to report {} and run the tests"),
        "after a request to remember": after("remember that job queue {} is in Postgres"),
    }
    return {name: catching_up(machine, root, prepare) for name, prepare in cases.items()}


def megabytes_after_a_hand_edit(machine, root):
    """With no worker to leave it to, the hook itself reads the whole bank."""
    (bank,) = machine.store.glob("*/memory-bank/domainContext.md")
    bank.write_text(bank.read_text() + "- Tea is at four\n")
    payload = json.dumps({"hook_event_name": "SessionStart", "session_id": "s1", "cwd": str(root)})
    peak = measure.peak_megabytes(machine, machine.home / ".claude" / "hooks" / "silly-memory-hook.sh", stdin=payload)
    assert "Tea is at four ^" in bank.read_text()
    return peak


def main():
    with measure.installed() as (machine, root):
        measure.add_facts(machine, root, 1000)
        for name, (ratio, peak) in costs(machine, root).items():
            print(f"{name:36}{ratio:5.1f} bare starts {peak:5.1f} MB")
        for name, ratio in catching_up_costs(machine, root).items():
            print(f"{'start ' + name:36}{ratio:5.1f} bare starts")
        bare = min(measure.seconds(lambda: machine.run(machine.python, "-I", "-S", "-c", "pass")) for _ in range(9))
        print(f"a bare start is {bare * 1000:.1f} ms")
    with measure.installed() as (machine, root):
        measure.add_facts(machine, root, 20_000)
        print(f"start after a hand edit of 20,000 facts: {megabytes_after_a_hand_edit(machine, root):.0f} MB")
