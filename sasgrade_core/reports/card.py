"""The model card that every version carries."""

import json
import re
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from sasgrade_core.answers.answer import MAX_ANSWER_CHARACTERS
from sasgrade_core.bundles.manifest import Manifest, of_part
from sasgrade_core.parts.table import PARTS
from sasgrade_core.parts.toolkit import text_rules_of
from sasgrade_core.records import flattened
from sasgrade_core.reports.figure_meanings import AGREEMENT, NEW_COURSES, explained
from sasgrade_core.reports.page import render
from sasgrade_core.reports.training_data import TrainingData
from sasgrade_core.text.any_language import language_or_english
from sasgrade_core.text.language import ENGLISH

_METRICS = ("pearson", "spearman", "rmse", "kappa")


def is_non_commercial(licence: str) -> bool:
    return bool(re.search(r"\bNC\b|non-?commercial", licence, re.IGNORECASE))


def card_page(manifest: Manifest) -> str:
    return render("card.html", manifest=manifest, card=card_data(manifest))


def card_data(manifest: Manifest) -> dict[str, object]:
    lineage, metrics = manifest.lineage, manifest.metrics
    origin = lineage.model_dump(include={"base", "dump_date", "dump_checksums", "packages"}, exclude_none=True)
    code, language = manifest.analyzer.language, language_or_english(manifest.analyzer.language)
    scorer = "grader" if "grader" in manifest.parts else "combined"
    of_scorer = metrics.get(scorer, {})
    return {
        "language": language.name if language.code == code else code,
        "lacks": _lacks(manifest),
        "has": set(manifest.parts),
        "data": TrainingData.of(manifest),
        "scorer": scorer,
        "held_out": int(of_scorer.get("n") or 0),
        "figures": explained(AGREEMENT, of_scorer),
        "new_courses": _on_new_courses(manifest),
        "pearson": {measure: figures.get("pearson") or 0 for measure, figures in metrics.items()},
        "quality_headers": ("measure", "answers", *(AGREEMENT[key].name for key in _METRICS)),
        "quality": [(name, int(row.get("n") or 0), *map(row.get, _METRICS)) for name, row in metrics.items()],
        "longest_answer": MAX_ANSWER_CHARACTERS,
        "licences": [(text, is_non_commercial(text)) for text in manifest.licences],
        "is_non_commercial": any(map(is_non_commercial, manifest.licences)),
        "parts": {name: kind.card for name, kind in PARTS.items() if name in manifest.parts},
        "counts": [(step, described(counts)) for step, counts in lineage.counts.items()],
        "lineage": flattened(origin).items(),
        "settings": [(key, str(value)) for key, value in flattened(lineage.profile).items()],
    }


def _on_new_courses(manifest: Manifest) -> dict[str, Any]:
    """The figures of the shipped weights that come nearest to this model: in its language if any, with its networks."""
    measured = json.loads((files("sasgrade_core.reports") / "new_courses.json").read_text("utf-8"))
    parts = {*manifest.parts, *(file.partition(".")[0] for file in of_part(manifest.files, "entailment"))}
    languages = (manifest.analyzer.language, ENGLISH)
    nearest = (row for code in languages for row in measured if row["language"] == code and parts >= {*row["parts"]})
    row: dict[str, Any] = next(nearest)
    return row | {"language": language_or_english(row["language"]).name, "figures": explained(NEW_COURSES, row)}


def _lacks(manifest: Manifest) -> list[str]:
    """What the model does without, because there is none for its language."""
    rules = text_rules_of(manifest)
    is_there = {
        "a stemmer or lemmas, so each form of a word counts as another word": rules.terms.stemmer
        or rules.terms.lemmatizer,
        "stop words, so every word counts": rules.terms.stop_words,
        "a tagger, so it sees no word classes or phrases": rules.grammar.tagger,
        "a dictionary, so it repairs no spelling and spots no gibberish": rules.grammar.dictionary,
        "a WordNet": rules.language == ENGLISH,
        "number words, so it compares only digits exactly": rules.values.numbers,
        "a list of negations": rules.meaning.negators,
        "the small words by which it could tell a list of options or an excuse": rules.meaning.first_person,
    }
    return [name for name, there in is_there.items() if not there]


def described(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())
