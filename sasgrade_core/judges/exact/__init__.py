"""Numbers, units, formulas and terms, compared exactly. Likeness misleads most where just one of them differs."""

from sasgrade_core.judges.exact.judge import JUDGE

__all__ = ["JUDGE"]
