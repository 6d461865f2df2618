"""From the two directions' agreement to links."""

import numpy as np

from sasgrade_core.arrays import Array
from sasgrade_core.paraphrase.bitext import Batch

SURE_LINK = 0.5
_CLOSE = 0.45
"""A pair with more of its words surely linked is a close paraphrase."""
_CLOSE_IN_CONTEXT = 0.55
"""The same, once the encoder has added its links."""
_ALIKE = 0.45
_VERY_ALIKE = 0.7
"""Both are cosines."""


def decode(agreement: Array, batch: Batch, is_mark: Array, threshold: float) -> Array:
    """Sure links, and in close paraphrases also those above the threshold and one-word gaps between two links."""
    is_linked = agreement > max(SURE_LINK, threshold)
    _link_final_marks(is_linked, batch, is_mark)
    is_close = _linked_share(is_linked, batch) > _CLOSE
    linked: Array = is_linked | (is_close & (_gaps(is_linked) | (agreement > threshold)))
    return linked


def decode_in_context(agreement: Array, cosines: Array, batch: Batch, is_mark: Array, is_content: Array) -> Array:
    """With the encoder, loose pairs lose their chance links, and close paraphrases gain links between phrases."""
    is_linked = agreement > SURE_LINK
    _link_final_marks(is_linked, batch, is_mark)
    sources, targets = batch.words[0][:, :, None], batch.words[1][:, None, :]
    are_content = is_content[sources] & is_content[targets] & (batch.cells >= 0)
    has_support = are_content | _beside(is_linked, 1, 1) | _beside(is_linked, -1, -1)
    in_loose = is_linked & (is_mark[sources] | (cosines > np.where(has_support, _ALIKE, _VERY_ALIKE)))

    in_close = is_linked | (are_content & _mutual_best(np.where(_free(is_linked), cosines, 0)))
    in_close |= _gaps(in_close)
    in_close |= are_content & (cosines > _ALIKE) & _rest_of_phrases(in_close, sources != targets)
    return np.where(_linked_share(is_linked, batch) > _CLOSE_IN_CONTEXT, in_close, in_loose)


def _mutual_best(cosines: Array) -> Array:
    is_best = (cosines == cosines.max(axis=1, keepdims=True)) & (cosines == cosines.max(axis=2, keepdims=True))
    return np.asarray(is_best & (cosines > _ALIKE))


def _rest_of_phrases(is_linked: Array, are_different: Array) -> Array:
    """If "died" is linked with "passed", a free word beside either, such as "away", may belong to that link."""
    reworded = is_linked & are_different
    in_source = (_beside(reworded, 1, 0) | _beside(reworded, -1, 0)) & ~is_linked.any(axis=2, keepdims=True)
    in_target = (_beside(reworded, 0, 1) | _beside(reworded, 0, -1)) & ~is_linked.any(axis=1, keepdims=True)
    return np.asarray(in_source | in_target)


def _linked_share(is_linked: Array, batch: Batch) -> Array:
    words = (batch.words[0] >= 0).sum(axis=1) + (batch.words[1] >= 0).sum(axis=1)
    return np.asarray(2 * is_linked.sum(axis=(1, 2)) / words)[:, None, None]


def _gaps(is_linked: Array) -> Array:
    return np.asarray(_beside(is_linked, -1, -1) & _beside(is_linked, 1, 1) & _free(is_linked))


def _free(is_linked: Array) -> Array:
    """Where neither word has a link."""
    return np.asarray(~is_linked.any(axis=2, keepdims=True) & ~is_linked.any(axis=1, keepdims=True))


def _beside(is_linked: Array, down: int, right: int) -> Array:
    """At [pair, i, j], whether i + down and j + right are linked."""
    _, height, width = is_linked.shape
    return np.pad(is_linked, ((0, 0), (1, 1), (1, 1)))[:, 1 + down :, 1 + right :][:, :height, :width]


def _link_final_marks(is_linked: Array, batch: Batch, is_mark: Array) -> None:
    """The HMM does not know that sentences end together, and so shuns a long jump to the full stop."""
    pairs = np.arange(len(batch.rows))
    i, j = ((side >= 0).sum(axis=1) - 1 for side in batch.words)
    both = is_mark[batch.words[0][pairs, i]] & is_mark[batch.words[1][pairs, j]]
    is_linked[pairs[both], :, j[both]] = is_linked[pairs[both], i[both], :] = False
    is_linked[pairs[both], i[both], j[both]] = True
