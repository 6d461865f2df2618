"""An evaluation's verdict, worst errors, figures and plots."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from sasgrade_core.answers.answer import Answer, classes_of
from sasgrade_core.evaluation.metrics import Graded
from sasgrade_core.evaluation.trial import Trial
from sasgrade_core.grading.result import Grade
from sasgrade_core.reports import figure_meanings
from sasgrade_core.reports.figure_meanings import ExplainedFigure, explained
from sasgrade_core.reports.flags import FLAG_MEANINGS
from sasgrade_core.reports.labels import question_heading
from sasgrade_core.reports.page import render, shown
from sasgrade_core.reports.verdict import verdict
from sasgrade_core.reports.worst_errors import cases_of, error_kinds

Table = tuple[list[str], list[list[str]]]
Points = list[tuple[float, float]]
_MOST_POINTS = 2500
_SHORT_HEADERS = {"standardised_mean_difference": "SMD", "exact_agreement": "exact", "adjacent_agreement": "adjacent"}
_OF_A_QUESTION = ("rmse", "pearson", "standardised_mean_difference", "exact_agreement")
_OF_THE_EXPERIMENT = {
    "grid": "The share of right verdicts, for each way to find paraphrases (rows) and each set of features (columns).",
    "mcnemar": "McNemar's test between two sets of features. With p under 0.05, chance is an unlikely cause.",
    "productivity": "The share of sentence pairs in which a paraphrase was found, by the two kinds of text compared. "
    "“Target” is the reference, “text” the reading text, and “correct” and “incorrect” are answers.",
    "lemma_overlap": "The share of words in common, in whole sentences and in the paraphrases that were cut from them.",
}


def evaluation_page(trial: Trial, figures: Mapping[str, Any]) -> str:
    graded, cases = Graded.of(trial.answers, trial.scores), cases_of(trial)
    return render(
        "evaluation.html",
        model=figures["model"],
        measure=figures["measure"],
        count=len(trial.answers),
        verdict=verdict(cases, figures),
        bounds=[sentence.split(": ", 1) for sentence in figures["verdict"][1:]],
        sections=_sections(figures),
        has_intervals=any(figures["intervals"].values()),
        errors=error_kinds(cases),
        flag_meanings=FLAG_MEANINGS,
        sample=_jittered_sample(graded),
        calibration=_means_of_tenths(graded),
        after_review=_errors_after_review(graded, trial.grades) if trial.grades else [],
        question_columns=[figure_meanings.AGREEMENT[key].name for key in _OF_A_QUESTION],
        questions=_question_rows(trial.answers, figures["questions"]),
        experiment=[(note, _table(key, figures[key])) for key, note in _OF_THE_EXPERIMENT.items() if figures.get(key)],
        tables=tables({name: value for name, value in figures.items() if name not in _OF_THE_EXPERIMENT}),
    )


def _sections(figures: Mapping[str, Any]) -> dict[str, list[ExplainedFigure]]:
    """By heading. A kind of evaluation that lacks a section's figures leaves it empty."""
    baseline, people = figures.get("against") or {}, figures.get("two_people") or {}
    return {
        "How close are the scores to the grades?": explained(figure_meanings.AGREEMENT, figures, figures["intervals"]),
        "Does it tell right from wrong?": explained(figure_meanings.VERDICTS, figures)
        or explained(figure_meanings.THRESHOLD, figures),
        "Does it know when it is unsure?": explained(figure_meanings.CERTAINTY, figures),
        f"Is it better than the measure {baseline.get('measure')}?": explained(
            figure_meanings.BASELINE, figures, {"against.difference": baseline.get("interval")}
        ),
        "How close is a second person, taking the model's place?": explained(figure_meanings.AGREEMENT, people),
    }


def _table(name: str, figures: Mapping[str, Any]) -> Table:
    if _is_grid(figures):
        return next(tables({name: figures}))
    return ["compared", "value"], [[label, shown(value)] for label, value in figures.items()]


def _question_rows(answers: Sequence[Answer], by_label: Mapping[str, Any]) -> list[list[str]]:
    headings: dict[str, str] = {}
    for question in classes_of(answers):
        headings.setdefault(question.label, question_heading(question))
    rows = []
    for label, figures in by_label.items():
        cells = [
            "–" if figures[key] is None else figure_meanings.AGREEMENT[key].format(figures[key])
            for key in _OF_A_QUESTION
        ]
        rows.append([headings.get(label, label), f"{figures['n']:,}", *cells])
    return rows


def _jittered_sample(graded: Graded) -> Points:
    """Grades come in steps, so the points are moved a little sideways."""
    rng = np.random.default_rng(0)
    rows = rng.permutation(len(graded.shares))[:_MOST_POINTS]
    scores = graded.scores[rows].clip(0, 1)  # The paraphrase classifier is linear, and can leave that range.
    return list(zip(graded.shares[rows] + rng.uniform(-0.02, 0.02, len(rows)), scores, strict=True))


def _means_of_tenths(graded: Graded) -> Points:
    tenths = np.array_split(np.argsort(graded.scores), min(10, len(graded.scores)))
    return [(graded.scores[rows].mean().clip(0, 1), graded.shares[rows].mean()) for rows in tenths]


def _errors_after_review(graded: Graded, grades: Sequence[Grade]) -> Points:
    surest_first = np.argsort([grade.review_priority for grade in grades], kind="stable")
    points = []
    for reviewed in np.linspace(0, 0.9, 19):
        left = max(round(len(grades) * (1 - reviewed)), 1)
        points.append((reviewed, graded[surest_first[:left]].rmse()))
    return points


def tables(figures: Mapping[str, Any]) -> Iterator[Table]:
    """Nested figures as a list of single ones, then a table for each grid among them."""
    grids = {name: value for name, value in figures.items() if _is_grid(value)}
    single = {name: value for name, value in figures.items() if name not in {*grids, "intervals", "verdict"}}
    if rows := list(_rows(single, figures.get("intervals", {}))):
        yield ["figure", "value", "95% interval"], rows
    for name, grid in grids.items():
        columns = list(dict.fromkeys(column for row in grid.values() for column in row))
        yield (
            [name.replace("_", " "), *(_SHORT_HEADERS.get(column, column) for column in columns)],
            [[label, *map(shown, map(row.get, columns))] for label, row in grid.items()],
        )


def _is_grid(value: object) -> bool:
    return isinstance(value, dict) and bool(value) and all(isinstance(row, dict) for row in value.values())


def _rows(figures: Mapping[str, Any], intervals: Mapping[str, Any], prefix: str = "") -> Iterator[list[str]]:
    for name, value in figures.items():
        label = prefix + name.replace("_", " ")
        if isinstance(value, dict):
            yield from _rows(value, {"difference": value.get("interval")}, f"{label}: ")
        elif value is not None and name != "interval":
            yield [label, shown(value), " to ".join(f"{bound:.3f}" for bound in intervals.get(name) or ())]
