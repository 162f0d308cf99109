"""The few wordings in which a person plainly lays down something that lasts, such as "from now on…"."""

from __future__ import annotations

import re

from silly_memory.learn import typed_lines
from silly_memory.store import sentences

MOST_STATEMENTS = 3
MOST_SENTENCES = 15  # a longer prompt is mostly a brief or a pasted review, whose "always" is about one job
LONGEST = 300  # characters
FEWEST_WORDS = 3
LONGEST_PREAMBLE = 6  # words before the statement, as in "that won't work, we use poetry in this project"


def _pattern(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.IGNORECASE)


ORDER = r"(?!(?:mind|been|got|had|seen|saw|a|an|the|on|in|at|to)\b|\w+(?:ed|ing|[^s]s)\b)\w"
GIVES_UP = r"(?:use|support|deploy|allow|maintain|want to)"
WORDINGS = (
    r"(?:from now on|from here on|going forward|moving forward|in (?:the )?future(?=,)|next time you),? \S+ \S",
    r"(?:always|never|use|keep|do not|don'?t|we|you)\b.* (?:from now on|from here on)$",
    rf"(?:always|never|(?:do not|don'?t) ever) {ORDER}",
    rf"(?:we|you (?:should|must))(?: should| must)? (?:always|never) (?!want|need|have){ORDER}",
    r"(?:we|i)(?:'ve| have)? (?:decided (?:to use|on|against|not to|that)|agreed (?:on|to use|that)|settled on)\b",
    r"we(?:'ve| have)? (?:standardi[sz]ed on|deprecated|(?:switched|migrated) (?:to|from)|moved (?:off|away from))\b",
    rf"(?:we|i) (?:no longer {GIVES_UP}\b|(?:do not|don'?t) {GIVES_UP}\b.* any ?more\b)",
    r"(?:do not|don'?t) .* without (?:my|asking|checking with me)\b",
    r"(?:in this (?:repo|project|codebase),? )(?:we|always|never|use)\b",
    r"we \w.* in this (?:repo|project|codebase)\b",
    rf"(?:remember to|make sure (?:to|you|we)) (?:always|never) {ORDER}",
    r"(?:as a (?:general )?rule|(?:our|the) (?:rule|convention|policy) is)\b",
)
CLAUSE_START = r"(?:^|[,;:] | [-–—] | but )(?:(?:please|pls|plz|so|and|because|since) )?"
CUE = _pattern(rf"{CLAUSE_START}(?P<cue>{'|'.join(WORDINGS)})")
# Without one of these no wording can match, which spares most prompts from being read closely.
ANY_CUE = re.compile(
    r"always|ever\b|now on|here on|forward|future|next time|decided|agreed|settled|\bwe\b|longer|any ?more|without"
    r"|in this|rule|convention|policy|memory|note|todo|action item|remind me"
)
DICTATED = _pattern(
    r"(?:(?:can|could) you )?(?:please )?(?:make|add|save|write|note)(?: (?:it|this|down|to|an?|your|new)){0,3}"
    r" (?:rule|memory|a note|somewhere)(?: that(?= (?:we|i|you|all|every|no)\b| \w+ (?:is|are|must|should)\b)|:) "
)
TASK = _pattern(r"remind me to |(?:todo|action item): ")
ASIDE = r"btw|by the way|fyi|just so you know"
CHANGE_OF_SUBJECT = _pattern(rf" (?=(?:{ASIDE})\b)", r" (?=now (?:add|fix|update|remove|make|write) (?:the|an?)\b)")
FILLER = _pattern(
    rf"^(?:(?:{ASIDE}|and|but|so|also|oh|ok|okay|alright|hey|yes|yeah|actually|sorry|thanks|(?:please )?note that"
    r"|(?:no|good|great|nice|again|important|note|remember)(?=[,:.!]))(?![\w'/-])[\s,:.!-]*){1,6}",
    r",? (?:please|pls|plz|thanks|thx)$",
)
CONDITION = _pattern(r"(?:when|whenever|if|for|in|on|before|after|unless|next time|every time)\b")
REQUEST = _pattern(
    r"(?:[,;]| so| and(?= fix| now| then))(?: so| and| now| then| please| just)* (?:(?:can|could) you|let'?s|we need to"
    r"|(?:add|fix|update|remove|delete|change|clean|redo|rewrite|implement|create|make) (?:the|a|an|this|that|it))\b"
)
QUOTATION = _pattern(r'"[^"]*"|“[^“”]*”|`[^`]*`')
# Each of these only keeps a sentence from becoming a fact, which is the harmless thing.
DOUBT = _pattern(
    r"\?$|:$|^(?:what'?s?|why|how|where|which|who|is|are|does|did|should|shall|can|could|would|do (?:we|you|i))\b",
    r"^\W?(?:p\d|nit|minor|major|high|medium|low|critical|suggestion|line \d+|memory note)\W?:",
    r"\b(?:might|maybe|perhaps|probably|i (?:think|thought|guess|wish|wonder)|seems?|not sure|for (?:example|instance)"
    r"|suppose|imagine|thinks|claims|says|said (?:we|you|that)|told me|(?:last|old) (?:job|company)|yet|today)\b",
    r"\b(?:this (?:once|time|one time)|one[ -]off|as an exception|temporarily|for now|hypothetically"
    r"|(?:for|in|during) (?:this|the current) (?:one|task|pr|session|chat|conversation|run|step|fix))\b",
    r"\b(?:the|an?|and|or|but|because|to|our|my|your)$|`",
)
NOT_ON_ITS_OWN = _pattern(
    r"^(?:\S+ ){0,5}(?:it|them|these|those|(?:this|that)(?=$|,| again| one| way| in| for| from| to| before))\b",
    r"\b(?:above|below|the following|option \w)\b",
    r"^(?!.*\b(?:i|me|we)\b).*\b(?:show|hide|display|visible|buttons?|modal|dialog|dropdown|sidebar|tooltip|click)\b",
)


