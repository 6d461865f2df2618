"""Commands that read published models."""

import json
from typing import Annotated, Any

import numpy as np
from typer import Argument, Option

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.output import OutputRow, scored_row
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.bundles.bundle import CARD, Bundle
from sasgrade_core.cli.options import AsJson, ColumnNames, Encoding, Ref, RegistryUrl
from sasgrade_core.cli.outputs import check_outputs
from sasgrade_core.cli.rows import format_for, write_rows
from sasgrade_core.cli.terminal import print_table, progress
from sasgrade_core.errors import InputError
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.result import Result
from sasgrade_core.grading.scorer import Scorer
from sasgrade_core.records import flattened
from sasgrade_core.registry.cache import open_bundle, pulled_folder
from sasgrade_core.registry.versions import PRODUCTION, Registry
from sasgrade_core.reports.differences import differences
from sasgrade_core.reports.page import shown
from sasgrade_core.storage import Location

_MOVED = 10
_COMPARED = ("model", "score", "points", "accept", "needs_review")


def versions(
    name: Annotated[str, Argument(help="The model's name.")], as_json: AsJson = False, registry: RegistryUrl = None
) -> None:
    """List a model's versions and aliases, oldest first."""
    store = Registry.at(registry)
    aliases, held = store.aliases(name), store.held(name)
    rows = [
        {
            "version": manifest.version,
            "created": manifest.created,
            "aliases": [alias for alias, version in aliases.items() if version == manifest.version],
            "dump": manifest.lineage.dump_date,
            "gate": verdict and ("failed" if verdict.failures else "passed"),
            "held": manifest.version in held,
            "parts": manifest.parts,
        }
        for manifest in store.known_versions(name)
        for verdict in [store.verdict(name, manifest.version)]
    ]
    if as_json:
        print(json.dumps(rows))
    else:
        print_table(list(rows[0]), ([_cell(value or None) for value in row.values()] for row in rows))


def show(
    ref: Ref,
    card: Annotated[str | None, Option(metavar="FILE.html", help="Also write its model card here.")] = None,
    as_json: AsJson = False,
    registry: RegistryUrl = None,
) -> None:
    """Print a version's lineage, metrics, licences and gate, and the history of production."""
    check_outputs({"--card": card}, model=ref, registry=registry)
    bundle, store = _in_place(ref, registry)
    manifest = bundle.manifest
    verdict = store.verdict(manifest.name, manifest.version) if store else None
    history = [move.model_dump() for move in store.history(manifest.name, PRODUCTION)] if store else []
    decisions = {key: made.model_dump() for key, made in store.decisions(manifest.name).items()} if store else {}
    if card:
        Location.of(card).copy_from(bundle.files[CARD])
    if as_json:
        print(
            json.dumps(
                {
                    **manifest.model_dump(),
                    "gate": verdict and verdict.model_dump(),
                    "history": history,
                    "decisions": decisions,
                }
            )
        )
        return
    facts: dict[str, object] = {
        "model": manifest.label,
        "created": manifest.created,
        "parts": manifest.parts,
        "licences": manifest.licences,
    }
    facts |= manifest.lineage.model_dump(include={"base", "dump_date", "run", "built_by"}, exclude_none=True)
    facts |= {f"pearson, {name}": figures["pearson"] for name, figures in manifest.metrics.items()}
    facts |= {"gate": " ".join(verdict.failures) or "passed"} if verdict else {}
    facts |= {
        step: [f"{key} {n:,}" for key, n in counts.items()]
        for step, counts in manifest.lineage.counts.items()
        if counts
    }
    facts |= {key: [made["time"], made["by"], made["reason"]] for key, made in decisions.items()}
    print_table(("what", "value"), ((key, _cell(value)) for key, value in facts.items()))
    if history:
        print()
        print_table(
            ["production", *list(history[0])[1:]],
            ([_cell(value or None) for value in move.values()] for move in history),
        )


