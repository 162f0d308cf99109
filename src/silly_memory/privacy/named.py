"""Secrets that follow their name: assignments, JSON keys, headers, flags, query strings and prose."""

from __future__ import annotations

from silly_memory.privacy import values
from silly_memory.privacy.characters import (
    ALPHANUMERIC,
    BLANK,
    NAME,
    REACH,
    SPACE,
    back,
    each,
    holds_any,
    near,
    preceding,
    resume_at,
    until,
)
from silly_memory.privacy.names import COOKIE, LIKELY, MAYBE, PASSWORD, kind_of
from silly_memory.privacy.tokens import looks_random
from silly_memory.privacy.values import WrittenValue

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from silly_memory.privacy.characters import Span

SCHEMES = ("bearer ", "basic ", "token ", "bot ", "apikey ", "negotiate ", "ntlm ")
LINKS = (
    "is set to ", "is now ", "is still ", "will be ", "should be ", "changed to ", "was changed to ", "was reset to ",
    "has been changed to ", "is ", "is: ", "is\n", "is:\n", "was ", "are ", "to ", "as ", ": ", "- ", "-> ", "| ",
)  # fmt: skip
PASSWORD_LINKS = ("is now ", "is: ", "is ", "was ", "changed to ", "= ", ": ")
AFTER_A_PHRASE = (" to ", " and ", " for ", " but ", " so ", " if ", " then ", " btw", " please", " - ", " — ")
USING = ("use ", "with ", "enter ", "type ", "try ")
NAMED_AFTER = (" is the ", " is my ", " is our ", " as the ", " as my ", " as your ")
STRING_PREFIXES = ('b"', "b'", 'r"', "r'", 'f"', "f'")
YAML_BLOCK_HEADERS = ("|\n", "|-\n", ">\n", ">-\n")
WORDS_AFTER_A_FLAG = ("flag", "flags", "option", "options", "is", "and", "or", "when")

# In characters.
OVERLAP = 20  # of a run that is too long for a name, this much is read again
LONGEST_COUNT = 5
SHORTEST_UNLINKED_PASSWORD = 10
LONGEST_SCHEME = max(map(len, SCHEMES))
LONGEST_PHRASE = 3 * REACH
USING_REACH = 20


class SecretName:
    """A name in the text that tells of a secret, and of which kind."""

    def __init__(self, source: str, start: int, end: int, kind: str) -> None:
        self.text = source[start:end]
        self.start = start
        self.end = end
        self.kind = kind
        self.character_before = preceding(source, start, 1)


def find(text: str, lower: str, needles: list[str]) -> Iterator[Span]:
    for needle in needles:
        yield from each(lower, needle, lambda at: _around_needle(text, lower, at))


def _around_needle(text: str, lower: str, at: int) -> Span | None:
    start = back(lower, at, NAME)
    end = near(lower, at, NAME)
    if end - at == REACH:
        return resume_at(end - OVERLAP)
    kind = _kind_in_context(text, lower, start, end)
    if not kind:
        return resume_at(end)
    name = SecretName(text, start, end, kind)
    if kind == PASSWORD and (span := _before_name(text, lower, name)):
        return span
    return _after_name(text, lower, name)


def _kind_in_context(text: str, lower: str, start: int, end: int) -> str:
    name = text[start:end]
    previous_word = ""
    if start > 0:
        previous_start = back(lower, start - 1, NAME)
        previous_word = lower[previous_start:start].strip()
    kind = kind_of(name, previous_word)
    if kind and name == "pass" and _is_verb(text, lower, start, end):
        return MAYBE
    return kind


def _is_verb(text: str, lower: str, start: int, end: int) -> bool:
    """Away from a login, it is tests that pass."""
    if preceding(text, start, 1) != " " or text.startswith("=", end):
        return False
    return not holds_any(preceding(lower, start), ("user", "login", "-passout", "-passin"))


def _before_name(text: str, lower: str, name: SecretName) -> Span | None:
    """As in "use X as the password"."""
    lead = preceding(lower, name.start)
    if not lead.endswith(NAMED_AFTER) or not values.ends_clause(text, name.end):
        return None
    link = next(link for link in NAMED_AFTER if lead.endswith(link))
    before_link = lead.removesuffix(link).replace("\n", " ")
    last_word = before_link.split(" ")[-1]
    value = values.read(text, name.start - len(link) - len(last_word))
    if values.is_unwordlike(value.text) and not values.is_placeholder(value.text):
        return value.span
    return None


