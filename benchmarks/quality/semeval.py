"""The grader of ``reference``, trained anew on SciEntsBank, on its test sets and on other courses."""

from collections.abc import Sequence

import numpy as np
from defusedxml import ElementTree

from benchmarks.data import answers, data, model
from benchmarks.quality.figures import agreement_of
from benchmarks.tables import write_table
from sasgrade_core.answers.answer import Answer
from sasgrade_core.arrays import Array
from sasgrade_core.evaluation.refits import refits
from sasgrade_core.evaluation.trial import Design
from sasgrade_core.grading.grader import Grader
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.judges import entailment
from sasgrade_core.judges.panel import examine
from sasgrade_core.parts import annotation

CORRECT, CONTRADICTORY, INCORRECT = "correct", "contradictory", "incorrect"
TEST_SETS = {
    "SciEntsBank, unseen answers": "sciEntsBank/test-unseen-answers",
    "SciEntsBank, unseen questions": "sciEntsBank/test-unseen-questions",
    "SciEntsBank, unseen domains": "sciEntsBank/test-unseen-domains",
    "Beetle, unseen answers": "beetle/test-unseen-answers",
    "Beetle, unseen questions": "beetle/test-unseen-questions",
}


def three_way_labels() -> dict[str, str]:
    """By the answer's id."""
    files = data("answers/semeval-2013").glob("*/3way/**/*.xml")
    nodes = (node for file in files for node in ElementTree.parse(file).iter("studentAnswer"))
    return {node.get("id"): node.get("accuracy") for node in nodes}


def contradiction_cut(contradictions: Array, labels: Array) -> float:
    """The one that best tells the two kinds of wrong answer apart."""
    is_wrong = labels != CORRECT
    values, is_contradictory = contradictions[is_wrong], labels[is_wrong] == CONTRADICTORY
    return float(max(np.unique(values), key=lambda cut: np.mean((values > cut) == is_contradictory)))


def contradictions_in(grader: Grader, asked: Sequence[Answer]) -> Array:
    readings = grader.toolkit.get(annotation.PART).read(asked)
    return examine(grader.toolkit, [entailment.JUDGE], readings).values["entailment_contradiction"]


def main() -> None:
    train, label_of, rows = answers("semeval-2013/training/2way/sciEntsBank"), three_way_labels(), []
    design = Design.of([], train=train)
    grader = next(refits(model(), design.answers, design.splits)).grader
    # A rejected answer is called contradictory above a cut that is chosen on training answers.
    cut = contradiction_cut(contradictions_in(grader, train), np.array([label_of[answer.id] for answer in train]))
    for name, path in TEST_SETS.items():
        tested = answers(f"semeval-2013/test/2way/{path}")
        asked = {answer.question for answer in tested}
        graded = [answer for answer in train if answer.question in asked]
        grades = grader.grade(tested, graded, GradingOptions(same_course=name.startswith("SciEntsBank")))
        if_rejected = np.where(contradictions_in(grader, tested) > cut, CONTRADICTORY, INCORRECT)
        verdicts = np.where([grade.accept for grade in grades], CORRECT, if_rejected)
        three_way = float(np.mean(verdicts == [label_of[answer.id] for answer in tested]))
        measured = agreement_of(list(zip(tested, grades, strict=True)))
        rows.append([name, ", ".join(measured["modes"]), measured["weighted_f1"], three_way])
        rows[-1].append(f"{measured['review_share']:.0%}")
        print(rows[-1], flush=True)
    write_table("scientsbank", ("Test set", "Mode", "Weighted F1", "Three-way accuracy", "For review"), rows)
