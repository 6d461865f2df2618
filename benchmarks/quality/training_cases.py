"""What the shipped weights learn from, beside courses. But for the trivia, it is model-written or model-labelled."""

import csv
import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.data import HERE, answers
from benchmarks.quality.gaming_answers import gaming_answers, negated
from benchmarks.quality.rewording import reworded
from sasgrade_core.answers.answer import Answer, Question, classes_of, rubric_of
from sasgrade_core.answers.rubric import CONTRADICTED, MET, MISSING, PARTLY_MET
from sasgrade_core.answers.rubric_set import RubricSet

_SCIENTSBANK = "semeval-2013/training/2way/sciEntsBank"
_VERDICTS = {"2": MET, "1": PARTLY_MET, "0": MISSING, "x": CONTRADICTED}
_GAMED_QUESTIONS = 60
_LONGEST_TRIVIA = 25
_TRIVIA = {(False, True): 600, (False, False): 700, (True, True): 200, (True, False): 60}
"""How many are taken, by whether they hold the reference and whether they are right."""


def hard_training_cases() -> list[Answer]:
    """Right answers in other forms, and wrong ones in the reference's words."""
    return _written(HERE.parent / "tests/data/meaning-training.tsv")


def wording_cases() -> list[Answer]:
    """Answers as students word them."""
    written, rng = _written(HERE / "quality/wordings.tsv"), random.Random(0)
    classes = [[written[row] for row in rows] for rows in classes_of(written).values()]
    return written + [case for of_question in classes for case in reworded(of_question, rng)]


def _written(table: Path) -> list[Answer]:
    r"""In a cell, \n is a line break."""
    cases = []
    with table.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            cells = {column: cell.replace(r"\n", "\n") for column, cell in row.items()}
            question = Question((cells["reference"],), cells["question"])
            for grade, column in enumerate(("wrong", "right")):
                cases += [Answer(text, question, grade=grade) for text in cells[column].split(" | ")]
    return cases


def trivia_answers() -> list[Answer]:
    """Of EVOUNA, judged by people. Most do not hold the reference, since those that do teach little."""
    read = answers("evouna")
    shuffled = [read[row] for row in np.random.default_rng(0).permutation(len(read))]
    by_kind = defaultdict(list)
    for answer in shuffled:
        holds_it = any(reference.lower() in answer.text.lower() for reference in answer.question.references)
        if len(answer.text.split()) <= _LONGEST_TRIVIA:
            by_kind[holds_it, answer.share == 1].append(answer)
    return [answer for kind, count in _TRIVIA.items() for answer in by_kind[kind][:count]]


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
