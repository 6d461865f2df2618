"""What a platform's reader is given, and what it returns: the attempts at a quiz that an export's rows hold."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import zip_longest

from sasgrade_core.answers.sheet_words import bare, sheet_words
from sasgrade_core.answers.sheets import parse_number
from sasgrade_core.errors import warn
from sasgrade_core.text.editors import trimmed


@dataclass(frozen=True)
class Response:
    question_id: str
    answer: str
    question: str = ""
    reference: str = ""
    grade: float | None = None
    max_grade: float | None = None
    attachments: str = ""
    place: str = ""
    """Its position in the export, where the platform shows teachers no number that they could have copied."""
    gaps: tuple[str, ...] = ()
    """What stands in each, if the question has blanks and the platform does not label them."""


@dataclass(frozen=True, kw_only=True)
class Attempt:
    row: int
    student: str
    """Empty if the export has nothing but a name."""
    name: str
    responses: list[Response]
    is_finished: bool = True
    number: float | None = None
    """Among this student's attempts."""
    started: str = ""
    time: str = ""
    total: float | None = None
    further_rows: int = 0
    """Those of the export that were merged into it."""


class ExportRow:
    def __init__(self, number: int, headers: list[str], bare_headers: list[str], cells: list[str]) -> None:
        self.number = number
        self.headers = headers
        self.cells = [trimmed(cell) for _, cell in zip_longest(headers, cells, fillvalue="")]
        self.named: dict[str, str] = {}
        """By bare header. Of equal headers, the first counts."""
        for name, cell in zip(bare_headers, self.cells, strict=False):
            self.named.setdefault(name, cell)

    def first(self, *names: str) -> str:
        """The first filled cell under these bare headers. A dash stands for an empty one."""
        cells = (self.named.get(name, "") for name in names)
        return next((cell for cell in cells if cell not in ("", "-")), "")

    def points(self, cell: str) -> float | None:
        """None for an answer that no one has graded."""
        points = parse_number(cell)
        if points is None and cell and not is_ungraded(cell):
            warn(f"Row {self.number} has points that are no number. They are left out.")
        return points


def is_ungraded(cell: str) -> bool:
    return bare(cell.removeprefix("'")) in sheet_words("cells")["ungraded"]


@dataclass(frozen=True)
class Platform:
    """For an export with one row for each attempt."""

    export: str
    """What to download, as a message would name it."""
    recognises: Callable[[list[str]], bool]
    """Whether a row holds this export's headers."""
    read_attempt: Callable[[ExportRow], Attempt]

    def read_attempts(self, rows: list[ExportRow]) -> list[Attempt]:
        return list(map(self.read_attempt, rows))


@dataclass(frozen=True)
class WholeTablePlatform:
    """For an export whose rows cannot be read one by one, as when an attempt takes several."""

    export: str
    recognises: Callable[[list[str]], bool]
    read_attempts: Callable[[list[ExportRow]], list[Attempt]]
    """It is given at least one row."""
