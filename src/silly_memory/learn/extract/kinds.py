"""Filing a sentence that is already known to be worth keeping: its kind, its reach, its owner and its due date."""

from __future__ import annotations

from silly_memory.learn.extract.dates import MONTHS, WEEKDAYS, due_date
from silly_memory.learn.extract.statement import Statement
from silly_memory.learn.extract.words import plain_words, word_set

TYPE_CHECKING = False
if TYPE_CHECKING:
    from datetime import date


def _phrases(phrases: str) -> frozenset[str]:
    return frozenset(phrase.replace("_", " ") for phrase in phrases.split())


# In order of precedence. "^" is the start of the sentence and "$" its end.
_CUES = {
    "active-focus": _phrases(
        "current_focus focus_is focus_this focus_for ^_focus focusing_on focused_on currently_working top_priority "
        "priority_is priority_this priority_for current_priority current_goal ^_working"
    ),
    "correction": _phrases("^_no_we ^_no_its ^_actually ^_correction ^_stop ^_wrong told_you thats_wrong"),
    "preference": _phrases(
        "prefer prefers preferred preference i_like i_love i_hate i_dislike i_want id_rather i_always i_never "
        "dont_like i_usually call_me"
    ),
    "decision": _phrases(
        "decided decision agreed chose chosen settled_on going_with went_with go_with we_picked switched_to "
        "switched_from switching_to we_moved we_migrated we_dropped opted sticking_with standardized standardised"
    ),
    "gotcha": _phrases(
        "gotcha careful beware watch_out ^_warning fails breaks crashes hangs flaky silently otherwise only_works "
        "doesnt_work wont_work times_out or_else"
    ),
    "milestone": _phrases(
        "shipped launched released_$ was_released we_released released_on went_live is_live delivered milestone "
        "completed finished rolled_out signed_off"
    ),
    "convention": _phrases(
        "always never must should convention rule policy ^_use ^_dont ^_do ^_avoid ^_keep ^_no ^_every ^_all we_use "
        "we_dont we_keep we_write now_on going_forward go_in goes_in belong belongs"
    ),
}
_ROLES = word_set(
    "pm tpm em cto ceo cfo coo ciso vp director manager lead head owner engineer designer analyst architect sponsor "
    "stakeholder contact recruiter counsel maintainer founder boss dba sre tl el approver reviewer developer lawyer"
)
_ANSWERS_FOR = _phrases("owns leads manages maintains approves oversees reports_to in_charge responsible_for signs_off")
_TASK_LABELS = _phrases("^_todo ^_to-do ^_action ^_action-item ^_reminder ^_follow-up ^_task remind_me remind_us")
_ERRANDS = _phrases("^_follow ^_ping ^_email ^_chase ^_schedule ^_book ^_renew ^_circle")
_OBLIGED = _phrases("need_to needs_to have_to has_to will ill owe owes gotta must should promised due deadline")
_ONE_OFF_VERBS = word_set(
    "send write draft review prepare finish submit update call ask fix share file get check tell ship deliver cancel "
    "pay sign order publish rotate migrate upgrade remove add set create talk reply confirm present"
)
_HABITUAL = word_set("always never every each whenever usually daily weekly monthly when if")
_TIMES = word_set("by before due deadline tomorrow tonight next eod eow eom end on this").union(WEEKDAYS, MONTHS)
_NOT_NAMES = word_set(
    "the a an this that these it there we i you they he she our my your their all every each no some and also so but "
    "please need needs todo action item reminder task remind someone somebody everyone what which who how"
)
_ALL_WORK = _phrases(
    "my_projects all_projects every_project any_project across_projects my_repos all_repos every_repo any_repo "
    "my_work every_codebase any_codebase"
)
_THIS_WORK = _phrases(
    "here repo project codebase app service team client we our us workspace package module branch for_this in_this"
)
_OF_THE_PERSON = _phrases(
    "i_prefer i_like i_love i_hate i_dislike id_rather i_always i_never i_usually i_generally i_personally dont_like "
    "call_me my_name my_timezone my_time my_pronouns my_native my_first my_editor my_shell im_a im_an am_a am_an "
    "i_live im_based am_based i_speak colorblind colourblind dyslexic your_answers your_replies your_responses "
    "answer_me to_me apologizing apologising"
)
_ANY_CUE = frozenset().union(
    *_CUES.values(), _ROLES, _ANSWERS_FOR, _TASK_LABELS, _ERRANDS, _OBLIGED, _ALL_WORK, _OF_THE_PERSON, ["owner"]
)


