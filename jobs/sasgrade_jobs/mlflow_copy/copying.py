"""Copies versions, their metrics and their aliases into MLflow, and removes those that are purged."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from tempfile import TemporaryDirectory

import mlflow
from mlflow.exceptions import MlflowException
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

from sasgrade_core.bundles.bundle import Bundle
from sasgrade_core.bundles.manifest import Manifest
from sasgrade_core.errors import InputError, PassingFault, SasgradeError
from sasgrade_core.records import flattened
from sasgrade_core.registry.cache import pull
from sasgrade_core.registry.versions import Registry
from sasgrade_core.storage import Location
from sasgrade_core.version import SASGRADE_VERSION
from sasgrade_jobs.mlflow_copy.address import Mlflow
from sasgrade_jobs.outcome import Outcome

_TAG = "sasgrade_version"
_BAD_VALUE = "INVALID_PARAMETER_VALUE"
_LASTING = (_BAD_VALUE, "PERMISSION_DENIED", "UNAUTHENTICATED", "ENDPOINT_NOT_FOUND", "FEATURE_DISABLED")


def copy(registry: Registry, name: str, version: str, target: Mlflow) -> Outcome:
    """This version, and every alias. A repeat adds nothing."""
    with _explained():
        mlflow.set_tracking_uri(target.uri())
        client = mlflow.MlflowClient()
        registered = mlflow.search_model_versions(filter_string=f"name = '{name}'")
        numbers = {copy.tags.get(_TAG): copy.version for copy in registered}
        aliases = registry.aliases(name)
        new_versions = {version, *aliases.values()} - numbers.keys()
        for new in sorted(new_versions, key=lambda new_version: registry.resolve(f"{name}@{new_version}").created):
            numbers[new] = _register(client, pull(registry, f"{name}@{new}"))
        notes = []
        for alias, aliased in aliases.items():
            try:
                client.set_registered_model_alias(name, alias, numbers[aliased])
            except MlflowException as error:
                if error.error_code != _BAD_VALUE:
                    raise
                notes.append(f"MLflow does not allow the alias '{alias}', so it was not copied.")
    return Outcome(counts={"new versions": len(new_versions), "MLflow version": int(numbers[version])}, notes=notes)


def remove(manifest: Manifest, target: Mlflow) -> list[str]:
    """Its files, its run and its version. Returns what is left. MLflow's own deletions would keep the files."""
    with _explained():
        mlflow.set_tracking_uri(target.uri())
        client = mlflow.MlflowClient()
        registered = mlflow.search_model_versions(filter_string=f"name = '{manifest.name}'")
        copies = [copy for copy in registered if copy.tags.get(_TAG) == manifest.version]
        for copy in copies:
            for output in client.get_run(copy.run_id).outputs.model_outputs:
                get_artifact_repository(client.get_logged_model(output.model_id).artifact_location).delete_artifacts()
            client.delete_run(copy.run_id)
            client.delete_model_version(manifest.name, copy.version)
    return ["the deleted run's metrics in MLflow's database, until mlflow gc removes them"] if copies else []


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except SasgradeError:
        raise
    except ImportError as error:
        raise InputError(f"This MLflow address needs the package {error.name}. Install it.") from error
    except MlflowException as error:
        if error.error_code in _LASTING:
            raise InputError(f"MLflow refused: {error.message[:300]}") from error
        raise PassingFault(f"MLflow refused or is out of reach: {error.message[:300]}") from error
    except Exception as error:  # Each database and platform behind MLflow has errors of its own.
        raise PassingFault(f"MLflow is out of reach: {str(error)[:300]}") from error


def _register(client: mlflow.MlflowClient, bundle: Bundle) -> str:
    """The version is created last, with its tag in the same call, so a retry finds it or finds nothing."""
    manifest = bundle.manifest
    is_databricks = mlflow.get_tracking_uri().startswith("databricks")  # There an experiment's name is a path.
    mlflow.set_experiment(f"/Shared/{manifest.name}" if is_databricks else manifest.name)
    with mlflow.start_run(run_name=manifest.label) as started, TemporaryDirectory() as folder:
        bundle.copy_to(Location.of(folder) / "bundle")
        mlflow.log_metrics({key: value for key, value in flattened(manifest.metrics).items() if value is not None})
        logged = mlflow.pyfunc.log_model(
            name="model",
            python_model=str(files("sasgrade_jobs") / "submit" / "mlflow_model.py"),
            artifacts={"bundle": f"{folder}/bundle"},
            pip_requirements=[f"sasgrade=={SASGRADE_VERSION}"],
        )
    if not client.search_registered_models(f"name = '{manifest.name}'"):
        client.create_registered_model(manifest.name)
    created = client.create_model_version(
        manifest.name, logged.model_uri, started.info.run_id, {_TAG: manifest.version}, model_id=logged.model_id
    )
    return str(created.version)
