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
from benchmarks.quality.adapter import LEARNT, left_out_with
from benchmarks.quality.courses import COURSES
from benchmarks.quality.training_cases import (
    gaming_cases,
    hard_training_cases,
    key_point_traps,
    marked_key_points,
    trivia_answers,
    wording_cases,
)
from sasgrade_core.answers.answer import Answer, classes_of, rubric_of
from sasgrade_core.arrays import Array
from sasgrade_core.grading.claims import KeyPoints, Scheme, scheme_of
from sasgrade_core.grading.examiner import CERTAIN, EVIDENCE, by_claim
from sasgrade_core.grading.options import PARTIAL, RIGHT_OR_WRONG
from sasgrade_core.grading.standing import by_class, likeness_to_the_best
from sasgrade_core.grading.training.kernel import fit_kernel
from sasgrade_core.grading.training.logistic import fit_logistic
from sasgrade_core.grading.weights import ESTIMATE, KEY_POINTS, PARTIAL_CREDIT, Regression, Weights, term
from sasgrade_core.judges.protocol import Findings

WEIGHTS_FILE = HERE.parent / "sasgrade_core/grading/weights.json"
CHOICES_OF_NETWORKS = (kept.NETWORKS, ("encoder", "entailment"), ("entailment",), ("encoder",), ())
INPUTS = {
    "words": ("stems_recall", "letters_recall", "bigram_recall", "reference_tokens", "answer_length", "length_ratio"),
    "encoder": ("likeness_sentence", "likeness_recall", "likeness_precision"),
    "entailment": ("entailment", "entailment_mean"),
    "adapter": ("adapter", "adapter_log_odds"),
}
OF_PARTS = {
    "tfidf": ("known_tfidf", "likeness_tfidf"),
    "lsa": ("known_lsa", "likeness_lsa", "lsa_recall"),
    "esa": ("known_esa", "likeness_esa"),
    "hso": ("", "hso", "path"),
    "direct_lexical_score": ("", "direct_lexical_score"),
}
"""By a finding that shows a part to be there: how far to lean on it, and its measures."""
BRIEF = ("brevity", "brevity*estimate", "brevity*adapter_log_odds")
"""Against a brief claim, shared words say little, and the adapter much."""
OF_KEY_POINTS = {
    "words": ("point_words", "point_own_words", "point_lead_in_words", "whole_length"),
    "encoder": ("point_recall", "point_precision", "point_lead"),
    "entailment": ("entailment", "entailment_mean", "point_given_away"),
    "adapter": ("adapter", "adapter_log_odds"),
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
    "adapter": dict.fromkeys(("exact_contradicted*unearned", "differs*unearned", "hedged*unearned"), -1),
}
"""What is believed of each beforehand. Where no answer speaks against a sign, only that sets its size."""
FREEDOM = 2.0
"""Of a standardised weight, where the answers together count as one. Little carries over to another course."""
FREEDOM_OF_THE_ADAPTER = 3.0
FREEDOM_OF_CHECKS = 1.0
WEIGHT_OF_A_TRAP, WEIGHT_OF_A_WORDING, WEIGHT_OF_TRIVIA = 1.5, 1.0, 0.3
"""Each as a share of a real answer's."""
DISPERSION_KEPT = 0.7
"""Taking a grade to the nearest step adds the rest of its spread."""
LENIENCY_KEPT = 0.7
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


def examined(answers: Sequence[Answer], networks: tuple[str, ...], left_out: str, name: str = "ready") -> Examined:
    """With a row for each claim, by an adapter that has not seen the course ``left_out``.

    Only the passages of key points depend on which other judges there are.
    """
    classes: dict[Scheme, list[Answer]] = defaultdict(list)
    for answer in answers:
        classes[scheme_of(answer)].append(answer)
    has_key_points = isinstance(next(iter(classes)), KeyPoints)
    by_all = not has_key_points or ("encoder" in networks and "entailment" in networks)
    found = kept.examiner(name, kept.NETWORKS if by_all else networks, left_out).findings(classes)
    findings, sizes = Findings.joined(list(found.values())), [len(of_class) for of_class in found.values()]
    shares = [
        scheme.marks(answer) if has_key_points else np.array([answer.share])
        for scheme in classes
        for answer in classes[scheme]
    ]
    views = {view: findings.views[view] for view in ("words", "letters", EVIDENCE, *networks) if view in findings.views}
    rows = np.split(np.arange(len(findings)), np.cumsum(sizes)[:-1])
    return Examined(replace(findings, views=views), np.concatenate(shares), rows)


