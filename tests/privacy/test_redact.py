import json
import random

import pytest

from silly_memory.privacy import characters, clues, logins, lookalikes, named, prose, tokens
from silly_memory.privacy.redact import redact

BODY = "Zq7xK2vT" + "3mB9wLr5" + "YhN2cD8f" + "J4gS6pAe" + "1Uo0"
HEX = "0a1b2c3d" * 4
WORD = "hunter" + "2pony"
PREFIXES = """sk-ant-api03- sk-proj- sk- ghp_ gho_ ghs_ github_pat_ glpat- xoxb-1234567890- xapp-1- AIza GOCSPX- ya29.
sk_live_ rk_test_ whsec_ npm_ pypi-AgE hf_ cursor_ key_ gsk_ xai- dckr_pat_ shpat_ dop_v1_ lin_api_ hvs. ntn_"""
TOKENS = [
    *(prefix + BODY for prefix in PREFIXES.split()),
    "AKIA" + "IOSFODNN7EXAMPLE",
    "wJalrXUtnFEMI/K7MDENG/" + "bPxRfiCYEXAMPLEKEY",
    "SK" + HEX,
    f"SG.{BODY[:22]}.{BODY}",
    f"eyJ{BODY}.eyJ{BODY}.{BODY}",
    "sk-" + "a" * 24,
]
PLACES = [
    "API_KEY={}", "export DB_PASSWORD={} && make", "PGPASSWORD={} psql", "SECRET_KEY_BASE={}", "GH_PAT={}",
    "password: {}", "  client_secret: {} # prod", 'token = "{}"', "password = {}", "apiKey: '{}',",
    'password: str = "{}"', "'password' => '{}'", 'secret := "{}"', 'env["API_TOKEN"] = "{}"', "password: |\n  {}",
    '{{"api_key": "{}", "n": 1}}', '{{\\"api_key\\":\\"{}\\"}}', "<password>{}</password>", "**Password:** {}",
    "mysql --password={} app", "gh --token {} list", "mysql -u root -p{} app", "curl -u admin:{} https://example.com",
    "docker login -u me -p {}", "redis-cli -a {} ping", "sshpass -p '{}' ssh box", "//r.example.com/:_authToken={}",
    "Authorization: Bearer {}", "authorization: Basic {}", '-H "X-Api-Key: {}"', '{{"Authorization": "Bearer {}"}}',
    "send Bearer {} along", "postgres://app:{}@db.internal/app", "redis://:{}@cache:6379",
    "https://example.com/?a=1&access_token={}&b=2", "the password is {}", "The password is {}.",
    "my api key is {} by the way", "the password for the staging db is {}", "set the password to {} please",
    "log in with password {}", "password for staging: {}", "CREATE USER a IDENTIFIED BY '{}';", "İİİ password={}",
    "the password is “{}”", "A=1\\nTOKEN={}\\nB=2", "the password's {}", "password -> {}", "| password | {} |",
    "password:\n  {}\nuser: a", '"password":\r\n "{}",', "the password is\n{}", "the password should be {}",
    "the password was changed to {}", "use {} as the password", "`{}` is the password for staging", "ENV API_KEY {}",
    '<add key="ApiKey" value="{}"/>', "- name: DB_PASSWORD\n  value: {}", '{{"name":"API_TOKEN","value":"{}"}}',
    'setdefault("API_KEY", "{}")', "password：{}", "the password\u00a0is\u00a0{}", "next=a%3Ftoken%3D{}&b",
    "\x1b[1mpassword\x1b[0m: \x1b[31m{}\x1b[0m", "aws configure set aws_secret_access_key {}",
]  # fmt: skip
ORDINARY = [
    "commit 9fceb02d0ae598e95dc970b74767f19372d61af8", "123e4567-e89b-12d3-a456-426614174000", "10.0.3.17",
    "token bucket", "password reset page", "the password is stored in 1Password", "max_tokens=4096",
    "token: $GITHUB_TOKEN", "token: ${{ secrets.GITHUB_TOKEN }}", "sk-learn", "the secret is to keep it small",
    "sk-learn-compatible-estimators-v2", "hf_hub_download(repo)", "npm_config_registry_override", "disk-usage-report",
    "token = get_token()", "password = self.password", "connect(password=password)", "def f(token: str) -> None:",
    'token = os.environ["TOKEN"]', "if token == other:", "password_file=/run/db", "the password is wrong",
    "the token is expired", "API_KEY=<your key>", "API_KEY=", "primary key: id", "the cache key is user_id",
    "ssh://git@example.com/a/b.git", "http://localhost:8080/a@b", "mysql -p app", "mkdir -p build", "PWD=/home/me/app",
    "docker run -p 3306:3306 mysql", "bearer tokens expire hourly", "PASS: test_login_2", "author: Ann", "</private>",
    "passwords are hashed with argon2", "the password is hashed", "the token is 32 bytes long", "auth: handled by Okta",
    "use --password to set it", "docker login --password-stdin", "the secret: keep it small", "cookie: chocolate",
    "src/Components/UserProfile2/SettingsPane", "the api key is in the vault", "tests pass: 12", "key: value",
    "auth is oauth2", "the API key is `STRIPE_KEY`", "token_count = 12345678", "the tests pass on py312",
    "Pass check=False to go on", 'print("Token: " + token)', "the --user and --password options",
    "ssh -i <private key> box", "password:\n  min_length2: 8", "use PBKDF2-SHA256 as the password hash",
    '["password", "address1"]', "KEY_PREFIX=orders2", "TOKEN_URL=https://example.com/oauth2/token", "http://[::1]/a@b",
    "docker://node:20-alpine/a", "which is the password?",
    "you can pass `spec=True` here", "whoami(token=token).name", "self.credentials = credentials",
    "API_KEY is required", "\x1b[31mtoken bucket\x1b[0m",
]  # fmt: skip
HARMLESS_FRAGMENTS = [
    *("password", "token", "key", "secret", "Cookie", "Bearer", "is", "for", "://"),
    *"=:\"'\\\n,.-_@/&?<>[]($éİ\ud800",
    *(" ", " ", " ", "<private>", "</private>", "[REDACTED]", "sk-", "ghp_", "eyJ", "mysql -p", "curl -u ", "--"),
    *("\x1b[", "0m", " as the ", "value", "API_KEY", "%3D", "'s ", "\u00a0"),
]
FRAGMENTS = [*HARMLESS_FRAGMENTS, BODY, WORD, "-----BEGIN KEY-----", "-----END KEY-----"]


