"""Finds each graded row among the answers: its question first, and then its student, its id and its words.

A question under the same id and another wording is either reworded or another quiz's. The texts seldom tell which,
but the answers do: in the same quiz, each student still has the words that were graded.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from sasgrade_core.answers.answer import NO_REFERENCE, Answer, Question, classes_of, places_of
from sasgrade_core.answers.resaved import as_saved, is_rounded, key_of, may_be_one
from sasgrade_core.answers.same_question import (
    Questions,
    have_anything_in_common,
    have_one_prompt,
    is_like,
    keeps_its_wording,
)
from sasgrade_core.errors import InputError

_TELLING_WORDS = 8
"""Nobody types so long an answer twice."""
_TELLING_STUDENTS = 5
"""Nor do so many repeat an answer that is not the commonest."""
_MOST_CHANGED = 0.1
"""The share of the students who may have answered anew since their grade."""
_ONE_MAY_CHANGE_AMONG = 8


@dataclass(eq=False)
class Fit:
    """One graded row, and where it fits."""

    given: Answer
    question: Question | None = None
    """Among those that are being scored."""
    rows: list[int] = field(default_factory=list)
    """Of the answers that it is for."""
    is_named: bool = False
    """It says whose answer it is, by a student or an id. Otherwise it is for all that have its words."""
    has_other_words: bool = False
    """Its student or id is there, but not with its words."""
    look_alikes: Sequence[int] = ()
    """The rows with its words, if its student or id is not there."""
    has_namesakes: bool = False
    """A question that is being scored has its id, and another wording."""
    may_be_reworded: bool = False
    """It is taken for another quiz's, although the students' answers do not speak against its being this one's."""

    @property
    def is_bare(self) -> bool:
        """It has no reference of its own."""
        question = self.given.question
        is_of_rubric = question.rubric and question.references == (question.rubric.as_reference,)
        is_filled_in = is_of_rubric and self.given.source and not self.given.cell("reference")
        return bool(is_filled_in) or question.references == (NO_REFERENCE,)


def fits_of(answers: Sequence[Answer], graded: Sequence[Answer]) -> list[Fit]:
    """One for each graded row, in their order."""
    rolls = {question: _Roll(answers, rows) for question, rows in classes_of(answers).items()}
    asked, fits = Questions(rolls), list(map(Fit, graded))
    by_question, quizzes = defaultdict(list), defaultdict(list)
    for number, fit in enumerate(fits):
        question = replace(fit.given.question, references=(NO_REFERENCE,)) if fit.is_bare else fit.given.question
        by_question[fit.given.cell("quiz_key"), key_of(fit.given.assignment), question].append(number)
    for (quiz, assignment, question), numbers in by_question.items():
        worded = [] if fits[numbers[0]].is_bare else asked.worded_as(question)
        namesakes = [] if worded else asked.namesakes(question)
        options = worded or [known for known in namesakes if rolls[known].may_be_of(assignment)]
        of_equal_rows: dict[tuple[str, ...], Fit] = {}
        for number in numbers:
            given = graded[number]
            if (key := (given.text, given.student, given.name, given.id)) not in of_equal_rows:
                of_equal_rows[key] = _fit_of(given, [rolls[option] for option in options]) if options else Fit(given)
            fits[number] = replace(of_equal_rows[key], given=given, has_namesakes=bool(namesakes))
        if options:
            quizzes[quiz].append(_GradedQuestion(question, options, bool(worded), [fits[at] for at in numbers]))
    for quiz_questions in quizzes.values():
        for doubted in _of_other_quizzes(quiz_questions):
            may_be_reworded = _agree([doubted])
            for fit in doubted.fits:
                fit.question, fit.rows, fit.may_be_reworded = None, [], may_be_reworded
    return fits


class _Roll:
    """The answers to one question, by all that a grade may know them by."""

    def __init__(self, answers: Sequence[Answer], rows: Sequence[int]) -> None:
        self.answers, self.question = answers, answers[rows[0]].question
        self._rows: dict[tuple[str, str], list[int]] = defaultdict(list)
        for row in rows:
            answer = answers[row]
            who = {("student", key_of(_student(answer))), ("name", key_of(answer.name))}
            for key in who | {("id", key_of(answer.id)), ("text", as_saved(answer.text))}:
                if key[1] or key[0] == "text":
                    self._rows[key].append(row)
        self._kinds = {kind for kind, _ in self._rows}
        self._assignments = {key_of(answers[row].assignment) for row in rows}

    def may_be_of(self, assignment: str) -> bool:
        return not assignment or not self._assignments.isdisjoint({assignment, ""})

    def with_words_of(self, given: Answer) -> list[int]:
        return self._rows.get(("text", as_saved(given.text)), [])

    def named_by(self, given: Answer) -> list[int] | None:
        """The answers of its student or, failing a student, with its id. None if the tables have no such column."""
        student, name = key_of(_student(given)), key_of(given.name)
        if student and (found := self._rows.get(("student", student)) or self._rows.get(("name", student))):
            return found
        if student and "student" in self._kinds:
            return []
        if name and (found := self._rows.get(("name", name)) or self._rows.get(("student", name))):
            return found
        if name and "name" in self._kinds:
            return []
        return self._rows.get(("id", key_of(given.id)), []) if given.id and "id" in self._kinds else None


