"""The reference data and models, for the benchmarks. ``docs/figures.md`` describes the folder."""

import json
import os
import sys
import uuid
from functools import cache
from pathlib import Path

from sasgrade_core.answers.answer import Answer, Question
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.grading.model import Model
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.storage import Location

HERE = Path(__file__).parent
DOCS = HERE.parent / "docs"
WITHOUT_NETWORKS = "reference-without-networks"


def data(path: str) -> Path:
    if not os.environ.get("SASGRADE_DATA"):
        sys.exit("Set SASGRADE_DATA to the reference data's folder. docs/figures.md says how to fill it.")
    return Path(os.environ["SASGRADE_DATA"], path).resolve()


def answers(path: str) -> list[Answer]:
    return read_answers(Location.of(data(f"answers/{path}")))


def hard_cases(file: str = "meaning.jsonl") -> tuple[list[Answer], list[bool]]:
    """The model-written answers in ``tests/data``, and whether each is right."""
    cases = [json.loads(line) for line in (HERE.parent / "tests/data" / file).read_text("utf-8").splitlines()]
    asked = [Answer(case["answer"], Question((case["reference"],), case["question"])) for case in cases]
    return asked, [case["right"] for case in cases]


def model(ref: str = "reference") -> Model:
    return Model(open_bundle(ref))


@cache
def ready(language: str = "en") -> Model:
    return model("ready" if language == "en" else f"ready-{language}")


def english_parts() -> list[Path]:
    return sorted(data("wikipedia/mirror/enwiki").glob("*/*multistream[0-9].xml*"))


def new_folder(scratch: str) -> Path:
    """A name in ``scratch`` that no run has used."""
    return Path(scratch, uuid.uuid4().hex)
