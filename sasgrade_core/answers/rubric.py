"""A question's rubric, and its arithmetic."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from sasgrade_core.arrays import Array
from sasgrade_core.errors import FieldError
from sasgrade_core.text.folding import fold

MET, PARTLY_MET, MISSING, CONTRADICTED = "met", "partly met", "missing", "contradicted"
CREDIT = {MET: 1.0, PARTLY_MET: 0.5, MISSING: 0.0, CONTRADICTED: 0.0}
"""The share of its worth that a key point earns."""
MAX_WORDINGS = 100
"""Of all key points or levels of one question."""
MAX_WORDING_CHARACTERS = 2000
_LARGEST_WORTH = 1e6


@dataclass(frozen=True)
class KeyPoint:
    """Something that an answer should say or, with negative ``points``, should not."""

    wordings: tuple[str, ...]
    """Any one of them makes the point. One may be given as a string."""
    points: float = 1.0
    id: str = ""
    group: str = ""
    hint: str = ""
    """For a learner who has not made the point."""

    def __post_init__(self) -> None:
        given = [self.wordings] if isinstance(self.wordings, str) else self.wordings
        object.__setattr__(self, "wordings", tuple(dict.fromkeys(text.strip() for text in given if text.strip())))
        if not self.wordings:
            raise FieldError("The key point is empty. Write what an answer must say to earn it.", "key_point")
        _check_wordings("key_point", [*self.wordings, self.hint])
        _check_worth("points", self.points)

    @property
    def name(self) -> str:
        """What a person's mark for it goes by."""
        return self.id or self.wordings[0]

    @property
    def is_misconception(self) -> bool:
        return self.points < 0


@dataclass(frozen=True)
class Level:
    """What an answer of some quality looks like, as a whole or under one ``criterion``."""

    points: float
    description: str
    criterion: str = ""
    name: str = ""

    def __post_init__(self) -> None:
        if not self.description.strip():
            raise FieldError("The level has no description. Write what such an answer looks like.", "description")
        _check_wordings("description", [self.description, self.criterion, self.name])
        _check_worth("level", self.points)
        if self.points < 0:
            raise FieldError(f"The level is {self.points:g}. It must be 0 or more.", "level")


