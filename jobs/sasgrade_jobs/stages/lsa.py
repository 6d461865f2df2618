"""Part ``lsa``."""

from functools import partial

from sasgrade_core.errors import InputError
from sasgrade_core.measures.lsa import lsa_part
from sasgrade_core.measures.svd import randomized_svd
from sasgrade_core.parts import lsa
from sasgrade_jobs.corpus.frequencies import Frequencies
from sasgrade_jobs.engine.task import Task
from sasgrade_jobs.outcome import Outcome
from sasgrade_jobs.spark.gram import gram_times, weighted_rows


def run(task: Task) -> Outcome:
    settings = task.settings(lsa.PART)
    known = Frequencies.load(task.input("corpus") / "frequencies").limited(settings)
    if not known.idf.any():
        raise InputError(f"Every term of corpus '{settings.corpus}' is in all its documents. Widen the corpus.")
    rows = weighted_rows(task.workers, task.bags(), known)
    terms = len(known.vocabulary)
    vectors, values = randomized_svd(
        partial(gram_times, task.workers, rows), terms, settings.rank, settings.passes, task.profile.seed
    )
    task.save_part(lsa_part(known.vocabulary, known.idf, vectors, values, settings.idf_power))
    notes = [f"The corpus allows a rank of {len(values)}, not {settings.rank}."] if len(values) < settings.rank else []
    return Outcome(counts={"documents": known.documents, "terms": terms, "rank": len(values)}, notes=notes)