def of_cases(cases: Sequence[Answer], networks: tuple[str, ...]) -> Examined:
    """Each by an adapter that has not seen its question."""
    halves = [examined([c for c in cases if left_out_with(c) == course], networks, course) for course in LEARNT]
    shares = np.concatenate([half.shares for half in halves])
    return Examined(Findings.joined([replace(half.findings, views={}) for half in halves]), shares, [])


def named(by_judge: Mapping[str, Iterable[str]], networks: Sequence[str]) -> list[str]:
    return [name for judge in ("words", *networks) for name in by_judge.get(judge, ())]


def weights_of_rows(courses: Sequence[Examined]) -> Array:
    """Each course weighs as the square root of its size. The mean is 1."""
    sizes = np.array([len(course.shares) for course in courses])
    return np.asarray((sizes**-0.5).repeat(sizes) * sizes.sum() / np.sqrt(sizes).sum())


def fit_standardised(courses: Sequence[Examined], inputs: Array, freedoms: Sequence[float]) -> tuple[Array, Array]:
    """The slopes, and a level for each course, so that its leniency does not bend them."""
    levels = np.eye(len(courses)).repeat([len(course.shares) for course in courses], axis=0)
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0)
    fitted = fit_logistic(
        np.hstack([(inputs - centre) / spread, levels]),
        np.concatenate([course.shares for course in courses]),
        deviations=np.array([*freedoms, *[10 * FREEDOM] * len(courses)]),
        weights=weights_of_rows(courses) / len(inputs),
    )
    slopes = fitted[: len(freedoms)] / spread
    return slopes, fitted[len(freedoms) :] - slopes @ centre


def columns_of(values: Sequence[Mapping[str, Array]], names: Sequence[str]) -> Array:
    return np.vstack([np.column_stack([term(name, of_course) for name in names]) for of_course in values])


def freedoms_of(names: Sequence[str]) -> list[float]:
    return [FREEDOM_OF_THE_ADAPTER if name in INPUTS["adapter"] else FREEDOM for name in names]


def fit_formula(courses: Sequence[Examined], values: Sequence[Mapping[str, Array]], names: list[str]) -> Regression:
    """The weights are held tightly, which leaves their sum too timid. So that is scaled afterwards."""
    inputs = columns_of(values, names)
    slopes = fit_standardised(courses, inputs, freedoms_of(names))[0]
    (scale,), levels = fit_standardised(courses, (inputs @ slopes)[:, None], [10 * FREEDOM])
    is_partial = np.array([course.is_partial for course in courses])
    strict, lenient = levels[~is_partial].mean(), levels[is_partial].mean()
    weights = dict(zip(names, scale * slopes, strict=True)) | {PARTIAL_CREDIT: LENIENCY_KEPT * (lenient - strict)}
    return rounded((strict + lenient - weights[PARTIAL_CREDIT]) / 2, weights)


def fit_parts(courses: Sequence[Examined], alone: Regression, names: list[str]) -> dict[str, Regression]:
    """Each measure gets the weight that it would have in the formula, less what the estimate foretells of it.

    So a bundle may lack any of them, and none moves the level of the grades.
    """
    values = [course.values(is_partial=False) for course in courses]
    measures = [measure for _, *of_part in OF_PARTS.values() for measure in of_part]
    slopes = fit_standardised(courses, columns_of(values, names + measures), freedoms_of(names + measures))[0]
    weights = dict(zip(measures, slopes[len(names) :].clip(0), strict=True))
    estimates = np.concatenate([alone.log_odds(course.values(course.is_partial)) for course in courses])
    fitted = {}
    for finding, (known, *of_part) in OF_PARTS.items():
        found = columns_of(values, of_part) @ [weights[measure] for measure in of_part]
        slope, level = np.polyfit(estimates, found, 1, w=np.sqrt(weights_of_rows(courses)))
        terms = {measure: weights[measure] for measure in of_part} | {ESTIMATE: -slope}
        leaning = {known: -level} | {f"{known}*{name}": weight for name, weight in terms.items()}
        fitted[finding] = rounded(0, leaning) if known else rounded(-level, terms)
    return fitted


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


def with_cases(
    courses: Sequence[Examined], first: Sequence[Array], cases: Sequence[tuple[Examined, float]], alone: Regression
) -> tuple[dict[str, Array], Array, Array, Array]:
    """Values, shares, log-odds and weights: of real answers at their own level, and of cases under either marking."""
    marked = [(of_cases, weight / 2, is_partial) for of_cases, weight in cases for is_partial in (False, True)]
    values = [course.values(course.is_partial) for course in courses] + [c.values(partial) for c, _, partial in marked]
    joined = {name: np.concatenate([of_set[name] for of_set in values]) for name in values[0]}
    return (
        joined | {ESTIMATE: alone.log_odds(joined)},
        np.concatenate([part.shares for part in (*courses, *(of_cases for of_cases, *_ in marked))]),
        np.concatenate([*map(own_level, courses, first), *map(alone.log_odds, values[len(courses) :])]),
        np.concatenate([weights_of_rows(courses), *(np.full(len(c.shares), weight) for c, weight, _ in marked)]),
    )


