"""Expected scores lie nearer to their mean than people's grades do. Taken to the nearest level, most would get the
middle one, so they are first spread out as far as the training grades were."""

from collections.abc import Mapping

from sasgrade_core.arrays import Array

_LARGEST_STRETCH = 2.0


def fit(held_out_scores: Array, shares: Array) -> dict[str, float]:
    stretch = shares.std() / max(held_out_scores.std(), 1e-6)
    return {"mean_score": float(held_out_scores.mean()), "stretch": float(min(max(stretch, 1), _LARGEST_STRETCH))}


def spread_out(score: float, fitted: Mapping[str, float]) -> float:
    if "stretch" not in fitted:
        return score
    return fitted["mean_score"] + fitted["stretch"] * (score - fitted["mean_score"])
