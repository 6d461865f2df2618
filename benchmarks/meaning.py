"""Writes how a model, by default ``reference``, grades the hard cases of its language in ``tests/data/``."""

import sys
from dataclasses import replace

import numpy as np

from data import hard_cases, model
from sasgrade_core import Scorer
from tables import write_table

CASES_AND_PAGES = {"en": ("meaning.jsonl", "meaning.md"), "de": ("meaning-de.jsonl", "languages.md")}
HEADERS = (
    "`max_grade`",
    "Wrong: rejected",
    "Wrong: rejected or flagged",
    "Right: accepted",
    "Right: accepted unflagged",
)


def main() -> None:
    (name,) = sys.argv[1:] or ["reference"]
    scorer, (file, page) = Scorer.load(name), CASES_AND_PAGES[model(name).analyzer.language]
    cases, labels = hard_cases(file)
    is_right, rows = np.array(labels), []
    for max_grade in (1, 5):
        results = scorer.score_class([replace(case, max_grade=max_grade) for case in cases], alone=True)
        accepted = np.array([result.accept for result in results])
        passed = accepted & ~np.array([result.needs_review for result in results])
        outcomes = ~accepted[~is_right], ~passed[~is_right], accepted[is_right], passed[is_right]
        rows.append([max_grade, *(f"{outcome.sum()} of {len(outcome)}, {outcome.mean():.0%}" for outcome in outcomes)])
    write_table(page, "meaning", HEADERS, rows)


if __name__ == "__main__":
    main()
