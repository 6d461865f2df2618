"""Fits the ready grader on openly licensed answers, and writes ``sasgrade_core/grading/ready_weights.json``.

It takes its networks from the model that it is given: ``ready``, or ``ready-de`` for the multilingual ones. Build that
before, and again afterwards.
"""

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from courses import OPENLY_LICENSED, OPENLY_LICENSED_OUTSIDE_ENGLISH, features_of
from data import HERE, model
from sasgrade_core.answers.answer import classes_of
from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part
from sasgrade_core.grading import neighbours
from sasgrade_core.grading.features import Features
from sasgrade_core.grading.grader import Grader
from sasgrade_core.grading.marking import PARTIAL, RIGHT_OR_WRONG
from sasgrade_core.grading.parts.grader import GraderSettings
from sasgrade_core.grading.ready import READY, chances, class_values, with_own_views
from sasgrade_core.grading.ready_weights import COVERAGES, Formula, ReadyWeights
from sasgrade_core.grading.rubrics.weights import PointWeights
from sasgrade_core.grading.rules import Rules
from sasgrade_core.grading.surface import PARTIAL_CREDIT
from sasgrade_core.grading.toolkit import Toolkit
from sasgrade_core.text.language import ENGLISH

Courses = Mapping[str, Features]

WEIGHTS_FILE = HERE.parent / "sasgrade_core/grading/ready_weights.json"
OF_WORDS = ("stems_recall", "letters_recall", "bigram_recall", "reference_tokens", "answer_length", "length_ratio")
OF_NETWORKS = {
    "encoder": ("encoder", "encoder_sentence", "encoder_recall", "encoder_precision"),
    "entailment": ("entailment", "entailment_mean", "entailment_strongest", "entailment_contradiction"),
}
CHOICES_OF_NETWORKS = (("encoder", "entailment"), ("entailment",), ("encoder",), ())
MARKINGS = (RIGHT_OR_WRONG, PARTIAL)
FREEDOM = 10.0
"""scikit-learn's C, for weights that sum to 1. So little carries over to another course that it must be this low."""
LEVEL_FREEDOM = 3.0
"""A course's own level is held less tightly, so that it does not bend the other weights."""
PARTIAL_SHARE = 0.5
"""One course alone cannot show how much of its leniency comes from partial marks, so only half of it is kept."""
CLASS_SAMPLE = 60


def shares_of(course: Features) -> Array:
    return np.array([answer.share for answer in course.answers], float)


def marking_of(course: Features) -> str:
    """SAF gives partial marks on a scale of 0 to 1."""
    return RIGHT_OR_WRONG if set(shares_of(course)) <= {0, 1} else PARTIAL


def with_true_marking(course: Features) -> Features:
    return course.adding({PARTIAL_CREDIT: np.full(len(course), float(marking_of(course) == PARTIAL))})


def fit_formula(courses: Sequence[Features], names: Sequence[str]) -> Formula:
    """Each course has a level of its own, and weighs as the square root of its size."""
    sizes = np.array([len(course) for course in courses])
    values, shares = np.vstack([one.matrix(names) for one in courses]), np.concatenate(list(map(shares_of, courses)))
    spread = values.std(axis=0)
    matrix = np.hstack([values / spread, LEVEL_FREEDOM * np.eye(len(courses)).repeat(sizes, axis=0)])
    weights = (sizes**-0.5).repeat(sizes) / np.sqrt(sizes).sum()
    # An answer with partial marks is partly a right one and partly a wrong one.
    labels = np.repeat([1, 0], len(shares))
    fitted = LogisticRegression(C=FREEDOM, max_iter=1000, tol=1e-7).fit(
        np.vstack([matrix, matrix]), labels, np.concatenate([weights * shares, weights * (1 - shares)])
    )
    slopes, levels = np.split(fitted.coef_[0], [len(names)])
    level = {marking: LEVEL_FREEDOM * levels[of_marking(courses, marking)].mean() for marking in MARKINGS}
    by_name = dict(zip(names, slopes / spread, strict=True))
    by_name[PARTIAL_CREDIT] = PARTIAL_SHARE * (level[PARTIAL] - level[RIGHT_OR_WRONG])
    return Formula(
        intercept=round(fitted.intercept_[0] + level[RIGHT_OR_WRONG], 4),
        weights={name: round(weight, 4) for name, weight in by_name.items()},
    )


def of_marking(courses: Sequence[Features], marking: str) -> list[int]:
    """The places of the courses that mark so or, if none does, of all."""
    return [at for at, course in enumerate(courses) if marking_of(course) == marking] or list(range(len(courses)))


def with_class_values(course: Features, alone: Formula) -> Features:
    scores = chances(alone, course.values)
    columns: dict[str, Array] = {}
    for rows in classes_of(course.answers).values():
        for name, values in class_values(course[rows], scores[rows]).items():
            columns.setdefault(name, np.zeros(len(course)))[rows] = values
    return course.adding(columns)


