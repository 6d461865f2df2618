"""The part ``encoder``."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

import numpy as np

from sasgrade_core.grading.part_kind import ONNX_RUNTIME, PartFeatures, PartKind, Recipe
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.places import HubModel

if TYPE_CHECKING:
    from sasgrade_core.grading.toolkit import Toolkit
    from sasgrade_core.paraphrase.corpus import Reading

from sasgrade_core.measures.encoder import Encoder, Match


class EncoderSettings(HubModel):
    name: str = "Xenova/all-MiniLM-L6-v2"
    pooling: Literal["mean", "max", "cls", "lasttoken"] | None = None
    prefix: str | None = None
    """Without these two, the model's own apply."""


def _features(toolkit: Toolkit, _: Sequence[Reading], pairs: Sequence[Pair]) -> PartFeatures:
    encoder = toolkit.get(PART)
    matches = np.array(encoder.matches(pairs)).T
    encoded = encoder.encode(pair.answer for pair in pairs)
    return PartFeatures(
        values={f"encoder_{name}": values for name, values in zip(Match._fields, matches, strict=True)},
        views={"encoder": np.array([encoded[pair.answer].sentence for pair in pairs])},
    )


PART: PartKind[EncoderSettings, Encoder] = PartKind(
    name="encoder",
    position=50,
    settings=EncoderSettings,
    stage=Recipe(summary="Copy the sentence encoder", revision=2),
    load=lambda toolkit: Encoder(toolkit.stored("encoder"), toolkit.analyzer),
    card="Compares sentences, and their words in context, with a pretrained neural encoder.",
    licence=lambda settings: f"Encoder {settings.name}: {settings.licence or 'see its model page'}",
    extra=ONNX_RUNTIME,
    measures=("encoder",),
    features=_features,
    ranked_in_class=("encoder_recall", "encoder_sentence"),
    multilingual="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
)
