"""Options, input and output that many commands have in common."""

from __future__ import annotations

import argparse
import sys

from silly_memory.actions.handles import Project, open_project
from silly_memory.errors import SillyMemoryError

LONGEST_INPUT = 20_000_000  # bytes on standard input
LARGEST_NUMBER = 999_999_999
YES = ("y", "yes")


def workspace_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workspace", default=".", metavar="PATH", help="a folder of the project (default: this one)")


def json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def report_options(parser: argparse.ArgumentParser) -> None:
    workspace_option(parser)
    json_option(parser)


def positive(text: str) -> int:
    """An argparse type."""
    if not text.isdecimal() or not 0 < int(text) <= LARGEST_NUMBER:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def project(args: argparse.Namespace) -> Project:
    return open_project(args.workspace)


def note(message: str) -> None:
    print(message, file=sys.stderr)


def print_json(value: object) -> None:
    import json

    print(json.dumps(value, indent=2, ensure_ascii=False))


def report(args: argparse.Namespace, value: object, text: str) -> None:
    """Print `value` under `--json`, and otherwise `text`."""
    if args.json:
        print_json(value)
    elif text:
        print(text)


def text_argument(words: list[str]) -> str:
    """The words of a command line, or standard input if they are `-`."""
    if words != ["-"]:
        return " ".join(words).encode(errors="replace").decode()
    data = sys.stdin.buffer.read(LONGEST_INPUT + 1)
    if len(data) > LONGEST_INPUT:
        raise SillyMemoryError(f"the input is longer than {LONGEST_INPUT:,} bytes; send it in parts")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise SillyMemoryError(f"the input is not UTF-8 text (byte {error.start})") from None


def is_terminal() -> bool:
    """Whether a person is there to be asked."""
    return sys.stdin.isatty() and sys.stderr.isatty()


def ask(question: str) -> str:
    """The user's answer in lower case; empty when there is no more input."""
    print(question, end=" ", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower()


def count(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"


def id_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a fact's id, or FILE:LINE in the bank")


def ids_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help="each a fact's id, or FILE:LINE in the bank")
