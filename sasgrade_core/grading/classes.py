"""Sorts answers and a person's grades into classes, and works out which grades each class can get."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sasgrade_core.answers.answer import Answer, classes_of
from sasgrade_core.answers.given_grades import GivenGrades
from sasgrade_core.arrays import Array
from sasgrade_core.errors import some_of, warn
from sasgrade_core.grading.chances import MAX_STEPS, grades_in_steps, usual_step
from sasgrade_core.grading.claims import Gaps, KeyPoints, Levels, Scheme, scheme_of
from sasgrade_core.grading.course import MAX_GRADED
from sasgrade_core.grading.options import AUTO, PARTIAL, RIGHT_OR_WRONG, GradingOptions
from sasgrade_core.records import digest


@dataclass(frozen=True)
class Class:
    """All answers to one question, in an order that does not depend on that of their rows."""

    scheme: Scheme
    members: list[Answer]
    """A member has a grade or marks only if a person's were given for it."""
    rows: list[int | None]
    """Of each among the answers to be scored. None for one that is only among the graded."""
    marking: str
    grades: Array
    """Those that its teacher could give, in points."""
    context: str
    """A hash of its members and of all given grades."""

    @property
    def is_partial(self) -> bool:
        return self.marking == PARTIAL

    def grades_of(self, member: Answer) -> Array:
        """Those that are left open by a person's marks for some of its claims."""
        if not member.marks:
            return self.grades
        lowest, highest = self.scheme.bounds(member)
        return np.unique(self.grades.clip(lowest, highest))


def classes_to_grade(answers: Sequence[Answer], given: GivenGrades, options: GradingOptions) -> list[Class]:
    warn_of_unfit_rubrics(answers)
    members: dict[Scheme, list[tuple[Answer, int | None]]] = defaultdict(list)
    for row, answer in enumerate(answers):
        ungraded = replace(answer, grade=None, marks={}) if answer.is_graded else answer
        members[scheme_of(answer)].append((given.final.get(row, ungraded), row))
    for lent in given.lent:
        members[scheme_of(lent)].append((lent, None))

    graded = [*given.final.values(), *given.lent]
    if large := [question.label for question, rows in classes_of(graded).items() if len(rows) > MAX_GRADED]:
        warn(f"At most {MAX_GRADED:,} different graded answers of a question are learnt from: {some_of(large, '; ')}")
    of_course = digest(sorted(digest([answer.question.references, _key(answer)]) for answer in graded))
    step = options.step or usual_step(answer.grade or 0 for answer in graded)
    splits_single_marks = any(answer.max_grade == 1 and 0 < (answer.grade or 0) < 1 for answer in graded)
    classes = []
    for scheme, of_scheme in members.items():
        of_scheme.sort(key=lambda member: _key(member[0]))
        in_order, rows = [member for member, _ in of_scheme], [row for _, row in of_scheme]
        marking = _marking(scheme, options, splits_single_marks or (options.step or 1) < 1)
        grades = _possible_grades(scheme, in_order, marking, step, is_chosen=options.step is not None)
        context = digest([list(map(_key, in_order)), of_course])[:16]
        classes.append(Class(scheme, in_order, rows, marking, grades, context))
    return classes


def _key(answer: Answer) -> tuple[str, float, str]:
    return answer.text, -1 if answer.share is None else answer.share, str(sorted(answer.marks.items()))


def _marking(scheme: Scheme, options: GradingOptions, splits_single_marks: bool) -> str:
    if scheme.question.rubric:
        return PARTIAL
    if options.marking != AUTO:
        return options.marking
    return PARTIAL if scheme.max_grade != 1 or splits_single_marks else RIGHT_OR_WRONG


def _possible_grades(scheme: Scheme, members: Sequence[Answer], marking: str, step: float, *, is_chosen: bool) -> Array:
    """``step`` is the user's, or else that of the given grades, which the scale or the rubric may refine."""
    most, worths = scheme.max_grade, [scheme.max_grade]
    if marking == RIGHT_OR_WRONG:
        return np.array([0, most], float)
    if isinstance(scheme, Gaps) and not is_chosen:
        return np.linspace(0, most, len(scheme.claims) + 1)
    if isinstance(scheme, Levels):
        most, worths = min(most, scheme.rubric.most), [level.points for level in scheme.rubric.levels]
        if len(scheme.claims) == 1:
            return np.unique(np.minimum(worths, most)).astype(float)
    elif isinstance(scheme, KeyPoints):
        most, worths = min(most, scheme.rubric.most), scheme.rubric.worths.tolist()
        worths += [np.nansum(scheme.marks(member) * scheme.rubric.worths) for member in members if member.marks]
        if scheme.rubric.scale:
            return np.unique(np.minimum([0, *scheme.rubric.scale.values()], most)).astype(float)
    if not is_chosen:
        step = min(usual_step([step, most, *worths]), np.inf if scheme.question.rubric else most / 2)
        step *= 10 ** max(np.ceil(np.log10(most / step / MAX_STEPS)), 0)
    return grades_in_steps(most, step)


def warn_of_unfit_rubrics(answers: Sequence[Answer]) -> None:
    """Of a rubric and a ``max_grade`` that are unlikely to be meant for each other."""
    short, loose = [], []
    for question, scale in dict.fromkeys((answer.question, answer.max_grade) for answer in answers):
        rubric = question.rubric
        if rubric and rubric.most < scale and not np.isclose(rubric.most, scale):
            short.append(f"{question.label} ({rubric.most:g} of {scale:g})")
        elif rubric and scale == 1 and rubric.most > 1:
            loose.append(question.label)
    if short:
        warn(f"These rubrics cannot give the max_grade of their answers: {some_of(short)}. Check their points.")
    if loose:
        warn(f"These questions have a max_grade of 1, so one point of their rubric earns full marks: {some_of(loose)}")
