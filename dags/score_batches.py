"""### Score the batches that have come in

Looks into `SASGRADE_BATCHES` for `MODEL/NAME.parquet`, and for folders `MODEL/NAME` that have a `_SUCCESS` file.
Each is scored once, on Spark, by that model's `production` version, into the same path under `SASGRADE_SCORES`.

To score a batch again, delete its scores.
"""

from airflow.sdk import DAG

from sasgrade_airflow.batches import find_batches, score_batch
from sasgrade_airflow.settings import default_args, setting

with DAG(
    "score_batches",
    doc_md=__doc__,
    schedule=setting("BATCHES_SCHEDULE", "@hourly") if setting("BATCHES") else None,
    default_args=default_args(),
    max_active_runs=1,
    tags=["sasgrade"],
) as dag:
    score_batch.expand(batch=find_batches())
