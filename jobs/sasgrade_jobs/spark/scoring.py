"""Scores a table on Spark's executors. A class is graded as one, so its rows are first brought together."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.output import flat, input_names
from sasgrade_core.grading.options import MAX_ERROR
from sasgrade_core.grading.result import Result, RubricResult
from sasgrade_core.grading.review import highest_left
from sasgrade_core.grading.scorer import Scorer
from sasgrade_core.records import digest
from sasgrade_core.storage import Location
from sasgrade_jobs.spark.answer_table import AnswerTable, Piece
from sasgrade_jobs.spark.workers import Workers
from sasgrade_jobs.tables import Table, opened, write_batches

SUCCESS = "_SUCCESS"
ROW = "row"
_ROWS_PER_SHARE = 4000
"""A task holds one share at a time. A larger class makes its share larger."""
_SHARES_PER_TASK = 2
_NUMBERS = ("score", "points", "low", "high", "review_priority", "points_as_scored")
_TRUTHS = ("accept", "needs_review", "calibrated")

NumberedRecord = tuple[int, dict[str, Any]]


@dataclass(frozen=True)
class ScoringJob:
    table: AnswerTable
    model: str
    """A version or a pulled folder, so that no task can meet a moved alias."""
    registry: str
    options: Mapping[str, Any]
    """Of :meth:`Scorer.score_class`."""

    def results(self, answers: list[Answer]) -> list[Result]:
        return _scorer(self.model, self.registry).score_class(answers, **self.options)

    def first_result(self) -> Result:
        """On the driver, so that a wrong option fails before Spark starts."""
        piece, records = next((part, records) for part in self.table.pieces for records in self.table.records(part))
        return self.results([self.table.answer(records[0], piece.file, 1)])[0]


def score(workers: Workers, scoring: ScoringJob, first: Result, out: Location) -> Counter[str]:
    """``out`` is whole once it has the file ``_SUCCESS``, which holds these counts."""
    table, added = scoring.table, _added_columns(first)
    shares = max(table.rows // _ROWS_PER_SHARE, workers.partitions)
    names = [*input_names(table.schema.names, added.names), *added.names]
    schema = pa.schema(field.with_name(name) for field, name in zip(chain(table.schema, added), names, strict=True))

    def score_share(received: Iterable[tuple[int, list[NumberedRecord]]]) -> tuple[int, Counter[float]]:
        numbers, of_pieces = zip(*received, strict=True)
        rows = sorted(chain.from_iterable(of_pieces), key=lambda row: row[0])
        results = scoring.results([table.answer(record, table.source, number) for number, record in rows])
        given = pa.RecordBatch.from_pylist([record for _, record in rows], table.schema)
        cells = [_cells(result, number) for result, (number, _) in zip(results, rows, strict=True)]
        columns = [*given.columns, *pa.RecordBatch.from_pylist(cells, added).columns]
        write_batches(out, numbers[0], [pa.RecordBatch.from_arrays(columns, schema=schema)], schema, is_private=True)
        chances = Counter(result.review_priority for result in results if result.review_priority is not None)
        return sum(result.calibrated is False for result in results), chances

    tasks = max(shares // _SHARES_PER_TASK, 4 * workers.partitions)
    scored = workers.shuffle(lambda piece: _by_share(table, piece, shares), table.pieces, score_share, tasks)
    chances = sum((of_share for _, of_share in scored), Counter[float]())
    # Which answers need review rests on all of the table, and so is known only now.
    highest = highest_left(chances, scoring.options.get("max_error", MAX_ERROR))
    if chances:
        workers.map(partial(_mark_for_review, highest), workers.shares(Table.at(out)))
    counts = Counter(
        answers=table.rows,
        for_review=sum(count for chance, count in chances.items() if chance > highest),
        uncalibrated=sum(count for count, _ in scored),
    )
    (out / SUCCESS).write(json.dumps({"model": first.model, **counts}).encode())
    return counts


def _mark_for_review(highest: float, share: Table) -> None:
    for file in share.files:
        with opened(file) as parquet:
            rows = parquet.read()
        marks = pc.greater(rows["review_priority"], highest)
        if not marks.equals(rows["needs_review"]):
            content = pa.BufferOutputStream()
            pq.write_table(rows.set_column(rows.column_names.index("needs_review"), "needs_review", marks), content)
            file.write(content.getvalue().to_pybytes(), is_private=True)


def _by_share(table: AnswerTable, piece: Piece, shares: int) -> Iterator[tuple[int, tuple[int, list[NumberedRecord]]]]:
    """A piece's rows by share. Every row is read here, so a bad one fails before any is scored."""
    done = 0
    for records in table.records(piece):
        by_share: dict[int, list[NumberedRecord]] = defaultdict(list)
        for record in records:
            done += 1
            asked = table.answer(record, piece.file, piece.rows_before_in_file + done).question
            share = int(digest([asked.id, asked.prompt, asked.references])[:12], 16) % shares
            by_share[share].append((piece.rows_before + done, record))
        for share, rows in by_share.items():
            yield share, (share, rows)


def _added_columns(first: Result) -> pa.Schema:
    """Any question may have a rubric, so a grader's rows all have those columns."""
    names = [ROW, *first.table_columns()]
    if first.mode is not None:
        names += ["key_points", *RubricResult("", "").columns()]
    types = {ROW: pa.int64()} | dict.fromkeys(_NUMBERS, pa.float64()) | dict.fromkeys(_TRUTHS, pa.bool_())
    return pa.schema({name: types.get(name, pa.string()) for name in names})


def _cells(result: Result, number: int) -> dict[str, object]:
    return {ROW: number} | {name: flat(value) for name, value in result.table_columns().items()}


@lru_cache(maxsize=1)
def _scorer(model: str, registry: str) -> Scorer:
    """Spark keeps its Python workers between tasks, so each loads the model once."""
    return Scorer.load(model, registry)
