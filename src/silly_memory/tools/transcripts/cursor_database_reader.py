"""Cursor's chat database, `User/globalStorage/state.vscdb`. It calls a chat a composer, and a message a bubble."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from silly_memory.errors import SillyMemoryError
from silly_memory.store.index import external_database
from silly_memory.system import files
from silly_memory.system.jsonl import Record
from silly_memory.tools import config_folder
from silly_memory.tools.cursor import NAME
from silly_memory.tools.settings_files import commented_json
from silly_memory.tools.transcripts.base import ASSISTANT, USER, Transcript, TranscriptTurn, Warn, in_sequence, spoken
from silly_memory.tools.transcripts.json_lines import as_list, json_object, string_at, timestamp, value_at

FILE = "state.vscdb"
CHATS = "cursorDiskKV"
SETTINGS = "ItemTable"
DRIVE = re.compile(r"/[A-Za-z]:")
SPEAKERS = {"1": USER, "2": ASSISTANT}


def paths() -> Iterator[Path]:
    linux = config_folder("XDG_CONFIG_HOME", "~/.config")
    windows = config_folder("APPDATA", "~/AppData/Roaming")
    macos = os.path.expanduser("~/Library/Application Support")
    for folder in (linux, windows, macos):
        yield from Path(folder).glob(f"Cursor/User/globalStorage/{FILE}")


def recognises(path: Path, opening: list[Record]) -> bool:
    is_one_folders_database = _grandparent(path).name == "workspaceStorage"
    return CHATS in external_database.tables(path) and not is_one_folders_database


def _grandparent(path: Path) -> Path:
    return path.absolute().parent.parent


def read(path: Path, warn: Warn) -> Iterator[Transcript]:
    folders = _listed_folders(path)
    for key, value in external_database.entries(path, CHATS, "composerData:"):
        chat = json_object(value)
        _, _, session = key.partition(":")
        has_messages = chat.get("fullConversationHeadersOnly") or chat.get("conversation")
        if not has_messages or chat.get("subagentInfo"):
            continue
        start = timestamp(chat.get("createdAt")) or path.stat().st_mtime
        turns = spoken(_turns(path, session))
        folder = _folder(chat) or folders.get(session, "")
        yield Transcript(NAME, folder, in_sequence(turns, start))


def _folder(chat: object) -> str:
    window = value_at(chat, "workspaceIdentifier")
    return _local(value_at(window, "uri")) or _first_folder(_local(value_at(window, "configPath")))


def _local(address: object) -> str:
    """The path in an address, written out or in parts. A remote window's counts if this machine has that folder."""
    if not isinstance(address, str):
        path = string_at(address, "path") or string_at(address, "fsPath")
    else:
        _, _, rest = address.partition("://")
        path = unquote(rest[rest.find("/") :]) if "/" in rest else ""
    return path.removeprefix("/") if DRIVE.match(path) else path


def _first_folder(workspace_file: str) -> str:
    """As for the hooks, a window of several folders belongs to the first."""
    with suppress(SillyMemoryError, OSError, ValueError):
        if os.path.isfile(workspace_file):
            workspace = commented_json.read_object(files.read_text(workspace_file), workspace_file)
            for folder in as_list(workspace.get("folders")):
                path = string_at(folder, "path") or _local(string_at(folder, "uri"))
                return os.path.normpath(os.path.join(os.path.dirname(workspace_file), path))
    return os.path.dirname(workspace_file)


def _listed_folders(path: Path) -> dict[str, str]:
    """Before a chat named its own folder, Cursor 3 listed them all here, and Cursor 2 in a database for each folder."""
    folders = {}
    for workspace in _grandparent(path).glob(f"workspaceStorage/*/{FILE}"):
        folder = _workspace_folder(workspace)
        for chat in _listed(workspace, "composer.composerData"):
            folders[string_at(chat, "composerId")] = folder
    for chat in _listed(path, "composer.composerHeaders"):
        if folder := _folder(chat):
            folders[string_at(chat, "composerId")] = folder
    return folders


def _workspace_folder(database: Path) -> str:
    description_file = database.with_name("workspace.json")
    description = json_object(files.read_bytes(str(description_file)))
    return _local(description.get("folder")) or _first_folder(_local(description.get("workspace")))


def _listed(path: Path, key: str) -> list[object]:
    with suppress(SillyMemoryError):  # one folder's damaged list must not hide every chat
        listing = _value(path, SETTINGS, key)
        return as_list(listing.get("allComposers"))
    return []


def _value(path: Path, table: str, key: str) -> Record:
    for (value,) in external_database.rows(path, table, ("value",), "key", key=key):
        return json_object(value)
    return {}


def _turns(path: Path, session: str) -> Iterator[TranscriptTurn]:
    """Older chats hold their messages. Newer ones list them, and each has a row of its own."""
    chat = _value(path, CHATS, f"composerData:{session}")
    for bubble in as_list(chat.get("conversation")):
        if turn := _turn(session, bubble):
            yield turn
    stored = {}
    for key, value in external_database.entries(path, CHATS, f"bubbleId:{session}:"):
        _, _, bubble_id = key.rpartition(":")
        stored[bubble_id] = _turn(session, json_object(value))
    for listed in as_list(chat.get("fullConversationHeadersOnly")):
        if turn := stored.get(string_at(listed, "bubbleId")):
            yield turn


def _turn(session: str, bubble: object) -> TranscriptTurn | None:
    speaker = SPEAKERS.get(str(value_at(bubble, "type")))
    if not speaker or value_at(bubble, "isThought") or value_at(bubble, "isSimulatedMsg"):
        return None
    when = timestamp(value_at(bubble, "createdAt"))
    if not when:
        when = timestamp(value_at(bubble, "timingInfo", "clientEndTime"))
    return TranscriptTurn(session, speaker, string_at(bubble, "text"), when, key=string_at(bubble, "bubbleId"))