@dataclass(frozen=True)
class Rubric:
    """Either key points or levels. Its fields are public, and its methods are not."""

    key_points: tuple[KeyPoint, ...] = ()
    group_max: Mapping[str, float] = field(default_factory=dict, hash=False)
    """The most that the key points of each group earn together."""
    scale: Mapping[float, float] = field(default_factory=dict, hash=False)
    """From the points earned to the grade. Each step holds from that many points on."""
    levels: tuple[Level, ...] = ()
    max_grade: float | None = None
    """No grade is higher. It is also the scale of answers that state none."""

    def __post_init__(self) -> None:
        given = [self.key_points] if isinstance(self.key_points, str) else self.key_points
        points = tuple(KeyPoint((point,)) if isinstance(point, str) else point for point in given)
        object.__setattr__(self, "key_points", points)
        object.__setattr__(self, "levels", tuple(sorted(self.levels, key=lambda level: level.points)))
        object.__setattr__(self, "scale", dict(sorted(self.scale.items())))
        if bool(self.key_points) == bool(self.levels):
            raise FieldError("A question's rubric has key points or levels. Give one of the two.", "key_point")
        if len(self.levels) + sum(len(point.wordings) for point in points) > MAX_WORDINGS:
            raise FieldError(f"The question has more than {MAX_WORDINGS} rows in its rubric. Split it.", "key_point")
        if self.max_grade is not None and not 0 < self.max_grade < _LARGEST_WORTH:
            raise FieldError(f"max_grade is {self.max_grade:g}. It must be above 0.", "max_grade")
        if self.levels:
            self._check_levels()
        else:
            self._check_key_points()
            self._check_scale()

    @cached_property
    def criteria(self) -> dict[str, list[Level]]:
        """The levels of each, the lowest first."""
        criteria: dict[str, list[Level]] = {}
        for level in self.levels:
            criteria.setdefault(level.criterion, []).append(level)
        return criteria

    @property
    def full_marks(self) -> float:
        """The scale of answers that state none."""
        return self.max_grade or self.most

    @property
    def most(self) -> float:
        """The highest grade that its arithmetic can give."""
        if self.levels:
            return self.cap(sum(levels[-1].points for levels in self.criteria.values()))
        return float(self.grades(self.earned((self.worths > 0).astype(float)), math.inf))

    @cached_property
    def worths(self) -> Array:
        return np.array([point.points for point in self.key_points], float)

    @cached_property
    def groups(self) -> list[tuple[Array, float]]:
        """For each that has a limit, which key points are in it, and that limit."""
        names = np.array([point.group for point in self.key_points])
        return [(names == group, most) for group, most in self.group_max.items()]

    @property
    def as_reference(self) -> str:
        """For a question that has no other."""
        best = [levels[-1].description for levels in self.criteria.values()]
        return "\n".join(best or [point.wordings[0] for point in self.key_points if point.points > 0])

    @cached_property
    def places(self) -> dict[str, int]:
        """Of each key point or criterion, by the ``name_key`` of everything that a mark may call it."""
        names = [(point.name, *point.wordings) for point in self.key_points] or [(name,) for name in self.criteria]
        return {name_key(name): place for place, spellings in enumerate(names) for name in spellings if name}

    def earned(self, credits: Array) -> Array:
        """The points earned, where the last axis has each key point's credit."""
        total = credits @ self.worths
        for is_member, most in self.groups:
            total = total - np.maximum(credits @ (self.worths * is_member) - most, 0)
        return np.asarray(np.round(total, 9))

    def scaled(self, earned: Array) -> Array:
        if not self.scale:
            return earned
        return np.asarray(np.array([0, *self.scale.values()])[np.searchsorted(list(self.scale), earned, side="right")])

    def cap(self, max_grade: float) -> float:
        """The highest grade of an answer with this scale."""
        return min(max_grade, self.max_grade or math.inf)

    def grades(self, earned: Array, max_grade: float) -> Array:
        return np.asarray(np.clip(self.scaled(earned), 0, self.cap(max_grade)))

    def _check_key_points(self) -> None:
        if not any(point.points > 0 for point in self.key_points):
            raise FieldError("No key point of this question earns anything. Give one some points.", "points")
        seen: set[str] = set()
        for point in self.key_points:
            names = {name_key(name) for name in (point.name, *point.wordings)}
            if names & seen:
                raise FieldError(f"The key point '{point.name[:60]}' is there twice. Keep one.", "key_point", point)
            seen |= names
        for group, most in self.group_max.items():
            if not group or all(point.group != group for point in self.key_points):
                raise FieldError("There is a group_max, but no key point is in that group. Name it.", "group")
            if not 0 < most < _LARGEST_WORTH:
                raise FieldError(f"group_max is {most:g}. It must be above 0.", "group_max")

    def _check_scale(self) -> None:
        for number in (*self.scale, *self.scale.values()):
            _check_worth("scale", number)
        grades = [0, *self.scale.values()]
        if grades != sorted(grades):
            raise FieldError("In this scale more points give a lower grade. Write it like 1=1; 3=2; 4=3.", "scale")
        if self.most <= 0:
            raise FieldError("No answer could earn enough points for a grade above 0. Correct the scale.", "scale")

    def _check_levels(self) -> None:
        if self.scale or self.group_max:
            raise FieldError("A scale and groups are for key points, and not for levels. Leave them out.", "scale")
        for criterion, levels in self.criteria.items():
            of = f" of '{criterion}'" if criterion else ""
            for lower, upper in pairwise(levels):
                if lower.points == upper.points:
                    raise FieldError(f"Two levels{of} have the same number. Give each its own.", "level", upper)
            if len(levels) < 2:
                raise FieldError(f"There is only one level{of}. Describe at least two.", "level", levels[0])


def name_key(name: str) -> str:
    """The same for two ways of typing or saving one name or wording."""
    return " ".join(fold(name).split()).removeprefix("'").removesuffix(".0").removesuffix(".")


def _check_wordings(column: str, texts: Sequence[str]) -> None:
    if (longest := max(map(len, texts))) > MAX_WORDING_CHARACTERS:
        raise FieldError(f"It has {longest:,} characters; the limit is {MAX_WORDING_CHARACTERS:,}. Split it.", column)


def _check_worth(column: str, number: float) -> None:
    if number != 0 and not 1 / _LARGEST_WORTH <= abs(number) < _LARGEST_WORTH:
        raise FieldError(f"{number:g} is no number of points. Correct it.", column)