def lasting(prompt: str) -> list[str]:
    """Each in the user's own words, without the request around it."""
    if not ANY_CUE.search(prompt.lower()):
        return []
    said = []
    for line in typed_lines.own_lines(prompt):
        for sentence in sentences.split(line.text):
            said += CHANGE_OF_SUBJECT.split(sentence)
    if len(said) > MOST_SENTENCES:
        return []
    found = [_statement(FILLER.sub("", sentence.rstrip(" .,;!…"))) for sentence in said if len(sentence) <= LONGEST]
    return list(dict.fromkeys(text for text in found if len(text.split()) >= FEWEST_WORDS))[:MOST_STATEMENTS]


def _statement(sentence: str) -> str:
    if order := DICTATED.match(sentence):
        return sentence[order.end() :].strip('"“”?')
    if TASK.match(sentence):
        return sentence.rstrip("?")
    unquoted = QUOTATION.sub(lambda quoted: "x" * len(quoted[0]), sentence)
    found = CUE.search(unquoted)
    if not found or DOUBT.search(unquoted):
        return ""
    start = cue = found.start("cue")
    if CONDITION.match(sentence):
        start = 0  # "for scripts, always use bash" needs its condition
    elif len(sentence[:cue].split()) > LONGEST_PREAMBLE:
        return ""
    end = _end_of_statement(unquoted, start)
    point = unquoted[cue:end]
    if len(point.split()) < FEWEST_WORDS or NOT_ON_ITS_OWN.search(point) or point.lower() == "from now on":
        return ""
    return sentence[start:end]


def _end_of_statement(text: str, start: int) -> int:
    """Where a request begins, as in "we switched to pnpm, update the readme"."""
    if CONDITION.match(text[start:]):
        return len(text)
    for request in REQUEST.finditer(text, start):
        before = text[start : request.start()].lower()
        if len(before.split()) >= FEWEST_WORDS and before not in ("from now on", "from here on", "in the future"):
            return request.start()
    return len(text)
