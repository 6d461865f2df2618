"""A bundle with its measures and its grader loaded on demand."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from importlib.metadata import version
from typing import TYPE_CHECKING

import numpy as np

from sasgrade_core.answers.answer import Answer, Question
from sasgrade_core.answers.identity import identities
from sasgrade_core.answers.near_copies import are_near_copies
from sasgrade_core.arrays import Array, offsets_of
from sasgrade_core.bundles.bundle import Bundle
from sasgrade_core.bundles.manifest import Manifest, Probe, of_part
from sasgrade_core.errors import InputError, choices
from sasgrade_core.grading.result import GRADER
from sasgrade_core.grading.weights import release
from sasgrade_core.judges.exact.judge import compare
from sasgrade_core.judges.exact.sameness import is_same
from sasgrade_core.measures.combined import COMBINED
from sasgrade_core.measures.feedback import with_feedback
from sasgrade_core.measures.networks import EIGHT_BITS
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.parts import aligner, entailment, grader
from sasgrade_core.parts.kind import TEXT_LIBRARIES
from sasgrade_core.parts.table import PARTS
from sasgrade_core.parts.toolkit import Toolkit, text_rules_of
from sasgrade_core.progress import counting
from sasgrade_core.records import digest
from sasgrade_core.text.analyzer import WORD
from sasgrade_core.text.any_language import LIBRARIES
from sasgrade_core.text.language import TextRules
from sasgrade_core.version import SASGRADE_VERSION
from sasgrade_core.workloads import CHARACTERS_AT_ONCE, batches

if TYPE_CHECKING:
    from sasgrade_core.grading.grader import Grader

_PAIRS_AT_ONCE = 512
_CHARACTERS_AT_ONCE = 2 * CHARACTERS_AT_ONCE
_PROBE_TOLERANCE, _PROBE_TOLERANCE_IN_EIGHT_BITS = 2e-3, 0.15
"""In 8 bits, a last digit that differs between processors decides how a value is rounded."""


class Model:
    def __init__(self, bundle: Bundle, *, shares_parts: bool = False) -> None:
        """With ``shares_parts``, what it has from a base is held in memory once, for all models that have it."""
        self.bundle = bundle
        self.manifest = bundle.manifest
        if unknown := set(self.manifest.parts) - PARTS.keys():
            raise InputError(f"{self.manifest.label} has the part '{min(unknown)}', which is new. Upgrade sasgrade.")
        rules = text_rules_of(self.manifest)
        keys = _keys_of_inherited_parts(self.manifest, rules) if shares_parts else None
        self.toolkit = Toolkit(self.manifest.parts, bundle.part, rules, keys)
        self.analyzer = self.toolkit.analyzer
        self.measures = self.toolkit.measures

    @cached_property
    def grader(self) -> Grader:
        from sasgrade_core.grading.grader import Grader  # A measure does without its slow imports.

        return Grader(self.toolkit, self.toolkit.get(grader.PART), self.manifest.label)

    @classmethod
    def checked(cls, bundle: Bundle) -> Model:
        """The model, with its probes rescored if sasgrade or a text library is not the one that built it."""
        model = cls(bundle)
        if changed := model._changed_packages():
            for name in model.measures if "sasgrade" in changed else model.scorers:
                with suppress(ModuleNotFoundError):  # Its extra is not installed, so it cannot score either.
                    model.check_probes([name])
        return model

    def similarity(self, answers: Sequence[Answer], name: str, feedback: int = 0) -> Array:
        """Each answer's similarity to the nearest of its references, with feedback from so many best answers."""
        if name not in self.measures:
            raise InputError(f"{self.manifest.label} has no measure '{name}'. {choices(name, self.measures)}")
        if feedback < 0:
            raise InputError(f"feedback is {feedback}. It is a number of answers, so give 0 or more.")
        scores = self._similarity(name, answers, [""] * len(answers))
        if feedback:
            scores = with_feedback(answers, scores, feedback, partial(self._similarity, name))
        return scores.round(6)

    def _similarity(self, name: str, answers: Sequence[Answer], additions: Sequence[str]) -> Array:
        if not answers:
            return np.zeros(0)
        plain = self.analyzer.plain
        clean = cache(plain)
        extended = cache(lambda reference, addition: plain(f"{reference}\n{addition}" if addition else reference))
        demote = self.manifest.scoring.demote_question
        pairs = [
            Pair(plain(answer.text), extended(reference, addition), clean(answer.question.prompt) if demote else "")
            for answer, addition in zip(answers, additions, strict=True)
            for reference in answer.question.references
        ]
        by_size = batches(
            pairs, lambda pair: len(pair.answer) + len(pair.reference), _CHARACTERS_AT_ONCE, _PAIRS_AT_ONCE
        )
        scores = np.concatenate(
            [self.toolkit.similarity(name, batch) for batch in counting(by_size, len(pairs), "pairs", len)]
        )
        scores = np.maximum(scores, [self._has_the_signs(pair) for pair in pairs])
        return np.maximum.reduceat(scores, offsets_of([len(answer.question.references) for answer in answers])[:-1])

    def _has_the_signs(self, pair: Pair) -> bool:
        """A reference without a word, such as "==" or an emoji, gives the measures nothing to compare."""
        compared = None if WORD.search(pair.reference) else compare(self.toolkit, *pair)
        return compared is not None and is_same(compared)

    @property
    def default_measure(self) -> str:
        return GRADER if GRADER in self.manifest.parts else COMBINED

    @property
    def scorers(self) -> list[str]:
        """The measures, and the grader if there is one."""
        return [*self.measures, GRADER] if self.toolkit.has(grader.PART) else self.measures

    def learns_from_grades(self, name: str) -> bool:
        """Whether this scorer's scores rest on the training answers."""
        if name == COMBINED:
            return not self.toolkit.grade_free_measures
        return name not in self.toolkit.grade_free_measures

    def scores(self, answers: Sequence[Answer], name: str) -> Array:
        """By a measure or by the grader."""
        if name == GRADER:
            return np.array([grade.score for grade in self.grader.grade(answers)])
        return self.similarity(answers, name)

    def trained_on(self, answers: Sequence[Answer]) -> Array:
        """Whether each answer is one of the training rows."""
        if not self.toolkit.has(aligner.PART):
            return np.zeros(len(answers), bool)
        return np.isin(identities(answers), self.bundle.part("aligner").arrays["training_rows"])

    def has_seen(self, answers: Sequence[Answer]) -> Array:
        """Or a near copy of it. Bundles before format 3 know only the very rows."""
        arrays = self.bundle.part("aligner").arrays if self.toolkit.has(aligner.PART) else {}
        near = are_near_copies(answers, arrays["near_copies"]) if "near_copies" in arrays else False
        return np.asarray(self.trained_on(answers) | near)

    def probe(self, answer: str, reference: str, names: Sequence[str] = ()) -> Probe:
        """With these scorers, or with all."""
        asked = [Answer(answer, Question((reference,)))]
        scores = {name: float(self.scores(asked, name)[0]) for name in names or self.scorers}
        return Probe(answer=answer, reference=reference, scores=scores)

    def check_probes(self, names: Sequence[str] = ()) -> None:
        """The grader's rules are those of this release, so under another its probes may move."""
        is_of_this_release = release().items() <= self.manifest.lineage.packages.items()
        for built in self.manifest.probes:
            for name, score in self.probe(built.answer, built.reference, names).scores.items():
                if name == GRADER and not is_of_this_release:
                    continue
                if abs(score - built.scores.get(name, score)) > self._probe_tolerance(name):
                    pins = " ".join(f"{package}=={pin}" for package, pin in self._changed_packages().items())
                    remedy = f"Install {pins}, or build the model again." if pins else "Build the model again."
                    raise InputError(
                        f"{self.manifest.label} scores a probe {score:.4f} with {name} here, but "
                        f"{built.scores[name]:.4f} when it was built. {remedy}"
                    )

    def _probe_tolerance(self, name: str) -> float:
        rests_on_inference = self.toolkit.has(entailment.PART) and name in ("entailment", COMBINED, GRADER)
        is_rounded = rests_on_inference and self.bundle.part("entailment").settings.get(EIGHT_BITS)
        return _PROBE_TOLERANCE_IN_EIGHT_BITS if is_rounded else _PROBE_TOLERANCE

    def _changed_packages(self) -> dict[str, str]:
        """The version in the build of each package that shapes scores and is another one here."""
        here = {"sasgrade": SASGRADE_VERSION} | {name: version(name) for name in (*TEXT_LIBRARIES, *LIBRARIES)}
        built_with = self.manifest.lineage.packages
        return {name: built_with[name] for name in here if built_with.get(name, here[name]) != here[name]}


def _keys_of_inherited_parts(manifest: Manifest, rules: TextRules) -> dict[str, str]:
    of_text = rules.model_dump(mode="json")
    return {
        name: digest([name, of_text, {path: file.sha256 for path, file in of_part(manifest.files, name).items()}])
        for name in manifest.parts
        if PARTS[name].is_inherited
    }
