"""From a prompt to the statements in it that will last."""

from __future__ import annotations

from math import exp

from silly_memory.learn.extract.clauses import clauses
from silly_memory.learn.extract.features import features
from silly_memory.learn.extract.kinds import describe
from silly_memory.learn.extract.prose import own_lines
from silly_memory.learn.extract.statement import LONGEST, Statement
from silly_memory.learn.extract.table import table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from datetime import date


def extract(prompt: str, said_on: date) -> list[Statement]:
    found = clauses(own_lines(prompt))
    statements = []
    for at, clause in enumerate(found):
        if clause.mood == "question" or len(clause.text) > LONGEST:
            continue
        odds = table("learn-clauses").total(features(found, at))[0]
        if odds > 0:
            statement = describe(clause.text, said_on)
            statement.sure = odds > 1
            statement.confidence = 1 / (1 + exp(-odds))
            statements.append(statement)
    return statements
