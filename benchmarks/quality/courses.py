"""The one list of courses: those on which the shipped weights are fitted, and those on which the grader is tried."""

from typing import NamedTuple

import numpy as np

from benchmarks.data import answers, data
from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.rubric_set import RubricSet


class Sample(NamedTuple):
    path: str
    size: int | None = None
    """A seeded sample of this size is taken, because the inference model is slow."""
    rubric: str | None = None

    def read(self) -> list[Answer]:
        read = answers(self.path)
        if self.rubric:
            read = RubricSet.read(str(data(f"answers/{self.path}/{self.rubric}"))).given_to(read)
        return [read[row] for row in sorted(np.random.default_rng(0).permutation(len(read))[: self.size])]


class Course(NamedTuple):
    name: str
    tried: Sample
    fitted: Sample | None = None
    """Only openly licensed answers that belong to no test set."""
    marking: str = "auto"
    language: str = "en"


_SEMEVAL = "semeval-2013"
COURSES = (
    Course("Mohler", Sample("mohler-2011")),
    Course(
        "SciEntsBank",
        Sample(f"{_SEMEVAL}/test/2way/sciEntsBank/test-unseen-questions"),
        fitted=Sample(f"{_SEMEVAL}/training/2way/sciEntsBank", 2500),
    ),
    Course(
        "Beetle",
        Sample(f"{_SEMEVAL}/test/2way/beetle/test-unseen-questions", 400),
        fitted=Sample(f"{_SEMEVAL}/training/2way/beetle", 1200),
    ),
    Course(
        "SAF English",
        Sample("saf/unseen_questions/english", 100),
        fitted=Sample("saf/training/english", 150),
        marking="partial",  # On a scale of 0 to 1.
    ),
    Course("digiklausur", Sample("digiklausur", 200), fitted=Sample("digiklausur", 200)),
    Course("khan", Sample("khan", 400)),
    Course("os-course", Sample("os-course", 120)),
    Course("asap-science", Sample("asap-science", 200)),
    Course("ucf-physics", Sample("ucf-physics")),
    Course("asap-science, by rubric", Sample("asap-science", 200, "rubric.csv")),
    Course("ucf-physics, by rubric", Sample("ucf-physics", rubric="rubric.csv")),
    Course("ALICE", Sample("alice/unseen_questions", 200), language="de"),
    Course("pt-asag", Sample("pt-asag/unseen_answers"), language="pt"),
)
