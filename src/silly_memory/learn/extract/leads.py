"""The words that introduce a point and are no part of it: "btw", "ok so", "make a rule that"."""

from __future__ import annotations

import re

# These mark an aside even in the middle of a sentence, unlike the "ps" of "docker ps".
INTERRUPTIONS = r"btw|by the way|fyi|fwiw|just so (?:you|u) know"
ASIDES = rf"{INTERRUPTIONS}|heads[ -]up|for (?:the record|future reference|context|reference)|p\.?s\.?|anyways?"
_FILLER = (
    r"and|but|so(?: that(?= (?:you|we)\b))?|because|since|also|oh|ok(?:ay)?|k|alright|hey(?: all)?|hi|hm+|ugh|argh"
    r"|ah|um|yes|yeah|yep|nope|nah|honestly|dude|actually|sorry|thanks|thank you|thx|cool|lol|then|now(?! that)"
    r"|however|turns out|for what it'?s worth|long story short|in the end|in case it matters"
    r"|i forgot to (?:say|mention)|i should have (?:said|mentioned)"
    r"|(?:no|wait|well|plus)(?= (?:no|we|i|it|it's|its|dont|don't|use|the|that|thats|that's|you|why|what)\b)"
)
_REMINDER = (
    r"(?:please |just )?(?:note|remember|keep in mind|bear in mind|be aware)(?: that)?(?! (?:to|for|me|taking)\b)"
    r"|just fyi|(?:as a |quick )?reminder that|as a reminder|one (?:more )?thing(?: about me)?"
    r"|(?:as|like) i (?:said|mentioned)(?: before| earlier)?"
    r"|i(?:'ve| have)? (?:already )?told you(?: before| already)?(?: that|(?=,))"
)
# These are filler only when they stand alone: "good, ..." but not "good names matter".
_EXCLAMATION = (
    r"no|good|great|nice|perfect|right|again|look|careful|important|side note|quick note|correction|context|wrong"
    r"|not quite|good news|watch out(?: tho(?:ugh)?)?|gotcha|first|second|finally|be careful|word of warning"
    r"|pro tip|one catch|small thing|for background|try again|wait|well|plus"
)
_NOTEBOOK = (
    r"rules?(?: file)?|memory|a note|somewhere|(?:claude|agents|gemini)\.md|\.?cursorrules|convention|instructions"
)
# "A rule that blocks spam" is a feature to build.
_FILTERS = r"(?:block|allow|match|check|reject|flag|prevent|detect|redirect|forward|catch|ensure|route|limit)e?s\b"
_ORDER_TO_KEEP = (
    r"(?:(?:can|could|would) you )?(?:please |let'?s )?(?:"
    r"(?:make|add|create|save|put|write|update|note)"
    r"(?: (?:it|this|down|to|in|as|an?|the|your|our|new|cursor|project)){0,4}"
    rf" (?:{_NOTEBOOK})(?: (?:that says|to say|saying|so)(?: that)?\b| that\b(?! {_FILTERS})|(?=[:,]|$))"
    r"|(?:(?:make|add|create) a (?:new |cursor )?rule|remember) to(?= always| never)"
    r"|(?<=you )(?:please )?(?:remember|note) that|memori[sz]e (?:this|that))"
)
QUOTED_ORDER = re.compile(rf'({_ORDER_TO_KEEP}:?) ["“]([^"“”]+)["”]\.?$', re.IGNORECASE)
LEAD = re.compile(
    rf"(?:(?:(?P<order>{_ORDER_TO_KEEP})|{ASIDES}|{_REMINDER}|{_FILLER}|(?:{_EXCLAMATION})(?=[,:.!]|$))"
    r"(?![\w'/-])[\s,:.!-]{0,9}){1,6}",
    re.IGNORECASE,
)
