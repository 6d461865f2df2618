"""Where a review stands: first the doubtful answers, then a random check of the rest, and then it is done."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from sasgrade_core.grading.check import Check
from sasgrade_core.grading.review import MAX_CHANCE_OF_ERROR
from sasgrade_core.review.groups import Group


@dataclass(frozen=True)
class Flow:
    stage: Literal["scoring", "doubtful", "check", "all", "done"]
    """It is "all" where reading everything is about as quick as a check."""
    groups: list[Group]
    """Those that are to be read before the next draw need review."""
    left: int
    """About how many groups there are still to read."""
    drawn: int | None = None

    @classmethod
    def of(cls, groups: Sequence[Group], check: Check, grades_wanted: int) -> Flow:
        """``grades_wanted`` are read first in any case, since the model learns no more once the check has begun."""
        unread, chances = check.unread, check.chances[len(check.erred) :]
        waiting = [row for group in groups if group.needs_review for row in group.rows]
        if check.is_passed:
            bearable = set(unread[chances <= MAX_CHANCE_OF_ERROR].tolist())
            waiting = [row for group in groups if group.is_left_out for row in group.rows]
            waiting += [row for group in groups if not group.is_graded for row in group.rows if row not in bearable]
            marked = _marked(groups, waiting)
            return cls("doubtful" if waiting else "done", marked, _needing_review(marked))
        first, draws = check.plan(len(waiting) if len(check.erred) else max(len(waiting), grades_wanted))
        if not draws:
            marked = _marked(groups, [*waiting, *unread.tolist()])
            return cls("all", marked, _needing_review(marked))
        further = unread[np.argsort(-chances, kind="stable")[:first]].tolist() if first > len(waiting) else []
        marked = _marked(groups, [*waiting, *further])
        return cls(
            "doubtful" if first else "check",
            marked,
            _needing_review(marked) + draws,
            None if first else check.next_draw,
        )


def _marked(groups: Sequence[Group], rows: Collection[int]) -> list[Group]:
    wanted = set(rows)
    return [
        group
        if (is_wanted := not wanted.isdisjoint(group.rows)) == group.needs_review
        else replace(group, needs_review=is_wanted)
        for group in groups
    ]


def _needing_review(groups: Sequence[Group]) -> int:
    return sum(group.needs_review for group in groups)
