"""The answers that a profile names."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress

from pydantic import TypeAdapter

from sasgrade_core.answers.answer import Answer, classes_of, places_of
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.identity import identities
from sasgrade_core.answers.marks import settled
from sasgrade_core.answers.near_copies import TELLING_WORDS, are_near_copies, sketch_of
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.answers.sidecars import with_gold_links
from sasgrade_core.errors import InputError, choices
from sasgrade_core.records import Record
from sasgrade_core.storage import Location
from sasgrade_jobs.config import AnswerSet, Profile

NEAR_A_SHARE = "grades near "
_NEARLY_ALL = 0.9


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


def tally(answers: Sequence[Answer]) -> dict[str, int]:
    """For the next build's data gate."""
    graded = [(answer.max_grade, answer.share) for answer in answers if answer.share is not None]
    counts = {"rows": len(answers), "questions": len(classes_of(answers))}
    counts |= Counter(f"grades out of {scale:g}" for scale, _ in graded)
    return counts | Counter(f"{NEAR_A_SHARE}{round(4 * share) / 4:.0%}" for _, share in graded)


def gate_answers(profile: Profile) -> list[Answer]:
    """The gate set, once it is sure that nothing is trained or calibrated on it."""
    read = read_sets(profile.gate.answers if profile.gate else ())
    answers = [answer for answer in read if answer.grade is not None]
    if not answers:
        raise InputError("The gate set has no grades. Add a grade column.")
    trained_on = read_sets(profile.answers)
    known = set(identities(trained_on))
    shared = [answer for answer, key in zip(answers, identities(answers), strict=True) if key in known]
    # Different learners give the same short answer. The gate leaves out a few of those, and they are no overlap.
    if 2 * len(shared) <= len(answers) and all(len(answer.text.split()) < TELLING_WORDS for answer in shared):
        shared = list(compress(answers, are_near_copies(answers, sketch_of(trained_on))))
        if len(shared) < _NEARLY_ALL * len(answers):
            return answers
    raise InputError(
        f"{len(shared):,} answers of the gate set are also in [[answers]], or nearly so, such as "
        f"{places_of([max(shared, key=lambda answer: len(answer.text))])}. Remove them from one of the two."
    )