def _after_name(text: str, lower: str, name: SecretName) -> Span | None:
    """`closed` is past any quotes that close the name, and `mark` is where an operator or the next word stands."""
    if lower.startswith(("'s ", "%3d"), name.end):
        value = values.read(text, name.end + len("%3d"), stops="&")
        return _judged(text, value, name.kind, sure=False)
    closed = near(text, name.end, "\\\"'`]*")
    mark = near(text, closed, BLANK)
    if text.startswith(("==", "::"), mark):
        return None  # a comparison, or a path in code
    if _is_label(text, name, closed, mark):
        return None
    if _is_setter(text, name):
        value = values.read(text, name.end + len("("))
        return _judged(text, value, name.kind, sure=True)
    if text.startswith(("?=", "+="), mark):
        mark += 1  # in a Makefile
    if name.kind == PASSWORD and (span := _phrase(text, lower, name, mark)):
        return span
    if name.kind == PASSWORD and (span := _rest_of_setting(text, name)):
        return span
    if text.startswith(("=", ":"), mark):
        return _assigned(text, lower, name, mark)
    if name.character_before == "<" and text.startswith(">", name.end):
        return _in_element(text, name)
    if name.kind == COOKIE:
        return None
    if span := _paired(text, lower, name):
        return span
    if mark == closed:
        return None  # nothing follows
    if text[name.end : closed] in ('"', "'"):
        return None  # the name was a value itself, as in `type="password"`
    if name.text.startswith("-"):
        return _after_flag(text, name, mark)
    return _in_prose(text, lower, name, mark)


def _is_label(text: str, name: SecretName, closed: int, mark: int) -> bool:
    """A label that ends its string, as in `input("Password: ")`."""
    if not text.startswith((':" ', ":' ", ': " ', ': ")', ":'"), mark):
        return False
    is_quoted_key = closed > name.end and mark == closed
    return not is_quoted_key


def _is_setter(text: str, name: SecretName) -> bool:
    """As in `setPassword("X")`."""
    is_called_with_string = text.startswith(("('", '("'), name.end)
    return is_called_with_string and name.text.lower().startswith(("set", "with"))


def _in_element(text: str, name: SecretName) -> Span:
    """As in `<password>X</password>`."""
    value = values.read(text, name.end + len(">"), stops="<")
    is_closed = text.startswith("</", value.end)
    return _judged(text, value, name.kind, sure=is_closed)


def _paired(text: str, lower: str, name: SecretName) -> Span | None:
    """The name is itself a value: `name: API_KEY` above `value: X`, or `setenv("API_KEY", "X")`."""
    at = near(text, name.end, SPACE + ",\\\"'")
    label_end = near(text, at, ALPHANUMERIC)
    mark = near(text, label_end, "\\\"' ")
    is_next_key = text.startswith((":", "="), mark) and not text.startswith("==", mark)
    if not is_next_key:
        return _next_argument(text, name, at)
    if lower.endswith("value", at, label_end):
        return _assigned(text, lower, name, mark)
    return None


def _next_argument(text: str, name: SecretName, at: int) -> Span | None:
    is_flag = name.text.startswith("--")
    if not is_flag and not name.text[0].isupper():
        return None
    separator = text[name.end : at].replace(" ", "")
    if separator not in ('","', "','"):
        return None
    value = values.read(text, at - 1)  # from its opening quote
    is_next_name = value.text.isupper() or text.startswith("-", value.start)
    expects_secret = is_flag or name.kind == PASSWORD
    return _judged(text, value, name.kind, sure=expects_secret and not is_next_name)


def _assigned(text: str, lower: str, name: SecretName, mark: int) -> Span | None:
    """`mark` is where the `=` or `:` stands."""
    at = _value_start(text, lower, mark)
    if name.kind == COOKIE:
        return _cookies(text, at)
    if text[mark] == ":" and text.startswith(("\r", "\n"), at):
        return _on_next_line(text, name, at)
    if lower.startswith(SCHEMES, at):
        scheme_end = text.index(" ", at)
        at = near(text, scheme_end, BLANK)
    if name.character_before == "`" and text.startswith("=`", mark):
        return None  # `API_KEY=` in a sentence
    if mark == name.end and text[mark] == "=":
        if name.text.isupper() and text.startswith("= ", mark):
            return _judged(text, values.read(text, at), name.kind, sure=False)  # a shell clears the variable that way
        if span := _in_quoted_assignment(text, name, at):
            return span
    in_query = name.character_before in ("?", "&")
    value = values.read(text, at, stops="&#" if in_query else "")
    return _judged(text, value, name.kind, sure=_is_surely_assigned(text, name, value, mark))


