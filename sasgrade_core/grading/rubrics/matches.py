"""What the matcher finds in one answer."""

from dataclasses import dataclass

from sasgrade_core.arrays import Array
from sasgrade_core.grading import gaming
from sasgrade_core.text.scripts import Span


@dataclass(frozen=True)
class Match:
    """One key point in one answer."""

    strength: float
    evidence: Span
    vector: Array
    features: dict[str, float]
    stems: frozenset[str] = frozenset()
    """Of the wording that fits best."""
    shared_stems: frozenset[str] = frozenset()
    """Those of them that the evidence has."""
    is_supported: bool = False
    """By the inference model."""
    is_in_reach: bool = False
    """Whether a lenient marker might give it. That needs some likeness, and is never so for a misconception."""
    settled: str = ""
    """A verdict that no strength changes."""
    flags: tuple[str, ...] = ()
    is_repeat: bool = False
    """Its evidence has gone to another key point that says the same."""


@dataclass(frozen=True)
class Matches:
    """All key points in one answer."""

    points: list[Match]
    vector: Array
    words: int
    flags: tuple[str, ...] = ()
    remarks: tuple[Span, ...] = ()
    """The sentences that are on topic, and say more than the question does."""

    @property
    def makes_no_attempt(self) -> bool:
        return gaming.BLANK in self.flags or gaming.NO_ATTEMPT in self.flags


def overlap(one: Span, other: Span) -> int:
    """In characters."""
    return max(min(one[1], other[1]) - max(one[0], other[0]), 0)
