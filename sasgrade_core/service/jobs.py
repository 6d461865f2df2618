"""One call of the scorer, in a form that can be sent to another process."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sasgrade_core.answers.answer import Answer
from sasgrade_core.evaluation.drift import Tally
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.grading.result import Grade, Result
from sasgrade_core.grading.review import marked_for_review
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
    is_of_several_requests: bool = False
    """Then no answer's review may depend on the others."""

    def run(self, model: Model) -> Scored:
        results = Scorer(model).score_class(self.answers, graded=self.graded, **self.options)
        if self.is_of_several_requests:
            options = GradingOptions(max_error=self.options["max_error"])
            results = [
                marked_for_review([result], options)[0] if isinstance(result, Grade) else result for result in results
            ]
        return Scored(results, Tally.of(model, self.answers, results))