def _in_quoted_assignment(text: str, name: SecretName, at: int) -> Span | None:
    """The whole assignment is in quotes, as in `"API_KEY=X Y"`."""
    if name.character_before not in ('"', "'"):
        return None
    assignment = values.read(text, name.start - 1)
    value = WrittenValue(text, at, max(at, assignment.end), is_quoted=True)
    is_one_variable = name.text.isupper() and "=" not in value.text
    if is_one_variable or assignment.end == at:
        return _judged(text, value, name.kind, sure=True)
    return None


def _is_surely_assigned(text: str, name: SecretName, value: WrittenValue, mark: int) -> bool:
    """Whether the form of an assignment shows that its value is the secret itself, not code or a remark."""
    if value.is_quoted:
        return True
    has_equals_sign = text[mark] == "="
    is_unspaced = has_equals_sign and value.start == mark + 1
    in_query = name.character_before in ("?", "&")
    if in_query or (is_unspaced and name.text.isupper()):
        return not value.text.startswith(("os.", "process."))
    if not value.text or values.is_code(value.text):
        return is_unspaced and name.text.startswith("-")
    if name.kind != PASSWORD and _is_count(value.text):
        return False
    if is_unspaced:
        return True
    is_variable = has_equals_sign and value.text.isalpha() and not name.text.isupper()
    if name.kind != PASSWORD and is_variable:
        return False
    return values.ends_clause(text, value.end) and not values.is_ordinary(value.text)


def _is_count(value: str) -> bool:
    return value.isdigit() and len(value) <= LONGEST_COUNT


def _value_start(text: str, lower: str, mark: int) -> int:
    """Past the operator, a type annotation, a string prefix and the header of a YAML block."""
    operator_length = 2 if text.startswith((":=", "=>"), mark) else 1
    at = near(text, mark + operator_length, BLANK)
    if text.startswith("** ", at):
        at += len("** ")
    if text[mark] == ":":
        annotation_end = near(text, at, ALPHANUMERIC + "[]&")
        if annotation_end > at and text.startswith(" = ", annotation_end):
            at = annotation_end + len(" = ")
    if lower.startswith(STRING_PREFIXES, at):
        return at + 1
    if text.startswith(YAML_BLOCK_HEADERS, at):
        return near(text, at, "|>-" + SPACE)
    return at


def _on_next_line(text: str, name: SecretName, at: int) -> Span | None:
    """Only a value that has the line to itself: a nested key is no secret."""
    value = values.read(text, near(text, at, SPACE))
    after_value = value.end + 1 if value.is_quoted else value.end
    rest_of_line, _, _ = text[after_value : value.end + REACH].partition("\n")
    if rest_of_line.strip(SPACE + ",}"):
        return None
    return _judged(text, value, name.kind, sure=False)


def _cookies(text: str, at: int) -> Span | None:
    start = near(text, at, "\\\"'")
    first_name_end = near(text, start, NAME + ".")
    if not text.startswith("=", first_name_end):
        return None
    end = until(text, start, "\r\n\"'")
    cookies = text[start:end].rstrip("\\")
    return start, start + len(cookies)


def _after_flag(text: str, name: SecretName, at: int) -> Span | None:
    if text.startswith("-", at):
        return None
    value = values.read(text, at)
    if "=" in value.text[: -len("==")]:
        return None  # an assignment; base64 has the sign only at its end
    is_description = "," in value.text or value.text in WORDS_AFTER_A_FLAG or values.is_ordinary(value.text)
    return _judged(text, value, name.kind, sure=value.is_quoted or not is_description)


def _in_prose(text: str, lower: str, name: SecretName, at: int) -> Span | None:
    """Only "the password is X" may name a plain word; elsewhere the value must not look like one."""
    at = _past_qualifier(text, lower, at)
    link = _link_at(lower, at, LINKS)
    if not link and name.text.lower() == "pass":
        return None  # The verb, as in "pass `check=False`".
    value = values.read(text, near(text, at + len(link), BLANK))
    if name.kind == PASSWORD and value.is_quoted and (link or not name.text.islower() or name.text == "passphrase"):
        is_code_span = text[value.start - 1] == "`"
        return _judged(text, value, name.kind, sure=bool(link) or not is_code_span)  # WITH PASSWORD 'x'
    if name.kind == PASSWORD and value.is_quoted and values.is_passphrase(value.text.split()):
        return value.span
    if link or value.is_quoted:
        return _judged(text, value, name.kind, sure=_is_stated(text, name, link, value))
    if name.kind == PASSWORD:
        return _judged(text, value, name.kind, sure=_completes_login(text, lower, at, value))
    # A variable's name may be followed by its value alone, as in `ENV API_KEY X`.
    if "_" in name.text or looks_random(value.text):
        return _judged(text, value, name.kind, sure=False)
    return resume_at(value.end)


