"""The bulk counting of a build gives what the analyzer gives when it scores."""

import re
from collections import Counter

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from sasgrade_core.storage import Location
from sasgrade_core.text.analyzer import CODE_WORD, Analyzer
from sasgrade_jobs.corpus.bags import BagBatch
from sasgrade_jobs.spark import counting
from sasgrade_jobs.spark.workers import Workers

pieces = st.sampled_from([*"aiAIn_é1'’.,[](+#-–/= \n\xa0ßİ", "The", "running", "C++", "3.5", "\u0301", "a[i]"])


@given(st.lists(st.lists(pieces, max_size=14).map("".join), min_size=1, max_size=4), st.sampled_from(["en", "de"]))
def test_bags_hold_the_analyzers_terms_but_for_code(texts, language):
    analyzer = Analyzer.of(language)
    packed = BagBatch.count(pa.array(texts), analyzer).pack()
    bags = BagBatch.unpack(packed["terms"], packed["counts"])
    for text, counts in zip(texts, bags.counts.toarray().tolist(), strict=True):
        expected = Counter(term for term in analyzer.terms(text) if not re.fullmatch(CODE_WORD, term))
        assert +Counter(dict(zip(bags.terms.to_pylist(), counts, strict=True))) == expected


def test_past_the_cap_the_rarest_terms_are_left_out(spark, monkeypatch, tmp_path):
    texts, folder = ["ship ship sail mast", "ship sail crew", "ship tide"], Location.of(tmp_path)
    workers = Workers(spark, folder / "scratch")
    documents = spark.createDataFrame([(1, "", text) for text in texts], "id int, title string, text string")
    bags = counting.count_terms(workers, workers.write(documents, folder / "texts"), Analyzer.of(), folder / "bags")
    monkeypatch.setattr(counting, "MAX_VOCABULARY", 4)
    counted = counting.frequencies(workers, bags, 3)
    assert (counted.vocabulary.words(), list(counted.df), list(counted.occurrences)) == (
        ["sail", "ship"],
        [2, 3],
        [2, 4],
    )
