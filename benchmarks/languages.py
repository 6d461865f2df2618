"""Grading in German and Portuguese. Writes the tables of ``docs/languages.md``.

It needs the models ``ready-de``, ``ready-pt`` and ``alice``, and builds the others from them.
"""

import csv
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.metrics import f1_score

from courses import Source
from data import answers, data, model
from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.output import OutputRow, as_csv
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.evaluation.metrics import correlation
from sasgrade_core.evaluation.refits import certainty
from sasgrade_core.grading.model import Model
from sasgrade_core.reviewing.grade_rows import answer_cells
from tables import write_table
from timing import run

PAGE = "languages.md"
OF_REVIEW = ("For review", "Wrong, yet accepted unflagged")
ALICE, ALICE_SAMPLE = (
    Source("alice/unseen_questions", language="de"),
    Source("alice/unseen_questions", 600, language="de"),
)
PORTUGUESE = Source("pt-asag/unseen_answers", language="pt")


def word_overlap(ready: Model, course: Sequence[Answer]) -> float | None:
    def share(answer: Answer) -> float:
        wanted = set(ready.analyzer.terms(answer.question.references[0]))
        return len(wanted.intersection(ready.analyzer.terms(answer.text))) / len(wanted)

    return correlation(np.array(list(map(share, course))), np.array([answer.share for answer in course]))


def built(name: str, language: str, settings: str, scratch: Path) -> Model:
    profile = scratch / f"{name}.toml"
    profile.write_text(f'name = "{name}"\nlanguage = "{language}"\npromote = true\n{settings}\n')
    run("sasgrade", "build", "--profile", profile, "--workspace", scratch)
    return model(name)


def ready(scratch: Path) -> None:
    rows = []
    for name, source in (("ALICE", ALICE), ("ALICE", ALICE_SAMPLE), ("`pt-asag`", PORTUGUESE)):
        small = built(f"encoder-{source.language}", source.language, "[encoder]\n[grader]", scratch)
        course, models = source.read(), {"The encoder alone": small}
        if source is not ALICE:
            models["`ready`"] = model(f"ready-{source.language}")
        for label, one in models.items():
            grades = [grade for grade, _ in one.grades([replace(answer, grade=None) for answer in course])]
            r = correlation(np.array([grade.score for grade in grades]), np.array([each.share for each in course]))
            sure = certainty(course, grades)
            shares = [f"{sure[key]:.0%}" for key in ("coverage", "review_share", "wrong_accepted_unflagged")]
            rows.append([name, f"{len(course):,}", label, r, word_overlap(one, course), *shares])
            print(rows[-1], flush=True)
    write_table(
        PAGE, "ready", ("Course", "Answers", "Model", "r", "r of word overlap", "90% intervals cover", *OF_REVIEW), rows
    )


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
    results = trained_on_concepts(scratch).grade(rubrics.given_to(course))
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
        ("Totals, rounded", ungraded),
        ("Totals, with the rubric of levels", levels.given_to(ungraded)),
    ):
        grades = [grade for grade, _ in trained.grades(asked)]
        scores, sure = np.array([grade.score for grade in grades]), certainty(course, grades)
        macro_f1 = f1_score(points, np.round(2 * scores), average="macro")
        shares = [f"{sure[key]:.0%}" for key in ("review_share", "wrong_accepted_unflagged")]
        rows.append([name, correlation(scores, points), macro_f1, ".622 to .695", *shares])
        print(rows[-1], flush=True)
    return rows


def alice(scratch: Path) -> None:
    headers = ("", "r", "Macro-F1", "Published macro-F1", *OF_REVIEW)
    write_table(PAGE, "alice", headers, [*of_totals(), by_concept(scratch)])


def main() -> None:
    with TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or ("ready", "alice"):
            {"ready": ready, "alice": alice}[name](Path(scratch))


if __name__ == "__main__":
    main()
