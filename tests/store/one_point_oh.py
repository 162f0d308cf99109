"""An invented home and bundle in the formats of silly-memory 1.0."""

import hashlib
import io
import json
import tarfile
from collections import namedtuple

from tests.store.support import SECRET

FERRY = "3a1f00c2d4e5b697"
ORCHARD = "9be4417d20aa6c35"
GLOBAL = "_global"
ROOTS = {FERRY: "/Users/someone/code/ferry", ORCHARD: "/Users/someone/notes/orchard"}

Entry = namedtuple("Entry", "store file line text kind status score date tags owner due")


def entry(store, file, line, text, kind, score=0.5, owner=None, due=None):
    """`line` has `{}` for the text. Its date and tags are read off it."""
    words = line.partition(": {}")[0].partition(": User")[0].split()
    date = next((word.strip("[]") for word in words if word.startswith("[20")), "")
    tags = " ".join(word[1:] for word in words if word.startswith("#"))
    status = "done" if "[x]" in line else "active"
    return Entry(store, file, line.format(text), text, kind, status, score, date, tags, owner, due)


# fmt: off
ENTRIES = [
    entry(FERRY, "domainContext", "- [2026-02-02] #explicit #decision: {}", "Timetables are UTC", "decision", 1.0),
    entry(FERRY, "domainContext", "- [2026-02-03] #explicit: {}", "The kiosk prints on 58 mm rolls", "fact", 1.0),
    entry(FERRY, "domainContext", "- [2026-02-09] #decision: User prompt snippet — {}; source: session-2026-02-09",
          "we agreed to sell bicycle tickets online", "decision"),
    entry(FERRY, "domainContext", "- [2026-01-20] #domain #fares: {} Source: `meetingNotes/26-01-20.md`.",
          "Children under four sail free.", "decision"),
    entry(FERRY, "domainContext", "- {}", "Les marées décident du dernier départ", "fact"),
    entry(FERRY, "actionItems", "- [ ] [2026-02-10] #action #kiosk: {} — owner: Ines Roe; due: 2026-03-01; jira: none.",
          "Replace the card reader", "action-item", owner="Ines Roe", due="2026-03-01"),
    entry(FERRY, "actionItems", "- [x] [2026-01-12] #action: {} — owner: Tove; due: TBD; done: 2026-01-30.",
          "Publish the winter timetable", "action-item", owner="Tove", due="TBD"),
    entry(FERRY, "progress", "- [2026-01-31] #milestone: {}", "Online booking went live", "milestone"),
    entry(ORCHARD, "activeContext", "- [2026-02-11] #project-status: {}", "Pruning is half done", "active-focus"),
    entry(ORCHARD, "projectbrief", "- [2026-01-04] #scope: {}", "Only the north field is mapped", "scope"),
    entry(GLOBAL, "learned-memories", "- [2026-01-15] #explicit #hard-rule: {}", "Never force-push", "preference", 1.0),
    entry(GLOBAL, "conventions", "- [2026-01-16] #convention: {}", "Branches are named by ticket", "convention"),
    entry(GLOBAL, "audienceContext", "- {}", "Harbour software is my trade", "stakeholder"),
]
# fmt: on
PENDING = entry(FERRY, "", "{}", "the night boat takes no cars", "fact")


def _event(number, hook, **payload):
    head = {"id": f"{number:032x}", "ts": f"2026-02-12T08:00:{number:02}.000000+00:00", "hook": hook}
    session = {"conversation_id": "c1", "source": "cursor"}
    return {**head, **session, "payload": {"hook_event_name": hook, **session, **payload}}


def _json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def _banks():
    made = {}
    scores = {}
    for each in ENTRIES:
        path = f"{each.store}/memory-bank/{each.file}.md"
        line = each.line + "\n"
        if each.file == "audienceContext":
            line = f"<!-- profile:start -->\n### Identity\n{line}<!-- profile:end -->\n"
        elif each.file == "actionItems":
            line = f"## {'Done' if each.status == 'done' else 'Open'}\n{line}\n"
        made[path] = made.get(path, f"# {each.file}\n\n") + line
        if each.score == 1:
            place = f"{each.file}.md:{len(made[path].splitlines())}"
            scores.setdefault(f"{path}.score.json", {})[place] = {"id": place, "score": 1.0, "tags": ["explicit"]}
    return made | {path: json.dumps(sidecar) for path, sidecar in scores.items()}


def contents():
    log = [
        _event(1, "beforeSubmitPrompt", prompt=f"why does the deploy refuse {SECRET}?"),
        _event(2, "afterAgentResponse", text="It has expired."),
        _event(3, "beforeSubmitPrompt", prompt=f"remember that {PENDING.text}"),
    ]
    session = {"source": "cursor", "conversation_id": "c1", "last_activity": log[-1]["ts"], "first_prompt": SECRET}
    made = {
        "config.json": json.dumps({"tools": ["cursor"], "mcp": False, "context_pack_token_cap": 16000}),
        "name-normalization.md": "- `Inez` -> `Ines Roe`\n",
        f"{GLOBAL}/memory-bank/profile.md": "## Identity\n> Who are you?\n- Harbour software is my trade\n",
        f"{FERRY}/memory-bank/README.md": "# README\n\n- This file holds no facts\n",
        f"{FERRY}/events.jsonl": _json_lines(*log),
        f"{FERRY}/.observer_state.json": json.dumps({"last_event_id": log[1]["id"]}),
        f"{FERRY}/sessions.jsonl": _json_lines(session),
        f"{FERRY}/observations.md": "## 2026-02-12\n- 🟢 [2026-02-12] #observation: It has expired.\n",
        f"{FERRY}/staging/pending.jsonl": _json_lines({"category": "preference", "body": "Tabs", "confidence": 0.75}),
        f"{FERRY}/context-pack.md": "# Memory Context Pack\n",
        f"{FERRY}/memory.sqlite": "not of today's schema",
        **_banks(),
    }
    for store_id, root in ROOTS.items():
        made[f"{store_id}/.meta.json"] = json.dumps({"workspace_id": store_id, "workspace_root": root})
    return {name: text.encode() for name, text in made.items()}


def write_home(folder):
    for name, data in contents().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def write_bundle(path):
    members = contents()
    manifest = {
        "schema": "silly-memory-export/v1",
        "version": "1.0.0",
        "workspaces": list(ROOTS),
        "global": GLOBAL,
        "files": list(members),
        "sha256s": {name: hashlib.sha256(data).hexdigest() for name, data in members.items()},
        "project_markers": {root: store_id for store_id, root in ROOTS.items()},
    }
    with tarfile.open(path, "w:gz") as archive:
        for name, data in {**members, "manifest.json": json.dumps(manifest).encode()}.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return path
