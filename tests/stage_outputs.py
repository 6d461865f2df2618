"""What every stage makes of small, fixed inputs. ``data/stage-outputs.json`` holds that, with each fingerprint.

After raising a stage's revision, or changing a language's file, record again: ``python tests/stage_outputs.py``.
That needs the extra ``torch``.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow.parquet

from benchmarks.judge_server import serving, verdict
from meaning_cases import training_cases
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.records import digest, flattened
from sasgrade_core.storage import Location
from sasgrade_jobs.engine.assembly import draft
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.task import completed
from sasgrade_jobs.pipeline import STAGES
from small_networks import write_encoder, write_inference_model, write_untrained_bert
from small_wordnet import write_wordnet
from support import ROOT, SAMPLES, Project, page, topic_articles, xml

RECORD = ROOT / "tests/data/stage-outputs.json"
_TOLERANCE = 1e-3
_GRADER_TOLERANCE = 0.03  # A difference in the last digit of a feature can make a tree split elsewhere.

_ENGLISH = f"""
name = "english"
dump.files = [
    "package:gensim/test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2",
    "pages.xml",
]
corpora.small = {{ keywords = ["compiler", "anchor", "yeast"], share = 0.9, folder = "notes" }}
tfidf = {{}}
lsa = {{ corpus = "small", rank = 3 }}
esa = {{ min_terms = 5, min_links_in = 0, min_links_out = 0 }}
lexicon.wordnet = "wordnet"
encoder.folder = "encoder"
entailment.folder = "inference"
variants = {{}}
annotation.thesaurus = "thesaurus.txt"
grader = {{}}
answers = [{{ path = "{SAMPLES / "training"}" }}]
evaluate = [{{ path = "{SAMPLES / "answers.csv"}" }}]
"""


_TUNED = f"""
name = "tuned"
entailment.folder = "bert"
tuning = {{ learning_rate = 0.01, gpu = false }}
answers = [{{ path = "{SAMPLES / "training"}" }}]
"""


def outputs(folder):
    """By model and step: its fingerprint, and digests and numbers that stand for its output."""
    project = _write_inputs(folder)
    steps = _steps(project, folder / "profile.toml", "bundle") | _steps(project, "demo-de", "bundle")
    with serving(lambda request: verdict(len(request.answer + request.instructions) % 5 / 4)) as server:
        (folder / "ungraded.csv").write_text("reference,answer,max_grade\nA ship,A boat,4\nA ship,Some bread,4")
        teacher = f'teacher = {{ url = "{server.url}", model = "m" }}'
        (folder / "taught.toml").write_text(f'name = "taught"\nanswers = [{{ path = "ungraded.csv" }}]\n{teacher}')
        return steps | _steps(project, folder / "taught.toml", "teacher")


def outputs_of_pytorch(folder):
    write_untrained_bert(folder / "bert")
    (folder / "tuned.toml").write_text(_TUNED)
    steps = _steps(Project(folder), folder / "tuned.toml", "tuning")
    del steps["tuned tuning"]["output"]["model"]  # Its bytes hold floats, so the held-out scores stand for it.
    return steps


def _steps(project, profile, last):
    ran = project.build(profile=profile, flags=["--until", last])
    ran.ok()
    plan, steps = Plan.load(ran.err.partition("Plan: ")[2].splitlines()[0]), {}
    for name in plan.needed_for(last):
        output = _grades(plan) if name == "grader" else _output(plan, name)
        steps[f"{plan.profile.name} {name}"] = {"fingerprint": plan.steps[name].fingerprint[:16], "output": output}
    return steps


def assert_as_recorded(current):
    recorded = json.loads(RECORD.read_text())
    assert forgotten_revisions(recorded, current) == []
    unrecorded = [
        name for name, step in current.items() if recorded.get(name, {}).get("fingerprint") != step["fingerprint"]
    ]
    assert unrecorded == [], "Record the new fingerprints: python tests/stage_outputs.py"


def forgotten_revisions(recorded, current):
    """A line for each output that has changed under the same fingerprint, the earliest stage first."""
    lines = []
    for name, step in current.items():
        before = recorded.get(name)
        if before and before["fingerprint"] == step["fingerprint"]:
            keys = before["output"] | step["output"]
            changed = [key for key in keys if _differs(key, before["output"].get(key), step["output"].get(key))]
            if changed:
                lines.append(f"{name} now computes another {changed[0]}. Raise that stage's revision.")
    return lines


def _differs(key, before, after):
    if before is None or after is None or isinstance(before, str):
        return before != after
    tolerance = _GRADER_TOLERANCE if key.startswith("grades") else _TOLERANCE
    return np.shape(before) != np.shape(after) or not np.allclose(before, after, rtol=_TOLERANCE, atol=tolerance)


def _write_inputs(folder):
    cases = map(json.loads, (ROOT / "tests/data/wikitext.jsonl").read_text().splitlines())
    articles = [*topic_articles(), *((f"Case {number}", case["wikitext"]) for number, case in enumerate(cases))]
    pages = [page(number, *article) for number, article in enumerate(articles, 90_000)]
    (folder / "pages.xml").write_bytes(xml([*pages, page(99_000, "FIFO", "", redirect="First in, first out")]))
    write_inference_model(folder / "inference")
    (folder / "notes").mkdir()
    (folder / "notes/ships.md").write_text("# Ships\n\nThe crew didn't drop its 2 anchors in the harbour.")
    (folder / "thesaurus.txt").write_text("item;element\nship;vessel")
    write_wordnet(folder / "wordnet")
    write_encoder(folder / "encoder")
    (folder / "profile.toml").write_text(_ENGLISH)
    return Project(folder)


def _grades(plan):
    model, samples = Model(draft(plan)), {"en": "answers.csv", "de": "antworten.csv"}
    alone = GradingOptions(alone=True)
    results = model.grader.grade(read_answers(Location.of(SAMPLES / samples[plan.profile.language])), options=alone)
    checked = model.grader.grade([answer for answer, _ in training_cases()], options=alone)
    return {
        "grades": [round(result.score, 3) for result in results],
        "flags": digest([result.flags for result in (*results, *checked)])[:16],
        "list of features": digest(model.bundle.part("grader").settings["features"])[:16],
    }


def _output(plan, name):
    location, marker = completed(plan, name)
    folder = location.path
    output = {"counts": digest(sorted(count for key, count in marker.counts.items() if key != "bytes"))[:16]}
    for table in sorted({file.parent for file in folder.rglob("*.parquet")}):
        rows = pyarrow.parquet.read_table(table).to_pylist()
        output[table.name] = digest(sorted(repr(sorted(row.items())) for row in rows))[:16]
    for file in sorted(folder.rglob("*.npy")):
        output[file.stem] = _summary(np.load(file))
    for file in sorted(folder.rglob("*.json")):
        output |= _json_output(file)
    return output


def _summary(array):
    """Floats differ a little between machines, so they count by their size and by a weighted mean."""
    if array.dtype.kind != "f" or not array.size:
        return digest(repr(array.tolist()))[:16]
    values = np.nan_to_num(array.ravel().astype(float), posinf=0, neginf=0)
    mixed = values @ np.cos(np.arange(len(values))) / np.sqrt(len(values))
    return [len(values), round(float(np.abs(values).mean()), 5), round(float(mixed), 5)]


def _json_output(file):
    content = json.loads(file.read_text())
    if file.name in ("settings.json", "labels.json"):
        return {"settings": digest(content)[:16]}
    if file.name == "usual.json":  # Its other figures are the grader's.
        return {"unknown words": round(content["unknown_word_share"], 4)}
    if file.name == "manifest.json":
        scores = flattened([probe["scores"] for probe in content["probes"]], "probe")
    else:
        scores = flattened({name: figures["pearson"] for name, figures in content.items()}, "pearson")
    return {key: round(score, 4) for key, score in scores.items() if score is not None and "grader" not in key}


def guarded_stages():
    return {name for name, stage in STAGES.items() if not stage.outside}


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        steps = outputs(Path(scratch)) | outputs_of_pytorch(Path(scratch))
    if forgotten := forgotten_revisions(json.loads(RECORD.read_text()) if RECORD.exists() else {}, steps):
        sys.exit("\n".join(forgotten))
    lines = (f"{json.dumps(name)}: {json.dumps(step)}" for name, step in steps.items())
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")
