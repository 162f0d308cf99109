"""What a name says of its value: `DB_PASSWORD_READONLY` holds a password, and `PASSWORD_MIN_LENGTH` does not."""

from __future__ import annotations

from silly_memory.privacy.characters import DIGITS, word_set

PASSWORD = "password"
SECRET = "secret"
COOKIE = "cookie"
LIKELY = "likely"  # it holds a secret if the value looks like one
MAYBE = "maybe"  # it holds a secret only if the value is plainly random

PASSWORD_ENDINGS = ("password", "passwd", "passphrase", "passcode", "pwd", "pw", "pass", "psk", "mnemonic")
NO_PASSWORDS = ("bypass", "compass", "surpass", "overpass", "underpass", "trespass", "oldpwd", "multipass", "lastpass")
SECRET_ENDINGS = ("secret", "token", "authorization", "credential", "credentials", "masterauth")
SECRET_WORDS = ("creds", "pat", "pepper")
KEY_KINDS = (
    "api", "access", "secret", "private", "signing", "encryption", "encrypt", "master", "license", "account", "auth",
    "app", "jwt", "hmac", "session", "shared", "subscription", "unseal", "recovery",
)  # fmt: skip
DOUBTFUL_ENDINGS = ("key", "keys", "signature", "tokens", "secrets", "passwords")
DOUBTFUL_WORDS = ("sig", "sk", "seed")

# Before the telling word, these make it a switch, or a thing of another trade.
OTHER_SENSES = word_set(
    """enable disable use skip require allow has is no show hide need needs empty random existing forgot invalid
    unexpected max min per next pad eos bos unk sep cls design cancellation render compiler shader lint
    optimization first second third final single tests test checks specs"""
)
OTHER_SENSES_IN_PROSE = OTHER_SENSES - {"use", "is", "test", "no"}
PUBLIC_KEYS = word_set("""public pub publishable cache idempotency partition sort primary foreign object""")
# After it, these leave what the name holds as it was. `b64` and `base64` come without their digits.
SUFFIXES = word_set("""base value data b hex raw plain prod production staging dev test live old new""")
# After it, these name something about the secret.
ATTRIBUTES = word_set(
    """file files path dir url uri endpoint host port id ids name names ref arn type kind format prefix suffix header
    field param length len min max size count limit budget usage ttl timeout expiry expires expiration lifetime
    age days hours minutes seconds secs ms rotation policy rule rules regex pattern hasher algorithm alg rounds
    strategy method mode provider backend store source issuer audience scope scopes version enabled disabled
    required reset auth authentication confirmation label hint prompt error message placeholder input stdin env
    var command cmd helper manager login encoder validator strength change changed at rate through"""
)


def kind_of(name: str, previous: str) -> str:
    """Empty for a name that tells of no secret. `previous` is the word before it in the text, in lower case."""
    if name in ("PWD", "PASS", "Pass"):
        return LIKELY  # the shell's working folder, a test's result and a verb
    words = _words(name)
    for place in reversed(range(len(words))):
        before = [previous, *words[:place]]
        word, *after = words[place:]
        kind = _kind_of_word(word, before, stands_alone=len(words) == 1)
        if kind:
            return _qualified(kind, name, before, after)
    return ""


def _words(name: str) -> list[str]:
    """`dbPassword2` gives db and password."""
    if not name.islower() and not name.isupper():
        pairs = zip(" " + name, name)
        name = "".join(["_" + letter if letter.isupper() and before.islower() else letter for before, letter in pairs])
    snake_case = name.lower().replace("-", "_")
    words = []
    for part in snake_case.split("_"):
        word = part.rstrip(DIGITS)
        if word:
            words.append(word)
    return words


def _kind_of_word(word: str, before: list[str], stands_alone: bool) -> str:
    if word.endswith(NO_PASSWORDS):
        return ""
    if word.endswith(PASSWORD_ENDINGS) or (word == "pin" and not stands_alone):
        return PASSWORD
    if word.endswith(SECRET_ENDINGS) or word in SECRET_WORDS:
        return SECRET
    if word == "phrase" and before[-1] in ("seed", "recovery", "secret", "pass"):
        return PASSWORD
    if word in ("auth", "salt"):
        return LIKELY
    if word == "cookie":
        return COOKIE
    if word.endswith("key"):
        qualifier = word.removesuffix("key") or before[-1]
        if not PUBLIC_KEYS.isdisjoint([qualifier, *before]):
            return ""
        return SECRET if qualifier.endswith(KEY_KINDS) else MAYBE
    if word.endswith(DOUBTFUL_ENDINGS) or word in DOUBTFUL_WORDS:
        return MAYBE
    return ""


def _qualified(kind: str, name: str, before: list[str], after: list[str]) -> str:
    after = [word for word in after if word not in SUFFIXES]
    if not after:
        return MAYBE if _has_another_sense(name, before) else kind
    if kind == COOKIE or not ATTRIBUTES.isdisjoint(after):
        return ""
    if not name.isupper():
        if kind == PASSWORD and "_" in name:
            return LIKELY
        return ""  # in code, most such names are functions
    if kind == MAYBE or _has_another_sense(name, before):
        return MAYBE
    # DB_PASSWORD_READONLY says whose it is first. PASSWORD_COST may well say something about passwords.
    return kind if len(before) > 1 else LIKELY


def _has_another_sense(name: str, before: list[str]) -> bool:
    word_before_name, *own_words = before
    if own_words:
        first_word = own_words[0]
        last_word = own_words[-1]
        if first_word == "test":
            return False
        return first_word in OTHER_SENSES or last_word in OTHER_SENSES or "random" in own_words
    is_prose = name.islower() or name.istitle()
    if not is_prose or "word" in name:
        return False
    return word_before_name in OTHER_SENSES_IN_PROSE
