"""Part ``tfidf``."""

from sasgrade_core.measures.tfidf import tfidf_part
from sasgrade_core.parts import tfidf
from sasgrade_jobs.corpus.frequencies import Frequencies
from sasgrade_jobs.engine.task import Task
from sasgrade_jobs.outcome import Outcome


def run(task: Task) -> Outcome:
    known = Frequencies.load(task.input("corpus") / "frequencies").limited(task.settings(tfidf.PART))
    task.save_part(tfidf_part(known.vocabulary, known.df, known.documents))
    return Outcome(counts={"documents": known.documents, "terms": len(known.vocabulary)})
