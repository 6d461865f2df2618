"""The tasks that score batches of answers."""

from airflow.sdk import task
from airflow.sdk.exceptions import AirflowFailException

from sasgrade_airflow.settings import MOST_IN_A_RUN, setting
from sasgrade_airflow.steps import working


@task
def find_batches() -> list[str]:
    from sasgrade_core.storage import Location
    from sasgrade_jobs.engine.batch_scoring import waiting_batches

    if not (setting("BATCHES") and setting("SCORES")):
        raise AirflowFailException(
            "Set SASGRADE_BATCHES to where answers arrive, and SASGRADE_SCORES to where scores go."
        )
    with working():
        return waiting_batches(Location.of(setting("BATCHES")), Location.of(setting("SCORES")))[:MOST_IN_A_RUN]


@task(max_active_tis_per_dag=1, map_index_template="{{ task.op_kwargs.batch }}", multiple_outputs=False)
def score_batch(batch: str) -> dict[str, int]:
    from sasgrade_core.storage import Location
    from sasgrade_jobs.engine import batch_scoring

    with working():
        inbox, outbox = Location.of(setting("BATCHES")), Location.of(setting("SCORES"))
        return dict(batch_scoring.score_batch(batch, inbox, outbox, setting("SCORING_MASTER", "local[*]"), print))
