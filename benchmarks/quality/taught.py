"""A model that recorded verdicts teach on half of ``khan``, beside one that learns from people's grades of that half.

This is the only study that fits on ``khan``. Nothing that it makes is shipped, or chosen by it.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.data import answers
from benchmarks.quality.figures import Figures
from benchmarks.quality.recorded import O4_MINI, replaying
from benchmarks.tables import write_table
from sasgrade_core import Answer, Scorer
from sasgrade_core.answers.output import as_csv

PROFILE = 'name = "{name}"\npromote = true\nencoder = {{}}\ngrader = {{}}\nanswers = [{{ path = "{name}.csv" }}]\n'


def _built(folder: Path, name: str, training: list[Answer], teacher: str = "") -> Scorer:
    rows = [
        {"question_id": answer.question.id, "question": answer.question.prompt, "criteria": answer.question.criteria}
        | {"reference": list(answer.question.references), "answer": answer.text, "max_grade": answer.max_grade}
        | {"grade": None if teacher else answer.grade}
        for answer in training
    ]
    (folder / f"{name}.csv").write_text(as_csv(rows))
    (folder / f"{name}.toml").write_text(PROFILE.format(name=name) + teacher)
    command = [sys.executable, "-m", "sasgrade_jobs", "build", "--profile", f"{name}.toml", "--registry", "registry"]
    subprocess.run(command, cwd=folder, check=True)
    return Scorer.load(name, folder / "registry")


def main() -> None:
    course, rows = answers("khan"), []
    order = np.random.default_rng(0).permutation(len(course))
    training, tested = ([course[row] for row in sorted(half)] for half in np.array_split(order, 2))
    with replaying(O4_MINI) as server, TemporaryDirectory() as folder:
        teacher = f'teacher = {{ url = "{server.url}", model = "{O4_MINI}", requests_per_minute = 6000 }}\n'
        scorers = {
            "People's grades": _built(Path(folder), "people", training),
            f"{O4_MINI}, recorded": _built(Path(folder), "taught", training, teacher),
        }
        for source, scorer in scorers.items():
            scorer.score_class(answers("mohler-2009")[:60])  # Parts and dictionaries load on first use.
            sent, started = len(server.received), time.perf_counter()
            results = scorer.score_class(tested)
            rate = len(tested) / (time.perf_counter() - started)
            rows.append([source, Figures.of(tested, results).r, f"{rate:.0f}", len(server.received) - sent])
    write_table("taught", ("Trained on", "r on the other half", "Answers a second", "Requests to score"), rows)
