"""What every judge takes and gives. ``docs/extending.md`` shows how to add one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import vstack

from sasgrade_core.arrays import Array
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.parts.toolkit import Toolkit
from sasgrade_core.text.scripts import Span


@dataclass(frozen=True, kw_only=True)
class Judge:
    """It knows nothing of the others, and decides nothing: the estimate weighs what it finds."""

    name: str
    examine: Callable[[Toolkit, Sequence[Reading]], Findings]
    """A reading is an answer and one claim, whose wordings are the reading's references."""
    needs: tuple[str, ...] = ()
    """The parts without which it is left out."""
    serves: Callable[[Toolkit], bool] = lambda _: True
    """Whether those parts have what it needs."""
    learns_from_grades: bool = False
    """Then it may not judge the answers that it has learnt from."""
    is_slow: bool = False
    """Then it is spared the answers whose grade the other judges leave in no doubt."""


class Remark(NamedTuple):
    """What lies behind one of the findings, and where."""

    finding: str
    flag: str
    in_claim: Span | None = None
    in_answer: Span | None = None


@dataclass(frozen=True)
class Findings:
    """Each array and list has a row for each reading."""

    values: dict[str, Array]
    remarks: list[tuple[Remark, ...]]
    views: dict[str, Any] = field(default_factory=dict)
    """Unit vectors, dense or sparse, by which answers are compared with each other."""

    @classmethod
    def of(
        cls,
        judge: str,
        *,
        stated: Array | None = None,
        contradicted: Array | None = None,
        details: Mapping[str, Array] = {},
        remarks: Sequence[tuple[Remark, ...]] = (),
        views: Mapping[str, Any] = {},
    ) -> Findings:
        """How likely each claim is stated goes by the judge's name, and how likely contradicted by NAME_contradicted.

        ``details`` are any further numbers that the estimate may weigh.
        """
        chances = {judge: stated, f"{judge}_contradicted": contradicted, **details}
        values = {name: np.asarray(column, float) for name, column in chances.items() if column is not None}
        return cls(values, list(remarks) or [()] * len(next(iter(values.values()))), dict(views))

    def __len__(self) -> int:
        return len(self.remarks)

    def __getitem__(self, rows: Sequence[int] | Array) -> Findings:
        rows = np.asarray(rows, int)
        if np.array_equal(rows, np.arange(len(self))):
            return self
        return Findings(
            {name: column[rows] for name, column in self.values.items()},
            [self.remarks[row] for row in rows],
            {name: vectors[rows] for name, vectors in self.views.items()},
        )

    def __or__(self, other: Findings) -> Findings:
        """What two judges find in the same readings."""
        remarks = [ours + theirs for ours, theirs in zip(self.remarks, other.remarks, strict=True)]
        return Findings(self.values | other.values, remarks, self.views | other.views)

    @classmethod
    def joined(cls, batches: Sequence[Findings]) -> Findings:
        """What the same judges find in several batches of readings."""
        if len(batches) == 1:
            return batches[0]

        def stacked(parts: list[Any]) -> Any:
            return np.concatenate(parts) if isinstance(parts[0], np.ndarray) else vstack(parts, format="csr")

        return cls(
            {name: stacked([batch.values[name] for batch in batches]) for name in batches[0].values},
            [remarks for batch in batches for remarks in batch.remarks],
            {name: stacked([batch.views[name] for batch in batches]) for name in batches[0].views},
        )


def columns(rows: Sequence[Mapping[str, float]]) -> dict[str, Array]:
    return {name: np.array([row[name] for row in rows], float) for name in rows[0]}


def remarked(findings: Collection[str], remarks: Sequence[Sequence[Remark]]) -> dict[str, Array]:
    """For each of these findings, 1 in the rows that have a remark on it."""
    return columns([{name: any(remark.finding == name for remark in made) for name in findings} for made in remarks])
