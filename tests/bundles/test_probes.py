"""A bundle's probes hold its measures to what they were, and let the grader's rules move on."""

import json

import pytest

from sasgrade_core.version import SASGRADE_VERSION
from support import SAMPLES


def pulled(project, *, release, moved):
    """As if this release had built it, and had scored its probes otherwise with this scorer."""
    project.run("pull", "tiny", "--out", project.folder / "model").ok()
    file = project.folder / "model/manifest.json"
    manifest = json.loads(file.read_text())
    manifest["lineage"]["packages"]["sasgrade"] = release
    manifest["probes"][0]["scores"][moved] += 0.1
    file.write_text(json.dumps(manifest))
    return file.parent


def test_a_measure_that_has_moved_stops_the_load(project):
    ran = project.run("score", SAMPLES / "answers.csv", "--model", pulled(project, release="0.0.1", moved="lsa"))
    ran.refused("scores a probe", "Install sasgrade==0.0.1")


def test_a_grader_that_has_moved_since_another_release_loads_and_signs_its_rows(project):
    model = pulled(project, release="0.0.1", moved="grader")
    project.run("verify", model).ok()
    rows = project.run("score", SAMPLES / "answers.csv", "--model", model, "--format", "jsonl").ok()
    assert {json.loads(row)["sasgrade_version"] for row in rows.splitlines()} == {SASGRADE_VERSION}


@pytest.mark.parametrize("moved", ["grader", "lsa"])
def test_under_its_own_release_nothing_may_move(project, moved):
    project.run("verify", pulled(project, release=SASGRADE_VERSION, moved=moved)).refused("scores a probe", moved)
