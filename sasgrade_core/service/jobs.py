"""One call of the scorer, in a form that can be sent to another process."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sasgrade_core.answers.answer import Answer
from sasgrade_core.evaluation.drift import Tally
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.result import Result
from sasgrade_core.grading.scorer import Scorer


class Scored(NamedTuple):
    results: list[Result]
    tally: Tally


@dataclass(frozen=True)
class Job:
    answers: Sequence[Answer]
    options: Mapping[str, Any]
    """As ``Scorer.score_class`` takes them."""
    graded: Sequence[Answer] = ()

    def run(self, model: Model) -> Scored:
        results = Scorer(model).score_class(self.answers, graded=self.graded, **self.options)
        return Scored(results, Tally.of(model, self.answers, results))
