"""Real installs outside the checkout, run from an empty folder."""

import json
import os
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pytest

from mirrors import HubHandler, serving
from small_networks import write_encoder, write_inference_model
from support import ROOT, SAMPLES


def call(*command, cwd=None, env=None):
    ran = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def pip(venv, *arguments):
    call(sys.executable, "-m", "venv", "--without-pip", venv)
    call(sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--no-compile", *arguments)


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """The sdist, a wheel made from it, and a repository of its files."""
    folder = tmp_path_factory.mktemp("sources")
    call(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    sdist = next(folder.glob("*.tar.gz"))
    shutil.unpack_archive(sdist, folder / "unpacked")
    repository = next((folder / "unpacked").iterdir())
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Release"]):
        call(*git, *arguments, cwd=repository)
    return {"wheel": next(folder.glob("*.whl")), "sdist": sdist, "git": f"git+{repository.as_uri()}"}


@pytest.fixture(scope="module")
def base(sources, tmp_path_factory):
    """As a downstream service has it: no extras, and no Java."""
    folder = tmp_path_factory.mktemp("base")
    pip(folder, "--constraint", ROOT / "infra/constraints.txt", sources["wheel"])

    def run(*arguments):
        environment = {"PATH": str(folder / "bin"), "HOME": str(folder)}
        return subprocess.run(["sasgrade", *arguments], env=environment, cwd=folder, capture_output=True, text=True)

    return run


def test_a_pulled_bundle_scores(base, tiny, tmp_path):
    assert base("pull", "tiny", "--registry", tiny.registry, "--out", tmp_path).returncode == 0
    arguments = ("score", SAMPLES / "answers.csv", "--model", tmp_path, "--format", "jsonl")
    there, here = base(*arguments), tiny.run(*arguments)
    assert list(map(json.loads, there.stdout.splitlines())) == list(map(json.loads, here.ok().splitlines()))


def test_a_command_names_its_missing_extra(base, tiny, tmp_path):
    (tmp_path / "answers.parquet").write_bytes(b"PAR1")
    model = ("--model", "tiny", "--registry", tiny.registry)
    for extra, arguments in (
        ("pipeline", ["build"]),
        ("serve", ["serve", *model]),
        ("serve", ["review", SAMPLES / "answers.csv", *model, "--graded", tmp_path / "grades.csv"]),
        ("parquet", ["score", tmp_path / "answers.parquet", *model]),
    ):
        ran = base(*arguments)
        assert (ran.returncode, f"'{extra}' extra" in ran.stderr) == (2, True), ran.stderr


def test_ready_builds_with_the_encoder_extra_and_scores_with_none(sources, base, tmp_path):
    pip(tmp_path / "venv", "--constraint", ROOT / "infra/constraints.txt", f"{sources['wheel']}[encoder]")
    write_encoder(tmp_path / "hub/encoder")
    write_inference_model(tmp_path / "hub/inference")
    with serving(tmp_path / "hub", HubHandler) as hub:
        environment = {"PATH": str(tmp_path / "venv/bin"), "HOME": str(tmp_path), "HF_ENDPOINT": hub.url}
        names = ("--set", "encoder.name=small/encoder", "--set", "entailment.name=small/inference")
        command = ["sasgrade", "build", "--profile", "ready", *names]
        built = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    assert "This build downloads small/encoder from Hugging Face (0 MB)." in built.stderr.partition("Plan: ")[0]
    call("sasgrade", "pull", "ready", "--out", "model", cwd=tmp_path, env=environment)
    scored = base("score", SAMPLES / "answers.csv", "--model", tmp_path / "model", "--format", "jsonl")
    assert [json.loads(row)["model"][:6] for row in scored.stdout.splitlines()] == ["ready@"] * 12, scored.stderr


def installed(source, folder):
    """Its own sasgrade, with the libraries of this environment, which would take minutes to install again."""
    venv, empty = folder / "a venv", folder / "empty folder"
    pip(venv, "--no-deps", source)
    packages = next(venv.glob("lib/*/site-packages"))
    (packages / "libraries.pth").write_text("\n".join(site.getsitepackages()))
    empty.mkdir()
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PYSPARK"))}
    environment["SASGRADE_REGISTRY"] = str(folder / "registry")
    return lambda *arguments: call(venv / "bin/sasgrade", *arguments, cwd=empty, env=environment), packages


@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_every_kind_of_install_brings_all_files(sources, kind, tmp_path):
    run, packages = installed(sources[kind], tmp_path)
    for package in (ROOT / "sasgrade_core", *(ROOT / "jobs").iterdir()):
        wanted = (file for file in package.rglob("*") if file.is_file() and file.suffix != ".pyc")
        assert [file for file in wanted if not (packages / file.relative_to(package.parent)).is_file()] == []
    copied = {Path(line).name: Path(line).read_text() for line in run("dags").splitlines()}
    assert copied == {file.name: file.read_text() for file in (ROOT / "dags").glob("*.py")}


def test_the_starting_profile_builds_and_scores(sources, tmp_path):
    run, _ = installed(sources["wheel"], tmp_path)
    run("init", "Biology 1")
    run("build", "--profile", "Biology 1.toml", "--promote", "--set", "spark.driver_memory=1g")
    rows = run("score", SAMPLES / "answers.csv", "--model", "Biology-1", "--format", "jsonl").splitlines()
    assert [json.loads(row)["model"].partition("@")[0] for row in rows] == ["Biology-1"] * 12
