"""What the settings of all corpus models share."""

from sasgrade_core.records import Positive, Record


class CorpusModelSettings(Record):
    corpus: str = "all"
    min_df: Positive = 3
    """Terms in fewer documents are left out."""
    max_terms: Positive = 2_000_000
