"""Time and peak memory of `ingest` on 100 MB of transcripts."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support import ROOT
from tests.tools.transcripts import samples

VERBS = ["add", "fix", "rename", "explain", "speed up", "remove", "test", "review"]
NOUNS = ["export", "invoice list", "login form", "retry loop", "search page", "billing worker", "cache", "migration"]
TURNS_PER_SESSION = 40


def prompt(rng):
    request = f"{rng.choice(VERBS)} the {rng.choice(NOUNS)} in src/part_{rng.randrange(900)}.py, then run the tests"
    aside = f". btw we use lib{rng.randrange(5000)} for the {rng.choice(NOUNS)} here"
    return request + aside * (rng.random() < 1 / 30)


def prose(rng, sentences):
    return " ".join(
        f"I had to {rng.choice(VERBS)} the {rng.choice(NOUNS)} because call_{rng.randrange(9000)} returned early."
        for _ in range(sentences)
    )


def agent_session(user_home, root, number, rng):
    """As in real logs, most of the bytes are tool calls and their results."""
    records = []
    for turn in range(TURNS_PER_SESSION):
        call = ("assistant", [{"type": "tool_use", "name": "Bash", "input": {"command": "pytest -q"}}])
        result = ("user", [{"type": "tool_result", "content": prose(rng, 30)}])
        messages = [
            ("user", prompt(rng)),
            *[call, result] * 4,
            ("assistant", [{"type": "text", "text": prose(rng, 12)}]),
        ]
        at = samples.START + number * 3600 + turn * 60
        records += [samples.claude_record(root, f"s{number}", at + n, *message) for n, message in enumerate(messages)]
    return samples.write(samples.claude_folder(user_home, root) / f"s{number}.jsonl", records)


def plain_session(user_home, root, number, rng):
    """The worst case: every byte is conversation, to be redacted and indexed."""
    said = [turn for _ in range(TURNS_PER_SESSION) for turn in (("user", prompt(rng)), ("assistant", prose(rng, 40)))]
    return samples.plain(user_home / "plain" / f"{number}.jsonl", said, f"s{number}", samples.START + number * 3600)


def measured(command, cwd, environment):
    """Wall seconds, CPU seconds, peak megabytes and output."""
    started = time.perf_counter()
    child = subprocess.Popen(command, cwd=cwd, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    peak = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak, output


def parsing_seconds(paths):
    started = time.process_time()
    for path in paths:
        for line in path.read_bytes().splitlines():
            json.loads(line)
    return time.process_time() - started


def run(write_session, megabytes, user_home):
    root, rng, paths, size = user_home / "app", random.Random(1), [], 0
    root.mkdir()
    while size < megabytes * 1e6:
        paths.append(write_session(user_home, root, len(paths), rng))
        size += paths[-1].stat().st_size
    environment = {"HOME": str(user_home), "PYTHONPATH": str(ROOT / "src"), "SILLY_MEMORY_WORKER": "off"}
    command = [sys.executable, "-m", "silly_memory", "ingest", "--json", *user_home.glob("plain")]
    parsing = parsing_seconds(paths)
    for label in ("first run", "again"):
        wall, cpu, peak, output = measured(command, root, environment)
        print(
            f"{write_session.__name__}, {size / 1e6:.0f} MB, {label}: {json.loads(output)[0]['turns']:,} turns in "
            f"{wall:.1f} s ({cpu:.1f} s of CPU, {cpu / parsing:.0f} times json.loads alone), peak {peak:.0f} MB"
        )


def main():
    for write_session in (agent_session, plain_session):
        with tempfile.TemporaryDirectory() as folder:
            run(write_session, 100, Path(folder).resolve())
