"""Each test runs on a folder and, in ``make test-stack``, on MinIO."""

import json
import os
import subprocess
import sys
import threading
from itertools import count
from types import SimpleNamespace

import pytest

import publisher
from sasgrade_core import InputError, Scorer
from sasgrade_core.registry import aliases, cache, claims
from sasgrade_core.registry.aliases import promote, rollback
from sasgrade_core.registry.cache import pull
from sasgrade_core.registry.garbage import collect
from sasgrade_core.registry.versions import AliasMove, Registry, Verdict
from sasgrade_core.storage import Location
from support import SAMPLES, sasgrade


def promote_build(registry, manifest, verdict):
    return aliases.promote_build(registry, manifest, verdict, AliasMove(version=manifest.version, action="build"))


@pytest.fixture
def publish(registry, tmp_path):
    def published(number, date=None):
        made = publisher.bundle(tmp_path, number, date)
        registry.publish(made)
        return made.manifest

    return published


def production(registry):
    return int(pull(registry, "m").manifest.version, 16)


def run(registry, *arguments):
    return sasgrade(*arguments, "--registry", registry.root)


def verdict(moves, *failures):
    return Verdict(gate="g", moves=moves, compared_with=None, figures={}, failures=list(failures))


def test_a_purged_version_is_gone_for_good_and_rollbacks_pass_over_it(registry, publish, tmp_path):
    manifests = [publish(number) for number in (1, 2, 3, 4)]
    for manifest in manifests:
        promote(registry, manifest)
    label, own = manifests[2].label, manifests[2].files["tfidf/idf.npy"].sha256
    pull(registry, label)
    run(registry, "purge", "m").refused("is production")
    run(registry, "hold", label).ok()
    run(registry, "purge", label).refused("is held")
    run(registry, "hold", label, "--release").ok()

    purged = json.loads(run(registry, "purge", label, "--json").ok())
    assert (purged["files"], purged["shared_files"], "pulled" in purged["not_reached"][0]) == ([own], 2, True)
    assert not registry.blob(own).is_file()
    assert not (tmp_path / "cache/blobs" / own).exists()
    for attempt in (lambda: pull(registry, label), lambda: promote(registry, manifests[2]), lambda: publish(3)):
        with pytest.raises(InputError, match="has been purged"):
            attempt()
    assert [int(rollback(registry, "m").version, 16) for _ in range(2)] == [2, 1]
    assert production(registry) == 1
    assert len(registry.versions("m")) == 3


def test_a_purge_spares_what_a_publish_has_claimed(registry, publish):
    manifest = publish(1)
    with claims.claimed(registry.root, {manifest.label}):
        run(registry, "purge", manifest.label).refused("Try again", code=3)
    with claims.claimed(registry.root, {terms := manifest.files["tfidf/terms.npy"].sha256}):
        assert "It cannot reach" in run(registry, "purge", manifest.label).ok()
    assert [file.name for file in (registry.root / "blobs").files()] == [terms]


def test_only_changed_files_travel_and_a_repeat_adds_nothing(registry, tmp_path):
    first, second = (publisher.bundle(tmp_path, number) for number in (1, 2))
    registry.publish(first)
    assert registry.publish(second) == second.manifest.files["tfidf/idf.npy"].size
    assert registry.publish(second) is None
    assert len(registry.versions("m")) == 2
    for made in (first, second):
        pull(registry, made.manifest.label)
    assert len(list((tmp_path / "cache/blobs").iterdir())) == 4


def test_a_pinned_version_opens_without_the_registry_and_an_alias_does_not(registry, publish):
    promote(registry, manifest := publish(1))
    Scorer.load("m", registry.root.url)
    registry.root.delete()
    assert Scorer.load(manifest.label, registry.root.url).score("ship", "ship").score == 1
    with pytest.raises(InputError, match="no model"):
        Scorer.load("m", registry.root.url)


def test_a_damaged_cache_is_mended_and_a_damaged_registry_refused(registry, publish):
    manifest = publish(1)
    cached = pull(registry, manifest.label).files["tfidf/idf.npy"]
    whole = cached.read()
    cached.write(b"x")
    assert pull(registry, manifest.label).files["tfidf/idf.npy"].read() == whole
    assert json.loads(run(registry, "verify", manifest.label, "--json").ok())["ok"]
    registry.blob(cached.name).write(whole[:-1] + b"\x01")
    run(registry, "verify", manifest.label).refused("does not match its checksum")
    cached.delete()
    with pytest.raises(InputError, match="does not match its checksum"):
        pull(registry, manifest.label)
    registry.blob(cached.name).delete()
    with pytest.raises(InputError, match=r"lacks tfidf/idf\.npy"):
        pull(registry, manifest.label)


