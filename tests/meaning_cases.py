"""Right answers in other words or forms, and wrong ones in the reference's words. All are model-written.

The checks were developed on the training cases. No threshold was chosen on the others.
"""

import csv
import json

from sasgrade_core import Answer, Question
from support import ROOT


def training_cases():
    r"""Each answer, and whether it is right. In a cell, \n stands for a line break."""
    with (ROOT / "tests/data/meaning-training.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            cells = {column: cell.replace(r"\n", "\n") for column, cell in row.items()}
            question = Question((cells["reference"],), cells["question"])
            for column in ("right", "wrong"):
                yield from ((Answer(text, question), column == "right") for text in cells[column].split(" | "))


def other_cases(file="meaning.jsonl"):
    for line in (ROOT / "tests/data" / file).read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        yield Answer(case["answer"], Question((case["reference"],), case["question"])), case["right"]
