"""A Parquet table of answers that is too large for one machine."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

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
        schema = _footer(files[0])[0]
        for file in files:
            of_file, sizes = _footer(file)
            if not of_file.equals(schema):
                raise InputError(f"{file} has other columns or types than {files[0]}. Score the two apart.")
            start = rows
            for group, size in enumerate(sizes):
                pieces.append(Piece(file, group, rows - start, rows))
                rows += size
        headers = columns.among(schema.names)
        columns.check_all_seen()
        for column in ("answer",) if rubrics else ("answer", "reference"):
            if column not in headers:
                listed = ", ".join(schema.names)[:200]
                raise InputError(f"{source} has no column {column}. It has: {listed}. {columns.remedy(column)}")
        if not rows:
            raise InputError(f"{source} holds no answers.")
        return cls(source, schema.remove_metadata(), headers, rubrics, pieces, rows)

    def batches(self, piece: Piece) -> Iterator[pa.RecordBatch]:
        with opened(piece.file) as parquet:
            yield from parquet.iter_batches(_ROWS_AT_ONCE, [piece.group], use_threads=False)

    def answer(self, record: dict[str, Any], file: Location, number: int) -> Answer:
        """As ``score`` reads that row on one machine."""
        cells = {header: unguarded(cell_text(record[header])) for header in self.headers.values()}
        return answer_in(Row(file, number, cells, self.headers), self.rubrics)


def parquet_files(source: Location) -> list[Location]:
    """Without those that Spark and Hadoop hide, such as an unfinished job's."""
    if source.is_file():
        return [source] if source.suffix == ".parquet" else []
    return sorted(
        file
        for file in source.files()
        if file.suffix == ".parquet"
        and not any(name.startswith(("_", ".")) for name in file.relative_to(source).split("/"))
    )


def _footer(file: Location) -> tuple[pa.Schema, list[int]]:
    try:
        with opened(file) as parquet:
            groups = range(parquet.num_row_groups)
            return parquet.schema_arrow, [parquet.metadata.row_group(group).num_rows for group in groups]
    except pa.ArrowInvalid as error:
        raise InputError(f"{file} is a damaged Parquet file: {error}") from None
