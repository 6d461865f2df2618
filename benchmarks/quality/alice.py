"""A grader trained in German, on ALICE's totals and on its concepts. It needs the model of ``alice.toml``."""

import csv
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.metrics import f1_score

from benchmarks.data import answers, data, model
from benchmarks.quality.courses import Sample
from benchmarks.tables import write_table
from benchmarks.timing import run
from sasgrade_core.answers.output import OutputRow, as_csv
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.evaluation.metrics import correlation
from sasgrade_core.evaluation.refits import certainty
from sasgrade_core.grading.model import Model
from sasgrade_core.review.grade_file import answer_cells

OF_REVIEW = ("For review", "Wrong, yet accepted unflagged")
ALICE = Sample("alice/unseen_questions")


def built(name: str, language: str, settings: str, scratch: Path) -> Model:
    profile = scratch / f"{name}.toml"
    profile.write_text(f'name = "{name}"\nlanguage = "{language}"\npromote = true\n{settings}\n')
    run("sasgrade", "build", "--profile", profile, "--workspace", scratch)
    return model(name)


def concept_levels(part: str) -> dict[str, dict[str, int]]:
    """By the answer's id, the level that people gave for each concept."""
    levels: dict[str, dict[str, int]] = defaultdict(dict)
    with data(f"answers/alice/rubrics/{part}-concept-labels.csv").open() as file:
        for row in csv.DictReader(file):
            levels[row["id"]][row["concept"]] = int(row["level"])
    return levels


def concept_rubrics(part: str, scratch: Path) -> Path:
    """Without the few levels that the source gives no number."""
    with data(f"answers/alice/rubrics/{part}-concepts.csv").open() as file:
        rows: list[OutputRow] = [dict(row) for row in csv.DictReader(file) if row["level"].isdigit()]
    (scratch / f"{part}.csv").write_text(as_csv(rows))
    return scratch / f"{part}.csv"


def trained_on_concepts(scratch: Path) -> Model:
    levels, table = concept_levels("training"), scratch / "answers.csv"
    labelled = [answer for answer in answers("alice/training") if answer.id in levels]
    table.write_text(
        as_csv([answer_cells(replace(one, max_grade=3 * len(levels[one.id]))) | levels[one.id] for one in labelled])
    )
    training = f'[[answers]]\npath = "{table}"\nrubric = "{concept_rubrics("training", scratch)}"'
    return built("alice-concepts", "de", f'base = "alice"\n[grader]\n{training}', scratch)


def by_concept(scratch: Path) -> list[object]:
    levels, rubrics = (
        concept_levels("unseen_questions"),
        RubricSet.read(str(concept_rubrics("unseen_questions", scratch))),
    )
    course = [replace(one, grade=None, max_grade=3 * len(levels[one.id])) for one in ALICE.read() if one.id in levels]
    results = trained_on_concepts(scratch).grader.grade(rubrics.given_to(course))
    true, given = np.array(
        [
            (levels[answer.id][level.criterion], level.level)
            for answer, result in zip(course, results, strict=True)
            for level in (result.rubric.levels if result.rubric else ())
            if level.criterion in levels[answer.id]
        ]
    ).T
    return [
        f"{len(true):,} concepts, 0 to 3",
        correlation(given, true),
        f1_score(true, given, average="macro"),
        ".600",
        None,
        None,
    ]


def of_totals() -> list[list[object]]:
    course, trained = ALICE.read(), model("alice")
    ungraded, points = [replace(one, grade=None) for one in course], np.array([one.grade for one in course])
    levels, rows = RubricSet.read(str(data("answers/alice/rubrics/unseen_questions-levels.csv"))), []
    for name, asked in (
        ("Totals", ungraded),
        ("Totals, with the rubric of levels", levels.given_to(ungraded)),
    ):
        grades = trained.grader.grade(asked)
        scores, sure = np.array([grade.score for grade in grades]), certainty(course, grades)
        macro_f1 = f1_score(points, [grade.points for grade in grades], average="macro")
        shares = [f"{sure[key]:.0%}" for key in ("review_share", "wrong_accepted_unflagged")]
        rows.append([name, correlation(scores, points), macro_f1, ".622 to .695", *shares])
        print(rows[-1], flush=True)
    return rows


def main() -> None:
    headers = ("", "r", "Macro-F1", "Published macro-F1", *OF_REVIEW)
    with TemporaryDirectory() as scratch:
        write_table("alice", headers, [*of_totals(), by_concept(Path(scratch))])
