"""How a model grades the hard cases of its language in ``tests/data``, each alone."""

from dataclasses import replace

import numpy as np

from benchmarks.data import hard_cases
from benchmarks.tables import write_table
from sasgrade_core import Scorer

FILES = {"en": ("meaning.jsonl", "false-certainty.jsonl", "student-wording.jsonl"), "de": ("meaning-de.jsonl",)}
HEADERS = (
    *("Cases", "Model", "`max_grade`"),
    *("Wrong: rejected", "Wrong: rejected or for review", "Right: accepted", "Right: accepted or for review"),
    *("No review", "Of those, a right verdict"),
)


def main(*models: str) -> None:
    rows = []
    for name in models or ("ready",):
        scorer = Scorer.load(name)
        for file in FILES[scorer.language]:
            cases, labels = hard_cases(file)
            for max_grade in (1, 5):
                results = scorer.score_class([replace(case, max_grade=max_grade) for case in cases], alone=True)
                accepted, reviewed = np.array([(result.accept, result.needs_review) for result in results]).T
                is_right = np.array(labels)
                outcomes = (
                    ~accepted,
                    ~accepted | reviewed,
                    accepted,
                    accepted | reviewed,
                    ~reviewed,
                    accepted == is_right,
                )
                among = ~is_right, ~is_right, is_right, is_right, np.ones(len(cases), bool), ~reviewed
                counts = (f"{met[of].sum()} of {of.sum()}" for met, of in zip(outcomes, among, strict=True))
                rows.append([f"`{file}`", f"`{name}`", max_grade, *counts])
    write_table(f"cases-{scorer.language}", HEADERS, rows)
