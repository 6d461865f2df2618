"""ESA's inverted index: built on the executors, and streamed into files that can be mapped."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from sasgrade_core.arrays import Array, offsets_of
from sasgrade_core.measures.postings import Postings
from sasgrade_core.parts.esa import EsaSettings
from sasgrade_jobs.corpus.bags import BagBatch
from sasgrade_jobs.corpus.frequencies import Frequencies
from sasgrade_jobs.spark.scratch import Stored, store
from sasgrade_jobs.spark.workers import Workers
from sasgrade_jobs.tables import Table

_POSTINGS_PER_SHARD = 2_000_000


def build_postings(
    workers: Workers, concepts: Table, frequencies: Frequencies, settings: EsaSettings
) -> list[Stored[Postings]]:
    """Pruned postings in shards. The shards, in order, run through the vocabulary."""
    # Cutting by postings, not by terms, keeps shards even although a few terms are in most articles.
    shard_of_term = np.cumsum(frequencies.df) // _POSTINGS_PER_SHARD
    shards, scratch = int(shard_of_term[-1]) + 1, workers.scratch
    shared = store(scratch, (frequencies, shard_of_term))

    def invert(share: Table) -> Iterator[tuple[int, Postings]]:
        known, shard_of = shared.get()
        for batch in share.batches("id", "terms", "counts"):
            counts = BagBatch.unpack(batch["terms"], batch["counts"]).matrix(known.vocabulary)
            weights = known.weigh(counts).tocsc().tocoo()
            postings = Postings(weights.col, batch["id"].to_numpy()[weights.row], weights.data)[weights.data > 0]
            bounds = np.searchsorted(shard_of[postings.terms], np.arange(shards + 1))
            yield from ((shard, postings[np.arange(*bounds[shard : shard + 2])]) for shard in range(shards))

    def merge(pieces: Iterable[Postings]) -> Stored[Postings]:
        heaviest = Postings.heaviest(pieces, settings.max_postings)
        return store(scratch, heaviest.pruned(settings.window, settings.threshold))

    return workers.shuffle(invert, workers.shares(concepts), merge, shards)


def stream_postings(shards: list[Stored[Postings]], terms: int, concept_ids: Array, scratch: Path) -> dict[str, Array]:
    """In the files, a concept is its position among the sorted page ids."""
    lengths = np.zeros(terms, np.int64)
    concepts, weights = _Spool(scratch / "concepts", np.int32), _Spool(scratch / "weights", np.float32)
    for shard in shards:
        postings = shard.get()
        lengths += np.bincount(postings.terms, minlength=terms)
        concepts.add(np.searchsorted(concept_ids, postings.concepts))
        weights.add(postings.weights)
    return {"offsets": offsets_of(lengths), "concepts": concepts.mapped(), "weights": weights.mapped()}


def stream_titles(workers: Workers, concepts: Table, scratch: Path) -> dict[str, Array]:
    ordered = workers.write(workers.read(concepts, "id", "title").orderBy("id"), workers.scratch / "titles")
    ids, offsets = _Spool(scratch / "ids", np.int32), _Spool(scratch / "offsets", np.int64)
    titles = _Spool(scratch / "titles", np.uint8)
    offsets.add(np.zeros(1))
    for batch in ordered.batches():
        encoded = batch["title"].cast(pa.binary()).to_pylist()
        ids.add(batch["id"].to_numpy())
        offsets.add(titles.length + np.cumsum([len(title) for title in encoded]))
        titles.add(np.frombuffer(b"".join(encoded), np.uint8))
    return {"concept_ids": ids.mapped(), "title_offsets": offsets.mapped(), "titles": titles.mapped()}


class _Spool:
    """An array that grows on disk."""

    def __init__(self, file: Path, dtype: type) -> None:
        self._file = file
        self._dtype = dtype
        self.length = 0

    def add(self, values: Array) -> None:
        with self._file.open("ab") as file:
            values.astype(self._dtype).tofile(file)
        self.length += len(values)

    def mapped(self) -> Array:
        return np.memmap(self._file, self._dtype, mode="r") if self.length else np.zeros(0, self._dtype)
