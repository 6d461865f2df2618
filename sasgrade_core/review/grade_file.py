"""The file that holds a review's grades. It is a table of graded answers like any other."""

import os
import shutil
import stat
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from sasgrade_core.answers.answer import Answer, classes_of
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.given_grades import GRADES_DISAGREE, GivenGrades
from sasgrade_core.answers.marks import columns_of_marks
from sasgrade_core.answers.output import OutputRow
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.answers.rows import FORMAT_COLUMN, Row
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.errors import InputError, PassingFault
from sasgrade_core.records import digest
from sasgrade_core.review.given import Given
from sasgrade_core.review.patching import table_in
from sasgrade_core.storage import Location
from sasgrade_core.storage.disk import OWNER_ONLY

_GRADE = ("max_grade", "grade", "point_marks", "marked_points", "grade_from", "sum_of_marks")
_ALWAYS_WRITTEN = ("answer", "grade", "graded_at")


@contextmanager
def reserved(name: str) -> Iterator[Path]:
    """The file's path, for as long as no other review may write to it."""
    path = Location.of(name).path
    if path is None or path.suffix.lower() not in (".csv", ".jsonl") or path.is_dir():
        raise InputError(f"Grades are saved to a file on this machine that ends in .csv or .jsonl, and {name} is none.")
    path = path.resolve()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        held = FileLock(path.with_name(f".{path.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another review is saving to {name}. Use its page, or stop it first.") from None
    except OSError as error:
        raise InputError(f"Grades cannot be saved beside {name}: {error.strerror}. Name another place.") from None
    with held:
        yield path


class GradeFile:
    def __init__(self, path: Path, answers: Sequence[Answer], columns: Columns, rubrics: RubricSet) -> None:
        self.path, self._answers = path, answers
        self._stamp, file = self._stamp_on_disk(), Location.of(path)
        has_text = path.is_file() and bool(path.read_bytes().strip())
        read = read_answers(file, columns, beside=answers, rubrics=rubrics, may_be_empty=True) if has_text else []
        self.grades = GivenGrades.of(answers, read)
        self.given = Given.by_row(self.grades)
        """By row of the answers, as the file had them when it was opened."""
        self._table, self._read = table_in(file, columns, read[0].source if read else None), read
        self._header_of = _row(read[0]).headers if read else columns.among(self._table.headers, needs_grades=True)
        self._rows_of: dict[int, list[int]] = defaultdict(list)
        """By the number of a row of the file, the answers for which it stands."""
        for row, rivals in self.grades.rows_for.items():
            self._rows_of[_row(rivals[0]).number].append(row)
        self._quiz_key = "quiz-" + digest(sorted(map(repr, classes_of(answers))))[:8]

    def save(self, given: Mapping[int, Given]) -> None:
        """Returns when all is on the disk. A crash leaves the old file or the new one."""
        content = self._content(given)
        try:
            if self._stamp_on_disk() != self._stamp:
                raise InputError(
                    f"Another program has changed {self.path.name}. Start the review again to take that in."
                )
            _write_through(self.path, content)
            self._stamp = self._stamp_on_disk()
        except OSError as error:
            raise PassingFault(f"{self.path.name} cannot be written: {error.strerror}.") from None

    def _content(self, given: Mapping[int, Given]) -> bytes:
        """The file as it was opened, but for the rows of the grades that have changed since."""
        changed = {row for row in {*given, *self.given} if given.get(row) != self.given.get(row)}
        changes: dict[int, OutputRow | None] = {}
        to_write, written = changed & given.keys(), set()
        for row in changed & self.grades.rows_for.keys():
            standing, *others = self.grades.rows_for[row]
            answer, sharers = self._answers[row], self._rows_of[_row(standing).number]
            if row not in given:  # No earlier grade may come back, and no other answer lose this one.
                for graded in (standing, *others):
                    changes[_row(graded).number] = self._without_grade(graded, answer)
                    to_write |= set(self._rows_of[_row(graded).number])
            elif sharers == [row] and self.grades.doubts.get(row) != GRADES_DISAGREE:
                cells = given[row].cells(answer)
                changes[_row(standing).number] = self._with_cells(standing, cells)
                written.add(row)
                for graded in others:  # With no time of its own, an equal grade would now disagree.
                    if (
                        graded.is_graded
                        and not graded.cell("graded_at")
                        and (graded.student or graded.id or graded.name)
                    ):
                        changes[_row(graded).number] = self._with_cells(graded, {name: cells[name] for name in _GRADE})
        added = [self._new_row(self._answers[row], given[row]) for row in sorted(to_write - written) if row in given]
        return self._table.patched(changes, added, _row(self._read[-1]).number if self._read else 0)

    def _with_cells(self, graded: Answer, cells: OutputRow) -> OutputRow:
        """Marks in columns of their own give way to the new ones."""
        rubric = graded.question.rubric
        return dict.fromkeys(columns_of_marks(_row(graded), rubric) if rubric else (), "") | self._headed(cells)

    def _without_grade(self, graded: Answer, answer: Answer) -> OutputRow | None:
        """A row stays for what a user has noted in it."""
        source, emptied = _row(graded), self._with_cells(graded, Given(grade=None).cells(answer))
        ours = {*emptied, FORMAT_COLUMN, *(header for column, header in source.headers.items() if column != "grade_2")}
        return emptied if any(cell for header, cell in source.cells.items() if header not in ours) else None

    def _new_row(self, answer: Answer, given: Given) -> OutputRow:
        cells = answer_cells(answer) | given.cells(answer) | {"quiz_key": self._quiz_key}
        filled = {name: cell for name, cell in cells.items() if cell not in ("", None) or name in _ALWAYS_WRITTEN}
        return self._headed(filled)

    def _headed(self, cells: OutputRow) -> OutputRow:
        """Under the file's own headers."""
        return {self._header_of.get(column, column): cell for column, cell in cells.items()}

    def _stamp_on_disk(self) -> tuple[int, int] | None:
        facts = self.path.stat() if self.path.exists() else None
        return (facts.st_mtime_ns, facts.st_size) if facts else None


def answer_cells(answer: Answer) -> OutputRow:
    """All by which it is known again."""
    question = answer.question
    return {
        "id": answer.id,
        "student": answer.student,
        "name": "" if answer.student else answer.name,
        "assignment": answer.assignment,
        "question_id": question.id,
        "question": question.prompt,
        "text": question.text,
        "reference": list(question.references) if question.references[1:] else question.references[0],
        "answer": answer.text,
        "attachments": answer.attachments,
        "max_grade": answer.max_grade,
    }


def _row(answer: Answer) -> Row:
    assert answer.source is not None
    return answer.source


def _write_through(path: Path, content: bytes) -> None:
    """A file that its owner has shared with a group stays so. One that anyone can read becomes the owner's alone."""
    staged = path.with_name(f".{path.name}.partial")
    staged.touch(OWNER_ONLY)
    staged.chmod(OWNER_ONLY)  # A crash may have left one behind.
    with staged.open("wb") as file:
        if path.exists() and not path.stat().st_mode & stat.S_IROTH:
            shutil.copymode(path, staged)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    staged.replace(path)
    if os.name == "posix":  # The new name is on the disk only once its folder is.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
