"""Chooses the articles that are most about a course, by BM25 (Robertson and Zaragoza 2009).

The questions take turns at their best article that is not yet chosen. The driver holds only those lists.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from sasgrade_core.arrays import Array
from sasgrade_core.reports.coverage import Topic
from sasgrade_core.text.vocabulary import Vocabulary
from sasgrade_jobs.corpus.bags import BagBatch
from sasgrade_jobs.spark.workers import Workers
from sasgrade_jobs.tables import Table

CHOSEN = pa.schema({"id": pa.int32(), "title": pa.string(), "question": pa.string(), "words": pa.string()})
USUAL_SIZE = 3000
_K1, _B = 1.2, 0.75
_OF_THE_COURSE = 0.5
"""An article's score for a question is multiplied by this power of its mean score. That picks a word's right sense."""
_SPARE = 20
"""Questions want the same articles, so each lists so many times its share."""
_TERMS_TOLD, _TERMS_SHOWN = 60, 4
_NONE = pa.schema({"id": pa.int32(), "title": pa.string(), "score": pa.float64(), "terms": pa.int64()}).empty_table()


def best_articles(workers: Workers, bags: Table, topics: Sequence[Topic], size: int) -> pa.Table:
    """In the order of their choosing, each with its question, and the rarest words that they share."""
    vocabulary, shares = Vocabulary.of(term for topic in topics for term in topic.words), workers.shares(bags)
    depth = min(size, _SPARE * size // len(topics) + 1)

    def counted(share: Table) -> Iterator[tuple[pa.RecordBatch, csr_array]]:
        for batch in share.batches():
            yield batch, BagBatch.unpack(batch["terms"], batch["counts"]).matrix(vocabulary)

    def tally(share: Table) -> Array:
        """The articles that have each term, then their number, and the sum of their sizes."""
        total = np.zeros(len(vocabulary) + 2)
        for batch, counts in counted(share):
            total += [*np.bincount(counts.indices, minlength=len(vocabulary)), len(batch), batch["size"].sum().as_py()]
        return total

    *frequencies, articles, sizes = np.sum(workers.map(tally, shares), axis=0)
    idf = np.log1p((articles - np.array(frequencies) + 0.5) / (np.array(frequencies) + 0.5))
    by_topic = (vocabulary.ids(list(topic.words)).tolist() for topic in topics)
    terms = [sorted((at for at in ids if at >= 0 and frequencies[at]), key=lambda at: -idf[at]) for ids in by_topic]
    own, bits = np.zeros((len(vocabulary), len(topics))), np.zeros((len(vocabulary), len(topics)), np.int64)
    for number, ids in enumerate(terms):
        own[ids, number] = idf[ids] / idf[ids].sum()
        bits[ids[:_TERMS_TOLD], number] = 1 << np.arange(len(ids[:_TERMS_TOLD]))
    of_course, queries, told = own.mean(axis=1), csr_array(own), csr_array(bits)

    def best_in(share: Table) -> Iterator[tuple[int, pa.Table]]:
        best = [_NONE] * len(topics)
        for batch, counts in counted(share):
            damping = _K1 * (1 - _B + _B * batch["size"].to_numpy() * articles / sizes)
            counts = counts.astype(float)
            counts.data /= counts.data + np.repeat(damping, np.diff(counts.indptr))
            common, scores = (counts @ of_course) ** _OF_THE_COURSE, (counts @ queries).tocsc()
            shared = ((counts > 0).astype(np.int64) @ told).tocsc()
            for number in range(len(topics)):
                own_score, has = scores[:, [number]].toarray()[:, 0], shared[:, [number]].toarray()[:, 0]
                columns = [batch["id"], batch["title"], (own_score * common).round(9), has]
                found = pa.table(columns, schema=_NONE.schema).filter(own_score > 0)
                best[number] = _top([best[number], found], depth)
        return enumerate(best)

    ranked = workers.shuffle(best_in, shares, lambda lists: _top(lists, depth), workers.partitions)
    chosen: dict[int, dict[str, Any]] = {}
    for number, article in _turns([_rows(table) for table in ranked], chosen, size):
        shared = [at for bit, at in enumerate(terms[number]) if article["terms"] >> bit & 1][:_TERMS_SHOWN]
        words = ", ".join(topics[number].words[vocabulary.terms[at].decode()] for at in shared)
        chosen[article["id"]] = article | {"question": topics[number].label, "words": words}
    return pa.Table.from_pylist(list(chosen.values()), CHOSEN)


def _top(lists: Iterable[pa.Table], depth: int) -> pa.Table:
    best = _NONE
    for table in lists:
        both = pa.concat_tables([best, table])
        best = both.take(np.lexsort((both["id"].to_numpy(), -both["score"].to_numpy()))[:depth])
    return best.combine_chunks()


def _rows(table: pa.Table) -> Iterator[dict[str, Any]]:
    return (row for batch in table.to_batches(100) for row in batch.to_pylist())


def _turns(lists: list[Iterator[Any]], chosen: dict[int, Any], size: int) -> Iterator[tuple[int, Any]]:
    """Each list's next article that has not been chosen by then."""
    waiting = deque(enumerate(lists))
    while waiting and len(chosen) < size:
        number, articles = waiting.popleft()
        if article := next((article for article in articles if article["id"] not in chosen), None):
            yield number, article
            waiting.append((number, articles))
