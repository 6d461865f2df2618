"""Refuses a dump, or training answers, that differ too much from the last good ones, before the long stages start."""

from collections.abc import Iterator

from sasgrade_core.bundles.manifest import Manifest
from sasgrade_core.errors import GateRefused
from sasgrade_core.registry.versions import CANDIDATE, PRODUCTION
from sasgrade_jobs.config import Corpus
from sasgrade_jobs.corpus.comparison import Contents, DataCheck, compare, compare_answers
from sasgrade_jobs.engine.contents import DataVerdict, common_terms, data_verdict, verdict_file
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.task import Task
from sasgrade_jobs.inputs.answer_sets import read_sets, tally
from sasgrade_jobs.outcome import Outcome
from sasgrade_jobs.pipeline import DATA_GATE


def is_complete(plan: Plan) -> bool:
    good, verdict = _last_good(plan), data_verdict(plan)
    if good is None or not (_has_another_dump(plan, good) or _has_other_answers(plan, good)):
        return True
    return verdict is not None and verdict.compared_with == good.label and (plan.force or not verdict.failures)


def run(task: Task) -> Outcome:
    plan, good = task.plan, _last_good(task.plan)
    if good is None:
        return Outcome()
    verdict = DataVerdict(compared_with=good.label, comparisons=list(_checks(task, good)))
    verdict_file(plan).write(verdict.to_json())
    if verdict.failures and not plan.force:
        raise GateRefused(
            f"The data differs too much from that of {good.label}, so nothing was built. {' '.join(verdict.failures)} "
            "If the change is meant, build once with data_gate.enabled=false."
        )
    counts = {"figures": len(verdict.comparisons), "failed checks": len(verdict.failures)}
    return Outcome(counts=counts, notes=verdict.failures)


def _checks(task: Task, good: Manifest) -> Iterator[DataCheck]:
    plan, lineage = task.plan, good.lineage
    if _has_another_dump(plan, good):
        corpora = [name for name in plan.profile.corpora_in_use() if _is_same_corpus(plan, good, name)]
        terms = {name: words for name, words in common_terms(plan).items() if name in corpora}
        now = Contents({step: task.counts(step) for step in task.step.inputs}, terms)
        subsets = [name for name in plan.profile.subsets if name in corpora]
        yield from compare(Contents(lineage.counts, lineage.common_terms), now, subsets, plan.profile.data_gate)
    if _has_other_answers(plan, good):
        # An earlier release has recorded only their number.
        before = lineage.answers or {"rows": lineage.counts.get("aligner", {}).get("answers", 0)}
        yield from compare_answers(before, tally(read_sets(plan.profile.answers)), plan.profile.data_gate)


def _last_good(plan: Plan) -> Manifest | None:
    """Production, or else the candidate."""
    name, registry = plan.profile.name, plan.store
    version = registry.target(name, PRODUCTION) or registry.target(name, CANDIDATE)
    if not plan.profile.data_gate.enabled or version is None or not registry.has(name, version):
        return None
    return registry.resolve(f"{name}@{version}")


def _has_another_dump(plan: Plan, good: Manifest) -> bool:
    """Of the same wiki."""
    if not plan.dump or not plan.profile.dump or "terms" not in good.lineage.counts:
        return False
    is_same_wiki = good.lineage.profile.get("dump", {}).get("wiki") == plan.profile.dump.wiki
    return is_same_wiki and set(good.lineage.dump_checksums.values()) != set(plan.dump.checksums().values())


def _has_other_answers(plan: Plan, good: Manifest) -> bool:
    checksum_of = plan.steps[DATA_GATE].sources.get
    now = [answers.model_dump(exclude_none=True, context=checksum_of) for answers in plan.profile.answers]
    return bool(now and good.lineage.profile.get("answers")) and now != good.lineage.profile["answers"]


def _is_same_corpus(plan: Plan, good: Manifest, name: str) -> bool:
    """One whose settings have changed is meant to differ."""
    step = f"corpus:{name}"
    settings = plan.profile.corpus(name).model_dump(exclude_none=True, context=plan.steps[step].sources.get)
    earlier = good.lineage.profile.get("corpora", {}).get(name, Corpus().model_dump(exclude_none=True))
    return step in good.lineage.counts and settings == earlier