def diff(
    first: Ref,
    second: Ref,
    answers: Annotated[str | None, Option(metavar="ANSWERS", help="List those whose scores moved most.")] = None,
    out: Annotated[str | None, Option(metavar="FILE", help="Write every answer under both versions here.")] = None,
    column: ColumnNames = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
    registry: RegistryUrl = None,
) -> None:
    """Compare two versions: settings, data, rules, metrics and files."""
    if out and not answers:
        raise InputError("--out writes answers under both versions. Name them with --answers.")
    for ref in (first, second):
        check_outputs({"--out": out}, [answers], model=ref, registry=registry)
    form = format_for(None, out)
    manifests = [_in_place(ref, registry)[0].manifest for ref in (first, second)]
    changes_by_section, labels = differences(*manifests), [manifest.label for manifest in manifests]
    moved = []
    if answers:
        columns = Columns.parse(column, encoding)
        read = read_answers(Location.of(answers), columns, lenient=True)
        columns.check_all_seen()
        results = []
        for ref in (first, second):
            with progress(f"Scoring with {ref}"):
                results.append(Scorer.load(ref, registry).score_class(read))
        moved = _most_moved(read, results)
        if out:
            write_rows(list(map(_side_by_side, read, *results)), form, out)
    if as_json:
        print(json.dumps({"models": labels, **changes_by_section, "moved": moved}))
        return
    print_table(
        ("what", *labels), ((key, *map(_cell, values)) for key, values in flattened(changes_by_section).items())
    )
    if moved:
        print()
        print_table(
            ("row", "answer", *labels),
            ((change["row"], change["answer"], *map(_cell, change["scores"])) for change in moved),
        )


def _side_by_side(answer: Answer, old: Result, new: Result) -> OutputRow:
    sides = {"old": old, "new": new}
    added = {f"{side}_{name}": getattr(sides[side], name) for name in _COMPARED for side in sides}
    return scored_row(answer, added | {"change": round(new.score - old.score, 6)})


def _most_moved(answers: list[Answer], results: list[list[Result]]) -> list[dict[str, Any]]:
    scores = np.column_stack([[result.score for result in of_model] for of_model in results])
    moves = np.abs(scores[:, 1] - scores[:, 0])
    rows = [row for row in np.argsort(-moves, kind="stable")[:_MOVED].tolist() if moves[row]]
    return [
        {"row": row + 1, "id": answers[row].id, "answer": answers[row].text, "scores": scores[row].tolist()}
        for row in rows
    ]


def pull(
    ref: Ref,
    out: Annotated[str | None, Option(metavar="DIR", help="Default: a folder NAME-VERSION here.")] = None,
    as_json: AsJson = False,
    registry: RegistryUrl = None,
) -> None:
    """Copy a verified model into a folder, which then serves as a REF. Prints the folder."""
    check_outputs({"--out": out}, model=ref, registry=registry)
    with progress(f"Pulling {ref}"):
        bundle = open_bundle(ref, registry)
    folder = Location.of(out or f"{bundle.manifest.name}-{bundle.manifest.version}")
    bundle.copy_to(folder)
    print(json.dumps({"model": bundle.manifest.label, "path": folder.url}) if as_json else folder)


def verify(ref: Ref, as_json: AsJson = False, registry: RegistryUrl = None) -> None:
    """Check every file where it is stored, not in the cache, and score the probes again."""
    with progress(f"Verifying {ref}"):
        bundle = _in_place(ref, registry)[0].verified()
        Model(bundle).check_probes()
    label, files, probes = bundle.manifest.label, len(bundle.files), len(bundle.manifest.probes)
    report = {"model": label, "ok": True, "files": files, "probes": probes}
    print(json.dumps(report) if as_json else f"{label} is whole: {files} files and {probes} probes match")


def _in_place(ref: str, registry: str | None) -> tuple[Bundle, Registry | None]:
    """The bundle with nothing copied or checked yet, and its registry if it is not a pulled folder."""
    if folder := pulled_folder(ref, registry):
        return Bundle.in_folder(folder), None
    store = Registry.at(registry)
    return store.bundle(store.resolve(ref)), store


def _cell(value: object) -> str:
    return ", ".join(map(shown, value)) if isinstance(value, list) else shown(value)