def _student(answer: Answer) -> str:
    return "" if is_rounded(answer.student) else answer.student


def _fit_of(given: Answer, rolls: Sequence[_Roll]) -> Fit:
    answers = rolls[0].answers
    named = [rows for roll in rolls if (rows := roll.named_by(given)) is not None]
    alike = [row for roll in rolls for row in roll.with_words_of(given)]

    def is_consistent(answer: Answer) -> bool:
        pairs = [(given.assignment, answer.assignment)]
        if is_rounded(given.student) or is_rounded(answer.student):
            pairs.append((given.student, answer.student))
        return all(
            not ours or not theirs or key_of(ours) == key_of(theirs) or may_be_one(ours, theirs)
            for ours, theirs in pairs
        )

    own = [row for rows in (named or [alike]) for row in rows if is_consistent(answers[row])]
    rows = [row for row in own if not named or may_be_one(given.text, answers[row].text)]
    preferences: tuple[Callable[[Answer], bool], ...] = (
        lambda answer: answer.question.id == given.question.id,
        lambda answer: answer.student == given.student or not given.student,
        lambda answer: key_of(answer.id) == key_of(given.id) or not given.id,
        lambda answer: answer.text == given.text,
    )
    for is_preferred in preferences:
        rows = [row for row in rows if is_preferred(answers[row])] or rows
    is_whose = bool(named or given.student)
    if len({(answers[row].question, answers[row].student if is_whose else "") for row in rows}) > 1:
        raise InputError(
            f"{places_of([given])} could be the grade of any of {places_of(answers[row] for row in rows)}. "
            "Give it the question_id and the student or id, just as the answers have them."
        )
    only_question = rolls[0].question if len(rolls) == 1 else None
    return Fit(
        given,
        question=answers[rows[0]].question if rows else only_question,
        rows=rows,
        is_named=bool(named),
        has_other_words=bool(own) and not rows,
        look_alikes=() if own else alike,
    )


@dataclass(frozen=True)
class _GradedQuestion:
    question: Question
    options: list[Question]
    """The questions that it may be."""
    is_worded_alike: bool
    fits: list[Fit]

    @property
    def is_bare(self) -> bool:
        return self.question.references == (NO_REFERENCE,)

    @property
    def has_its_prompt(self) -> bool:
        return any(have_one_prompt(option, self.question) for option in self.options)

    @property
    def found(self) -> list[Answer]:
        return [fit.given for fit in self.fits if fit.rows]

    @property
    def is_told_by_answers(self) -> bool:
        counts = Counter(key_of(fit.given.text) for fit in self.fits if fit.rows and fit.is_named)
        unusual = counts.total() - max(counts.values(), default=0)
        return _agree([self]) and (unusual >= _TELLING_STUDENTS or any(map(_is_long, self.found)))


def _is_long(answer: Answer) -> bool:
    return len(answer.text.split()) >= _TELLING_WORDS


def _agree(questions: Sequence[_GradedQuestion]) -> bool:
    """Whether nearly all of the students still have the words that were graded."""
    compared = [fit for question in questions for fit in question.fits if fit.rows or fit.has_other_words]
    most = max(_MOST_CHANGED * len(compared), len(compared) >= _ONE_MAY_CHANGE_AMONG)
    return sum(fit.has_other_words for fit in compared) <= most


def _of_other_quizzes(quiz: Sequence[_GradedQuestion]) -> list[_GradedQuestion]:
    """Among those that were graded together. Unchanged questions vouch for as many that have changed."""
    unchanged = [question for question in quiz if question.is_worded_alike]
    changed = [question for question in quiz if not question.is_worded_alike and not question.is_bare]
    wordings = [option for question in (*unchanged, *changed) for option in question.options]
    is_one_quiz = len(set(wordings)) == len(wordings) and _agree([*unchanged, *changed])
    is_vouched_for = is_one_quiz and sum(bool(question.found) for question in unchanged) >= len(changed)

    def is_reworded(graded: _GradedQuestion) -> bool:
        def any_option(holds: Callable[[Question, Question], bool]) -> bool:
            return any(holds(option, graded.question) for option in graded.options)

        if not graded.found:
            return _agree([graded]) and any_option(is_like)
        is_extended = _agree([graded]) and any_option(keeps_its_wording)
        return is_extended or graded.is_told_by_answers or (is_vouched_for and any_option(have_anything_in_common))

    bare = [question for question in quiz if question.is_bare]
    return [*(question for question in changed if not is_reworded(question)), *_unfit(bare)]


def _unfit(bare: Sequence[_GradedQuestion]) -> list[_GradedQuestion]:
    """With no reference, rows are taken at their id until something shows that another quiz is among them."""
    prompted = [question for question in bare if question.has_its_prompt or question.is_told_by_answers]
    others = [question for question in bare if question not in prompted]
    suspect = others if _agree(prompted) else bare
    if unsure := [given for question in suspect for given in question.found if not _is_long(given)]:
        raise InputError(
            f"{places_of(unsure)} may be another quiz's: they have no reference, and the file has other questions "
            "or other answers under these ids. Add the references, or keep one quiz in the file."
        )
    for question in suspect:
        for fit in question.fits:
            fit.question = fit.question if fit.rows else None
    return [question for question in others if not question.found]
