"""What quicker ways to infer would gain and lose. Each takes the default's place in ``ready``, under its weights."""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.data import answers, hard_cases, model
from benchmarks.speed.eight_bits import in_eight_bits
from benchmarks.tables import write_table
from sasgrade_core import Answer, Scorer
from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part
from sasgrade_core.parts.entailment import EntailmentSettings
from sasgrade_core.parts.toolkit import Toolkit
from sasgrade_jobs.networks.packing import inference_part

SMALLER = ("nli-deberta-v3-small", "nli-MiniLM2-L6-H768", "nli-deberta-v3-xsmall")
SURE_WITHIN = 0.2
"""A score without the inference model is taken as sure this near to 0 or 1."""
HEADERS = ("Inference", "Answers a second", "r", "Wrong: accepted unflagged", "Right: accepted unflagged")
Grade = Callable[[list[Answer]], Array]
"""Gives a row for each answer: its score, and whether it is accepted unflagged."""


def ready_with(network: Part | None) -> Grade:
    ready = model("ready")
    parts = {name: ready.bundle.part(name) for name in ready.manifest.parts if name != "entailment"}
    parts |= {"entailment": network} if network else {}
    ready.toolkit = Toolkit(parts, parts.__getitem__, ready.toolkit.rules)
    scorer = Scorer(ready)
    scorer.score("The newest elemnt leaves first", "The element added last is removed first.")

    def grade(asked: list[Answer]) -> Array:
        return np.array(
            [(one.score, one.accept and not one.needs_review) for one in scorer.score_class(asked, alone=True)]
        )

    return grade


def unless_sure(cheap: Grade, costly: Grade, asked: list[Answer]) -> Array:
    grades = cheap(asked)
    unsure = np.flatnonzero(np.abs(grades[:, 0] - 0.5) < 0.5 - SURE_WITHIN)
    grades[unsure] = costly([asked[row] for row in unsure])
    return grades


def ways() -> Iterator[tuple[str, Grade]]:
    default = model("ready").bundle.part("entailment")
    yield "The default", ready_with(default)
    rounded = np.frombuffer(in_eight_bits(default.arrays["model"].tobytes()), np.uint8)
    yield "The default, in 8 bits", ready_with(replace(default, arrays={**default.arrays, "model": rounded}))
    yield "The default, unless the other parts are sure", partial(unless_sure, ready_with(None), ready_with(default))
    for name in SMALLER:
        other = EntailmentSettings(name=f"cross-encoder/{name}")
        yield f"`{name}`", ready_with(inference_part(other))
    yield "None", ready_with(None)


def main() -> None:
    os.environ["SASGRADE_KEPT_INFERENCES"] = "0"
    course = [one for one in answers("mohler-2011") if one.assignment in ("4", "5", "6")]
    cases, is_right = hard_cases()
    rows = []
    for name, grade in ways():
        started = time.perf_counter()
        scores = grade(course)[:, 0]
        rate = len(course) / (time.perf_counter() - started)
        passed = grade(cases)[:, 1]
        counts = [
            f"{of_kind.sum():.0f} of {len(of_kind)}"
            for of_kind in (passed[~np.array(is_right)], passed[np.array(is_right)])
        ]
        rows.append([name, f"{rate:.0f}", np.corrcoef(scores, np.array([one.share for one in course]))[0, 1], *counts])
        print(rows[-1], flush=True)
    write_table("performance.md", "inference", HEADERS, rows)


if __name__ == "__main__":
    main()
