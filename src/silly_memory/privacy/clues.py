"""The words without which a finder has nothing to look at. Most text has none, and then a hook loads few finders."""

from __future__ import annotations

from silly_memory.privacy.characters import DIGITS, holds_any

# Every name of a secret holds one of these.
NEEDLES = (
    "pass", "pw", "secret", "token", "key", "auth", "cred", "cookie", "sig", "_pat", "salt", "pepper", "psk", "seed",
    "mnemonic", "phrase", "_pin", "_sk",
)  # fmt: skip

# How a sentence mentions a secret.
VERBS = ("pass", "unlock", "decrypt", "decrypts", "protected with", "encrypted with")  # so they vouch for less
PASSWORDS = ("password", "passwords", "passphrase", "passcode", "passwd", "pwd", "pw", "pin", *VERBS)
LOGINS = ("login", "log in", "logged in", "sign in", "creds", "credentials")
KEYS = (
    "token", "secret", "api key", "access key", "license key", "unseal key", "the key", "new key", "my key", "this key",
    "recovery code", "backup code", "cookie",
)  # fmt: skip
MENTIONS = (*PASSWORDS, *LOGINS, *KEYS)
OTHER_LANGUAGES = (
    "passwort", "kennwort", "contraseña", "mot de passe", "senha", "wachtwoord", "hasło", "lösenord", "пароль", "密码",
    "密碼", "パスワード", "비밀번호",
)  # fmt: skip
IN_ASCII = tuple(filter(str.isascii, OTHER_LANGUAGES))

# What a line with an unnamed secret is about.
ABOUT_KEYS = (
    "key", "secret", "token", "pass", "cred", "auth", "hmac", "sign", "login", " pat ", " push ", "api", "crypt",
    "cipher", "fernet",
)  # fmt: skip
ABOUT_LOGINS = ("passw", "passphrase", "secret", "cred", "login", "auth", "user", "wifi", "hmac", "crypt", "pragma key")


def has_login(lower: str) -> bool:
    return holds_any(lower, ("://", "bearer ", "@", " -"))


def has_mention(text: str, lower: str) -> bool:
    return holds_any(lower, MENTIONS) or holds_any(text.lower(), IN_ASCII if text.isascii() else OTHER_LANGUAGES)


def may_have_lookalike(lower: str) -> bool:
    """A generated string holds digits, and a typed one is sought only in a call."""
    has_form = holds_any(lower, DIGITS + "(")
    return has_form and holds_any(lower, ABOUT_KEYS + ABOUT_LOGINS)
