"""Fit the extractor's tables to training/prompts/ and write them to weights/.

Needs numpy and scikit-learn: `PYTHONPATH=src python -m training.train`. The same prompts give the same tables.
"""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from silly_memory.learn.extract import hint
from silly_memory.learn.extract.clauses import clauses
from silly_memory.learn.extract.features import features
from silly_memory.learn.extract.kinds import kind_features
from silly_memory.learn.extract.prose import own_lines
from silly_memory.learn.extract.table import Table
from silly_memory.learn.extract.vetoes import eligible
from silly_memory.learn.extract.words import plain_words
from training.corpus import HERE, Prompt, training_prompts

FOLDS = 5
JOINTS = (" because ", ", so ", " and ", " but ", ", ", " since ", " when ", " if ", ", which means ")
REBUKE = re.compile(r"\b(?:stop|quit|keep \w+ing|again|forget)\b|, not ", re.IGNORECASE)
LOOSER_GROUPS = {"word": 1.5, "stem": 1.5, "has": 1.5, "opens": 1.5, "place": 2, "lead": 4}


@dataclass(frozen=True)
class Example:
    features: frozenset[str]
    outcome: bool | str
    prompt: int
    as_written: bool = True


@dataclass(frozen=True)
class Recipe:
    examples: Callable[[list[Prompt]], Iterator[Example]]
    l1_ratio: int  # 1 gives a small table
    looseness: float
    false_alarms: float  # the share of ordinary prompts that may score above 0, in cross-validation


def clause_examples(prompts: list[Prompt]) -> Iterator[Example]:
    """Each prompt as written, among unrelated requests, and run on, so that its length is no sign of lasting."""
    asides = [prompt.text for prompt in prompts if not prompt.labels and _is_one_short_line(prompt.text)]
    pool = [text for text in asides if [clause.mood for clause in clauses(own_lines(text))] == ["statement"]]
    remarks = set(pool)
    for number, prompt in enumerate(prompts):
        yield from _clauses_of(prompt, number, prompt.text, as_written=True)
        rng = random.Random(prompt.text)
        if "\n" not in prompt.text:
            parts = [*rng.sample(asides, rng.randrange(3)), prompt.text, *rng.sample(asides, rng.randrange(1, 3))]
            among = " ".join(part + "." * (part[-1] not in ".?!") for part in parts)
            yield from _clauses_of(prompt, number, among, as_written=False)
        if prompt.text in remarks:
            run_on = prompt.text + "".join(rng.choice(JOINTS) + rng.choice(pool) for _ in range(rng.randrange(1, 3)))
            yield from _clauses_of(Prompt(run_on, ()), number, run_on, as_written=False)
        elif prompt.labels and prompt.text.endswith(prompt.labels[-1].text) and rng.random() < 0.3:
            reasoned = f"{prompt.text} {rng.choice(['because', 'since'])} {rng.choice(pool)}"
            yield from _clauses_of(Prompt(reasoned, prompt.labels), number, reasoned, as_written=False)


def _is_one_short_line(text: str) -> bool:
    return len(text) < 90 and text[0].isalpha() and not {"\n", ":"}.intersection(text)


def _clauses_of(prompt: Prompt, number: int, text: str, as_written: bool) -> Iterator[Example]:
    found = clauses(own_lines(text))
    for at in eligible(found):
        lasting = prompt.verdict(found[at].text)
        if lasting is not None and found[at].text in prompt.text:
            yield Example(frozenset(features(found, at)), lasting, number, as_written)


def sentence_examples(prompts: list[Prompt]) -> Iterator[Example]:
    for number, prompt in enumerate(prompts):
        for words in hint.sentences(prompt.text):
            lasting = prompt.verdict(" ".join(words))
            if lasting is not None:
                yield Example(frozenset(hint.glance(words)), lasting, number)


RECIPES = {
    "learn-clauses": Recipe(clause_examples, l1_ratio=0, looseness=15, false_alarms=0.022),
    "learn-hint": Recipe(sentence_examples, l1_ratio=1, looseness=5, false_alarms=0.03),
}


