"""Secrets that follow their name: assignments, JSON keys, headers, flags, query strings and prose."""

from __future__ import annotations

from silly_memory.privacy import values
from silly_memory.privacy.scan import ALPHANUMERIC, BLANK, DIGITS, NAME, REACH, SPACE, back, each, near, until
from silly_memory.privacy.tokens import looks_random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from silly_memory.privacy.scan import Span

NEEDLES = ("pass", "pw", "secret", "token", "key", "auth", "cred", "cookie", "sig", "_pat")
PASSWORDS = ("password", "passwd", "passphrase", "passcode", "_pwd", "_pw", "_pass", "sshpass")
SECRETS = ("secret", "token", "authorization", "credential", "credentials", "_creds", "_auth", "_pat")
KEY_KINDS = ("api", "access", "secret", "private", "signing", "encryption", "master", "license", "account", "auth")
DOUBTFUL = ("key", "keys", "_sig", "signature", "tokens", "secrets")
# These may follow the telling word without changing what the name holds, as in SECRET_KEY_BASE.
SUFFIXES = ("base", "value", "data", "b64", "base64", "prod", "production", "staging", "dev", "test", "live", "old", "")
SCHEMES = ("bearer ", "basic ", "token ", "bot ", "apikey ", "negotiate ", "ntlm ")
LINKS = ("is set to ", "is now ", "is still ", "will be ", "changed to ", "is ", "is: ", "was ", "to ", "as ", ": ")

PASSWORD, SECRET, COOKIE, MAYBE = "password", "secret", "cookie", "maybe"


def find(text: str, lower: str) -> Iterator[Span]:
    for needle in NEEDLES:
        yield from each(lower, needle, lambda at: _after_name(text, lower, at))


def _after_name(text: str, lower: str, at: int) -> Span | None:
    start, end = back(lower, at, NAME), near(lower, at, NAME)
    if end - at == REACH:
        return end - 20, end - 20
    name = text[start:end]
    kind = _kind(name, lower[back(lower, start - 1, NAME) : start] if start else "")
    if not kind:
        return end, end
    closed = near(text, end, "\\\"'`]*")
    mark = near(text, closed, BLANK)
    if text.startswith(("==", "::"), mark):
        return None
    if text.startswith(("=", ":"), mark):
        return _assigned(text, lower, (start, end), kind, mark)
    if text[start - 1 : start] == "<" and text.startswith(">", end):
        span, _ = values.read(text, end + 1, "<")
        return _judged(text, span, kind, sure=text.startswith("</", span[1]))
    if mark == closed or kind == COOKIE:
        return None
    return _flag(text, kind, mark) if name.startswith("-") else _prose(text, lower, kind, mark)


def _kind(name: str, previous: str) -> str:
    """What a name holds is told by its end: `max_tokens` and `password_file` hold no secret."""
    parts = "".join(f"_{c}" if c.isupper() and b.islower() else c for b, c in zip(" " + name, name))
    words = parts.lower().replace("-", "_").rstrip(DIGITS).split("_")
    while len(words) > 1 and words[-1] in SUFFIXES:
        words.pop()
    tail = "_" + "_".join(words)
    if name in ("PWD", "PASS", "Pass", "pass", "auth", "Auth"):
        return MAYBE if name != "pass" else SECRET
    if tail.endswith(PASSWORDS):
        return PASSWORD
    qualifier = (previous + tail).removesuffix("key").rstrip("_ ")
    if tail.endswith(SECRETS) or (tail.endswith("key") and qualifier.endswith(KEY_KINDS)):
        return SECRET
    if tail.endswith("_cookie"):
        return COOKIE
    return MAYBE if tail.endswith(DOUBTFUL) else ""


