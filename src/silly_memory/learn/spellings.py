"""One spelling for each name, as `name-normalization.md` lists them: - `Marin`, `M. Holt` -> `Maren Holt`."""

from __future__ import annotations

import re
import unicodedata

from silly_memory.store.home import Home
from silly_memory.system import files

FILE = "name-normalization.md"
RULE = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+(?P<variants>.+?)(?:->|→)(?P<proper>.+)")
LONGEST_RULE = 1000
QUOTED = re.compile(r"`([^`]+)`")


class Names:
    def __init__(self, home: Home) -> None:
        self.spellings: dict[str, str] = {}
        text = unicodedata.normalize("NFC", files.read_text(home.file(FILE)))
        for line in text.splitlines():
            self._add_rule(line)
        self.pattern: re.Pattern[str] | None = None
        if self.spellings:
            longest_first = sorted(self.spellings, key=len, reverse=True)
            any_variant = "|".join(map(re.escape, longest_first))
            self.pattern = re.compile(rf"(?<![\w/@.-])(?:{any_variant})(?![\w/@-]|\.\w)", re.I)

    def _add_rule(self, line: str) -> None:
        rule = RULE.match(line[:LONGEST_RULE])
        if not rule or "[skill-only]" in rule["proper"].lower():
            return
        proper_names = QUOTED.findall(rule["proper"])
        if not proper_names:
            return
        proper = proper_names[0].strip()
        variants = [quoted.strip() for quoted in QUOTED.findall(rule["variants"])]
        # The proper name is listed too, so that "Maren" is not expanded inside "Maren Holt".
        for variant in (*variants, proper):
            if len(variant) > 1:
                self.spellings[variant.lower()] = proper

    def normalise(self, text: str) -> str:
        if not self.pattern:
            return text
        return self.pattern.sub(self._proper_name, text)

    def _proper_name(self, found: re.Match[str]) -> str:
        variant = found[0]
        return self.spellings.get(variant.lower(), variant)