@pytest.mark.parametrize("token", TOKENS, ids=range(len(TOKENS)))
def test_a_token_goes_wherever_it_stands(token):
    assert redact(f"use {token}. Then ({token})") == "use [REDACTED]. Then ([REDACTED])"


@pytest.mark.parametrize("value", [WORD, BODY + "==", "p@ss" + "w0rd!x"], ids=["word", "padded", "symbols"])
@pytest.mark.parametrize("place", PLACES)
def test_only_the_value_goes(place, value):
    assert redact(place.format(value)) == place.format("[REDACTED]")


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ('password = "{}" # mine', "correct horse battery"),
        ('{{"password": "{}"}}', 'a\\"b c'),
        ("the password is {}", "swordfish"),
        ("password: {}", "swordfish"),
        ("DB_PASSWORD={}", "my_pass"),
        ("Cookie: {}\nHost: a", "sid=abc; theme=dark"),
        ("https://hooks.slack.com/{}", "services/T000/B000/" + BODY),
        ("https://{}@example.com/a.git", BODY),
        ("https://example.com/f?sig={}&v=1", BODY),
        ("STRIPE_KEY={}", HEX),
        ("API_KEY_OPENAI={}", BODY),
        ("postgres://app:{}@db.internal/app", WORD + "/x+y"),
        ("\x1b[01;31m{}\x1b[m", "ghp_" + BODY),
        ("bot 123456789:{}", "AA" + BODY),
        ("a {} b", f"-----BEGIN RSA PRIVATE KEY-----\n{BODY}==\n-----END RSA PRIVATE KEY-----"),
        ("a {}", f"-----BEGIN PRIVATE KEY-----\n{BODY}\n{BODY}"),
    ],
)
def test_particular_values(place, value):
    assert redact(place.format(value)) == place.format("[REDACTED]")


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a <private>b</private> c <private>d</private>", "a [private] c [private]"),
        ("a <private>b<private>c</private>d</private> e", "a [private] e"),
        ("a <PRIVATE>b</Private> c", "a [private] c"),
        ("a <private>b<private>c</private> d", "a [private]"),
        ("İİİ<private>b</private>c", "İİİ[private]c"),
        ("password=<private>b</private>", "password=[private]"),
    ],
)
def test_private_spans(text, expected):
    assert redact(text) == expected


def test_json_stays_json_at_any_depth_of_escaping():
    text = json.dumps({"password": f"{WORD} {WORD}", "next": 1})
    for _ in range(3):
        text = json.dumps(text)
        assert WORD not in redact(text)
        assert "next" in json.loads(redact(text))


def test_any_mixture_is_redacted_once_and_for_all():
    chance = random.Random(1)
    for _ in range(4000):
        once = redact("".join(chance.choices(FRAGMENTS, k=chance.randint(1, 12))))
        assert redact(once) == once


def test_a_token_never_survives_what_surrounds_it():
    chance = random.Random(2)
    for _ in range(1000):
        before = "".join(chance.choices(HARMLESS_FRAGMENTS, k=5))
        after = "".join(chance.choices(HARMLESS_FRAGMENTS, k=5))
        assert BODY not in redact(f"{before} ghp_{BODY} {after}")


def test_a_secret_never_survives_among_ordinary_lines():
    chance = random.Random(3)
    for _ in range(1500):
        before, after = chance.sample(ORDINARY, 2)
        place = chance.choice(PLACES)
        text = "\n".join([before, place.format(WORD), after])
        assert WORD not in redact(text), text


def test_ordinary_lines_stay_ordinary_in_any_order():
    chance = random.Random(4)
    for _ in range(500):
        text = "\n".join(chance.sample(ORDINARY, 5))
        assert redact(text) == text


class Counted(str):
    """Text that counts the characters sliced from it, as a measure of work."""

    read = 0

    def __getitem__(self, index):
        piece = super().__getitem__(index)
        Counted.read += len(piece)
        return piece


@pytest.mark.parametrize(
    "unit",
    ["a", "sk-", "eyJ", "token", "token=", 'token="', "token=$", "key:", "key='", "://", "://a:", "bearer ", "\\",
     "password is ", "password is “", "Cookie:a", "mysql -p", "curl -u'", "-----BEGIN ", "1:AA", "<key>", "?key=",
     "a as the password,", "password:\n", 'KEY","', "key value=", "://a:b", "token%3D", "token's ",
     "login a", "changed password to ", "密码", "a:b@", "curl -b a", "passphrase is a ", "seed: abc ",
     "backup codes: 1234 ", "password=abc "],
)  # fmt: skip
def test_work_grows_in_step_with_the_input(unit):
    def work(repeats):
        text = Counted(unit * repeats)
        Counted.read = 0
        lower = Counted(characters.folded(text))
        list(tokens.find(text))
        list(named.find(text, lower, clues.NEEDLES))
        for finder in (logins, prose, lookalikes):
            list(finder.find(text, lower))
        return Counted.read

    assert work(1600) <= 5 * work(400)
