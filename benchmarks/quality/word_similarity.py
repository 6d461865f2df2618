"""WordSim-353 and the Lee documents, from gensim's test data."""

from itertools import combinations
from pathlib import Path

import numpy as np
from gensim.test.utils import datapath
from scipy.stats import pearsonr, spearmanr

from benchmarks.data import model
from sasgrade_core.measures.protocol import Measure, Pair
from sasgrade_core.parts.table import PARTS


def wordsim(measure: Measure) -> float:
    """Spearman over all 353 pairs. A pair with an unknown word scores 0."""
    lines = Path(datapath("wordsim353.tsv")).read_text().splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    scores = measure.similarity([Pair(left, right) for left, right, _ in rows])
    return float(spearmanr(scores, [float(rating) for *_, rating in rows])[0])


def lee(measure: Measure) -> float:
    """Pearson over the 1,225 pairs of 50 documents."""
    documents = Path(datapath("lee.cor")).read_text("latin-1").strip().split("\n")
    ratings = np.loadtxt(datapath("similarities0-1.txt"))[np.triu_indices(len(documents), 1)]
    return float(pearsonr(measure.similarity([Pair(*pair) for pair in combinations(documents, 2)]), ratings)[0])


def main(ref: str = "reference") -> None:
    for name in ("lsa", "esa"):
        measure = model(ref).toolkit.get(PARTS[name])
        print(f"{name}: WordSim-353 {wordsim(measure):.3f}, Lee {lee(measure):.3f}")
