"""The stretches of an answer and its reference that a page marks."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TypeAlias

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.rubric import CONTRADICTED
from sasgrade_core.grading.explanation import Span
from sasgrade_core.grading.result import Result, RubricResult

COVERED, MISSED, UNSUPPORTED, CONFLICT = "covered", "missed", "unsupported", "conflict"

Pieces: TypeAlias = list[tuple[str, str]]
"""A text in stretches, each with its kind of mark or an empty string."""


def marked_texts(answer: Answer, result: Result) -> tuple[Pieces, Pieces]:
    """The answer and the reference."""
    if result.rubric:
        return _pieces(answer.text, _evidence(result.rubric)), []
    why = result.explanation
    if why is None:
        return _pieces(answer.text, {}), _pieces(answer.question.references[0], {})
    conflicts = [fragment.answer for fragment in why.fragments if fragment.conflict]
    in_answer = {
        CONFLICT: [*conflicts, *(difference.answer for difference in why.differences)],
        UNSUPPORTED: list(why.unsupported),
        COVERED: [fragment.answer for fragment in why.fragments if not fragment.conflict],
    }
    differing = [difference.reference for difference in why.differences]
    in_reference = {CONFLICT: differing, MISSED: list(why.missed), COVERED: list(why.covered)}
    return _pieces(answer.text, in_answer), _pieces(why.reference, in_reference)


def _evidence(rubric: RubricResult) -> dict[str, list[Span]]:
    spans = {CONFLICT: [], COVERED: [level.span for level in rubric.levels if level.span]}
    for point in rubric.key_points:
        if point.span:
            spans[CONFLICT if point.verdict == CONTRADICTED or point.worth < 0 else COVERED].append(point.span)
    return spans


def _pieces(text: str, spans_by_kind: Mapping[str, Sequence[Span]]) -> Pieces:
    """Where spans overlap, the kind that is named first wins."""
    cuts = {0, len(text), *(place for spans in spans_by_kind.values() for span in spans for place in span)}
    pieces: Pieces = []
    for start, end in pairwise(sorted(cuts)):
        kinds = (kind for kind, spans in spans_by_kind.items() if any(low <= start < high for low, high in spans))
        piece, kind = text[start:end], next(kinds, "")
        if pieces and pieces[-1][1] == kind:
            piece = pieces.pop()[0] + piece
        pieces.append((piece, kind))
    return pieces
