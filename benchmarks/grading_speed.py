"""Grading with every part: beside the same two networks in sentence-transformers, and a whole evaluation.

Each run is a new process, and nothing is kept between runs. Loading is not timed, except in the evaluation.
"""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from data import answers, data, model
from sasgrade_core import Answer, Scorer
from sasgrade_core.grading.parts import encoder, entailment
from sasgrade_core.measures.claims import claims_of
from sasgrade_core.measures.entailment import SentencePair, sentence_pair
from sasgrade_core.measures.protocol import Pair
from tables import write_table
from timing import HEADERS, LONG_RUNS, Cost, apart, command_cost, measure, median_of

TEST_SET = "mohler-2009"
SAMPLED = 63
"""At its defaults the peer infers in float16, which is very slow on many CPUs. So it gets one answer in so many."""


def ours() -> Cost:
    scorer, asked = Scorer.load("reference"), [replace(one, grade=None) for one in answers(TEST_SET)]
    scorer.score("The newest elemnt leaves first", "The element added last is removed first.")
    return measure(lambda: scorer.score_class(asked))


def inputs_of_the_networks(asked: list[Answer]) -> tuple[list[str], list[SentencePair]]:
    """Each distinct one, as our grader gives them to the encoder and the inference model."""
    analyzer = model().analyzer
    pairs = [Pair(*map(analyzer.plain, (one.text, one.question.references[0], one.question.prompt))) for one in asked]
    sentence_pairs = {
        sentence_pair(pair, claim.span, passage): None
        for pair in pairs
        for claim in claims_of(pair, analyzer)
        for passage in claim.passages
    }
    return list({text: None for pair in pairs for text in pair}), list(sentence_pairs)


def peer(every: int = 1, **loading: Any) -> Cost:
    """The two networks alone, on every so many answers. It grades nothing."""
    from sentence_transformers import CrossEncoder, SentenceTransformer

    texts, sentence_pairs = inputs_of_the_networks(answers(TEST_SET)[::every])
    their_encoder = SentenceTransformer(encoder.EncoderSettings().name.replace("Xenova", "sentence-transformers"))
    their_inference = CrossEncoder(entailment.EntailmentSettings().name, model_kwargs=loading)
    return measure(lambda: (their_encoder.encode(texts), their_inference.predict(sentence_pairs)))


def main() -> None:
    os.environ["SASGRADE_KEPT_INFERENCES"] = "0"
    count = len(answers(TEST_SET))
    works: dict[str, tuple[Callable[[], Cost], int]] = {
        "sentence-transformers, at its defaults": (partial(peer, SAMPLED), count // SAMPLED),
        "sentence-transformers, in float32": (partial(peer, dtype="float32"), count),
        "`Scorer.score_class`": (ours, count),
    }
    turns = [[apart(work) for work, _ in works.values()] for _ in range(LONG_RUNS)]
    costs = {name: median_of([turn[place] for turn in turns]) for place, name in enumerate(works)}
    rates = {name: works[name][1] / cost.wall for name, cost in costs.items()}
    rows = [
        [
            name,
            works[name][1],
            *cost.cells(),
            f"{rates[name]:.2f}",
            f"{rates['`Scorer.score_class`'] / rates[name]:.1f}",
        ]
        for name, cost in costs.items()
    ]
    write_table("performance.md", "every-part", ("Work", "Answers", *HEADERS, "A second", "Ours, times that"), rows)

    command = ["sasgrade", "evaluate", data("answers/mohler-2011"), "--model", "reference", "--folds", "assignment"]
    row = ["`evaluate mohler-2011 --folds assignment`", *command_cost(lambda: command, LONG_RUNS).cells()]
    write_table("performance.md", "evaluation", ("Work", *HEADERS), [row])


if __name__ == "__main__":
    main()
