"""Fits the shipped weights on openly licensed answers, for each choice of networks, and writes ``weights.json``."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.special import expit

from benchmarks.data import HERE
from benchmarks.quality import kept
from benchmarks.quality.courses import COURSES
from benchmarks.quality.training_cases import gaming_cases, hard_training_cases, key_point_traps, marked_key_points
from sasgrade_core.answers.answer import Answer, classes_of
from sasgrade_core.arrays import Array
from sasgrade_core.grading.claims import KeyPoints, Scheme, scheme_of
from sasgrade_core.grading.examiner import CERTAIN, EVIDENCE, by_claim
from sasgrade_core.grading.options import PARTIAL, RIGHT_OR_WRONG
from sasgrade_core.grading.standing import by_class, likeness_to_the_best
from sasgrade_core.grading.training.kernel import fit_kernel
from sasgrade_core.grading.training.logistic import fit_logistic
from sasgrade_core.grading.weights import KEY_POINTS, PARTIAL_CREDIT, Regression, Weights, term
from sasgrade_core.judges.protocol import Findings

WEIGHTS_FILE = HERE.parent / "sasgrade_core/grading/weights.json"
CHOICES_OF_NETWORKS = (("encoder", "entailment"), ("entailment",), ("encoder",), ())
INPUTS = {
    "words": ("stems_recall", "letters_recall", "bigram_recall", "reference_tokens", "answer_length", "length_ratio"),
    "encoder": ("likeness_sentence", "likeness_recall", "likeness_precision"),
    "entailment": ("entailment", "entailment_mean", "entailment_strongest", "entailment_contradiction"),
}
OF_KEY_POINTS = {
    "words": ("point_words", "point_own_words", "point_lead_in_words", "whole_length"),
    "encoder": ("point_recall", "point_precision", "point_lead"),
    "entailment": ("entailment", "entailment_mean", "point_given_away"),
}
CHECKS = {
    "words": {
        **{"exact": 9, "says_nothing": -9, "copied": -5, "hedged": -3},
        # A difference mostly undoes the likeness around it. Where there is none, other right values may exist.
        **{"exact_contradicted": -1, "exact_contradicted*letters_recall": -4},
        **dict.fromkeys(("evasive", "gibberish", "negated", "differs*close", "excerpt"), -1),
        # The closer a copy is, the more surely its one negation turns the reference round.
        "negated*bigram_recall*bigram_recall": -5,
        "reworded": 0,  # Likeness says little of a term in other words, which may be a synonym or a mistake.
    },
    "entailment": {
        "close*entailment": 1,
        **dict.fromkeys(
            ("entailment_denied", "entailment_contradicted*close", "entailment_contradicted*close*letters_recall"), -1
        ),
        **dict.fromkeys(("evasive*unsupported", "excerpt*unsupported"), -1),
    },
}
"""What is believed of each beforehand. Where no answer speaks against a sign, only that sets its size."""
FREEDOM = 2.0
"""Of a standardised weight, where the answers together count as one. Little carries over to another course."""
FREEDOM_OF_CHECKS = 1.0
WEIGHT_OF_A_CASE = 1.0
LENIENCY_KEPT = 0.5
"""So few courses cannot show how much of their leniency comes from partial marks."""


@dataclass(frozen=True)
class Examined:
    findings: Findings
    shares: Array
    classes: list[Array]

    @property
    def is_partial(self) -> bool:
        return bool(np.any(self.shares % 1))

    def values(self, is_partial: bool) -> dict[str, Array]:
        return self.findings.values | {PARTIAL_CREDIT: np.full(len(self.shares), float(is_partial))}

    def in_classes(self, alone: Regression) -> dict[str, Array]:
        values = self.values(self.is_partial)
        scores = expit(alone.log_odds(values))
        return values | by_class(self.classes, lambda rows: likeness_to_the_best(self.findings[rows], scores[rows]))


def examined(answers: Sequence[Answer], networks: tuple[str, ...]) -> Examined:
    """With a row for each claim. Only the passages of key points depend on which other judges there are."""
    classes: dict[Scheme, list[Answer]] = defaultdict(list)
    for answer in answers:
        classes[scheme_of(answer)].append(answer)
    has_key_points = isinstance(next(iter(classes)), KeyPoints)
    found = kept.examiner("en", networks if has_key_points else kept.NETWORKS).findings(classes)
    findings, sizes = Findings.joined(list(found.values())), [len(of_class) for of_class in found.values()]
    shares = [
        scheme.marks(answer) if has_key_points else np.array([answer.share])
        for scheme in classes
        for answer in classes[scheme]
    ]
    views = {name: view for name, view in findings.views.items() if name != "encoder" or name in networks}
    rows = np.split(np.arange(len(findings)), np.cumsum(sizes)[:-1])
    return Examined(replace(findings, views=views), np.concatenate(shares), rows)


def named(by_judge: Mapping[str, Iterable[str]], networks: Sequence[str]) -> list[str]:
    return [name for judge in ("words", *networks) for name in by_judge.get(judge, ())]


def weights_of_rows(courses: Sequence[Examined]) -> Array:
    """Each course weighs as the square root of its size. The mean is 1."""
    sizes = np.array([len(course.shares) for course in courses])
    return np.asarray((sizes**-0.5).repeat(sizes) * sizes.sum() / np.sqrt(sizes).sum())


def fit_formula(courses: Sequence[Examined], values: Sequence[Mapping[str, Array]], names: list[str]) -> Regression:
    """Each course has a level of its own, so that it does not bend the other weights."""
    inputs = np.vstack([np.column_stack([of_course[name] for name in names]) for of_course in values])
    levels = np.eye(len(courses)).repeat([len(course.shares) for course in courses], axis=0)
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0)
    fitted = fit_logistic(
        np.hstack([(inputs - centre) / spread, levels]),
        np.concatenate([course.shares for course in courses]),
        deviations=np.array([FREEDOM] * len(names) + [10 * FREEDOM] * len(courses)),
        weights=weights_of_rows(courses) / len(inputs),
    )
    slopes, of_courses = fitted[: len(names)] / spread, fitted[len(names) :]
    is_partial = np.array([course.is_partial for course in courses])
    strict, lenient = of_courses[~is_partial].mean(), of_courses[is_partial].mean()
    weights = dict(zip(names, slopes, strict=True)) | {PARTIAL_CREDIT: LENIENCY_KEPT * (lenient - strict)}
    return rounded(strict - slopes @ centre, weights)


def rounded(intercept: float, weights: Mapping[str, float]) -> Regression:
    return Regression(intercept=round(intercept, 4), weights={name: round(weights[name], 4) for name in weights})


def own_level(course: Examined, log_odds: Array) -> Array:
    level = fit_logistic(np.ones((len(log_odds), 1)), course.shares, deviations=np.array([10]), offsets=log_odds)
    return np.asarray(log_odds + level)


def refit_checks(
    checks: Regression, values: Mapping[str, Array], shares: Array, offsets: Array, weights: Array, deviation: float
) -> Regression:
    """Each weight moves as far as these answers bear out, and keeps its sign."""
    prior = np.array(list(checks.weights.values()))
    fitted = fit_logistic(
        np.column_stack([term(name, values) for name in checks.weights]),
        shares,
        deviations=np.full(len(prior), deviation),
        prior=prior,
        offsets=offsets,
        weights=weights,
        bounds=[(0 if weight > 0 else -np.inf, 0 if weight < 0 else np.inf) for weight in prior],
    )
    return Regression(weights=dict(zip(checks.weights, fitted.round(4).tolist(), strict=True)))


def fit_checks(
    courses: Sequence[Examined], first: Sequence[Array], cases: Examined, alone: Regression, networks: Sequence[str]
) -> Regression:
    """On the real answers, each course at its own level, and on the cases under either marking."""
    both = [alone.log_odds(cases.values(is_partial)) for is_partial in (False, True)]
    everything = Findings.joined([replace(part.findings, views={}) for part in (*courses, cases, cases)])
    prior = {name: weight for judge in ("words", *networks) for name, weight in CHECKS.get(judge, {}).items()}
    checks = refit_checks(
        Regression(weights=prior),
        everything.values,
        np.concatenate([part.shares for part in (*courses, cases, cases)]),
        offsets=np.concatenate([*map(own_level, courses, first), *both]),
        weights=np.append(weights_of_rows(courses), np.full(2 * len(cases.shares), WEIGHT_OF_A_CASE / 2)),
        deviation=FREEDOM_OF_CHECKS,
    )
    return Regression(weights={name: weight for name, weight in checks.weights.items() if abs(weight) > 0.01})


def uncertain(claims: Examined) -> tuple[dict[str, Array], Array]:
    rows = np.flatnonzero(np.isnan(claims.findings.values[CERTAIN]))
    return claims.findings[rows].values, claims.shares[rows]


def fit_key_points(checks: Regression, networks: tuple[str, ...]) -> tuple[Regression, Regression]:
    """The checks start from those of whole answers, and also learn from traps."""
    marked, names = marked_key_points(), named(OF_KEY_POINTS, networks)
    values, shares = uncertain(examined(marked, networks))
    inputs = np.column_stack([values[name] for name in names])
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0)
    intercept, *slopes = fit_logistic(
        np.column_stack([np.ones(len(shares)), (inputs - centre) / spread]),
        shares,
        deviations=np.array([10] + [0.5] * len(names)),
        bounds=[(-np.inf, np.inf), *((-np.inf, 0) if name == "point_given_away" else (0, np.inf) for name in names)],
    )
    formula = rounded(intercept - (slopes / spread) @ centre, dict(zip(names, slopes / spread, strict=True)))
    traps = [trap for question in classes_of(marked) for trap in key_point_traps(question)]
    values, shares = uncertain(examined(marked + traps, networks))
    # A list is no hedge where its entries make several points.
    prior = {name: weight for name, weight in checks.weights.items() if name != "hedged"}
    checks = Regression(weights=prior | {"borrowed": -1})
    return formula, refit_checks(checks, values, shares, formula.log_odds(values), np.ones(len(shares)), 1)


def fit_kernel_of_key_points(formula: Regression, checks: Regression, networks: tuple[str, ...]) -> dict[str, float]:
    """On the errors of the totals. Each rubric is worded in its own way, so these differ more between questions."""
    marked = marked_key_points()
    claims, wholes, scores, shares = examined(marked, networks), [], [], []
    for rows, members in zip(claims.classes, classes_of(marked).values(), strict=True):
        scheme, findings = scheme_of(marked[members[0]]), claims.findings[rows]
        credits = expit(formula.log_odds(findings.values) + checks.log_odds(findings.values))
        scores.append(scheme.share(credits.reshape(len(members), -1), is_partial=True))
        shares.append(scheme.share(claims.shares[rows].reshape(len(members), -1), is_partial=True))
        whole = by_claim(findings, scheme)[0]
        wholes.append(replace(whole, views={name: view for name, view in whole.views.items() if name != EVIDENCE}))
    classes = np.split(np.arange(len(marked)), np.cumsum(list(map(len, scores)))[:-1])
    estimated = np.concatenate(scores)
    kernel = fit_kernel(Findings.joined(wholes), estimated, np.concatenate(shares) - estimated, classes)
    return {name: round(weight, 5) for name, weight in kernel.items()}


def fit_kernels(courses: Sequence[Examined], scores: Sequence[Array]) -> dict[str, dict[str, float]]:
    """On the errors that are left once each course has its own straight line.

    One course is too little to learn from, so all give the proportions, and those of a marking give the size.
    """
    errors = [c.shares - np.polyval(np.polyfit(s, c.shares, 1), s) for c, s in zip(courses, scores, strict=True)]
    starts = np.cumsum([0, *map(len, errors)])
    proportions = fit_kernel(
        Findings.joined([course.findings for course in courses]),
        np.concatenate(scores),
        np.concatenate([erred / erred.std() for erred in errors]),
        [rows + start for course, start in zip(courses, starts, strict=False) for rows in course.classes],
    )
    variances, is_partial = np.array([erred.var() for erred in errors]), np.array([c.is_partial for c in courses])
    sizes = {RIGHT_OR_WRONG: variances[~is_partial].mean(), PARTIAL: variances[is_partial].mean()}
    return {marking: {name: round(p * size, 5) for name, p in proportions.items()} for marking, size in sizes.items()}


@cache
def fit(networks: tuple[str, ...] = kept.NETWORKS, left_out: str = "") -> Weights:
    courses = [examined(c.fitted.read(), networks) for c in COURSES if c.fitted and c.name != left_out]
    names = named(INPUTS, networks)
    alone = fit_formula(courses, [course.findings.values for course in courses], names)
    values = [course.in_classes(alone) for course in courses]
    in_class = fit_formula(courses, values, [*names, *(f"class_{view}" for view in courses[0].findings.views)])
    first = list(map(in_class.log_odds, values))
    cases = hard_training_cases() + (gaming_cases() if left_out != "SciEntsBank" else [])
    checks = fit_checks(courses, first, examined(cases, networks), alone, networks)
    key_point, key_point_checks = fit_key_points(checks, networks)
    scores = [expit(odds + checks.log_odds(of_course)) for odds, of_course in zip(first, values, strict=True)]
    dispersions = [
        np.mean((course.shares - estimated) ** 2) / np.mean(estimated * (1 - estimated))
        for course, estimated in zip(courses, scores, strict=True)
        if course.is_partial
    ]
    levels = [(own_level(course, odds) - odds)[0] for course, odds in zip(courses, first, strict=True)]
    kernels = fit_kernels(courses, scores)
    # The key points are model-labelled, so only people's grades can show how much a total slips.
    of_key_points = fit_kernel_of_key_points(key_point, key_point_checks, networks) | {
        "noise": kernels[PARTIAL]["noise"]
    }
    return Weights(
        judges=(*kept.WITHOUT_NETWORKS, *networks),
        alone=alone,
        in_class=in_class,
        checks=checks,
        key_point=key_point,
        key_point_checks=key_point_checks,
        kernels=kernels | {KEY_POINTS: of_key_points},
        level_deviation=round(float(np.sqrt(np.mean(np.square(levels)))), 3),
        dispersion=round(float(np.mean(dispersions)), 3),
    )


def main() -> None:
    fitted = [fit(networks).model_dump() for networks in CHOICES_OF_NETWORKS]
    WEIGHTS_FILE.write_text(json.dumps(fitted, indent=1) + "\n")
