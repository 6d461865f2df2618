"""The part ``aligner``."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sasgrade_core.arrays import Array
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.paraphrase.settings import AlignerSettings
from sasgrade_core.parts import annotation, encoder
from sasgrade_core.parts.kind import TEXT_LIBRARIES, PartKind, Recipe

if TYPE_CHECKING:
    from sasgrade_core.paraphrase.paraphraser import Paraphraser
    from sasgrade_core.paraphrase.relations import Relations
    from sasgrade_core.parts.toolkit import Toolkit


def relations_in_context(toolkit: Toolkit) -> Relations:
    """With the encoder's likeness, if there is one. The grader does without: it has the encoder's own matches."""
    from sasgrade_core.paraphrase.likeness import Likeness

    relations = toolkit.get(annotation.PART).relations
    if not toolkit.has(encoder.PART) or toolkit.get(PART).settings.model == "plain":
        return relations
    return relations.in_context(Likeness(toolkit.get(encoder.PART).word_vectors))


def _load(toolkit: Toolkit) -> Paraphraser:
    from sasgrade_core.paraphrase.paraphraser import Paraphraser

    return Paraphraser(toolkit.stored("aligner"), toolkit.get(annotation.PART).relations)


def _similarities(toolkit: Toolkit, pairs: Sequence[Pair], _: Sequence[str]) -> dict[str, Array]:
    from sasgrade_core.paraphrase.features import paraphrase_scores

    return {"paraphrase": paraphrase_scores(toolkit.get(PART), toolkit.get(annotation.PART).annotator, pairs)}


PART: PartKind[AlignerSettings, Paraphraser] = PartKind(
    name="aligner",
    position=70,
    settings=AlignerSettings,
    stage=Recipe(
        summary="Train the word aligner",
        revision=4,
        inputs=("lsa", "lexicon", "annotation"),
        uses=("answers",),
        rules=("terms", "grammar"),
        libraries=TEXT_LIBRARIES,
        spark=True,
    ),
    load=_load,
    card="Aligns an answer's words with the reference's, and finds the fragments that paraphrase it.",
    measures=("paraphrase",),
    similarities=_similarities,
    learns_from_grades=True,
    has_a_start=True,
    is_inherited=False,
    implies=("annotation",),
)
