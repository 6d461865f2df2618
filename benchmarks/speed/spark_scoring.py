"""``score --master`` on two workers, beside one process on one core. It fails if any score differs."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow.csv
import pyarrow.parquet

from benchmarks.data import WITHOUT_NETWORKS
from benchmarks.speed.scoring_scale import write_answers
from benchmarks.tables import write_costs
from benchmarks.timing import Cost, apart, command_cost

ANSWERS = 200_000


def scoring_cost(table: Path, *flags: object) -> Cost:
    return command_cost(lambda: ["sasgrade", "score", table, "--model", WITHOUT_NETWORKS, *flags], 1)


def main() -> None:
    with TemporaryDirectory() as name:
        table, here, there = (Path(name, file) for file in ("answers.parquet", "scores.csv", "scores"))
        write_answers(here, ANSWERS)
        pyarrow.parquet.write_table(pyarrow.csv.read_csv(here), table, row_group_size=50_000)
        costs = {
            "One process, on one core": apart(partial(scoring_cost, table, "--out", here), cores=1),
            "`--master local[2]`": scoring_cost(table, "--out", there, "--master", "local[2]"),
        }
        write_costs("spark", costs)
        of_spark = pyarrow.parquet.read_table(there).sort_by("row")["score"]
        np.testing.assert_allclose(of_spark, pyarrow.csv.read_csv(here)["score"], atol=2e-6)


if __name__ == "__main__":
    main()
