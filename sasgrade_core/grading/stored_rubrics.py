"""The rubrics of a profile's answers, and what was learnt about them, in the part ``grader``. It holds no answer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from sasgrade_core.answers.answer import Answer, Question, classes_of
from sasgrade_core.answers.rubric import KeyPoint, Level, Rubric
from sasgrade_core.answers.same_question import Questions
from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part
from sasgrade_core.grading.claims import KeyPoints
from sasgrade_core.grading.examiner import EVIDENCE
from sasgrade_core.judges.protocol import Findings

_RUBRICS = "rubrics"
_USUAL_WORDS = 30
_LOG_ODDS_PER_PROBIT = 1.7
_USUAL_STEEPNESS = 0.15


@dataclass(frozen=True)
class Shifts:
    """A linear model of how far one question's teacher lies from the shipped log-odds of its key points."""

    slope: float
    of_answers: Array
    """Weights on 1, the answer's length, and what it is about. They move all the points that earn something."""
    of_points: Array
    """For each key point, weights on 1 and on what its passage is about."""
    dispersion: float | None = None
    """Of the grades, if there were enough to tell."""

    def applied(self, scheme: KeyPoints, log_odds: Array, findings: Findings) -> Array:
        weights = np.concatenate([[self.slope], self.of_answers, self.of_points.ravel()])
        return np.asarray(log_odds + shift_inputs(scheme, log_odds, findings) @ weights)


def shift_inputs(scheme: KeyPoints, log_odds: Array, findings: Findings) -> csr_array:
    """A column for each weight of ``Shifts``, in the order of its fields."""
    rows, (passages, answers) = len(findings), np.hsplit(findings.views[EVIDENCE], 2)
    lengths = findings.values["whole_length"] - np.log(_USUAL_WORDS)
    earns = np.resize(scheme.rubric.worths >= 0, rows)
    shared = np.column_stack([log_odds, np.ones(rows), lengths, answers]) * earns[:, None]
    own, points = np.column_stack([np.ones(rows), passages]), len(scheme.claims)
    places = (np.arange(rows) % points)[:, None] * own.shape[1] + np.arange(own.shape[1])
    by_point = csr_array(
        (own.ravel(), places.ravel(), np.arange(rows + 1) * own.shape[1]), (rows, points * own.shape[1])
    )
    return csr_array(hstack([csr_array(shared), by_point]))


def with_rubrics(part: Part, learnt: Mapping[Question, Shifts | None]) -> Part:
    records, arrays = [], dict(part.arrays)
    for number, (question, shifts) in enumerate(learnt.items()):
        record = asdict(replace(question, text=""))
        del record["criteria"]
        record["rubric"]["scale"] = list(record["rubric"]["scale"].items())
        if shifts:
            record |= {"slope": shifts.slope, "dispersion": shifts.dispersion}
            arrays[f"rubric_{number}_answers"] = shifts.of_answers.astype(np.float32)
            arrays[f"rubric_{number}_points"] = shifts.of_points.astype(np.float32)
        records.append(record)
    return Part({**part.settings, _RUBRICS: records}, arrays) if records else part


class StoredRubrics:
    def __init__(self, part: Part) -> None:
        self._learnt = {
            _question(record): _shifts(record, part, f"rubric_{number}")
            for number, record in enumerate(part.settings.get(_RUBRICS, ()))
        }
        self._questions = Questions(self._learnt)

    def given_to(self, answers: Sequence[Answer]) -> Sequence[Answer]:
        """An answer to a stored question gets its rubric, unless it brings one, and is graded on that one's scale."""
        if not self._learnt:
            return answers
        bare = [question for question in classes_of(answers) if not question.rubric]
        rubrics = {question: self._questions.same_as(question).rubric for question in bare}
        return [_with_rubric(answer, rubrics.get(answer.question)) for answer in answers]

    def shifts(self, question: Question) -> Shifts | None:
        """Of a rubric that has changed, the key points that are worded as before keep what was learnt about them."""
        same = self._questions.same_as(question) if self._learnt else question
        shifts, old, new = self._learnt.get(same), same.rubric, question.rubric
        if not (shifts and old and new and new.key_points):
            return None
        if (old.key_points, old.group_max, old.scale) == (new.key_points, new.group_max, new.scale):
            return shifts
        by_wording = {point.wordings: row for point, row in zip(old.key_points, shifts.of_points, strict=True)}
        rows = [by_wording.get(point.wordings, np.zeros_like(shifts.of_points[0])) for point in new.key_points]
        return replace(shifts, of_points=np.array(rows), dispersion=None)


def _with_rubric(answer: Answer, rubric: Rubric | None) -> Answer:
    if rubric is None:
        return answer
    grade = None if answer.share is None else answer.share * rubric.full_marks
    return replace(answer, question=replace(answer.question, rubric=rubric), grade=grade, max_grade=rubric.full_marks)


def _shifts(record: Mapping[str, Any], part: Part, name: str) -> Shifts | None:
    if f"{name}_answers" not in part.arrays:
        return None
    of_answers, of_points = part.arrays[f"{name}_answers"], part.arrays[f"{name}_points"]
    if "slope" in record:
        return Shifts(record["slope"], of_answers, of_points, record["dispersion"])
    # Format 2 has probits, the course's level apart, and the reach of a 90% interval, which is 1.645 deviations.
    (level, slope), reach = record["line"], record["reach"]
    of_answers = np.append(of_answers[0] + level, of_answers[1:])
    dispersion = None if reach is None else (reach / 1.645) ** 2 / _USUAL_STEEPNESS
    return Shifts(slope, _LOG_ODDS_PER_PROBIT * of_answers, _LOG_ODDS_PER_PROBIT * of_points, dispersion)


def _question(record: Mapping[str, Any]) -> Question:
    stored = record["rubric"]
    points = tuple(KeyPoint(**point) for point in stored["key_points"])
    levels = tuple(Level(**level) for level in stored["levels"])
    rubric = Rubric(points, stored["group_max"], dict(stored["scale"]), levels, stored["max_grade"])
    return Question(tuple(record["references"]), record["prompt"], id=record["id"], rubric=rubric)
