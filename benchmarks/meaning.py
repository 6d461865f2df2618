"""Writes how a model, by default ``reference``, grades the hard cases of its language in ``tests/data/``."""

import json
import sys

import numpy as np

from data import HERE, model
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
    cases = [json.loads(line) for line in (HERE.parent / "tests/data" / file).read_text("utf-8").splitlines()]
    is_right, rows = np.array([case["right"] for case in cases]), []
    for max_grade in (1, 5):
        results = [
            scorer.score(case["answer"], case["reference"], question=case["question"], max_grade=max_grade)
            for case in cases
        ]
        accepted = np.array([result.accept for result in results])
        passed = accepted & ~np.array([result.needs_review for result in results])
        outcomes = ~accepted[~is_right], ~passed[~is_right], accepted[is_right], passed[is_right]
        rows.append([max_grade, *(f"{outcome.sum()} of {len(outcome)}, {outcome.mean():.0%}" for outcome in outcomes)])
    write_table(page, "meaning", HEADERS, rows)


if __name__ == "__main__":
    main()
