"""Which answer a person's grade is for. Every command asks here, and ``docs/answers.md`` gives the rules.

Each grade is applied to its answer, or lent to the course, or named with the reason why it is neither.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

from sasgrade_core.answers.answer import Answer, places_of
from sasgrade_core.answers.graded_rows import Fit, fits_of
from sasgrade_core.answers.marks import report_unused_marks, settled
from sasgrade_core.answers.resaved import parse_time
from sasgrade_core.answers.sheets import parse_number
from sasgrade_core.errors import InputError, warn

RUBRIC_CHANGED, GRADES_DISAGREE = "rubric changed", "grades disagree"
"""The flags of an answer that waits for a person, although one has graded it."""
_HAS_A_YEAR = re.compile(r"\d{4}|\d+([-./])\w+\1\d\d")
_APPLIED, _LENT, _UNUSED = "applied to their answers", "lent to the course", "not used"


class Use(Enum):
    """What became of a grade, and what a user is told of it."""

    APPLIED = _APPLIED, ""
    OTHER_ANSWER = _LENT, ""
    OTHER_WORDS = _LENT, "their student or id now has an answer in other words"
    OTHER_STUDENT = _LENT, "an answer with no grade has their words, but another student or id"
    OTHER_QUESTION = _LENT, "their questions are not being scored"
    OTHER_QUIZ = (
        _LENT,
        "their questions have other wording under the same id, as another quiz's would. "
        "If you have only reworded them, empty the question and the reference in these rows",
    )
    DISAGREED = _LENT, "they give the same words different grades, and do not say whose they are"
    REPEATED = _UNUSED, "another row gives their answer the same grade"
    REPLACED = _UNUSED, "their answer has a later grade, or one that names its student"
    NO_GRADE = _UNUSED, "they have no grade"
    NO_QUESTION = _UNUSED, "they have no reference, and fit no question that is being scored"


@dataclass(frozen=True)
class GivenGrades:
    final: Mapping[int, Answer] = field(default_factory=dict)
    """By row, each answer that a person has graded. It has that grade on its own scale, and the grade's source."""
    lent: Sequence[Answer] = ()
    """Other graded answers. One to a question that is being scored has that very question."""
    doubts: Mapping[int, str] = field(default_factory=dict)
    """By row, the flag of each answer that waits for a person."""
    rows_for: Mapping[int, Sequence[Answer]] = field(default_factory=dict)
    """By row, all that were given for an answer, also those with only a comment. The one that stands is first."""
    uses: Mapping[Use, Sequence[Answer]] = field(default_factory=dict)
    checked: Mapping[int, float] = field(default_factory=dict)
    """By row, the order of the grades that were given since a random check began. The model learns none of these."""

    @classmethod
    def of(cls, answers: Sequence[Answer], graded: Sequence[Answer]) -> GivenGrades:
        return _Matching(answers, graded).result() if graded else cls()

    def among(self, rows: Sequence[int]) -> GivenGrades:
        """For scoring only these rows."""
        final = {place: self.final[row] for place, row in enumerate(rows) if row in self.final}
        doubts = {place: self.doubts[row] for place, row in enumerate(rows) if row in self.doubts}
        checked = {place: self.checked[row] for place, row in enumerate(rows) if row in self.checked}
        return GivenGrades(final, self.lent, doubts, checked=checked)

    def in_a_check_of(self, model: str) -> GivenGrades:
        """A check says nothing of another model, which may have been trained on those very grades."""
        its = {
            row: given for row, given in self.final.items() if given.cell("model") == model and given.grade is not None
        }
        order = {row: parse_number(given.cell("check_order")) for row, given in its.items() if row not in self.doubts}
        return replace(self, checked={row: number for row, number in order.items() if number})

    @property
    def before_the_check(self) -> GivenGrades:
        return replace(
            self, final={row: given for row, given in self.final.items() if row not in self.checked}, checked={}
        )

    @property
    def comments(self) -> dict[int, str]:
        """By row, what a person wrote for the student. A comment goes with the grade that was replaced."""
        comments = {}
        for row, rivals in self.rows_for.items():
            stands = _verdict(rivals[0]) if row in self.final else None
            valid = (given for given in rivals if not given.is_graded or _verdict(given) == stands)
            comments[row] = next(filter(None, (given.cell("comment") for given in valid)), "")
        return {row: comment for row, comment in comments.items() if comment}

    @property
    def summary(self) -> str:
        counts = Counter(use.value[0] for use, given in self.uses.items() for _ in given)
        listed = ", ".join(f"{counts[fate]:,} {fate}" for fate in (_APPLIED, _LENT, _UNUSED) if counts[fate])
        return f"{counts.total():,} given grades: {listed}."

    def report(self) -> None:
        """Warns of those that count for less than a user may expect."""
        for use, given in self.uses.items():
            fate, reason = use.value
            if reason:
                warn(f"{len(given):,} grades are {fate}, because {reason}: {places_of(given)}")
        if waiting := [self.final[row] for row, flag in self.doubts.items() if flag == RUBRIC_CHANGED]:
            warn(
                f"The key points have changed since {len(waiting):,} answers were marked. They keep their totals, "
                f"and wait for a person: {places_of(waiting)}"
            )
        if rescaled := [
            final for row, final in self.final.items() if final.max_grade != self.rows_for[row][0].max_grade
        ]:
            warn(f"The two tables differ in max_grade, so grades count as shares of their own: {places_of(rescaled)}")
        report_unused_marks([*self.final.values(), *self.lent])


