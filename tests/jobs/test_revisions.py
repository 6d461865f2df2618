"""A stage that computes something else must get another fingerprint."""

import json

import numpy as np
import pytest

from stage_outputs import RECORD, assert_as_recorded, forgotten_revisions, guarded_stages, outputs, outputs_of_pytorch


def test_the_same_fingerprint_gives_the_recorded_output(spark, tmp_path):
    assert_as_recorded(outputs(tmp_path))


@pytest.mark.stack
def test_so_does_that_of_tuning(tmp_path):
    assert_as_recorded(outputs_of_pytorch(tmp_path))


def test_every_stage_is_recorded():
    assert {name.split()[1].partition(":")[0] for name in json.loads(RECORD.read_text())} == guarded_stages()


def test_a_changed_output_is_caught_unless_its_fingerprint_has_changed_too():
    recorded, current = json.loads(RECORD.read_text()), json.loads(RECORD.read_text())
    output = current["english tfidf"]["output"]
    output["idf"] = np.multiply(output["idf"], [1, 1.01, 1]).tolist()
    assert forgotten_revisions(recorded, current) == [
        "english tfidf now computes another idf. Raise that stage's revision."
    ]
    current["english tfidf"]["fingerprint"] = "raised"
    assert forgotten_revisions(recorded, current) == []
