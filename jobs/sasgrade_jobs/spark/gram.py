"""Multiplies with AᵀA while the rows of A stay away from the driver."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array, vstack

from sasgrade_core.arrays import Array
from sasgrade_jobs.corpus.bags import BagBatch
from sasgrade_jobs.corpus.frequencies import Frequencies
from sasgrade_jobs.spark.scratch import Stored, StoredMatrix, store, store_matrix
from sasgrade_jobs.spark.workers import Workers
from sasgrade_jobs.tables import Table

Rows: TypeAlias = list[Stored[csr_array]]
"""One task's rows of A."""

_ENTRIES_AT_ONCE = 1 << 23
_MOST_BLOCKS = 16
_FEW_SHARES = 2
"""The driver adds up so many sooner than a job would."""


def weighted_rows(workers: Workers, bags: Table, known: Frequencies) -> list[Rows]:
    """Each task adds a matrix of vocabulary size to each pass, so there is only one for each partition."""
    scratch = workers.scratch
    shared = store(scratch, known)

    def weigh(share: Table) -> Rows:
        frequencies = shared.get()
        unpacked = (BagBatch.unpack(batch["terms"], batch["counts"]) for batch in share.batches("terms", "counts"))
        matrices = (frequencies.weigh(bag.matrix(frequencies.vocabulary)) for bag in unpacked)
        return [store(scratch, matrix) for matrix in _stacked(matrices)]

    return [rows for rows in workers.map(weigh, bags.partitioned(workers.partitions)) if rows]


def _stacked(matrices: Iterable[csr_array]) -> Iterator[csr_array]:
    """Fewer, taller matrices: each costs one pass over the whole product."""
    held: list[csr_array] = []
    for matrix in matrices:
        held.append(matrix)
        if sum(part.nnz for part in held) >= _ENTRIES_AT_ONCE:
            yield vstack(held, format="csr")
            held = []
    if held:
        yield vstack(held, format="csr")


def gram_times(workers: Workers, rows: list[Rows], basis: Array) -> Array:
    """AᵀAQ. Executors add up their shares block by block, so the driver receives the product once."""
    scratch, blocks = workers.scratch / "pass", min(len(rows), _MOST_BLOCKS)
    shared = store_matrix(scratch, basis)

    def multiply(of_task: Rows) -> list[StoredMatrix]:
        columns = shared.get()
        product = _added(matrix.T @ (matrix @ columns) for matrix in map(Stored.get, of_task))
        return [store_matrix(scratch, block) for block in np.array_split(product, blocks)]

    def add_up(shares: Sequence[StoredMatrix]) -> Array:
        return _added(map(StoredMatrix.get, shares))

    by_block = list(zip(*workers.map(multiply, rows), strict=True))
    if len(rows) > _FEW_SHARES:
        sums = [stored.get() for stored in workers.map(lambda shares: store_matrix(scratch, add_up(shares)), by_block)]
    else:
        sums = list(map(add_up, by_block))
    scratch.delete()
    return np.concatenate(sums)


def _added(arrays: Iterator[Array]) -> Array:
    total = next(arrays)
    for array in arrays:
        total += array
    return total
