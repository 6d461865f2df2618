import csv
import json
import sys
from urllib.request import urlopen

import pytest

from local_stack import free_port, process, wait_for
from sasgrade_core import Answer, Question, Scorer
from sasgrade_core.registry.versions import Registry
from support import SAMPLES

pytestmark = pytest.mark.stack


@pytest.fixture(autouse=True)
def _quiet(tmp_path, monkeypatch):
    quiet = {
        "MLFLOW_DISABLE_TELEMETRY": "true",
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
        "MLFLOW_MODEL_CATALOG_URI": "",
    }
    for name, value in quiet.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)


def test_a_round_trip_gives_the_scorers_scores_and_a_retry_no_second_version(project, tmp_path):
    import mlflow
    import pandas as pd

    url = f"http://127.0.0.1:{(port := free_port())}"
    command = [sys.executable, "-m", "mlflow", "server", "--host", "127.0.0.1", "--port", port, "--workers", 1]
    with process([*command, "--backend-store-uri", f"sqlite:///{tmp_path}/db"], {}, tmp_path / "log"):
        wait_for("MLflow", lambda: urlopen(f"{url}/health", timeout=5))
        for _ in range(2):
            project.build(f"mlflow.tracking_uri={url}", f'evaluate=[{{path="{SAMPLES / "answers.csv"}"}}]').ok()
        (version,) = mlflow.search_model_versions()
        assert mlflow.get_run(version.run_id).data.metrics["grader.n"] == 12
        with (SAMPLES / "answers.csv").open() as file:
            rows = list(csv.DictReader(file))
        loaded = mlflow.pyfunc.load_model("models:/tiny@production")
        scorer = Scorer.load("tiny", project.registry)

        project.build(f"mlflow.tracking_uri={url}", "scoring.demote_question=false").ok()
        assert len(list(tmp_path.glob("mlartifacts/**/manifest.json"))) == 2
        assert "also from MLflow" in project.run("purge", scorer.model).ok()
        (left,) = mlflow.search_model_versions()
        (manifest,) = tmp_path.glob("mlartifacts/**/manifest.json")
        assert json.loads(manifest.read_text())["version"] == left.tags["sasgrade_version"]
        assert left.version != version.version
    predicted = loaded.predict(pd.DataFrame(rows))
    for dtype in ("Int64", float):
        with_gaps = pd.DataFrame({"answer": [42, None, 42], "max_grade": [5, 5, None]}, [7, 8, 9], dtype=dtype)
        assert loaded.predict(with_gaps.assign(reference="42"))["points"].to_dict() == {7: 5, 8: 0, 9: 5}
    answers = [Answer(row["answer"], Question((row["reference"],), row["question"]), max_grade=5) for row in rows]
    assert predicted.to_dict("records") == [one.columns() for one in scorer.score_class(answers)]


def test_with_a_database_every_move_follows_and_a_refused_alias_stops_no_other(project, tmp_path):
    import mlflow

    def in_mlflow():
        return mlflow.MlflowClient().get_model_version_by_alias("tiny", "production").tags["sasgrade_version"]

    registry = Registry.at(project.registry)
    older = registry.target("tiny", "production")
    project.run("promote", "tiny", "--alias", "latest").ok()
    built = project.build("mlflow.tracking_uri=sqlite:///mlflow.db", "scoring.demote_question=false")
    newer = registry.target("tiny", "production")
    assert (built.code, "the alias 'latest'" in built.err, (tmp_path / "mlflow.db").exists()) == (0, True, True)
    assert in_mlflow() == newer != older
    project.run("rollback", "tiny").ok()
    assert in_mlflow() == older
    assert json.loads(project.run("promote", f"tiny@{newer}", "--json").ok())["in_mlflow"]
    assert in_mlflow() == newer

    registry.mlflow_file("tiny").write(b'{"tracking_uri": "${NOT_SET}"}')
    ran = project.run("rollback", "tiny")
    assert (ran.code, f"sasgrade promote tiny@{older}" in ran.err) == (0, True)
