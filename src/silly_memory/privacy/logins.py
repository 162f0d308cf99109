"""Secrets known by their position: in a URL, after `Bearer`, or behind a program's one-letter flag."""

from __future__ import annotations

from silly_memory.privacy import values
from silly_memory.privacy.characters import (
    BLANK,
    DIGITS,
    LOWER,
    NAME,
    SPACE,
    UPPER,
    back,
    each,
    holds_any,
    near,
    preceding,
    resume_at,
    starts_word,
    until,
)
from silly_memory.privacy.tokens import looks_random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from silly_memory.privacy.characters import Span

COMMAND_REACH = 300
# A flag, and the programs in which it carries a password. For most programs `-p` is a port or a path.
PASSWORD_FLAGS = {
    " -p": ("mysql", "mariadb"),
    " -p ": ("sshpass", " login", "mongo", "cypher-shell", "-keychain"),
    " -P ": ("sqlcmd", "mosquitto_"),
    " -a ": ("redis-cli", "valkey-cli"),
    " -w ": ("ldap",),
}
USER_FLAGS = {" -u": ("curl",), " --user": ("curl",), " --proxy-user": ("curl",), " -a ": ("http ", "https ")}


def find(text: str, lower: str) -> Iterator[Span]:
    if "://" in text:
        yield from each(text, "://", lambda at: _userinfo(text, at + len("://")))
    if "bearer " in lower:
        yield from each(lower, "bearer ", lambda at: _bearer(text, at))
    if "@" in text:
        yield from each(text, "@", lambda at: _login_before_host(text, at))
    if " -" in text:
        for flag, programs in PASSWORD_FLAGS.items():
            if holds_any(lower, programs):
                yield from _flagged(text, lower, flag, programs, with_user=False)
        for flag, programs in USER_FLAGS.items():
            if holds_any(lower, programs):
                yield from _flagged(text, lower, flag, programs, with_user=True)
        if "curl" in lower:
            yield from each(text, " -", lambda at: _cookies(text, at))


def _cookies(text: str, at: int) -> Span | None:
    """After `-b`, `-sb` or `--cookie`. What has no `=` names a file."""
    flag_end = at + len(" -b") if text.startswith(" -b", at) else near(text, at + 1, LOWER + UPPER + "-")
    flag = text[at + 1 : flag_end]
    if flag != "--cookie" and (flag.startswith("--") or not flag.endswith("b")):
        return None
    cookies = values.read(text, near(text, flag_end, " =$"))
    name, _, rest = cookies.text.partition("=")
    if not rest or name.strip(NAME + ".") or values.is_placeholder(rest):
        return resume_at(cookies.end)
    return cookies.span


def _userinfo(text: str, start: int) -> Span | None:
    """The last `@` ends the password, since people leave the ones inside it unescaped."""
    authority = text[start : until(text, start, SPACE + '/"<>')]
    login, _, _ = authority.rpartition("@")
    if not login:
        login = _login_with_slash(text, start, authority)
    user, _, password = login.partition(":")
    if password:
        end = start + len(login)
        return _unless_placeholder(text, end - len(password), end)
    if looks_random(user):
        return start, start + len(user)
    return None


def _login_with_slash(text: str, start: int, authority: str) -> str:
    """Generated passwords hold slashes. What follows the colon is one if it cannot be a port."""
    _, _, after_colon = authority.partition(":")
    if not after_colon or not after_colon[0].isalnum():
        return ""
    is_ipv6 = authority.startswith("[")
    if after_colon.isdigit() or is_ipv6:
        return ""
    address = text[start : near(text, start, NAME + ":/+=.@")]
    login, _, _ = address.rpartition("@")
    return login


def _bearer(text: str, at: int) -> Span | None:
    if not starts_word(text, at):
        return None
    if text.startswith(('"+', "'+", '" +', "' +", '" .'), at + len("bearer ")):
        return None  # code that builds the header
    value = values.read(text, near(text, at + len("bearer"), BLANK))
    if value.text.startswith(("realm=", "error=")):
        return None  # a server's challenge
    if values.is_unwordlike(value.text) or looks_random(value.text):
        return _unless_placeholder(text, value.start, value.end)
    return resume_at(value.end)


def _login_before_host(text: str, at: int) -> Span | None:
    """`user:password@host`, with no scheme before it."""
    start = back(text, at, NAME + "!#$%^&*+")
    if not _follows_user(text, start) or not _starts_host(text, at + 1):
        return None
    from silly_memory.privacy.prose import looks_like_a_password

    if looks_like_a_password(text[start:at]):
        return start, at
    return None


def _follows_user(text: str, at: int) -> bool:
    before = preceding(text, at, 2)
    return before.endswith(":") and before[0].isalnum()


def _starts_host(text: str, start: int) -> bool:
    end = near(text, start, NAME + ".")
    host = text[start:end]
    if host == "sha256":
        return False  # an image's digest
    is_ipv4 = host.count(".") == 3
    has_port = text.startswith(":", end)
    return host == "localhost" or is_ipv4 or has_port


def _flagged(text: str, lower: str, flag: str, programs: tuple[str, ...], with_user: bool) -> Iterator[Span]:
    def attempt(at: int) -> Span | None:
        if not holds_any(_command_before(lower, at), programs):
            return None
        if with_user:
            start, end = _password_after_user(text, at + len(flag))
        else:
            start, end = values.read(text, at + len(flag)).span
        if _is_port_mapping(text[start:end]):
            return resume_at(end)
        return _unless_placeholder(text, start, end)

    return each(text, flag, attempt)


def _command_before(lower: str, flag_start: int) -> str:
    """The command that a flag belongs to, up to and with the space that starts the flag."""
    command = preceding(lower, flag_start, COMMAND_REACH) + " "
    command = command.replace("\\\n", " ")
    for separator in ("\n", ";", "|", "&&"):
        _, _, command = command.rpartition(separator)
    return command


def _password_after_user(text: str, at: int) -> Span:
    """Of `user:password`. Empty where there is only a user."""
    login = values.read(text, near(text, at, " ="))
    _, _, password = login.text.partition(":")
    return login.end - len(password), login.end


def _is_port_mapping(value: str) -> bool:
    return ":" in value and not value.strip(DIGITS + ":")


def _unless_placeholder(text: str, start: int, end: int) -> Span:
    if values.is_placeholder(text[start:end]):
        return resume_at(end)
    return start, end
