import hashlib
import random
import shutil
from math import log

import nltk
import numpy as np
import pytest
from nltk.corpus.reader import WordNetCorpusReader, WordNetICCorpusReader

from mirrors import serving
from sasgrade_core import InputError
from sasgrade_core.bundles.part import Part
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.measures.wordnet import WordNetMeasures
from sasgrade_core.parts.table import PARTS
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.vocabulary import Vocabulary
from sasgrade_core.wordnet import content
from sasgrade_core.wordnet.database import Database, compile_arrays
from sasgrade_core.wordnet.lexicon import Lexicon
from sasgrade_core.wordnet.relatedness import hso, lesk
from sasgrade_core.wordnet.taxonomy import Taxonomy
from sasgrade_jobs.inputs.wordnet import read_wordnet
from small_wordnet import write_wordnet


@pytest.fixture(scope="module")
def part(tmp_path_factory):
    database = Database.parse(read_wordnet(str(write_wordnet(tmp_path_factory.mktemp("wordnet"))), ""))
    arrays = compile_arrays(database, Analyzer.of())
    arrays |= content.from_corpus(database, arrays, Vocabulary.of(["cat", "dog"]), np.array([4, 7]), Analyzer.of())
    return Part({"normalization": "reference"}, arrays)


def synsets(part, *words):
    return Lexicon(part), *(np.array(Lexicon(part).senses(word, "n")) for word in words)


@pytest.mark.parametrize(
    ("left", "right", "score"),
    [
        ("dog", "hound", 16),
        ("day", "night", 16),  # One horizontal link.
        ("puppy", "dog", 7),
        ("animal", "puppy", 6),
        ("dog", "cat", 5),  # Up and down: two links, one turn.
        ("puppy", "cat", 4),
        ("puppy", "tail", 6),  # Up to dog, and up again to its part.
        ("puppy", "day", 3),
    ],
)
def test_hso_on_paper(part, left, right, score):
    assert hso(*synsets(part, left, right)).tolist() == [score]


def test_lesk_on_paper(part):
    # puppy with dog: "young one", "small furry pet barks". cat with animal: "small furry pet purrs", "living creature".
    # They share one phrase of three words. Each overlaps itself by 4² + 2². Examples in a gloss do not count.
    overlap, scale = lesk(*synsets(part, "puppy", "cat"))
    assert (overlap.tolist(), scale.tolist()) == ([9], [20])
    # day and night describe each other and thing: "bright hours", "dark hours", "exists". "hours" counts once.
    assert lesk(*synsets(part, "day", "night"))[0].tolist() == [2**2 + 2**2 - 1 + 1]


def test_information_content_from_a_corpus_on_paper(part):
    # Nine nouns start at 1, and the corpus adds 4 cats and 7 dogs. Under animal lie 5 synsets and all 11.
    assert Taxonomy(*synsets(part, "dog", "cat")).resnik() == pytest.approx([-log(16 / 20)])


@pytest.mark.parametrize(
    ("normalization", "expected"), [("reference", (1 / 3 + 1 / 2 + 0) / 3), ("length", (5 / 6 + 5 / 6) / 5)]
)
def test_text_similarity_on_paper(part, normalization, expected):
    # dog-cat is 1/3 and run-sprint 1/2; the adverb has no partner of its class.
    measure = WordNetMeasures(Lexicon(Part({"normalization": normalization}, part.arrays)), Analyzer.of())
    assert measure.similarities([Pair("The cats sprinted.", "The dog runs quickly.")], ["path"])[
        "path"
    ] == pytest.approx([expected])


@pytest.mark.parametrize("name", PARTS["lexicon"].measures)
def test_every_measure_is_scaled_and_unknown_words_match_themselves(part, name):
    texts = ["the mice", "a hot hound", "the warm dog", "they think", "they run quickly", "the enqueue", "No", ""]
    pairs = [Pair(answer, reference) for answer in texts for reference in texts[:-1]]
    scores = WordNetMeasures(Lexicon(part), Analyzer.of()).similarities(pairs, [name])[name].reshape(len(texts), -1)
    assert ((scores >= 0) & (scores <= 1)).all()
    assert np.diag(scores).tolist() == [1] * 7
    assert scores[0, 2] > 0
    assert scores[0, 5] == scores[-1].max() == 0


def test_the_questions_words_earn_nothing(part):
    measure = WordNetMeasures(Lexicon(part), Analyzer.of())
    pairs = [Pair("the dog", "the hot dog", "What is the dog?"), Pair("the dog", "the dog", "A dog or a cat?")]
    assert measure.similarities(pairs, ["path"])["path"].tolist() == [0, 1]


def test_a_download_must_match_its_checksum(tmp_path):
    archive = shutil.make_archive(tmp_path / "wn", "gztar", write_wordnet(tmp_path / "WordNet/dict").parent)
    with serving(tmp_path) as server:
        checksum = hashlib.sha256((tmp_path / archive).read_bytes()).hexdigest()
        assert "puppy" in read_wordnet(f"{server.url}/wn.tar.gz", checksum)["data.noun"]
        with pytest.raises(InputError, match="SHA-256"):
            read_wordnet(f"{server.url}/wn.tar.gz", "0" * 64)


class OfflineReader(WordNetCorpusReader):
    def map_wn(self, version="wordnet"):
        return None


@pytest.mark.filterwarnings("ignore:The multilingual")
def test_six_measures_equal_nltk_on_2000_pairs(data, tmp_path, monkeypatch):
    shutil.unpack_archive(data / "wordnet/wordnet.zip", tmp_path)
    shutil.copyfile(data / "wordnet/ic-semcor.dat", tmp_path / "ic.dat")
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    oracle = OfflineReader(str(tmp_path / "wordnet"), None)
    counts = WordNetICCorpusReader(str(tmp_path), "ic.dat").ic("ic.dat")
    database = Database.parse(read_wordnet(str(data / "wordnet/wordnet.zip"), ""))
    arrays = compile_arrays(database, Analyzer.of())
    arrays |= content.from_file(database, arrays["classes"], (tmp_path / "ic.dat").read_text())

    rng, pairs = random.Random(0), []
    for word_class in "nv":
        everything = [key for key in database.numbers if key[0] == word_class]
        counted = [key for key in everything if counts[word_class][key[1]]]
        pairs += [rng.sample(everything, 2) for _ in range(300)] + [rng.sample(counted, 2) for _ in range(400)]
        starts = rng.sample(range(len(counted) - 5), 300)  # Neighbours in the file are close relatives.
        pairs += [(counted[start], counted[start + rng.randrange(5)]) for start in starts]
    ours = Taxonomy(Lexicon(Part({}, arrays)), *np.array([[database.numbers[key] for key in pair] for pair in pairs]).T)
    theirs = [[oracle.synset_from_pos_and_offset(*key) for key in pair] for pair in pairs]
    assert len(theirs) == 2000
    for name in ("path", "lch", "wup", "resnik", "lin", "jcn"):
        method = f"{name.replace('resnik', 'res')}_similarity"
        extra = [counts] * (name in ("resnik", "lin", "jcn"))
        expected = [getattr(left, method)(right, *extra) for left, right in theirs]
        np.testing.assert_allclose(getattr(ours, name)(), expected, rtol=1e-9, atol=1e-12, err_msg=name)
