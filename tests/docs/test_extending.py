"""The examples of ``docs/extending.md``, added to a copy of the source as that page says."""

import csv
import json
import random
import re

from sasgrade_core.registry.cache import open_bundle
from support import ROOT, SAMPLES, TOPICS, delimited

EXAMPLES = dict(
    re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", (ROOT / "docs/extending.md").read_text(), re.MULTILINE | re.DOTALL)
)


def add(edited, *paths):
    for path in paths:
        file = edited.source / path.removeprefix("jobs/")
        assert not file.exists()
        file.write_text(EXAMPLES[path])


def score(edited, model, table, *flags):
    (edited.folder / "table.csv").write_text(table)
    rows = edited.run("score", edited.folder / "table.csv", "--model", model, "--format", "jsonl", *flags).ok()
    return [json.loads(row)["score"] for row in rows.splitlines()]


def test_a_part_is_two_new_files(edited):
    add(edited, "sasgrade_core/parts/length.py", "jobs/sasgrade_jobs/stages/length.py")
    assert edited.build("length.power=2").steps("ran") == ["length", "grader", "bundle", "publish", "promote"]
    assert score(edited, "tiny", "reference,answer\nharbours,ship", "--measure", "length") == [0.25]
    edited.run("pull", "tiny", "--out", edited.folder / "model").ok()
    assert "length" in json.loads((edited.folder / "model/grader/settings.json").read_text())["features"]["alone"]
    assert "Compares the lengths" in (edited.folder / "model/card/card.html").read_text()


def test_a_judge_is_one_new_file_and_the_estimate_learns_a_weight_for_it(edited):
    """In this course, only the answers that end in an exclamation mark earn much. No other judge sees that."""
    add(edited, "sasgrade_core/judges/emphasis.py")
    rng, words = random.Random(0), TOPICS["Sailing"].split()
    rows = [
        ("The crew drops the anchor.", " ".join(rng.sample(words, 4)) + ".!"[number % 2], 1 + 3 * (number % 2), 5)
        for number in range(120)
    ]
    (edited.folder / "loud.csv").write_text(delimited([("reference", "answer", "grade", "max_grade"), *rows]))
    profile = edited.folder / "loud.toml"
    profile.write_text('name = "loud"\npromote = true\ngrader = {}\nanswers = [{ path = "loud.csv" }]')
    edited.build(profile=profile).ok()
    table = "reference,answer,max_grade\n" + "".join(f"The crew drops the anchor.,mast tide{end},5\n" for end in ".!")
    calm, loud = score(edited, "loud", table)
    assert loud > calm + 0.25
    part = open_bundle("loud", edited.registry).part("grader")
    slopes = dict(zip(part.settings["features"]["alone"], part.arrays["alone.kernel.slopes"], strict=True))
    assert max(slopes, key=slopes.get) == "emphasis"


def test_a_language_is_one_new_file(edited):
    add(edited, "sasgrade_core/text/languages/nl.toml")
    (edited.folder / "teksten").mkdir()
    for name, text in {"a": "De boeken liggen in de kast.", "b": "Het schip ligt in de haven."}.items():
        (edited.folder / f"teksten/{name}.txt").write_text(text)
    profile = edited.folder / "dutch.toml"
    profile.write_text(
        'name = "dutch"\nlanguage = "nl"\npromote = true\ncorpora.all.folder = "teksten"\ntfidf.min_df = 1\n'
        f'grader = {{}}\nanswers = [{{ path = "{SAMPLES / "training"}" }}]'
    )
    edited.build(profile=profile).ok()
    table = "modelantwoord,antwoord\nhet boek,de boeken\nhet boek,het schip"
    assert score(edited, "dutch", table, "--measure", "tfidf") == [1, 0]
    assert len(score(edited, "dutch", table)) == 2


def test_a_platform_is_one_new_file(edited):
    add(edited, "sasgrade_core/answers/platforms/quizbox.py")
    (edited.folder / "export.csv").write_text("Learner,Item 1\nada,A ship\n")
    (edited.folder / "questions.csv").write_text("question_id,reference\n1,A boat\n")
    ran = edited.sasgrade("import", edited.folder / "export.csv", "--questions", edited.folder / "questions.csv")
    [row] = csv.DictReader(ran.ok().splitlines())
    assert (row["student"], row["answer"], row["reference"]) == ("ada", "A ship", "A boat")
