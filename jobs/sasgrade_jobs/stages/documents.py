"""Table ``bags`` for the folder of one corpus. Ids are negative, so they meet no page's."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from sasgrade_core.errors import InputError, InputWarning, some_of
from sasgrade_core.storage import Location
from sasgrade_core.workloads import batches
from sasgrade_jobs.corpus.bags import SCHEMA, BagBatch
from sasgrade_jobs.corpus.documents import SUFFIXES, documents_in
from sasgrade_jobs.corpus.file_formats import Section, Unreadable
from sasgrade_jobs.engine.task import Task, present
from sasgrade_jobs.outcome import Outcome
from sasgrade_jobs.tables import write_batches

_BYTES_PER_TASK, _MOST_TASKS = 2 << 20, 200
_CHARACTERS_AT_ONCE = 8 << 20


def run(task: Task) -> Outcome:
    folder = Location(present(task.profile.corpus(present(task.step.corpus)).folder))
    files, analyzer, out = folder.files(), task.analyzer, task.output / "bags"
    # The files alone decide the number of tasks, since the ids follow from it.
    tasks = min(sum(folder.sizes_below().values()) // _BYTES_PER_TASK + 1, len(files), _MOST_TASKS)

    def read(number: int) -> tuple[int, list[tuple[str, str]], list[str]]:
        """How many documents it found, the reason and name of each that it left out, and any warnings."""
        left_out = []

        def documents() -> Iterator[Section]:
            for file in files[number::tasks]:
                try:
                    found = documents_in(file)
                except Unreadable as reason:
                    found = []
                    left_out.append((str(reason), file.relative_to(folder) or file.name))
                left_out.extend(("blank", title) for title, text in found if not text.strip())
                yield from (document for document in found if document.text.strip())

        def bags() -> Iterator[pa.RecordBatch]:
            done = 0
            for batch in batches(documents(), lambda document: len(document.text), _CHARACTERS_AT_ONCE):
                titles, texts = map(pa.array, zip(*batch, strict=True))
                ids = -1 - number - tasks * np.arange(done, done := done + len(batch))
                yield BagBatch.count(texts, analyzer).rows(pa.array(ids, pa.int32()), titles)

        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", InputWarning)
            count = write_batches(out, number, bags(), SCHEMA)
        return count, left_out, [str(warning.message) for warning in caught if warning.category is InputWarning]

    counts, names, notes = Counter(documents=0), defaultdict(list), []
    for count, left_out, warned in task.workers.map(read, range(tasks)):
        counts.update({"documents": count} | Counter(reason for reason, _ in left_out))
        notes += warned
        for reason, name in left_out:
            names[reason].append(name)
    notes += [f"Left out as {reason}: {some_of(sorted(names[reason]), '; ')}" for reason in sorted(names)]
    if not counts["documents"]:
        raise InputError(
            " ".join([f"{folder} holds no document. Put files ending in {', '.join(SUFFIXES)} there.", *notes])
        )
    return Outcome(counts=dict(counts), notes=notes)
