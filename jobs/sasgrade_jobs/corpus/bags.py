"""Documents as bags of terms, the table that all corpus models start from.

A row packs its terms into one string and their counts into one run of int32. The JVM then moves two
values per document rather than two per term, and Arrow unpacks a whole batch at once.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from sasgrade_core.arrays import Array, offsets_of
from sasgrade_core.text.analyzer import CODE_WORD, OUTER_SIGNS, Analyzer
from sasgrade_core.text.vocabulary import MAX_TERM_BYTES, Vocabulary

SCHEMA = pa.schema(
    {"id": pa.int32(), "title": pa.string(), "size": pa.int32(), "terms": pa.string(), "counts": pa.binary()}
)
"""``size`` is the number of distinct terms."""
_JOINER = "[-–—/]"


@dataclass(frozen=True)
class BagBatch:
    """One row per document, one column per term of the batch."""

    terms: pa.Array
    counts: csr_array

    @classmethod
    def count(cls, texts: pa.Array, analyzer: Analyzer) -> BagBatch:
        """Arrow splits at white space and trims, and the analyzer sees each distinct word once."""
        pieces = cls._tally(pc.ascii_split_whitespace(texts))
        trimmed = pc.ascii_trim(pc.ascii_lower(pieces.terms), OUTER_SIGNS).dictionary_encode()
        words = cls._tally(_parts_of(trimmed.dictionary))
        terms = cls._tally(_terms_of(words.terms, analyzer))
        return cls(terms.terms, pieces.counts @ (words.counts @ terms.counts)[trimmed.indices.to_numpy()])

    @classmethod
    def unpack(cls, terms: pa.Array, counts: pa.Array) -> BagBatch:
        """The inverse of :meth:`pack`. A null is an empty bag."""
        lists = pc.split_pattern(pc.if_else(pc.equal(terms, ""), None, terms), " ")
        return cls._tally(lists, np.frombuffer(b"".join(counts.drop_null().to_pylist()), np.int32))

    @classmethod
    def _tally(cls, lists: pa.Array, counts: Array | None = None) -> BagBatch:
        encoded = lists.flatten().dictionary_encode()
        offsets = offsets_of(pc.list_value_length(lists).fill_null(0).to_numpy())
        values = np.ones(len(encoded), np.int32) if counts is None else counts
        shape = (len(lists), len(encoded.dictionary))
        return cls(encoded.dictionary, csr_array((values, encoded.indices.to_numpy(), offsets), shape=shape))

    def __add__(self, other: BagBatch) -> BagBatch:
        both = pa.concat_arrays([self.terms, other.terms]).dictionary_encode()
        columns = np.split(both.indices.to_numpy(), [len(self.terms)])
        shape = (self.counts.shape[0], len(both.dictionary))
        left, right = (
            csr_array((counts.data, new_columns[counts.indices], counts.indptr), shape=shape)
            for counts, new_columns in zip((self.counts, other.counts), columns, strict=True)
        )
        return BagBatch(both.dictionary, left + right)

    def pack(self) -> dict[str, pa.Array]:
        offsets = self.counts.indptr.astype(np.int32)
        terms = pa.ListArray.from_arrays(offsets, self.terms.take(self.counts.indices))
        buffers = [None, pa.py_buffer(offsets * 4), pa.py_buffer(self.counts.data.astype(np.int32))]
        return {
            "size": pa.array(np.diff(offsets)),
            "terms": pc.binary_join(terms, " "),
            "counts": pa.Array.from_buffers(pa.binary(), len(terms), buffers),
        }

    def rows(self, ids: pa.Array, titles: pa.Array) -> pa.RecordBatch:
        return pa.record_batch({"id": ids, "title": titles, **self.pack()}, SCHEMA)

    def document_frequency(self) -> Array:
        return np.bincount(self.counts.indices, minlength=len(self.terms))

    def occurrences(self) -> Array:
        return np.bincount(self.counts.indices, self.counts.data, len(self.terms)).astype(np.int64)

    def matrix(self, vocabulary: Vocabulary) -> csr_array:
        """The counts with the vocabulary's term ids as columns."""
        columns = vocabulary.encoded_ids(self.terms.cast(pa.binary()).to_pylist())[self.counts.indices]
        known = columns >= 0
        offsets = offsets_of(known)[self.counts.indptr].astype(np.int32)
        entries = (self.counts.data[known].astype(np.float32), columns[known].astype(np.int32), offsets)
        return csr_array(entries, shape=(self.counts.shape[0], len(vocabulary)))


def _parts_of(words: pa.Array) -> pa.Array:
    """A list for each word. The parts of "well-known" and "1914–18" are plain, and so are quick to analyse."""
    is_compound = pc.match_substring_regex(words, f"^[a-z0-9]+({_JOINER}[a-z0-9]+)+$")
    apart = pc.replace_substring_regex(words.filter(is_compound), _JOINER, " ")
    return pc.split_pattern(pc.replace_with_mask(words, is_compound, apart), " ")


def _terms_of(words: pa.Array, analyzer: Analyzer) -> pa.Array:
    """A list for each word. Most are plain letters and digits, which need only be stemmed."""
    is_plain = pc.ascii_is_alnum(words)
    is_term = pc.and_not(is_plain, pc.is_in(words, pa.array(analyzer.stop_words, pa.string())))
    stems = pa.array(analyzer.stems(words.filter(is_term).to_pylist()), pa.string())
    others = [" ".join(analyzer.terms(word)) for word in words.filter(pc.invert(is_plain)).to_pylist()]
    joined = pc.replace_with_mask(pa.repeat("", len(words)), is_term, stems)
    lists = pc.split_pattern(pc.replace_with_mask(joined, pc.invert(is_plain), pa.array(others, pa.string())), " ")
    sizes = pc.binary_length(lists.values).to_numpy()
    is_code = pc.match_substring_regex(lists.values, CODE_WORD).to_numpy(zero_copy_only=False)
    is_kept = (sizes > 0) & (sizes <= MAX_TERM_BYTES) & ~is_code
    return pa.ListArray.from_arrays(offsets_of(is_kept)[lists.offsets], lists.values.filter(is_kept))
