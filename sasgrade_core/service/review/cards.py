"""A group of answers, and its question, as the page shows them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median_low

from sasgrade_core.answers.answer import Answer, Question
from sasgrade_core.answers.marks import marks_by_place
from sasgrade_core.answers.rubric import CONTRADICTED, MET, MISSING, PARTLY_MET, Rubric
from sasgrade_core.grading.result import Grade
from sasgrade_core.judges.language_model.reply import Opinion
from sasgrade_core.reports.flags import FLAG_MEANINGS
from sasgrade_core.review.given import Given
from sasgrade_core.review.groups import Group

_MOST_BUTTONS = 11


@dataclass(frozen=True)
class Choice:
    value: str | float
    label: str


@dataclass(frozen=True)
class Criterion:
    """A key point, or a criterion with levels."""

    name: str
    text: str
    choices: list[Choice]


@dataclass(frozen=True)
class QuestionCard:
    id: str
    prompt: str
    passage: str
    references: list[str]
    criteria: list[Criterion]
    levels: list[Choice]
    """Of a rubric that describes whole answers, whose level is simply the grade."""


@dataclass(frozen=True)
class Member:
    row: int
    who: str
    graded_at: str | None


@dataclass(frozen=True)
class Wording:
    text: str
    attachments: str
    members: list[Member]


@dataclass(frozen=True)
class Proposal:
    points: float
    low: float
    high: float
    is_calibrated: bool
    flags: list[tuple[str, str]]
    marks: list[str | float]
    evidence: list[str]
    opinion: Opinion | None


@dataclass(frozen=True)
class Saved:
    grade: float | None
    is_sum_of_marks: bool
    marks: list[str | float | None]
    comment: str
    model_points: float | None


@dataclass(frozen=True)
class Card:
    question: int
    max_grade: float
    usual_grades: list[float]
    wordings: list[Wording]
    needs_review: bool
    is_left_out: bool
    is_drawn: bool
    proposal: Proposal | None
    saved: Saved | None


def question_card(question: Question) -> QuestionCard:
    rubric = question.rubric
    references = [] if rubric and question.references == (rubric.as_reference,) else list(question.references)
    criteria = _criteria(rubric) if rubric else []
    return QuestionCard(
        id=question.id,
        prompt=question.prompt,
        passage=question.text,
        references=references,
        criteria=[criterion for criterion in criteria if criterion.name],
        levels=[choice for criterion in criteria if not criterion.name for choice in criterion.choices],
    )


def _criteria(rubric: Rubric) -> list[Criterion]:
    criteria = []
    for point in rubric.key_points:
        choices = [Choice(verdict, verdict.capitalize()) for verdict in (MET, PARTLY_MET, MISSING, CONTRADICTED)]
        if point.is_misconception:
            choices = [Choice(MET, "Says so"), Choice(MISSING, "Does not")]
        criteria.append(Criterion(point.name, f"{point.wordings[0]} ({point.points:+g})", choices))
    for name, levels in rubric.criteria.items():
        choices = [Choice(level.points, f"{level.points:g}: {level.description}") for level in reversed(levels)]
        criteria.append(Criterion(name, name, choices))
    return criteria


def card_of(
    group: Group,
    question: int,
    answers: Sequence[Answer],
    given: Mapping[int, Given],
    proposals: Mapping[int, Grade],
    *,
    is_drawn: bool,
    shows_names: bool,
) -> Card:
    """That of a drawn answer does not give away what the model thinks."""
    first = answers[group.rows[0]]
    members = defaultdict(list)
    for row in group.rows:
        who = name_of(answers[row]) if shows_names else ""
        member = Member(row, who or f"Answer {row + 1}", given[row].graded_at if row in given else None)
        members[answers[row].text.strip()].append(member)
    by_model = [proposals[row] for row in group.rows if row in proposals and not (group.is_graded or is_drawn)]
    return Card(
        question=question,
        max_grade=first.max_grade,
        usual_grades=_usual_grades(first.max_grade),
        wordings=[Wording(text, first.attachments, members[text]) for text in members],
        needs_review=group.needs_review,
        is_left_out=group.is_left_out,
        is_drawn=is_drawn,
        proposal=_proposal(by_model) if by_model else None,
        saved=_saved(given[group.rows[0]], first) if group.rows[0] in given else None,
    )


def name_of(answer: Answer) -> str:
    return ", ".join(dict.fromkeys(filter(None, (answer.name, answer.student)))) or answer.id


def _usual_grades(max_grade: float) -> list[float]:
    """For a button each."""
    if max_grade == 1 or not float(max_grade).is_integer() or max_grade >= _MOST_BUTTONS:
        return [0, max_grade / 2, max_grade]
    return list(range(int(max_grade) + 1))


def _proposal(grades: Sequence[Grade]) -> Proposal:
    first = grades[0]
    key_points, levels = (first.rubric.key_points, first.rubric.levels) if first.rubric else ((), ())
    return Proposal(
        points=median_low(grade.points for grade in grades),
        low=min(grade.low for grade in grades),
        high=max(grade.high for grade in grades),
        is_calibrated=first.calibrated,
        flags=[(flag, FLAG_MEANINGS.get(flag, "")) for flag in first.flags],
        marks=[*(point.verdict for point in key_points), *(level.level for level in levels)],
        evidence=[verdict.evidence for verdict in key_points or levels],
        opinion=first.opinion,
    )


def _saved(given: Given, answer: Answer) -> Saved:
    rubric, marks = answer.question.rubric, []
    if rubric:
        by_place = marks_by_place(given.on(answer), rubric)
        marks = [by_place.get(place) for place in range(len(rubric.key_points or rubric.criteria))]
    return Saved(given.grade, given.is_sum_of_marks, marks, given.comment, given.model_points)