class _Matching:
    def __init__(self, answers: Sequence[Answer], graded: Sequence[Answer]) -> None:
        self._answers, self._fits = answers, fits_of(answers, graded)
        self._scales = {answer.question: answer.max_grade for answer in answers}
        self._final: dict[int, Answer] = {}
        self._doubts: dict[int, str] = {}
        self._uses: dict[Fit, Use] = {}

    def result(self) -> GivenGrades:
        groups, groups_of_row = list(self._groups()), defaultdict(list)
        for number, group in enumerate(groups):
            for row in group[0].rows:
                groups_of_row[row].append(number)
        rows_of_groups = defaultdict(list)
        rows_for: dict[int, Sequence[Answer]] = {}
        for row, numbers in groups_of_row.items():
            rows_of_groups[tuple(numbers)].append(row)
        for of_rows, rows in rows_of_groups.items():
            rivals = [fit for number in of_rows for fit in groups[number]]
            standing = self._decide(rows, [fit for fit in rivals if fit.given.is_graded])
            rivals.sort(key=lambda fit: (fit is not standing, not fit.is_named))
            rows_for |= dict.fromkeys(rows, tuple(fit.given for fit in rivals))
        uses, lent = defaultdict(list), []
        for fit in self._fits:
            use = self._uses.get(fit) or self._use_of_other(fit)
            uses[use].append(fit.given)
            if use.value[0] == _LENT:
                lent.append(self._as_lent(fit))
        return GivenGrades(self._final, lent, self._doubts, rows_for, {use: uses[use] for use in Use if use in uses})

    def _groups(self) -> Iterator[list[Fit]]:
        """Those for the same answers. As many rows as nothing tells apart, as in a copy of their table, go in order."""
        by_rows = defaultdict(list)
        for fit in self._fits:
            by_rows[tuple(fit.rows)].append(fit)
        for rows, fits in by_rows.items():
            are_equal = len({(self._answers[row].student, self._answers[row].text) for row in rows}) == 1
            is_a_copy = are_equal and all(fit.is_named or not self._answers[rows[0]].student for fit in fits)
            if is_a_copy and len(fits) == len(rows):
                for fit, row in zip(fits, rows, strict=True):
                    fit.rows = [row]
                    yield [fit]
            else:
                yield fits

    def _decide(self, rows: list[int], rivals: list[Fit]) -> Fit | None:
        """One that names its student counts before one that does not, and then the later."""
        if not rivals:
            return None
        timed = [fit for fit in rivals if fit.given.cell("graded_at")]
        named = [fit for fit in rivals if fit.is_named] or timed or rivals
        standing = named[0] if len({_verdict(fit.given) for fit in named}) == 1 else _latest(named)
        if standing is None and named[0].is_named:
            raise InputError(
                f"{places_of(fit.given for fit in named)} give one answer different grades, and graded_at does not "
                "tell which is the later. Keep one of them."
            )
        for fit in rivals:
            if standing is None:
                self._uses.setdefault(fit, Use.DISAGREED)
            else:
                is_repeated = _verdict(fit.given) == _verdict(standing.given)
                self._uses.setdefault(fit, Use.REPEATED if is_repeated else Use.REPLACED)
        if standing is None:
            self._doubts |= dict.fromkeys(rows, GRADES_DISAGREE)
            return None
        self._uses[standing] = Use.APPLIED
        for row in rows:
            self._final[row], is_stale = _given_to(self._answers[row], standing.given)
            if is_stale:
                self._doubts[row] = RUBRIC_CHANGED
        return standing

    def _use_of_other(self, fit: Fit) -> Use:
        if not fit.given.is_graded:
            return Use.NO_GRADE
        if fit.question is None:
            if fit.is_bare:
                return Use.NO_QUESTION
            if not self._as_lent(fit).is_graded:
                return Use.NO_GRADE
            return Use.OTHER_QUIZ if fit.may_be_reworded else Use.OTHER_QUESTION
        if fit.has_other_words:
            return Use.OTHER_WORDS
        return Use.OTHER_ANSWER if all(row in self._final for row in fit.look_alikes) else Use.OTHER_STUDENT

    def _as_lent(self, fit: Fit) -> Answer:
        given = fit.given
        if fit.question is not None:
            asked = replace(given, question=fit.question, grade=None, max_grade=self._scales[fit.question])
            return _given_to(asked, given)[0]
        if fit.has_namesakes or not given.question.rubric:  # A rubric goes by the id, and so is this quiz's.
            return replace(given, question=replace(given.question, rubric=None), marks={})
        return settled(given)[0]


def _given_to(answer: Answer, given: Answer) -> tuple[Answer, bool]:
    """The answer with that grade, and whether its marks are for a rubric that has since changed."""
    grade = given.grade
    if grade is not None and given.max_grade != answer.max_grade:
        if given.source and not given.cell("max_grade") and grade > answer.max_grade:
            raise given.source.error("grade", f"It is above {answer.max_grade:g}. Correct it, or give its max_grade.")
        grade = grade / given.max_grade * answer.max_grade
    if grade is None and not answer.question.rubric:
        raise InputError(f"{places_of([given])} has marks for key points and no grade. Give the rubric.")
    return settled(replace(answer, grade=grade, marks=given.marks, source=given.source), given.question)


def _verdict(given: Answer) -> tuple[object, ...]:
    return given.share, *sorted(given.marks.items())


def _latest(rivals: Sequence[Fit]) -> Fit | None:
    """Only if the times tell, whether the day or the month comes first."""
    if not all(_HAS_A_YEAR.search(fit.given.cell("graded_at")) for fit in rivals):
        return None
    latest: list[Fit] = []
    for day_first in (True, False):
        times = [parse_time(fit.given.cell("graded_at"), day_first) for fit in rivals]
        if None in times:
            return None
        latest += [fit for fit, time in zip(rivals, times, strict=True) if time == max(filter(None, times))]
    return latest[0] if len({_verdict(fit.given) for fit in latest}) == 1 else None
