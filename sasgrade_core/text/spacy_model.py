"""Entities, chunks and dependency triples from a spaCy model, which is stored inside the bundle."""

from typing import NamedTuple

import numpy as np

from sasgrade_core.arrays import Array
from sasgrade_core.errors import InputError

_ENTITY_TAGS = {"PER": "PERSON", "PERSON": "PERSON", "ORG": "ORGANIZATION", "LOC": "LOCATION", "GPE": "LOCATION"}
_ENTITY_TAGS |= {"DATE": "DATE"}


class Parse(NamedTuple):
    entities: list[str]
    chunks: list[range]
    triples: list[tuple[int, str, int]]


def pack(name: str, language: str) -> tuple[str, dict[str, Array]]:
    """An installed model, or the one in a folder: its name and version, and its content as arrays of bytes."""
    import spacy

    try:
        model = spacy.load(name, exclude=["lemmatizer"])
    except OSError:
        raise InputError(f"spaCy has no model '{name}'. Install it, or name its folder.") from None
    if model.lang != language:
        raise InputError(f"The spaCy model '{name}' is for '{model.lang}', and the profile for '{language}'.")
    content = {"spacy_config": model.config.to_str().encode(), "spacy_weights": model.to_bytes()}
    label = f"{model.lang}_{model.meta['name']} {model.meta['version']}"
    return label, {key: np.frombuffer(value, np.uint8) for key, value in content.items()}


class SpacyModel:
    def __init__(self, config: Array, weights: Array) -> None:
        from spacy.util import load_config_from_str, load_model_from_config

        self._model = load_model_from_config(load_config_from_str(config.tobytes().decode()))
        self._model.from_bytes(weights.tobytes())

    def syntax(self, words: list[str]) -> Parse:
        from spacy.tokens import Doc

        parsed = self._model(Doc(self._model.vocab, words))
        return Parse(
            [_ENTITY_TAGS.get(token.ent_type_, "") for token in parsed],
            [range(chunk.start, chunk.end) for chunk in parsed.noun_chunks],
            [(token.head.i, token.dep_, token.i) for token in parsed if token.head.i != token.i],
        )
