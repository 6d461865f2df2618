"""tf-idf, LSA and ESA at 1, 3 and 10 times the English mirror."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from matplotlib.figure import Figure

from benchmarks.data import DOCS, HERE, new_folder
from benchmarks.speed.grown_mirror import write_copies
from benchmarks.tables import write_table
from benchmarks.timing import HEADERS, LONG_RUNS, Cost, command_cost
from sasgrade_jobs.engine.workspace import Marker

SIZES = (1, 3, 10)
STAGES = ("parse", "terms", "corpus", "lsa", "esa")
SETTINGS = ("esa.min_links_in=0", "esa.min_links_out=0", "spark.driver_memory=1g")


@dataclass(frozen=True)
class Build:
    cost: Cost
    stages: dict[str, Marker]
    workspace_bytes: int
    bundle_bytes: int


def build(files: list[Path], scratch: str) -> Build:
    out = new_folder(scratch)

    def command() -> list[object]:
        shutil.rmtree(out, ignore_errors=True)
        settings = [f"--set={one}" for one in (f"dump={{files={json.dumps(list(map(str, files)))}}}", *SETTINGS)]
        places = ["--workspace", out / "workspace", "--registry", out / "registry"]
        return ["sasgrade", "build", "--profile", HERE / "all-articles.toml", *settings, *places]

    cost = command_cost(command, LONG_RUNS)
    markers = {stage: next(out.glob(f"workspace/stages/{stage}/*/complete.json")) for stage in STAGES}
    stages = {stage: Marker.model_validate_json(file.read_bytes()) for stage, file in markers.items()}
    print(cost, stages, flush=True)
    return Build(cost, stages, _bytes(out / "workspace"), _bytes(out / "registry"))


def _bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def column(one: Build, first: Build) -> dict[str, object]:
    return {
        "Articles": f"{one.stages['terms'].counts['articles']:,}",
        "Terms": f"{one.stages['corpus'].counts['terms']:,}",
        "ESA's postings": f"{one.stages['esa'].counts['postings']:,}",
        **dict(zip(HEADERS, one.cost.cells(), strict=True)),
        "Wall, times the first": f"{one.cost.wall / first.cost.wall:.1f}",
        "Peak memory of the driver": f"{one.cost.driver_bytes / 1e9:.2f} GB",
        **{f"Stage `{stage}`": f"{marker.seconds:.0f} s" for stage, marker in one.stages.items()},
        "Workspace": f"{one.workspace_bytes / 1e9:.2f} GB",
        "Bundle": f"{one.bundle_bytes / 1e9:.2f} GB",
    }


def plot(builds: list[Build]) -> None:
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    time, memory = figure.subplots(1, 2)
    time.plot(SIZES, [size * builds[0].cost.wall / 60 for size in SIZES], ":", color="grey", label="In proportion")
    time.plot(SIZES, [one.cost.wall / 60 for one in builds], "o-", label="Measured")
    memory.plot(SIZES, [one.cost.peak_bytes / 1e9 for one in builds], "o-", color="grey", label="All processes")
    memory.plot(SIZES, [one.cost.driver_bytes / 1e9 for one in builds], "o-", label="Driver: Python and JVM")
    for axes, unit in ((time, "Minutes"), (memory, "Peak memory, GB")):
        axes.set(xlabel="Times the English mirror", xticks=SIZES, ylabel=unit, ylim=(0, 1.1 * axes.get_ylim()[1]))
        axes.legend(frameon=False)
    figure.savefig(DOCS / "figures/scale.png", dpi=90)


def main() -> None:
    with TemporaryDirectory() as scratch:
        copies = write_copies(Path(scratch), max(SIZES))
        builds = [build([file for copy in copies[:size] for file in copy], scratch) for size in SIZES]
    columns = [column(one, builds[0]) for one in builds]
    rows = ([name, *(column[name] for column in columns)] for name in columns[0])
    write_table("scale", ("", *(f"{size} ×" for size in SIZES)), rows)
    plot(builds)


if __name__ == "__main__":
    main()
