"""The part ``tuning``. The untuned model stays beside it, because tuning dulls the sense for contradictions."""

from __future__ import annotations

from pydantic import Field

from sasgrade_core.measures.tuned import Tuned
from sasgrade_core.parts.kind import NETWORKS, TEXT_LIBRARIES, PartKind, Recipe
from sasgrade_core.records import Positive, Record


class TuningSettings(Record):
    epochs: Positive = 1
    layers: Positive = 6
    learning_rate: float = Field(3e-5, gt=0, lt=1)
    batch_size: Positive = 16
    folds: int = Field(2, ge=2, le=20)
    """So many further networks give the training answers their held-out scores."""
    bfloat16: bool = False
    gpu: bool = True


PART: PartKind[TuningSettings, Tuned] = PartKind(
    name="tuning",
    position=80,
    settings=TuningSettings,
    stage=Recipe(
        summary="Tune the inference model on the graded answers",
        revision=1,
        inputs=("lsa", "lexicon", "annotation"),
        uses=("answers", "seed", "entailment"),
        rules=("terms", "grammar"),
        libraries=(*TEXT_LIBRARIES, "torch", "transformers"),
    ),
    load=lambda toolkit: Tuned(toolkit.stored("tuning"), toolkit.analyzer),
    card="Predicts the grade with a copy of the inference model that has learnt from the graded answers.",
    extra=NETWORKS,
    measures=("tuned",),
    learns_from_grades=True,
    is_refitted=False,
    is_inherited=False,
    implies=("entailment", "annotation"),
)
