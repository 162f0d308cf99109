"""Secrets that give themselves away by their shape: providers' tokens and PEM blocks."""

from __future__ import annotations

from silly_memory.privacy.characters import (
    ALPHANUMERIC,
    DIGITS,
    HEXADECIMAL,
    LOWER,
    NAME,
    UPPER,
    each,
    held,
    holds_any,
    preceding,
    resume_at,
    skip,
    starts_word,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from silly_memory.privacy.characters import Span

BASE64 = ALPHANUMERIC + "+/"
# For `bytes.translate`: what may stand in a key becomes an x, and all else a space.
AS_RUNS = bytes(ord("x" if chr(byte) in BASE64 + "_-" else " ") for byte in range(256))
PEM_BEGIN = "-----BEGIN "
PEM_END = "-----END "
PEM_LABEL = UPPER + DIGITS + " "

# In characters.
AWS_SECRET_LENGTH = 40
SHORTEST_RANDOM = 20
SHORTEST_RANDOM_WITH_DIGITS = 16
LONGEST_CROSSED_OUT = 29  # as in `ghp_xxxxxxxxxxxxxxxx`
SHORTEST_TELEGRAM_BOT_ID = 8
SHORTEST_TELEGRAM_SECRET = 32

# Prefixes, the characters that may follow, and the fewest of them. No ordinary word starts like these.
DISTINCT = (
    ("sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-v1-", NAME, 16),  # Anthropic, OpenAI, OpenRouter
    ("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", NAME, 16),
    ("glpat- gldt- glrt- glptt- glcbt- gloas- glsoat-", NAME + ".", 16),
    ("xoxa- xoxb- xoxc- xoxd- xoxe- xoxe. xoxp- xoxr- xoxs- xapp-1-", NAME + ".%", 10),
    ("sk_live_ sk_test_ rk_live_ rk_test_ whsec_", NAME + "+/=", 10),  # Stripe
    ("AIza GOCSPX- ya29. 1//0", NAME + ".", 24),  # Google
    ("AKIA ASIA ABIA ACCA", UPPER + DIGITS, 16),  # AWS
    ("pypi-AgE dckr_pat_ ATATT ATBB PMAK- NRAK- AGE-SECRET-KEY-", NAME + "=", 20),
    ("shpat_ shpss_ shpca_ shppa_ sq0atp- sq0csp- dop_v1_ doo_v1_ dor_v1_", NAME, 20),
    (
        "lin_api_ sntrys_ sntryu_ tskey- sqp_ squ_ sqa_ pscale_tkn_ pscale_pw_ sb_secret_ xkeysib- nvapi-",
        NAME + "+/=",
        20,
    ),
    ("hvs. hvb. dp.pt. dp.st. dp.sa.", NAME + ".", 24),  # Vault, Doppler
    ("eyJ", NAME + ".=", 24),  # JSON Web Tokens
    ("SK dapi", HEXADECIMAL, 32),  # Twilio, Databricks
    ("hooks.slack.com/ discord.com/api/webhooks/ discordapp.com/api/webhooks/", NAME + "/", 20),
)
# These also start ordinary names (sk-learn, hf_hub_download, npm_config_cache), so what follows must look random.
AMBIGUOUS = (
    ("sk- sk_ hf_ npm_ cursor_ crsr_ key_ key- gsk_ xai- pplx- r8_ re_ tvly- pcsk_ lsv2_", NAME, 20),
    ("ntn_ secret_ sbp_ figd_ glsa_ glc_ nfp_ rubygems_ pypi- pul- fo1_ api_org_", NAME, 20),
    ("SG.", NAME + ".", 30),  # SendGrid
)


class TokenShape:
    def __init__(self, prefix: str, alphabet: str, fewest: int, is_ambiguous: bool) -> None:
        self.prefix = prefix
        self.alphabet = alphabet
        self.fewest = fewest
        self.is_ambiguous = is_ambiguous

    def admits(self, body: str) -> bool:
        """Whether what follows the prefix makes it a token."""
        if len(body) < self.fewest:
            return False
        if len(body) <= LONGEST_CROSSED_OUT and not body.strip("xX-_"):
            return False
        return not self.is_ambiguous or looks_random(body)


SHAPES = {
    prefix: TokenShape(prefix, alphabet, fewest, table is AMBIGUOUS)
    for table in (DISTINCT, AMBIGUOUS)
    for prefixes, alphabet, fewest in table
    for prefix in prefixes.split()
}
SHORTEST = min(len(prefix) + shape.fewest for prefix, shape in SHAPES.items())


def find(text: str) -> Iterator[Span]:
    if PEM_BEGIN in text:
        yield from each(text, PEM_BEGIN, lambda at: _pem(text, at))
    # Most text has few words as long as a token, and only those need searching for every prefix.
    long_words = " ".join([word for word in text.split() if len(word) >= SHORTEST])
    if not long_words:
        return
    for prefix in held(long_words, SHAPES):
        yield from _prefixed(text, SHAPES[prefix])
    yield from _aws_secrets(text)
    if ":AA" in long_words:
        yield from each(text, ":AA", lambda at: _telegram(text, at))


def looks_random(value: str) -> bool:
    """A long unbroken stretch, or more capitals among digits than a camel-case name has."""
    spaced = value
    for separator in "-_./":
        spaced = spaced.replace(separator, " ")
    for stretch in spaced.split():
        shortest = SHORTEST_RANDOM if stretch.isalpha() else SHORTEST_RANDOM_WITH_DIGITS
        if len(stretch) >= shortest:
            return True
    return len(value) >= SHORTEST_RANDOM and looks_mixed(value)


def looks_mixed(value: str) -> bool:
    """It has a digit, and each case makes up a fifth of it or more."""
    if not holds_any(value, DIGITS):
        return False
    capitals = sum(map(value.count, UPPER))
    small_letters = sum(map(value.count, LOWER))
    return min(capitals, small_letters) * 5 >= len(value)


def _prefixed(text: str, shape: TokenShape) -> Iterator[Span]:
    def attempt(at: int) -> Span | None:
        if not starts_word(text, at):
            return None
        body_start = at + len(shape.prefix)
        run_end = skip(text, body_start, shape.alphabet)
        body = text[body_start:run_end].rstrip(".")
        if not shape.admits(body):
            return resume_at(run_end)
        end = body_start + len(body)
        if shape.prefix.endswith("/"):
            return body_start, end  # A webhook's host is worth remembering; only its path is the secret.
        return at, end

    return each(text, shape.prefix, attempt)


def _aws_secrets(text: str) -> Iterator[Span]:
    """These have no prefix, only a length. A commit hash is as long, but has no mix of cases."""
    runs = f" {text} ".encode("ascii", "replace").translate(AS_RUNS)
    wanted = b" " + b"x" * AWS_SECRET_LENGTH + b" "
    at = -1
    while (at := runs.find(wanted, at + 1)) >= 0:
        word = text[at : at + AWS_SECRET_LENGTH]
        if not word.strip(BASE64) and looks_mixed(word):
            yield at, at + len(word)


def _telegram(text: str, colon: int) -> Span | None:
    bot_id = preceding(text, colon, SHORTEST_TELEGRAM_BOT_ID)
    if not bot_id.isdigit():
        return None
    start = colon + 1
    end = skip(text, start, NAME)
    if end - start < SHORTEST_TELEGRAM_SECRET:
        return None
    return start, end


def _pem(text: str, at: int) -> Span | None:
    """A block that was cut short is secret to the end of the text."""
    label_end = skip(text, at + len(PEM_BEGIN), PEM_LABEL)
    if not text.startswith("-----", label_end):
        return None
    closing = text.find(PEM_END, label_end)
    if closing < 0:
        return at, len(text)
    closing_label_end = skip(text, closing + len(PEM_END), PEM_LABEL)
    return at, skip(text, closing_label_end, "-")
