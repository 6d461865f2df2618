"""``sasgrade score`` with ``ready``, beside the last release. Each builds its own model, and keeps no inference."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import HERE, answers, data
from benchmarks.tables import write_table
from benchmarks.timing import LONG_RUNS, measure, median_of

LAST_RELEASE = "f2c84e9"
COURSES = ("mohler-2009", "os-course")


def sasgrade(source: Path, folder: Path, *arguments: object) -> None:
    """Runs the release in ``source``, with a registry and a cache in ``folder``."""
    places = {f"SASGRADE_{name.upper()}": str(folder / name) for name in ("registry", "workspace", "cache")}
    settings = {"PYTHONPATH": f"{source}{os.pathsep}{source / 'jobs'}", "SASGRADE_KEPT_INFERENCES": "0"}
    command = [sys.executable, "-m", "sasgrade_jobs", *map(str, arguments)]
    subprocess.run(command, cwd=source, env=os.environ | places | settings, check=True, capture_output=True)


def main() -> None:
    with TemporaryDirectory() as scratch:
        archive = subprocess.run(["git", "archive", LAST_RELEASE], cwd=HERE.parent, check=True, capture_output=True)
        subprocess.run(["tar", "-x", "-C", scratch], input=archive.stdout, check=True)
        releases = [
            partial(sasgrade, Path(scratch), Path(scratch, "before")),
            partial(sasgrade, HERE.parent.resolve(), Path(scratch, "now")),
        ]
        for release in releases:
            release("build", "--profile", "ready")
            release(
                "score", HERE.parent.resolve() / "jobs/sasgrade_jobs/profiles/samples/answers.csv", "--model", "ready"
            )
        rows = []
        for course in COURSES:
            works = [partial(release, "score", data(f"answers/{course}"), "--model", "ready") for release in releases]
            turns = [[measure(work, own_memory=False) for work in works] for _ in range(LONG_RUNS)]
            before, now = (median_of(list(costs)) for costs in zip(*turns, strict=True))
            count, times = len(answers(course)), [f"{cost.wall:.1f} s" for cost in (before, now)]
            memory = f"{before.peak_bytes / 1e9:.1f} / {now.peak_bytes / 1e9:.1f} GB"
            rows.append(
                [f"`{course}`", count, *times, f"{before.wall / now.wall:.2f}", f"{count / now.wall:.1f}", memory]
            )
    headers = ("Course", "Answers", "sasgrade 0.2", "Now", "Times as fast", "Answers a second", "Memory: 0.2 / now")
    write_table("grading-speed", headers, rows)


if __name__ == "__main__":
    main()
