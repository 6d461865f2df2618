"""The grader of ``reference``, trained anew for each held-out assignment of Mohler et al. 2011."""

import random
from collections import defaultdict

import numpy as np
from matplotlib.figure import Figure

from benchmarks.data import DOCS, answers, model
from benchmarks.quality.figures import Outcome, agreement_of
from benchmarks.quality.gaming_answers import gaming_answers
from benchmarks.quality.kept import split
from benchmarks.tables import write_table
from sasgrade_core.answers.answer import Answer, classes_of
from sasgrade_core.answers.folds import answer_folds
from sasgrade_core.arrays import Array
from sasgrade_core.evaluation.refits import Refit, refits
from sasgrade_core.evaluation.trial import Design
from sasgrade_core.grading.options import GradingOptions

REVEALED = (0, 3, 5, 10, 20)
MODES = ("One answer alone", "As a class", "80% graded, five folds")
IN_CLASS, ALONE = GradingOptions(same_course=True), GradingOptions(same_course=True, alone=True)
Outcomes = dict[str, list[Outcome]]


def graded_with(refit: Refit, is_given: Array, options: GradingOptions = IN_CLASS) -> list[Outcome]:
    rest, given = split(refit.tested, is_given)
    return list(zip(rest, refit.grader.grade(rest, given, options), strict=True))


def with_grades_revealed(refit: Refit, outcomes: Outcomes) -> None:
    """They come as through --graded, with no refit. The same answers are tested at every count."""
    folds = answer_folds(refit.tested, 5)
    for fold in range(5):
        outcomes[MODES[2]] += graded_with(refit, folds != fold)
        place = np.zeros(len(folds), int)
        for rows in classes_of(refit.tested).values():
            others = np.random.default_rng(fold).permutation([row for row in rows if folds[row] != fold])
            place[others] = np.arange(1, len(others) + 1)
        for count in REVEALED:
            graded = graded_with(refit, (place > 0) & (place <= count))
            outcomes[str(count)] += [(answer, grade) for answer, grade in graded if folds[int(answer.id)] == fold]


def gamed(refit: Refit, course: list[Answer], outcomes: Outcomes) -> None:
    """Each gaming answer is graded alone, and as one of its real class."""
    rng, by_kind = random.Random(0), defaultdict(list)
    for question in classes_of(refit.tested):
        for kind, text in gaming_answers(question, course, rng).items():
            by_kind[kind].append(Answer(text, question, max_grade=5))
    for kind, fakes in by_kind.items():
        in_class = refit.grader.grade([*fakes, *refit.tested], options=IN_CLASS)
        outcomes[f"class: {kind}"] += zip(fakes, in_class, strict=False)
        outcomes[f"alone: {kind}"] += zip(fakes, refit.grader.grade(fakes, options=ALONE), strict=True)


def write_gaming(outcomes: Outcomes) -> None:
    def passing(graded: list[Outcome]) -> float:
        return float(np.mean([grade.accept and not grade.needs_review for _, grade in graded]))

    kinds = [name.removeprefix("class: ") for name in outcomes if name.startswith("class: ")]
    rows = [[kind, *(f"{passing(outcomes[f'{mode}: {kind}']):.1%}" for mode in ("class", "alone"))] for kind in kinds]
    full = [[outcome for outcome in outcomes[mode] if outcome[0].share == 1] for mode in MODES[1::-1]]
    rows.append(["real full-mark answers", *(f"{passing(graded):.1%}" for graded in full)])
    write_table("mohler-gaming", ("Accepted with no review", "In its class", "Alone"), rows)


def main() -> None:
    course = answers("mohler-2011")
    outcomes: Outcomes = defaultdict(list)
    for refit in refits(model(), course, Design.of(course, "assignment").splits, print):
        refit.grader.examiner.keep_all()
        for mode, options in zip(MODES, (ALONE, IN_CLASS), strict=False):
            outcomes[mode] += graded_with(refit, np.zeros(len(refit.tested), bool), options)
        with_grades_revealed(refit, outcomes)
        gamed(refit, course, outcomes)
    rows = []
    for mode in MODES:
        measured = agreement_of(outcomes[mode])
        cut = 1 - measured["rmse_of_surest_80"] / measured["rmse"]
        shares = (f"{share:.1%}" for share in (measured["coverage"], measured["review_share"], cut))
        rows.append([mode, measured["pearson"], measured["rmse"], *shares])
    headers = ("Mode", "r", "RMSE", "90% intervals cover", "For review", "RMSE cut by reviewing 20%")
    write_table("mohler", headers, rows)
    write_gaming(outcomes)
    figure = Figure(figsize=(5, 3.2), layout="constrained")
    axis = figure.subplots()
    axis.plot(REVEALED, [agreement_of(outcomes[str(count)])["pearson"] for count in REVEALED], "o-")
    axis.set(xlabel="Graded answers per question", ylabel="Pearson's r", xticks=REVEALED)
    figure.savefig(DOCS / "figures/graded.png", dpi=90)
