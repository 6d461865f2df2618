"""The WordNet measures on the 630 answers of 2009, beside the same text measure on NLTK's ``path``."""

import shutil
import time
import warnings
from collections.abc import Callable
from functools import cache, partial
from tempfile import TemporaryDirectory

import nltk
from nltk.corpus.reader import WordNetCorpusReader

from benchmarks.data import answers, data, model
from benchmarks.tables import write_table
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.measures.wordnet import Word, WordNetMeasures
from sasgrade_core.parts.table import PARTS
from sasgrade_core.wordnet.lexicon import Lexicon


class OfflineReader(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """Would look for a download."""


def nltk_path(wordnet: OfflineReader, texts: list[tuple[list[Word], list[Word]]]) -> list[float]:
    @cache
    def similarity(left: str, right: str, word_class: str) -> float:
        if word_class not in ("n", "v", "a", "r"):
            return 0
        senses = wordnet.synsets(left, word_class), wordnet.synsets(right, word_class)
        return max((a.path_similarity(b) or 0 for a in senses[0] for b in senses[1]), default=0)

    def maxsim(word: Word, others: list[Word]) -> float:
        if any(other.stem == word.stem for other in others):
            return 1
        rivals = (other for other in others if other.word_class == word.word_class)
        return max((similarity(word.form, other.form, word.word_class) for other in rivals), default=0)

    return [sum(maxsim(word, answer) for word in reference) / len(reference) for answer, reference in texts]


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def main() -> None:
    loaded = model()
    pairs = [Pair(answer.text, answer.question.references[0]) for answer in answers("mohler-2009")]
    measures = {
        name: WordNetMeasures(Lexicon(loaded.bundle.part("lexicon")), loaded.analyzer)
        for name in PARTS["lexicon"].measures
    }
    tagging = seconds(lambda: [measures["path"].open_class_words(pair) for pair in pairs])
    ours = {name: seconds(partial(measure.similarities, pairs, [name])) for name, measure in measures.items()}
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        shutil.unpack_archive(data("wordnet/wordnet.zip"), folder)
        nltk.data.path.append(folder)
        wordnet = OfflineReader(f"{folder}/wordnet", None)
        peer = seconds(partial(nltk_path, wordnet, [measures["path"].open_class_words(pair) for pair in pairs]))
    costs = {"NLTK `path`, word pairs cached": peer, **{f"`{name}`": cost for name, cost in ours.items()}}
    costs["Loading the tagger and tagging, which all of these need first"] = tagging
    rows = ([name, f"{cost:.2f} s", f"{cost / ours['path']:.1f}"] for name, cost in costs.items())
    write_table("wordnet", ("Work", "CPU", "Times `path`"), rows)


if __name__ == "__main__":
    main()
