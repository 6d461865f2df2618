"""Answers that are graded in one go, and the order in which they are offered."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from sasgrade_core.grading.result import Grade
from sasgrade_core.review.given import Given

_SAME_QUESTION = 1.5
"""A person reads faster with the question still in mind, so its answers count so many times."""


@dataclass(frozen=True)
class Group:
    rows: list[int]
    is_graded: bool = False
    graded_at: str = ""
    is_left_out: bool = False
    """A person has graded answers that say the same, and not these."""
    needs_review: bool = False
    worth: float = 0
    """Of reading it: the errors to expect if nobody does."""

    @property
    def is_left_to_model(self) -> bool:
        return not (self.is_graded or self.needs_review)


def groups_of(near_equals: Sequence[int], grades: Mapping[int, Grade], given: Mapping[int, Given]) -> list[Group]:
    """Answers that say the same are still apart if the model, or a person, has judged them differently."""
    graded = {row: entry for row, entry in given.items() if entry.is_final}
    by_person, by_model = defaultdict(list), defaultdict(list)
    for row in sorted({*grades, *graded}):
        if row in graded:
            by_person[near_equals[row], _persons_view(graded[row])].append(row)
        else:
            unfinished = row in given and _persons_view(given[row])
            by_model[near_equals[row], _models_view(grades[row]), unfinished].append(row)

    groups = [Group(rows, True, max(graded[row].graded_at for row in rows)) for rows in by_person.values()]
    with_a_grade = {near_equals[row] for row in graded}
    for (wording, *_), rows in by_model.items():
        is_left_out = wording in with_a_grade
        needs_review = is_left_out or any(grades[row].needs_review for row in rows)
        worth = sum(grades[row].review_priority for row in rows)
        groups.append(Group(rows, is_left_out=is_left_out, needs_review=needs_review, worth=worth))
    return groups


def in_order(groups: Iterable[Group], is_of_last_question: Callable[[Group], bool]) -> list[Group]:
    def rank(group: Group) -> tuple[bool, bool, float]:
        worth = group.worth * (_SAME_QUESTION if is_of_last_question(group) else 1)
        return group.is_left_out, group.needs_review, worth

    return sorted(groups, key=rank, reverse=True)


def _persons_view(given: Given) -> Hashable:
    return given.grade, given.comment, *sorted(given.marks.items())


def _models_view(grade: Grade) -> Hashable:
    if grade.rubric is None:
        return (grade.flags,)
    verdicts = tuple(point.verdict for point in grade.rubric.key_points)
    return grade.flags, verdicts, tuple(level.level for level in grade.rubric.levels)
