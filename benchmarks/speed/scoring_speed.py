"""Scoring with ``reference``: lsa beside gensim, the grader on one core, and the time to a first score."""

import time
from collections.abc import Sequence
from functools import partial
from statistics import median

import numpy as np

from benchmarks.data import WITHOUT_NETWORKS, answers, model
from benchmarks.tables import write_costs, write_table
from benchmarks.timing import HEADERS, RUNS, Cost, apart, command_cost, median_cost
from sasgrade_core import Answer, Scorer
from sasgrade_core.arrays import Array, unit_rows
from sasgrade_core.parts.table import PARTS
from sasgrade_core.registry.cache import cache_root

_SCORE = """
from sasgrade_core import Scorer
Scorer.load("reference").score("the newest item leaves first", "The last one added is removed first.", measure="lsa")
"""
FIRST_SCORE = ("python", "-c", _SCORE)


def as_if_on_a_new_day() -> Sequence[str]:
    for receipt in (cache_root() / "checked").files():
        receipt.write(b"2000" + receipt.read()[4:])
    return FIRST_SCORE


def batch() -> list[Answer]:
    return answers("mohler-2011") * 10


def our_lsa() -> Cost:
    scorer, asked = Scorer.load("reference"), batch()
    return median_cost(lambda: scorer.score_class(asked, measure="lsa"))


def gensim_lsa() -> Cost:
    """With the vectors of ``reference``. Its tokenizer does not stem, which spares it work."""
    from gensim import corpora, matutils, models, utils

    lsa, asked = model().toolkit.get(PARTS["lsa"]), batch()
    words = lsa.vocabulary.words()
    dictionary = corpora.Dictionary([words, []])
    tfidf = models.TfidfModel(dictionary=dictionary)
    rank = lsa.vectors.shape[1]
    lsi = models.LsiModel(id2word=dictionary, num_topics=rank, dtype=np.float32)
    lsi.projection.u, lsi.projection.s = np.array(lsa.vectors), np.ones(rank)
    references = list({one.question.references[0]: None for one in asked})

    def weighted(text: str) -> object:
        return tfidf[dictionary.doc2bow(utils.simple_preprocess(text))]

    def dense(texts: Sequence[str]) -> Array:
        return unit_rows(matutils.corpus2dense(lsi[list(map(weighted, texts))], rank, len(texts)).T)

    def together() -> object:
        known = dict(zip(references, dense(references), strict=True))
        return np.einsum(
            "ij,ij->i", dense([one.text for one in asked]), [known[a.question.references[0]] for a in asked]
        )

    return median_cost(together)


def grader_seconds(in_batches: bool) -> list[float]:
    """For each distinct answer that the model has not seen, after one other answer has loaded it."""
    scorer = Scorer.load(WITHOUT_NETWORKS)
    scorer.score("The newest elemnt leaves first", "The element added last is removed first.")
    asked = list({one.text: one for one in answers("mohler-2009")}.values())
    seconds = []
    for request in [asked] if in_batches else [[one] for one in asked]:
        started = time.perf_counter()
        scorer.score_class(request)
        seconds += [(time.perf_counter() - started) / len(request)] * len(request)
    return seconds


def grader_row(name: str, in_batches: bool) -> list[object]:
    runs = np.array([apart(partial(grader_seconds, in_batches), cores=1) for _ in range(RUNS)])
    latencies = [f"{1000 * median(np.percentile(runs, rank, axis=1)):.0f} ms" for rank in (50, 99)]
    return [name, RUNS, f"{1 / median(runs.mean(axis=1)):.0f}", *([None, None] if in_batches else latencies)]


def main() -> None:
    costs = {
        "gensim, in one batch, with NumPy's cosines": apart(gensim_lsa),
        "`Scorer.score_class`": apart(our_lsa),
    }
    write_costs("lsa", costs)
    rows = [grader_row("In one batch", True), grader_row("One at a time", False)]
    write_table("grader", ("Answers", "Runs", "A second", "Median", "p99"), rows)
    starts = {
        "Import, load, verify, score": lambda: FIRST_SCORE,
        "The same, as a day's first": as_if_on_a_new_day,
    }
    rows = [[name, *command_cost(command, 3 * RUNS).cells()] for name, command in starts.items()]
    write_table("start", ("Work", *HEADERS), rows)


if __name__ == "__main__":
    main()
