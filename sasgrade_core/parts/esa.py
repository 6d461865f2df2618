"""The part ``esa``."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import Field

from sasgrade_core.measures.settings import CorpusModelSettings
from sasgrade_core.parts.kind import STEMMER, PartKind, Recipe
from sasgrade_core.records import Count, Positive

if TYPE_CHECKING:
    from sasgrade_core.measures.esa import Esa
    from sasgrade_core.parts.toolkit import Toolkit


class EsaSettings(CorpusModelSettings):
    min_terms: Count = 100
    """A concept needs so many distinct terms, and so many links in and out."""
    min_links_in: Count = 5
    min_links_out: Count = 5
    title_weight: Count = 4
    anchors: bool = True
    """Whether redirects and the text of links count for their target."""
    window: int = Field(100, ge=2)
    threshold: float = Field(0.05, ge=0, le=1)
    """A term's postings are cut where they fall by at most this share within the window. 0 keeps all."""
    max_postings: Positive = 2000
    idf_power: float = Field(0, ge=0)


def _load(toolkit: Toolkit) -> Esa:
    from sasgrade_core.measures.esa import Esa

    return Esa(toolkit.stored("esa"), toolkit.analyzer)


PART = PartKind(
    name="esa",
    position=30,
    settings=EsaSettings,
    stage=Recipe(
        summary="Index the concepts",
        revision=1,
        inputs=("parse", "terms", "corpus"),
        rules=("terms", "wikipedia"),
        libraries=STEMMER,
        spark=True,
    ),
    load=_load,
    card="Compares the articles that two texts are about, by explicit semantic analysis.",
    measures=("esa",),
    combined_weights={"esa": 3},
)
