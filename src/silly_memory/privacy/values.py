"""Reading the value that follows a secret's name, and telling a secret from a word, a reference or code."""

from __future__ import annotations

from silly_memory.privacy.characters import (
    ALPHANUMERIC,
    BLANK,
    DIGITS,
    LOWER,
    NAME,
    REACH,
    SPACE,
    holds_any,
    near,
    until,
    word_set,
)

MASK = "[REDACTED]"
PRIVATE = "[private]"
QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "‘": "’"}
REFERENCES = (MASK, PRIVATE, "${", "$(", "{{", "%(", "%s", "op://", "env:", "vault:", "arn:", "http://", "https://")
PATHS = ("./", "../", "~/", "/run/", "/etc/", "/var/", "/home/", "/Users/", "/tmp/", "/path/", "keys/")
# What follows a quote that closes a string, as in `print("Token: " + token)`.
AFTER_STRING = (" + ", " % ", ", ", ") ", "); ")
NOT_VALUES = word_set(
    """true false null none nil undefined yes no on off str string bytes int number bool boolean any text optional
    required secretstr await new lambda function async not read write inherit include omit same-origin password passwd
    pass pwd pw secret token key credentials bearer basic xxx todo tbd changeme change-me change_me replace_me
    replace-me replaceme redacted placeholder"""
)
# The names of ciphers, hashes, protocols and formats, which often stand where a secret could.
TECHNICAL = word_set(
    """aes des rsa dsa ecdsa ecdh ed curve secp nistp chacha xchacha poly salsa gcm cbc ctr xts sha md hmac blake
    argon pbkdf bcrypt scrypt hs rs es ps eddsa pkcs x base utf oauth oidc openid saml ldap jwt jwe jws paseto tls
    mtls ssl erc uuid uuidv ulid wpa fido totp hotp scram iso rfc ipv http varchar nvarchar char int uint kerberos"""
)
# What a setting about signing in is set to.
CHOICES = word_set(
    "enabled disabled always never auto default strict login plain digest cookie session header anonymous"
)
PLACEHOLDER_WORDS = word_set("your example sample dummy here insert placeholder")
# What people say of a password, as opposed to what it is.
ORDINARY = word_set(
    """a an the this that it in at for to from with here there above below same different wrong right correct
    incorrect invalid valid empty blank set unset reset gone lost sent kept known unknown hidden shown public private
    weak strong short long old new fine ok okay good bad stale safe unsafe secure insecure mandatory necessary visible
    available unavailable plaintext random unique sensitive case-sensitive temporary default what mine yours ours
    elsewhere too also now still never always only just being broken forgotten given written read-only single-use
    opaque simple easy 1password bitwarden lastpass vault keychain base64 sha1 sha256 sha512 md5 bcrypt argon2
    argon2id pbkdf2 scrypt utf8 utf-8 oauth2 hs256 rs256 es256 ed25519 aes256 aes-256 rsa2048 rsa4096 x509 uuid4
    uuidv4 auth0"""
)
# A remark about a password holds some of these, and a passphrase seldom does.
GRAMMAR = word_set(
    """is are was be has have must should can cannot will would may does do not no of on by as or and but if so when
    than then i we you they my our your its their over into via per one any each every all least most length minimum
    maximum characters chars digits letters words field input prompt"""
)
NEVER_IN_A_SEED = word_set("the a is to and of in it")
MESSAGE_WORDS = word_set("password passwords token your required invalid enter")
UNITS = word_set("% + bit bits byte bytes char chars character digit day days min mins minute hour ms s m h d k")
FILLERS = "*.…xX-_|>[]{}();: "

# In characters.
SHORTEST_UNWORDLIKE = 5
LONGEST_STUB = 11
LONGEST_SMALL_NUMBER = 3
LONGEST_AMOUNT = 11
LONGEST_TECHNICAL_NAME = 24
LONGEST_SLUG = 39

FEWEST_PHRASE_WORDS = 3
FEWEST_SEED_WORDS = 12


class WrittenValue:
    """A value and its place, without its quotes or closing punctuation."""

    def __init__(self, source: str, start: int, end: int, *, is_quoted: bool) -> None:
        self.text = source[start:end]
        self.start = start
        self.end = end
        self.span = (start, end)
        self.is_quoted = is_quoted


