"""Expectation maximisation for word alignment, in both directions at once.

In every array, index 0 is the source generating the target and index 1 the reverse.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields

import numpy as np

from sasgrade_core.arrays import Array
from sasgrade_core.paraphrase.bitext import Batch, Bitext
from sasgrade_core.paraphrase.likeness import with_prior
from sasgrade_core.paraphrase.posteriors import JUMPS, MAX_JUMP, Posteriors, hmm, model1
from sasgrade_core.paraphrase.settings import AlignerSettings

# With priors, a word may also yield any other, as NULL does: so neighbours can pull an unknown pair together.
_BACKGROUND = 8.0
# With priors, this much of a pair's count is not believed, so that one sentence cannot convince itself.
_DISCOUNT = 1.0
_SMOOTHING = 1e-4


@dataclass(frozen=True)
class Counts:
    """Expected counts over one bitext's words and word pairs."""

    links: Array
    totals: Array
    """Per generating word."""
    nulls: Array
    null_total: Array
    jumps: Array

    @classmethod
    def none(cls, bitext: Bitext) -> Counts:
        pairs, words = len(bitext.word_pairs[0]), len(bitext.words)
        return cls(*(np.zeros((2, width)) for width in (pairs, words, words, 1, JUMPS)))

    def __add__(self, other: Counts) -> Counts:
        return Counts(*(getattr(self, field.name) + getattr(other, field.name) for field in fields(self)))


@dataclass(frozen=True)
class Parameters:
    """Probabilities, with a last entry of zero for padding. Without jumps, this is Model 1."""

    translations: Array
    nulls: Array
    jumps: Array | None
    null_probability: float
    by_agreement: bool = False
    """Count a link by the product of both directions' posteriors (Liang, Taskar and Klein 2006)."""


def maximize(
    bitext: Bitext, counts: Counts, prior: Array, settings: AlignerSettings, *, with_jumps: bool
) -> Parameters:
    """The M-step. ``prior`` holds a fixed count for each word pair."""
    source, target = bitext.word_pairs
    nulls = (counts.nulls + 1) / (counts.null_total + 1000)
    has_priors = settings.model == "priors"
    if has_priors:
        links = np.maximum(counts.links - _DISCOUNT, 0) + _BACKGROUND * np.stack([nulls[0, target], nulls[1, source]])
    else:
        links = counts.links + _SMOOTHING
    totals = np.stack([counts.totals[0, source], counts.totals[1, target]]) + settings.identity_weight + 1
    # Before any evidence, the next word is the likeliest and far words are the least likely.
    jumps = counts.jumps + 1 / (1 + np.abs(np.arange(JUMPS) - MAX_JUMP - 1))
    padded = [np.pad(table, ((0, 0), (0, 1))) for table in ((links + prior) / totals, nulls)]
    return Parameters(padded[0], padded[1], jumps if with_jumps else None, settings.null_probability, has_priors)


def posteriors(batch: Batch, parameters: Parameters, cosines: Array | None = None) -> tuple[Posteriors, Posteriors]:
    """Both directions' posteriors, with links as [pair, source position, target position]."""
    directions = []
    for direction, cells in enumerate((batch.cells, batch.cells.transpose(0, 2, 1))):
        emissions = parameters.translations[direction][cells]
        if cosines is not None:
            emissions = with_prior(emissions, cosines.transpose(0, 2, 1) if direction else cosines)
        nulls = parameters.nulls[direction][batch.words[1 - direction]]
        if parameters.jumps is None:
            directions.append(model1(emissions, nulls))
        else:
            real, jumps = batch.words[direction] >= 0, parameters.jumps[direction]
            directions.append(hmm(emissions, nulls, real, batch.weights, jumps, parameters.null_probability))
    return directions[0], directions[1]._replace(links=directions[1].links.transpose(0, 2, 1))


def expect(batches: Iterable[Batch], parameters: Parameters) -> Counts:
    """The E-step. Counts of disjoint batches add up, so this can run anywhere."""
    links, nulls = np.zeros_like(parameters.translations), np.zeros_like(parameters.nulls)
    totals, jumps = np.zeros_like(nulls), np.zeros((2, JUMPS))
    for batch in batches:
        both = posteriors(batch, parameters)
        for direction, posterior in enumerate(both):
            link_counts = both[0].links * both[1].links if parameters.by_agreement else posterior.links
            weighted = link_counts * batch.weights[:, None, None]
            np.add.at(links[direction], batch.cells.ravel(), weighted.ravel())
            np.add.at(totals[direction], batch.words[direction], weighted.sum(axis=2 - direction))
            np.add.at(nulls[direction], batch.words[1 - direction], posterior.nulls * batch.weights[:, None])
            jumps[direction] += posterior.jumps
    return Counts(links[:, :-1], totals[:, :-1], nulls[:, :-1], nulls.sum(axis=1, keepdims=True), jumps)


def train(
    bitext: Bitext, prior: Array, settings: AlignerSettings, start: Counts, expectation: Callable[[Parameters], Counts]
) -> Counts:
    """Model 1, then the HMM. ``start`` holds what earlier training found, and stays in every round."""
    counts = start
    for iteration in range(settings.model1_iterations + settings.hmm_iterations):
        with_jumps = iteration >= settings.model1_iterations
        counts = start + expectation(maximize(bitext, counts, prior, settings, with_jumps=with_jumps))
    return counts
