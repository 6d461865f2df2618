"""The file that holds a review's grades. It is a table of graded answers like any other."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.formats.table import GRADED_AT
from sasgrade_core.answers.output import as_csv, as_json_lines
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.errors import InputError, PassingFault, warn
from sasgrade_core.grading.given_grades import final_grades, with_same_questions
from sasgrade_core.review.given import Given
from sasgrade_core.review.grade_rows import given_in, row_of
from sasgrade_core.storage import Location

_WRITERS = {".csv": as_csv, ".jsonl": as_json_lines}


@contextmanager
def reserved(name: str) -> Iterator[Path]:
    """The file's path, for as long as no other review may write to it."""
    path = Location.of(name).path
    if path is None or path.suffix.lower() not in _WRITERS or path.is_dir():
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
        self._stamp = self._stamp_on_disk()
        has_rows = path.is_file() and bool(path.read_bytes().strip())
        read = read_answers(Location.of(path), columns, beside=answers, rubrics=rubrics) if has_rows else []
        self._has_other_layout = bool(read) and GRADED_AT not in read[0].columns

        joined = with_same_questions([answer for answer in read if answer.is_graded], answers)
        final = final_grades(answers, joined)
        self.given = {row: _on_scale(given_in(last, columns), last, answers[row]) for row, last in final.items()}
        """By row of the answers, as the file had them when it was opened."""

        taken = {id(answer.columns) for answer in final.values()}
        self.further_graded = [answer for answer in joined if id(answer.columns) not in taken]
        """Those that are not under review, such as an earlier quiz's."""
        further = [answer for answer in read if id(answer.columns) not in taken]
        self._further_rows = [row_of(answer, given_in(answer, columns)) for answer in further]

    def save(self, given: Mapping[int, Given]) -> None:
        """Returns when all is on the disk. A crash leaves the old file or the new one."""
        rows = [*self._further_rows, *(row_of(self._answers[row], given[row]) for row in sorted(given))]
        try:
            if self._stamp_on_disk() != self._stamp:
                raise InputError(
                    f"Another program has changed {self.path.name}. Start the review again to take that in."
                )
            if self._has_other_layout:
                self._keep_original()
            _write_through(self.path, _WRITERS[self.path.suffix.lower()](rows).encode())
            self._stamp = self._stamp_on_disk()
        except OSError as error:
            raise PassingFault(f"{self.path.name} cannot be written: {error.strerror}.") from None

    def _keep_original(self) -> None:
        """Its layout, and anything above its header, would otherwise be lost."""
        copy = self.path.with_stem(f"{self.path.stem}-before-review")
        while copy.exists():
            copy = copy.with_stem(f"{copy.stem}_")
        shutil.copy2(self.path, copy)
        self._has_other_layout = False
        warn(f"{self.path.name} now has the review's columns. It is kept as it was in {copy.name}.")

    def _stamp_on_disk(self) -> tuple[int, int] | None:
        facts = self.path.stat() if self.path.exists() else None
        return (facts.st_mtime_ns, facts.st_size) if facts else None


def _on_scale(given: Given, as_graded: Answer, answer: Answer) -> Given:
    """A grade counts as a share of its own ``max_grade``, should the answers have another."""
    if given.grade is None or as_graded.max_grade == answer.max_grade:
        return given
    return replace(given, grade=given.grade / as_graded.max_grade * answer.max_grade)


def _write_through(path: Path, content: bytes) -> None:
    staged = path.with_name(f".{path.name}.partial")
    with staged.open("wb") as file:
        if path.exists():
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
