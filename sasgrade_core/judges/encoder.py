"""How like a claim an answer is, as a whole and token by token, to a pretrained sentence encoder."""

from collections.abc import Sequence

import numpy as np

from sasgrade_core.judges.protocol import Findings, Judge
from sasgrade_core.measures.encoder import Match, above, similarity_of
from sasgrade_core.paraphrase.corpus import Reading, pair_of
from sasgrade_core.parts import encoder
from sasgrade_core.parts.toolkit import Toolkit

_COMPARABLE = ("sentence", "recall", "precision")
"""These are also given as ``likeness_NAME``, on a scale that is the same for every network."""


def _examine(toolkit: Toolkit, readings: Sequence[Reading]) -> Findings:
    network, pairs = toolkit.get(encoder.PART), list(map(pair_of, readings))
    matches = network.matches(pairs)
    cosines = dict(zip(Match._fields, np.array(matches).T, strict=True))
    details = {f"encoder_{name}": column for name, column in cosines.items()}
    details |= {f"likeness_{name}": above(getattr(network.baseline, name), cosines[name]) for name in _COMPARABLE}
    encoded = network.encode(pair.answer for pair in pairs)
    views = {"encoder": np.array([encoded[pair.answer].sentence for pair in pairs])}
    return Findings.of("encoder", stated=similarity_of(pairs, matches), details=details, views=views)


JUDGE = Judge(name="encoder", examine=_examine, needs=("encoder",))