def describe(text: str, said_on: date, kind: str | None = None) -> Statement:
    """`text` is left as it is. Pass `kind` where it is already known."""
    words = plain_words(text)
    terms = {*words, *map(" ".join, zip(["^", *words], [*words, "$"]))}
    if kind is None and terms.isdisjoint(_ANY_CUE) and not (words and (words[0] in _ONE_OFF_VERBS or "to" in words)):
        return Statement(text, "fact")
    kind = kind or ("action-item" if _is_task(text, words, terms, said_on) else _kind(text, words, terms))
    if kind == "action-item":
        return Statement(text, kind, owner=_owner(text, words), due=due_date(_after("due:", text) or text, said_on))
    personal = not terms.isdisjoint(_ALL_WORK) or (
        not terms.isdisjoint(_OF_THE_PERSON) and terms.isdisjoint(_THIS_WORK)
    )
    return Statement(text, kind, personal=personal)


def _kind(text: str, words: list[str], terms: set[str]) -> str:
    kind = next((kind for kind, cues in _CUES.items() if not terms.isdisjoint(cues)), "fact")
    if kind in ("fact", "convention", "milestone") and _is_about_a_person(text, words, terms):
        return "stakeholder"
    return kind


def _is_about_a_person(text: str, words: list[str], terms: set[str]) -> bool:
    if not terms.isdisjoint(_ANSWERS_FOR):
        return words[0] not in _NOT_NAMES or "team" in terms
    if terms.isdisjoint(_ROLES) or "is" not in words:
        return False
    verb = words.index("is")
    if 0 < verb <= 3 and words[0] not in _NOT_NAMES:
        return not _ROLES.isdisjoint(words[verb + 1 : verb + 6])
    # "Our PM is Maren", but not "the lead time is long".
    return not _ROLES.isdisjoint(words[:verb]) and _after(" is ", text)[:2].istitle()


def _is_task(text: str, words: list[str], terms: set[str], said_on: date) -> bool:
    if not terms.isdisjoint(_TASK_LABELS) and (not {"^ action", "^ task"} & terms or ":" in text[:13]):
        return True
    if "due" in terms and _after("due:", text):
        return True
    if not words or not terms.isdisjoint(_HABITUAL):
        return False
    if "^ follow" in terms:
        return "follow up" in terms
    if not terms.isdisjoint(_ERRANDS) and _has_an_object(text, words):
        return True
    obliged = words[0] in _ONE_OFF_VERBS or not terms.isdisjoint(_OBLIGED) or words[1:2] == ["to"]
    return obliged and not terms.isdisjoint(_TIMES) and due_date(text, said_on) is not None


def _has_an_object(text: str, words: list[str]) -> bool:
    """Tells "Email Omar the plan" from "Email goes through Postmark"."""
    return len(words) > 2 and "is" not in words and (words[1] in ("the", "a", "an") or _after(" ", text)[:2].istitle())


def _after(label: str, text: str) -> str:
    """What follows `label`, up to the next semicolon."""
    at = text.lower().find(label)
    return text[at + len(label) :].partition(";")[0].strip() if at >= 0 else ""


def _owner(text: str, words: list[str]) -> str | None:
    """The named subject of "Omar will…", or an `owner:` field. What the user takes on has no owner."""
    field = _after("owner:", text).partition(",")[0]
    if field:
        return field[: (field.lower() + " due:").index(" due:")].rstrip(".)")
    if words[:1] in (["todo"], ["action"], ["reminder"], ["task"]):
        text = text.partition(":")[2]
    said = text.split(maxsplit=3)
    for length in (1, 2):
        name, verb = [word.lstrip("@") for word in said[:length]], "".join(said[length : length + 1]).lower()
        if verb in ("will", "to", "owes", "needs", "has", "promised", "should", "must", "is", "said", "agreed"):
            first = name[0].lower()
            named = first.isalpha() and first not in _NOT_NAMES and first not in _ONE_OFF_VERBS
            is_a_thing = verb == "is" and "due" in words
            if named and not is_a_thing and (length == 1 or name[1].istitle()):
                return " ".join(word[0].upper() + word[1:] for word in name)
    return None
