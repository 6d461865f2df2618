"""A grade that a person gave."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from sasgrade_core.answers.answer import Answer
from sasgrade_core.records import Record


class EarlierGrade(Record):
    """One that a person has since changed."""

    grade: float | None
    marks: dict[str, str | float]
    comment: str
    graded_at: str


@dataclass(frozen=True, kw_only=True)
class Given:
    grade: float | None
    marks: Mapping[str, str | float] = field(default_factory=dict)
    is_sum_of_marks: bool = False
    comment: str = ""
    graded_at: str = ""
    """In ISO 8601. Empty for a grade that was not given on the review page, as is all that follows."""
    group_size: int | None = None
    model: str = ""
    model_points: float | None = None
    """What the model would have given, when a person first graded the answer."""
    model_needs_review: bool | None = None
    audit_after: int | None = None
    """If the audit drew this answer, how many different answers had a grade by then."""
    earlier: tuple[EarlierGrade, ...] = ()
    other_columns: Mapping[str, str] = field(default_factory=dict)
    """Those that its row in the file had besides."""

    def on(self, answer: Answer) -> Answer:
        """As the grader takes it."""
        return replace(answer, grade=None if self.is_sum_of_marks else self.grade, marks=self.marks)

    def as_earlier(self) -> EarlierGrade:
        return EarlierGrade(grade=self.grade, marks=dict(self.marks), comment=self.comment, graded_at=self.graded_at)
