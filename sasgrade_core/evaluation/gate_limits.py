"""The limits in the ``[gate]`` section."""

from typing import Literal

from pydantic import Field

from sasgrade_core.records import Record


class GateLimits(Record):
    measure: str | None = None
    """By default, what answers a service: the grader, or else ``combined``."""
    floors: dict[Literal["pearson", "spearman", "kappa"], float] = Field(default_factory=dict)
    """Least values for ``pearson``, ``spearman`` or ``kappa``."""
    max_rmse: float | None = Field(None, gt=0)
    max_drop: float = Field(0.02, ge=0)
    """In Pearson's r."""
    max_rmse_rise: float = Field(0.02, ge=0)
    """As a share of the scale."""
    max_error_rise: float = Field(0.05, ge=0)
    """In the level, and in the shares of answers that are wrongly accepted and wrongly rejected."""
    max_flips: float = Field(0.15, ge=0, le=1)
    """The share of verdicts that change."""
    max_corpus_change: float = Field(0.2, ge=0)
    """In articles, documents or concepts."""