def _past_qualifier(text: str, lower: str, at: int) -> int:
    """Past "for staging" in "the password for staging is X"."""
    if not lower.startswith(("for ", "of ", "on ", "to the "), at):
        return at
    line, _, _ = lower[at : at + REACH].partition("\n")
    clause, _, _ = line.partition(". ")
    links = [clause.index(link) for link in (" is ", ": ") if link in clause]
    return near(text, at + min(links, default=0), BLANK)


def _link_at(lower: str, at: int, links: tuple[str, ...]) -> str:
    """The first of `links` that stands at `at`; empty if none does."""
    for link in links:
        if lower.startswith(link, at):
            return link
    return ""


def _is_stated(text: str, name: SecretName, link: str, value: WrittenValue) -> bool:
    if not link.startswith(("is", "was")):
        return False
    if values.is_ordinary(value.text) or values.is_code(value.text):
        return False
    if name.kind == PASSWORD and values.ends_clause(text, value.end):
        return True
    return value.is_quoted and " " not in value.text


def _completes_login(text: str, lower: str, at: int, value: WrittenValue) -> bool:
    """As in "user admin, password X"."""
    if "user" not in preceding(lower, at):
        return False
    return len(value.text) >= SHORTEST_UNLINKED_PASSWORD and values.ends_clause(text, value.end)


def _phrase(text: str, lower: str, name: SecretName, mark: int) -> Span | None:
    """A password of several words, without quotes. It runs to the end of its clause."""
    is_phrase = name.text.lower().endswith(("phrase", "mnemonic"))
    mark = _past_qualifier(text, lower, mark)
    link = _link_at(lower, mark, (*LINKS, "= ", ":", "=") if is_phrase else PASSWORD_LINKS)
    if not link and not is_phrase:
        return None
    start = near(text, mark + len(link), SPACE if link else BLANK)
    ahead = text[start : start + LONGEST_PHRASE]
    clause = ahead[: until(ahead, 0, ".,;!?()\r\n")].rstrip()
    before_purpose = clause
    for connector in AFTER_A_PHRASE:
        before_purpose, _, _ = before_purpose.partition(connector)
    words = before_purpose.split()
    if values.is_passphrase(words) and (link or holds_any(preceding(lower, name.start, USING_REACH), USING)):
        return start, start + len(before_purpose)
    # What is called a phrase may be a sentence, but does not open as a remark would.
    opening = words[1:3] if len(words) > 3 and words[0].lower() in ("the", "my", "a", "i") else words[:2]
    is_things = len(opening) == 2 and not any(map(values.is_grammar, opening)) and not values.is_participle(opening[0])
    if is_phrase and link and is_things and "".join(words).isalnum():
        return start, start + len(before_purpose)
    return None


def _rest_of_setting(text: str, name: SecretName) -> Span | None:
    """A `.env` file needs no quotes around several words. A command after the variable has shorter or odder ones."""
    line, _, _ = text[name.end : name.end + LONGEST_PHRASE].partition("\n")
    words = line.removeprefix("=").split()
    are_words = len(words) > values.FEWEST_PHRASE_WORDS and all(len(word) > 2 and word.isalpha() for word in words)
    if not line.startswith("=") or not are_words or values.is_grammar(words[0]) or not values.is_passphrase(words):
        return None
    return name.end + len("="), name.end + len(line.rstrip())


def _judged(text: str, value: WrittenValue, kind: str, *, sure: bool) -> Span:
    """The value's span if it holds a secret. `sure` means that the syntax alone says so."""
    secret = value.text
    opening = text[value.start : value.start + LONGEST_SCHEME]
    if opening.lower().startswith(SCHEMES):
        _, _, secret = secret.partition(" ")
    start = value.end - len(secret)
    if values.is_placeholder(secret):
        return resume_at(value.end)
    if _is_secret(secret, kind, sure):
        return start, value.end
    # A harmless value may hold the next name, as in `key="ApiKey"`. Only a short one is read again.
    if len(secret) < REACH:
        return resume_at(start)
    return resume_at(value.end)


def _is_secret(value: str, kind: str, sure: bool) -> bool:
    if kind == MAYBE:
        return _is_plainly_random(value.removeprefix("base64:"))
    if values.is_setting(value) or values.is_message(value) or values.is_variable_name(value):
        return False
    if sure and kind != LIKELY:
        return True
    if not values.is_unwordlike(value):
        return False
    return kind == PASSWORD or not values.is_slug(value)


def _is_plainly_random(value: str) -> bool:
    if value.startswith("/") or value.strip(NAME + "+/=%"):
        return False
    return looks_random(value) and values.has_digit(value)
