"""The answers that a profile names."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import compress

from pydantic import TypeAdapter

from sasgrade_core.answers.answer import Answer, places_of
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.identity import identities
from sasgrade_core.answers.marks import settled
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.answers.sidecars import with_gold_links
from sasgrade_core.errors import InputError, choices
from sasgrade_core.records import Record
from sasgrade_core.storage import Location
from sasgrade_jobs.config import AnswerSet, Profile

_TELLING_WORDS = 5


class Label(Record):
    """A language model's grade."""

    grade: float
    marks: dict[str, str | float]

    def on(self, answer: Answer) -> Answer:
        return replace(answer, grade=self.grade, marks=self.marks, is_model_labelled=True)


LABELS = TypeAdapter(list[Label | None])
"""For each training answer, in order."""


def read_sets(sets: Iterable[AnswerSet]) -> list[Answer]:
    return [answer for settings in sets for answer in read_set(settings)]


def read_set(settings: AnswerSet) -> list[Answer]:
    columns = Columns(settings.columns, encoding=settings.encoding)
    rubrics = RubricSet.read(Location(settings.rubric) if settings.rubric else None, settings.encoding)
    answers = [settled(answer)[0] for answer in read_answers(Location(settings.path), columns, rubrics=rubrics)]
    answers = with_gold_links(answers, Location(settings.links), settings.encoding) if settings.links else answers
    columns.check_all_seen()
    rubrics.check_fit(answers)
    present = {answer.assignment for answer in answers} - {""}
    for wanted in settings.assignments:
        if wanted not in present:
            raise InputError(f"{settings.path} has no assignment '{wanted}'. {choices('', present)}")
    return [answer for answer in answers if not settings.assignments or answer.assignment in settings.assignments]


def in_training(profile: Profile, answers: Iterable[Answer]) -> list[bool]:
    """Whether each answer is also in ``[[answers]]``."""
    trained_on = set(identities(read_sets(profile.answers)))
    return [key in trained_on for key in identities(answers)]


def gate_answers(profile: Profile) -> list[Answer]:
    """The gate set, once it is sure that nothing is trained or calibrated on it."""
    read = read_sets(profile.gate.answers if profile.gate else ())
    answers = [answer for answer in read if answer.grade is not None]
    if not answers:
        raise InputError("The gate set has no grades. Add a grade column.")
    is_shared = in_training(profile, answers)
    shared = list(compress(answers, is_shared))
    # Different learners give the same short answer. A few of those are left out, and are no overlap.
    if 2 * len(shared) > len(answers) or any(len(answer.text.split()) >= _TELLING_WORDS for answer in shared):
        longest = max(shared, key=lambda answer: len(answer.text))
        raise InputError(
            f"{len(shared):,} answers of the gate set are also in [[answers]], such as "
            f"{places_of([longest])}. Remove them from one of the two."
        )
    return [answer for answer, known in zip(answers, is_shared, strict=True) if not known]
