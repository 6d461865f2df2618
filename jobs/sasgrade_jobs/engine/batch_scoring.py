"""Scoring on Spark: one table, or each batch that has come into a folder."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.errors import InputError
from sasgrade_core.registry.cache import pulled_folder
from sasgrade_core.registry.versions import Registry
from sasgrade_core.storage import Location
from sasgrade_jobs.config import Spark
from sasgrade_jobs.spark.answer_table import AnswerTable
from sasgrade_jobs.spark.progress import watched
from sasgrade_jobs.spark.scoring import SUCCESS, ScoringJob, score
from sasgrade_jobs.spark.session import session
from sasgrade_jobs.spark.workers import Workers

_UNFINISHED = (".tmp", ".part", ".partial", ".crc", "._copying_")


def score_table(
    table: AnswerTable,
    out: Location,
    ref: str,
    registry: Registry,
    master: str,
    options: Mapping[str, Any],
    report: Callable[[str], None],
) -> Counter[str]:
    if out.is_file() or out.files():
        raise InputError(f"{out} is not empty. Name a new folder.")
    folder = pulled_folder(ref, registry.root.url)
    scoring = ScoringJob(table, folder.url if folder else registry.resolve(ref).label, registry.root.url, options)
    first = scoring.first_result()
    spark = session(Spark(), master, None)
    try:
        with watched(spark, report):
            return score(Workers(spark, out), scoring, first, out)
    except BaseException:
        out.delete()
        raise


def score_batch(
    batch: str, inbox: Location, outbox: Location, master: str, report: Callable[[str], None]
) -> Counter[str]:
    out, model = outbox / batch, batch.partition("/")[0]
    if (out / SUCCESS).is_file():
        return Counter()
    out.delete()  # What a killed attempt has left.
    table = AnswerTable.at(inbox / batch, Columns(), RubricSet({}))
    return score_table(table, out, model, Registry.at(), master, {}, report)


def waiting_batches(inbox: Location, outbox: Location) -> list[str]:
    """As ``MODEL/BATCH``. A batch is a Parquet file, or a folder that its writer has marked with ``_SUCCESS``."""
    if f"{outbox.url}/".startswith(f"{inbox.url}/") or f"{inbox.url}/".startswith(f"{outbox.url}/"):
        raise InputError(f"Scores would get among the answers. Keep {outbox} apart from {inbox}.")
    waiting = []
    for file in inbox.files():
        names = file.relative_to(inbox).split("/")
        is_a_file, is_a_folder = len(names) == 2 and file.suffix not in _UNFINISHED, names[2:] == [SUCCESS]
        if (is_a_file or is_a_folder) and not names[1].startswith(("_", ".")):
            waiting.append("/".join(names[:2]))
    return sorted(batch for batch in waiting if not (outbox / batch / SUCCESS).is_file())
