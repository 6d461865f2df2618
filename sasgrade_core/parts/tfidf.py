"""The part ``tfidf``."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sasgrade_core.measures.settings import CorpusModelSettings
from sasgrade_core.parts.kind import PartKind, Recipe
from sasgrade_core.records import Positive

if TYPE_CHECKING:
    from sasgrade_core.measures.tfidf import TfIdf
    from sasgrade_core.parts.toolkit import Toolkit


class TfIdfSettings(CorpusModelSettings):
    min_df: Positive = 2


def _load(toolkit: Toolkit) -> TfIdf:
    from sasgrade_core.measures.tfidf import TfIdf

    return TfIdf(toolkit.stored("tfidf"), toolkit.analyzer)


PART = PartKind(
    name="tfidf",
    position=10,
    settings=TfIdfSettings,
    stage=Recipe(summary="Weigh terms by document frequency", revision=1, inputs=("corpus",)),
    load=_load,
    card="Compares shared words, and counts rare ones more.",
    measures=("tfidf",),
)
