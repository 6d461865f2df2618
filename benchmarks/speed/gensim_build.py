"""The peer of a build: dumps to tf-idf and LSA by gensim's usual recipe. Usage: gensim_build.py OUT DUMP..."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from gensim.corpora import Dictionary, MmCorpus, WikiCorpus
from gensim.models import LsiModel, TfidfModel


def texts(dumps: list[str]) -> Iterator[list[str]]:
    for dump in dumps:
        yield from WikiCorpus(dump, processes=os.cpu_count(), dictionary={}, article_min_tokens=1).get_texts()


def main(out: Path, dumps: list[str]) -> None:
    """The same limits as ours: the 100,000 commonest terms that are in three articles."""
    out.mkdir()
    dictionary = Dictionary(texts(dumps))
    dictionary.filter_extremes(no_below=3, keep_n=100_000)
    MmCorpus.serialize(str(out / "counts.mm"), map(dictionary.doc2bow, texts(dumps)))
    tfidf = TfidfModel(dictionary=dictionary)
    tfidf.save(str(out / "tfidf"))
    LsiModel(tfidf[MmCorpus(str(out / "counts.mm"))], 300, dictionary, random_seed=0).save(str(out / "lsi"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
