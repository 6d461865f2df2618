"""The part ``variants``."""

from sasgrade_core.measures.variants import Variants
from sasgrade_core.parts.kind import PartKind, Recipe
from sasgrade_core.records import Record


class VariantsSettings(Record):
    pass


PART = PartKind(
    name="variants",
    position=45,
    settings=VariantsSettings,
    stage=Recipe(
        summary="Collect abbreviations and spelling variants", revision=1, inputs=("parse",), uses=("lexicon",)
    ),
    load=lambda toolkit: Variants(toolkit.stored("variants")),
    card="Knows abbreviations and spelling variants, from Wikipedia's redirects and from WordNet.",
)
