"""Runs Python on Spark's executors, through DataFrames alone: Spark Connect has no RDDs and no broadcasts.

Tasks read and write tables themselves, so Spark needs no connector for the workspace's store.
"""

from __future__ import annotations

import gc
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import groupby
from operator import itemgetter
from typing import Any, TypeVar

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from sasgrade_core.storage import Location
from sasgrade_jobs.spark.session import is_connect
from sasgrade_jobs.tables import Table, write_batches

T = TypeVar("T")
V = TypeVar("V")
R = TypeVar("R")

_KEYED = pa.schema({"key": pa.int64(), "value": pa.binary()})


class Workers:
    def __init__(self, spark: SparkSession, scratch: Location, partitions: int | None = None) -> None:
        self.spark = spark
        self.scratch = scratch
        self._partitions = partitions

    @cached_property
    def partitions(self) -> int:
        """Unless the profile sets it, the number of cores. Connect tells that only by how it cuts a range."""
        if self._partitions or not is_connect(self.spark):
            return self._partitions or self.spark.sparkContext.defaultParallelism
        return self.spark.range(100_000).select(F.spark_partition_id()).distinct().count()

    def map(self, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """One task for each item. The results come to the driver, so large ones should be stored."""
        numbered = list(enumerate(items))
        return _in_order(self.frame(lambda pair: [_packed(pair[0], work(pair[1]))], numbered, _KEYED))

    def shuffle(
        self,
        emit: Callable[[T], Iterable[tuple[int, V]]],
        items: Sequence[T],
        gather: Callable[[Iterable[V]], R],
        tasks: int,
    ) -> list[R]:
        """Each item emits keyed values, and each key's values are gathered. The results are in the keys' order."""

        def gather_keys(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            rows = (row for batch in batches for row in zip(*batch.to_pydict().values(), strict=True))
            for key, of_key in groupby(rows, itemgetter(0)):
                yield _packed(key, gather(pickle.loads(value) for _, value in of_key))

        emitted = self.frame(lambda item: (_packed(key, value) for key, value in emit(item)), items, _KEYED)
        by_key = emitted.repartition(tasks, "key").sortWithinPartitions("key")
        return _in_order(by_key.mapInArrow(gather_keys, from_arrow_schema(_KEYED)))

    def frame(
        self, rows_of: Callable[[T], Iterable[pa.RecordBatch]], items: Sequence[T], schema: pa.Schema
    ) -> DataFrame:
        """One partition for each item."""

        def rows(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            _exempt_from_collection(len(sys.modules))
            for batch in batches:
                for index in batch["id"].to_pylist():
                    yield from rows_of(items[index])

        indices = self.spark.range(len(items), numPartitions=max(len(items), 1))
        return indices.mapInArrow(rows, from_arrow_schema(schema))

    def shares(self, table: Table) -> list[Table]:
        return table.shares(self.partitions)

    def read(self, table: Table, *columns: str) -> DataFrame:
        """These columns, or all. Spark cannot leave out a column later on, so name only those that are needed."""
        return self.frame(lambda share: share.batches(*columns), self.shares(table), table.schema(*columns))

    def write(self, frame: DataFrame, folder: Location) -> Table:
        """The files are in the order of the partitions."""
        schema = to_arrow_schema(frame.schema)

        def write_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            task = TaskContext.get()
            assert task is not None
            write_batches(folder, task.partitionId(), batches, schema)
            return iter(())

        frame.mapInArrow(write_partition, "nothing int").collect()
        if not Table.at(folder).files:  # Spark runs no task for a frame that it knows to be empty.
            write_batches(folder, 0, [], schema)
        return Table.at(folder)

    def write_each(
        self, rows_of: Callable[[T], Iterable[pa.RecordBatch]], items: Sequence[T], folder: Location, schema: pa.Schema
    ) -> int:
        """One task for each item. Its rows go straight into the table, never through the JVM. Returns their number."""
        numbered = list(enumerate(items))
        return sum(self.map(lambda pair: write_batches(folder, pair[0], rows_of(pair[1]), schema), numbered))


@cache
def _exempt_from_collection(modules: int) -> None:
    """Spark collects garbage after each task, and looking through all that is imported takes longer than a small task.

    So this is done again whenever the number of ``modules`` has changed.
    """
    gc.freeze()


def _packed(key: int, value: object) -> pa.RecordBatch:
    return pa.record_batch([[key], [pickle.dumps(value, pickle.HIGHEST_PROTOCOL)]], _KEYED)


def _in_order(keyed: DataFrame) -> list[Any]:
    return [pickle.loads(value) for _, value in sorted(keyed.collect(), key=itemgetter(0))]
