"""Checks that take a moment, made before stages that take hours."""

import shutil
import uuid

from sasgrade_core.errors import InputError
from sasgrade_core.storage import Location, is_web
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.runner import is_complete
from sasgrade_jobs.engine.task import present
from sasgrade_jobs.inputs.answer_sets import gate_answers, read_sets

# Tables, shuffle files and models together take about this many times the compressed dump on disk.
_DISK_PER_DUMP_BYTE = 8
_LEAST_DISK = 200 << 20


def check(plan: Plan, names: list[str]) -> None:
    waiting = [name for name in names if not is_complete(plan, name)]
    training = read_sets(plan.profile.answers) if {"aligner", "grader"} & set(waiting) else []
    if "evaluate" in waiting:
        read_sets(plan.profile.evaluate)
    is_ungraded = plan.profile.answers and not plan.profile.teacher and all(row.grade is None for row in training)
    if "grader" in waiting and is_ungraded:
        raise InputError("[grader] needs grades, and [[answers]] has none. Name them: columns = { grade = 'HEADER' }")
    if "gate" in waiting:
        gate_answers(plan.profile)
    if "publish" in waiting:
        probe = plan.store.root / f"probes/{uuid.uuid4().hex}"
        probe.create(b"")
        probe.delete()
    if (workspace := Location(plan.workspace).path) and any(plan.uses_spark(name) for name in waiting):
        needed = _LEAST_DISK + (_disk_for_dump(plan) if "parse" in waiting else 0)
        if (free := shutil.disk_usage(workspace).free) < needed:
            raise InputError(
                f"{workspace} has {free / 1e9:.1f} GB free, and this build needs about {needed / 1e9:.1f} GB. "
                "Free some with 'sasgrade clean', or use another --workspace."
            )


def _disk_for_dump(plan: Plan) -> int:
    from sasgrade_jobs.wikipedia.fetching import size_of

    contact, files = present(plan.profile.dump).contact, present(plan.dump).files
    return sum(size_of(file, contact) * (_DISK_PER_DUMP_BYTE + is_web(file.url)) for file in files)
