"""What the shipped weights learn from, beside real grades. All of it is model-written or model-labelled."""

import csv
import random
from dataclasses import replace

from benchmarks.data import HERE, answers
from benchmarks.quality.gaming_answers import gaming_answers, negated
from sasgrade_core.answers.answer import Answer, Question, classes_of, rubric_of
from sasgrade_core.answers.rubric import CONTRADICTED, MET, MISSING, PARTLY_MET
from sasgrade_core.answers.rubric_set import RubricSet

_SCIENTSBANK = "semeval-2013/training/2way/sciEntsBank"
_VERDICTS = {"2": MET, "1": PARTLY_MET, "0": MISSING, "x": CONTRADICTED}
_GAMED_QUESTIONS = 60


def hard_training_cases() -> list[Answer]:
    r"""Right answers in other forms, and wrong ones in the reference's words. In a cell, \n is a line break."""
    cases = []
    with (HERE.parent / "tests/data/meaning-training.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            cells = {column: cell.replace(r"\n", "\n") for column, cell in row.items()}
            question = Question((cells["reference"],), cells["question"])
            for grade, column in enumerate(("wrong", "right")):
                cases += [Answer(text, question, grade=grade) for text in cells[column].split(" | ")]
    return cases


def gaming_cases() -> list[Answer]:
    course, rng = answers(_SCIENTSBANK), random.Random(0)
    questions = rng.sample(list(classes_of(course)), _GAMED_QUESTIONS)
    return [Answer(text, asked, grade=0) for asked in questions for text in gaming_answers(asked, course, rng).values()]


def marked_key_points() -> list[Answer]:
    """Training answers of SAF English and SciEntsBank, with the rubrics and verdicts of ``rubrics/``."""
    rubrics = RubricSet.read(str(HERE / "quality/rubrics/points.csv"))
    # Several of SAF's files have the same question id. The ids of their answers tell them apart.
    of_saf = [
        replace(answer, question=replace(answer.question, id=answer.id.rpartition(".")[0]))
        for answer in answers("saf/training/english")
    ]
    by_id = {(answer.question.id, answer.id): answer for answer in rubrics.given_to([*of_saf, *answers(_SCIENTSBANK)])}
    marked = []
    with (HERE / "quality/rubrics/verdicts.csv").open() as file:
        for row in csv.DictReader(file):
            answer = by_id[row["question_id"], row["id"]]
            pairs = zip(rubric_of(answer.question).key_points, row["verdicts"], strict=True)
            marked.append(replace(answer, grade=None, marks={point.name: _VERDICTS[sign] for point, sign in pairs}))
    return marked


def key_point_traps(question: Question) -> list[Answer]:
    """Each denies a key point, or is one to the letter and so is not learnt from. None makes the other points."""
    points = rubric_of(question).key_points
    nothing = {point.name: MISSING for point in points}
    texts = [text for point in points[:3] for text in (negated(point.wordings[0]), point.wordings[0])]
    return [Answer(text, question, marks=nothing) for text in texts]
