"""A Parquet table of answers that is too large for one machine."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import unquote

import pyarrow as pa

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.formats.table import answer_in
from sasgrade_core.answers.output import unguarded
from sasgrade_core.answers.rows import Row
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.answers.sheets import cell_text
from sasgrade_core.errors import InputError
from sasgrade_core.storage import Location
from sasgrade_jobs.tables import opened

_ROWS_AT_ONCE = 2000


class Piece(NamedTuple):
    """One row group of a file."""

    file: Location
    group: int
    rows_before_in_file: int
    rows_before: int
    partition: dict[str, Any]
    """The cells that the names of its folders give, as in ``course=art``."""


@dataclass(frozen=True)
class AnswerTable:
    source: Location
    schema: pa.Schema
    headers: dict[str, str]
    rubrics: RubricSet
    pieces: list[Piece]
    rows: int

    @classmethod
    def at(cls, source: Location, columns: Columns, rubrics: RubricSet) -> AnswerTable:
        """Reads the files' footers alone."""
        files, pieces, rows = parquet_files(source), [], 0
        if not files:
            raise InputError(f"{source} is no Parquet file, and no folder of them. Scoring on Spark reads only those.")
        schema, partitions = _footer(files[0])[0], _partitions(source, files)
        for file, partition in zip(files, partitions.to_pylist() or [{}] * len(files), strict=True):
            of_file, sizes = _footer(file)
            if not of_file.equals(schema):
                raise InputError(f"{file} has other columns or types than {files[0]}. Score the two apart.")
            start = rows
            for group, size in enumerate(sizes):
                pieces.append(Piece(file, group, rows - start, rows, partition))
                rows += size
        schema = pa.schema(
            [*(field for field in schema if field.name not in partitions.column_names), *partitions.schema]
        )
        headers = columns.among(schema.names)
        columns.check_all_seen()
        for column in ("answer",) if rubrics else ("answer", "reference"):
            if column not in headers:
                listed = ", ".join(schema.names)[:200]
                raise InputError(f"{source} has no column {column}. It has: {listed}. {columns.remedy(column)}")
        if not rows:
            raise InputError(f"{source} holds no answers.")
        return cls(source, schema.remove_metadata(), headers, rubrics, pieces, rows)

    def records(self, piece: Piece) -> Iterator[list[dict[str, Any]]]:
        """A few at a time."""
        with opened(piece.file) as parquet:
            for batch in parquet.iter_batches(_ROWS_AT_ONCE, [piece.group], use_threads=False):
                yield [record | piece.partition for record in batch.to_pylist()]

    def answer(self, record: dict[str, Any], file: Location, number: int) -> Answer:
        """As ``score`` reads that row on one machine."""
        cells = {header: unguarded(cell_text(record[header])) for header in self.headers.values()}
        return answer_in(Row(file, number, cells, self.headers), self.rubrics)


def parquet_files(source: Location) -> list[Location]:
    """All but those that Spark and Hadoop hide, such as an unfinished job's. Hive gives them no ending."""
    if source.is_file():
        return [source]

    def is_hidden(name: str) -> bool:
        return name.startswith("_") and "=" not in name

    sizes = source.sizes_below().items()
    return [file for file, size in sizes if size and not any(map(is_hidden, file.relative_to(source).split("/")))]


def _partitions(source: Location, files: Sequence[Location]) -> pa.Table:
    """A row for each file. A column holds numbers only if that changes none of its cells, as it would "007"."""
    folders = (file.relative_to(source).split("/")[:-1] for file in files)
    pairs = ([name.split("=", 1) for name in names if "=" in name] for names in folders)
    rows = [{unquote(column): unquote(cell) for column, cell in of_file} for of_file in pairs]
    columns = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        cells = [None if row.get(name) == "__HIVE_DEFAULT_PARTITION__" else row.get(name) for row in rows]
        columns[name] = pa.array(cells, pa.string())
        for kind in (pa.int64(), pa.float64()):
            with suppress(pa.ArrowInvalid):
                numbers = columns[name].cast(kind)
                if all(
                    cell is None or cell in (str(number), f"{number:g}")
                    for cell, number in zip(cells, numbers.to_pylist(), strict=True)
                ):
                    columns[name] = numbers
                    break
    return pa.table(columns)


def _footer(file: Location) -> tuple[pa.Schema, list[int]]:
    try:
        with opened(file) as parquet:
            groups = range(parquet.num_row_groups)
            return parquet.schema_arrow, [parquet.metadata.row_group(group).num_rows for group in groups]
    except pa.ArrowInvalid as error:
        raise InputError(f"{file} is damaged, or no Parquet file. Scoring on Spark reads only those: {error}") from None
