"""Table ``bags`` for the folder of one corpus. Ids count down from -1, so they meet no page's."""

from collections import Counter
from itertools import islice

import numpy as np
import pyarrow as pa

from sasgrade_core.errors import InputError
from sasgrade_core.storage import Location
from sasgrade_jobs.corpus.bags import SCHEMA, BagBatch
from sasgrade_jobs.corpus.documents import SUFFIXES, read_documents
from sasgrade_jobs.engine.task import Task, present
from sasgrade_jobs.outcome import Outcome
from sasgrade_jobs.tables import write_batches

_DOCUMENTS_PER_FILE = 2000


def run(task: Task) -> Outcome:
    folder = Location(present(task.profile.corpus(present(task.step.corpus)).folder))
    dropped: Counter[str] = Counter()
    documents = read_documents(folder, dropped)
    count = 0
    while batch := list(islice(documents, _DOCUMENTS_PER_FILE)):
        titles, texts = map(pa.array, zip(*batch, strict=True))
        ids = -1 - np.arange(count, count + len(batch), dtype=np.int32)
        rows = BagBatch.count(texts, task.analyzer).rows(pa.array(ids), titles)
        count += write_batches(task.output / "bags", count // _DOCUMENTS_PER_FILE, [rows], SCHEMA)
    if not count:
        raise InputError(f"{folder} holds no document. Put files ending in {', '.join(SUFFIXES)} there.")
    return Outcome(counts={"documents": count, **dropped})
