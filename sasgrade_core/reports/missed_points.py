"""For the teacher: which key points a class missed most."""

from collections import Counter
from collections.abc import Sequence

from sasgrade_core.answers.answer import Answer, classes_of
from sasgrade_core.answers.output import OutputRow
from sasgrade_core.answers.rubric import CONTRADICTED, MET, MISSING, PARTLY_MET
from sasgrade_core.grading.result import Result, RubricResult


def missed_points(answers: Sequence[Answer], results: Sequence[Result]) -> list[OutputRow]:
    """A row for each key point or criterion. Within a question, what went wrong most often comes first."""
    rows: list[OutputRow] = []
    for question, members in classes_of(answers).items():
        graded = [rubric for row in members if (rubric := results[row].rubric)]
        by_share = sorted([*_of_key_points(graded), *_of_criteria(graded)], key=lambda pair: -pair[0])
        rows += [{"question": question.label, **row, "went_wrong": round(share, 3)} for share, row in by_share]
    return rows


def _of_key_points(graded: Sequence[RubricResult]) -> list[tuple[float, OutputRow]]:
    """A key point goes wrong unless it is met, and a misconception if it is."""
    rows: list[tuple[float, OutputRow]] = []
    for of_point in zip(*(result.key_points for result in graded), strict=True):
        point, counts = of_point[0], Counter(marked.verdict for marked in of_point)
        wrong = counts[MET] if point.worth < 0 else len(of_point) - counts[MET]
        by_verdict = {
            verdict.replace(" ", "_"): counts[verdict] for verdict in (MET, PARTLY_MET, MISSING, CONTRADICTED)
        }
        rows.append((wrong / len(of_point), {"key_point": point.key_point, "points": point.worth, **by_verdict}))
    return rows


def _of_criteria(graded: Sequence[RubricResult]) -> list[tuple[float, OutputRow]]:
    """A criterion goes wrong below its top level."""
    rows: list[tuple[float, OutputRow]] = []
    for of_criterion in zip(*(result.levels for result in graded), strict=True):
        top, counts = of_criterion[0].top_level, Counter(result.level for result in of_criterion)
        spread = ", ".join(f"{counts[level]} at level {level:g}" for level in sorted(counts))
        row: OutputRow = {"key_point": of_criterion[0].criterion, "points": top, "levels": spread}
        rows.append((1 - counts[top] / len(of_criterion), row))
    return rows


def shown(row: OutputRow, header: str) -> str:
    """A cell, for reading."""
    value = row.get(header, "")
    if not isinstance(value, float):
        return str(value)
    return f"{value:.0%}" if header == "went_wrong" else f"{value:g}"
