"""Which of a table's headers is which of our columns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from sasgrade_core.answers.sheet_words import bare, sheet_words
from sasgrade_core.errors import InputError, choices, some_of

# These may be another system's results, so they count only where grades are needed, and never in our own output.
_MAYBE_GRADE = "maybe_grade"


_OF_ANSWERS = "headers"
_REMARKS = "remarks"


def _usual_headers(table: str = _OF_ANSWERS) -> dict[str, tuple[str, ...]]:
    usual = {column: names for column, names in sheet_words(table).items() if column != _MAYBE_GRADE}
    return usual | sheet_words(_REMARKS) if table == _OF_ANSWERS else usual


def headers_seen(cells: Sequence[str]) -> str:
    """For a table whose header was not found. Its first row may be a learner's, so only known headers are named."""
    tables = (_OF_ANSWERS, _REMARKS, "rubric", "roster", "scored", "moodle", "blackboard")
    known = {name for table in tables for names in sheet_words(table).values() for name in names}
    filled = [cell.strip() for cell in cells if cell.strip()]
    named = [cell for cell in filled if bare(cell) in known]
    return f"Of its {len(filled):,} headers, sasgrade knows {some_of(named) or 'none'}."


class Columns:
    """The usual headers, after those that a user has named. An empty header leaves its column out."""

    def __init__(
        self, named: Mapping[str, str] | None = None, table: str = _OF_ANSWERS, encoding: str | None = None
    ) -> None:
        """``table`` is the key under ``sheets``, in the languages' files, that has the usual headers."""
        self.encoding = encoding
        """What the user has named for tables that are not Unicode."""
        self._table = table
        self._named = dict(named or {})
        self._unseen = {bare(header): header for header in self._named.values() if header}
        if unknown := self._named.keys() - _usual_headers().keys():
            raise InputError(
                f"There is no column '{min(unknown)}' to map to. {choices(min(unknown), _usual_headers())}"
            )

    @classmethod
    def parse(cls, pairs: Iterable[str] | None, encoding: str | None = None) -> Columns:
        """From ``NAME=HEADER`` pairs."""
        named = {}
        for pair in pairs or ():
            column, equals, header = pair.partition("=")
            if not equals:
                raise InputError(f"--column {pair} names no header. Write it like --column answer='Your answer'.")
            named[column.strip().lower()] = header.strip()
        return cls(named, encoding=encoding)

    def among(self, headers: Sequence[str], *, needs_grades: bool = False) -> dict[str, str]:
        """The header of each column that is there."""
        present = {bare(header): header for header in reversed(headers)}
        named = {column: header for column, header in self._named.items() if header and bare(header) in present}
        header_of = {column: header if header in headers else present[bare(header)] for column, header in named.items()}
        usual = _usual_headers(self._table)
        is_scored = "model" in present and ("gradedat" not in present or "sasgradeversion" in present)
        if needs_grades and not is_scored:
            usual["grade"] += sheet_words("headers")[_MAYBE_GRADE]
        for column, names in usual.items():
            free = [present[name] for name in names if name in present and present[name] not in header_of.values()]
            if free and self._named.get(column) != "":
                header_of.setdefault(column, free[0])
        for name in present:
            self._unseen.pop(name, None)
        return header_of

    def remedy(self, column: str) -> str:
        """For a table that lacks this column."""
        if self._table != _OF_ANSWERS:
            return f"Rename one to {column}."
        return f"Name one with --column {column}=HEADER, or in a profile with columns = {{ {column} = 'HEADER' }}."

    def duplicate(self, column: str, header: str, headers: Sequence[str]) -> str | None:
        """Another header that could as well be meant. Of two remarks, the first counts."""
        if column in sheet_words(_REMARKS) or (header in self._named.values() and headers.count(header) == 1):
            return None
        alike = [other for other in headers if bare(other) == bare(header)]
        return alike[1] if len(alike) > 1 else None

    def check_all_seen(self) -> None:
        """Call this after the last table is read: a header need be in only one of them."""
        if self._unseen:
            raise InputError(f"No table has a column '{min(self._unseen.values())}'. Check its spelling.")
