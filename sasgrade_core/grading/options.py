"""How a teacher marks, and what else a call for grades may ask."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Final, Literal, TypeAlias, get_args

from sasgrade_core.errors import InputError, choices

if TYPE_CHECKING:
    from sasgrade_core.judges.language_model.server import LanguageModel

Marking: TypeAlias = Literal["auto", "right-or-wrong", "partial"]
"""A middling answer counts as wrong under one of the two, and earns a part of the points under the other."""
AUTO: Final = "auto"
RIGHT_OR_WRONG: Final = "right-or-wrong"
PARTIAL: Final = "partial"
MAX_ERROR = 0.1


@dataclass(frozen=True, kw_only=True)
class GradingOptions:
    """:meth:`Scorer.score_class` describes them."""

    alone: bool = False
    marking: str = AUTO
    step: float | None = None
    same_course: bool = False
    review_share: float | None = None
    max_error: float = MAX_ERROR
    judge: LanguageModel | None = None

    def __post_init__(self) -> None:
        if self.marking not in get_args(Marking):
            raise InputError(f"There is no marking '{self.marking}'. {choices(self.marking, get_args(Marking))}")
        if self.step is not None and not 0 < self.step < float("inf"):
            raise InputError(f"The step is {self.step:g}. Give a number of points above 0, as in 0.5 for half points.")
        if not 0 <= self.max_error < 1:
            raise InputError(f"The max error is {self.max_error:g}. Give it from 0 to below 1, as in 0.1 for a tenth.")
        if self.review_share is not None and not 0 <= self.review_share <= 1:
            raise InputError(
                f"The review share is {self.review_share:g}. Give it from 0 to 1, as in 0.2 for a fifth of the answers."
            )

    def check_fit_a_measure(self) -> None:
        """For a call that scores with a measure, and not with a grader."""
        if self.marking != AUTO or self.step is not None:
            raise InputError("Only a grader marks, and a measure does not. Leave the marking and the step out.")
        if self.review_share is not None or self.max_error != MAX_ERROR:
            raise InputError("Only a grader asks for reviews. Leave the review share and the max error out.")
        if self.judge:
            raise InputError("Only a grader weighs a judge's verdicts. Name no measure, and use a model such as ready.")