def read(text: str, at: int, stops: str = "") -> WrittenValue:
    """The value at `at`. One without quotes ends at a space, or at any of `stops`."""
    opening = near(text, at, "\\")
    quote = text[opening : opening + 1]
    if quote in QUOTES:
        quote_length = 3 if text.startswith(quote * 3, opening) else 1
        start = opening + quote_length
        end = _closing(text, start, QUOTES[quote], escapes=opening - at)
        return WrittenValue(text, start, end, is_quoted=True)
    word_end = _bare_end(text, at, stops)
    end = at + len(text[at:word_end].rstrip(".,;:)]}\\"))
    if text.endswith((MASK, PRIVATE), at, end + 1):
        end += 1  # this bracket is no punctuation
    return WrittenValue(text, at, end, is_quoted=False)


def _closing(text: str, at: int, quote: str, escapes: int) -> int:
    """The quote that is escaped as deeply as the opening one was, or else the end of the line."""
    literal_backslash = 2 * escapes + 2  # how many backslashes stand for one at this depth
    while True:
        end = until(text, at, quote + "\n")
        if not text.startswith(quote, end):
            return end
        piece = text[at:end]
        backslashes = len(piece) - len(piece.rstrip("\\"))
        if backslashes % literal_backslash <= escapes:
            return end - min(backslashes, escapes)
        at = end + 1


def _bare_end(text: str, at: int, stops: str) -> int:
    """A quote inside a word is part of it; one that ends the word closes a string around the assignment."""
    while True:
        at = until(text, at, SPACE + "\"'`\\" + stops)
        is_quote_or_backslash = text.startswith(('"', "'", "`", "\\"), at)
        is_escaped_line_break = text.startswith(("\\n", "\\r"), at)
        if is_escaped_line_break or not is_quote_or_backslash:
            return at
        following = text[at + 1 : at + 2]
        if not following.isalnum():
            return at
        at += 1


def is_placeholder(value: str) -> bool:
    """Says where the secret is, or that there is none."""
    lowered = value.lower()
    if value.startswith(REFERENCES + PATHS + AFTER_STRING) or lowered in NOT_VALUES:
        return True
    if not value.strip(FILLERS):
        return True
    if value.endswith(("...", "…", "-")) and len(value) <= LONGEST_STUB:
        return True  # only the start of one, as in `sk-...`
    if "xxxx" in lowered or _says_what_goes_here(lowered):
        return True
    if value.startswith(("$", "%")):
        return _is_shell_variable(value)
    if value.startswith(("<", "{", "[")):
        return _is_blank_to_fill(value)
    return False


def _says_what_goes_here(lowered: str) -> bool:
    """As `your-api-key-here` does."""
    words = lowered.replace("-", "_").split("_")
    if len(words) == 1 or PLACEHOLDER_WORDS.isdisjoint(words):
        return False
    return all(word.isalpha() for word in words)


def _is_shell_variable(value: str) -> bool:
    """`$TOKEN` or `%TOKEN%`."""
    name = value[1:].strip("%")
    if name.strip(NAME):
        return False
    return value.isupper() or not has_digit(value)


def _is_blank_to_fill(value: str) -> bool:
    """`<token>`, or `<your`, which is how `<your token>` is read."""
    if value.endswith((">", "}", "]")):
        return True
    label = value[1:].replace("_", "").replace("-", "")
    return label.isalpha()


def is_setting(value: str) -> bool:
    """A switch, an amount or a technical name, as in `1`, `142/142`, `15min` and `AES-256-GCM`."""
    if value.lower() in CHOICES or _is_date(value):
        return True
    if value.isdigit():
        return len(value) <= LONGEST_SMALL_NUMBER
    if _is_amount(value):
        return len(value) <= LONGEST_AMOUNT
    return _is_technical_name(value)


def _is_date(value: str) -> bool:
    """`2026-03-04`, with or without a time."""
    if value.strip(DIGITS + "-:.TZ"):
        return False
    year = value[: len("2026")]
    has_hyphens = value.startswith("-", len("2026")) and value.startswith("-", len("2026-03"))
    return year.isdigit() and has_hyphens


def _is_amount(value: str) -> bool:
    unit = value.lower().lstrip("$^~" + DIGITS + "./-,")
    if unit and unit not in UNITS:
        return False
    return has_digit(value)


def _is_technical_name(value: str) -> bool:
    lowered = value.lower()
    letters = lowered[: near(lowered, 0, LOWER)]
    if letters not in TECHNICAL or len(value) > LONGEST_TECHNICAL_NAME:
        return False
    variant = lowered.removeprefix(letters)
    if not variant:
        return True
    starts_with_number = variant.lstrip("-_(")[:1].isdigit()
    return starts_with_number and not variant.strip(NAME + ".()/")


