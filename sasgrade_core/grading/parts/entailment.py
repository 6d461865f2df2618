"""The part ``entailment``."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from sasgrade_core.grading.part_kind import ONNX_RUNTIME, PartFeatures, PartKind, Recipe
from sasgrade_core.measures.entailment import Entailment, JudgedClaim, log_odds
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.places import HubModel

if TYPE_CHECKING:
    from sasgrade_core.grading.toolkit import Toolkit
    from sasgrade_core.paraphrase.corpus import Reading

_NO_CLAIM = JudgedClaim((0, 0), (0, 0), 0, 0)


class EntailmentSettings(HubModel):
    name: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


def _features(toolkit: Toolkit, _: Sequence[Reading], pairs: Sequence[Pair]) -> PartFeatures:
    rows = [_of_claims(claims or [_NO_CLAIM]) for claims in toolkit.get(PART).judge_all(pairs)]
    return PartFeatures({f"entailment_{name}": np.array([row[name] for row in rows]) for name in rows[0]})


def _of_claims(claims: Sequence[JudgedClaim]) -> dict[str, float]:
    support = log_odds([claim.support for claim in claims])
    contradiction = log_odds([claim.contradiction for claim in claims])
    return {
        "mean": support.mean(),
        "weakest": support.min(),
        "strongest": support.max(),
        "contradiction": contradiction.max(),
    }


PART: PartKind[EntailmentSettings, Entailment] = PartKind(
    name="entailment",
    position=55,
    settings=EntailmentSettings,
    stage=Recipe(summary="Copy the inference model", revision=2),
    load=lambda toolkit: Entailment(toolkit.stored("entailment"), toolkit.analyzer),
    card="Judges whether an answer supports or contradicts each sentence of the reference, with a pretrained network.",
    licence=lambda settings: f"Inference model {settings.name}: {settings.licence or 'see its model page'}",
    extra=ONNX_RUNTIME,
    measures=("entailment",),
    features=_features,
    ranked_in_class=("entailment_mean",),
    is_slow=True,
    multilingual="MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
)
