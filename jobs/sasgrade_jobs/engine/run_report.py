"""Ends a run: writes its report into the workspace, and its ending into the registry."""

from datetime import UTC, datetime

from sasgrade_core.evaluation.gate import CHANGES, OF_PRODUCTION
from sasgrade_core.registry.versions import Verdict
from sasgrade_core.reports.card import card_data, described
from sasgrade_core.reports.page import render
from sasgrade_jobs.engine.contents import corpus_report, data_verdict
from sasgrade_jobs.engine.last_build import LastBuild
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.runs import Run, StepResult
from sasgrade_jobs.engine.task import slot_of

_ARTICLES_SHOWN = 200
_GATE_FIGURES = {
    "n": "Answers",
    "pearson": "Pearson's r",
    "spearman": "Spearman's ρ",
    "rmse": "RMSE",
    "kappa": "Quadratic weighted kappa",
    "left_out": "Left out, since a version was trained on them",
    **{name: meaning.rstrip(",") for name, (meaning, _) in CHANGES.items()},
}


def finish(plan: Plan, run: Run) -> LastBuild:
    results = run.results(plan)
    ended = run.as_last_build(plan, results)
    run.report.write(_page(plan, run, results, ended).encode())
    ended.save(plan.store, plan.profile.name)
    return ended


def _page(plan: Plan, run: Run, results: list[StepResult], ended: LastBuild) -> str:
    name, registry = plan.profile.name, plan.store
    is_published = registry.has(name, plan.version)
    verdict = registry.verdict(name, plan.version) if is_published and "gate" in plan.steps else None
    return render(
        "run.html",
        label=plan.label,
        ended=ended,
        started=f"{datetime.fromtimestamp(run.started, UTC):%Y-%m-%d %H:%M} UTC",
        seconds=sum(result.marker.seconds for result in results if result.marker and result.status == "ran"),
        base=plan.base and plan.base.label,
        dump_date=plan.dump and plan.dump.date,
        steps=[_step_row(result) for result in results],
        notes=[(result.name, note) for result in results if result.marker for note in result.marker.notes],
        corpora=[
            corpus_report(plan, corpus, _ARTICLES_SHOWN)
            for corpus in plan.profile.subsets
            if slot_of(plan, f"corpus:{corpus}").marker()
        ],
        data=data_verdict(plan),
        verdict=verdict,
        gate_figures=_gate_rows(verdict) if verdict else [],
        card=card_data(registry.resolve(plan.label)) if is_published else None,
    )


def _step_row(result: StepResult) -> tuple[str, ...]:
    marker = result.marker
    seconds = f"{marker.seconds:.1f} s" if marker and result.status == "ran" else ""
    return result.name, result.status, result.why, seconds, described(marker.counts) if marker else ""


def _gate_rows(verdict: Verdict) -> list[tuple[object, ...]]:
    def shown(name: str) -> object:
        figure = verdict.figures.get(name)
        return int(figure) if figure is not None and name.removeprefix(OF_PRODUCTION) in ("n", "left_out") else figure

    names = [name for name in _GATE_FIGURES if name in verdict.figures]
    return [(_GATE_FIGURES[name], shown(name), shown(OF_PRODUCTION + name)) for name in names]
