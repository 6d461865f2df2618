"""``inspect``."""

import json
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from typer import Option

from sasgrade_core.answers.columns import Columns
from sasgrade_core.cli.options import AsJson, ColumnNames, Encoding, Ref, RegistryUrl
from sasgrade_core.cli.terminal import print_table, printable
from sasgrade_core.errors import InputError
from sasgrade_core.grading.model import Model
from sasgrade_core.measures.esa import titles_of
from sasgrade_core.parts import esa, lsa
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.reports.coverage import Coverage, topics_of
from sasgrade_core.storage import Location
from sasgrade_core.text.analyzer import words_in
from sasgrade_core.text.folding import fold
from sasgrade_core.text.vocabulary import Vocabulary

_MOST_TITLES = 200_000


def inspect(
    ref: Ref,
    term: Annotated[str | None, Option(metavar="WORD", help="List the nearest words in LSA.")] = None,
    text: Annotated[str | None, Option("--text", metavar="TEXT", help="List its top ESA concepts.")] = None,
    course: Annotated[
        str | None, Option(metavar="QUESTIONS", help="Say which of these questions' words the corpus knows.")
    ] = None,
    top: Annotated[int, Option(min=1, max=1000, help="How many to list.")] = 10,
    column: ColumnNames = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
    registry: RegistryUrl = None,
) -> None:
    """Look inside a model's corpus."""
    if not (term or text or course):
        raise InputError("Say what to look at, with --term, --text or --course.")
    model, found = Model(open_bundle(ref, registry)), dict[str, Any]()
    needed = {
        "--term": ["lsa"] * bool(term),
        "--text": ["esa"] * bool(text),
        "--course": ["lsa", "esa", "tfidf"] * bool(course),
    }
    for flag, parts in needed.items():
        if parts and set(parts).isdisjoint(model.manifest.parts):
            raise InputError(
                f"{flag} needs a model that was built with [{parts[0]}], and {model.manifest.label} was not."
            )
    if term:
        found["nearest"] = _nearest(model, term, top)
    if text:
        found["concepts"] = model.toolkit.get(esa.PART).concepts(text, top)
    if course:
        part = next(name for name in needed["--course"] if name in model.manifest.parts)
        topics = topics_of(Location.of(course), model.analyzer, Columns.parse(column, encoding))
        found["coverage"] = Coverage.of(topics, Vocabulary(model.bundle.part(part).arrays["terms"]))
    if as_json:
        print(json.dumps(found, default=Coverage.model_dump))
        return
    if term:
        print_table(("word", "cosine"), ((word, f"{cosine:.2f}") for word, cosine in found["nearest"].items()))
    if text:
        print_table(("concept",), zip(found["concepts"]))
    if course:
        print(printable("\n".join(found["coverage"].lines())))


def _nearest(model: Model, word: str, count: int) -> dict[str, float]:
    space, own = model.toolkit.get(lsa.PART), model.analyzer.terms(word)
    vector = space.word_vectors(own).sum(axis=0)
    if not vector.any():
        raise InputError(f"The corpus of {model.manifest.label} does not have '{word}', or too seldom.")
    cosines = space.vectors @ (vector / np.linalg.norm(vector))
    ranked = {space.vocabulary.terms[at].decode(): at for at in np.argsort(-cosines, kind="stable")[: count + len(own)]}
    terms = [term for term in ranked if term not in own][:count]
    return {
        word: round(float(cosines[ranked[term]]), 4) for term, word in zip(terms, _words_for(model, terms), strict=True)
    }


def _words_for(model: Model, terms: Sequence[str]) -> list[str]:
    """A corpus keeps only stems. So each gives way to its commonest word in the dictionary, or else in a title."""
    from spellchecker import SpellChecker

    analyzer, words = model.analyzer, []
    if language := analyzer.grammar.dictionary:
        words = sorted(
            counts := SpellChecker(language=language).word_frequency.dictionary, key=lambda word: -counts[word]
        )
    if "esa" in model.manifest.parts:
        arrays = model.bundle.part("esa").arrays
        titles = titles_of(arrays, range(min(len(arrays["title_offsets"]) - 1, _MOST_TITLES)))
        words += words_in(" ".join(titles).lower())
    starts = {term[:2] for term in terms}
    by_stem = {analyzer.stem(fold(word)): word for word in reversed(words) if fold(word[:2])[:2] in starts}
    return [by_stem.get(term, term) for term in terms]
