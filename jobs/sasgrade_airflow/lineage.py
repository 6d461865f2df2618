"""What a task read and wrote, for Airflow's OpenLineage provider.

The provider asks in a forked process, where the object store's client cannot be used. So the task notes it all first.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from sasgrade_core.bundles.manifest import Manifest
from sasgrade_core.storage import Location
from sasgrade_jobs.engine.corpus_tables import Column, publish_tables
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.task import slot_of
from sasgrade_jobs.pipeline import STAGES


class Data(NamedTuple):
    url: str
    version: str | None = None
    columns: Sequence[Column] = ()


class DataFlow(NamedTuple):
    inputs: list[Data]
    outputs: list[Data]

    def for_the_provider(self) -> Any:
        from airflow.providers.openlineage.extractors import OperatorLineage

        return OperatorLineage(inputs=list(map(_dataset, self.inputs)), outputs=list(map(_dataset, self.outputs)))


def of_step(plan: Plan, name: str) -> DataFlow:
    step = plan.steps[name]
    inputs = [*map(Data, step.sources), *(data for earlier in step.inputs.values() for data in _slot(plan, earlier))]
    if name == "fetch" and plan.dump:
        inputs += [Data(file.url) for file in plan.dump.files]
    if name == "bundle" and plan.base:
        inputs.append(_base(plan, plan.base))
    if name == "publish":
        return DataFlow(inputs, [_built(plan)])
    if name == "tables":
        tables, workspace = publish_tables(plan), Location(plan.workspace)
        snapshots = tables.pages, *tables.subsets.values()
        return DataFlow(inputs, [Data(table.folder(workspace).url, columns=table.columns) for table in snapshots])
    return DataFlow(inputs, _slot(plan, name))


def of_course(plan: Plan) -> DataFlow:
    inputs = [Data(url) for url in dict.fromkeys(url for step in plan.steps.values() for url in step.sources)]
    if plan.base:
        inputs.append(_base(plan, plan.base))
    return DataFlow(inputs, [_built(plan)])


def _slot(plan: Plan, name: str) -> list[Data]:
    return [] if STAGES[plan.steps[name].stage].outside else [Data(slot_of(plan, name).folder.url)]


def _built(plan: Plan) -> Data:
    return Data(f"{plan.registry}/models/{plan.profile.name}", plan.version)


def _base(plan: Plan, base: Manifest) -> Data:
    return Data(plan.base_folder or f"{plan.registry}/models/{base.name}", base.version)


def _dataset(data: Data) -> Any:
    """Named as OpenLineage's conventions ask. A web address loses its query, which may hold a secret."""
    from openlineage.client.event_v2 import Dataset
    from openlineage.client.facet_v2 import dataset_version_dataset, schema_dataset

    facets: dict[str, Any] = {}
    if data.version:
        facets["version"] = dataset_version_dataset.DatasetVersionDatasetFacet(datasetVersion=data.version)
    if data.columns:
        fields = [schema_dataset.SchemaDatasetFacetFields(name=field.name, type=field.type) for field in data.columns]
        facets["schema"] = schema_dataset.SchemaDatasetFacet(fields=fields)
    if Location(data.url).path:
        return Dataset("file", data.url, facets=facets)
    address = urlsplit(data.url)
    return Dataset(f"{address.scheme}://{address.netloc}", address.path.lstrip("/"), facets=facets)
