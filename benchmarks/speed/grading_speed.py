"""Grading with every part: beside the same two networks in sentence-transformers, and a whole evaluation.

Each run is a new process, and nothing is kept between runs. Loading is not timed, except in the evaluation.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from benchmarks.data import answers, data, model
from benchmarks.tables import write_table
from benchmarks.timing import HEADERS, LONG_RUNS, Cost, apart, command_cost, measure, median_of
from sasgrade_core import Answer, Scorer
from sasgrade_core.measures.entailment import SentencePair, sentence_pair
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.measures.sentences import sentences_of
from sasgrade_core.parts import encoder, entailment

TEST_SET = "mohler-2009"
SAMPLED = 63
"""At its defaults the peer infers in float16, which is very slow on many CPUs. So it gets one answer in so many."""


@dataclass
class Work:
    name: str
    run: Callable[[], Cost]
    answers: int
    runs: list[Cost] = field(default_factory=list)

    @cached_property
    def cost(self) -> Cost:
        return median_of(self.runs)

    @property
    def rate(self) -> float:
        return self.answers / self.cost.wall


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
        for claim in sentences_of(pair, analyzer)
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
    our_work = Work("`Scorer.score_class`", ours, count)
    works = [
        Work("sentence-transformers, at its defaults", partial(peer, SAMPLED), count // SAMPLED),
        Work("sentence-transformers, in float32", partial(peer, dtype="float32"), count),
        our_work,
    ]
    for _ in range(LONG_RUNS):
        for work in works:
            work.runs.append(apart(work.run))
    rows = [
        [work.name, work.answers, *work.cost.cells(), f"{work.rate:.2f}", f"{our_work.rate / work.rate:.1f}"]
        for work in works
    ]
    write_table("performance.md", "every-part", ("Work", "Answers", *HEADERS, "A second", "Ours, times that"), rows)

    command = ["sasgrade", "evaluate", data("answers/mohler-2011"), "--model", "reference", "--folds", "assignment"]
    row = ["`evaluate mohler-2011 --folds assignment`", *command_cost(lambda: command, LONG_RUNS).cells()]
    write_table("performance.md", "evaluation", ("Work", *HEADERS), [row])


if __name__ == "__main__":
    main()
