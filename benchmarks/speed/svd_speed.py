"""The SVD of all English articles' weighted matrix, k = 300, beside Spark MLlib and scikit-learn."""

import os
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import numpy as np
import psutil
from pyspark.sql import SparkSession
from scipy.sparse import load_npz, save_npz, vstack

from benchmarks.data import english_parts
from benchmarks.tables import write_table
from benchmarks.timing import HEADERS, Cost, apart, measure, median_cost
from sasgrade_core.arrays import Array
from sasgrade_core.measures.svd import randomized_svd
from sasgrade_core.parts.lsa import LsaSettings
from sasgrade_core.storage import Location
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_jobs.config import Spark
from sasgrade_jobs.corpus import statistics
from sasgrade_jobs.spark.counting import count_terms, frequencies
from sasgrade_jobs.spark.gram import gram_times, weighted_rows
from sasgrade_jobs.spark.parsing import parse
from sasgrade_jobs.spark.scratch import store
from sasgrade_jobs.spark.session import session
from sasgrade_jobs.spark.workers import Workers

LSA = LsaSettings()
PATIENCE_SECONDS = float(os.environ.get("MLLIB_SECONDS") or 3600)


def workers_in(folder: Path) -> Workers:
    return Workers(session(Spark(), None, None), Location.of(folder / "scratch"))


def prepare(folder: Path) -> None:
    workers = workers_in(folder)
    pages = parse(workers, [Location.of(part) for part in english_parts()], workers.scratch / "pages")
    bags = count_terms(workers, pages.of_kind("article"), Analyzer.of(), workers.scratch / "bags")
    known = frequencies(workers, bags, statistics.of_bags(bags)["articles"]).limited(LSA)
    matrices = [matrix.get() for rows in weighted_rows(workers, bags, known) for matrix in rows]
    save_npz(folder / "matrix.npz", vstack(matrices, format="csr"), compressed=False)


def ours(folder: Path) -> tuple[Cost, Array]:
    matrix = load_npz(folder / "matrix.npz")
    workers, terms = workers_in(folder), matrix.shape[1]
    rows = [[store(workers.scratch, matrix[start :: workers.partitions])] for start in range(workers.partitions)]
    results = []
    cost = median_cost(
        lambda: results.append(randomized_svd(partial(gram_times, workers, rows), terms, LSA.rank, LSA.passes, 0))
    )
    return cost, results[0][0]


def mllib(folder: Path) -> tuple[Cost, Array | None]:
    """In a session with Spark's own defaults, on rows that are cached in the JVM."""
    from pyspark.mllib.linalg import SparseVector
    from pyspark.mllib.linalg.distributed import RowMatrix

    matrix = load_npz(folder / "matrix.npz").sorted_indices()
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    conf = {"spark.driver.memory": "6g", "spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false"}
    spark = SparkSession.builder.master("local[*]").config(map=dict(conf)).getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")
    pieces = zip(*(np.split(array, matrix.indptr[1:-1]) for array in (matrix.indices, matrix.data)), strict=True)
    rows = RowMatrix(spark.sparkContext.parallelize([SparseVector(matrix.shape[1], *piece) for piece in pieces]))
    rows._java_matrix_wrapper._java_model.rows().cache().count()
    results = []
    work = Thread(target=lambda: results.append(rows.computeSVD(LSA.rank)), daemon=True)
    work.start()
    cost = measure(lambda: work.join(PATIENCE_SECONDS))
    vectors = results[0].V.toArray() if results else None
    for process in psutil.Process().children(recursive=True):
        process.kill()
    return cost, vectors


def scikit_learn(folder: Path) -> tuple[Cost, Array]:
    from sklearn.decomposition import TruncatedSVD

    matrix, model = load_npz(folder / "matrix.npz"), TruncatedSVD(LSA.rank, random_state=0)
    return median_cost(lambda: model.fit(matrix)), model.components_.T


def main() -> None:
    works = {"Spark MLlib `computeSVD`": mllib, "scikit-learn `TruncatedSVD`": scikit_learn, "sasgrade": ours}
    with TemporaryDirectory() as scratch:
        apart(partial(prepare, Path(scratch)))
        done = {name: apart(partial(work, Path(scratch))) for name, work in works.items()}
        matrix = load_npz(Path(scratch, "matrix.npz"))
    energies = [None if v is None else float(np.sum((matrix @ v) ** 2, dtype=np.float64)) for _, v in done.values()]
    our_cost = done["sasgrade"][0]
    rows = (
        [name, *cost.cells(), f"{cost.wall / our_cost.wall:.2f}", f"{energy / (energies[1] or 1):.2%}"]
        if energy
        else [f"{name}, stopped unfinished", *cost.cells(), f"over {int(cost.wall / our_cost.wall)}", None]
        for (name, (cost, _)), energy in zip(done.items(), energies, strict=True)
    )
    write_table("svd", ("Work", *HEADERS, "Times ours", "Energy, of scikit-learn's"), rows)


if __name__ == "__main__":
    main()
