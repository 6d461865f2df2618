"""What a release has stored still opens.

Each ``data/format-N.tar.xz`` holds a profile with its model-written inputs, the registry that two builds, a rollback
and a hold left, a pulled bundle, and that bundle's scores. Never build one again: add an archive for a new format.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from sasgrade_core import Scorer
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.bundles.manifest import FORMAT
from sasgrade_core.bundles.part import Part
from sasgrade_core.grading.grader import Grader
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.storage import Location
from support import Project, sasgrade

VERSIONS = {
    1: ("479b232bc2b2", "34131fbdcd6b"),
    2: ("0de99da44fe1", "0504f612b2cb"),
    3: ("0ce606af669c", "29bd23f9a31f"),
}
"""By format, the archive's older and newer version."""
pytestmark = pytest.mark.parametrize("number", range(1, FORMAT + 1))


@pytest.fixture
def stored(tmp_path, number):
    shutil.unpack_archive(Path(__file__).parent.parent / f"data/format-{number}.tar.xz", tmp_path)
    return Project(tmp_path)


def rescored(stored):
    """By scorer, the scores of today and those that were stored."""
    scorer, answers = Scorer.load(stored.folder / "bundle"), read_answers(Location.of(stored.folder / "held-out.csv"))
    recorded = json.loads((stored.folder / "scores.json").read_text())
    return {
        name: ([result.score for result in scorer.score_class(answers, measure=name)], recorded[name])
        for name in recorded
    }


def test_the_measures_give_the_scores_that_they_gave(stored):
    for measure, (scores, recorded) in rescored(stored).items():
        assert measure == "grader" or scores == pytest.approx(recorded, abs=2e-3), measure
    sasgrade("verify", stored.folder / "bundle").ok()


def test_the_trained_weights_are_used(stored):
    scores, recorded = rescored(stored)["grader"]
    assert np.corrcoef(scores, recorded)[0, 1] > 0.9
    model, answers = (
        Model(open_bundle(stored.folder / "bundle")),
        read_answers(Location.of(stored.folder / "held-out.csv")),
    )
    untrained = Grader(model.toolkit, Part({"coverage": 0.9}, {}), "").grade(answers)
    distances = [np.abs(np.subtract(side, recorded)).mean() for side in (scores, [grade.score for grade in untrained])]
    assert distances[0] < distances[1]
    assert all(grade.calibrated for grade in model.grader.grade(answers, options=GradingOptions(same_course=True)))
    taught = model.grader.grade(answers[:1], [replace(answers[0], text=f"{answers[0].text} indeed", grade=0)])
    assert taught[0].score < model.grader.grade(answers[:1])[0].score


def test_the_registry_keeps_its_versions_aliases_gates_holds_and_history(stored, number):
    older, newer = VERSIONS[number]
    listed = json.loads(stored.run("versions", "small", "--json").ok())
    assert [(one["version"], one["aliases"], one["gate"], one["held"]) for one in listed] == [
        (older, ["production"], "passed", False),
        (newer, ["candidate"], "passed", True),
    ]
    history = json.loads(stored.run("show", "small", "--json").ok())["history"]
    assert [move["version"] for move in history] == [older, newer, older]
    stored.run("verify", f"small@{newer}").ok()


def test_the_profile_builds_into_that_registry(stored, number, spark):
    older, newer = VERSIONS[number]
    stored.build("promote=false", "seed=1").ok()
    assert Scorer.load("small@candidate", stored.registry).model != f"small@{newer}"
    assert Scorer.load("small@candidate", stored.registry).score("ship", "ship", measure="lsa").score == 1
    assert Scorer.load("small", stored.registry).model == f"small@{older}"
