"""The compose file, as Docker Compose itself reads it. No container is started."""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from support import ROOT

pytestmark = pytest.mark.stack

SECRETS = dict.fromkeys(
    ("MINIO_PASSWORD", "POSTGRES_PASSWORD", "AIRFLOW_PASSWORD", "AIRFLOW_SECRET", "SASGRADE_TOKEN"), "x"
)


def config(variables):
    compose = next(file for file in Path(sys.prefix, "conda").glob("**/docker-compose") if file.is_file())
    command = [compose, "--file", ROOT / "infra/compose.yaml", "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(command, env=variables, capture_output=True, text=True)


def services(**variables):
    return json.loads(config(SECRETS | variables).stdout)["services"]


def test_no_password_has_a_default():
    for missing in SECRETS:
        assert missing in config(SECRETS | {missing: ""}).stderr


def test_every_documented_variable_reaches_airflow():
    table = (ROOT / "docs/refreshing.md").read_text().partition("| Variable `SASGRADE_…`")[2].partition("\n\n")[0]
    names = [name for row in table.splitlines()[2:] for name in re.findall(r"`(\w+)`", row.split("|")[1])]
    variables = {f"SASGRADE_{name}": f"given {name}" for name in names}
    assert "SASGRADE_ALERT_URL" in variables
    configured = services(**variables)
    for name in ("airflow-scheduler", "airflow-dags", "airflow-api"):
        assert variables.items() <= configured[name]["environment"].items()


def test_each_image_is_built_once_and_every_server_restarts():
    configured = services()
    built = [service["image"] for service in configured.values() if "build" in service]
    ours = {service["image"] for service in configured.values() if service["image"].startswith("sasgrade")}
    assert sorted(built) == sorted(ours)
    assert [name for name, service in configured.items() if service["restart"] == "no"] == ["airflow-init"]
    targets = {service["build"]["target"] for service in configured.values() if "build" in service}
    assert targets <= set(re.findall(r" AS (\w+)", (ROOT / "infra/Dockerfile").read_text()))


def test_the_images_name_extras_that_exist():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    scorer, builder = (
        set(one.split(",")) for one in re.findall(r"/src\[(.*?)]", (ROOT / "infra/Dockerfile").read_text())
    )
    assert {"mlflow", "spacy"} <= builder <= extras.keys()
    assert "spacy" in scorer <= extras.keys()