def is_variable_name(value: str) -> bool:
    return value.isupper() and "_" in value and value.replace("_", "").isalpha()


def is_message(value: str) -> bool:
    """A sentence about a password, as in a table of translations."""
    words = value.lower().strip(".?!:").split()
    if len(words) <= 1 or has_digit(value):
        return False
    return not MESSAGE_WORDS.isdisjoint(words)


def is_slug(value: str) -> bool:
    """Whole words and small numbers, as in `db-creds-v2` or `fetchUser2`: a name, where a secret was expected."""
    if len(value) > LONGEST_SLUG:
        return False
    words = parts_of(value)
    if len(words) == 1 and not _is_camel_case(value):
        return False
    return all(map(_is_word_or_number, words))


def parts_of(name: str) -> list[str]:
    """What stands between hyphens, underscores, dots and slashes."""
    for separator in "_./":
        name = name.replace(separator, "-")
    return name.split("-")


def _is_camel_case(word: str) -> bool:
    return word[0].islower() and not word.islower()


def _is_word_or_number(word: str) -> bool:
    letters = word.rstrip(DIGITS)
    digits = len(word) - len(letters)
    if digits > LONGEST_SMALL_NUMBER:
        return False
    if not letters:
        return True
    if not letters.isalpha():
        return False
    capitals = sum(map(str.isupper, letters))
    most_capitals = (len(letters) + 3) // 4  # one letter in four, rounded up
    return capitals <= most_capitals or letters.isupper()


def is_code(value: str) -> bool:
    """A call, a lookup or a variable, as in `token = request.headers["x"]`."""
    if value.startswith("$") and "->" in value:
        return True
    head = value[: near(value, 0, ALPHANUMERIC + "_.:!?")]
    if not head or head[0] in DIGITS:
        return value.startswith(("(", "[", "{", "&"))
    rest = value.removeprefix(head)
    is_compound = "." in head or "_" in head
    if rest.startswith(("(", "[", "<")):
        return is_compound or head.islower() or not has_digit(value)
    if rest.startswith(")"):
        return not has_digit(head)
    if rest or has_digit(value):
        return False
    return is_compound or value.lower().endswith(("token", "password", "secret", "key"))


def is_ordinary(value: str) -> bool:
    lowered = value.lower().rstrip("!?")
    if lowered in ORDINARY:
        return True
    is_word = lowered.replace("-", "").isalpha()
    return is_word and lowered.endswith(("ed", "ing", "ly", "ble"))


def is_remark(word: str) -> bool:
    """Belongs to talk about a secret."""
    return is_ordinary(word) or is_placeholder(word)


def is_passphrase(words: list[str]) -> bool:
    """Several words that make no remark: "stored in the vault" is one, and "purple dancing otter" is not."""
    if len(words) < FEWEST_PHRASE_WORDS or not all(word.isalnum() for word in words):
        return False
    if len(words) >= FEWEST_SEED_WORDS and NEVER_IN_A_SEED.isdisjoint(words):
        return True
    if words[0].isdigit():
        return False
    if any(map(is_grammar, words)):
        return len(words) > FEWEST_PHRASE_WORDS and _is_remark_by_chance(words)
    return len(words) > FEWEST_PHRASE_WORDS or not is_participle(words[0])


def _is_remark_by_chance(words: list[str]) -> bool:
    """Words drawn by lot may include one like "strong". A remark has more, or the short ones that join it up."""
    first, *others = [word.lower() for word in words if is_grammar(word) or is_ordinary(word)]
    return not others and first not in GRAMMAR and len(first) > len("with")


def is_grammar(word: str) -> bool:
    lowered = word.lower()
    return lowered in GRAMMAR or lowered in ORDINARY or lowered in NOT_VALUES


def is_participle(word: str) -> bool:
    return len(word) > len("king") and is_ordinary(word)


def is_unwordlike(value: str) -> bool:
    """Has what words lack: letters beside digits, or symbols inside."""
    if len(value) < SHORTEST_UNWORDLIKE:
        return False
    if is_ordinary(value) or is_code(value) or is_setting(value):
        return False
    if holds_any(value[:-1], "!@#$%^&+="):
        return True
    return has_digit(value) and any(map(str.isalpha, value))


def has_digit(value: str) -> bool:
    return holds_any(value, DIGITS)


def ends_clause(text: str, end: int) -> bool:
    rest = text[end : end + REACH].lstrip(BLANK)
    if not rest or not rest[0].isalnum():
        return True
    return rest.startswith(("and ", "but ", "btw", "for ", "if "))
