"""The part ``lsa``."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import Field

from sasgrade_core.measures.settings import CorpusModelSettings
from sasgrade_core.parts.kind import PartKind, Recipe
from sasgrade_core.records import Positive

if TYPE_CHECKING:
    from sasgrade_core.measures.lsa import Lsa
    from sasgrade_core.parts.toolkit import Toolkit


class LsaSettings(CorpusModelSettings):
    max_terms: Positive = 100_000
    rank: Positive = 300
    passes: Positive = 4
    """How often the SVD reads the matrix."""
    idf_power: float = Field(0, ge=0)
    """A word's unit vector is weighted by its idf to this power."""


def _load(toolkit: Toolkit) -> Lsa:
    from sasgrade_core.measures.lsa import Lsa

    return Lsa(toolkit.stored("lsa"), toolkit.analyzer)


PART: PartKind[LsaSettings, Lsa] = PartKind(
    name="lsa",
    position=20,
    settings=LsaSettings,
    stage=Recipe(
        summary="Factor the term-document matrix", revision=1, inputs=("terms", "corpus"), uses=("seed",), spark=True
    ),
    load=_load,
    card="Relates words that occur in the same documents, by latent semantic analysis.",
    measures=("lsa",),
    combined_weights={"lsa": 1},
)
