"""One corpus: the tables ``members`` and ``bags``, and its ``frequencies``."""

from sasgrade_core.errors import InputError
from sasgrade_core.reports.coverage import Coverage, topics_of
from sasgrade_core.storage import Location
from sasgrade_core.text.vocabulary import Vocabulary
from sasgrade_jobs.config import Corpus
from sasgrade_jobs.engine.contents import COVERAGE, FOR_THE_COURSE
from sasgrade_jobs.engine.task import Task, present
from sasgrade_jobs.outcome import Outcome
from sasgrade_jobs.spark.counting import frequencies
from sasgrade_jobs.spark.ranking import USUAL_SIZE, best_articles
from sasgrade_jobs.spark.subsets import copy_bags, select, unmatched
from sasgrade_jobs.tables import Table, write_batches

_SOURCES = {"terms": "articles", "documents": "documents"}
_KNOWN_FROM = 3
"""LSA and ESA know a term that so many documents have, by default."""


def run(task: Task) -> Outcome:
    name = present(task.step.corpus)
    corpus = task.profile.corpus(name)
    offered = sum(task.counts(stage)[count] for stage, count in _SOURCES.items() if task.has(stage))
    if corpus.is_whole_dump:
        bags, documents, notes = task.bags(), offered, []
    else:
        documents, bags = _write_selected(task, corpus), Table.at(task.output / "bags")
        notes = unmatched(task.workers, task.table("parse", "pages"), corpus) if task.has("parse") else []
    if not documents:
        cause = f"Corpus '{name}' is empty: [corpora.{name}] selects none of {offered:,} articles. Widen it."
        raise InputError(" ".join([cause, *notes]))
    counted = frequencies(task.workers, bags, documents)
    counted.save(task.output / "frequencies")
    if corpus.course:
        known = Vocabulary(counted.vocabulary.terms[counted.df >= _KNOWN_FROM])
        coverage = Coverage.of(topics_of(Location(corpus.course), task.analyzer), known)
        (task.output / COVERAGE).write(coverage.to_json())
        notes += coverage.lines()[:1]
    return Outcome(
        counts={"documents": documents, "left out": offered - documents, "terms": len(counted.df)}, notes=notes
    )


def _write_selected(task: Task, corpus: Corpus) -> int:
    workers, members, of_course = task.workers, Table({}), None
    if corpus.course:
        topics = topics_of(Location(corpus.course), task.analyzer)
        best = best_articles(workers, task.table("terms", "bags"), topics, corpus.size or USUAL_SIZE)
        write_batches(task.output / FOR_THE_COURSE, 0, best.to_batches(), best.schema)
        of_course = Table.at(task.output / FOR_THE_COURSE)
    if task.has("parse"):
        members = workers.write(
            select(workers, task.table("parse", "pages"), corpus, of_course), task.output / "members"
        )
    sources = [task.table(stage, "bags") for stage in _SOURCES if task.has(stage)]
    return copy_bags(task.workers, sources, members, task.output / "bags")
