"""``manifest.json``: the parts' checksums, with lineage, metrics, licences and probes."""

import json

from sasgrade_core.bundles.bundle import CARD, MANIFEST
from sasgrade_core.bundles.manifest import File, Lineage
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.weights import release
from sasgrade_core.parts.table import PARTS
from sasgrade_core.reports.card import card_page
from sasgrade_core.text.any_language import language_of
from sasgrade_jobs.engine.assembly import draft
from sasgrade_jobs.engine.contents import common_terms
from sasgrade_jobs.engine.fingerprint import library_version
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.task import Task, completed
from sasgrade_jobs.inputs.answer_sets import read_sets, tally
from sasgrade_jobs.outcome import Outcome

_WIKIPEDIA = "Wikipedia: text by its contributors, CC BY-SA 4.0"


def run(task: Task) -> Outcome:
    bundle = draft(task.plan)
    model = Model(bundle)
    manifest = bundle.manifest.model_copy(
        update={
            "lineage": _lineage(task.plan),
            "metrics": _evaluated(task, "metrics.json"),
            "usual": _evaluated(task, "usual.json"),
            "licences": _licences(task.plan),
            "probes": [model.probe(*pair) for pair in language_of(task.profile.language).probes],
        }
    )
    card = task.output / CARD
    card.write(card_page(manifest).encode())
    manifest.files[CARD] = File(sha256=card.checksum(), size=card.size())
    (task.output / MANIFEST).write(manifest.to_json())
    return Outcome(counts={"files": len(manifest.files), "bytes": sum(file.size for file in manifest.files.values())})


def _evaluated(task: Task, file: str) -> object:
    return json.loads((task.input("evaluate") / file).read()) if task.has("evaluate") else {}


def _licences(plan: Plan) -> list[str]:
    licences = [_WIKIPEDIA] if "parse" in plan.needed_for("bundle") else []
    licences += [answers.licence for answers in plan.profile.answers if answers.licence]
    for name, settings in plan.profile.parts.items():
        if licence_of := PARTS[name].licence:
            licences.append(licence_of(settings))
    if plan.base:  # Nothing that the base learnt from its answers is taken over.
        of_answers = {answers.get("licence") for answers in plan.base.lineage.profile.get("answers", [])}
        licences += [licence for licence in plan.base.licences if licence not in of_answers]
    return list(dict.fromkeys(licences))


def _lineage(plan: Plan) -> Lineage:
    inherited = plan.base.lineage if plan.base else Lineage()
    earlier = plan.needed_for("bundle")[:-1]
    checksums = {url: checksum for step in plan.steps.values() for url, checksum in step.sources.items()}
    libraries = {"numpy", "scipy", *(name for step in plan.steps.values() for name in step.libraries)}
    versions = {name: library_version(name) for name in sorted(libraries)} | release()
    # Locations and Spark's settings may hold credentials, and say nothing about the model.
    private = {"dump": {"files", "mirror", "contact"}, "spark": True, "promote": True, "gate": True, "mlflow": True}
    private["data_gate"] = True
    private["base"] = plan.base_folder is not None
    return Lineage(
        profile=plan.profile.model_dump(exclude=private, exclude_none=True, context=checksums.get),  # type: ignore[arg-type]
        base=plan.base.label if plan.base else None,
        dump_date=plan.dump.date if plan.dump else inherited.dump_date,
        dump_checksums=plan.dump.checksums() if plan.dump else inherited.dump_checksums,
        packages={name: version for name, version in versions.items() if version},
        fingerprints={name: plan.steps[name].fingerprint for name in earlier},
        counts={name: completed(plan, name)[1].counts for name in earlier},
        common_terms=common_terms(plan),
        answers=tally(read_sets(plan.profile.answers)) if plan.profile.answers else {},
        run=plan.run,
        built_by=plan.started_by,
    )