@dataclass(frozen=True)
class Model:
    """One bias and one row of weights for each outcome."""

    features: list[str]
    biases: np.ndarray
    weights: np.ndarray


def fit(examples: list[Example], looseness: float, l1_ratio: int = 0) -> Model:
    """Logistic regression on the features that at least two prompts share."""
    seen = Counter(name for _, name in {(example.prompt, name) for example in examples for name in example.features})
    value = {name: LOOSER_GROUPS.get(name.partition(":")[0], 1.0) for name, count in seen.items() if count > 1}
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform(
        {n: value[n] / len(e.features) ** 0.5 for n in sorted(e.features) if n in value} for e in examples
    )
    rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    solver = "liblinear" if l1_ratio else "lbfgs"
    model = LogisticRegression(C=looseness, l1_ratio=l1_ratio, solver=solver, max_iter=1000, random_state=0)
    model.fit(rows, [example.outcome for example in examples])
    names = vectorizer.feature_names_
    return Model(names, model.intercept_, model.coef_ * [value[name] for name in names])


def unseen_scores(prompts: list[Prompt], examples: list[Example], recipe: Recipe) -> np.ndarray:
    """Each prompt's best score from a model that was not shown it. In a lasting prompt only the right clause counts."""
    folds = [random.Random(prompt.text).randrange(FOLDS) for prompt in prompts]
    best = np.full(len(prompts), -99.0)
    for fold in range(FOLDS):
        model = fit([e for e in examples if folds[e.prompt] != fold], recipe.looseness, recipe.l1_ratio)
        unseen = Table(packed(model, ["lasting"]))
        for example in examples:
            at = example.prompt
            if folds[at] == fold and example.as_written and example.outcome == bool(prompts[at].labels):
                best[at] = max(best[at], unseen.scores(example.features)["lasting"])
    return best


def packed(model: Model, outcomes: list[str], threshold: float = 0) -> bytes:
    """In the format that `Table` reads, shifted so that `threshold` scores 0."""
    scale = np.abs(model.weights).max() / 127
    small = np.round(model.weights / scale).astype(np.int8)
    used = small.any(axis=0)
    numbers = [f"{number:.4g}" for number in (scale, *(model.biases - threshold))]
    lines = [numbers, outcomes, list(compress(model.features, used))]
    return "".join("\t".join(line) + "\n" for line in lines).encode() + small[:, used].tobytes()


def detector(prompts: list[Prompt], recipe: Recipe) -> bytes:
    examples = list(recipe.examples(prompts))
    scores = unseen_scores(prompts, examples, recipe)
    lasting = np.array([bool(prompt.labels) for prompt in prompts])
    threshold = float(np.quantile(scores[~lasting], 1 - recipe.false_alarms))
    print(f"{(scores[lasting] > threshold).mean():.1%} found at {recipe.false_alarms:.1%} false alarms")
    return packed(fit(examples, recipe.looseness, recipe.l1_ratio), ["lasting"], threshold)


def kinds(prompts: list[Prompt]) -> bytes:
    """A correction is told by its context, so only those whose own words rebuke are learned as one."""
    labels = [label for prompt in prompts for label in prompt.labels]
    labels = [label for label in labels if label.kind != "correction" or REBUKE.search(label.text)]
    examples = [
        Example(frozenset(kind_features(label.text, plain_words(label.text))), label.kind, number)
        for number, label in enumerate(labels)
    ]
    return packed(fit(examples, looseness=15), sorted({label.kind for label in labels}))


def main() -> None:
    prompts = training_prompts()
    tables = {name: detector(prompts, recipe) for name, recipe in RECIPES.items()}
    for name, data in {**tables, "learn-kinds": kinds(prompts)}.items():
        (HERE.parent / "weights" / f"{name}.table").write_bytes(data)


if __name__ == "__main__":
    main()
