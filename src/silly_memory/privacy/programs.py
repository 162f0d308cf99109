"""Secrets that one program, library or file format puts in a place of its own.

Each pattern is tried only on text that holds its clue, so the usual hook never imports `re`. Every repeat in a pattern
is bounded, which keeps the time linear.
"""

from __future__ import annotations

from silly_memory.privacy import values
from silly_memory.privacy.characters import held

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from silly_memory.privacy.characters import Span

QUOTED = r"""(?P<secret>"[^"\n]{1,200}"|'[^'\n]{1,200}')"""
VALUE = r"""(?P<secret>"[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s"'`;|<>-][^\s"'`;|]{2,200})"""
WORD = r"[^\s;|&]{1,100}"
OPTIONS = r"[^\n;|&]{0,200}?"  # within one command
FIRST_ARGUMENT = r"""\(\s{0,9}(?:"[^"\n]{0,99}"|'[^'\n]{0,99}'|[\w.]{1,40}|\{[^{}\n]{0,99}\})\s{0,9},\s{0,9}"""
SEED_WORD = r"(?:\d\d?[.):]? )?(?!(?:the|and|for|with|not|are|was|from)\b)[a-z]{3,8}\b"  # perhaps numbered
BACKUP_CODE = r"(?=[A-Za-z -]{0,9}\d)[A-Za-z\d]{4,12}(?:-[A-Za-z\d]{4,8}){0,3}\b"

