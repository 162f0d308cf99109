"""A home after a year of heavy use, made as a user's is: by `ingest` of Claude Code's transcripts, and by `add`."""

import itertools
import json
import random
import re
import subprocess
import time
from datetime import datetime, timezone

FACTS, TURNS, COMMITS, DAYS = 5000, 50_000, 500, 360
EXCHANGES_A_SESSION, EXCHANGES_A_NOTE = 20, 100
SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in ("ar", "en", "il", "om", "ud", "a", "o")]
WORDS = ["".join(parts) for parts in itertools.product(SYLLABLES, SYLLABLES, ("", "ter"))]
random.Random(0).shuffle(WORDS)
RARITY = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))  # Zipf's law
FILES = [f"src/{WORDS[number % 20]}/{WORDS[100 + number]}.py" for number in range(400)]
PEOPLE = ["Priya", "Omar", "Zoë", "Chen", "Marta"]
PROMPTS = [
    "fix the {} {} in {file}, the {} {} is wrong",
    "why does the {} {} fail when the {} is {}?",
    "add a {} {} to the {} and run the tests for {}",
]
SENTENCES = [
    "The {} {} calls the {} before the {} is ready.",
    "I changed the {} in {file} so that {} {} keeps its {}.",
    "That failed because the {} {} has no {} for {}.",
]
STATEMENTS = [
    "The {} {} keeps its {} in the {} {}",
    "{person} owns the {} {} and the {} {} {}",
    "Run the {} {} before you change the {} {} {} in {file}",
]


def words(chance, count):
    return chance.choices(WORDS, cum_weights=RARITY, k=count)


def worded(chance, forms):
    return chance.choice(forms).format(*words(chance, 5), file=chance.choice(FILES), person=chance.choice(PEOPLE))


def exchange(chance, root, number):
    """A prompt, an edit or a command, and the reply, as (speaker, content)."""
    path = chance.choice(FILES)
    name, given = chance.choice([("Edit", {"file_path": str(root / path)}), ("Bash", {"command": f"pytest {path}"})])
    reply = " ".join(worded(chance, SENTENCES) for _ in range(chance.randint(2, 14)))
    if number % EXCHANGES_A_NOTE == 0:
        reply += f"\n\nMemory note: {worded(chance, STATEMENTS)}."
    yield "user", worded(chance, PROMPTS)
    yield "assistant", [{"type": "tool_use", "id": f"t{number}", "name": name, "input": given}]
    yield "user", [{"type": "tool_result", "tool_use_id": f"t{number}", "content": worded(chance, SENTENCES)}]
    yield "assistant", [{"type": "text", "text": reply}]


def write_transcripts(user_home, root, scale):
    folder = user_home / ".claude" / "projects" / re.sub(r"[^a-zA-Z0-9]", "-", str(root))
    folder.mkdir(parents=True)
    chance, sessions = random.Random(1), TURNS * scale // 2 // EXCHANGES_A_SESSION
    for session in range(sessions):
        start = time.time() - 3600 - DAYS * 86400 * (1 - (session + 1) / sessions)
        numbers = range(session * EXCHANGES_A_SESSION, (session + 1) * EXCHANGES_A_SESSION)
        messages = [message for number in numbers for message in exchange(chance, root, number)]
        with (folder / f"s{session}.jsonl").open("w") as file:
            for place, (speaker, content) in enumerate(messages):
                at = datetime.fromtimestamp(start + place * 10, timezone.utc).isoformat()
                record = {"type": speaker, "uuid": f"{session}-{place}", "sessionId": f"s{session}", "cwd": str(root)}
                message = {"role": speaker, "content": content}
                print(json.dumps({**record, "timestamp": at, "gitBranch": "main", "message": message}), file=file)


def write_commits(root, scale):
    chance, count, stream = random.Random(2), COMMITS * scale, []
    for number in range(count):
        at = int(time.time() - DAYS * 86400 * (1 - number / count))
        message = f"Change the {' '.join(words(chance, 3))}\n\n{worded(chance, SENTENCES)}"
        stream.append(f"commit refs/heads/main\ncommitter Test <test@example.com> {at} +0000")
        stream.append(f"data <<END\n{message}\nEND")
        stream.append(f"M 644 inline {FILES[number % len(FILES)]}\ndata <<END\nversion = {number}\nEND")
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input="\n".join(stream) + "\n", text=True, check=True)
    subprocess.run(["git", "reset", "--quiet", "--hard"], cwd=root, check=True)


def fact_lines(scale):
    """The facts that the transcripts' notes do not supply. One in fifty is a task."""
    chance, count = random.Random(3), (FACTS - TURNS // 2 // EXCHANGES_A_NOTE) * scale
    return "\n".join(("- " if number % 50 else "- [ ] ") + worded(chance, STATEMENTS) for number in range(count))
