"""What each tool sends its hooks in one turn: two commands, of which one fails, and an edit.

They were recorded from the versions in docs/tools.md, except Cursor's, which follow its documentation.
The transcripts beside them were recorded too, with the programs' own long texts trimmed.
"""

import json
from pathlib import Path

RECORDED_IN = "/home/dev/app"


def payloads(tool, root=None):
    text = Path(__file__).with_name(f"{tool}.json").read_text(encoding="utf-8")
    return json.loads(text.replace(RECORDED_IN, root.as_posix()) if root else text)


def payload(tool, event, root=None):
    return payloads(tool, root)[event]
