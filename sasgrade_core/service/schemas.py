"""The bodies of requests and replies."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import BaseModel, Field

from sasgrade_core.answers.answer import MAX_ANSWER_CHARACTERS, MAX_PASSAGE_CHARACTERS, Answer, Question
from sasgrade_core.answers.rubric import MAX_WORDINGS
from sasgrade_core.errors import InputError
from sasgrade_core.grading.options import MAX_ERROR, Marking
from sasgrade_core.grading.result import Result
from sasgrade_core.service.rubric_schemas import Body, RubricBody, Wording

MAX_BATCH = 2000
MAX_REFERENCES = 50

Text = Annotated[str, Field(max_length=MAX_ANSWER_CHARACTERS)]


class _Asked(Body):
    reference: Text | Annotated[list[Text], Field(max_length=MAX_REFERENCES)] = Field(
        "", description="It is needed unless there is a rubric."
    )
    rubric: RubricBody | None = None
    model: str | None = Field(None, max_length=100, description="A model's name, if the service has several.")
    question: Text | None = None
    text: str | None = Field(None, max_length=MAX_PASSAGE_CHARACTERS, description="The reading passage.")
    criteria: Text | None = Field(None, description="How the teacher marks, for a service that has a judge.")
    max_grade: float | None = Field(
        None, gt=0, description="The scale of points, low and high. By default the most that the rubric gives, or 1."
    )
    measure: str | None = Field(None, description="By default the trained grader, or else combined.")
    explain: bool = False
    marking: Marking = Field("auto", description="auto is right-or-wrong where max_grade is 1, and else partial.")
    step: float | None = Field(None, gt=0, description="Of partial points. By default it follows the grades or scale.")
    max_error: float = Field(
        MAX_ERROR, ge=0, lt=1, description="The share of errors to expect with no review, at most."
    )
    same_course: bool = Field(False, description="The question is of the course that the grader was trained on.")

    def options(self) -> dict[str, Any]:
        """As ``Scorer.score_class`` takes them."""
        return self.model_dump(include={"measure", "explain", "marking", "step", "same_course", "max_error"})

    def asked(self) -> Question:
        references = (self.reference,) if isinstance(self.reference, str) else tuple(self.reference)
        rubric = self.rubric.record() if self.rubric else None
        return Question(references, self.question or "", self.text or "", rubric=rubric, criteria=self.criteria or "")

    def unanswered(self) -> Answer:
        """The question and its scale."""
        blank = Answer("", self.asked())
        return replace(blank, max_grade=self.max_grade or blank.max_grade)


class ScoreRequest(_Asked):
    answer: Text


class GradedAnswer(Body):
    answer: Text
    grade: float | None = Field(None, description="It is needed unless there are marks.")
    marks: dict[Wording, Wording | float] = Field(
        default_factory=dict,
        max_length=MAX_WORDINGS,
        description="Verdicts by a key point's id or wording, or levels by their criterion.",
    )
    reference: Text | Annotated[list[Text], Field(max_length=MAX_REFERENCES)] | None = Field(
        None, description="Only for an answer to another question of the course."
    )
    question: Text | None = None
    max_grade: float | None = Field(None, gt=0, description="By default that of the request.")

    def record(self, asked: Question, max_grade: float) -> Answer:
        if self.reference is not None:
            references = (self.reference,) if isinstance(self.reference, str) else tuple(self.reference)
            asked = Question(references, self.question or "")
        elif self.question is not None:
            raise InputError("A graded answer names its question, but no reference. Give both, or neither.")
        if self.grade is None and not self.marks:
            raise InputError("A graded answer has neither a grade nor marks. Give one of the two.")
        return Answer(self.answer, asked, grade=self.grade, max_grade=self.max_grade or max_grade, marks=self.marks)


class ClassRequest(_Asked):
    """All answers to one question."""

    answers: list[Text] = Field(min_length=1, max_length=MAX_BATCH)
    graded: list[GradedAnswer] = Field(default_factory=list, max_length=MAX_BATCH)
    review_share: float | None = Field(None, ge=0, le=1, description="Mark just this share for review.")

    def records(self) -> tuple[list[Answer], list[Answer]]:
        blank = self.unanswered()
        graded = [body.record(blank.question, blank.max_grade) for body in self.graded]
        return [replace(blank, text=text) for text in self.answers], graded


class ClassReply(BaseModel):
    model: str
    results: list[Result]


class Readiness(BaseModel):
    model: str
    measures: list[str]
    models: list[str] = Field(description="All that are served. model and measures are those of the first.")


class Problem(BaseModel):
    detail: str
