"""``export``."""

from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import numpy as np
from typer import Option

from sasgrade_core.bundles.part import Part
from sasgrade_core.cli.options import Ref, RegistryUrl
from sasgrade_core.cli.outputs import check_outputs
from sasgrade_core.errors import InputError
from sasgrade_core.measures.esa import titles_of
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.storage import Location
from sasgrade_core.text.vocabulary import Vocabulary


class Exported(StrEnum):
    lsa = "lsa"
    tfidf = "tfidf"
    esa = "esa"


def export(
    ref: Ref,
    out: Annotated[str, Option(metavar="FILE", help="lsa: .kv, .bin or .txt. tfidf: .npz or .txt. esa: .npz.")],
    part: Annotated[Exported, Option(help="The corpus model.")] = Exported.lsa,
    registry: RegistryUrl = None,
) -> None:
    """Write a corpus model, for gensim or scikit-learn."""
    check_outputs({"--out": out}, model=ref, registry=registry)
    target = Location.of(out)
    if part != "lsa" and target.suffix != ".npz" and (part, target.suffix) != ("tfidf", ".txt"):
        raise InputError(f"End the name of --out in .npz{' or .txt' * (part == 'tfidf')} for {part}.")
    stored = open_bundle(ref, registry).part(part)
    with TemporaryDirectory() as scratch:
        file = Path(scratch, f"exported{target.suffix}")
        {"lsa": _lsa, "tfidf": _tfidf, "esa": _esa}[part](stored, Vocabulary(stored.arrays["terms"]).words(), file)
        target.write(file)
    print(target)


def _lsa(part: Part, terms: list[str], file: Path) -> None:
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(part.arrays["vectors"].shape[1])
    vectors.add_vectors(terms, part.arrays["vectors"])
    if file.suffix == ".kv":
        vectors.save(str(file), separately=[])
    else:
        vectors.save_word2vec_format(str(file), binary=file.suffix == ".bin")


def _tfidf(part: Part, terms: list[str], file: Path) -> None:
    """The text is that of gensim's ``Dictionary``, which holds counts of documents in place of idf."""
    if file.suffix == ".npz":
        np.savez_compressed(file, terms=terms, idf=part.arrays["idf"])
        return
    documents = round(np.exp(part.settings["unseen_idf"] - 1) - 1)
    frequencies = np.round((1 + documents) / np.exp(part.arrays["idf"] - 1) - 1).astype(int)
    lines = (f"{number}\t{term}\t{frequencies[number]}\n" for number, term in enumerate(terms))
    file.write_text(f"{documents}\n{''.join(lines)}", "utf-8")


def _esa(part: Part, terms: list[str], file: Path) -> None:
    """As SciPy saves a sparse matrix, with a row for each term and a column for each concept, and with their names."""
    arrays = part.arrays
    titles = titles_of(arrays, range(len(arrays["title_offsets"]) - 1))
    matrix: dict[str, Any] = {"data": arrays["weights"], "indices": arrays["concepts"], "indptr": arrays["offsets"]}
    np.savez_compressed(file, format="csr", shape=(len(terms), len(titles)), terms=terms, titles=titles, **matrix)
