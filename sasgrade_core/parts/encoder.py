"""The part ``encoder``."""

from __future__ import annotations

from typing import Literal

from sasgrade_core.measures.encoder import Encoder
from sasgrade_core.parts.kind import NETWORKS, PartKind, Recipe
from sasgrade_core.places import HubModel


class EncoderSettings(HubModel):
    name: str = "Xenova/all-MiniLM-L6-v2"
    pooling: Literal["mean", "max", "cls", "lasttoken"] | None = None
    prefix: str | None = None
    """Goes before each text. Without ``pooling`` and ``prefix``, the model's own apply."""


PART: PartKind[EncoderSettings, Encoder] = PartKind(
    name="encoder",
    position=50,
    settings=EncoderSettings,
    stage=Recipe(summary="Copy the sentence encoder", revision=2),
    load=lambda toolkit: Encoder(toolkit.stored("encoder"), toolkit.analyzer),
    card="Compares sentences, and their words in context, with a pretrained neural encoder.",
    licence=lambda settings: f"Encoder {settings.name}: {settings.licence or 'see its model page'}",
    extra=NETWORKS,
    measures=("encoder",),
    multilingual="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
)
