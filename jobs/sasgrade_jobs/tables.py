"""Parquet tables, on a disk or an object store. They are streamed, so no process ever holds a whole one."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from sasgrade_core.storage import Location

_ROWS_AT_ONCE = 4000
_FILE_BYTES = 48 << 20
"""Of rows in memory. A file is the least that a task can be given, so none may be much larger."""
_SHARE_BYTES = 64 << 20


@dataclass(frozen=True)
class Table:
    files: Mapping[Location, int]
    """With their sizes, in the order of their rows."""
    kind: str | None = None
    """If set, only the rows with this value in their column ``kind`` are read."""

    @classmethod
    def at(cls, folder: Location) -> Table:
        return cls({file: size for file, size in folder.sizes_below().items() if file.suffix == ".parquet"})

    def of_kind(self, kind: str) -> Table:
        return replace(self, kind=kind)

    def schema(self, *columns: str) -> pa.Schema:
        """Of these columns, or of all."""
        with opened(next(iter(self.files))) as parquet:
            whole = parquet.schema_arrow
        return pa.schema([whole.field(name) for name in columns or whole.names])

    def types(self) -> list[tuple[str, str]]:
        """Each column's name, and its type as Arrow writes it."""
        return [(field.name, str(field.type).replace("element: ", "")) for field in self.schema()]

    def batches(self, *columns: str) -> Iterator[pa.RecordBatch]:
        """Of these columns, or of all. Other columns are never fetched."""
        fetched = list({*columns, "kind"} if columns and self.kind else columns) or None
        for file in self.files:
            with opened(file) as parquet:
                for batch in parquet.iter_batches(_ROWS_AT_ONCE, columns=fetched, use_threads=False):
                    rows = batch.filter(pc.equal(batch["kind"], self.kind)) if self.kind else batch
                    if len(rows):
                        yield rows.select(columns) if columns else rows

    def partitioned(self, partitions: int) -> list[Table]:
        """At most so many tables of about equal size, which together hold every file once."""
        shares: list[dict[Location, int]] = [{} for _ in range(min(partitions, len(self.files)))]
        sizes = [0] * len(shares)
        for file in sorted(self.files, key=lambda file: -self.files[file]):
            smallest = sizes.index(min(sizes))
            shares[smallest][file] = self.files[file]
            sizes[smallest] += self.files[file]
        return [replace(self, files=dict(sorted(share.items()))) for share in shares]

    def shares(self, at_least: int) -> list[Table]:
        """One for each task. A large table has more of them, so that a task's memory is bounded."""
        return self.partitioned(max(at_least, sum(self.files.values()) // _SHARE_BYTES))


def write_batches(
    folder: Location, number: int, batches: Iterable[pa.RecordBatch], schema: pa.Schema, *, is_private: bool = False
) -> int:
    """Add rows to a table, and count them. A task that is run again has the same number, and replaces its files."""
    batches, rows = iter(batches), 0
    with TemporaryDirectory() as scratch:
        file = Path(scratch, "rows.parquet")
        for piece in count():
            first = next(batches, None)
            if first is None and piece > 0:
                break
            rows += _write_file(file, [] if first is None else chain([first], batches), schema)
            (folder / f"part-{number:06d}-{piece:04d}.parquet").write(file, is_private=is_private)
    return rows


def _write_file(file: Path, batches: Iterable[pa.RecordBatch], schema: pa.Schema) -> int:
    """It takes batches until the file is full. Texts never repeat and no query skips rows, hence the settings."""
    rows = size = 0
    with pq.ParquetWriter(file, schema, use_dictionary=False, write_statistics=False) as writer:
        for batch in batches:
            writer.write_batch(batch.cast(schema))
            rows, size = rows + len(batch), size + batch.nbytes
            if size >= _FILE_BYTES:
                break
    return rows


def opened(file: Location) -> pq.ParquetFile:
    return pq.ParquetFile(file.path or _RangedReader(file), pre_buffer=False)


class _RangedReader(io.RawIOBase):
    """A remote file that can be read at any place."""

    def __init__(self, file: Location) -> None:
        self._file = file
        self._size = file.size()
        self._place = 0

    def readable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._place = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._place, io.SEEK_END: self._size}[whence]
        return self._place

    def readinto(self, buffer: Any) -> int:
        end = min(self._place + len(buffer), self._size)
        content = self._file.read_range(self._place, end) if end > self._place else b""
        buffer[: len(content)] = content
        self._place += len(content)
        return len(content)
