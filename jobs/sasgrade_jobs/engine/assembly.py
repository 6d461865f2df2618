"""Puts the parts that stages have written, and those of a base model, together where they lie."""

from sasgrade_core.answers.answer import Answer
from sasgrade_core.bundles.bundle import Bundle
from sasgrade_core.bundles.manifest import File, Manifest, ModelLanguage
from sasgrade_core.bundles.part import Part
from sasgrade_core.errors import InputError
from sasgrade_core.parts.table import PARTS
from sasgrade_core.parts.toolkit import Toolkit
from sasgrade_core.registry.cache import local_copy
from sasgrade_core.registry.versions import now
from sasgrade_core.storage import Location
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.task import Task, completed
from sasgrade_jobs.inputs.answer_sets import LABELS, read_set
from sasgrade_jobs.pipeline import STAGES


def files_of(plan: Plan, part: str) -> dict[str, Location]:
    """By file name. Empty for a part that the model does not have."""
    if part in plan.steps:
        return {file.name: file for file in (completed(plan, part)[0] / "part").files()}
    return {name: _of_base(plan, f"{part}/{name}", file) for name, file in plan.inherited(part).items()}


def _of_base(plan: Plan, path: str, listed: File) -> Location:
    if plan.base_folder is None:
        return local_copy(plan.store, listed, f"{path} of the base model")
    file = Location(plan.base_folder) / path
    if not file.is_file() or file.checksum() != listed.sha256:
        raise InputError(f"{file} is not as it was when the plan was frozen. Start a new build.")
    return file


def part_files(plan: Plan) -> dict[str, Location]:
    return {f"{part}/{name}": file for part in PARTS for name, file in files_of(plan, part).items()}


def toolkit_of(task: Task) -> Toolkit:
    """The parts among a stage's inputs."""
    files = {part: files_of(task.plan, part) for part in STAGES[task.step.stage].inputs if part in PARTS}
    return Toolkit([part for part in files if files[part]], lambda part: Part.open(files[part]), task.plan.rules)


def training_sets(task: Task) -> list[list[Answer]]:
    """Those of ``[[answers]]``, with the teacher's grades if the profile has one."""
    sets = list(map(read_set, task.profile.answers))
    if not task.has("teacher"):
        return sets
    labels = iter(LABELS.validate_json((task.input("teacher") / "labels.json").read()))
    return [[label.on(answer) if (label := next(labels)) else answer for answer in answers] for answers in sets]


def draft(plan: Plan) -> Bundle:
    """A bundle that can score, but has no lineage, metrics or probes yet."""
    files = part_files(plan)
    manifest = Manifest(
        name=plan.profile.name,
        version=plan.version,
        created=now(),
        analyzer=ModelLanguage(language=plan.profile.language),
        scoring=plan.profile.scoring,
        rules={"text": plan.rules.model_dump(mode="json")},
        files={path: File(sha256=file.checksum(), size=file.size()) for path, file in files.items()},
    )
    return Bundle(manifest, files)
