"""Part ``esa``."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from sasgrade_core.bundles.part import Part
from sasgrade_core.errors import InputError
from sasgrade_core.parts import esa
from sasgrade_core.text.any_language import language_of
from sasgrade_jobs.engine.task import Task
from sasgrade_jobs.outcome import Outcome
from sasgrade_jobs.spark.concepts import CONCEPT, describe, enrich
from sasgrade_jobs.spark.counting import frequencies
from sasgrade_jobs.spark.index import build_postings, stream_postings, stream_titles


def run(task: Task) -> Outcome:
    settings = task.settings(esa.PART)
    workers, corpus = task.workers, task.bags()
    pages = task.table("parse", "pages") if task.has("parse") else None
    described = describe(workers, corpus, pages, settings, language_of(task.profile.language))
    verdicts = workers.write(described, task.output / "verdicts")
    tally = Counter(verdict for batch in verdicts.batches("verdict") for verdict in batch["verdict"].to_pylist())
    counts = dict(sorted(tally.items()))
    if CONCEPT not in counts:
        reasons = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items())
        raise InputError(
            f"No document of corpus '{settings.corpus}' is a concept: {reasons}. "
            "Lower esa.min_terms, esa.min_links_in or esa.min_links_out."
        )
    kept = workers.read(corpus).join(workers.read(verdicts).where(f"verdict = '{CONCEPT}'"), "id")
    concepts = workers.write(enrich(kept, task.analyzer, settings.title_weight), task.output / "concepts")
    known = frequencies(workers, concepts, counts[CONCEPT], settings.min_df).limited(settings)
    with TemporaryDirectory() as scratch:
        titles = stream_titles(workers, concepts, Path(scratch))
        shards = build_postings(workers, concepts, known, settings)
        index = stream_postings(shards, len(known.vocabulary), titles["concept_ids"], Path(scratch))
        arrays = {"terms": known.vocabulary.terms, "idf": known.idf, **index, **titles}
        task.save_part(Part({"idf_power": settings.idf_power}, arrays))
    postings = len(index["concepts"])
    return Outcome(
        counts=counts | {"terms": len(known.df), "postings": postings, "pruned": int(known.df.sum()) - postings}
    )
