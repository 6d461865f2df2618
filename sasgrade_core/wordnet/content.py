"""Information content, IC(c) = -ln P(c) (equation 5), from a file of counts or from a corpus."""

import re
from collections import Counter
from collections.abc import Mapping

import numpy as np

from sasgrade_core.arrays import Array, ratio, take
from sasgrade_core.errors import InputError
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.vocabulary import Vocabulary
from sasgrade_core.wordnet.database import Database
from sasgrade_core.wordnet.lexicon import CLASSES
from sasgrade_core.wordnet.taxonomy import UNSEEN


def from_file(database: Database, classes: Array, text: str) -> dict[str, Array]:
    """Pedersen's ``ic-*.dat``: lines of offset and class, count, and ROOT for the tops of a hierarchy."""
    counts, totals = np.zeros(len(classes)), np.zeros(len(CLASSES))
    for offset, word_class, count, root in re.findall(r"^(\d+)([nv]) (\S+)( ROOT)?", text, re.MULTILINE):
        if (word_class, int(offset)) not in database.numbers:
            raise InputError(
                f"The information content names synset {offset}{word_class}, which this WordNet lacks. "
                "Use Princeton's own WordNet 3.0; Debian's has other offsets."
            )
        counts[database.numbers[word_class, int(offset)]] = float(count)
        if root:
            totals[CLASSES.index(word_class)] += float(count)
    if not totals.any():
        raise InputError("lexicon.information_content holds no counts. Name an ic-*.dat file.")
    return _content(counts, totals, classes)


def from_corpus(
    database: Database, arrays: Mapping[str, Array], terms: Vocabulary, counts: Array, analyzer: Analyzer
) -> dict[str, Array]:
    """Resnik's method: a stem's count is shared among its senses, and each sense's goes to all above it.

    Every sense starts at one, so none is unseen.
    """
    senses = [
        (number, analyzer.stem(lemma)) for number, synset in enumerate(database.synsets) for lemma in synset.lemmas
    ]
    numbers, stems = zip(*senses, strict=True)
    sharing = Counter(stems)
    classes = arrays["classes"]
    shares = take(counts, terms.ids(stems)) / np.array([sharing[stem] for stem in stems])
    direct_counts = 1 + np.bincount(numbers, shares, len(classes))
    below, above = np.divmod(arrays["ancestors"], len(classes) + 1)
    inherited = np.bincount(above, direct_counts[below])[: len(classes)]
    return _content(inherited, np.bincount(classes, direct_counts, len(CLASSES)), classes)


def _content(counts: Array, totals: Array, classes: Array) -> dict[str, Array]:
    probability = np.minimum(ratio(counts, totals[classes]), 1)
    content = np.where(probability > 0, -np.log(probability, where=probability > 0, out=np.zeros(len(counts))), UNSEEN)
    # The last entry is the virtual root's. A concept seen once has the most content that a class can give.
    return {"information_content": np.append(content, 0), "class_content": np.log(np.maximum(totals, 1))}
