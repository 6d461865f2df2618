"""Writes the tables of Koleva et al. 2014. None of them is on CREG."""

import json
from typing import Any

from benchmarks.data import data, model
from benchmarks.tables import write_table
from benchmarks.timing import run
from sasgrade_core.evaluation.koleva import HEADLINE
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.parts import aligner, annotation

# The fragment pairs of the paper's Table 4.
TABLE_4 = [
    ("Die Stadtverwaltung sagt nein", "Die Stadtverwaltung ist dagegen"),
    ("kein glückliches Ende", "ein schlechte Ende"),
    ("die Broadway-Version erhielt sechs Tonys", "Es hat sechs Tonys gewonnen"),
    ("Damit lachen die anderen Kinder sie ja aus", "die anderen Kinder lachen Julchen aus"),
    ("darf nicht mehr verwendet werden", "dann nicht mehr erlaubt"),
    (
        "Die Leute wissen nicht ihre genauen monatlichen Ausgaben",
        "die meisten Leute wissen wie eine Budgetplan zu machen",
    ),
    ("in einem Neubau", "in einem Altbau"),
    ("würde mit Computer arbeiten", "würde mit Wissenschaftlerin arbeiten"),
    ("Nicht, sagten die Augen der Frau, nicht lachen", "Er sollte nicht lachen, weil das Kind schlief"),
]


def experiment(answers: str, ref: str, *flags: object) -> Any:
    path = data(f"answers/{answers}")
    return json.loads(run("sasgrade", "evaluate", path, "--model", ref, "--measure", "paraphrase", "--json", *flags))


def table_4() -> None:
    toolkit = model("reference-de").toolkit
    paraphraser, rows = toolkit.get(aligner.PART), []
    chunked = paraphraser.settings.model_copy(update={"boundaries": "chunk"})
    for source, target in TABLE_4:
        reading = Reading.annotating(toolkit.get(annotation.PART).annotator, [target], [source], "")
        (compared,) = paraphraser.compare([reading.direct()])
        fragments = compared.fragments(chunked)
        quoted = "; ".join(
            f"{reading.reference.quote(one.source)} ↔ {reading.text.quote(one.target)}" for one in fragments
        )
        marks = {paraphraser.conflict(compared, one) for one in fragments}
        rows.append([source, target, quoted or "none", ", ".join(sorted(marks - {""}))])
    write_table("koleva-4", ("Source", "Target", "Our fragments", "Marked"), rows)


def main() -> None:
    table_4()
    train = ("--train", data("answers/saf/training/german"))
    reports = {
        "SAF German, unseen answers": experiment("saf/unseen_answers/german", "reference-de", *train),
        "SAF German, unseen questions": experiment("saf/unseen_questions/german", "reference-de", *train),
        "asap-reading, ten folds": experiment("asap-reading", "reference", "--folds", 10),
    }
    columns = ("direct", "indirect", "combined", "alignment", "paraphrases + alignment", HEADLINE)
    rows = [
        [name, ", ".join(condition.split(" - ")[1:]), report["majority_baseline"], *(row[column] for column in columns)]
        for name, report in reports.items()
        for condition, row in report["grid"].items()
    ]
    write_table("koleva-5", ("Answers", "Fragments", "Majority", *columns), rows)
    reading = reports["asap-reading, ten folds"]
    rows = [
        [name, reading["productivity"][name], *shares.values()] for name, shares in reading["lemma_overlap"].items()
    ]
    write_table("koleva-3", ("Sub-corpus", "Productivity", "Lemma overlap: sentences", "Fragments"), rows)
    print({name: report["mcnemar"] for name, report in reports.items()})
