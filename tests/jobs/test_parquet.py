"""Tables are written and read in pieces, and lose no row."""

from operator import itemgetter
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sasgrade_core.storage import Location
from sasgrade_jobs import tables
from sasgrade_jobs.tables import Table, write_batches

SCHEMA = pa.schema({"id": pa.int32(), "kind": pa.string(), "text": pa.string()})
rows = st.fixed_dictionaries({"id": st.integers(0, 99), "kind": st.sampled_from("ab"), "text": st.text(max_size=9)})


def read(table, *columns):
    return [row for batch in table.batches(*columns) for row in batch.to_pylist()]


@given(st.lists(st.lists(st.lists(rows, max_size=5), max_size=4), min_size=1, max_size=3), st.integers(1, 5))
def test_rows_come_back_in_order_and_each_in_one_share(tasks, partitions):
    written = [row for task in tasks for batch in task for row in batch]
    with TemporaryDirectory() as folder, patch.object(tables, "_FILE_BYTES", 60):
        for number, task in [*enumerate(tasks), (0, tasks[0])]:  # The first task is run twice.
            batches = [pa.RecordBatch.from_pylist(batch, SCHEMA) for batch in task]
            assert write_batches(Location.of(folder), number, batches, SCHEMA) == sum(map(len, task))
        table = Table.at(Location.of(folder))
        assert (read(table), table.schema()) == (written, SCHEMA)
        assert read(table.of_kind("a"), "text") == [{"text": row["text"]} for row in written if row["kind"] == "a"]
        partitioned = [row for share in table.partitioned(partitions) for row in read(share)]
        assert sorted(partitioned, key=itemgetter(*SCHEMA.names)) == sorted(written, key=itemgetter(*SCHEMA.names))


@pytest.mark.stack
def test_only_the_named_columns_are_fetched_from_a_store(minio):
    folder, rng = Location(f"{minio}/columns"), np.random.default_rng(0)
    batch = pa.record_batch([range(2000), ["a"] * 2000, [rng.bytes(1000).hex() for _ in range(2000)]], SCHEMA)
    write_batches(folder, 0, [batch, batch], SCHEMA)
    table = Table.at(folder)
    with patch.object(Location, "read_range", autospec=True, side_effect=Location.read_range) as fetched:
        assert len(read(table, "id")) == 4000
    assert sum(call.args[2] - call.args[1] for call in fetched.call_args_list) < sum(table.files.values()) / 20
    assert read(table) == batch.to_pylist() * 2
