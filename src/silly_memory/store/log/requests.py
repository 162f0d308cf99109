"""Telling a real request from a nod, and from asking to go on with earlier work. Light enough for a hook."""

from __future__ import annotations

from silly_memory.store.log import pastes

PUNCTUATION = ".,!?;:…\"'()-—。！？"
# A prompt made of these alone says nothing about the work.
SMALL_TALK = frozenset(
    """a again ahead all alright and approved awesome buddy bye can carry commit confirm confirmed continue cool
    could do done evening excellent fine for go going good got great hello help hey hi i is it its it's ja just keep
    let's lets lgtm looks lot me merged morning much next nice no nope now ok okay on perfect please pls proceed push
    ready resume retry right so sounds sure test thank thanks that that's the then there this thx to try ty very wait
    work works y yeah yep yes you""".split()  # noqa: SIM905
)
LEADS = frozenset("ok okay hi hey please pls let's lets can could you we now so just and yes".split())  # noqa: SIM905
# These mean the session before, wherever in a session they are said.
LOOKING_BACK = (
    " left off ", " leave off ", " where were we ", " where was i ", " pick up where ", " continue where ",
    " where we stopped ", " where i stopped ", " where you stopped ", " where it stopped ", " where did we stop ",
    " what was i working on ", " what were we working on ", " what was i doing ", " what were we doing ",
    " catch me up ", " where did we get to ",
)  # fmt: skip
EARLIER = (" last session ", " previous session ", " yesterday ", " last time ", " other session ", " earlier session ")
# These do so only as a session's first words.
GOING_ON = (
    " continue ",
    " resume ",
    " carry on ",
    " keep going ",
    " go on ",
    " pick up from ",
    " pick it up ",
    " take over ",
)
AFTER_GOING_ON = frozenset("with where from the on work working my our this that please what pls".split())  # noqa: SIM905
OTHER_LANGUAGES = (
    "继续",
    "请继续",
    "繼續",
    "続き",
    "続けて",
    "계속",
    "weiter",
    "continúa",
    "continua",
    "continuez",
    "продолж",
)
OPENING = 200  # characters of a prompt that are looked at
BARE_WORDS = 8
LONGEST_GOING_ON = 12  # characters, in another language
BACKGROUND_TASK = '{"task_id":'  # a host's record, which history may hold as a prompt


def readable(prompt: str) -> str:
    """For quoting its start: what the user typed comes first, then what they pasted, without the tags."""
    parts = [part.strip() for part in pastes.split(prompt)]
    return " ".join([*filter(None, parts[::2]), *(f"[pasted: {paste}]" for paste in parts[1::2])])


def _words(prompt: str) -> list[str]:
    opening = prompt[:OPENING].lower().replace("’", "'")
    words = [word.strip(PUNCTUATION) for word in opening.split()]
    return [word for word in words if word]


def is_real(prompt: str) -> bool:
    """Whether it says something about the work: "thanks", "2" and "continue where I left off" do not."""
    if prompt.startswith(BACKGROUND_TASK):
        return False
    words = _words(prompt)
    if len(words) <= BARE_WORDS and (looks_back(prompt) or _only_goes_on(words)):
        return False
    return any(_says_something(word) for word in words)


def _says_something(word: str) -> bool:
    return len(word) > 1 and not word.isdigit() and word not in SMALL_TALK


def may_be_for_memory(prompt: str) -> bool:
    """A quick test that every request to remember or forget passes, and "don't forget to" does not."""
    lower = " ".join(prompt.lower().replace("*", "").replace("’", "'").split())
    forgets = lower.count("forget") > sum(lower.count(f"{denial} forget") for denial in ("n't", "dont", "not", "never"))
    after_remember = [rest.lstrip() for rest in lower.split("remember")[1:]]
    return forgets or any(rest.startswith(("that", "this", "also", ":")) for rest in after_remember)


def looks_back(prompt: str) -> bool:
    """Whether it asks in so many words for the work of an earlier session."""
    said = f" {' '.join(_words(prompt))} "
    if any(phrase in said for phrase in LOOKING_BACK):
        return True
    names_earlier_time = any(phrase in said for phrase in EARLIER)
    return names_earlier_time and any(phrase in said for phrase in (*GOING_ON, " finish "))


def goes_on(prompt: str) -> bool:
    """Whether it opens by asking to go on. "Resume uploads are broken" does not."""
    words = _words(prompt)
    while words and words[0] in LEADS:
        del words[0]
    said = f" {' '.join(words)} "
    for phrase in GOING_ON:
        if said.startswith(phrase):
            next_word, _, _ = said.removeprefix(phrase).partition(" ")
            return not next_word or next_word in AFTER_GOING_ON or next_word.endswith("ing")
    return _only_goes_on(words)


def _only_goes_on(words: list[str]) -> bool:
    said = " ".join(words)
    if len(said) > LONGEST_GOING_ON:
        return False
    return said.startswith(OTHER_LANGUAGES) and not said.startswith("continual")