def fit_checks(
    courses: Sequence[Examined], first: Sequence[Array], alone: Regression, networks: tuple[str, ...], left_out: str
) -> tuple[Regression, dict[str, Regression]]:
    """And then the adapter's further weight on brief claims. The checks must do without that, for a trained model."""
    traps = [(of_cases(hard_training_cases(), networks), WEIGHT_OF_A_TRAP)]
    if left_out != LEARNT[0]:
        traps.append((examined(gaming_cases(), networks, LEARNT[0]), WEIGHT_OF_A_TRAP))
    wordings = of_cases(wording_cases(), networks)
    prior = {name: weight for judge in ("words", *networks) for name, weight in CHECKS.get(judge, {}).items()}
    learnt = with_cases(courses, first, [*traps, (wordings, WEIGHT_OF_TRIVIA)], alone)
    checks = refit_checks(Regression(weights=prior), *learnt, FREEDOM_OF_CHECKS)
    checks = Regression(weights={name: weight for name, weight in checks.weights.items() if abs(weight) > 0.01})
    if "adapter" not in networks:
        return checks, {}
    cases = [*traps, (wordings, WEIGHT_OF_A_WORDING), (of_cases(trivia_answers(), networks), WEIGHT_OF_TRIVIA)]
    values, shares, offsets, weights = with_cases(courses, first, cases, alone)
    offsets = offsets + checks.log_odds(values)
    brief = refit_checks(Regression(weights=dict.fromkeys(BRIEF, 0)), values, shares, offsets, weights, 1)
    return checks, {"adapter": brief}


def uncertain(claims: Examined) -> tuple[dict[str, Array], Array]:
    rows = np.flatnonzero(np.isnan(claims.findings.values[CERTAIN]))
    return claims.findings[rows].values, claims.shares[rows]


def fit_key_points(checks: Regression, networks: tuple[str, ...]) -> tuple[Regression, Regression]:
    """The checks start from those of whole answers, and also learn from traps."""
    marked, names = marked_key_points(), named(OF_KEY_POINTS, networks)
    values, shares = uncertain(examined(marked, networks, LEARNT[0]))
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
    values, shares = uncertain(examined(marked + traps, networks, LEARNT[0]))
    # A list is no hedge where its entries make several points.
    prior = {name: weight for name, weight in checks.weights.items() if not name.startswith("hedged")}
    checks = Regression(weights=prior | {"borrowed": -1})
    return formula, refit_checks(checks, values, shares, formula.log_odds(values), np.ones(len(shares)), 1)


def fit_kernel_of_key_points(formula: Regression, checks: Regression, networks: tuple[str, ...]) -> dict[str, float]:
    """On the errors of the totals. Each rubric is worded in its own way, so these differ more between questions."""
    marked = marked_key_points()
    claims, wholes, scores, shares = examined(marked, networks, LEARNT[0]), [], [], []
    for rows, members in zip(claims.classes, classes_of(marked).values(), strict=True):
        question, findings = marked[members[0]].question, claims.findings[rows]
        scheme = KeyPoints(question, rubric_of(question).full_marks)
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
    fitted = {course.name: course.fitted.read() for course in COURSES if course.fitted and course.name != left_out}
    courses = [examined(answers, networks, name) for name, answers in fitted.items()]
    names = named(INPUTS, networks)
    alone = fit_formula(courses, [course.findings.values for course in courses], names)
    values = [course.in_classes(alone) for course in courses]
    in_class = fit_formula(courses, values, [*names, *(f"class_{view}" for view in courses[0].findings.views)])
    first = list(map(in_class.log_odds, values))
    checks, of_parts = fit_checks(courses, first, alone, networks, left_out)
    of_parts |= fit_parts([examined(fitted[name], networks, name, "mirror") for name in fitted], alone, names)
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
        of_parts=of_parts,
        checks=checks,
        key_point=key_point,
        key_point_checks=key_point_checks,
        kernels=kernels | {KEY_POINTS: of_key_points},
        level_deviation=round(float(np.sqrt(np.mean(np.square(levels)))), 3),
        dispersion=round(DISPERSION_KEPT * float(np.mean(dispersions)), 3),
    )


def main() -> None:
    fitted = [fit(networks).model_dump() for networks in CHOICES_OF_NETWORKS]
    WEIGHTS_FILE.write_text(json.dumps(fitted, indent=1) + "\n")