def fit_formulas(courses: Sequence[Features], networks: Mapping[str, str]) -> tuple[Formula, Formula]:
    names = [*OF_WORDS, *(name for part in networks for name in OF_NETWORKS[part])]
    alone = fit_formula(courses, names)
    in_classes = [with_class_values(course, alone) for course in courses]
    return alone, fit_formula(in_classes, [*names, *(f"class_{view}" for view in courses[0].views)])


def class_scores(course: Features, alone: Formula, in_class: Formula) -> Array:
    return chances(in_class, with_class_values(course, alone).values)


def fit_neighbours(courses: Sequence[Features], alone: Formula, in_class: Formula) -> dict[str, list[float]]:
    """On the errors that are left once each course has its own straight line.

    One course is too little to learn from, so all give the proportions, and those of a marking give the size.
    """
    rng, classes, variances = np.random.default_rng(0), [], []
    for course in courses:
        scores, shares = class_scores(course, alone, in_class), shares_of(course)
        errors = shares - np.polyval(np.polyfit(scores, shares, 1), scores)
        variances.append(errors.var())
        for members in classes_of(course.answers).values():
            rows = rng.permutation(members)[:CLASS_SAMPLE]
            kernels = neighbours.kernels(course[rows], scores[rows], course[rows], scores[rows])
            classes.append((kernels, errors[rows] / errors.std()))
    proportions = neighbours.fit_weights(classes)
    sizes = {marking: np.take(variances, of_marking(courses, marking)).mean() for marking in MARKINGS}
    return {marking: (proportions * size).round(5).tolist() for marking, size in sizes.items()}


def reach_when_left_out(course: Features, others: Sequence[Features], networks: Mapping[str, str]) -> Array:
    scores = class_scores(course, *fit_formulas(others, networks))
    if "entailment" in networks:  # Most checks rest on that model.
        scores = np.array([check.bounded(score) for check, score in zip(course.checks, scores, strict=True)])
    return np.quantile(np.abs(shares_of(course) - scores), COVERAGES)


def fit_ready(named: Courses, networks: Mapping[str, str]) -> ReadyWeights:
    """A marking's intervals are as wide as its worst course needs when it is left out."""
    courses = [with_true_marking(with_own_views(course, networks)) for course in named.values()]
    alone, in_class = fit_formulas(courses, networks)
    reaches = np.array(
        [reach_when_left_out(one, [other for other in courses if other is not one], networks) for one in courses]
    )
    return ReadyWeights(
        networks=dict(networks),
        alone=alone,
        in_class=in_class,
        neighbours=fit_neighbours(courses, alone, in_class),
        reach={name: reaches[of_marking(courses, name)].max(axis=0).round(3).tolist() for name in MARKINGS},
    )


def grader_with(weights: ReadyWeights) -> Grader:
    part = Part({READY: weights.model_dump(), **GraderSettings().model_dump()}, {})
    return Grader(part, Rules.today("en", []).grading)


def network_names(toolkit: Toolkit, parts: Sequence[str]) -> dict[str, str]:
    return {part: toolkit.stored(part).settings["name"] for part in parts}


def networks_to_fit(toolkit: Toolkit) -> list[dict[str, str]]:
    """The weights without a network serve every language, and are fitted in English."""
    choices = [parts for parts in CHOICES_OF_NETWORKS if parts or toolkit.analyzer.language == ENGLISH]
    return [network_names(toolkit, parts) for parts in choices]


def save_weights(file: Path, fitted: Sequence[ReadyWeights | PointWeights]) -> None:
    """Those of other networks stay. The best come first."""
    refitted = [one.networks for one in fitted]
    entries = [entry for entry in json.loads(file.read_text()) if entry["networks"] not in refitted]
    entries += [one.model_dump() for one in fitted]
    entries.sort(key=lambda entry: CHOICES_OF_NETWORKS.index(tuple(entry["networks"])))
    file.write_text(json.dumps(entries, indent=1) + "\n")


def with_half_the_leniency(weights: ReadyWeights) -> ReadyWeights:
    """SAF German marks more leniently still. With the usual share of that, too many wrong answers would pass."""

    def halved(formula: Formula) -> Formula:
        leniency = round(formula.weights[PARTIAL_CREDIT] / 2, 4)
        return Formula(intercept=formula.intercept, weights=formula.weights | {PARTIAL_CREDIT: leniency})

    return weights.model_copy(update={"alone": halved(weights.alone), "in_class": halved(weights.in_class)})


def main() -> None:
    toolkit = model(*sys.argv[1:] or ["ready"]).toolkit
    is_english = toolkit.analyzer.language == ENGLISH
    sources = OPENLY_LICENSED if is_english else OPENLY_LICENSED_OUTSIDE_ENGLISH
    courses = {name: features_of(toolkit, of_course) for name, of_course in sources.items()}
    fitted = [fit_ready(courses, networks) for networks in networks_to_fit(toolkit)]
    save_weights(WEIGHTS_FILE, fitted if is_english else list(map(with_half_the_leniency, fitted)))


if __name__ == "__main__":
    main()
