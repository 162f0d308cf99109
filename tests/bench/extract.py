"""Cost of finding lasting points, in bare Python starts and in microseconds."""

from silly_memory.learn.extract.kinds import describe
from silly_memory.learn.extract.prompts import extract
from tests.bench.compare import seconds, start
from training.corpus import training_prompts
from training.evaluate import SAID_ON

FIRST_HINT = "from silly_memory.learn.extract.hint import worth_asking; worth_asking('we always use pnpm')"
FIRST_PROMPT = (
    "from datetime import date; from silly_memory.learn.extract.prompts import extract;"
    "extract('we always use pnpm', date.today())"
)


def main():
    bare = start("pass")
    print(f"first hint, with imports and table: {start(FIRST_HINT) / bare:.1f} bare starts")
    print(f"first prompt, with imports and tables: {start(FIRST_PROMPT) / bare:.1f} bare starts")
    prompts = training_prompts()
    facts = [label.text for prompt in prompts for label in prompt.labels]
    extracting = seconds(lambda: [extract(prompt.text, SAID_ON) for prompt in prompts]) / len(prompts)
    filing = seconds(lambda: [describe(fact, SAID_ON) for fact in facts]) / len(facts)
    print(f"a prompt: {extracting * 1e6:.0f} us; filing a fact: {filing * 1e6:.0f} us")