# clues, in lower case: the patterns to try where one of them occurs
PLACES = {
    # Connection strings without a scheme.
    ("@tcp(", "@unix(", "@/"): [r"\b[\w.-]{1,60}:(?P<secret>[^\s\"'/][^\s\"']{1,99})@(?:tcp\(|unix\(|/\w)"],
    ("sqlplus", "jdbc:oracle", "expdp", "impdp"): [r"(?:sqlplus|pdp|thin:)[ \w-]{0,60}/(?P<secret>[^\s@/]{3,99})@"],
    (":5432:", ":6432:", ":*:"): [r"[\w.*-]:(?:\d{4,5}|\*):[\w*-]{1,60}:[\w*-]{1,60}:(?P<secret>\S{3,200})"],
    ("neo4j/",): [r"NEO4J_AUTH\W{1,4}neo4j/(?P<secret>[^\s\"']{3,200})"],
    # SQL.
    ("identified ",): [rf"(?i:identified (?:with \w{{1,40}} )?by) {QUOTED}", rf"IDENTIFIED BY (?!PASSWORD){VALUE}"],
    ("pragma key", "pragma rekey"): [rf"(?i:pragma (?:re)?key) ?= ?{QUOTED}"],
    ("set password",): [rf"(?i:set password)[^=\n]{{0,99}}= ?(?i:password\()?{QUOTED}"],
    # Configuration files and consoles.
    ("requirepass", "masterauth", "rootpw", "bindpw", "wpa-psk", "auth_pass"): [
        r"(?m)(?:^ {0,20}|(?i:config set) )"
        rf"(?:requirepass|masterauth|rootpw|bindpw|wpa-psk|auth_pass) {{1,20}}{VALUE}\s?$"
    ],
    ("machine ",): [rf"\bmachine {WORD}\s{{1,20}}login {WORD}\s{{1,20}}password {VALUE}"],
    ("enable secret", "snmp-server community"): [
        rf"(?m)^ {{0,9}}(?:enable secret|snmp-server community) (?:\d )?{VALUE}"
    ],
    # Commands.
    ("openssl ",): [rf"\bopenssl enc {OPTIONS}-[kK] {VALUE}"],
    ("zip ", "ipmitool"): [rf"\b(?:zip|unzip|ipmitool) {OPTIONS}-P {VALUE}"],
    ("7z", "rar "): [rf"\b(?:7za?|unrar|rar) [aext] {OPTIONS}(?<= )-p{VALUE}"],
    ("ssh-keygen",): [rf"ssh-keygen {OPTIONS}-N {VALUE}"],
    ("htpasswd",): [
        rf"\bhtpasswd (?:-\w{{1,6}} ){{0,3}}-(?=\w{{0,4}}b)(?:\w{{0,4}}n\w{{0,4}}|\w{{1,6}} {WORD}) {WORD} {VALUE}"
    ],
    ("rabbitmqctl", "mosquitto_passwd"): [rf"(?:ctl (?:add_user|change_password)|_passwd -b {WORD}) {WORD} {VALUE}"],
    ("smbclient", "rpcclient"): [rf"client {OPTIONS}-U ?[^\s%]{{1,99}}%{VALUE}"],
    ("net use",): [rf"\bnet use {OPTIONS}/user:{WORD} (?!/){VALUE}", rf"\bnet user {WORD} (?!/){VALUE} /"],
    ("lftp",): [rf"\blftp {OPTIONS}-u [^\s,]{{1,99}},{VALUE}"],
    ("snmpwalk", "snmpget"): [rf"\bsnmp(?:walk|get) {OPTIONS}-[cAX] (?!public){VALUE}"],
    ("secret set",): [rf"\bsecret set {OPTIONS}(?:--body|-b|--value)[ =]{VALUE}"],
    ("convertto-securestring",): [rf"(?i:convertto-securestring (?:-\w{{1,20}} ){{0,3}}){QUOTED}"],
    ("password-stdin", "sudo -s", "chpasswd", "--with-token", "passphrase-fd", "passwd --stdin", "secret create"): [
        rf"\b(?:echo|printf)(?: -\w| ['\"]?%s['\"]?)? {VALUE} ?\| ?[^\n|]{{0,200}}?"
        r"(?:password-stdin|sudo -S|chpasswd|--with-token|passphrase-fd|passwd --stdin|secret create)"
    ],
    # Lists: a wallet's words, and an account's spare codes.
    ("seed", "mnemonic", "wallet", "recovery", "backup code"): [
        r"(?i:seed|mnemonic|wallet|recovery)[^\n.]{0,40}?(?:[:=]| is| are)[\s\"'`]{1,9}"
        rf"(?P<secret>(?:{SEED_WORD}[,\s]{{1,9}}){{11,23}}{SEED_WORD})",
        r"(?i:(?:recovery|backup) codes)[^\n.]{0,40}?(?::| are)[\s*-]{1,9}"
        rf"(?P<secret>(?:{BACKUP_CODE}[,\s*-]{{1,9}}){{1,40}}{BACKUP_CODE})",
    ],
    # Cookies.
    ("sessid", "sessionid", "connect.sid", "_session="): [
        r"(?:SESSID|JSESSIONID|\bsessionid|connect\.sid|_session)=(?P<secret>(?=[^\s;]{0,30}\d)[\w%.:+/=-]{12,999})"
    ],
    ("cookies={", "cookies = {"): [rf"""cookies ?= ?{{\s{{0,9}}["'][\w.-]{{1,99}}["']: ?{QUOTED}"""],
    # Calls that take a user and then a password.
    ("auth(", "auth=(", "login(", "credential(", "credentials(", "authenticate(", "jwt."): [
        rf"(?:(?i:auth=?|login|credentials?|authenticate)|jwt\.(?:sign|verify|encode)){FIRST_ARGUMENT}{QUOTED}"
    ],
    ("getconnection(", "mysqli(", "mysqli_connect(", "new pdo("): [
        rf"""(?:getConnection|mysqli|mysqli_connect|PDO){FIRST_ARGUMENT}["'][^"'\n]{{1,99}}["'], ?{QUOTED}"""
    ],
    ("crypt(", "crypt.hash", "hashpw(", "password_hash(", "hash::make("): [
        rf"(?:\bb?crypt|crypt\.hash(?:Sync)?|hashpw|password_hash|Hash::make)\(b?{QUOTED}"
    ],
    # Keys that are part of an address.
    ("infura.io/", "alchemy.com/"): [r"(?:infura\.io|alchemy\.com)/(?:ws/)?v\d/(?P<secret>[\w-]{20,99})"],
    ("appid=", "code="): [r"[?&](?:appid|code)=(?P<secret>(?=[\w%=-]{0,30}\d)[\w%=-]{24,200})"],
}  # fmt: skip
PATTERNS = {clue: patterns for clues, patterns in PLACES.items() for clue in clues}


def find(text: str, lower: str) -> Iterator[Span]:
    for pattern in {pattern for clue in held(lower, PATTERNS) for pattern in PATTERNS[clue]}:
        yield from _matches(pattern, text)


def _matches(pattern: str, text: str) -> Iterator[Span]:
    import re

    for match in re.finditer(pattern, text):
        start, end = match.span("secret")
        if text[start] in "\"'":
            start += 1
            end -= 1
        secret = text[start:end]
        if not values.is_placeholder(secret) and values.MASK not in secret:
            yield start, end
