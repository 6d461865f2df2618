"""The two measures that use more than the hierarchy, for many pairs of synsets at once."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from sasgrade_core.arrays import Array, ratio
from sasgrade_core.wordnet.lexicon import Lexicon

HSO_STRONG = 16
_HSO_C = 8
_HSO_LINKS = 5
_STEPS = _HSO_LINKS + 1
_SHAPES = _STEPS**2
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def lesk(lexicon: Lexicon, left: Array, right: Array) -> tuple[Array, Array]:
    """Extended gloss overlap (Banerjee and Pedersen 2003), and the value that scales it to 0-1.

    A synset is described by its own definition and those of its hypernyms, hyponyms and other
    neighbours. A shared phrase of n words scores n². That is 1 for each of its words and 2 for each
    longer run in it, so the score is a dot product of sets of phrases. A repeated phrase counts once.
    The scale is the geometric mean of the two synsets' overlaps with themselves.
    """
    synsets, rows = np.unique(np.concatenate([left, right]), return_inverse=True)
    owners, glosses = [np.arange(len(synsets))], [synsets]
    for name in ("up", "down", "across"):
        owner, entry = lexicon.runs(name, synsets)
        owners.append(owner)
        glosses.append(lexicon.arrays[name][entry])
    distinct, columns = np.unique(np.concatenate(glosses), return_inverse=True)
    phrases, worth = _phrases(lexicon, distinct)
    sets = csr_array((np.ones(len(columns), bool), (np.concatenate(owners), columns))) @ phrases
    sets.data = np.ones(sets.nnz, np.float32)
    left_rows, right_rows = np.split(rows, 2)
    lefts, left_rows_again = np.unique(left_rows, return_inverse=True)
    weighted = sets[lefts]
    weighted.data = worth[weighted.indices]
    overlaps = (sets @ weighted.T).toarray()[right_rows, left_rows_again]
    self_overlaps = (sets @ worth).astype(float)
    return overlaps, np.sqrt(self_overlaps[left_rows] * self_overlaps[right_rows])


def _phrases(lexicon: Lexicon, synsets: Array) -> tuple[csr_array, Array]:
    """Which runs of words each definition holds, and what each run is worth."""
    owner, entry = lexicon.runs("gloss", synsets)
    words = lexicon.arrays["gloss"][entry].astype(np.uint64) + np.uint64(1)
    starts, hashes = np.arange(len(words)), words
    owners, gathered = [owner], [words]
    for length in count(1):
        fits = owner[np.minimum(starts + length, len(words) - 1)] == owner[starts]
        fits &= starts + length < len(words)
        if not fits.any():
            break
        starts = starts[fits]
        hashes = hashes[fits] * _HASH_FACTOR + words[starts + length]
        owners.append(owner[starts])
        gathered.append(hashes)
    distinct, columns = np.unique(np.concatenate(gathered), return_inverse=True)
    marks = (np.ones(len(columns), bool), (np.concatenate(owners), columns))
    worth = np.where(distinct > words.max(initial=0), 2, 1).astype(np.float32)
    return csr_array(marks, shape=(len(synsets), len(distinct))), worth


def hso(lexicon: Lexicon, left: Array, right: Array) -> Array:
    """Hirst and St-Onge 1998: 16 for the same synset or one horizontal link, else 8 - links - turns.

    A path has at most five links, and goes up, across and down in that order, or down and then across.
    Paths are followed from both ends and met in the middle, so no walk ever fans out downwards.
    """
    (lefts, left_rows), (rights, right_rows) = (np.unique(side, return_inverse=True) for side in (left, right))
    best = np.zeros((len(lefts), len(rights)), np.int8)
    forward, backward = _walks(lexicon, lefts, "up", "across"), _walks(lexicon, rights, "across_from", "down_from")
    is_descent = backward.walks % _SHAPES < _STEPS
    for starts, ends in (
        (forward, backward[is_descent]),
        (forward[forward.walks % _SHAPES == 0], backward[~is_descent]),
    ):
        met = (starts.marks(len(lefts), lexicon) @ ends.marks(len(rights), lexicon).T).tocoo()
        (row, left_shape), (column, right_shape) = (np.divmod(walks, _SHAPES) for walks in met.coords)
        np.maximum.at(best.reshape(-1), row * len(rights) + column, _hso_scores()[left_shape, right_shape])
    scores: Array = best[left_rows, right_rows]
    return scores


@dataclass(frozen=True)
class _Walks:
    """A walk's number holds the row that it starts at, and its shape: the number of links on each of its two legs."""

    walks: Array
    ends: Array

    def __getitem__(self, chosen: Array) -> _Walks:
        return _Walks(self.walks[chosen], self.ends[chosen])

    def marks(self, rows: int, lexicon: Lexicon) -> csr_array:
        return csr_array((np.ones(len(self.ends), bool), (self.walks, self.ends)), shape=(rows * _SHAPES, lexicon.size))


def _walks(lexicon: Lexicon, synsets: Array, first: str, second: str) -> _Walks:
    reached_by_step = [(np.arange(len(synsets)) * _SHAPES, synsets)]
    for name, step in ((first, _STEPS), (second, 1)):
        walks, ends = map(np.concatenate, zip(*reached_by_step, strict=True))
        while (goes_on := walks % _SHAPES // _STEPS + walks % _STEPS < _HSO_LINKS).any():
            owner, entry = lexicon.runs(name, ends[goes_on])
            reached = (walks[goes_on][owner] + step) * lexicon.size + lexicon.arrays[name][entry]
            walks, ends = np.divmod(np.unique(reached), lexicon.size)
            reached_by_step.append((walks, ends))
    return _Walks(*map(np.concatenate, zip(*reached_by_step, strict=True)))


@cache
def _hso_scores() -> Array:
    """By the shapes of the two walks that meet."""
    legs = np.indices((_STEPS,) * 4).reshape(4, _SHAPES, _SHAPES)
    links, across = legs.sum(axis=0), legs[1] + legs[2]
    scores = np.where(links <= _HSO_LINKS, _HSO_C - links - (np.count_nonzero(legs, axis=0) - 1), 0)
    return np.where((links == across) & (across <= 1), HSO_STRONG, scores).astype(np.int8)


def scaled(lexicon: Lexicon, left: Array, right: Array, name: str) -> Array:
    return ratio(*lesk(lexicon, left, right)) if name == "lesk" else hso(lexicon, left, right) / HSO_STRONG
