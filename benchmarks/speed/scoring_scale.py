"""Scoring 100,000 answers, and scoring with an ESA index of 7 million concepts."""

import csv
import random
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks.data import WITHOUT_NETWORKS, answers, model
from benchmarks.tables import write_table
from benchmarks.timing import HEADERS, LONG_RUNS, apart, command_cost, median_cost
from sasgrade_core.answers.answer import classes_of
from sasgrade_core.arrays import offsets_of
from sasgrade_core.bundles.part import Part
from sasgrade_core.measures.esa import Esa
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.parts.esa import EsaSettings
from sasgrade_core.storage import Location
from sasgrade_core.text.analyzer import Analyzer

CONCEPTS = 7_000_000
CLASS_SIZE = 200


def write_answers(file: Path, count: int) -> None:
    """A fifth answer one question, and the rest come in classes. Each is spliced from two real answers."""
    real, draw = answers("mohler-2011"), random.Random(0)
    classes = list(classes_of(real).items())
    with file.open("w", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(("question_id", "question", "reference", "answer"))
        for row in range(count):
            number = 0 if row < count // 5 else row // CLASS_SIZE
            question, members = classes[number % len(classes)]
            first, second = (real[member].text.split() for member in draw.sample(members, 2))
            words = first[: draw.randint(0, len(first))] + second[draw.randint(0, len(second)) :]
            writer.writerow((number, question.prompt, question.references[0], " ".join(words)))


def many_answers(scratch: Path, name: str, count: int) -> list[object]:
    write_answers(scratch / "answers.csv", count)
    flags = ["--model", WITHOUT_NETWORKS, "--measure", name, "--out", scratch / "scores.csv"]
    cost = command_cost(lambda: ["sasgrade", "score", scratch / "answers.csv", *flags], LONG_RUNS)
    return [f"`{name}`, {count:,} answers", *cost.cells(), f"{count / cost.wall:,.0f}"]


def write_index(folder: Path, concepts: int) -> None:
    """That of ``reference``, with each term's postings multiplied up to the cap, and spread over random concepts."""
    part = model().bundle.part("esa")
    if concepts:
        factor = concepts // len(part.arrays["concept_ids"])
        offsets = offsets_of(np.minimum(np.diff(part.arrays["offsets"]) * factor, EsaSettings().max_postings))
        draw = np.random.default_rng(0)
        grown = {
            "concepts": draw.integers(concepts, size=offsets[-1], dtype=np.int32),
            "weights": draw.random(offsets[-1], np.float32),
        }
        part = Part(part.settings, {**part.arrays, "offsets": offsets, **grown})
    part.save(Location.of(folder))


def with_index(folder: Path) -> list[object]:
    part = Part.load(Location.of(folder))
    esa = Esa(part, Analyzer.of())
    pairs = [Pair(one.text, one.question.references[0]) for one in answers("mohler-2009")[:512]]
    cost = median_cost(lambda: esa.similarity(pairs))
    mapped = psutil.Process().memory_info().shared
    size = sum(array.nbytes for array in part.arrays.values())
    return [f"{len(part.arrays['weights']):,}", f"{size / 1e9:.2f} GB", *cost.cells(), f"{mapped / 1e9:.2f} GB"]


def main() -> None:
    with TemporaryDirectory() as name:
        scratch = Path(name)
        rows = []
        for label, concepts in (("`reference`", 0), (f"{CONCEPTS:,} concepts", CONCEPTS)):
            apart(partial(write_index, scratch / label, concepts))
            rows.append([label, *apart(partial(with_index, scratch / label))])
        write_table("index", ("Index", "Postings", "On disk", *HEADERS, "Of that, mapped"), rows)
        rows = [many_answers(scratch, name, count) for name in ("lsa", "grader") for count in (20_000, 100_000)]
        write_table("classes", ("`sasgrade score`", *HEADERS, "A second"), rows)


if __name__ == "__main__":
    main()
