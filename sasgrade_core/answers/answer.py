"""What every reader returns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sasgrade_core.errors import FieldError, InputError, some_of

if TYPE_CHECKING:
    from sasgrade_core.answers.rows import Row
    from sasgrade_core.answers.rubric import Rubric

MAX_ANSWER_CHARACTERS = 20_000
"""Also of a reference, and of a question."""
MAX_PASSAGE_CHARACTERS = 100_000
CORRECT_ABOVE = 0.5
"""An answer is correct if it earns more than this share of the marks."""
NO_REFERENCE = "(no reference)"
"""Stands in a graded row that has none, until its question is found among those that are being scored."""
_LABEL_CHARACTERS = 50
_UNSTATED = float("nan")


@dataclass(frozen=True)
class Question:
    """What was asked, and the answers that earn full marks.

    Answers with equal ``Question`` records form one class.
    """

    references: tuple[str, ...]
    prompt: str = ""
    text: str = ""
    """The reading passage."""
    id: str = ""
    rubric: Rubric | None = None
    """With one, answers are graded by it, and ``references`` may be empty."""
    criteria: str = field(default="", compare=False, repr=False)
    """How the teacher marks, in prose. Only a language model reads it."""

    def __post_init__(self) -> None:
        given = [self.references] if isinstance(self.references, str) else self.references
        references = tuple(text for text in given if text.strip())
        if self.rubric and not references:
            references = (self.rubric.as_reference[:MAX_ANSWER_CHARACTERS],)
        object.__setattr__(self, "references", references)
        if not self.references:
            raise FieldError("The reference is empty. Give the answer that earns full marks.", "reference")
        _check_length("reference", max(self.references, key=len))
        _check_length("question", self.prompt or "")
        _check_length("criteria", self.criteria)
        _check_length("text", self.text or "", MAX_PASSAGE_CHARACTERS)

    @property
    def label(self) -> str:
        """A short name, for messages and tables."""
        return self.id or " ".join((self.prompt or self.references[0]).split())[:_LABEL_CHARACTERS]


@dataclass(frozen=True)
class Answer:
    """One learner's answer, with its grade if it has one."""

    text: str
    question: Question
    id: str = ""
    grade: float | None = None
    max_grade: float = _UNSTATED
    """By default the most that the question's rubric gives, or else 1."""
    student: str = ""
    assignment: str = ""
    other_transcripts: tuple[str, ...] = ()
    """Further readings of the same handwriting, as in CREG."""
    closest_reference: str = ""
    """The reference that the grader compared it with. It comes with the grade, so only training uses it."""
    gold_links: tuple[str, str] = ("", "")
    """The sentence of the reading text that the answer comes from, and the one that its reference does."""
    columns: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    """The row as it was read, if it came from a table."""
    two_grades: tuple[float, float] | None = None
    """Those of two people, where both graded it. Only evaluation uses them."""
    attachments: str = ""
    """The names of files that came with it. No model reads them, so the answer is not rejected without a review."""
    marks: Mapping[str, str | float] = field(default_factory=dict, hash=False)
    """A person's verdicts on key points, by their id or wording, or levels by their criterion."""
    name: str = ""
    """The learner's. It is shown, and tells learners apart only where ``student`` is empty."""
    is_model_labelled: bool = False
    """A language model gave its grade. That can train an estimate, but not show how far to trust one."""
    source: Row | None = field(default=None, compare=False, repr=False)
    """Where in a table it was read."""

    def __post_init__(self) -> None:
        _check_length("answer", self.text)
        if self.max_grade is _UNSTATED:
            rubric = self.question.rubric
            object.__setattr__(self, "max_grade", rubric.full_marks if rubric else 1.0)
        if not self.max_grade > 0:
            raise FieldError(f"max_grade is {self.max_grade:g}. It must be above 0.", "max_grade")
        if self.grade is not None and not 0 <= self.grade <= self.max_grade:
            raise FieldError(f"The grade {self.grade:g} is off its scale of 0 to {self.max_grade:g}.", "grade")

    @property
    def is_graded(self) -> bool:
        return self.grade is not None or bool(self.marks)

    @property
    def share(self) -> float | None:
        """The grade on a scale of 0 to 1."""
        return None if self.grade is None else self.grade / self.max_grade

    def cell(self, column: str) -> str:
        """Under any of that column's headers, if it came from a table."""
        return self.source[column] if self.source else ""


def places_of(answers: Iterable[Answer]) -> str:
    """For a message, which never quotes a learner: "grades.csv, rows 2, 6", or else their ids."""
    listed = list(answers)
    rows = [answer.source for answer in listed if answer.source]
    if not rows:
        ids = some_of(answer.id for answer in listed if answer.id)
        return f"id {ids}" if ids else "(no id given)"
    return f"{rows[0].file}, row{'s' * (len(rows) > 1)} {some_of(sorted(row.number for row in rows))}"


def classes_of(answers: Iterable[Answer]) -> dict[Question, list[int]]:
    """The rows that answer each question."""
    classes: dict[Question, list[int]] = {}
    for row, answer in enumerate(answers):
        classes.setdefault(answer.question, []).append(row)
    return classes


def rubric_of(question: Question) -> Rubric:
    if question.rubric is None:
        raise ValueError(f"The question '{question.label}' has no rubric")
    return question.rubric


def characters_in(question: Question) -> int:
    """In all its texts, those of its rubric too. A cache that keeps a question counts them."""
    return len(repr(question)) + len(question.criteria)


def _check_length(kind: str, text: str, limit: int = MAX_ANSWER_CHARACTERS) -> None:
    if not isinstance(text, str):
        raise InputError(f"The {kind} is {type(text).__name__}, not text. Give an empty string for a blank one.")
    if len(text) > limit:
        raise FieldError(
            f"The {kind} has {len(text):,} characters; the limit is {limit:,}. "
            "Shorten it, or look for an unclosed quote.",
            kind,
        )
