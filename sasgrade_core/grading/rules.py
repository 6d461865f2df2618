"""The word lists, weights and thresholds that shape a grade. A bundle records them, and is applied by its own.

So a change to a value here, or to a language's file, reaches only bundles that are built afterwards. A new field needs
a default under which older bundles score as they did.
"""

from __future__ import annotations

import tomllib
from collections.abc import Collection
from importlib.resources import files
from typing import Any

from pydantic import Field, ValidationError

from sasgrade_core.answers.answer import CORRECT_ABOVE
from sasgrade_core.bundles.manifest import Manifest
from sasgrade_core.errors import InputError
from sasgrade_core.grading.part_table import PARTS
from sasgrade_core.grading.ready_weights import ReadyWeights, shipped
from sasgrade_core.grading.rubrics.weights import RubricRules, shipped_rules
from sasgrade_core.records import Record
from sasgrade_core.text.any_language import language_of
from sasgrade_core.text.language import TextRules
from sasgrade_core.version import SASGRADE_VERSION

REVISION = 2
"""Of the scoring code. A change that moves scores raises it, and applies only where ``Rules.revision`` is as high."""


class GamingRules(Record):
    """Shares are of a text's distinct content stems, unless they say otherwise."""

    copied_of_question: float
    """A copy holds at least this share of the question, ..."""
    copied_new: float
    """... and at most this share of it is new."""
    heap_stems: int
    """A heap of keywords has at least this many stems, ..."""
    heap_content: float
    """... more than this share of its words are content words, ..."""
    heap_in_reference: float
    """... and less than this share of it is in the reference."""
    negated_of_reference: float
    """A negated reference holds at least this share of the reference, ..."""
    negated_of_answer: float
    """... which makes up at least this share of it."""


class MeaningRules(Record):
    """When the checks overrule the fitted model. Chances are those of the inference model."""

    supports: float
    """From this chance of entailment on, a claim counts as supported."""
    surely_supports: float
    """With every claim above this, and no sign against it, an answer is accepted."""
    lacks_support: float
    contradicts: float
    """From this chance of contradiction on, an answer that is brief or nearly a copy is rejected."""
    may_contradict: float
    """From this one on, any answer is flagged, ..."""
    surely_contradicts: float
    """... and from this one on, rejected. The model often takes a long paraphrase for a contradiction."""
    rejected_at_most: float
    """The highest score of an answer that a check rejects."""
    accepted_at_least: float
    longest_excuse: int
    """In words."""


class CourseRules(Record):
    """How the grades of a course are learnt from, and what holds without them."""

    level_variance: float
    slope_variance: float
    """How far courses are expected to lie from the grader, in level and in strictness."""
    least_grades: int
    """So many distinct graded answers calibrate a course."""
    advised_grades: int
    """So many are asked for, since some will be blank or repeated."""
    varied_share: float
    varied_count: int
    """Grades are varied if more than this share, or at least this count, differ from the most common one."""
    review_share: float
    """Of an uncalibrated class, up to this share is for review, flags included, ..."""
    least_priority: float
    """... but no answer with a lower priority than this."""
    doubtful_priority: float
    """Outside a class, an uncalibrated answer is for review from this priority on."""


class GradingRules(Record):
    combined_weights: dict[str, float]
    accept_above: float
    min_class: int
    """With fewer answers to a question, each is graded alone."""
    max_graded: int
    """At most this many graded answers of a question are used. Time grows with the cube of it."""
    least_expected_error: float
    gaming: GamingRules
    meaning: MeaningRules | None = None
    course: CourseRules | None = None
    ready: list[ReadyWeights] = Field(default_factory=list)
    rubric: RubricRules | None = None
    """Revision 1 has none of these four."""


class Rules(Record):
    revision: int
    text: TextRules
    grading: GradingRules

    @classmethod
    def today(cls, language: str, parts: Collection[str]) -> Rules:
        """For a new bundle with these parts."""
        grading = GradingRules(
            combined_weights={
                measure: weight for name in parts for measure, weight in PARTS[name].combined_weights.items()
            },
            accept_above=CORRECT_ABOVE,
            min_class=8,
            max_graded=1000,
            least_expected_error=0.02,
            gaming=GamingRules(
                copied_of_question=0.8,
                copied_new=0.1,
                heap_stems=6,
                heap_content=0.9,
                heap_in_reference=0.7,
                negated_of_reference=0.7,
                negated_of_answer=0.5,
            ),
            meaning=MeaningRules(
                supports=0.5,
                surely_supports=0.9,
                lacks_support=0.1,
                contradicts=0.5,
                may_contradict=0.99,
                surely_contradicts=0.998,
                rejected_at_most=0.49,
                accepted_at_least=0.6,
                longest_excuse=8,
            ),
            course=CourseRules(
                level_variance=0.25,
                slope_variance=1,
                least_grades=20,
                advised_grades=30,
                varied_share=0.1,
                varied_count=10,
                review_share=0.3,
                least_priority=0.25,
                doubtful_priority=0.65,
            ),
            ready=shipped(),
            rubric=shipped_rules(),
        )
        return cls(revision=REVISION, text=language_of(language).text_rules(), grading=grading)

    @classmethod
    def of(cls, manifest: Manifest) -> Rules:
        recorded = manifest.rules or _format_1_rules().get(manifest.analyzer.language)
        try:
            rules = cls.model_validate(recorded)
        except ValidationError:
            rules = None
        if rules is None or rules.revision > REVISION:
            raise InputError(
                f"{manifest.label} is graded by rules that sasgrade {SASGRADE_VERSION} does not know. Upgrade sasgrade."
            )
        return rules


def _format_1_rules() -> dict[str, Any]:
    """By language, what every bundle of format 1 was built with. This file must never change."""
    rules: dict[str, Any] = tomllib.loads((files("sasgrade_core.grading") / "format_1_rules.toml").read_text("utf-8"))
    return {code: {**rules["shared"], "text": text} for code, text in rules["text"].items()}