def _assigned(text: str, lower: str, name: Span, kind: str, mark: int) -> Span | None:
    at = _value_start(text, lower, mark)
    if kind == COOKIE:
        return _cookies(text, at)
    schemed = lower.startswith(SCHEMES, at)
    if schemed:
        at = near(text, text.index(" ", at), BLANK)
    in_query = text[name[0] - 1 : name[0]] in ("?", "&")
    span, quoted = values.read(text, at, "&#" if in_query else "")
    value = text[span[0] : span[1]]
    tight = text[mark] == "=" and at == mark + 1
    if quoted or in_query or (tight and text[name[0] : name[1]].isupper()):
        return _judged(text, span, kind, sure=quoted or not value.startswith(("os.", "process.")))
    if not value or values.is_code(value):
        return _judged(text, span, kind, sure=tight and text.startswith("-", name[0]))
    alone = values.ends_clause(text, span[1]) and not values.is_ordinary(value)
    counts = kind != PASSWORD and value.isdigit() and len(value) < 6
    return _judged(text, span, kind, sure=(tight or alone) and not counts)


def _value_start(text: str, lower: str, mark: int) -> int:
    """Past the operator, a type annotation, a string prefix and the header of a YAML block."""
    at = near(text, mark + (2 if text.startswith((":=", "=>"), mark) else 1), BLANK)
    if text.startswith("** ", at):
        at += 3
    annotated = near(text, at, ALPHANUMERIC + "[]&")
    if text[mark] == ":" and annotated > at and text.startswith(" = ", annotated):
        at = annotated + 3
    if lower.startswith(('b"', "b'", 'r"', "r'", 'f"', "f'"), at):
        return at + 1
    return near(text, at, "|>-" + SPACE) if text.startswith(("|\n", "|-\n", ">\n", ">-\n"), at) else at


def _cookies(text: str, at: int) -> Span | None:
    start = near(text, at, "\\\"'")
    if not text.startswith("=", near(text, start, NAME + ".")):
        return None
    end = until(text, start, "\r\n\"'")
    return start, start + len(text[start:end].rstrip("\\"))


def _flag(text: str, kind: str, at: int) -> Span | None:
    if text.startswith("-", at):
        return None
    span, quoted = values.read(text, at)
    value = text[span[0] : span[1]]
    described = values.is_ordinary(value) or value in ("flag", "flags", "option", "options", "is", "and", "or", "when")
    return _judged(text, span, kind, sure=quoted or not described)


def _prose(text: str, lower: str, kind: str, at: int) -> Span | None:
    """Only "the password is X" may name a plain word; elsewhere the value must not look like one."""
    if lower.startswith(("for ", "of ", "on ", "to the "), at):
        clause = lower[at : at + REACH].split("\n")[0].split(". ")[0]
        at += min((found for found in map(clause.find, (" is ", ": ")) if found > 0), default=0)
        at = near(text, at, BLANK)
    link = next((link for link in LINKS if lower.startswith(link, at)), "")
    span, quoted = values.read(text, near(text, at + len(link), BLANK))
    value = text[span[0] : span[1]]
    if not link and not quoted and (kind != PASSWORD and not looks_random(value)):
        return span[1], span[1]
    stated = link.startswith(("is", "was")) and not values.is_ordinary(value) and not values.is_code(value or " ")
    plain = kind == PASSWORD and values.ends_clause(text, span[1])
    sure = (quoted and kind == PASSWORD and bool(link)) or (stated and (plain or (quoted and " " not in value)))
    return _judged(text, span, kind, sure=sure)


def _judged(text: str, span: Span, kind: str, *, sure: bool) -> Span:
    """The span if it holds a secret. `sure` means that the syntax alone says so."""
    start, end = span
    if text[start : start + 10].lower().startswith(SCHEMES):
        start = min(end, text.index(" ", start) + 1)
    value = text[start:end]
    if values.is_placeholder(value):
        return end, end
    if kind == MAYBE:
        secret = looks_random(value) and values.has_digit(value) and not value.strip(NAME + "+/=%") and value[0] != "/"
    else:
        secret = sure or values.is_unwordlike(value)
    return (start, end) if secret else (end, end)
