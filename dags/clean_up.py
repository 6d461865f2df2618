"""### Free disk space

Removes stage outputs, dumps and logs that no run has used for a while. Each model's last build stays.
Published versions are removed only if `delete_versions` is set, and never one that is held, has an alias,
is the base of such a one, or is among the last ten in production.
"""

from airflow.sdk import DAG, Param

from sasgrade_airflow.clean_up import clean_workspace, collect_versions
from sasgrade_airflow.settings import default_args, setting

with DAG(
    "clean_up",
    doc_md=__doc__,
    schedule="@weekly",
    default_args=default_args(),
    max_active_runs=1,
    tags=["sasgrade"],
    params={
        "retention_days": Param(
            float(setting("RETENTION_DAYS", "60")),
            type="number",
            minimum=0,
            description="Keep what runs of so many days have used.",
        ),
        "delete_versions": Param(
            setting("DELETE_VERSIONS") == "true", type="boolean", description="Also run gc on the registry."
        ),
        "keep_versions": Param(5, type="integer", minimum=0, description="The newest versions of each model to keep."),
    },
) as dag:
    clean_workspace()
    collect_versions()
