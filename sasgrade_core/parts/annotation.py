"""The part ``annotation``: how texts are prepared for the aligner, and how their words are related."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import Field

from sasgrade_core.answers.answer import Answer
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.parts import lexicon, lsa
from sasgrade_core.parts.kind import Extra, PartKind, Recipe
from sasgrade_core.places import Source
from sasgrade_core.records import Record
from sasgrade_core.text.annotation import Annotator

if TYPE_CHECKING:
    from sasgrade_core.paraphrase.relations import Relations
    from sasgrade_core.parts.toolkit import Toolkit


class AnnotationSettings(Record):
    repair_spelling: bool = True
    replace_entities: bool = False
    """Whether names and dates give way to their kind."""
    spacy: str | None = Field(None, pattern=r"^\w+$")
    """A spaCy model, which is copied into the bundle."""
    spacy_folder: Source | None = None
    thesaurus: Source | None = None
    """One set of synonyms a line, split by semicolons."""


@dataclass(frozen=True)
class Annotation:
    annotator: Annotator
    relations: Relations

    def read(self, answers: Iterable[Answer]) -> list[Reading]:
        return [Reading.of(answer, self.annotator) for answer in answers]


def _load(toolkit: Toolkit) -> Annotation:
    from sasgrade_core.paraphrase.relations import Relations

    stored, word_vectors, wordnet = toolkit.stored("annotation"), toolkit.find(lsa.PART), toolkit.find(lexicon.PART)
    corpus = word_vectors.vocabulary if word_vectors else None
    annotator = Annotator(stored, toolkit.analyzer, corpus, wordnet.knows if wordnet else lambda _: False)
    return Annotation(annotator, Relations(toolkit.analyzer, stored, word_vectors, wordnet))


def _packages(settings: AnnotationSettings) -> tuple[str, ...]:
    """An installed spaCy model is a package of its own. One in a folder counts by its checksum."""
    if settings.spacy_folder:
        return ("spacy",)
    return ("spacy", settings.spacy) if settings.spacy else ()


PART = PartKind(
    name="annotation",
    position=60,
    settings=AnnotationSettings,
    stage=Recipe(summary="Set up preprocessing", revision=1, uses=("language",)),
    load=_load,
    card="Repairs spelling, and finds lemmas, chunks and names.",
    extra=Extra("spacy", ("spacy",)),
    packages=_packages,
    is_inherited=False,
)