def test_a_large_file_is_read_again_only_once_it_is_touched_or_used_on_another_day(registry, publish, monkeypatch):
    monkeypatch.setattr(cache, "_SLOW_TO_CHECK_BYTES", 0)
    label = publish(1).label
    cached, read, checksum = pull(registry, label).files["tfidf/idf.npy"], [], Location.checksum
    monkeypatch.setattr(Location, "checksum", lambda file: read.append(file) or checksum(file))
    pull(registry, label)
    assert read == []

    whole, before = cached.read(), cached.path.stat()
    while cached.path.stat().st_ctime_ns == before.st_ctime_ns:
        cached.path.write_bytes(whole[:-1] + b"\x01")
        os.utime(cached.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert pull(registry, label).files["tfidf/idf.npy"].read() == whole

    read.clear()
    monkeypatch.setattr(cache, "date", SimpleNamespace(today=lambda: "another day"))
    bundle = pull(registry, label)
    assert read == []
    bundle.part("tfidf")
    assert cached in read


def test_a_cache_that_takes_no_receipts_still_serves(registry, publish, monkeypatch):
    monkeypatch.setattr(cache, "_SLOW_TO_CHECK_BYTES", 0)
    (cache.cache_root() / "checked").write(b"a file in the folder's place")
    manifest = publish(1)
    assert pull(registry, manifest.label).verified().manifest == manifest


def test_a_first_score_by_a_measure_imports_no_slow_library(tiny):
    code = """
import sys
from sasgrade_core import Scorer
Scorer.load("tiny", sys.argv[1]).score("a ship", "a boat", measure="lsa")
print(*sys.modules)
"""
    imported = set(subprocess.check_output([sys.executable, "-c", code, tiny.registry], text=True).split())
    assert "scipy.sparse" in imported
    assert imported.isdisjoint({"scipy.optimize", "scipy.special", "scipy.linalg", "bs4", "onnxruntime", "pint"})


def test_a_rollback_goes_back_step_by_step_and_sticks(registry, publish):
    for number in (1, 2, 3):
        assert promote_build(registry, publish(number), None) == []
    for expected in (2, 1):
        run(registry, "rollback", "m").ok()
        assert production(registry) == expected
    run(registry, "rollback", "m").refused("no earlier")
    assert "rollback" in promote_build(registry, publish(4), None)[0]
    assert json.loads(run(registry, "rollback", "m", "--lift", "--json").ok())["stopped"] is False
    assert (promote_build(registry, publish(4), None), production(registry)) == ([], 4)
    assert int(rollback(registry, "m").version, 16) == 1


def test_a_build_never_goes_back_in_time_nor_past_another_move(registry, publish):
    promote(registry, publish(1, "20260201"))
    assert "older" in promote_build(registry, publish(2, "20260101"), None)[0]
    assert "moved after the gate ran" in promote_build(registry, publish(3, "20260301"), verdict(0))[0]
    assert production(registry) == 1


def test_a_failed_gate_needs_force_which_is_recorded(registry, publish):
    manifest = publish(1)
    registry.verdict_file("m", manifest.version).write(verdict(0, "Too low.").to_json())
    run(registry, "promote", manifest.label).refused("Too low.", code=4)
    run(registry, "promote", manifest.label, "--force").ok()
    assert json.loads(run(registry, "show", "m", "--json").ok())["history"][-1]["forced"]


def test_gc_spares_what_is_held_aliased_or_was_in_production(registry, publish):
    manifests = [publish(number) for number in range(1, 7)]
    promote(registry, manifests[0])
    promote(registry, manifests[1])
    promote(registry, manifests[2], "staging")
    run(registry, "hold", manifests[3].label, "--json").ok()
    assert json.loads(run(registry, "gc", "--keep", 1, "--dry-run", "--json").ok())["versions"] == [manifests[4].label]
    assert len(registry.versions("m")) == 6
    assert collect(registry, keep=1).files == [manifests[4].files["tfidf/idf.npy"].sha256]
    for manifest in registry.versions("m"):
        registry.bundle(manifest).verified()
    run(registry, "hold", manifests[3].label, "--release").ok()
    assert collect(registry, keep=0).versions == [manifests[3].label, manifests[5].label]


def test_gc_spares_the_files_of_a_publish_in_progress(registry, publish):
    shared = publish(1).files["tfidf/terms.npy"].sha256
    with claims.claimed(registry.root, {shared}):
        assert len(collect(registry, keep=0).files) == 2
    assert registry.blob(shared).is_file()


def test_a_publish_waits_for_a_sweep_that_may_have_missed_it(registry, publish):
    shared = publish(1).files["tfidf/terms.npy"].sha256
    late = threading.Thread(target=publish, args=(2,))
    with claims.noted(registry.root / "sweeps", [shared], 60):
        late.start()
        late.join(1)
        registry.blob(shared).delete()
    late.join()
    registry.bundle(registry.resolve(f"m@{2:012x}")).verified()


def start(registry, folder, number, *more):
    return subprocess.Popen(
        [sys.executable, publisher.__file__, registry.root.url, folder, str(number), *map(str, more)]
    )


def test_eight_processes_at_once_lose_no_version(registry, tmp_path):
    assert [one.wait() for one in [start(registry, tmp_path, number) for number in range(1, 9)]] == [0] * 8
    assert sorted(int(move.version, 16) for move in registry.history("m", "production")) == list(range(1, 9))
    assert len([registry.bundle(manifest).verified() for manifest in registry.versions("m")]) == 8


def test_a_publisher_killed_at_each_step_leaves_a_whole_model(registry, publish, tmp_path):
    promote(registry, publish(1))
    for step in count(1):
        if start(registry, tmp_path, step + 1, step).wait() == 0:
            break
        assert int(registry.bundle(registry.resolve("m")).verified().manifest.version, 16) in (step, step + 1)
        promote(registry, publish(step + 1))
        assert production(registry) == step + 1
    assert step > 6


def test_a_build_publishes_there_and_diff_shows_what_changed(registry, project):
    places = ("--profile", project.folder / "profile.toml", "--workspace", project.folder / "workspace")
    assert run(registry, "build", *places).steps("ran") == ["publish", "promote"]
    run(registry, "build", *places, "--set", "promote=false", "--set", "tfidf.min_df=22").ok()
    report = json.loads(
        run(registry, "diff", "tiny", "tiny@candidate", "--answers", SAMPLES / "answers.csv", "--json").ok()
    )
    assert report["settings"] == {"tfidf.min_df": [2, 22]}
    assert {path.split("/")[0] for path in report["files"]} == {"tfidf", "grader", "card"}
    moves = [abs(one["scores"][0] - one["scores"][1]) for one in report["moved"]]
    assert moves == sorted(moves, reverse=True) != []
    for command in (("diff", "tiny", "tiny@candidate"), ("show", "tiny"), ("versions", "tiny")):
        assert "tfidf" in run(registry, *command).ok()


def test_a_folder_with_the_models_name_does_not_hide_the_registry(registry, publish, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number in (1, 2):
        promote(registry, manifest := publish(number))
        run(registry, "pull", "m", "--out", "m").ok()
    assert json.loads(run(registry, "hold", "./m", "--json").ok())["model"] == manifest.label


@pytest.mark.parametrize("damage", [lambda blob: blob.delete(), lambda blob: blob.write(blob.read()[:-1] + b"\x01")])
def test_no_alias_moves_to_a_damaged_version(registry, publish, damage):
    older, newer, candidate = map(publish, (1, 2, 3))
    for manifest in (older, newer):
        promote(registry, manifest)
    for manifest in (older, candidate):
        damage(registry.blob(manifest.files["tfidf/idf.npy"].sha256))
    for command in (
        ("promote", candidate.label, "--force"),
        ("promote", candidate.label, "--alias", "x"),
        ("rollback", "m"),
    ):
        run(registry, *command).refused("tfidf/idf.npy")
    with pytest.raises(InputError, match=r"tfidf/idf\.npy"):
        promote_build(registry, candidate, None)
    assert registry.aliases("m") == {"production": newer.version}


def test_what_a_killed_writer_of_an_earlier_release_left_is_passed_over(tmp_path):
    registry, made = Registry.at(tmp_path / "registry"), publisher.bundle(tmp_path, 1)
    for name in ("models/m/aliases/production/00000001.json#1", "models/m/versions/a.json#1", "sweeps/b.json#1"):
        (registry.root / name).write(b"{")
    registry.publish(made)
    promote(registry, made.manifest)
    assert (len(registry.versions("m")), registry.aliases("m")) == (1, {"production": made.manifest.version})
