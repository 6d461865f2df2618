"""The quality gate: is this version good enough, and no worse than the one in production?"""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from sasgrade_core.answers.answer import CORRECT_ABOVE, Answer
from sasgrade_core.arrays import Array
from sasgrade_core.bundles.manifest import Manifest
from sasgrade_core.evaluation.gate_limits import GateLimits
from sasgrade_core.evaluation.metrics import agreement
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.result import GRADER

OF_PRODUCTION = "production_"
"""Starts the names of the figures of the version that was compared with."""
MIN_ANSWERS = 10
CHANGES = {
    "drop": ("The fall in pearson", "max_drop"),
    "rmse_rise": ("The rise in RMSE, as a share of the scale,", "max_rmse_rise"),
    "level_rise": ("The rise in the gap between mean score and mean grade", "max_error_rise"),
    "wrong_accepted_rise": ("The rise in the share of answers that are wrongly accepted", "max_error_rise"),
    "right_rejected_rise": ("The rise in the share of answers that are wrongly rejected", "max_error_rise"),
    "flips": ("The share of verdicts that flip", "max_flips"),
    "corpus_change": ("The change in corpus size", "max_corpus_change"),
}
"""What each means, and the setting that limits it."""


def judge(
    candidate: Model, production: Model | None, answers: Sequence[Answer], limits: GateLimits
) -> tuple[dict[str, float | None], list[str]]:
    """The figures, and a sentence for each limit that they break. A first version faces only the floors."""
    models = [candidate, *filter(None, [production])]
    unseen = list(compress(answers, ~np.any([model.has_seen(answers) for model in models], axis=0)))
    counts: dict[str, float | None] = {"n": len(unseen), "left_out": len(answers) - len(unseen)}
    if len(unseen) < MIN_ANSWERS or len({answer.share for answer in unseen}) < 2:
        return counts, [
            f"The gate cannot judge. It needs {MIN_ANSWERS} answers, not all with one grade, that neither this version "
            f"nor production was trained on, and has {len(unseen)} of its {len(answers)}. Give it other answers."
        ]
    names = [limits.measure or model.default_measure for model in models]
    scores, *earlier = (model.scores(unseen, name) for model, name in zip(models, names, strict=True))
    figures = agreement(unseen, scores) | counts
    failures = [
        f"{name} is {_shown(figures[name])}, below its floor of {floor:g}."
        for name, floor in limits.floors.items()
        if (figure := figures[name]) is None or figure < floor
    ]
    if figures["pearson"] is None:
        failures.append("It gives every answer of the gate the same score.")
    if limits.max_rmse and (figures["rmse"] or 0) > limits.max_rmse:
        failures.append(f"rmse is {_shown(figures['rmse'])}, above gate.max_rmse of {limits.max_rmse:g}.")
    if production is None:
        return figures, failures
    of_production = agreement(unseen, earlier[0])
    changes = {
        "drop": (of_production["pearson"] or 0) - (figures["pearson"] or 0),
        "flips": float(np.mean((scores > CORRECT_ABOVE) != (earlier[0] > CORRECT_ABOVE))),
        "corpus_change": _corpus_change(production.manifest, candidate.manifest),
    }
    if GRADER in names:  # A bare measure's scale is not that of the grades.
        now, before = (_errors(unseen, of_model) for of_model in (scores, earlier[0]))
        changes |= {f"{name}_rise": now[name] - before[name] for name in now}
    for name, change in changes.items():
        meaning, setting = CHANGES[name]
        is_one_answer = name.endswith("ed_rise") and round(change * len(unseen)) <= 1
        if change > (limit := getattr(limits, setting)) and not is_one_answer:
            failures.append(f"{meaning} is {change:.3f}, above gate.{setting} of {limit:g}.")
    return figures | changes | {OF_PRODUCTION + name: figure for name, figure in of_production.items()}, failures


def _errors(answers: Sequence[Answer], scores: Array) -> dict[str, float]:
    shares = np.array([answer.share for answer in answers], float)
    is_accepted, is_right = scores > CORRECT_ABOVE, shares > CORRECT_ABOVE
    return {
        "rmse": float(np.sqrt(np.mean((scores - shares) ** 2))),
        "level": abs(float(np.mean(scores - shares))),
        "wrong_accepted": float(np.mean(is_accepted & ~is_right)),
        "right_rejected": float(np.mean(is_right & ~is_accepted)),
    }


def _corpus_change(before: Manifest, after: Manifest) -> float:
    """The largest relative change in the documents behind any corpus model."""
    old, new = before.lineage.counts, after.lineage.counts
    sizes = [
        (old[step][key], new[step].get(key, 0))
        for step in old.keys() & new.keys()
        for key in old[step].keys() & {"articles", "documents", "concepts"}
    ]
    return max((abs(now / then - 1) for then, now in sizes if then), default=0.0)


def _shown(figure: float | None) -> str:
    return "undefined" if figure is None else f"{figure:.3f}"
