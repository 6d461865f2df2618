"""The registry's records state their format. Those without one open, and newer ones are refused."""

import json
import shutil

import pytest

import publisher
from sasgrade_core import InputError
from sasgrade_core.registry import claims
from sasgrade_core.registry.aliases import promote
from sasgrade_core.registry.versions import AliasMove, Registry, Verdict
from sasgrade_core.storage import Location
from sasgrade_jobs.engine.last_build import LastBuild
from sasgrade_jobs.mlflow_copy.address import StoredMlflow
from support import ROOT, sasgrade

TIME = "2026-03-01T12:00:00.000+00:00"
AS_0_2_WROTE_THEM = {
    AliasMove: {"version": "0de99da44fe1", "action": "rollback", "time": TIME, "forced": True, "stopped": True},
    Verdict: {"gate": "g", "moves": 2, "compared_with": "m@1", "figures": {"pearson": 0.5}, "failures": ["Low."]},
    LastBuild: {
        "time": TIME,
        "ending": "refused",
        "reason": "Low.",
        "version": "0de99da44fe1",
        "gate": "g",
        "report": "report.html",
        "answers": ["graded.csv"],
    },
    StoredMlflow: {"tracking_uri": "${MLFLOW_URI}"},
    claims.Note: {"keys": ["m@0de99da44fe1"], "expires": 4e9},
}
each_record = pytest.mark.parametrize("kind", AS_0_2_WROTE_THEM, ids=lambda kind: kind.__name__)


def saved(folder, fields):
    file = Location.of(folder) / "record.json"
    file.write(json.dumps(fields).encode())
    return file


@each_record
def test_a_record_without_a_format_opens_whole_and_is_written_with_one(kind, tmp_path):
    record = kind.parse(saved(tmp_path, AS_0_2_WROTE_THEM[kind]))
    written = json.loads(record.to_json())
    assert written == AS_0_2_WROTE_THEM[kind] | {"format": 1} | ({"by": "", "reason": ""} if kind is AliasMove else {})
    assert kind.parse(saved(tmp_path, written)) == record


@each_record
def test_a_newer_record_asks_for_an_upgrade_and_a_damaged_one_does_not(kind, tmp_path):
    with pytest.raises(InputError, match=r"has format 2, and this sasgrade reads up to 1\. Upgrade"):
        kind.parse(saved(tmp_path, {"format": 2, "new": "keys"}))
    for damaged in ({"format": 1}, {"format": "x"}, []):
        with pytest.raises(InputError, match=r"is damaged\. Restore it"):
            kind.parse(saved(tmp_path, damaged))


@pytest.mark.parametrize("number", [1, 2])
def test_a_released_registry_takes_a_new_record_beside_its_own(number, tmp_path):
    shutil.unpack_archive(ROOT / f"tests/data/format-{number}.tar.xz", tmp_path)
    registry = Registry.at(tmp_path / "registry")
    before = registry.history("small", "production")
    sasgrade("rollback", "small", "--lift", "--registry", registry.root).ok()
    assert registry.history("small", "production")[:-1] == before
    files = sorted((tmp_path / "registry/models/small/aliases/production").iterdir())
    assert [json.loads(file.read_text()).get("format") for file in files] == [None, None, None, 1]


@pytest.mark.parametrize("path", ["models/m/aliases/production/00000002.json", "claims/a.json"])
def test_gc_removes_nothing_beside_a_record_that_it_cannot_understand(path, tmp_path):
    registry = Registry.at(tmp_path / "registry")
    bundles = [publisher.bundle(tmp_path, number) for number in (1, 2, 3)]
    for bundle in bundles:
        registry.publish(bundle)
    promote(registry, bundles[0].manifest)
    (registry.root / path).write(b'{"format": 2}')
    sasgrade("gc", "--keep", 1, "--registry", registry.root).refused(path, "Upgrade sasgrade")
    assert len(registry.versions("m")) == 3
