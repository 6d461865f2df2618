"""The part ``lexicon``: WordNet, and the eight measures on it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from sasgrade_core.arrays import Array
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.parts.kind import STEMMER, PartKind, Recipe
from sasgrade_core.places import PinnedSource, Source
from sasgrade_core.records import Record
from sasgrade_core.wordnet.lexicon import Lexicon

if TYPE_CHECKING:
    from sasgrade_core.parts.toolkit import Toolkit


class LexiconSettings(Record):
    wordnet: PinnedSource = "https://wordnetcode.princeton.edu/3.0/WordNet-3.0.tar.gz"
    """A folder, an archive, or a URL with its checksum."""
    sha256: str = "640db279c949a88f61f851dd54ebbb22d003f8b90b85267042ef85a3781d3a52"
    information_content: Source | None = None
    """An ``ic-*.dat`` file. Without one, it is counted in ``corpus``."""
    corpus: str | None = Field(default_factory=lambda given: None if given.get("information_content") else "all")
    normalization: Literal["reference", "mean", "length"] = "reference"
    """Whose words' best matches are averaged: the reference's, each text's in turn, or both texts' together."""


def _similarities(toolkit: Toolkit, pairs: Sequence[Pair], names: Sequence[str]) -> dict[str, Array]:
    from sasgrade_core.measures.wordnet import WordNetMeasures

    return WordNetMeasures(toolkit.get(PART), toolkit.analyzer).similarities(pairs, names)


PART: PartKind[LexiconSettings, Lexicon] = PartKind(
    name="lexicon",
    position=40,
    settings=LexiconSettings,
    stage=Recipe(summary="Compile WordNet", revision=1, inputs=("corpus",), rules=("terms",), libraries=STEMMER),
    load=lambda toolkit: Lexicon(toolkit.stored("lexicon")),
    card="Relates words through WordNet's synonyms, hierarchy and definitions.",
    licence=lambda _: "WordNet 3.0: copyright 2006 by Princeton University, under the WordNet licence",
    measures=("path", "lch", "lesk", "wup", "resnik", "lin", "jcn", "hso"),
    similarities=_similarities,
    combined_weights={"hso": 3, "lin": 1, "jcn": 1},
    languages=("en",),
)
