"""Word alignment F1 on three test sets, and training time beside eflomal. No gold link is trained on."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import eflomal

from benchmarks.data import data, model
from benchmarks.tables import write_table
from benchmarks.timing import run
from sasgrade_core.paraphrase.aligner import Aligner
from sasgrade_core.paraphrase.bitext import SentencePair
from sasgrade_core.paraphrase.settings import AlignerSettings
from sasgrade_core.parts import aligner, annotation

SETS = {"msr": "MSR", "edinburgh": "Edinburgh", "mtref": "MTRef"}
PLAIN = AlignerSettings(model="plain", model1_iterations=5, hmm_iterations=5)


def f1(lines: list[str], gold: list[list[str]]) -> float:
    """Of the first lines, which are the test file's."""
    pairs = [(set(line.split()), set(row[2].split())) for line, row in zip(lines, gold, strict=False)]
    return (
        2
        * sum(len(guessed & sure) for guessed, sure in pairs)
        / sum(len(guessed) + len(sure) for guessed, sure in pairs)
    )


def measured(name: str, scratch: Path) -> list[object]:
    test, train = (
        [line.split("\t") for line in data(f"alignment/{name}-{split}.tsv").read_text().rstrip("\n").split("\n")]
        for split in ("test", "train")
    )

    def command(rows: list[list[str]]) -> float:
        (scratch / "pairs.tsv").write_text("".join(f"{row[0]}\t{row[1]}\n" for row in rows))
        return f1(run("sasgrade", "align", scratch / "pairs.tsv", "--model", "reference", "--fit").split("\n"), test)

    toolkit = model().toolkit
    annotating = toolkit.get(annotation.PART)
    pairs = [SentencePair(*(annotating.annotator.lemmas(side.split()) for side in row[:2])) for row in test + train]  # type: ignore[arg-type]
    started = time.perf_counter()
    toolkit.get(aligner.PART).aligner.fit(pairs)
    ours = time.perf_counter() - started
    plain = Aligner.untrained(PLAIN, annotating.relations).fit(pairs)[1]

    files = [str(scratch / direction) for direction in ("forward", "backward")]
    started = time.perf_counter()
    eflomal.Aligner().align(
        [" ".join(pair.source) for pair in pairs], [" ".join(pair.target) for pair in pairs], *files
    )
    theirs = time.perf_counter() - started
    directions = [Path(file).read_text().split("\n") for file in files]
    both = [" ".join(set(one.split()) & set(other.split())) for one, other in zip(*directions, strict=True)]
    return [
        command(test + train),
        command(test),
        f1([" ".join(f"{i}-{j}" for i, j in links) for links in plain], test),
        f1(both, test),
        f"{ours:.1f} s / {theirs:.1f} s",
    ]


def main() -> None:
    labels = ("`align --fit`, test and train text", "`align --fit`, test text alone", "The plain model")
    with TemporaryDirectory() as scratch:
        columns = [measured(name, Path(scratch)) for name in SETS]
    rows = zip((*labels, "eflomal, intersected", "Training: ours / eflomal"), *columns, strict=True)
    write_table("alignment", ("F1 on sure links", *SETS.values()), rows)
