"""The courses on which the ready grader is fitted, and those on which it is tried."""

from typing import NamedTuple

import numpy as np

from data import answers
from sasgrade_core.answers.answer import Answer
from sasgrade_core.grading.features import Features, grade_free_features
from sasgrade_core.grading.parts import annotation
from sasgrade_core.grading.rules import Rules
from sasgrade_core.grading.toolkit import Toolkit


class Source(NamedTuple):
    path: str
    most: int | None = None
    """A seeded sample of this size is taken, because the inference model is slow."""
    question: str | None = None
    language: str = "en"

    def read(self) -> list[Answer]:
        read = [answer for answer in answers(self.path) if self.question in (None, answer.question.id)]
        return [read[row] for row in sorted(np.random.default_rng(0).permutation(len(read))[: self.most])]


OPENLY_LICENSED = {
    "SciEntsBank": [Source("semeval-2013/training/2way/sciEntsBank")],
    "Beetle": [Source("semeval-2013/training/2way/beetle", 1200)],
    "SAF English": [Source("saf/training/english", 300)],
}
OPENLY_LICENSED_OUTSIDE_ENGLISH = {
    "SciEntsBank": [Source("semeval-2013/training/2way/sciEntsBank", 1000)],
    "Beetle": [Source("semeval-2013/training/2way/beetle", 500)],
    "SAF German": [Source("saf/training/german", 400, language="de")],
}
"""Nothing that ships is fitted on any other answers than these two."""

TRIED = {
    "Mohler": [Source("mohler-2011")],
    "SciEntsBank": [Source("semeval-2013/test/2way/sciEntsBank/test-unseen-questions")],
    "Beetle": [Source("semeval-2013/test/2way/beetle/test-unseen-questions")],
    "SAF English": [Source("saf/unseen_questions/english", 200)],
    "asap-science": [Source("asap-science", question="1"), Source("asap-science", 250, question="5")],
    "os-course": [Source("os-course")],
}


def features_of(toolkit: Toolkit, sources: list[Source]) -> Features:
    """The toolkit's parts read them by the rules of their own language."""
    if sources[0].language != toolkit.analyzer.language:
        toolkit = in_language(toolkit, sources[0].language)
    read = [answer for source in sources for answer in source.read()]
    return grade_free_features(toolkit, toolkit.get(annotation.PART).read(read))


def in_language(toolkit: Toolkit, language: str) -> Toolkit:
    parts = [kind.name for kind in toolkit.kinds]
    return Toolkit(parts, toolkit.stored, Rules.today(language, parts))
