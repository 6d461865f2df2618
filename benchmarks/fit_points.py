"""Fits the strength of a key point, and writes ``sasgrade_core/grading/rubrics/point_weights.json``.

The answers are from the training sets of SAF English and SciEntsBank. Their rubrics, in ``rubrics/``, are model-written
and the verdicts model-labelled: 2 is met, 1 partly met, 0 missing and x contradicted.
It takes its networks from the model that it is given, as ``fit_ready.py`` does.
"""

import csv
import sys
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import ndtr

from courses import in_language
from data import HERE, answers, model
from fit_ready import networks_to_fit, save_weights
from sasgrade_core.answers.answer import Answer, classes_of, rubric_of
from sasgrade_core.answers.rubric import CONTRADICTED, CREDIT, MET, MISSING, PARTLY_MET
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.arrays import Array
from sasgrade_core.grading.rubrics.matcher import Matcher
from sasgrade_core.grading.rubrics.weights import PointWeights
from sasgrade_core.grading.toolkit import Toolkit
from sasgrade_core.text.language import ENGLISH
from tables import write_table

WEIGHTS_FILE = HERE.parent / "sasgrade_core/grading/rubrics/point_weights.json"
VERDICTS = {"2": MET, "1": PARTLY_MET, "0": MISSING, "x": CONTRADICTED}
OF_WORDS = ("words", "lead_in_words", "length")
OF_NETWORKS = {"encoder": ("recall", "precision", "lead"), "entailment": ("support", "given_away")}
SHRINKAGE = 2.0


def with_rubrics() -> list[Answer]:
    """All answers to the questions that have one."""
    rubrics = RubricSet.read(str(HERE / "rubrics/points.csv"))
    # Several of SAF's files have the same question id. The ids of their answers tell them apart.
    of_saf = [
        replace(one, question=replace(one.question, id=one.id.rpartition(".")[0]))
        for one in answers("saf/training/english")
    ]
    everyone = [*of_saf, *answers("semeval-2013/training/2way/sciEntsBank")]
    return [one for one in rubrics.given_to(everyone) if one.question.rubric]


def labelled() -> list[Answer]:
    """With the verdicts as their marks, and without grades."""
    by_id, marked = {(one.question.id, one.id): one for one in with_rubrics()}, []
    with (HERE / "rubrics/verdicts.csv").open() as file:
        for row in csv.DictReader(file):
            answer = by_id[row["question_id"], row["id"]]
            pairs = zip(rubric_of(answer.question).key_points, row["verdicts"], strict=True)
            marked.append(replace(answer, grade=None, marks={point.name: VERDICTS[sign] for point, sign in pairs}))
    return marked


def observations(toolkit: Toolkit, networks: dict[str, str], names: Sequence[str]) -> tuple[Array, Array, Array]:
    """For each verdict: its features, its credit, and the number of its question."""
    unfitted, marked, rows = PointWeights(networks=networks, intercept=0, weights={}, met_above=1), labelled(), []
    for number, (question, members) in enumerate(classes_of(marked).items()):
        matcher = Matcher(toolkit, unfitted, question)
        for answer in (marked[row] for row in members):
            for match, verdict in zip(matcher.match(answer.text).points, answer.marks.values(), strict=True):
                if match.features:
                    rows.append([*(match.features[name] for name in names), CREDIT[str(verdict)], number])
    table = np.array(rows)
    return table[:, :-2], table[:, -2], table[:, -1]


def fit(features: Array, credits: Array) -> tuple[float, Array, float]:
    """The intercept, the weights and ``met_above``."""
    mean, spread, band = features.mean(axis=0), features.std(axis=0), (2 * credits).astype(int)

    def loss(guess: Array) -> float:
        strengths = guess[0] + (features - mean) / spread @ guess[2:]
        cuts = np.array([-np.inf, 0, np.exp(guess[1]), np.inf])
        chances = ndtr(cuts[band + 1] - strengths) - ndtr(cuts[band] - strengths)
        return float(SHRINKAGE * guess[2:] @ guess[2:] - np.log(chances + 1e-12).sum())

    best = minimize(loss, np.zeros(2 + features.shape[1])).x
    return best[0] - best[2:] @ (mean / spread), best[2:] / spread, np.exp(best[1])


def when_left_out(features: Array, credits: Array, questions: Array) -> list[float]:
    """RMSE of the expected credit, and the share of verdicts that are right about whether the point is met."""
    expected = np.zeros(len(credits))
    for question in np.unique(questions):
        is_out = questions == question
        intercept, weights, met_above = fit(features[~is_out], credits[~is_out])
        strengths = intercept + features[is_out] @ weights
        expected[is_out] = (ndtr(strengths) + ndtr(strengths - met_above)) / 2
    is_clear = credits != CREDIT[PARTLY_MET]
    return [np.sqrt(np.mean((expected - credits) ** 2)), np.mean((expected.round() == credits)[is_clear])]


def main() -> None:
    toolkit, fitted, rows = model(*sys.argv[1:] or ["ready"]).toolkit, [], []
    in_english = in_language(toolkit, ENGLISH)
    for networks in networks_to_fit(toolkit):
        names = [*OF_WORDS, *(name for part in networks for name in OF_NETWORKS[part])]
        features, credits, questions = observations(in_english, networks, names)
        intercept, weights, met_above = fit(features, credits)
        by_name = dict(zip(names, weights.round(4).tolist(), strict=True))
        one = PointWeights(
            networks=networks, intercept=round(intercept, 4), weights=by_name, met_above=round(met_above, 4)
        )
        fitted.append(one)
        rows.append([" and ".join(networks) or "none", *when_left_out(features, credits, questions)])
    save_weights(WEIGHTS_FILE, fitted)
    page = "rubrics.md" if toolkit.analyzer.language == ENGLISH else "languages.md"
    write_table(page, "verdicts", ("Networks", "RMSE of the credit", "Met or missing, right"), rows)


if __name__ == "__main__":
    main()
