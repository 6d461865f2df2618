"""How a teacher marks, and what else a call for grades may ask."""

from dataclasses import dataclass
from typing import Final, Literal, TypeAlias, get_args

from sasgrade_core.errors import InputError, choices

Marking: TypeAlias = Literal["auto", "right-or-wrong", "partial"]
"""A middling answer counts as wrong under one of the two, and earns a part of the points under the other."""
AUTO: Final = "auto"
RIGHT_OR_WRONG: Final = "right-or-wrong"
PARTIAL: Final = "partial"


@dataclass(frozen=True, kw_only=True)
class GradingOptions:
    """:meth:`Scorer.score_class` describes them."""

    alone: bool = False
    marking: str = AUTO
    step: float | None = None
    same_course: bool = False
    review_share: float | None = None

    def __post_init__(self) -> None:
        if self.marking not in get_args(Marking):
            raise InputError(f"There is no marking '{self.marking}'. {choices(self.marking, get_args(Marking))}")
        if self.step is not None and not 0 < self.step < float("inf"):
            raise InputError(f"The step is {self.step:g}. Give a number of points above 0, as in 0.5 for half points.")
        if self.review_share is not None and not 0 <= self.review_share <= 1:
            raise InputError(
                f"The review share is {self.review_share:g}. Give it from 0 to 1, as in 0.2 for a fifth of the answers."
            )
