"""The part ``entailment``."""

from __future__ import annotations

from sasgrade_core.measures.entailment import Entailment
from sasgrade_core.parts.kind import NETWORKS, PartKind, Recipe
from sasgrade_core.places import HubModel

ENGLISH = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MULTILINGUAL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
"""Each of the two has an adapter for grading."""


class EntailmentSettings(HubModel):
    name: str = ENGLISH
    eight_bits: bool = True
    """A default model is then twice as fast on a CPU. Turn it off for a GPU, or for equal grades on all processors."""
    thorough: bool = False
    """Read three passages for each sentence, each after the question, and not just the nearest."""


def _licence(settings: EntailmentSettings) -> str:
    of_its_data = ". It was trained on ANLI, which is CC BY-NC" * (
        settings.name in (ENGLISH, MULTILINGUAL) and not settings.folder
    )
    return f"Inference model {settings.name}: {settings.licence or 'see its model page'}{of_its_data}"


PART: PartKind[EntailmentSettings, Entailment] = PartKind(
    name="entailment",
    position=55,
    settings=EntailmentSettings,
    stage=Recipe(summary="Copy the inference model", revision=5),
    load=lambda toolkit: Entailment(toolkit.stored("entailment"), toolkit.analyzer),
    card="Judges whether an answer supports or contradicts each sentence of the reference, with a pretrained network.",
    licence=_licence,
    extra=NETWORKS,
    measures=("entailment",),
    multilingual=MULTILINGUAL,
)
